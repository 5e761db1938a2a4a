"""Numbers against the input, in the unit that their field asks for."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import permutations

from corrigo.core.records import Span
from corrigo.jobs.contract.grounding.arithmetic import work_out
from corrigo.jobs.contract.grounding.dates import whole_days
from corrigo.jobs.contract.grounding.fields import Entry, Field
from corrigo.jobs.contract.grounding.formulas import periods_in
from corrigo.jobs.contract.grounding.heads import IS_KEY, NEAR
from corrigo.jobs.contract.grounding.index import InputIndex
from corrigo.jobs.contract.grounding.labels import is_certain, labelled
from corrigo.jobs.contract.grounding.lookup import Lookup
from corrigo.values import Date, Quantity, Time
from corrigo.values.second_readings import second_readings
from corrigo.values.units import SCALES, UNITS
from corrigo.values.words import STOP, stem

# A plural noun, unless it is a currency that has no unit of ours.
_NEXT_WORD = re.compile(r" (?!bucks|pesos|rands|reais|rubles|shillings)([a-z]{3,}s)\b")
_NONE = re.compile(r"\b(?:no|none|nil|free|waived|without|exempt|included|nothing|zero)\b", re.IGNORECASE)
_EXTRAS = {"tip", "tax", "vat", "discount", "shipping", "fee", "surcharge"}
_DEDUCTED = {"discount", "refund", "credit", "rebate", "deduction"}
_MOST_CONVERTED = 200
_NO_MINOR_UNIT = ("JPY",)
_DATE_PARTS = ("year", "month", "day")
_LARGEST_COUNTED = 30
_NOT_COUNTED = ("mass", "length", "volume", "temperature")
_SCALED_TABLE = re.compile(r"\bin (thousand|million|billion)s\b", re.IGNORECASE)


@dataclass(frozen=True)
class _Index:
    """The input's numbers as one kind of field would state them, by size."""

    sizes: list[Decimal]
    entries: list[tuple[Decimal, bool, Span]]
    """The amount, whether it took a conversion, and its place."""

    @classmethod
    def of(cls, entries: list[tuple[Decimal, bool, Span]]) -> "_Index":
        entries.sort(key=lambda entry: abs(entry[0]))
        return cls([abs(entry[0]) for entry in entries], entries)

    def find(self, number: Decimal) -> list[tuple[Decimal, Span]]:
        size = abs(number)
        # A converted amount may be rounded to the digits that the answer gives.
        slack = min(Decimal(10) ** int(number.as_tuple().exponent) / 2, size / 100)
        near = self.entries[bisect_left(self.sizes, size - slack) : bisect_right(self.sizes, size + slack)][:200]
        return [(amount, at) for amount, converted, at in near if converted or abs(amount) == size]


def look_up_number(entry: Entry, number: Decimal, index: InputIndex) -> Lookup:
    field, peers = entry.field, amounts_for(entry.field, index)
    if found := _find(field, number, index):
        if other := _counts_something_else(entry, [at for _, at in found], index):
            return Lookup(fault=other)
        # A discount or a refund is written with a minus or without, and means the same.
        flipped = all((amount < 0) != (number < 0) for amount, _ in found) and _DEDUCTED.isdisjoint(field.nouns)
        doubt = f"the input's {index.quote(found[0][1])} has the other sign" if flipped else None
        places, unit = [at for _, at in found], index.units.get(found[0][1])
        if field.is_plural and all((one := index.units.get(at)) and one.measures in _NOT_COUNTED for at in places):
            return Lookup(places, doubt=f"the input's {index.quote(places[0])} measures something else")
        is_year = not (field.is_money or field.unit or unit) and places[0] in index.years[:_MOST_CONVERTED]
        return Lookup(places, doubt=doubt, others=index.years if is_year else peers)
    if field.is_judged:
        return Lookup(unchecked="The field asks for the model's own judgement.", others=peers)
    if number in index.kept((field, "implied"), lambda: set(_implied(field, index))):
        return Lookup(worked_out=True)
    absent = f"{entry.value} is not in the input"
    if field.is_count:
        return Lookup(doubt=absent) if number > 100 else Lookup(unchecked="It is a count.", others=peers)
    if (field.is_plural and 0 <= number <= _LARGEST_COUNTED and not field.forced) or field.nouns[-1:] == ["rating"]:
        return Lookup(doubt=absent, question="absent")
    if mistaken := _in_another_unit(entry, number, index):
        return mistaken
    if lookup := _converted(field, number, index) or work_out(entry, number, peers, index):
        return lookup
    if lookup := _from_unsaid_unit(entry, number, peers, index):
        return lookup
    return Lookup(fault=f"{absent} and does not follow from it; read it again, and mind the field's unit", others=peers)


def amounts_for(field: Field, index: InputIndex) -> list[Span]:
    """The numbers that could be this field's: for money, not the 3 of "Total: 3 items"."""

    def fits(one: Quantity) -> bool:
        if field.is_money:
            return one.unit.is_money if one.unit else one.step < 1
        return not (field.unit and one.unit) or one.unit.measures == field.unit.measures

    return index.kept(
        ("amounts", field.is_money, field.unit),
        lambda: [one.at for one in index.amounts if not one.in_words and fits(one)],
    )


def _converted(field: Field, number: Decimal, index: InputIndex) -> Lookup | None:
    """A field that names no unit may have been given in any."""
    if field.unit or field.is_money or field.forced:
        return None

    def convert() -> _Index:
        measured = [(one, one.unit) for one in index.quantities[:_MOST_CONVERTED] if one.unit and not one.unit.is_money]
        return _Index.of(
            [
                (unit.convert(one.amount, other), True, one.at)
                for one, unit in measured
                for other in UNITS.values()
                if other.measures == unit.measures
            ]
        )

    found = [at for _, at in index.kept("converted", convert).find(number)]
    return Lookup(found, others=amounts_for(field, index)) if found else None


def _from_unsaid_unit(entry: Entry, number: Decimal, peers: list[Span], index: InputIndex) -> Lookup | None:
    """The 37 of a `temperature_c` for "Temp 98.6" is right if that is in Fahrenheit."""
    wanted = entry.field.unit
    named = set(labelled(entry, peers, index, NEAR)) if wanted and not wanted.is_money else set()
    for one in (one for one in index.amounts if one.at in named and not one.unit):
        for unit in (unit for unit in UNITS.values() if wanted and unit.measures == wanted.measures):
            if wanted and _Index.of([(unit.convert(one.amount, wanted), True, one.at)]).find(number):
                doubt = f"is the input's {index.quote(one.at)} only if that is in {unit.name}, which it does not say"
                return Lookup([one.at], doubt=doubt, worked_out=True)
    return None


def _counts_something_else(entry: Entry, found: list[Span], index: InputIndex) -> str | None:
    """The fault of taking the 180 of "180 degrees" for minutes, where the input also has minutes."""
    field, text = entry.field, index.text
    if not (field.unit or field.is_money):
        return None
    following = [_NEXT_WORD.match(text, at.end) if text[at.start : at.end].isdigit() else None for at in found]
    if not all(word and word[1] not in STOP and stem(word[1]) not in map(stem, field.words) for word in following):
        return None
    units = index.kept("units", lambda: {one.unit for one in index.quantities if one.unit})
    has_own = any(unit.measures == field.unit.measures if field.unit else unit.is_money for unit in units)
    if not has_own or labelled(entry, found, index, IS_KEY) or not following[0]:
        return None
    return f"the input's {index.quote(Span(found[0].start, following[0].end()))} measures something else"


def _find(field: Field, number: Decimal, index: InputIndex) -> list[tuple[Decimal, Span]]:
    usual = index.kept((field.measure, "usual"), lambda: _index(index.amounts, field, index))
    if found := usual.find(number):
        return found
    rare = index.kept("rare", lambda: [*_overlooked(index)])
    return index.kept((field.measure, "rare"), lambda: _index(rare, field, index)).find(number)


def _index(quantities: list[Quantity], field: Field, index: InputIndex) -> _Index:
    has_money = any(one.unit and one.unit.is_money for one in index.quantities)
    entries = [(amount, rough, one.at) for one in quantities for amount, rough in _stated(one, field, has_money)]
    return _Index.of(entries)


def _stated(given: Quantity, field: Field, has_money: bool) -> Iterator[tuple[Decimal, bool]]:
    """The ways in which the field could state a quantity, and whether each may be rounded."""
    amount, unit, wanted = given.amount, given.unit, field.unit
    if times := periods_in(field.period, given.period):
        plain = replace(given, amount=amount * times, period=None)
        yield from ((stated, True) for stated, _ in _stated(plain, field, has_money))
        return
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


def _overlooked(index: InputIndex) -> Iterator[Quantity]:
    """A bare year and a version may be the number that is asked for. The parts of a whole date or a time are not.

    A table "in millions" may be copied as it stands, or multiplied out.
    """
    dates = [one for one in index.values if isinstance(one, Date) and one.month]
    dates += [one for one in index.dates if one.year and one.day]
    times = [one.at for one in index.values if isinstance(one, Time)]
    yield from second_readings(index.text, index.quantities, [one.at for one in dates] + times)
    for scale in {SCALES[word.lower()] for word in _SCALED_TABLE.findall(index.text)}:
        yield from (replace(one, amount=one.amount * scale, scale=scale) for one in index.amounts if one.scale == 1)


def _implied(field: Field, index: InputIndex) -> Iterator[Decimal | int | None]:
    """The numbers that the input gives for this field without writing them."""
    if {"quantity", "qty"} & set(field.nouns):
        yield 1
    unmentioned = not _EXTRAS.isdisjoint(field.nouns) and index.phrases.stems.isdisjoint(map(stem, field.nouns))
    if unmentioned or _NONE.search(index.text):
        yield 0
    yield from (getattr(one, part) for part in _DATE_PARTS if part in field.words for one in index.dates)
    if {"hour", "minute"} & set(field.words):
        yield from (part for one in index.times for part in divmod(one.minutes, 60))
    days = [(b - a).days for a, b in permutations(whole_days(index.anchors), 2) if b > a]
    if "age" in field.words:
        yield from (int(span / 365.2425) for span in days)
    if "night" in field.nouns:
        yield from days
    if field.unit and field.unit.measures == "time":
        minutes = [b.minutes - a.minutes for a, b in permutations(index.times[:50], 2) if b.minutes > a.minutes]
        minutes += [1440 * (span + counted_in) for span in days for counted_in in (0, 1)]
        yield from (UNITS["min"].convert(Decimal(span), field.unit) for span in minutes)


def _in_another_unit(entry: Entry, number: Decimal, index: InputIndex) -> Lookup | None:
    """The fault of a number that is in the input, but not in the field's unit."""
    field = entry.field
    for one in index.kept("slips", lambda: _slips(index)).get(number, ()):
        for amount, _ in _stated(one, field, True):
            unit = "cents" if field.in_minor_units else "this field's unit"
            is_plain = not (one.hedge or one.relative or one.ambiguous or one.in_range)
            if is_plain and abs(amount) < 10**18 and is_certain(entry, one.at, amounts_for(field, index), index):
                right = format(round(amount, 4).normalize(), "f")
                return Lookup(
                    fault=f"must be {right}, which is the input's {index.quote(one.phrase or one.at)} in {unit}"
                )
            return Lookup(
                fault=f"{entry.value} is not in {unit}; which amount is this field's, in {unit}?", see=[one.at]
            )
    return None


def _slips(index: InputIndex) -> dict[Decimal, list[Quantity]]:
    """The quantities by what a model would write that missed their unit or scale, or gave cents for dollars."""
    slips: dict[Decimal, list[Quantity]] = {}
    for one in index.amounts:
        cents = one.amount * 100 if one.unit and one.unit.is_money else Decimal(0)
        for slip in filter(None, {one.amount, one.amount / one.scale, cents}):
            slips.setdefault(slip, []).append(one)
    return slips
