"""A last try at a derived figure whose operands the claim's words do not plainly name."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import combinations, pairwise, permutations

from corrigo.jobs.facts.judges.figures import vocabulary as words
from corrigo.jobs.facts.judges.figures.fit import Question, in_period
from corrigo.jobs.facts.judges.figures.periods import Period
from corrigo.jobs.facts.judges.figures.printed import Printed
from corrigo.jobs.facts.judges.figures.recipes import Operation
from corrigo.jobs.facts.judges.figures.workings import Working, worked
from corrigo.values import Quantity

_MOST_OPERANDS = 24
"""The figures that fit the claim's words best. Their pairs are tried, so the time goes with the square."""
_MOST_MEANS = 8
_HEDGED_STEPS = 5
"""A hedge lets a figure cover about so many of its last digit."""
_MOST_CHANCE = Decimal("0.04")
"""The chance that a wrong figure equals one of the results, if those spread over as wide a range as its own size."""


def guess(question: Question, printed: Sequence[Printed], *, is_whole: bool) -> Working | None:
    """The claim's operation on the likeliest operands first. The more digits its figure has, the more are tried.

    `is_whole` says that `printed` is all that the claim could mean. Otherwise only the best table is tried.
    """
    if not is_beyond_chance(question.figure.value, []):
        return None
    operands = _operands(question, printed, is_whole=is_whole)
    near: dict[Decimal, Working] = {}
    for working in (_between_means if question.figure.takes_two_steps else _in_one_step)(question, operands):
        if working.is_close:
            near[working.result] = working
            if not is_beyond_chance(question.figure.value, [*near.values()]):
                return None
            if working.fits:
                return replace(working, is_a_guess=True)
    return None


def is_beyond_chance(claimed: Quantity, found: Sequence[Working]) -> bool:
    """Whether a wrong figure would seldom equal any of these results."""
    if claimed.hedge in ("over", "under") or not claimed.amount:
        return False
    near = {working.result for working in found if working.is_close}
    return (
        max(len(near), 1) * claimed.step * (_HEDGED_STEPS if claimed.hedge else 1) / abs(claimed.amount) <= _MOST_CHANCE
    )


def _operands(question: Question, printed: Sequence[Printed], *, is_whole: bool) -> list[Printed]:
    """Those that share a word with the claim, and those that name nothing, as a total's row does. The best first."""
    found = sorted((one for one in printed if one.table or is_whole), key=lambda one: -question.score([one]))
    named = [one for one in found if question.named(one) or (one.table and one.context & question.figure.items)]
    if found and not is_whole:
        found = [one for one in found if one.table == (named or found)[0].table]
    dates = _dates(question)
    return [
        one
        for one in found
        if one in named or one.is_total_row or (is_whole and one.table and not one.label - words.PLAIN)
        if not dates or any(in_period(one, date) for date in dates)
    ][:_MOST_OPERANDS]


def _dates(question: Question) -> list[Period]:
    """The claim's periods, and the year before where one is not enough."""
    figure = question.figure
    dates = [*figure.when, *figure.since]
    years = [date.year for date in dates if date.year]
    if figure.spans_years and years and not figure.is_change:
        dates += map(Period, range(min(years) + 1, max(years)))
    if years and (len(dates) == 1 or figure.takes_two_steps):
        dates.append(replace(min(dates, key=lambda date: date.order), year=min(years) - 1))
    return dates


def _in_one_step(question: Question, operands: Sequence[Printed]) -> Iterator[Working]:
    """Within a row or a sentence, then within a column, then anywhere in one table."""
    rows = _rows(question, operands)
    columns = _grouped([one for one in operands if one.table], lambda one: (one.table, one.column))
    groups: list[Sequence[Printed]] = [pair for row in rows for pair in combinations(row, 2)]
    if _operations(question)[0] in ("sum", "mean"):
        items = _grouped([one for row in rows for one in row], lambda one: (one.table or one.passage, one.label))
        groups = [*(item for item in items if len(item) > 2), *groups]
    apart = [pair for column in columns for pair in combinations(column, 2)]
    groups += sorted(apart, key=lambda pair: -question.score(pair))
    groups += [
        (one, other)
        for one, other in combinations(operands, 2)
        if one.table and one.table == other.table and one.passage != other.passage and one.column != other.column
    ]
    if question.figure.is_of_another_item:
        groups = [group for group in groups if group[0].series != group[-1].series]
    for group in groups:
        ordered = sorted(group, key=lambda one: one.order, reverse=True)
        for operation in _operations(question):
            is_of_all = operation in ("sum", "mean")
            yield from worked(question, operation, ordered, sure=False)
            # A change runs from the earlier figure to the later.
            if not is_of_all and (ordered[0].order == ordered[1].order or not question.figure.is_change):
                yield from worked(question, operation, ordered[::-1], sure=False)


def _between_means(question: Question, operands: Sequence[Printed]) -> Iterator[Working]:
    """A mean is that of an item's periods, or of a year's start and end."""
    means: list[Sequence[Printed]] = []
    for series in _grouped([one for row in _rows(question, operands) for one in row], lambda one: one.series):
        series.sort(key=lambda one: one.order, reverse=True)
        means += [*pairwise(series), *([series] if len(series) > 2 else [])]
    for first, second in permutations(means[:_MOST_MEANS], 2):
        is_backwards = question.figure.is_change and first[0].order < second[0].order
        if len(first) == len(second) and not is_backwards:
            yield from worked(question, "difference of means", [*first, *second], sure=False)


def _rows(question: Question, operands: Sequence[Printed]) -> list[list[Printed]]:
    """Rows and sentences, less those for which another of their table has the claim's words and more of them."""
    rows = _grouped(operands, lambda one: one.passage)
    named = [frozenset[str]().union(*map(question.named, row)) for row in rows]
    return [
        row
        for row, own in zip(rows, named, strict=True)
        if not any(
            own and own < more and other[0].table == row[0].table for other, more in zip(rows, named, strict=True)
        )
    ]


def _grouped(operands: Sequence[Printed], key: Callable[[Printed], Hashable]) -> list[list[Printed]]:
    groups: dict[Hashable, list[Printed]] = {}
    for one in operands:
        groups.setdefault(key(one), []).append(one)
    return [*groups.values()]


def _operations(question: Question) -> list[Operation]:
    figure, said = question.figure, frozenset(question.figure.words)
    if figure.is_change or said & words.DIFFERENCE:
        return ["change", "difference"] if figure.is_percent else ["difference"]
    if said & words.MEAN:
        return ["mean"]
    if figure.is_percent:
        return ["share"]
    return ["ratio"] if figure.is_multiple or said & words.RATIO else ["sum"]
