"""Numbers against the input, in the unit that their field asks for."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import permutations

from corrigo.core.records import Span
from corrigo.jobs.contract.grounding.arithmetic import is_worked_out
from corrigo.jobs.contract.grounding.dates import whole_days
from corrigo.jobs.contract.grounding.fields import Entry, Field
from corrigo.jobs.contract.grounding.labels import labelled
from corrigo.jobs.contract.grounding.material import Lookup, Material
from corrigo.values import Date, Quantity, Time
from corrigo.values.second_readings import second_readings
from corrigo.values.units import UNITS
from corrigo.values.words import STOP, stem

# A plural noun, unless it is a currency that has no unit of ours.
_NEXT_WORD = re.compile(r" (?!bucks|pesos|rands|reais|rubles|shillings)([a-z]{3,}s)\b")
_NONE = re.compile(r"\b(?:no|none|nil|free|waived|without|exempt|included|nothing|zero)\b", re.IGNORECASE)
_EXTRAS = {"tip", "tax", "vat", "discount", "shipping", "fee", "surcharge"}
_NO_MINOR_UNIT = ("JPY",)
_DATE_PARTS = ("year", "month", "day")
_LARGEST_COUNTED = 30


@dataclass(frozen=True)
class _Index:
    """The input's numbers as one kind of field would state them, by size."""

    sizes: list[Decimal]
    entries: list[tuple[Decimal, bool, Span]]
    """The amount, whether it took a conversion, and its place."""

    def find(self, number: Decimal) -> list[tuple[Decimal, Span]]:
        size = abs(number)
        # A converted amount may be rounded to the digits that the answer gives.
        slack = min(Decimal(10) ** int(number.as_tuple().exponent) / 2, size / 100)
        near = self.entries[bisect_left(self.sizes, size - slack) : bisect_right(self.sizes, size + slack)][:200]
        return [(amount, at) for amount, converted, at in near if converted or abs(amount) == size]


def look_up_number(entry: Entry, number: Decimal, material: Material) -> Lookup | None:
    field = entry.field
    if found := _find(field, number, material):
        if other := _counts_something_else(entry, [at for _, at in found], material):
            return Lookup(fault=other)
        flipped = all((amount < 0) != (number < 0) for amount, _ in found)
        doubt = f"the input's {material.quote(found[0][1])} has the other sign" if flipped else None
        peers = material.kept(("peers", field.is_money), lambda: _peers(field, material))
        return Lookup([at for _, at in found], doubt=doubt, others=peers)
    if number in material.kept((field, "implied"), lambda: set(_implied(field, material))):
        return Lookup()
    absent = f"{entry.value} is not in the input"
    if field.is_count:
        return Lookup(doubt=absent) if number > 100 else None
    if (field.is_plural and 0 <= number <= _LARGEST_COUNTED and not field.forced) or field.nouns[-1:] == ["rating"]:
        return Lookup(doubt=absent)
    if mistaken := _in_another_unit(field, number, material):
        return Lookup(fault=mistaken)
    if is_worked_out(entry, number, material):
        return Lookup()
    return Lookup(fault=f"{absent}; give the number that the input states")


def _counts_something_else(entry: Entry, found: list[Span], material: Material) -> str | None:
    """The fault of taking the 180 of "180 degrees" for minutes, where the input also has minutes."""
    field, text = entry.field, material.text
    if not (field.unit or field.is_money):
        return None
    following = [_NEXT_WORD.match(text, at.end) if text[at.start : at.end].isdigit() else None for at in found]
    if not all(word and word[1] not in STOP and stem(word[1]) not in map(stem, field.words) for word in following):
        return None
    units = material.kept("units", lambda: {one.unit for one in material.quantities if one.unit})
    has_own = any(unit.measures == field.unit.measures if field.unit else unit.is_money for unit in units)
    if not has_own or labelled(entry, found, material) or not following[0]:
        return None
    return f"the input's {material.quote(Span(found[0].start, following[0].end()))} measures something else"


def _peers(field: Field, material: Material) -> list[Span]:
    """The numbers that could be this field's: for money, not the 3 of "Total: 3 items"."""
    return [
        one.at
        for one in material.quantities
        if not one.in_words and (not field.is_money or (one.unit.is_money if one.unit else one.step < 1))
    ]


def _find(field: Field, number: Decimal, material: Material) -> list[tuple[Decimal, Span]]:
    usual = material.kept((field.measure, "usual"), lambda: _index(material.quantities, field, material))
    if found := usual.find(number):
        return found
    rare = material.kept("rare", lambda: [*_overlooked(material)])
    return material.kept((field.measure, "rare"), lambda: _index(rare, field, material)).find(number)


def _index(quantities: list[Quantity], field: Field, material: Material) -> _Index:
    has_money = any(one.unit and one.unit.is_money for one in material.quantities)
    entries = [(amount, rough, one.at) for one in quantities for amount, rough in _stated(one, field, has_money)]
    entries.sort(key=lambda entry: abs(entry[0]))
    return _Index([abs(entry[0]) for entry in entries], entries)


def _stated(given: Quantity, field: Field, has_money: bool) -> Iterator[tuple[Decimal, bool]]:
    """The ways in which the field could state a quantity, and whether each may be rounded."""
    amount, unit, wanted = given.amount, given.unit, field.unit
    if unit and field.is_money and not unit.is_money and unit.name not in ("lb", "m"):
        return
    if field.in_minor_units:
        if (unit and unit.name in ("cent", *_NO_MINOR_UNIT)) or (not unit and not has_money and given.step == 1):
            yield amount, False
        if not unit or unit.name != "cent":
            yield amount * 100, False
    elif unit and wanted and unit.measures == wanted.measures:
        yield unit.convert(amount, wanted) / field.scale, unit != wanted
    else:
        yield amount / field.scale, False
        if field.scale > 1 and given.scale == 1:
            yield amount, False
        if factor := unit and {"%": Decimal("0.01"), "cent": Decimal("0.01"), "m": Decimal(10**6)}.get(unit.name):
            yield amount * factor / field.scale, False


def _overlooked(material: Material) -> Iterator[Quantity]:
    """A bare year and a version may be the number that is asked for. The parts of a whole date or a time are not."""
    dates = [one for one in material.values if isinstance(one, Date) and one.month]
    dates += [one for one in material.dates if one.year and one.day]
    times = [one.at for one in material.values if isinstance(one, Time)]
    return second_readings(material.text, material.quantities, [one.at for one in dates] + times)


def _implied(field: Field, material: Material) -> Iterator[Decimal | int | None]:
    """The numbers that the input gives for this field without writing them."""
    if {"quantity", "qty"} & set(field.nouns):
        yield 1
    unmentioned = not _EXTRAS.isdisjoint(field.nouns) and material.phrases.stems.isdisjoint(map(stem, field.nouns))
    if unmentioned or _NONE.search(material.text):
        yield 0
    yield from (getattr(one, part) for part in _DATE_PARTS if part in field.words for one in material.dates)
    if {"hour", "minute"} & set(field.words):
        yield from (part for one in material.times for part in divmod(one.minutes, 60))
    days = [(b - a).days for a, b in permutations(whole_days(material.anchors), 2) if b > a]
    if "age" in field.words:
        yield from (int(span / 365.2425) for span in days)
    if "night" in field.nouns:
        yield from days
    if field.unit and field.unit.measures == "time":
        minutes = [b.minutes - a.minutes for a, b in permutations(material.times[:50], 2) if b.minutes > a.minutes]
        minutes += [1440 * (span + counted_in) for span in days for counted_in in (0, 1)]
        yield from (UNITS["min"].convert(Decimal(span), field.unit) for span in minutes)


def _in_another_unit(field: Field, number: Decimal, material: Material) -> str | None:
    """The fault of a number that is in the input, but not in the field's unit."""
    for one in material.kept("slips", lambda: _slips(material)).get(number, ()):
        for amount, _ in _stated(one, field, True):
            unit = "cents" if field.in_minor_units else "this field's unit"
            right = format(round(amount, 4).normalize(), "f") if abs(amount) < 10**18 else amount
            return f"must be {right}, which is the input's {material.quote(one.at)} in {unit}"
    return None


def _slips(material: Material) -> dict[Decimal, list[Quantity]]:
    """The quantities by what a model would write that missed their unit or scale, or gave cents for dollars."""
    slips: dict[Decimal, list[Quantity]] = {}
    for one in material.quantities:
        cents = one.amount * 100 if one.unit and one.unit.is_money else Decimal(0)
        for slip in filter(None, {one.amount, one.amount / one.scale, cents}):
            slips.setdefault(slip, []).append(one)
    return slips
