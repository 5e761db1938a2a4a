"""A claim that bounds what a field of a record gives: "under two hours" for "Running time: 124 minutes"."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from corrigo.core.records import Span
from corrigo.documents.patterns import lazy
from corrigo.jobs.facts.evidence import Selection
from corrigo.jobs.facts.judges.figures.settled import Settled, fields_near, with_articles, words_left
from corrigo.jobs.facts.judges.figures.vocabulary import PLAIN, said
from corrigo.values import Quantity, find_values
from corrigo.values.units import UNITS

_CLOCK = lazy(r"(?:(\d) ?: ?)?(\d{1,3}) ?: ?([0-5]\d)")
_LASTS = frozenset(said("length duration runtime running"))
_EXTENT = frozenset(said("long length tall high height wide last take listen run runtime duration weigh"))
"""Words that only say what kind of measure it is."""
_DATED = ("year", "month", "week")
"""Lengths of time that lie between dates."""


def bounded(text: str, evidence: Selection) -> Settled | None:
    quantities = [value for value in with_articles(text) if not value.figurative]
    if len(quantities) != 1:
        return None
    claimed, index = quantities[0], evidence.sources
    if claimed.hedge not in ("over", "under") or not claimed.unit or claimed.relative or claimed.unit.name in _DATED:
        return None
    fields = [
        (number, key, given)
        for number in fields_near(evidence)
        if index.passages[number].record and not index.passages[number].cells
        for key, _, value in [index.passages[number].text.partition(": ")]
        if (
            given := [one for one in _quantities(key, value) if one.unit and one.unit.measures == claimed.unit.measures]
        )
    ]
    asked = frozenset(said(text))
    named = [field for field in fields if set(said(field[1])) - PLAIN <= asked]
    if not named and not asked.isdisjoint(_EXTENT):
        named = [field for field in fields if not _LASTS.isdisjoint(said(field[1]))] or fields
    if len(named) != 1:
        return None
    number, key, given = named[0]
    amounts = [amount for one in given if (amount := one.in_unit_of(claimed)) is not None and not one.hedge]
    sides = {(amount > claimed.amount) - (amount < claimed.amount) for amount in amounts}
    if sides not in ({1}, {-1}) or not all(map(claimed.same_rate, given)):
        return None
    holds = sides == {1 if claimed.hedge == "over" else -1}
    left = words_left(text, [claimed.at], _EXTENT | set(said(key)), [number], index)
    working = f'The source has "{index.passages[number].text}".'
    return Settled(holds, claimed.at, working, [number], left, sure=not left)


def _quantities(key: str, value: str) -> Iterator[Quantity]:
    """A length may be written as a clock, and "1 h 30 min" is one amount."""
    if not _LASTS.isdisjoint(said(key)) and (clock := _CLOCK.fullmatch(value.strip())):
        hours, minutes, seconds = (Decimal(part or 0) for part in clock.groups())
        at = Span(0, len(value))
        yield Quantity(at, hours * 60 + minutes + seconds / 60, at, unit=UNITS["min"])
        return
    found: list[Quantity] = []
    for one in find_values(value):
        if isinstance(one, Quantity):
            is_the_rest = found and not value[found[-1].at.end : one.at.start].strip()
            if is_the_rest and one.unit != found[-1].unit:
                rest = one.in_unit_of(found[-1]) if one.unit else None
                whole = found.pop()
                found += [replace(whole, amount=whole.amount + rest)] if rest is not None else []
            else:
                found.append(one)
    yield from found
