"""Finds the amounts in a text: numeral, sign, scale and unit."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from corrigo.core.records import Span
from corrigo.values import numerals
from corrigo.values.locales import UNKNOWN, Locale
from corrigo.values.numerals import MINUS, RAISED, VULGAR
from corrigo.values.qualifiers import qualifiers
from corrigo.values.quantities import Quantity
from corrigo.values.units import CURRENCY, SCALES, UNITS, currency, unit_after
from corrigo.values.words import STOP

_EXPONENT = rf"\^[({{][{MINUS}+]?\d\d?[)}}]|\^[{MINUS}+]?\d\d?(?!\d)|[⁻⁺]?[{RAISED}]{{1,2}}(?![{RAISED}])"
# The look-ahead spares most words the long list of alternatives.
_NUMERAL = re.compile(
    rf"(?<![^\W{RAISED}])(?=[\d.{VULGAR}]|a[ -]|[zotfsenh][aeinhowl])(?:"
    rf"(?:(?P<mantissa>\d{{1,3}}(?:[.,]\d{{1,20}})?) ?[×x*·] ?)?(?P<base>10|\d\d?(?=\^))"
    rf"(?P<power>{_EXPONENT})"
    rf"|(?P<scientific>\d{{1,3}}(?:\.\d{{1,20}})?)e(?P<exponent>[-−+]?\d\d?)\b"
    rf"|(?:(?P<whole>\d{{1,3}}) ?)?(?P<vulgar>[{VULGAR}])"
    # Other pairs of numbers around a slash are mostly scores, dates and marks out of five or ten.
    r"|(?:(?P<units>\d{1,3})[ -])?(?P<top>[1-9]|1[0-5])(?:/(?P<bottom>[2348]|16)|⁄(?P<any_bottom>[1-9]\d?))(?![\d/])"
    rf"|(?P<figures>{numerals.FIGURES})(?P<place>(?:st|nd|rd|th)\b)?"
    r"|(?P<share>half\b|(?:a|one|two|three|four)[- ](?:third|quarter|fifth)s?\b)(?= (?:of|the|an?)\b)"
    rf"|(?P<words>(?a:{numerals.WORDS})|a(?= (?:dozen|thousand|million|billion|trillion)\b))"
    r"(?P<half> and (?:a )?half\b)?"
    rf"|(?P<ordinal>(?a:{numerals.PLACES})))",
    re.I,
)
# Three letters straight before a number are a currency's code, or the start of a name.
_AFTER_CODE = re.compile(rf"(?<![\w.])(?:{CURRENCY})(?=\d)", re.I)
_PREFIX = re.compile(
    rf"(?:(?<![^\s(\[=:;,|~≈<>≤≥/$])(?:(?P<minus>[{MINUS}])|(?P<plus>\+))|(?<!or )(?<![\d%] )\b(?P<word>minus ))?"
    rf"(?:(?<![\w.])(?P<sign>{CURRENCY})\s?(?:(?P<late_minus>[{MINUS}])|(?P<bracket>\( ?))?)?\Z",
    re.I,
)
_LONGEST_PREFIX = len("minus U.S.$ (")
_SCALE = re.compile(
    r"[\s\u00a0\u202f-]?(?P<word>dozen|hundred|thousand|lakh|million|crore|billion|trillion|[bmt]n|[bm]ln|trn|mio)s?\b"
    r"|(?P<letter>k|mm?|b|t)\b| (?P<capital>(?-i:[KMB]))\b",
    re.I | re.A,
)
_IN_A_NAME = re.compile(rf"(?![x×]\b)[^\W{RAISED}]|\.\d")
_JOINED = re.compile(rf"\s?[{MINUS}]\s?| (?:to|and|or) ")
_NAME_BEFORE = re.compile(r"\b((?=[a-z]?[A-Z])[A-Za-z]+)(?<!ed)(?<!ing)(?<!ly) \Z")
_DECIMAL_COMMA = re.compile(r"(?<![\d,\[(])\d{1,3}(?:\.\d{3})*,\d\d?(?![\d,\])])")
_DECIMAL_POINT = re.compile(r"\d,\d{3}\b|\d\.\d\d?(?![\d.])|\b0\.\d")
# How far from a number its neighbours tell which decimal mark it has.
_NEIGHBOURHOOD = 300
_PARTS = {"half": 2, "thir": 3, "quar": 4, "fift": 5}
# "A third" is fairly said of 31% to 35%.
_STEP_OF_A_SHARE = Decimal(4)
_STEP_OF_A_FRACTION = Decimal("0.01")
_LONGEST_NAME = 24


class _Numeral(NamedTuple):
    amount: Decimal
    step: Decimal = Decimal(1)
    ambiguous: bool = False


def find_quantities(text: str, locale: Locale = UNKNOWN) -> Iterator[Quantity]:
    held: Quantity | None = None
    for match in _NUMERAL.finditer(_AFTER_CODE.sub(lambda code: " " * len(code[0]), text)):
        done = held.at.end if held else 0
        # The "second" of "40 requests per second" is no place in a row.
        if held and held.phrase and match["ordinal"] and held.phrase.contains(Span(*match.span())):
            continue
        if match.start() < done or not (quantity := _read(text, match, done, locale)):
            continue
        if held:
            if _JOINED.fullmatch(text, done, quantity.at.start):
                held, quantity = _joined(text, held, quantity)
            yield held
        held = quantity
    if held:
        yield held


def _read(text: str, match: re.Match[str], done: int, locale: Locale) -> Quantity | None:
    numeral = Span(*match.span())
    in_words = bool(match["words"] or match["ordinal"] or match["share"])
    prefix = _PREFIX.search(text, max(done, numeral.start - _LONGEST_PREFIX), numeral.start)
    assert prefix, "each of its parts is optional"
    if in_words and prefix[0] and not prefix["word"]:
        prefix = _PREFIX.search(text, numeral.start, numeral.start) or prefix
    start, end, sign = prefix.start(), numeral.end, prefix["sign"]
    if not prefix[0] and _is_in_a_name(text, start, in_words):
        return None
    amount, step, ambiguous = _numeral(text, match, locale)
    if match["ordinal"] or match["place"]:
        return Quantity(numeral, amount, numeral, ordinal=True, in_words=in_words)

    negative = bool(prefix["minus"] or prefix["late_minus"] or prefix["word"])
    # The brackets of "$(1,200)" and "(4.5)%" part a number from its unit, so they are no aside.
    if text.startswith(")", end) and (
        prefix["bracket"] or (text[start - 1 : start] == "(" and text[end + 1 : end + 2] == "%")
    ):
        negative, start, end = True, start - (not prefix["bracket"]), end + 1
    scale, scale_at = 1, None
    if not match["share"] and (scale_at := _scale_after(text, end, bool(sign))):
        scale, end, ambiguous = SCALES[scale_at.of(text).lower()], scale_at.end, ambiguous and bool(match["power"])
    if prefix["bracket"] and not negative and text.startswith(")", end):
        negative, end = True, end + 1
    unit, unit_at = (currency(sign), Span(*prefix.span("sign"))) if sign else (None, None)
    if match["share"]:
        unit = UNITS["%"]
    elif (after := unit_after(text, end)) and (
        not unit or (sign == "$" and after[0].is_money and after[0].factor == 1)
    ):
        unit, unit_at, end = after[0], Span(*after[1:]), after[2]
    if _IN_A_NAME.match(text, end) and text[end - 1] not in "%)":
        return None

    at = Span(start, end)
    around = qualifiers(text, at)
    if not unit and around.relative and around.phrase and (after := unit_after(text, around.phrase.end)):
        # "Two more hours".
        unit, unit_at, around = after[0], Span(*after[1:]), around._replace(phrase=Span(start, after[2]))
    is_plain = not unit and scale == 1 and not negative
    return Quantity(
        at,
        (-amount if negative else amount) * scale,
        numeral,
        step * scale,
        scale,
        scale_at,
        unit,
        unit_at,
        hedge="over" if text.startswith("+", end) else around.hedge,
        in_words=in_words,
        period=around.period,
        per=around.per,
        direction="up" if prefix["plus"] else around.direction,
        relative=around.relative,
        bracketed=text[start - 1 : start] == "(" and text.startswith(")", end),
        after_name=is_plain and step < 1 and not around.hedge and _follows_a_name(text, start),
        ambiguous=ambiguous and sign != "$",
        phrase=around.phrase,
    )


def _is_in_a_name(text: str, start: int, in_words: bool) -> bool:
    """As the 19 of "COVID-19" is, the 3 of "1.2.3" and the 6 of "x^6"."""
    before = text[max(0, start - 2) : start]
    if in_words:
        return before.endswith(".")
    return before.endswith((".", "^")) or (before[:1].isalpha() and before[1:] in ("-", "‑"))


def _numeral(text: str, match: re.Match[str], locale: Locale) -> _Numeral:
    if figures := match["figures"]:
        amount = numerals.from_figures(figures, locale.decimal_mark)
        return _Numeral(amount, numerals.step(amount), not locale.decimal_mark and _has_two_readings(text, match))
    if words := match["words"] or match["ordinal"]:
        amount = numerals.from_words(words)
        return _Numeral(amount + Decimal("0.5"), Decimal("0.1")) if match["half"] else _Numeral(amount)
    if share := match["share"]:
        top, _, bottom = share.lower().replace("-", " ").rpartition(" ")
        amount = 100 * (numerals.from_words(top) or Decimal(1)) / _PARTS.get(bottom[:4], 1)
        return _Numeral(round(amount, 0), _STEP_OF_A_SHARE)
    if match["scientific"]:
        amount = Decimal(match["scientific"]).scaleb(numerals.from_exponent(match["exponent"]))
        return _Numeral(amount, numerals.step(amount))
    if power := match["power"]:
        mantissa = numerals.from_figures(match["mantissa"] or "1", locale.decimal_mark)
        exponent, base = numerals.from_exponent(power.lstrip("^")), Decimal(match["base"])
        worth = base**exponent if base else base
        may_be_a_footnote = power[0] in RAISED and not match["mantissa"]
        return _Numeral(
            mantissa * worth, numerals.step(mantissa) * worth if base == 10 else Decimal(1), may_be_a_footnote
        )
    if match["vulgar"]:
        top, _, bottom = unicodedata.normalize("NFKC", match["vulgar"]).partition("⁄")
    else:
        top, bottom = match["top"], match["bottom"] or match["any_bottom"]
    return _Numeral(int(match["whole"] or match["units"] or 0) + Decimal(top) / Decimal(bottom), _STEP_OF_A_FRACTION)


def _has_two_readings(text: str, match: re.Match[str]) -> bool:
    """English is assumed, so "1,250" is in doubt only beside a decimal comma, and "1.250" without a decimal point."""
    if not numerals.has_two_readings(match[0]):
        return False
    near = max(0, match.start() - _NEIGHBOURHOOD), match.end() + _NEIGHBOURHOOD
    return bool(_DECIMAL_COMMA.search(text, *near)) or ("." in match[0] and not _DECIMAL_POINT.search(text, *near))


def _scale_after(text: str, at: int, is_money: bool) -> Span | None:
    match = _SCALE.match(text, at)
    if not match or not match.lastgroup:
        return None
    # Without a currency these are metres, millimetres, tonnes and kelvins.
    if not is_money and (match["capital"] or match["letter"] in ("m", "mm", "MM", "t", "T")):
        return None
    return Span(*match.span(match.lastgroup))


def _follows_a_name(text: str, start: int) -> bool:
    name = _NAME_BEFORE.search(text, max(0, start - _LONGEST_NAME), start)
    return name is not None and name[1].lower() not in STOP


def _joined(text: str, low: Quantity, high: Quantity) -> tuple[Quantity, Quantity]:
    """In "$10 to 20 million a year" each number has what the other one says."""
    if low.ordinal or high.ordinal:
        return low, high
    joint = text[low.at.end : high.at.start].strip()
    opening = text[max(0, low.at.start - len("between ")) : low.at.start].lower()
    # "From 5 to 10" and "rose 5% to $10" may tell of a change.
    is_change = joint == "to" and (opening.endswith("from ") or low.amount >= high.amount)
    shares_unit = not low.unit or (low.unit.is_money and high.unit in (None, low.unit))
    if shares_unit and low.scale == 1 and low.amount * high.scale < high.amount:
        low = replace(low, amount=low.amount * high.scale, step=low.step * high.scale, scale=high.scale)
    low = replace(low, unit=low.unit or high.unit)
    if low.unit and low.unit.is_money and not high.unit and joint not in ("and", "or"):
        high = replace(high, unit=low.unit)
    if low.unit != high.unit:
        return low, high
    in_range = opening == "between " or (joint not in ("and", "or") and not is_change)
    after_name = low.after_name and high.step < 1 and not low.unit
    low = replace(low, period=low.period or high.period, per=low.per or high.per, in_range=in_range)
    low = replace(low, after_name=after_name or (low.after_name and not low.unit))
    high = replace(high, in_range=in_range, after_name=after_name)
    if in_range:
        change = low if low.direction else high
        low, high = (replace(one, direction=change.direction, relative=change.relative) for one in (low, high))
    return low, high
