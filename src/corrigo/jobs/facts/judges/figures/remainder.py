"""What a claim says besides its figures. A right figure vouches for nothing else."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from corrigo.core.edits import cover
from corrigo.core.records import Span
from corrigo.documents.patterns import lazy
from corrigo.documents.source import Passage, Source
from corrigo.documents.statements import Statement
from corrigo.jobs.facts.evidence import FIRST_LOOK, SECOND_LOOK, Selection, from_ranking, select
from corrigo.jobs.facts.judges.figures.directions import is_slight
from corrigo.jobs.facts.judges.figures.outcomes import Outcome, unexplained
from corrigo.jobs.facts.judges.figures.periods import Period, is_a_length, periods_in, years_back
from corrigo.jobs.facts.judges.figures.printed import Printed
from corrigo.jobs.facts.judges.figures.sentences import Figure, without_values
from corrigo.jobs.facts.judges.figures.vocabulary import (
    BOASTS,
    COMPARING,
    DIRECTIONS,
    MERITS,
    NET,
    OTHER_SPELLINGS,
    PLAIN,
    RANK,
    STEADY,
    UNREAL,
    said,
)
from corrigo.jobs.facts.judges.figures.workings import Working
from corrigo.jobs.facts.judges.protocol import Judgement
from corrigo.jobs.facts.presets import DOUBT
from corrigo.jobs.facts.surroundings import is_in_a_name, passage_labels
from corrigo.sources.index import Index
from corrigo.values import Code, Date, Quantity, find_values
from corrigo.values.words import tokens

# Stop words that say something of their own beside a figure.
_TELLING = lazy(r"\b(?:will|would|could|should|might|must|(?-i:may)|because|despite|again|only|each|every|all)\b", re.I)
_WORD = lazy(r"[^\s,;:()]*[\w%]")
_LOOSE_END = lazy(r"(?:\W|\b(?:by|to|of|at|an?|about|around|roughly|nearly|almost|over|(?:more|less) than)\b)*\Z")
_RATES = frozenset(said("hour hourly day daily week weekly month monthly quarter quarterly"))
_MOVES = DIRECTIONS.keys() | MERITS.keys()
_QUOTED = _STRAY_WORDS = 2
_QUARTER = 3
"""Months."""
_NEAR = 40
"""Passages around a table that may say whose figures it holds."""
_SHORT_SOURCE = 100
"""Passages. In a longer source, nearly any common word is somewhere near."""
_NARROWED, _ANOTHERS = 0.45, 0.8
"""The least risk of an item that is narrowed by a word from nowhere, and of one given to another company."""


@dataclass(frozen=True)
class Rest:
    """A question for the verifier."""

    claim: Statement
    evidence: Selection
    phrases: Sequence[Span]
    """The words of the whole claim that it is about."""
    quoted: Sequence[Passage]
    least_risk: float = 0
    is_a_turn_of_phrase: bool = False
    """It is a word or two that narrow nothing, as "threw" is in "operations threw off $9 million"."""
    has_figure: bool = False
    is_new: bool = False
    """No passage about the item has a word of it."""

    def risk(self, answer: Judgement) -> float:
        """Where the sources say nothing of the kind, a doubt is enough."""
        risk = max(answer.risk or 0, self.least_risk)
        if self.is_a_turn_of_phrase:
            return min(risk, _NARROWED)
        return max(risk, _ANOTHERS) if self.is_new and risk >= DOUBT else risk


def unaccounted(
    text: str,
    figures: Sequence[Figure],
    tied: Sequence[Working],
    moved: Sequence[Figure],
    seen: Sequence[Printed],
    index: Index,
) -> list[Span]:
    """The words that the workings do not account for. `moved` are the levels whose direction was checked."""
    by_figure = {working.question.figure.value.at: working for working in tied}
    found = [Span(*match.span()) for pattern in (_TELLING, BOASTS) for match in pattern.finditer(text)]
    printed = " ".join(index.passages[one.passage].text for working in tied for one in working.operands).lower()
    ranks = (match for match in RANK.finditer(text) if match["rank"] not in printed)
    found += [Span(*match.span(group)) for match in ranks for group in ("rank", "kind") if match[group]]
    bare = without_values(text, Span(0, len(text)))
    for figure in figures:
        if not (working := by_figure.get(figure.value.at)):
            found += [Span(*word.span()) for word in _WORD.finditer(text, figure.part.start, figure.aside.end)]
            continue
        left = unexplained(working, index)
        is_directed = (
            (working.operation == "sum" and not figure.trend)
            or figure.is_change
            or figure.is_multiple
            or figure in moved
        )
        heads = frozenset[str]().union(*(one.heads for one in working.operands))
        is_flat = figure in moved or any(map(is_slight, tied))
        for word in _WORD.finditer(bare, figure.part.start, figure.part.end):
            terms = set(said(word[0]))
            is_own = figure.value.at.overlaps(Span(*word.span())) or (is_flat and STEADY.match(bare, word.start()))
            if not is_own and (terms & left or (not is_directed and terms & _MOVES - heads)):
                found.append(Span(*word.span()))
        found += filter(None, [_rate_of(working)])
        aside = set(said(figure.aside.of(bare)))
        if aside - PLAIN - heads or (aside & DIRECTIONS.keys() and figure not in moved):
            found += [Span(*word.span()) for word in _WORD.finditer(text, figure.aside.start, figure.aside.end)]
    found += _other_values(text, figures, tied, seen, index)
    return sorted(set(found))


def _rate_of(working: Working) -> Span | None:
    """The "per month" of a claim whose source has no such rate. Most tables are for a year without saying so."""
    claimed, first = working.claimed, working.operands[0]
    if not claimed.period or not claimed.phrase or first.value.period or claimed.period.name == "year":
        return None
    is_in_heads = any(word.startswith(claimed.period.name[0]) for word in (first.heads | first.context) & _RATES)
    return None if is_in_heads or first.months else Span(claimed.at.end + 1, claimed.phrase.end)


def _other_values(
    text: str, figures: Sequence[Figure], tied: Sequence[Working], seen: Sequence[Printed], index: Index
) -> Iterator[Span]:
    operands = [one for working in tied for one in working.operands]
    periods = periods_in(text)
    labels = " ; ".join(label for one in operands for label in passage_labels(index, one.passage))
    around = [*filter(None, (one.period for one in (*operands, *seen))), *(period for _, period in periods_in(labels))]
    around += _quarters(operands, seen)
    yield from (at for at, period in periods if not _is_known(period, around))
    names = {token.stem for one in operands for token in tokens(one.name)}
    for value in find_values(text):
        if any(value.at.overlaps(figure.value.at) for figure in figures) or any(
            at.contains(value.at) for at, _ in periods
        ):
            continue
        is_length = is_a_length(text, value) and any(one.months for one in operands)
        is_length |= value == years_back(text) and any(working.question.figure.years for working in tied)
        is_phrase = (
            isinstance(value, Quantity)
            and value.figurative
            and text[value.at.end :].startswith((" nine", " six", " half"))
        )
        in_heads = not isinstance(value, Date) and {token.stem for token in tokens(value.at.of(text))} <= names
        is_a_word = isinstance(value, Code) or is_in_a_name(text, value)
        if not (is_length or is_phrase or in_heads or is_a_word):
            yield value.at


def _quarters(operands: Sequence[Printed], seen: Sequence[Printed]) -> Iterator[Period]:
    """Three months that end with the year's first six are its second quarter. Failing those, the calendar says."""
    for one in operands:
        if one.months == _QUARTER and one.period and one.period.month:
            longest = max(other.months or 0 for other in (one, *seen) if other.period == one.period)
            yield Period(quarter=longest // _QUARTER if longest > _QUARTER else (one.period.month + 2) // _QUARTER)


def _is_known(period: Period, around: Sequence[Period]) -> bool:
    """Whether each part of it is in the operands' heads or in the passages around them."""
    for part in ("year", "quarter", "month", "day"):
        wanted, given = getattr(period, part), {getattr(one, part) for one in around}
        # A year may end early in the next.
        if wanted and wanted not in given and not (part == "year" and wanted + 1 in given):
            return False
    return True


def rests(
    claim: Statement,
    left: Sequence[Span],
    outcomes: Sequence[Outcome],
    held: Sequence[Working],
    cited: Sequence[Passage],
    evidence: Selection,
) -> Iterator[Rest]:
    """A cause or a comment is read with its subject alone. Beside right figures, the verifier would let it pass."""
    text, figures = claim.text, [outcome.question.figure for outcome in outcomes]
    asides = [figure.aside for figure in figures if any(figure.aside.contains(at) for at in left)]
    for figure in figures:
        if figure.aside in asides:
            first = next(one for one in figures if one.items == figure.items)
            subject = _LOOSE_END.sub("", text[first.part.start : first.value.at.start]).lstrip(",; ")
            aside = claim.reworded(f"{subject}{figure.aside.of(text)}".rstrip(",;. ") + ".")
            found = _search(aside, evidence)
            words = _phrases([at for at in left if figure.aside.contains(at)])
            about = [
                passage for passage in found.passages if figure.items <= set(said(f"{passage.topic} {passage.text}"))
            ]
            is_new = all(
                set(said(figure.aside.of(text))).isdisjoint(set(said(one.text)) - PLAIN - figure.items) for one in about
            )
            yield Rest(aside, found, words, found.passages[:_QUOTED], is_new=is_new)
    inner = [at for at in left if not any(aside.contains(at) for aside in asides)]
    if not inner:
        return
    least_risk = max(_least_risk(text, at, working, evidence.sources) for at in inner for working in held)
    rest = with_working(claim, inner, cited, evidence, without=asides)
    has_figure = len(held) < len(figures)
    is_slight_wording = len(inner) == len(rest.phrases) <= _STRAY_WORDS and all(_is_idle(at.of(text)) for at in inner)
    is_a_turn = is_slight_wording and not least_risk and not has_figure
    yield replace(rest, least_risk=least_risk, is_a_turn_of_phrase=is_a_turn, has_figure=has_figure)


def _is_idle(word: str) -> bool:
    """It is no name or figure, and says nothing of a direction, a rank or a plan."""
    is_telling = any(pattern.match(word) for pattern in (_TELLING, BOASTS, COMPARING, STEADY, UNREAL))
    return word.isalpha() and word.islower() and not is_telling and _MOVES.isdisjoint(said(word))


def with_working(
    claim: Statement, left: Sequence[Span], cited: Sequence[Passage], evidence: Selection, without: Sequence[Span] = ()
) -> Rest:
    """The verifier reads what was found to hold as a sentence of the evidence, before the passages for the rest."""
    text = claim.text
    query = " ".join([without_values(text, Span(0, len(text))), *(at.of(text) for at in left)])
    others = [*dict.fromkeys([*cited, *_search(claim.reworded(query), evidence).passages])]
    so_far = f"{claim.lead} {_blanked(text, [*without, *left])}".strip()
    passages = [Passage(0, len(so_far), so_far), *others]
    index = Index.of([Source("working", "\n".join(passage.text for passage in passages), passages)])
    shorter = claim.reworded(_blanked(text, without)) if without else claim
    return Rest(
        shorter, from_ranking(shorter, index, range(len(passages)), SECOND_LOOK), _phrases(left), others[:_QUOTED]
    )


def _least_risk(text: str, word: Span, working: Working, index: Index) -> float:
    """A word that narrows the item, as in "Samsung's sales" and "adjusted income", may make it another item."""
    figure, first = working.question.figure, working.operands[0]
    if not figure.part.contains(word):
        return 0
    written = word.of(text)
    # A table shows neither a record nor a forecast, and the year's column no quarter.
    is_part_of_a_year = any(at == word and period.quarter for at, period in periods_in(text))
    if first.table and (
        is_part_of_a_year or word == _rate_of(working) or BOASTS.match(written) or UNREAL.match(written)
    ):
        return _ANOTHERS
    terms = set(said(word.of(text))) - PLAIN
    following = said(text[word.end : figure.part.end].lstrip().partition(" ")[0])
    narrows = figure.part.contains(word) and bool(following) and (following[0] in first.heads or following[0] == NET)
    is_name = word.of(text)[0].isupper() and (word.start > 0 or word.of(text).endswith(("'s", "’s")))
    if not terms or not (narrows or (is_name and figure.part.contains(word))):
        return 0
    extent = index.extent(index.source_of(first.passage))
    near = range(max(first.passage - _NEAR, extent.start), min(first.passage + _NEAR, extent.stop))
    opening = extent[:_NEAR]
    spellings = (OTHER_SPELLINGS.get(term, [term]) for term in terms)
    may_be_near = is_name or len(extent) < _SHORT_SOURCE
    if may_be_near and all(
        any(index.occurs(one, part) for one in each for part in (near, opening)) for each in spellings
    ):
        return 0
    return _ANOTHERS if is_name and narrows and first.owner else _NARROWED


def _search(claim: Statement, evidence: Selection) -> Selection:
    scope = evidence.scope
    return select(claim, scope.index, FIRST_LOOK, scope.among) if scope else evidence


def _blanked(text: str, parts: Sequence[Span]) -> str:
    for at in parts:
        text = text[: at.start] + " " * (at.end - at.start) + text[at.end :]
    return " ".join(text.split()).rstrip(" ,;.") + "."


def _phrases(words: Sequence[Span]) -> list[Span]:
    """Words that follow each other, joined."""
    joined: list[Span] = []
    for word in words:
        if joined and word.start <= joined[-1].end + len(", "):
            word = cover([joined.pop(), word])
        joined.append(word)
    return joined
