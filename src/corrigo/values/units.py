"""Units of measure and currencies, with their spellings."""

import re
from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True)
class Unit:
    name: str
    """The usual symbol: "km", "%", "USD"."""
    measures: str
    """Units that measure the same thing convert into each other. Each currency measures a thing of its own."""
    factor: Decimal = Decimal(1)
    offset: Decimal = Decimal(0)

    @property
    def is_money(self) -> bool:
        return self.measures.startswith("money")

    def convert(self, amount: Decimal, to: "Unit") -> Decimal:
        return (amount + self.offset) * self.factor / to.factor - to.offset


_TABLE = (
    ("%", "share", "1", r"%|per ?cent\b|pct\b"),
    ("pp", "points", "1", r"percentage points?"),
    ("km/h", "speed", "1", r"km/h|kph|kmh|kilomet(?:re|er)s? (?:per|an) hour"),
    ("mph", "speed", "1.609344", r"mph|miles? (?:per|an) hour"),
    ("km²", "area", "1e6", r"km[2²]|(?:square|sq\.?) (?:kilomet(?:re|er)s?|km)"),
    ("m²", "area", "1", r"m[2²]|(?:square|sq\.?)[ -](?:met(?:re|er)s?|m)"),
    ("sq ft", "area", "0.09290304", r"(?:square|sq\.?)[ -](?:feet|foot|ft)"),
    ("sq mi", "area", "2589988.11", r"(?:square|sq\.?) (?:miles?|mi)"),
    ("ha", "area", "1e4", r"hectares?|ha"),
    ("acre", "area", "4046.8564", r"acres?"),
    ("m³", "volume", "1000", r"m[3³]|cubic met(?:re|er)s?"),
    ("l", "volume", "1", r"lit(?:re|er)s?"),
    ("ml", "volume", "0.001", r"millilit(?:re|er)s?|ml"),
    ("gal", "volume", "3.785411784", r"gallons?"),
    ("km", "length", "1000", r"kilomet(?:re|er)s?|kms?"),
    ("cm", "length", "0.01", r"centimet(?:re|er)s?|cm"),
    ("mm", "length", "0.001", r"millimet(?:re|er)s?|mm"),
    ("nm", "length", "1e-9", r"nanomet(?:re|er)s?|nm"),
    ("m", "length", "1", r"met(?:re|er)s?|(?-i:m)"),
    ("mi", "length", "1609.344", r"miles?|mi"),
    ("yd", "length", "0.9144", r"yards?|yds?"),
    ("ft", "length", "0.3048", r"feet|foot|ft"),
    ("in", "length", "0.0254", r"inch(?:es)?"),
    ("t", "mass", "1000", r"(?:metric )?ton(?:ne)?s?"),
    ("kg", "mass", "1", r"kilo(?:gram)?s?|kgs?"),
    ("mg", "mass", "1e-6", r"milligrams?|mg"),
    ("µg", "mass", "1e-9", r"micrograms?|[µμ]g|mcg"),
    ("g", "mass", "0.001", r"grams?|(?-i:g)"),
    ("lb", "mass", "0.45359237", r"lbs?|pounds?"),
    ("oz", "mass", "0.028349523", r"ounces?|oz"),
    ("ms", "time", "0.001", r"milliseconds?|(?-i:ms)"),
    ("s", "time", "1", r"seconds?|secs?"),
    ("min", "time", "60", r"minutes?|mins?"),
    ("h", "time", "3600", r"hours?|hrs?|(?-i:h)"),
    ("day", "time", "86400", r"days?"),
    ("week", "time", "604800", r"weeks?"),
    ("month", "time", "2629800", r"months?"),
    ("year", "time", "31557600", r"years?|yrs?"),
    ("decade", "time", "315576000", r"decades?"),
    ("°C", "temperature", "1", r"(?:[°º] ?|degrees? )C(?:elsius|entigrade)?|℃"),
    ("°F", "temperature", "0.5555555556", r"(?:[°º] ?|degrees? )F(?:ahrenheit)?|℉"),
    ("kWh", "energy", "1", r"kWh|kilowatt[ -]hours?"),
    ("MWh", "energy", "1e3", r"MWh|megawatt[ -]hours?"),
    ("GWh", "energy", "1e6", r"GWh|gigawatt[ -]hours?"),
    ("W", "power", "1", r"watts?|(?-i:W)"),
    ("kW", "power", "1e3", r"kilowatts?|kW"),
    ("MW", "power", "1e6", r"megawatts?|(?-i:MW)"),
    ("GW", "power", "1e9", r"gigawatts?|GW"),
    ("kB", "data", "1e3", r"kilobytes?|kB"),
    ("MB", "data", "1e6", r"megabytes?|MB"),
    ("GB", "data", "1e9", r"gigabytes?|GB"),
    ("TB", "data", "1e12", r"terabytes?|TB"),
    ("USD", "money USD", "1", r"(?:US )?dollars?|USD|\$(?!\d)"),
    ("cent", "money USD", "0.01", r"cents?"),
    ("EUR", "money EUR", "1", r"euros?|EUR|€(?!\d)"),
    ("GBP", "money GBP", "1", r"pounds? sterling|GBP"),
    ("JPY", "money JPY", "1", r"yen|JPY"),
    ("CNY", "money CNY", "1", r"yuan|CNY|RMB"),
    ("INR", "money INR", "1", r"rupees?|INR"),
    ("CHF", "money CHF", "1", r"(?:Swiss )?francs?|CHF"),
    ("CAD", "money CAD", "1", r"Canadian dollars?|CAD"),
    ("AUD", "money AUD", "1", r"Australian dollars?|AUD"),
)

UNITS = {
    name: Unit(name, measures, Decimal(factor), Decimal(-32 if name == "°F" else 0))
    for name, measures, factor, _ in _TABLE
}

# The longest spelling must win: "pounds sterling" over "pounds".
_ORDER = sorted(_TABLE, key=lambda row: row[0] != "GBP")
_AFTER = re.compile("[ \u00a0\u202f‑-]?(?:" + "|".join(f"({row[3]})" for row in _ORDER) + r")(?![\w²³])", re.I)

_SIGNS = {
    "$": "USD",
    "US$": "USD",
    "C$": "CAD",
    "CA$": "CAD",
    "A$": "AUD",
    "€": "EUR",
    "£": "GBP",
    "¥": "JPY",
    "₹": "INR",
}
_SIGNS |= {name: name for name, unit in UNITS.items() if unit.is_money and name.isupper()}

CURRENCY = "|".join(map(re.escape, sorted(_SIGNS, key=len, reverse=True)))
"""A pattern for what may stand before an amount of money."""


def currency(sign: str) -> Unit:
    return UNITS[_SIGNS[sign.upper()]]


def unit_after(text: str, at: int) -> tuple[Unit, int, int] | None:
    """The unit that is written at this place, and where its spelling starts and ends."""
    match = _AFTER.match(text, at)
    if not match or not match.lastindex:
        return None
    return UNITS[_ORDER[match.lastindex - 1][0]], *match.span(match.lastindex)
