"""Checks the verb of "rose to $5 million", where the claim gives a level and no change."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from corrigo.jobs.facts.judges.figures import vocabulary as words
from corrigo.jobs.facts.judges.figures.fit import Question, in_period
from corrigo.jobs.facts.judges.figures.periods import Period
from corrigo.jobs.facts.judges.figures.printed import Printed
from corrigo.jobs.facts.judges.figures.series import Series, a_year_apart
from corrigo.jobs.facts.judges.figures.workings import Working
from corrigo.values.units import UNITS

_FLAT = Decimal("0.02")
"""The most by which a figure that is "flat" or "little changed" moves."""


def last_change(level: Working, printed: Sequence[Printed]) -> Working | None:
    """For a level that is said to have risen or fallen, the step that led to it."""
    figure = level.question.figure
    if figure.is_change or figure.is_multiple or not figure.trend or level.operation not in ("printed", "share"):
        return None
    if not words.DIRECTIONS.keys().isdisjoint(level.operands[0].heads if level.operands[0].table else ()):
        return None
    series = [
        sorted({one for one in printed if one.series == own.series}, key=lambda one: one.order)
        for own in level.operands
    ]
    pairs = [_step(figure.since, figure.is_earlier, own, one) for own, one in zip(level.operands, series, strict=True)]
    if not all(pairs):
        return None
    sides = [replace(level, operands=[pair[side] for pair in pairs if pair]) for side in (0, 1)]
    # A share is compared as if the source printed it.
    later, earlier = (
        replace(
            side.operands[0], value=replace(side.operands[0].value, amount=side.result, step=Decimal("0.01"), scale=1)
        )
        if level.operation == "share"
        else side.operands[0]
        for side in sides
    )
    change = replace(figure, is_change=True, value=replace(figure.value, amount=abs(figure.value.amount)))
    # A rate in a table of millions is in doubt only for its scale.
    in_doubt = later.doubt and not (later.table and figure.is_percent and not later.value.unit)
    amounts = later.value.amount, earlier.value.amount
    is_of_one_sign = min(amounts) > 0 or (figure.is_loss and max(amounts) < 0)
    is_sure = level.sure and not in_doubt and is_of_one_sign
    return replace(
        level,
        question=Question(change, level.question.subject),
        operation="difference",
        operands=[later, earlier],
        sure=is_sure and (len(series[0]) == 2 or a_year_apart(earlier.period, later.period)),
    )


def _step(since: Sequence[Period], is_earlier: bool, own: Printed, series: Series) -> tuple[Printed, Printed] | None:
    """The later and the earlier figure of the step that begins or ends with this one."""
    if is_earlier:
        later = [one for one in series if one.order > own.order]
        return (later[-1], own) if later else None
    before = [one for one in series if one.order < own.order]
    named = [one for one in before if since and in_period(one, since[0])]
    yearly = [one for one in before if a_year_apart(one.period, own.period)]
    return (own, (named or yearly or before)[-1]) if before else None


def is_slight(change: Working) -> bool:
    """Whether it is a change of so few per cent that the item is fairly called flat."""
    figure = change.question.figure
    return figure.is_change and figure.value.unit == UNITS["%"] and abs(change.result) <= _FLAT * 100


def is_steady(text: str, level: Working, printed: Sequence[Printed]) -> bool:
    """Whether the claim calls a level flat, and it is."""
    figure, own = level.question.figure, level.operands[0]
    if level.operation != "printed" or figure.is_change or not words.STEADY.search(figure.part.of(text)):
        return False
    series = sorted((one for one in printed if one.series == own.series), key=lambda one: one.order)
    step = _step(figure.since, figure.is_earlier, own, series)
    return step is not None and abs(step[0].value.amount - step[1].value.amount) <= abs(own.value.amount) * _FLAT
