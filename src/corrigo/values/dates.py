"""Dates, whole or in part, and times of day."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from corrigo.core.records import Span
from corrigo.values.units import unit_after

MONTHS = re.findall(r"\w+", "January February March April May June July August September October November December")
WEEKDAYS = re.findall(r"\w+", "Monday Tuesday Wednesday Thursday Friday Saturday Sunday")
CALENDAR_WORDS = frozenset(
    [name.lower() + plural for name in MONTHS + WEEKDAYS for plural in ("", "s")]
    + [name[:3].lower() for name in MONTHS]
)

_MONTH = rf"(?P<month>(?i:{'|'.join(MONTHS)})\b|(?i:Sept|{'|'.join(name[:3] for name in MONTHS)})\b(?:\.(?= ?\d))?)"
_DAY = r"(?P<day>(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?)(?![\w%]|[.,:]\d{1,3}\b)"
_YEAR = r"(?P<year>1\d{3}|2[01]\d\d)(?![\d%]|[.,]\d)"
_FORMS = [
    re.compile(r"(?<![\w$€£¥#])(?<!\d[.,])" + form.replace(r"\s", "[\\s\u00a0\u202f]"), re.A)
    for form in (
        r"(?P<year>\d{4})[-/](?P<month>1[0-2]|0?[1-9])[-/](?P<day>3[01]|[12]\d|0?[1-9])(?!\d)",
        r"(?P<day>3[01]|[12]\d|0?[1-9])(?P<mark>[-/.])(?P<month>3[01]|[12]\d|0?[1-9])(?P=mark)(?P<year>[12]\d{3})\b",
        rf"{_DAY}(?:\s(?:of\s)?|-){_MONTH}(?:(?:\s?,?\s|-){_YEAR})?",
        rf"{_MONTH}\s?{_DAY}(?:\s?,?\s?{_YEAR})?",
        rf"{_MONTH},?\s(?:of\s)?{_YEAR}",
        r"(?P<decade>1\d\d0|20\d0)['’]?s\b",
        rf"{_YEAR}(?!\w)",
        r"(?<=[12]\d{3}[-–/])(?P<short>\d\d)(?![\w/-])",
        rf"(?P<month>(?!May|March)(?:{'|'.join(MONTHS)})|(?<=[a-z,]\s)(?:May|March))\b(?! [A-Z][a-z])",
        rf"(?P<weekday>(?i:{'|'.join(WEEKDAYS)}))s?\b",
    )
]
_HINT = re.compile(r"\d{4}|day|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.I)
_BEFORE_A_YEAR = re.compile(r"(?:\b(?:in|since|until|during) |(?:year|date)\W{1,4}|ed\W?: \W?)$", re.I)
_TIME = re.compile(
    r"(?<![\w:.,$€£])(?P<hour>2[0-4]|[01]?\d)"
    r"(?:(?:[:.](?P<minute>[0-5]\d))?[\s\u00a0\u202f]?(?P<half>[ap])(?:\.m\.?|m\b)|:(?P<minutes>[0-5]\d)(?::[0-5]\d)?(?![\d:]))"
    r"|\b(?P<word>noon|midnight)\b",
    re.I | re.A,
)


@dataclass(frozen=True)
class Date:
    at: Span
    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    """1 is Monday."""
    decade: bool = False
    ambiguous: bool = False
    """Day and month may be the other way round, as in 01/02/2024."""
    may_count: bool = False
    """It is four digits that nothing marks as a year, as in "2000 people"."""
    in_field: bool = False
    """It is a field's whole value, as in "price: 2000", whose unit may be left unsaid."""
    parts: Mapping[str, Span] = field(default_factory=dict, compare=False)
    """Where the year, month, day and weekday are written."""

    def fits(self, given: "Date") -> bool:
        """A part that `given` lacks is not backed by it."""
        if self.decade:
            return given.year is not None and given.year // 10 * 10 == self.year
        return not given.decade and any(
            all(mine is None or mine == theirs for mine, theirs in pairs) for pairs in self._pairings(given)
        )

    def clashes(self, given: "Date") -> bool:
        if self.decade or given.decade:
            return bool(self.year and given.year and self.year // 10 != given.year // 10)
        return all(any(mine and theirs and mine != theirs for mine, theirs in pairs) for pairs in self._pairings(given))

    def _pairings(self, given: "Date") -> Iterator[list[tuple[int | None, int | None]]]:
        rest = [(self.year, given.year), (self.weekday, given.weekday)]
        yield [*rest, (self.month, given.month), (self.day, given.day)]
        if self.ambiguous or given.ambiguous:
            yield [*rest, (self.month, given.day), (self.day, given.month)]


@dataclass(frozen=True)
class Time:
    at: Span
    minutes: int
    """Since midnight."""
    twelve_hour: bool = False

    def fits(self, given: "Time") -> bool:
        # A bare "4:30" in a claim may well be the afternoon.
        return given.minutes in (self.minutes, self.minutes + 720 * (not self.twelve_hour))


def find_dates(text: str) -> list[Date]:
    if not _HINT.search(text):
        return []
    dates, taken = [], bytearray(len(text))
    for form in _FORMS:
        for match in form.finditer(text):
            if not any(taken[match.start() : match.end()]) and (date := _read(text, match)):
                dates.append(date)
                taken[match.start() : match.end()] = b"\1" * len(match[0])
    return sorted(dates, key=lambda date: date.at)


def find_times(text: str) -> Iterator[Time]:
    for match in _TIME.finditer(text):
        hour = int(match["hour"] or 12 * (match["word"].lower() == "noon"))
        if match["half"]:
            hour = hour % 12 + 12 * (match["half"].lower() == "p")
        minutes = hour % 24 * 60 + int(match["minute"] or match["minutes"] or 0)
        yield Time(Span(*match.span()), minutes, twelve_hour=bool(match["half"] or match["word"]))


def _read(text: str, match: re.Match[str]) -> Date | None:
    at, written = Span(*match.span()), {name: part for name, part in match.groupdict().items() if part}
    if "decade" in written:
        return Date(at, int(written["decade"]), decade=True)
    if "short" in written:
        first = int(text[at.start - 5 : at.start - 1])
        return Date(at, first // 100 * 100 + int(match[0])) if int(match[0]) > first % 100 else None
    # "1500 metres" is no year, and the "may" of "5 may stay" no month.
    if (list(written) == ["year"] and unit_after(text, at.end)) or (written.get("month") == "may" and len(written) < 3):
        return None
    parts = {name: Span(*match.span(name)) for name in written if name != "mark"}
    year, month, day, weekday = (_number(written.get(name)) for name in ("year", "month", "day", "weekday"))
    if month and day and month > 12:
        month, day, parts = day, month, parts | {"day": parts["month"], "month": parts["day"]}
    if list(written) == ["year"]:
        before = text[max(0, at.start - len("established: ")) : at.start]
        may_count = not _BEFORE_A_YEAR.search(before)
        return Date(at, year, may_count=may_count, in_field=before.rstrip(' "').endswith((":", "|", "=")), parts=parts)
    ambiguous = "mark" in written and month != day and max(month or 0, day or 0) <= 12
    return None if (month or 0) > 12 else Date(at, year, month, day, weekday, ambiguous=ambiguous, parts=parts)


def _number(part: str | None) -> int | None:
    if part is None:
        return None
    if digits := re.match(r"\d+", part):
        return int(digits[0])
    names = WEEKDAYS if part.lower().endswith("day") else MONTHS
    return next(number for number, name in enumerate(names, 1) if name[:3].lower() == part[:3].lower())
