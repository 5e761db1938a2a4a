"""The ways in which a claim's figure could come from printed ones. Its words choose the operands and the operation."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, permutations
from typing import Literal

from corrigo.jobs.facts.judges.figures import vocabulary as words
from corrigo.jobs.facts.judges.figures.fit import SAYS_NO_MORE, Question, in_period, of_length
from corrigo.jobs.facts.judges.figures.periods import Period
from corrigo.jobs.facts.judges.figures.printed import Printed
from corrigo.jobs.facts.judges.figures.recipes import Operation
from corrigo.jobs.facts.judges.figures.series import (
    MOST_SERIES,
    Series,
    best_series,
    over_time,
    side_by_side,
    timing,
)
from corrigo.jobs.facts.judges.figures.workings import Working, worked


def workings(question: Question, printed: Sequence[Printed]) -> list[Working]:
    figure, said = question.figure, frozenset(question.figure.words)
    about = [one for one in printed if question.is_about(one)]
    found = [*_printed(question, about)]
    usable = [
        one for one in about if not one.is_change or not said.isdisjoint(words.SUM | words.MEAN | words.DIFFERENCE)
    ]
    series = best_series(question, usable)
    if figure.is_change or figure.is_multiple or not said.isdisjoint(words.DIFFERENCE):
        if not figure.is_of_another_item:
            found += _changes(question, series)
        if figure.compares:
            found += _between_items(question, series, ["ratio"] if figure.is_multiple else _kinds_of_change(question))
    elif not said.isdisjoint(words.RATIO) and not figure.is_percent:
        found += _between_items(question, series, ["ratio"])
    if figure.is_percent and not figure.is_change:
        found += _shares(question, series, printed)
    if not figure.is_multiple and (not figure.is_change or not said.isdisjoint(words.SUM | words.MEAN)):
        found += _totals(question, series, printed)
        found += _rates(question, about)
    return found


def _printed(question: Question, printed: Sequence[Printed]) -> Iterator[Working]:
    figure = question.figure
    latest: dict[Hashable, tuple[tuple[int, int, int], bool]] = {}
    for one in printed:
        latest[one.series] = max(latest.get(one.series, one.order), one.order)
    unit = figure.value.unit
    measured = {one.passage for one in printed if unit and one.value.unit and one.value.unit.measures == unit.measures}
    for one in printed:
        # "10 GB" is no count of seats, in a row that has a cell for gigabytes.
        if one.table and one.passage in measured and not one.value.unit and question.unsaid([one]) > SAYS_NO_MORE:
            continue
        if one.is_change != figure.is_change and not (one.is_change and one.label & words.CHANGE <= set(figure.words)):
            continue
        # A table's changes are for one year, and it may give a loss that has grown as a fall.
        if one.is_change and one.table and (figure.is_loss or figure.years):
            continue
        is_latest = one.order == latest[one.series] or not (one.period or one.is_earlier)
        if (
            len(years := sorted({period.year or 0 for period in (*figure.when, *figure.since)})) > 1
            and figure.is_change
        ):
            # A printed change is from the year before.
            timely = years[-1] - years[0] == 1 and in_period(one, Period(years[-1]))
        elif figure.is_change and figure.since and not figure.when and one.period and one.period.year:
            timely = figure.since[0].year == one.period.year - 1
        elif figure.when:
            timely = (
                len(figure.when) == 1
                and in_period(one, figure.when[0])
                and not (one.is_earlier and not one.period and not figure.is_earlier)
            )
        elif figure.is_earlier:
            later = figure.since[0].order[:1] if figure.since else None
            timely = one.period.order[:1] < later if later and one.period and one.period.year else not is_latest
        else:
            timely = True
        old = not figure.when and not figure.is_earlier and not is_latest
        is_no_mean = not words.MEAN.isdisjoint(figure.words) and words.MEAN.isdisjoint(one.heads | one.context)
        if not figure.is_multiple and not (is_no_mean and one.table and (figure.since or len(figure.when) != 1)):
            timely &= not ((figure.spans_years or figure.years) and figure.is_derived and not figure.is_change)
            yield from worked(question, "printed", [one], timely=timely and of_length(figure, one), old=old)


def _kinds_of_change(question: Question) -> list[Operation]:
    """ "Up 2%" is said of a rate both for two points and for a fiftieth."""
    unit = question.figure.value.unit
    return ["change", "difference"] if unit and unit.measures == "share" else ["difference"]


def _changes(question: Question, all_series: Sequence[Series]) -> Iterator[Working]:
    figure = question.figure
    kinds: list[Operation] = ["ratio"] if figure.is_multiple else _kinds_of_change(question)
    if figure.is_percent and not words.COMPOUND.isdisjoint(figure.words):
        kinds.append("compound")
    for series in all_series:
        for earlier, later in combinations(series[-MOST_SERIES:], 2):
            if later.is_earlier and not earlier.is_earlier and not earlier.period:
                earlier, later = later, earlier
            if earlier.order == later.order or not (
                earlier.passage == later.passage or (earlier.period and later.period)
            ):
                continue
            timely, old = timing(question, series, earlier, later)
            for kind in kinds:
                yield from worked(question, kind, [later, earlier], timely=timely and of_length(figure, later), old=old)


def _first_named(question: Question, one: Printed, other: Printed) -> int | None:
    """Where the claim names `one` as against `other`. Words of earlier clauses come before all."""
    own = question.named(one) - (other.heads if other.table else other.label)
    own &= one.heads if one.table else one.label
    order = question.figure.words
    return min((order.index(word) for word in own if word in order), default=-1 if own else None)


def _between_items(question: Question, all_series: Sequence[Series], kinds: Sequence[Operation]) -> Iterator[Working]:
    if len({*question.figure.when, *question.figure.since}) > 1:
        return
    for first, second in permutations(all_series, 2):
        places = _first_named(question, first[0], second[0]), _first_named(question, second[0], first[0])
        # "Current" and "non-current" share all the words of the first.
        if places[1] is None or (question.unsaid(first[:1]) > 0 if places[0] is None else places[0] >= places[1]):
            continue
        if first[0].table != second[0].table and (first[0].table or question.unsaid([first[0], second[0]]) > 1):
            continue
        for operands, timely, old in side_by_side(question, [first, second]):
            sure = places[0] is not None and places[0] < question.figure.place
            # In "took six times its budget at the box office", what follows the figure is the base.
            if question.figure.is_multiple and places[0] is not None and not sure:
                operands.reverse()
            for kind in kinds:
                yield from worked(question, kind, operands, timely=timely, old=old, sure=sure)


def _shares(question: Question, all_series: Sequence[Series], printed: Sequence[Printed]) -> Iterator[Working]:
    figure, said = question.figure, frozenset(question.figure.words)
    if words.MARGIN in said:
        question = question.also(words.INCOME, words.REVENUE)
        all_series = best_series(question, [one for one in printed if question.is_about(one) and not one.is_change])
    place = question.figure.place
    following = frozenset(question.figure.words[place : place + 1] if place or figure.is_part else ()) - words.PLAIN
    # The rows of a whole with a long name would crowd out a part with a short one.
    subject = frozenset(question.figure.words[:place]) - words.PLAIN
    parts = [
        one for one in printed if one.table and not one.is_change and subject and one.label - words.PLAIN == subject
    ]
    candidates = {series[0].series: series for series in [*best_series(question, parts)[:2], *all_series]}
    amounts = [series for series in candidates.values() if not series[0].is_percent]
    named = [
        one for one in printed if not one.is_change and not one.is_percent and (one.is_total or question.is_about(one))
    ]
    wholes = best_series(question, [one for one in named if not question.unsaid([one]) > SAYS_NO_MORE])
    tables = {series[0].table for series in amounts[:2]}
    totals = best_series(question, [one for one in named if one.is_total and one.table in tables])
    for part in amounts:
        for whole in {series[0].series: series for series in [*amounts, *wholes, *totals]}.values():
            places = _first_named(question, part[0], whole[0]), _first_named(question, whole[0], part[0])
            # What follows "16% of" is the whole.
            if following & part[0].heads - whole[0].heads - (
                set() if whole[0].label - words.PLAIN else whole[0].context
            ):
                continue
            if words.MARGIN in said and (words.REVENUE not in whole[0].label or words.REVENUE in part[0].label):
                continue
            if places[0] is None or (
                places[1] is None and not whole[0].is_total and question.unsaid(whole[:1]) > SAYS_NO_MORE
            ):
                continue
            # A whole comes before its part, as in "of all sales, 60% were online", only if it is plainly one.
            is_a_whole = whole[0].is_total or words.REVENUE in whole[0].label
            in_order = is_a_whole or places[1] is None or not places[1] < place <= places[0]
            for operands, timely, old in side_by_side(question, [part, whole]):
                is_less = abs(operands[0].value.amount) < abs(operands[1].value.amount)
                if is_less or (places[1] is not None and places[0] < places[1]):
                    yield from worked(question, "share", operands, timely=timely, old=old, sure=is_less and in_order)
    for group in _named_together(question, amounts):
        for total in totals[:2]:
            for operands, timely, old in side_by_side(question, [*group, total]):
                yield from worked(question, "share", operands, timely=timely, old=old, sure=False)


def _named_together(question: Question, all_series: Sequence[Series]) -> Iterator[Sequence[Series]]:
    """Two or three items of one table or sentence, each of which the claim names."""
    parts = [series for series in all_series[:8] if not series[0].is_total]
    for group in (*combinations(parts, 2), *combinations(parts, 3)):
        firsts = [series[0] for series in group]
        if len({one.table or one.passage for one in firsts}) == 1 and all(
            question.named(one) & question.figure.items - question.named(other)
            for one, other in permutations(firsts, 2)
        ):
            yield group


def _totals(question: Question, all_series: Sequence[Series], printed: Sequence[Printed]) -> Iterator[Working]:
    figure, said = question.figure, frozenset(question.figure.words)
    kind: Literal["sum", "mean"] = "sum" if said.isdisjoint(words.MEAN) else "mean"
    is_asked = kind == "mean" or not said.isdisjoint(words.SUM)
    dates = [*figure.when, *figure.since] if is_asked or figure.spans_years else figure.when
    for series in all_series if is_asked or len(dates) > 1 else ():
        if figure.is_change and series[0].is_change:
            yield from worked(question, kind, series, sure=False)
        for operands, sure in () if figure.is_change else over_time(series, dates, kind, figure):
            yield from worked(question, kind, operands, sure=sure and is_asked)
    for group in _named_together(question, all_series):
        for operands, timely, old in side_by_side(question, group):
            yield from worked(question, kind, operands, timely=timely, old=old, sure=is_asked)
    if len(dates) > 1 or figure.is_change:
        return
    if is_asked:
        # Two rows that the words fit alike, such as a current and a non-current part.
        for group in combinations(
            [series for series in all_series[:4] if series[0].table and not series[0].is_total], 2
        ):
            for operands, timely, old in side_by_side(question, group):
                if operands[0].column == operands[1].column:
                    yield from worked(question, kind, operands, timely=timely, old=old, sure=False)
    # All that a sentence lists, or a row or a column holds.
    ways: list[Callable[[Printed], Hashable]] = [lambda one: (one.passage, one.period, one.is_earlier, one.value.unit)]
    if is_asked:
        ways += [
            lambda one: one.table and (one.table, one.column),
            lambda one: one.table and (one.table, one.column, one.group),
        ]
    for way in ways:
        groups: dict[Hashable, list[Printed]] = {}
        for one in printed:
            if not (one.is_total if way is ways[0] else one.is_total_row) and not one.is_change and way(one):
                groups.setdefault(way(one), []).append(one)
        for operands in groups.values():
            shared = frozenset.intersection(*(one.heads | one.context if is_asked else one.label for one in operands))
            is_a_list = not operands[0].table and len({one.label for one in operands}) == len(operands)
            if len(operands) > 1 and shared & figure.items and (is_asked or is_a_list):
                timely = all(in_period(one, period) for one in operands for period in dates)
                alike = [replace(one, label=one.label & shared, group=one.group & shared) for one in operands]
                for working in worked(question, kind, alike, timely=timely, sure=False):
                    yield replace(working, operands=operands)


def _rates(question: Question, printed: Sequence[Printed]) -> Iterator[Working]:
    for one in printed:
        if one.value.period and question.figure.value.period not in (None, one.value.period):
            yield from worked(question, "rate", [one])
