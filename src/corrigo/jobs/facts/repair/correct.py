"""Tries swaps on a faulty claim until one verifies, and says whether it is safe."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from corrigo.documents.statements import Statement
from corrigo.jobs.facts.looks import Look
from corrigo.jobs.facts.presets import DOUBT, Preset
from corrigo.jobs.facts.repair.swaps import Swap, changed, swaps
from corrigo.models.runtime import on_core
from corrigo.values.words import NEGATION, terms

_TRIES = 3
_CLEAR_LEAD = 0.25
_WORTH_TRYING = 0.55
_PLAIN_FIT = {"value": 0.3, "name": 0.35, "words": 0.7}
_CERTAIN, _CLOSE_FIT = 0.9, 0.6


@dataclass(frozen=True)
class Correction:
    swaps: Sequence[Swap]
    after: Look
    safe: bool


async def correct(
    claim: Statement, before: Look, look_at: Callable[[Statement], Awaitable[Look]], preset: Preset
) -> Correction | None:
    """`look_at` judges a changed claim against the same sources."""
    found = await on_core(swaps, before)
    options = [swap for swap in found if all(claim.prose.owns(at.start, at.end) for at, _ in swap.changes)]

    async def verified(chosen: Sequence[Swap]) -> Look | None:
        after = await look_at(claim.reworded(changed(claim.text, chosen)))
        return after if after.risk < min(0.5, before.risk - 0.3) else None

    for chosen in _plans(options, before)[:_TRIES]:
        if after := await verified(chosen):
            # Sources that disagree, or a claim that fits two of their facts, are for a person to settle.
            others = [other for other in options if other not in chosen and _competes(other, chosen)]
            sure = before.risk >= preset.confidence and after.risk < _doubt_allowed(chosen, before, preset)
            safe = sure and _plain(chosen, before)
            for other in others[:2] if safe else ():
                rival = await verified(_instead(other, chosen))
                safe = safe and not (rival and rival.risk <= after.risk + _CLEAR_LEAD)
            return Correction(chosen, after, safe)
    return None


def _plans(options: Sequence[Swap], before: Look) -> list[list[Swap]]:
    """Each swap alone and, where several values or names are wrong, the best for each of them together."""
    plans = [[swap] for swap in options if swap.promise >= _WORTH_TRYING]
    wrong = [
        m.at for m in before.comparison.mentions if not m.figurative and (not m.backers or m.rivalry > m.backing + 0.15)
    ]
    unbacked = [m.at for m in before.comparison.mentions if m.value and not m.figurative and not m.backers]
    best = {swap.at: swap for swap in reversed(options) if swap.kind != "words" and swap.at in wrong}
    values = [swap for swap in best.values() if swap.kind == "value"]
    together = [[*group] for group in (values, best.values()) if len(group) > 1]
    # A swap that leaves another value with no backing cannot make the claim true.
    whole = [plan for plan in (*plans[:2], *together, *plans[2:]) if set(unbacked) <= {swap.at for swap in plan}]
    return [plan for i, plan in enumerate(whole) if plan not in whole[:i]]


def _doubt_allowed(chosen: Sequence[Swap], before: Look, preset: Preset) -> float:
    """The risk that may be left. Where a value is plainly wrong, what is left is about the rest of the claim."""
    plain = before.risk >= _CERTAIN and all(swap.kind == "value" and swap.fit >= _CLOSE_FIT for swap in chosen)
    return DOUBT if plain else min(1 - preset.confidence, 0.25)


def _plain(chosen: Sequence[Swap], before: Look) -> bool:
    """Changing both what a claim is about and what it says of it makes another claim, not a correction."""
    for swap in chosen:
        if swap.identifies and any(other is not swap and other.passage == swap.passage for other in chosen):
            return False
    # Words, unlike values, have synonyms, so the model must blame these very ones.
    blamed = all(swap.suspicion > 0.7 for swap in chosen if swap.kind == "words")
    contradicted = before.assessment.contradiction >= 0.5 or chosen[0].kind == "name"
    enough = _CLOSE_FIT if min(before.risk, before.assessment.contradiction) >= _CERTAIN else 1
    fits = all(swap.fit >= min(_PLAIN_FIT[swap.kind], enough) for swap in chosen)
    return (
        blamed and contradicted and fits and not any(_is_phrase(swap) or _is_subject(swap, before) for swap in chosen)
    )


def _is_phrase(swap: Swap) -> bool:
    """With no parser, the more words are replaced, the likelier that the sentence breaks."""
    return swap.kind == "words" and len(terms(NEGATION.sub("", swap.given))) > 1 and not swap.given.istitle()


def _is_subject(swap: Swap, before: Look) -> bool:
    """A real name that the sentences around also use is what the text is about, even if this claim fits another."""
    name, index = swap.at.of(before.claim.text), before.selection.sources
    return (
        name[:1].isupper()
        and swap.kind != "value"
        and name in before.claim.around
        and all(map(index.occurs, terms(name)))
    )


def _competes(other: Swap, chosen: Sequence[Swap]) -> bool:
    return any(
        other.at == swap.at and other.kind == swap.kind != "words" and other.fit > swap.fit - 0.12 for swap in chosen
    )


def _instead(other: Swap, chosen: Sequence[Swap]) -> list[Swap]:
    return [other if swap.at == other.at else swap for swap in chosen]
