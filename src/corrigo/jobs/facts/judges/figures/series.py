"""One item's figures over time, and which of them a claim's dates pick."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise

from corrigo.jobs.facts.judges.figures.fit import Question, in_period, of_length
from corrigo.jobs.facts.judges.figures.periods import Period
from corrigo.jobs.facts.judges.figures.printed import Printed
from corrigo.jobs.facts.judges.figures.recipes import Operation
from corrigo.jobs.facts.judges.figures.sentences import Figure

MOST_SERIES = 12
"""The items that fit best, and the periods of each. With more, a wrong figure is too often some sum by chance."""

Series = list[Printed]


def best_series(question: Question, printed: Sequence[Printed]) -> list[Series]:
    grouped: dict[Hashable, Series] = {}
    for one in printed:
        grouped.setdefault(one.series, []).append(one)
    ranked = sorted(grouped.values(), key=lambda series: -question.score(series[:1]))
    return [sorted(series, key=lambda one: one.order) for series in ranked[:MOST_SERIES]]


def timing(question: Question, series: Series, earlier: Printed, later: Printed) -> tuple[bool, bool]:
    """Whether the pair is the one that the claim dates and, if it dates none, whether there is a later one."""
    figure = question.figure
    dates = sorted({*figure.when, *figure.since}, key=lambda period: period.order)
    if len(dates) > 1:
        return _are(earlier, later, dates[0], dates[-1]), False
    if figure.years and not figure.since:
        apart = later.order[0][0] - earlier.order[0][0]
        # "The past three years" are also the three that a table shows, which are two steps.
        is_that_far = apart == figure.years or apart == figure.years - 1 > 1
        return is_that_far and (in_period(later, dates[0]) if dates else later.order == series[-1].order), False
    if figure.since:
        return in_period(earlier, dates[0]) and later.order == series[-1].order, False
    is_a_step = (earlier, later) in pairwise(series) or a_year_apart(earlier.period, later.period)
    if not (earlier.period and later.period):
        return all(in_period(later, date) for date in dates), False
    if dates:
        return is_a_step and in_period(later, dates[0]), False
    return is_a_step or (earlier, later) == (series[0], series[-1]), not (is_a_step and later.order == series[-1].order)


def _are(earlier: Printed, later: Printed, first: Period, last: Period) -> bool:
    if not (earlier.period and later.period):
        return in_period(earlier, first) and in_period(later, last)
    return any(
        first.admits(earlier.period, late_years=late) and last.admits(later.period, late_years=late)
        for late in (False, True)
    )


def a_year_apart(one: Period | None, other: Period | None) -> bool:
    if not (one and other and one.year and other.year):
        return False
    return other.year == one.year + 1 and abs(other.order[1] - one.order[1]) <= 1


def side_by_side(question: Question, group: Sequence[Series]) -> Iterator[tuple[list[Printed], bool, bool]]:
    """One figure of each series, all for one period. Also whether that is the claim's, and whether it is an old one."""
    figure, (first, *others) = question.figure, group
    for one in first[-MOST_SERIES:]:
        rest = [next((other for other in reversed(series) if coincide(one, other)), None) for series in others]
        if None in rest:
            continue
        operands = [one, *filter(None, rest)]
        timely = all(
            of_length(figure, each) and in_period(each, date) for each in operands for date in figure.when or [Period()]
        )
        is_latest = one.order == first[-1].order
        if figure.is_earlier and not figure.when:
            timely &= not is_latest
        yield operands, timely, not figure.when and not figure.is_earlier and not is_latest


def coincide(one: Printed, other: Printed) -> bool:
    if one.months and other.months and one.months != other.months:
        return False
    if one.period and other.period:
        return one.period.admits(other.period)
    return one.is_earlier == other.is_earlier and (one.table == other.table or not (one.table and other.table))


def over_time(
    series: Series, dates: Sequence[Period], kind: Operation, figure: Figure
) -> Iterator[tuple[Series, bool]]:
    """The figures for the claim's periods, and whether that is the only way to read it."""
    dated = [one for one in series if one.period]
    if len(dated) < 2:
        return
    spans_years = figure.spans_years
    named, if_late = (
        [one for one in dated if any(one.period and period.admits(one.period, late_years=late) for period in dates)]
        for late in (False, True)
    )
    if len(named) < len(dates) <= len(if_late):
        named = if_late
    if figure.years and len(dates) < 2:
        until = dated[: dated.index(named[-1]) + 1] if named else [] if dates else dated
        year_ends = {one.order[0][0]: one for one in until}
        if len(year_ends) >= figure.years:
            yield [*year_ends.values()][-figure.years :], len(year_ends) == len(until)
    elif not dates:
        yield dated, kind == "mean"
    elif len(named) >= max(len(dates), 2):
        between = dated[dated.index(named[0]) : dated.index(named[-1]) + 1]
        year_ends = {one.order[0][0]: one for one in named}
        yield between if spans_years else named, len(year_ends) == len(named)
        if 1 < len(year_ends) < len(named):
            yield [*year_ends.values()], False
        if spans_years and between != named:
            yield named, False
    elif len(dates) == 1 and named and kind == "mean" and named[0] is not dated[0]:
        # A year's average balance is that of its start and its end.
        yield dated[dated.index(named[0]) - 1 :][:2], False
