"""Amounts with their scale, unit and hedge, and when one is a fair statement of another."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from corrigo.core.records import Span
from corrigo.values import numerals
from corrigo.values.units import CURRENCY, UNITS, Unit, currency, unit_after

Hedge = Literal["about", "over", "under", "nearly"]

SCALES = {"dozen": 12, "thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7, "billion": 10**9}
SCALES |= {"trillion": 10**12, "k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "tn": 10**12}

_NUMBER = re.compile(
    rf"(?<![\w.])(?<![^\W\d][-‑](?=\d))(?P<minus>(?<![\w%)])[-−])?(?:(?P<sign>{CURRENCY})\s?)?"
    rf"(?:(?P<figures>{numerals.FIGURES})(?:(?P<place>st|nd|rd|th)\b|(?: (?P<top>[1-7]))?/(?P<bottom>[2348])(?![\d/]))?"
    rf"|(?P<fraction>half\b|(?:a|one|two|three)[- ](?:third|quarter|fifth)s?\b)(?= (?:of|the|an?)\b)"
    rf"|(?P<words>(?a:{numerals.WORDS})|a(?= (?:dozen|thousand|million|billion)\b))"
    rf"|(?P<ordinal>(?a:{numerals.PLACES})))",
    re.I,
)
_SCALE = re.compile(
    r"[\s\u00a0\u202f-]?(dozen|thousand|lakh|million|crore|billion|trillion|bn|mn|tn)\b|(k|m|b)\b", re.I | re.A
)
_HEDGE = re.compile(
    r"(?:(?P<under>(?:no|not) more than|less than|fewer than|under|below|up to|at most|within|<|≤)"
    r"|(?P<over>(?:no|not) (?:less|fewer) than|more than|over|above|at least|exceed(?:s|ed|ing)?|in excess of|>|≥)"
    r"|(?P<nearly>nearly|almost|close to)"
    r"|(?P<about>about|around|approx(?:imately|\.)?|roughly|some|estimated|circa|~|≈))\s?$",
    re.I,
)
_RANGE = re.compile(r"\s?[-–—]\s?| (?:to|and|or) ")


@dataclass(frozen=True)
class Quantity:
    at: Span
    """All of it: currency sign, numeral, scale and unit."""
    amount: Decimal
    """With the scale applied: 4200000 for "4.2 million"."""
    numeral: Span
    step: Decimal = Decimal(1)
    """The worth of the last digit that is written."""
    scale: int = 1
    scale_at: Span | None = None
    unit: Unit | None = None
    unit_at: Span | None = None
    hedge: Hedge | None = None
    ordinal: bool = False
    in_words: bool = False

    @property
    def figurative(self) -> bool:
        """The words "one", "first" and "second" are more often turns of phrase than counts."""
        return self.in_words and not self.unit and self.amount <= 1 + self.ordinal

    def comparable(self, other: "Quantity") -> bool:
        if self.ordinal != other.ordinal:
            return False
        if self.unit and other.unit:
            same_numeral = self.amount == other.amount and self.unit.is_money and other.unit.is_money
            return self.unit.measures == other.unit.measures or same_numeral
        return self.unit == other.unit

    def fits(self, given: "Quantity") -> bool:
        amount, converted = given.amount, False
        if self.unit and given.unit and self.unit != given.unit:
            if {self.unit.name, given.unit.name} == {"lb", "GBP"}:
                return self.amount == amount
            if self.unit.measures != given.unit.measures:
                return False
            amount, converted = given.unit.convert(amount, self.unit), True
        elif self.unit != given.unit and self.amount != amount:
            # Without a unit on both sides, nearness is chance. "5m" may be metres or millions, and 0.25 a share.
            named, bare = (self, given) if self.unit else (given, self)
            factors = {"m": Decimal(10**6), "%": Decimal("0.01")}
            return named.unit is not None and named.amount * factors.get(named.unit.name, 1) == bare.amount
        if {self.hedge, given.hedge} in ({"over", "under"}, {"over", "nearly"}) and self.amount == amount:
            return False
        # "Fell by 5%" states a change of -5%.
        amount = abs(amount) if self.amount > 0 and self.unit == UNITS["%"] else amount
        if self.ordinal or given.ordinal:
            return self.amount == amount
        return self._rounds(amount, converted) or (given.hedge != self.hedge and self._hedges(amount))

    def _rounds(self, amount: Decimal, converted: bool) -> bool:
        gap, size = abs(self.amount - amount), abs(amount)
        if gap <= min(self.step / 2, size * Decimal("0.06")):
            return True
        return (converted or (size >= 1000 and self.hedge in (None, "about"))) and gap <= min(
            self._roundness() / 2, size * Decimal("0.015")
        )

    def _hedges(self, amount: Decimal) -> bool:
        ratio = float(amount / self.amount) if self.amount else 0.0
        near = abs(ratio - 1) <= 0.1 and (abs(ratio - 1) <= 0.03 or abs(self.amount - amount) <= self._roundness() / 2)
        fits = {"about": near, "nearly": 0.88 <= ratio <= 1, "over": 1 <= ratio <= 1.5, "under": 0.66 <= ratio <= 1}
        return fits.get(self.hedge or "", False)

    def _roundness(self) -> Decimal:
        """The worth of the last digit that is not a trailing zero."""
        return max(self.step, Decimal(10) ** int(self.amount.normalize().as_tuple().exponent))


def find_quantities(text: str) -> Iterator[Quantity]:
    held: Quantity | None = None
    for match in _NUMBER.finditer(text):
        if (held and match.start() < held.at.end) or not (quantity := _read(text, match)):
            continue
        if held:
            yield _in_range(held, quantity) if _RANGE.fullmatch(text, held.at.end, quantity.at.start) else held
        held = quantity
    if held:
        yield held


def _read(text: str, match: re.Match[str]) -> Quantity | None:
    hedge = _HEDGE.search(text, max(0, match.start() - 16), match.start())
    hedged = hedge and not (hedge[0][0].isalpha() and text[hedge.start() - 1 : hedge.start()].isalpha())
    quantity = replace(_numeral(match), hedge=hedge.lastgroup if hedge and hedged else None)  # type: ignore[arg-type]
    if quantity.ordinal or match["fraction"]:
        return quantity
    end = match.end()
    if match["sign"]:
        quantity = replace(quantity, unit=currency(match["sign"]), unit_at=Span(*match.span("sign")))
    if (scale := _SCALE.match(text, end)) and (scale[2] != "m" or match["sign"]):
        factor, end = SCALES[(scale[1] or scale[2]).lower()], scale.end()
        quantity = _scaled(replace(quantity, scale_at=Span(*scale.span(scale.lastindex or 0))), factor)
    if not quantity.unit and (unit := unit_after(text, end)):
        quantity, end = replace(quantity, unit=unit[0], unit_at=Span(*unit[1:])), unit[2]
    if text[end : end + 1] == "+":
        quantity = replace(quantity, hedge="over")
    # "3D" and "1.2.3" are names.
    return (
        None if re.match(r"(?![x×]\b)\w|\.\d", text[end : end + 2]) else replace(quantity, at=Span(match.start(), end))
    )


def _numeral(match: re.Match[str]) -> Quantity:
    at = Span(*match.span())
    if fraction := match["fraction"]:
        top, _, bottom = fraction.lower().replace("-", " ").rpartition(" ")
        parts = {"half": 2, "thir": 3, "quar": 4, "fift": 5}.get(bottom[:4], 1)
        share = round(100 * (numerals.from_words(top) or Decimal(1)) / parts, 0)
        return Quantity(at, share, at, Decimal(4), unit=UNITS["%"], in_words=True)
    if not match["figures"]:
        group = "words" if match["words"] else "ordinal"
        amount = numerals.from_words(match[group])
        return Quantity(at, amount, Span(*match.span(group)), ordinal=group == "ordinal", in_words=True)
    amount = numerals.from_figures(match["figures"])
    step = Decimal(10) ** int(amount.as_tuple().exponent)
    if match["bottom"]:
        part = Decimal(match["top"] or amount) / Decimal(match["bottom"])
        amount, step = amount + part if match["top"] else part, Decimal("0.01")
    numeral = Span(match.start("figures"), match.end())
    return Quantity(at, -amount if match["minus"] else amount, numeral, step, ordinal=bool(match["place"]))


def _scaled(quantity: Quantity, scale: int) -> Quantity:
    return replace(quantity, amount=quantity.amount * scale, step=quantity.step * scale, scale=scale)


def _in_range(low: Quantity, high: Quantity) -> Quantity:
    """In "10 to 20 million euros" the first number has the scale and unit of the second."""
    if low.scale == 1 and low.amount * high.scale < high.amount:
        low = _scaled(low, high.scale)
    return low if low.unit or low.ordinal else replace(low, unit=high.unit)
