"""The dates of a business document, which come in more forms than those of prose."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from corrigo.core.records import Span
from corrigo.values import Date, Value
from corrigo.values.words import fold

_MONTHS = {
    name: number
    for number, names in enumerate(
        (
            "january jan januar janner janvier janv enero ene gennaio janeiro januari",
            "february feb februar fevrier fevr febrero febbraio fevereiro februari",
            "march mar marz maerz mars marzo marco maart",
            "april apr avril avr abril abr aprile",
            "may mai mayo maggio maio mei",
            "june jun juni juin junio giugno junho",
            "july jul juli juillet juil julio luglio julho",
            "august aug aout agosto ago augustus",
            "september sep sept septembre septiembre settembre setembro",
            "october oct oktober okt octobre octubre ottobre outubro",
            "november nov novembre noviembre novembro",
            "december dec dezember dez decembre diciembre dic dicembre dezembro",
        ),
        1,
    )
    for name in names.split()
}
_DAY, _WORD, _YEAR = r"(\d\d?)(?:st|nd|rd|th|er|[.º°])?", r"([^\W\d_]{3,10})\.?", r"([12]\d{3})"
_TO = r"(?: ?[-–—] ?| (?:to|and|through|until|bis|au|al) )"
_DAY_FIRST = re.compile(
    rf"(?<![\w.,/-])(?:{_DAY}{_TO})?{_DAY}[ -]?(?:de |(?:day )?of )?{_WORD}(?:,? (?:de )?{_YEAR}|[-']?(\d\d))?\b"
)
_MONTH_FIRST = re.compile(rf"\b{_WORD} {_DAY}{_TO}{_DAY}(?:,? {_YEAR})?\b(?![:.]\d)")
_YEAR_FIRST = re.compile(rf"(?<![\d-]){_YEAR}(?:[.年년] ?(\d\d?)[.月월] ?(\d\d?)|(0\d|1[0-2])([0-3]\d))(?!\d)")
_SHORT = re.compile(r"(?<![\w./-])(\d\d?)(?:([/.-])(\d\d?)\2(\d\d)|/(\d\d?))(?![\w/-]|\.\d)")


def dates_in(text: str, values: Sequence[Value]) -> list[Date]:
    """The dates among `values` and those that they miss, with day and month settled where the text settles them."""
    known = [value for value in values if isinstance(value, Date)]
    whole = {value.at for value in known if value.year and value.month and value.day}
    more = [date for date in _other_forms(text) if date.at not in whole and 0 < (date.month or 0) <= 12]
    covered = {place for date in more for place in range(date.at.start, date.at.end)}
    dates = [date for date in known if date.at in whole or date.at.start not in covered] + more
    return sorted(_settled(text, dates), key=lambda date: date.at)


def _other_forms(text: str) -> Iterator[Date]:
    for match in _DAY_FIRST.finditer(text):
        year = int(match[4]) if match[4] else 2000 + int(match[5]) if match[5] else None
        # "5 may stay" and "3 ago" are no dates.
        if (month := _MONTHS.get(fold(match[3]))) and (year or match[3] not in ("may", "ago", "mar")):
            yield from (Date(Span(*match.span()), year, month, int(day)) for day in match.group(1, 2) if day)
    for match in _MONTH_FIRST.finditer(text):
        if month := _MONTHS.get(fold(match[1])):
            year = int(match[4]) if match[4] else None
            yield from (Date(Span(*match.span()), year, month, int(day)) for day in match.group(2, 3))
    for match in _YEAR_FIRST.finditer(text):
        yield Date(Span(*match.span()), int(match[1]), int(match[2] or match[4]), int(match[3] or match[5]))
    for match in _SHORT.finditer(text):
        first, second = int(match[1]), int(match[3] or match[5])
        day, month = (second, first) if second > 12 else (first, second)
        for year in (2000 + int(match[4]), 1900 + int(match[4])) if match[4] else (None,):
            yield Date(Span(*match.span()), year, month, day, ambiguous=day <= 12 and day != month)


def _settled(text: str, dates: list[Date]) -> list[Date]:
    """One 25/12/2026 tells how its document writes 01/08/2026. Dates with dots have the day first everywhere."""
    figures = [(date, re.fullmatch(r"(\d\d?)([/.-])\d\d?\2\d+", date.at.of(text))) for date in dates]
    orders = {int(match[1]) == date.day for date, match in figures if match and (date.day or 0) > 12}
    settled = []
    for date, match in figures:
        if date.ambiguous and match and (len(orders) == 1 or match[2] == "."):
            day_first = True in orders or not orders
            parts = (date.day, date.month) if (int(match[1]) == date.day) == day_first else (date.month, date.day)
            date = replace(date, day=parts[0], month=parts[1], ambiguous=False)
        settled.append(date)
    return settled
