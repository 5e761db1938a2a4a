"""Amounts that prose would not count, for a job that must not miss any: the 3 of "x3", "1.200" as 1200, "an hour"."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from corrigo.core.records import Span
from corrigo.values import numerals
from corrigo.values.quantities import Quantity
from corrigo.values.units import SCALES, UNITS, unit_after

_DIGITS = re.compile(r"(?<![\d.,])(\d{1,24}(?:\.\d{1,9})?)([kK]\b)?")
_SPACED = re.compile(r"(?<![\d.,])\d{1,3}(?:[ '’\u00a0\u202f]\d{3}){1,5}(?:[.,]\d\d?)?(?!\d)")
_ONE_OF = re.compile(r"\b(half an?|an?)(?= )|\b(pair|couple|both|twice|double)\b|\b(once|single)\b", re.IGNORECASE)
_AND_A_HALF = re.compile(r"\b(\w{1,20}) ([a-z]{1,20}) and a half\b")
_HOURS_AND_MINUTES = re.compile(r"\b(\d{1,2})h ?([0-5]\d)(?!\d)")
_FORTNIGHT = re.compile(r"\bfortnight\b", re.IGNORECASE)


def second_readings(text: str, quantities: Sequence[Quantity], others: Iterable[Span]) -> Iterator[Quantity]:
    """They may overlap the `quantities` that were found in the text. Digits within `others` are left alone."""
    taken = bytearray(len(text))
    for at in (*others, *(one.at for one in quantities)):
        taken[at.start : at.end] = b"\1" * (at.end - at.start)
    for match in _DIGITS.finditer(text):
        if not taken[match.start()]:
            yield _plain(Decimal(match[1]) * (SCALES["k"] if match[2] else 1), match)
    for match in _SPACED.finditer(text):
        yield _plain(numerals.from_figures(match[0]), match)
    for one in quantities:
        if "." in (figures := one.numeral.of(text)) and numerals.has_two_readings(figures):
            yield replace(one, amount=one.amount * 1000, step=Decimal(1))
    for match in _ONE_OF.finditer(text):
        unit = unit_after(text, match.end())
        if unit or not match[1]:
            amount = Decimal(2 if match[2] else "0.5" if match[0].lower().startswith("half") else 1)
            yield replace(_plain(amount, match), unit=unit[0] if unit else None)
    for match in _AND_A_HALF.finditer(text):
        if unit := unit_after(text, match.start(2)):
            count = next((one.amount for one in quantities if one.at.start == match.start()), Decimal(1))
            yield replace(_plain(count + Decimal("0.5"), match), unit=unit[0])
    for match in _HOURS_AND_MINUTES.finditer(text):
        yield replace(_plain(Decimal(int(match[1]) * 60 + int(match[2])), match), unit=UNITS["min"])
    for match in _FORTNIGHT.finditer(text):
        yield replace(_plain(Decimal(2), match), unit=UNITS["week"])
    yield from _compounds(text, quantities)


def _plain(amount: Decimal, match: re.Match[str]) -> Quantity:
    return Quantity(Span(*match.span()), amount, Span(*match.span()), numerals.step(amount))


def _compounds(text: str, quantities: Sequence[Quantity]) -> Iterator[Quantity]:
    """One amount in two units: "1 hour 30 minutes", "42 dollars and 50 cents"."""
    for big, small in pairwise(quantities):
        joined = text[big.at.end : small.at.start].strip(" ,") in ("", "and")
        if joined and big.unit and small.unit and big.unit != small.unit and big.unit.measures == small.unit.measures:
            total = big.amount + small.unit.convert(small.amount, big.unit)
            yield replace(big, at=Span(big.at.start, small.at.end), amount=total)
