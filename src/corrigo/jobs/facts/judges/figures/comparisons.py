"""A claim that compares the rows or columns of a table, and gives no figure for it: "higher than", "the largest"."""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from corrigo.core.records import Span
from corrigo.documents.patterns import lazy
from corrigo.jobs.facts.evidence import Selection
from corrigo.jobs.facts.judges.figures.fit import in_period
from corrigo.jobs.facts.judges.figures.periods import periods_in
from corrigo.jobs.facts.judges.figures.printed import Printed, printed_in
from corrigo.jobs.facts.judges.figures.search import rows_around
from corrigo.jobs.facts.judges.figures.settled import Settled, words_left
from corrigo.jobs.facts.judges.figures.vocabulary import LESS_IS_BETTER, PLAIN, said
from corrigo.values import Quantity, find_values
from corrigo.values.words import NEGATION

_MORE, _LESS = "higher|larger|bigger|greater|longer|more", "lower|smaller|shorter|less|fewer"
_PIVOT = lazy(
    rf"\b(?:(?:(?P<more>{_MORE})|(?P<less>{_LESS})|(?P<better>better|stronger)|(?P<worse>worse|weaker|poorer))"
    r"\b(?P<between>[^,;]{0,60}?) (?:than|compared (?:to|with))"
    r"|(?P<beats>outperform\w*|beat(?:s|ing)?|surpass\w*|improve[sd]? (?:up)?on|improve[sd]? over|superior to)"
    r"|(?P<loses>underperform\w*|inferior to)|(?P<exceeds>exceed\w*|outs(?:old|ells)|overt(?:ook|akes))"
    r"|(?P<most>highest|largest|biggest|greatest)|(?P<least>lowest|smallest)|(?P<best>best)|(?P<worst>worst))\b",
    re.I,
)
# For each kind of word: whether it says more or less, and whether that depends on what is good for the measure.
_SENSES = {"more": 1, "exceeds": 1, "most": 1, "less": -1, "least": -1}
_MERITS = {"better": 1, "beats": 1, "best": 1, "worse": -1, "loses": -1, "worst": -1}
_SUPERLATIVES = ("most", "least", "best", "worst")
_CLAUSE_END = lazy(r"[;:]|,? (?:but|while|whereas|although|though|which|because|that(?! of))\b|, (?=\w+ing\b)|, and ")
_UNSURE = lazy(
    r"\b(?:except|second|third|one of|among the \w+est|only|not always|necessarily|some|grow\w*|fast\w*)\b", re.I
)
_OTHERS = lazy(r"\b(?:all|any|every|others?|rest|baselines|previous|existing)\b", re.I)
_OURS = lazy(r"\b(?:ours?|proposed)\b", re.I)
_CODE = lazy(r"\b[A-Za-z]+\d[A-Za-z\d]*\b")
_EVERY = lazy(r"\b(?:all|every|both|each|always|consistently)\b", re.I)
_MUCH = lazy(r"\b(?:significantly|substantially|slightly|marginally|much|far)\b", re.I)
"""How much is that is not for arithmetic to say."""
_BY = lazy(r"\bby (?:(?:about|around|roughly|nearly|almost|over|more than|at least|an? \w+ of) )?$")
_SIZES = frozenset(said("param parameters size dim"))
"""These describe what is compared, and are no measure of its merit."""
_TABLES = 4
"""A filing has the same rows for the whole company and for each segment. The claim holds if it does in one."""
_MOSTLY = 0.7
"""A claim that names no measure holds if it does for this share of them."""
_OF_A_COMPARISON = frozenset(
    said("perform performance achieve obtain result score model method system approach segment")
)


@dataclass(frozen=True)
class _Side:
    """A row or a column, with its figures by the heads of the other axis."""

    name: str
    words: frozenset[str]
    cells: Mapping[Hashable, Printed]


def compared(text: str, evidence: Selection) -> Settled | None:
    """A sentence may make a comparison in each of its clauses, and one that fails is enough."""
    clauses = {_clause(text, pivot): pivot for pivot in _PIVOT.finditer(text)}
    if len(clauses) < len(_PIVOT.findall(text)) or _UNSURE.search(text):
        return None
    found = [one for pivot in clauses.values() if (one := _comparison(text, pivot, evidence))]
    if not found or not all(one.holds for one in found):
        return next((one for one in found if not one.holds), None)
    return replace(
        found[0],
        working=" ".join(one.working for one in found),
        passages=[*dict.fromkeys(number for one in found for number in one.passages)],
        left=[at for at in found[0].left if all(at in one.left for one in found)],
    )


def _clause(text: str, pivot: re.Match[str]) -> Span:
    start = max((end.end() for end in _CLAUSE_END.finditer(text, 0, pivot.start())), default=0)
    return Span(start, next((end.start() for end in _CLAUSE_END.finditer(text, pivot.end())), len(text)))


def _comparison(text: str, pivot: re.Match[str], evidence: Selection) -> Settled | None:
    index = evidence.sources
    tables: set[Hashable] = set()
    found = []
    for number in [*evidence.chosen, *evidence.candidates]:
        own = printed_in(index, number) if index.passages[number].cells else []
        if own and own[0].table not in tables and len(tables) < _TABLES and (rows := rows_around(index, number)):
            tables.add(own[0].table)
            cells = [one for row in rows for one in printed_in(index, row) if not one.is_change and not one.is_total]
            answers = (
                _in_table(text, pivot, _sides(cells, evidence, by_row=by_row), evidence) for by_row in (True, False)
            )
            found += [*filter(None, answers)][:1]
    return min(found, key=lambda one: (len(one.left), not one.holds), default=None)


def _sides(cells: Sequence[Printed], evidence: Selection, *, by_row: bool) -> list[_Side]:
    groups: dict[Hashable, dict[Hashable, Printed]] = {}
    for one in cells:
        row = evidence.sources.passages[one.passage].block
        own, other = (row, one.column) if by_row else (one.column, row)
        groups.setdefault(own, {}).setdefault(other, one)
    sides = []
    for group in groups.values():
        first = next(iter(group.values()))
        name = first.row if by_row else " ".join(first.column)
        sides.append(_Side(name, _words(name), group))
    return [side for side in sides if side.words]


def _words(text: str) -> frozenset[str]:
    """With "our", which is a stop word, and with a name such as "S2S" in one piece."""
    ours = ["our"] if _OURS.search(text) else []
    return frozenset([*said(_CODE.sub(" ", text)), *map(str.lower, _CODE.findall(text)), *ours])


def _named(words: frozenset[str], sides: Sequence[_Side]) -> list[_Side]:
    """Those whose whole name is there, less any whose name is part of another's. Else those that match best."""
    common = frozenset.intersection(*(side.words for side in sides))
    whole = [side for side in sides if (side.words - common or side.words) <= words]
    if whole:
        return [side for side in whole if not any(side.words < other.words for other in whole)]
    telling = words - common - PLAIN - _OF_A_COMPARISON
    shared = [sum(not word.isdigit() for word in side.words & telling) for side in sides]
    return [side for side, count in zip(sides, shared, strict=True) if count and count == max(shared)]


def _in_table(text: str, pivot: re.Match[str], sides: Sequence[_Side], evidence: Selection) -> Settled | None:
    if len(sides) < 2:
        return None
    kind = next(name for name in (*_SENSES, *_MERITS) if pivot[name])
    own = _clause(text, pivot)
    start, end = own.start, own.end
    before, after = text[start : pivot.start()], text[pivot.end() : end]
    # A row's columns may be different measures, so they are compared only where the claim names both.
    is_by_column = len({cell.passage for cell in sides[0].cells.values()}) > 1 and not any(
        cell.period for cell in sides[0].cells.values()
    )
    ours = _named(_words(before), sides) or _named(_words("" if is_by_column else pivot["between"] or ""), sides)
    others = [side for side in sides if side not in ours]
    if kind in _SUPERLATIVES and not ours:
        ours = _named(_words(after), sides)
        others = [side for side in sides if side not in ours]
    theirs = others if kind in _SUPERLATIVES else others and _named(_words(after), others)
    theirs = theirs or (others if _OTHERS.search(after) else [])
    if is_by_column and (len(theirs) == len(others) > 1 or not all(side.words <= _words(text) for side in ours)):
        return None
    if not ours or not theirs or (kind in _SUPERLATIVES and len(ours) > 1):
        return None
    clause = text[start:end]
    names = frozenset[str]().union(*(side.words for side in (*ours, *(theirs if kind not in _SUPERLATIVES else ()))))
    measures = _measures(kind, clause, _words(clause) - names, ours[0])
    pairs = [[*_pairs(ours, theirs, measure)] for measure in measures]
    wins = [[_wins(kind, one, other) for one, other in group] for group in pairs if group]
    outcomes = [all(group) for group in wins] if kind in _SUPERLATIVES else [won for group in wins for won in group]
    if not outcomes:
        return None
    share = sum(outcomes) / len(outcomes)
    is_true = share == 1 or (share >= _MOSTLY and not _EVERY.search(clause))
    is_denied = bool(NEGATION.search(before))
    is_by_name = all(side.words <= _words(text) or "our" in side.words for side in ours)
    if (not is_true and share) or (is_true and _MUCH.search(clause)):
        return None
    if is_true == is_denied and not (is_by_name and share in (0, 1)):
        return None
    one, other = max(
        (pair for group in pairs for pair in group),
        key=lambda pair: (_wins(kind, *pair) == is_true, abs(pair[1].value.amount)),
    )
    holds, at = is_true != is_denied, Span(*pivot.span(kind))
    known = _OF_A_COMPARISON.union(
        names, one.heads, one.context, one.owner, *(_words(ours[0].cells[key].name) for key in measures)
    )
    done = [Span(pivot.start(), pivot.end(kind)), Span(pivot.end() - 1, pivot.end())]
    done += [Span(*code.span()) for code in _CODE.finditer(text) if code[0].lower() in known]
    margins = [value for value in find_values(text) if isinstance(value, Quantity) and _is_a_margin(text, value)]
    if len(margins) == 1 and is_true and not is_denied:
        nearest = [min(group, key=lambda pair: abs(_gap(*pair))) for group in pairs if group]
        led = next((pair for pair in nearest if _is_ahead_by(margins[0], *pair)), None)
        if not led and (len(nearest) > 1 or len(theirs) == 1):
            return None
        one, other = led or nearest[0]
        holds, at = bool(led), margins[0].at
        done.append(at)
    passages = [*dict.fromkeys([one.passage, other.passage])]
    left = words_left(text, done, known, passages, evidence.sources)
    shown = " against ".join(f'{_written(cell, evidence)} for "{cell.name}"' for cell in (one, other))
    is_sure = not any(map(own.contains, left))
    return Settled(holds, at, f"The source has {shown}.", passages, left, sure=is_sure)


def _is_a_margin(text: str, value: Quantity) -> bool:
    return bool(_BY.search(text, 0, value.at.start)) and not value.in_range


def _gap(one: Printed, other: Printed) -> Decimal:
    return one.value.amount - other.value.amount


def _is_ahead_by(margin: Quantity, one: Printed, other: Printed) -> bool:
    gap = abs(_gap(one, other))
    is_percent = margin.unit is not None and margin.unit.measures == "share" and bool(other.value.amount)
    gaps = [gap, gap / abs(other.value.amount) * 100] if is_percent else [gap]
    bare = replace(margin, direction=None)
    return any(bare.fits(replace(bare, amount=amount, hedge=None)) for amount in gaps)


def _measures(kind: str, clause: str, words: frozenset[str], side: _Side) -> list[Hashable]:
    """The columns, or rows, in which to compare: those that the claim names, for its period or else the latest."""
    cells = dict(side.cells)
    dates = [period for _, period in periods_in(clause)]
    latest = max(one.order for one in cells.values())
    cells = {
        key: one
        for key, one in cells.items()
        if (any(in_period(one, date) for date in dates) if dates else one.order == latest)
    }
    if kind in _MERITS:
        cells = {key: one for key, one in cells.items() if _SIZES.isdisjoint(one.heads)}
    shared = {key: len((_words(one.name) - side.words - PLAIN) & words) for key, one in cells.items()}
    most = max(shared.values(), default=0)
    return [key for key in cells if shared[key] == most]


def _pairs(ours: Sequence[_Side], theirs: Sequence[_Side], measure: Hashable) -> Iterator[tuple[Printed, Printed]]:
    for our in ours:
        for their in theirs:
            one, other = our.cells.get(measure), their.cells.get(measure)
            if (
                one
                and other
                and one.is_percent == other.is_percent
                and not one.value.ambiguous
                and not other.value.ambiguous
            ):
                yield one, other


def _wins(kind: str, one: Printed, other: Printed) -> bool:
    difference = _gap(one, other)
    if kind in _SENSES:
        return difference * _SENSES[kind] > 0
    less_is_better = "↓" in one.name or not LESS_IS_BETTER.isdisjoint(one.heads)
    return difference * _MERITS[kind] * (-1 if less_is_better else 1) > 0


def _written(one: Printed, evidence: Selection) -> str:
    return one.value.at.of(evidence.sources.passages[one.passage].text)
