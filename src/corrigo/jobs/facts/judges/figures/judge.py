"""The judge of figures. It settles what it can exactly, and has the verifier read the rest of the claim."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from corrigo.core.edits import cover
from corrigo.core.records import Span, Verdict
from corrigo.documents.statements import Statement
from corrigo.jobs.facts import stance
from corrigo.jobs.facts.evidence import Selection
from corrigo.jobs.facts.judges.figures import wording
from corrigo.jobs.facts.judges.figures.bounds import bounded
from corrigo.jobs.facts.judges.figures.comparisons import compared
from corrigo.jobs.facts.judges.figures.counts import counted
from corrigo.jobs.facts.judges.figures.directions import is_steady, last_change
from corrigo.jobs.facts.judges.figures.fit import SAYS_NO_MORE
from corrigo.jobs.facts.judges.figures.lookup import look_up
from corrigo.jobs.facts.judges.figures.outcomes import Outcome, unexplained
from corrigo.jobs.facts.judges.figures.own_sums import with_own_sum
from corrigo.jobs.facts.judges.figures.printed import Printed
from corrigo.jobs.facts.judges.figures.ranks import rank
from corrigo.jobs.facts.judges.figures.remainder import Rest, rests, unaccounted, with_working
from corrigo.jobs.facts.judges.figures.sentences import Figure, figures_in, movement_in
from corrigo.jobs.facts.judges.figures.settled import Settled
from corrigo.jobs.facts.judges.figures.spans import spanned
from corrigo.jobs.facts.judges.figures.vocabulary import COMPARING
from corrigo.jobs.facts.judges.figures.workings import Working
from corrigo.jobs.facts.judges.protocol import Judgement
from corrigo.jobs.facts.presets import DOUBT
from corrigo.models.runtime import on_core
from corrigo.values import Quantity, find_values
from corrigo.values.names import find_names
from corrigo.values.words import NEGATION

_MOST_FIGURES = 14
"""A row of a table may have a dozen. More in one claim is a dump of data."""
_MOST_ITEMS = 4
"""Words in a plain name, such as "comparable store sales"."""
_LONG_SOURCES = 300
"""In passages."""
_QUOTED = 2
_BACKED = "The source gives this."
_WORKED_OUT = "It follows from the source."


@dataclass(frozen=True)
class _Partly:
    """The judgement on the figures, and what is left for the verifier."""

    judgement: Judgement
    rests: Sequence[Rest]
    """With none, the verifier reads all of the claim as it would have, and only the warnings are added."""


class Figures:
    """`verifier` is asked about the words that the sums do not account for."""

    def __init__(self, verifier: Callable[[Statement, Selection], Awaitable[Judgement]]) -> None:
        self._verifier = verifier

    async def __call__(self, claim: Statement, evidence: Selection) -> Judgement | None:
        if not claim.english:
            return None
        found = await on_core(_examine, claim, evidence)
        if found is None and (at := _comparison_over_tables(claim.text, evidence)):
            read = await self._verifier(claim, evidence)
            return read if read.verdict == "supported" else wording.not_worked_out(claim.text, at, evidence[:_QUOTED])
        if not isinstance(found, _Partly):
            return found
        exact = found.judgement
        if not found.rests:
            return replace(await self._verifier(claim, evidence), cautions=exact.cautions)
        answers = [await self._verifier(rest.claim, rest.evidence) for rest in found.rests]
        if unchecked := next((answer for answer in answers if answer.verdict == "unchecked"), None):
            return unchecked
        risks = [rest.risk(answer) for answer, rest in zip(answers, found.rests, strict=True)]
        risk = max(risks)
        rest = found.rests[risks.index(risk)]
        quoted = [*dict.fromkeys([*exact.evidence, *rest.quoted])]
        if risk < 0.5 and exact.verdict == "unchecked":
            return exact
        if risk < DOUBT:
            return replace(exact, risk=risk, evidence=quoted)
        is_a_comparison = any(COMPARING.search(phrase.of(claim.text)) for phrase in rest.phrases)
        if risk >= 0.5 and is_a_comparison and any(passage.cells for passage in exact.evidence):
            return wording.not_worked_out(claim.text, cover(rest.phrases), exact.evidence)
        words = '", "'.join(phrase.of(claim.text) for phrase in rest.phrases)
        verdict: Verdict = "supported" if risk < 0.5 else "unsubstantiated"
        why = f'The evidence does not {"plainly " if verdict == "supported" else ""}back "{words}".'
        if verdict == "unsubstantiated" and rest.has_figure and answers[risks.index(risk)].verdict == "contradicted":
            verdict = "contradicted"
        return replace(exact, verdict=verdict, reasoning=why, risk=risk, evidence=quoted, at=cover(rest.phrases))


def _comparison_over_tables(text: str, evidence: Selection) -> Span | None:
    """In a long report, the few rows that the verifier reads seldom hold all that is compared."""
    is_in_tables = len(evidence.sources.passages) > _LONG_SOURCES and any(passage.cells for passage in evidence)
    word = COMPARING.search(text) if is_in_tables and not find_values(text) else None
    return Span(*word.span()) if word else None


def _examine(claim: Statement, evidence: Selection) -> Judgement | _Partly | None:
    text = claim.text
    if not stance.asserts(claim, Span(0, 0)):
        return None
    is_negated = bool(NEGATION.search(text))
    if not is_negated and (plain := counted(text, evidence) or spanned(text, evidence) or bounded(text, evidence)):
        return _answer(claim, plain, evidence)
    settled = compared(text, evidence)
    if settled and _has_its_figures(text, settled):
        return _answer(claim, settled, evidence)
    if found := _tie(claim, evidence):
        return found
    if not is_negated and not figures_in(text) and (found := _movement(claim, evidence)):
        return found
    return _answer(claim, settled, evidence) if settled else None


def _has_its_figures(text: str, settled: Settled) -> bool:
    """As it has in "the largest by 2 points", which is a lead over whoever comes second."""
    places = [figure.value.at for figure in figures_in(text)]
    return bool(places) and not any(at.overlaps(word) for at in places for word in settled.left)


def _movement(claim: Statement, evidence: Selection) -> Judgement | _Partly | None:
    """Only a table settles "sales fell", and only if its heads are just the claim's words."""
    figure, index = movement_in(claim.text), evidence.sources
    if (
        not figure
        or not figure.items
        or (figure.compares and not figure.since)
        or len(figure.when) > 1
        or not any(passage.cells for passage in evidence)
    ):
        return None
    (found,), seen = look_up(claim, [figure], evidence)
    working = found.working
    if not working or not working.operands[0].table or working.unsaid > SAYS_NO_MORE or unexplained(working, index):
        return None
    if found.state == "wrong":
        return wording.contradiction(claim.text, [found], index)
    is_plain = found.state == "tied" and not found.owner and not working.old
    return _with_the_rest(claim, evidence, [found], [], seen) if is_plain else None


def _answer(claim: Statement, settled: Settled, evidence: Selection) -> Judgement | _Partly:
    passages = [evidence.sources.passages[number] for number in settled.passages]
    exact = Judgement("supported", _WORKED_OUT, evidence=passages, working=settled.working)
    if settled.holds:
        return _Partly(exact, [with_working(claim, settled.left, passages, evidence)]) if settled.left else exact
    words = settled.at.of(claim.text)
    if settled.sure:
        why = f'The source does not bear out "{words}".'
        return replace(exact, verdict="contradicted", reasoning=why, at=settled.at, instead=settled.instead)
    why = f'"{words}" could not be worked out from the sources.'
    return replace(exact, verdict="unsubstantiated", reasoning=why, risk=wording.NOT_WORKED_OUT, at=settled.at)


def _tie(claim: Statement, evidence: Selection) -> Judgement | _Partly | None:
    text, index = claim.text, evidence.sources
    figures = figures_in(text, _in_heads(text, evidence))
    if not 0 < len(figures) <= _MOST_FIGURES or NEGATION.search(text):
        return None
    if not all(stance.asserts(claim, figure.value.at) and not figure.value.in_range for figure in figures):
        return None
    outcomes, seen = look_up(claim, figures, evidence)
    outcomes = with_own_sum(text, outcomes, seen)
    if wrong := [one for one in outcomes if one.state == "wrong"]:
        return wording.contradiction(text, wrong, index)
    tied = [one.working for one in outcomes if one.state == "tied" and one.working]
    moved = []
    for one in outcomes:
        levels = [one.working, *one.places] if one.state == "tied" and one.working else []
        steps = [(level, change) for level in levels if (change := last_change(level, seen))]
        if any(is_steady(text, level, seen) for level in levels) or (steps and steps[0][1].fits_in_sign):
            moved.append(one.question.figure)
        elif against := next((step for step in steps if step[1].sure and step[1].is_plainly_off), None):
            return wording.wrong_direction(text, *against, index)
    if unknown := next((one for one in outcomes if one.state == "unlikely"), None):
        return wording.unlikely(text, unknown, index)
    ranked = rank(text, outcomes, index)
    if ranked and ranked.rival:
        return wording.wrong_rank(text, ranked, ranked.rival, index)
    if unscaled := next((one for one in tied if one.lends_scale and one.operands[0].doubt), None):
        return wording.not_worked_out(text, unscaled.claimed.at, wording.passages_of([unscaled], index))
    if all(one.state == "open" for one in outcomes):
        return None
    return _with_the_rest(claim, evidence, outcomes, moved, seen, ranked.words if ranked else ())


def _in_heads(text: str, evidence: Selection) -> tuple[Span, ...]:
    """The claim's lengths of time that a table has in its heads."""
    lengths = [v for v in find_values(text) if isinstance(v, Quantity) and v.unit and v.unit.measures == "time"]
    if not lengths or len(figures_in(text)) == len(lengths):
        return ()
    heads = {head for passage in evidence for cell in passage.cells for head in (*cell.row_heads, *cell.column_heads)}
    given = {(v.amount, v.unit) for head in heads for v in find_values(head) if isinstance(v, Quantity)}
    return tuple(value.at for value in lengths if (value.amount, value.unit) in given)


def _with_the_rest(
    claim: Statement,
    evidence: Selection,
    outcomes: Sequence[Outcome],
    moved: Sequence[Figure],
    seen: Sequence[Printed],
    checked: Sequence[Span] = (),
) -> Judgement | _Partly | None:
    """`checked` are further words that hold."""
    text, index = claim.text, evidence.sources
    tied = [one.working for one in outcomes if one.state == "tied" and one.working]
    cautions = [caution for one in outcomes for caution in wording.cautions(text, one, index)]
    held = [working for working in tied if _holds_alone(working, working.question.figure.part.of(text))]
    left = unaccounted(text, [one.question.figure for one in outcomes], held, moved, seen, index)
    unknown = [one.question.figure for one in outcomes if one.state == "not worked out"]
    left = [at for at in left if not any(map(at.overlaps, [*checked, *(figure.part for figure in unknown)]))]
    working = wording.sums(tied)
    exact = Judgement(
        "supported",
        _WORKED_OUT if working else _BACKED,
        evidence=wording.passages_of(tied, index),
        working=working,
        cautions=cautions,
    )
    if unknown:
        exact = wording.not_worked_out(text, unknown[0].value.at, exact.evidence)
        # A cause or a comment can still be found wanting.
        asides = [one.question.figure.aside for one in outcomes if not one.question.figure.is_reckoned]
        left = [at for at in left if any(aside.contains(at) for aside in asides)]
        return _Partly(exact, [*rests(claim, left, outcomes, held, (), evidence)]) if left else exact
    if not left:
        return exact
    is_prose = not any(one.operands[0].table for one in held)
    is_mostly_words = 2 * len(left) > len(text.split()) and not any(
        one.operands[0].period and one.operands[0].table for one in held
    )
    if not held or (not working and (is_prose or is_mostly_words)):
        wrong_signs = [one.claimed.at for one in tied if one.is_on_its_side is False]
        kept = [caution for caution in cautions if caution.rule == "rounded-figure" or caution.at in wrong_signs]
        return _Partly(replace(exact, cautions=kept), ()) if kept else None
    unheld = [one.working for one in outcomes if one.working and one.working not in held]
    cited = wording.passages_of([one for one in unheld if one.fits or not one.operands[0].table], index)
    return _Partly(exact, [*rests(claim, left, outcomes, held, cited, evidence)])


def _holds_alone(working: Working, text: str) -> bool:
    """A sentence may say more of a figure than its words show one by one, so the verifier reads what it prints."""
    if any(one.doubt and not one.table for one in working.operands):
        return False
    if working.operation != "printed":
        return True
    if not working.operands[0].table:
        # Who did what to whom is not told by words one by one.
        return (
            working.unsaid <= SAYS_NO_MORE
            and len(working.question.figure.items) <= _MOST_ITEMS
            and len(find_names(text)) < 2
        )
    return True
