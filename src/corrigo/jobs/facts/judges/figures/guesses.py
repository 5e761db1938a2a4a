"""A last try at a derived figure whose operands the claim's words do not plainly name."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import combinations

from corrigo.jobs.facts.judges.figures import vocabulary as words
from corrigo.jobs.facts.judges.figures.fit import Question, in_period
from corrigo.jobs.facts.judges.figures.printed import Printed
from corrigo.jobs.facts.judges.figures.recipes import Operation
from corrigo.jobs.facts.judges.figures.workings import Working, worked
from corrigo.values import Quantity

_ROWS = 3
_HEDGED_STEPS = 5
"""A hedge lets a figure cover about so many of its last digit."""
_MOST_CHANCE = Decimal("0.04")
"""The chance that a wrong figure equals one of the results, if those spread over as wide a range as its own size."""


def guess(question: Question, printed: Sequence[Printed]) -> Working | None:
    """The claim's operation on two cells of a row or column, for a figure too exact to equal that by chance."""
    claimed = question.figure.value
    cells = sorted((one for one in printed if one.table), key=lambda one: -question.score([one]))
    named = [one for one in cells if question.named(one) or one.context & question.figure.items]
    if not cells or claimed.hedge or not claimed.amount:
        return None
    table = (named or cells)[0].table
    cells = [one for one in cells if one.table == table and _may_be_meant(question, one)]
    best = [*dict.fromkeys(one.passage for one in cells if one in named)][:_ROWS]
    own = [one for one in cells if one.passage in best or one.is_total_row]
    in_rows = [(one, other) for one, other in combinations(own, 2) if one.passage == other.passage]
    in_columns = [(one, other) for one, other in combinations(own, 2) if one.column == other.column]
    for pairs in (in_rows, [*in_rows, *in_columns]):
        found = [working for pair in pairs for working in _both_ways(question, pair)]
        if not is_beyond_chance(claimed, found):
            return None
        if fitting := next((working for working in found if working.is_close and working.fits), None):
            return replace(fitting, is_a_guess=True)
    return None


def is_beyond_chance(claimed: Quantity, found: Sequence[Working]) -> bool:
    """Whether a wrong figure would seldom equal any of these results."""
    if claimed.hedge in ("over", "under") or not claimed.amount:
        return False
    near = {working.result for working in found if working.is_close}
    return (
        max(len(near), 1) * claimed.step * (_HEDGED_STEPS if claimed.hedge else 1) / abs(claimed.amount) <= _MOST_CHANCE
    )


def _may_be_meant(question: Question, one: Printed) -> bool:
    """It is for one of the claim's periods or, where the claim has only one, for the year before."""
    dates = [*question.figure.when, *question.figure.since]
    if len(dates) == 1 and dates[0].year:
        dates.append(replace(dates[0], year=dates[0].year - 1))
    return not dates or any(in_period(one, date) for date in dates)


def _both_ways(question: Question, pair: tuple[Printed, Printed]) -> Iterator[Working]:
    one, other = sorted(pair, key=lambda cell: cell.order, reverse=True)
    is_in_order = one.order != other.order
    for operation in _operations(question):
        yield from worked(question, operation, [one, other], sure=False)
        if operation not in ("sum", "mean") and not is_in_order:
            yield from worked(question, operation, [other, one], sure=False)


def _operations(question: Question) -> list[Operation]:
    figure, said = question.figure, frozenset(question.figure.words)
    if figure.is_change or said & words.DIFFERENCE:
        return ["change", "difference"] if figure.is_percent else ["difference"]
    if said & words.MEAN:
        return ["mean"]
    if figure.is_percent:
        return ["share"]
    return ["ratio"] if figure.is_multiple or said & words.RATIO else ["sum"]
