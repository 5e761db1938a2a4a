"""Writes a source's value the way the document wrote the value that it replaces."""

import re
from decimal import Decimal

from corrigo.core.records import Span
from corrigo.values import Date, Quantity, Time, Value, numerals
from corrigo.values.dates import MONTHS, WEEKDAYS
from corrigo.values.units import UNITS

Change = tuple[Span, str]


def respell(old: Value, text: str, new: Value, source: str) -> list[Change]:
    """The smallest changes to `text` that turn `old` into `new`, which stands in `source`."""
    if isinstance(old, Quantity) and isinstance(new, Quantity):
        changes = _quantity(old, text, new, source)
    elif isinstance(old, Date) and isinstance(new, Date):
        changes = _date(old, text, new, source)
    elif isinstance(old, Time) and isinstance(new, Time):
        changes = [(old.at, _time(old.at.of(text), new.minutes))]
    else:
        changes = [(old.at, new.at.of(source))]
    return [(at, written) for at, written in changes if at.of(text) != written]


def like(model: str, word: str) -> str:
    """`word` with the capitals of `model`."""
    if model.isupper() and len(model) > 1:
        return word.upper()
    return word[:1].upper() + word[1:] if model[:1].isupper() else word[:1].lower() + word[1:]


def _quantity(old: Quantity, text: str, new: Quantity, source: str) -> list[Change]:
    amount, whole = new.amount, [(old.at, new.at.of(source))]
    fractions = [value for value in (old, new) if value.in_words and value.unit == UNITS["%"] and not value.unit_at]
    if fractions or (old.amount < 0) != (amount < 0):
        return whole
    if old.unit and new.unit and old.unit != new.unit:
        if old.amount != amount or not (old.unit_at and new.unit_at):
            return whole
        same_side = (old.unit_at < old.numeral) == (new.unit_at < new.numeral)
        return [(old.unit_at, new.unit_at.of(source))] if same_side else whole
    if old.scale == 1 and new.scale > 1 and old.amount < 1000 and new.scale_at:
        return [(old.numeral, source[new.numeral.start : new.scale_at.end])]
    scaled = abs(amount) / old.scale
    if old.scale_at and (not 1 <= scaled < 1000 or (scaled != round(scaled, 3))):
        return [(Span(old.numeral.start, old.scale_at.end), _rescaled(old, text, new, source))]
    return [(old.numeral, _numeral(old, old.numeral.of(text), scaled, new.numeral.of(source)))]


def _rescaled(old: Quantity, text: str, new: Quantity, source: str) -> str:
    if new.scale_at and old.scale_at and len(old.scale_at.of(text)) > 2:
        names = {10**3: "thousand", 10**6: "million", 10**9: "billion", 10**12: "trillion"}
        return f"{new.numeral.of(source)} {names.get(new.scale, new.scale_at.of(source))}"
    return source[new.numeral.start : (new.scale_at or new.numeral).end]


def _numeral(old: Quantity, model: str, amount: Decimal, as_given: str) -> str:
    # Most styles write small numbers in words, larger ones in figures, and no figure at the start of a sentence.
    small = amount <= max(Decimal(12), old.amount / old.scale) or not as_given[0].isdigit() or model[0].isupper()
    if old.in_words and small and (words := numerals.to_words(amount, ordinal=old.ordinal)):
        return like(model, words)
    if "/" in as_given:
        return as_given
    grouped = bool(re.search(r"\d\D\d{3}\b", model)) or (old.amount / old.scale < 1000 and "," in as_given)
    figures = format(amount.normalize(), ",f" if grouped or (amount >= 10_000 and len(model) < 5) else "f")
    if decimals := re.fullmatch(r"[\d,]*\.(\d+)", model):
        if len(figures.partition(".")[2]) < len(decimals[1]) and (old.unit and old.unit.is_money and old.scale == 1):
            figures = format(amount, f"{',' * grouped}.{len(decimals[1])}f")
    elif re.search(r",\d{1,2}$|\..*\.", model):
        figures = figures.translate(str.maketrans(",.", ".,"))
    elif space := re.search(r"\s", model):
        figures = figures.replace(",", space[0])
    return figures + (numerals.ordinal_suffix(int(amount)) if old.ordinal else "")


def _date(old: Date, text: str, new: Date, source: str) -> list[Change]:
    if old.decade and new.year:
        return [(Span(old.at.start, old.at.start + 4), str(new.year // 10 * 10))]
    if old.ambiguous or new.ambiguous or new.decade or not old.parts:
        return [(old.at, new.at.of(source))]
    padded = bool(re.search(r"\b0\d\b|^\d{4}-\d\d-\d\d$", old.at.of(text)))
    parts = ((name, at, getattr(new, name)) for name, at in old.parts.items())
    return sorted((at, _part(name, at.of(text), number, padded)) for name, at, number in parts if number)


def _part(name: str, model: str, number: int, padded: bool) -> str:
    if model[0].isdigit():
        return f"{number:0{2 * padded}}" + (numerals.ordinal_suffix(number) if model[-1].isalpha() else "")
    word = (WEEKDAYS if name == "weekday" else MONTHS)[number - 1]
    if model.title() not in MONTHS + WEEKDAYS and len(word) > 3:
        word = word[:3] + "." * model.endswith(".")
    return like(model, word)


def _time(model: str, minutes: int) -> str:
    hour, minute = divmod(minutes, 60)
    half = re.search(r"(\s?)([ap])(\.?m\.?)$", model, re.I)
    if not half:
        return f"{hour:0{2 * bool(re.match(r'[0-9]{2}', model))}}:{minute:02}"
    mark = re.match(r"\d+([:.])\d", model)
    clock = f"{hour % 12 or 12}" + (f"{mark[1] if mark else ':'}{minute:02}" if mark or minute else "")
    return f"{clock}{half[1]}{like(half[2], 'ap'[hour >= 12])}{half[3]}"
