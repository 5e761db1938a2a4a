"""Works out a figure from operands that the claim names one by one. Each is looked up alone, in any table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import permutations, product

from corrigo.jobs.facts.judges.figures import vocabulary
from corrigo.jobs.facts.judges.figures.fit import AS_GOOD, Question
from corrigo.jobs.facts.judges.figures.guesses import is_beyond_chance
from corrigo.jobs.facts.judges.figures.printed import Printed
from corrigo.jobs.facts.judges.figures.recipes import Recipe
from corrigo.jobs.facts.judges.figures.series import Series, best_series, side_by_side
from corrigo.jobs.facts.judges.figures.workings import Working, worked

_READINGS = 5
"""Rows for each operand. A filing gives "dividends" as declared, as paid, and for each share."""


def composed(question: Question, printed: Sequence[Printed]) -> Working | None:
    """One that fits the claim's figure, or else the one that its words most plainly ask for."""
    found = [working for recipe in question.figure.recipes for working in _workings(question, recipe, printed)]
    found.sort(key=lambda working: (not working.sure, -working.score))
    is_telling = is_beyond_chance(question.figure.value, found)
    fitting = (working for working in found if working.fits and (working.sure or is_telling))
    return next(fitting, None) or next((working for working in found if working.sure), None)


def _workings(question: Question, recipe: Recipe, printed: Sequence[Printed]) -> Iterator[Working]:
    figure = question.figure
    shared = figure.carried | figure.items.difference(*recipe.operands)
    parts = [Question(replace(figure, words=words, carried=shared), question.subject) for words in recipe.operands]
    if recipe.operation in ("sum", "difference") and (unit := figure.value.unit):
        printed = [one for one in printed if one.value.unit and one.value.unit.measures == unit.measures] or printed
    # "Research and development" is one row.
    if recipe.operation == "sum" and any(
        one.table and all(part.figure.items <= one.label for part in parts) for one in printed
    ):
        return
    for choice in product(*(_readings(part, printed) for part in parts)):
        group = [series for series, _ in choice]
        named = [part.figure.items & series[0].heads for part, series in zip(parts, group, strict=True)]
        if any(own <= other[0].label for (own, _), (_, other) in permutations(zip(named, group, strict=True), 2)):
            continue
        is_best = all(is_best for _, is_best in choice)
        for operands, timely, old in side_by_side(question, group):
            if timely and not old:
                yield from worked(question, recipe.operation, [*map(_as_an_amount, operands)], sure=is_best)


def _readings(part: Question, printed: Sequence[Printed]) -> list[tuple[Series, bool]]:
    """The items that an operand's words may mean, each with whether none fits them better."""
    named = [one for one in printed if not one.is_change and one.value.amount and part.named(one) & part.figure.items]
    distinct: dict[Decimal, Series] = {}
    for series in best_series(part, [one for one in named if one.period] or named):
        distinct.setdefault(abs(series[-1].value.amount), series)
    found = [*distinct.values()][:_READINGS]
    return [(series, part.score(series[:1]) >= part.score(found[0][:1]) - AS_GOOD) for series in found]


def _as_an_amount(one: Printed) -> Printed:
    """A statement of cash flows gives what was paid as negative."""
    if vocabulary.SIGNED.isdisjoint(one.label):
        return replace(one, value=replace(one.value, amount=abs(one.value.amount)))
    return one
