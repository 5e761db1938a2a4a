"""Dates and times against the input."""

import re
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from itertools import islice

from corrigo.core.records import Span
from corrigo.jobs.contract.grounding.fields import Entry
from corrigo.jobs.contract.grounding.index import InputIndex
from corrigo.jobs.contract.grounding.labels import is_certain
from corrigo.jobs.contract.grounding.lookup import Lookup
from corrigo.jobs.structured import iso_forms
from corrigo.values import Date
from corrigo.values.units import UNITS

_ISO = re.compile(r"(\d{4}-\d\d-\d\d)?[T ]?(?:(\d\d):(\d\d)(?::\d\d(?:\.\d+)?)?(Z|[-+]\d\d:\d\d)?)?")
_MONTH = re.compile(r"(\d{4})-(\d\d)")
_ZONE = re.compile(r"\b(?:UTC|GMT|BST|IST|JST|[CEW]ES?T|[ECMP][SD]?T|AE[SD]T)\b|:\d\d ?[-+]\d\d:?\d\d\b")
_DAYS = {"day": 1, "week": 7}
_MONTHS = {"month": 1, "year": 12}
_HOURS = {"an hour": 60, "half an hour": 30}
_OFFSETS = {"day after tomorrow": 2, "tomorrow": 1, "yesterday": -1, "fortnight": 14, "today": 0, "tonight": 0}
_OFFSET = re.compile(rf"\b(?:{'|'.join(_OFFSETS)})\b", re.IGNORECASE | re.ASCII)
_BACKWARDS = re.compile(r"\b(?:ago|before|prior|earlier|last)\b", re.IGNORECASE)
_DAYS_TO_PAY = re.compile(r"\bnet[ -]?(\d{1,3})\b|\b(\d{1,3}) (?:tage|jours|d[ií]as|giorni|dagen)", re.IGNORECASE)
_TERM = re.compile(r"(?:\((\d{1,3})\)|\b(?:an?|next|last)) (day|week|month|year)", re.IGNORECASE)
_WORKING_DAYS = re.compile(r"\b(\d{1,2})\)? (?:business|working) days", re.IGNORECASE)
_DAY_OF_MONTH = re.compile(r"\bthe (\d{1,2})(?:st|nd|rd|th)\b(?! (?:day )?(?:of )?[A-Z][a-z])")
_PAST_THE_HOUR = {"quarter past": 15, "half past": 30, "quarter to": -15}
_MONTH_END = re.compile(r"end of (?:the |this |next )?month|month[- ]end|\bEOM\b", re.IGNORECASE)
_MOST_STEPS, _MOST_PLACES = 50, 200

_Day = tuple[int | None, int | None]


def look_up_moment(entry: Entry, index: InputIndex) -> Lookup | None:
    """None for a value that is no date or time."""
    text = entry.value
    if month := _MONTH.fullmatch(text):
        found = [one.at for one in index.dates if (one.year, one.month) == (int(month[1]), int(month[2]))]
        # "2026-07" may as well be an invoice's number.
        return Lookup(found) if found else None
    iso = _ISO.fullmatch(text.strip()) or _ISO.fullmatch(next(iter(iso_forms(text.strip(), "date")), ""))
    if not iso or not iso[0]:
        return None
    try:
        day = _look_up_day(entry, date.fromisoformat(iso[1]), index) if iso[1] else None
    except ValueError:
        return None
    # A day without a time of its own is written as its first or last minute.
    if not iso[2] or (day and f"{iso[2]}:{iso[3]}" in ("00:00", "23:59")):
        return day
    minutes = int(iso[2]) * 60 + int(iso[3])
    clock = index.kept(("time", minutes), lambda: _look_up_time(minutes, index))
    if iso[4] and (clock.fault or (day and day.fault)) and _ZONE.search(index.text) and _is_near(iso[1], index):
        return Lookup(doubt=f"{text} is not in the input, unless it was moved to another time zone")
    return clock if not day or (not day.fault and clock.fault) else day


def _look_up_day(entry: Entry, day: date, index: InputIndex) -> Lookup:
    by_day, others, years = index.kept("days", lambda: _index(index))
    same = by_day.get((day.month, day.day), [])
    if found := [one for one in same if one.year == day.year or (not one.year and day.year in years)][:_MOST_PLACES]:
        unsure = f"the input's {index.quote(found[0].at)} can be read with day and month the other way round"
        return Lookup([one.at for one in found], None, unsure if all(one.ambiguous for one in found) else None, others)
    if (yearless := [one.at for one in same if not one.year]) and (not years or years & {day.year - 1, day.year + 1}):
        return Lookup(yearless, doubt=f"the input does not give the year {day.year}", others=others)
    if day in (reckoned := index.kept("reckoned", lambda: _reckoned(index))):
        phrases = index.kept("reckoning", lambda: sorted({*reckoned.values()}))
        return Lookup([reckoned[day]], others=phrases, worked_out=True)
    months = [one.at for one in by_day.get((day.month, None), []) if one.year == day.year]
    if months and (day.day == 1 or (day + timedelta(1)).day == 1):
        return Lookup(months, doubt=f"the input's {index.quote(months[0])} gives no day")
    year = [one.at for one in by_day.get((None, None), []) if one.year == day.year]
    if year and not others and (day.month, day.day) in ((1, 1), (12, 31)):
        return Lookup(year, doubt=f"the input's {index.quote(year[0])} gives no month")
    if not same and (swapped := by_day.get((day.day, day.month))):
        given = swapped[0]
        if not given.year or not is_certain(entry, given.at, others, index):
            return Lookup(fault=f"{day} is not a date in the input; are day and month swapped?", others=others)
        right = f"{given.year:04}-{day.day:02}-{day.month:02}"
        return Lookup(fault=f"has day and month swapped; the input's {index.quote(given.at)} is {right}")
    return Lookup(fault=f"{day} is not a date in the input, and does not follow from one", others=others)


def days_in(index: InputIndex) -> list[Span]:
    return index.kept("days", lambda: _index(index))[1]


def _index(index: InputIndex) -> tuple[dict[_Day, list[Date]], list[Span], set[int]]:
    """The input's dates by month and day, the places of those that name a day, and the years that are named."""
    by_day: dict[_Day, list[Date]] = {}
    for given in index.dates:
        for reading in given.months_and_days():
            by_day.setdefault(reading, []).append(given)
    places = dict.fromkeys(one.at for one in index.dates if one.month and one.day)
    return by_day, list(places), {one.year for one in index.anchors if one.year}


def whole_days(dates: list[Date]) -> list[date]:
    return [day for given in dates[:_MOST_STEPS] for day in given.days()]


def _reckoned(index: InputIndex) -> dict[date, Span]:
    """The days that the input names by way of another, each with its words: "net 30", "in two weeks", "on Friday"."""
    periods, named_days = _periods(index), _lone_weekdays(index)
    month_end = _MONTH_END.search(index.text)
    working, days_of_month = (
        list(islice(one.finditer(index.text), _MOST_STEPS)) for one in (_WORKING_DAYS, _DAY_OF_MONTH)
    )
    days: dict[date, Span] = {}
    for anchor in whole_days(index.anchors):
        with suppress(ValueError, OverflowError):
            near = [anchor + timedelta(step) for step in range(-7, 14)]
            days |= {day: named_days[day.isoweekday()] for day in near if day.isoweekday() in named_days}
            for (count, unit), at in periods.items():
                if unit in _DAYS:
                    days[anchor + timedelta(count * _DAYS[unit])] = at
                else:
                    shifted = _months_on(anchor, count * _MONTHS[unit])
                    days |= {shifted: at, shifted - timedelta(1): at}
            days |= {_working_days_on(anchor, int(term[1])): Span(*term.span()) for term in working}
            for term in days_of_month:
                firsts = [_months_on(anchor.replace(day=1), step) for step in (0, 1)]
                named = [first + timedelta(int(term[1]) - 1) for first in firsts]
                days |= {day: Span(*term.span()) for day in named if day.day == int(term[1])}
            if month_end:
                months = 2 if "next" in month_end[0].lower() else 1
                days[_months_on(anchor.replace(day=1), months) - timedelta(1)] = Span(*month_end.span())
    return days


def _periods(index: InputIndex) -> dict[tuple[int, str], Span]:
    """Counts of days, weeks, months or years, by which one day may lie from another."""
    text = index.text
    found = {(int(one.amount), one.unit.name): one.at for one in index.quantities if one.unit and 0 < one.amount < 1000}
    found |= {(int(term[1] or 1), term[2].lower()): Span(*term.span()) for term in _TERM.finditer(text)}
    found |= {(int(term[1] or term[2]), "day"): Span(*term.span()) for term in _DAYS_TO_PAY.finditer(text)}
    periods = dict([(period, at) for period, at in found.items() if period[1] in _DAYS | _MONTHS][:_MOST_STEPS])
    if _BACKWARDS.search(text):
        periods |= {(-count, unit): at for (count, unit), at in periods.items()}
    return periods | {(_OFFSETS[word[0].lower()], "day"): Span(*word.span()) for word in _OFFSET.finditer(text)}


def _lone_weekdays(index: InputIndex) -> dict[int, Span]:
    """The weekdays that do not merely stand before a date."""
    starts = {one.at.start for one in index.dates if one.day}
    return {one.weekday: one.at for one in index.dates if one.weekday and not starts & {one.at.end + 1, one.at.end + 2}}


def _working_days_on(day: date, count: int) -> date:
    """Public holidays are not known."""
    while count:
        day += timedelta(1)
        count -= day.isoweekday() <= 5
    return day


def _months_on(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month + months, 12)
    last = date(year, month + 1, 1) - timedelta(1)
    return last.replace(day=min(day.day, last.day))


def _is_near(day: str | None, index: InputIndex) -> bool:
    return not day or any(abs((date.fromisoformat(day) - one).days) <= 1 for one in whole_days(index.dates))


def _look_up_time(minutes: int, index: InputIndex) -> Lookup:
    times, (hour, minute) = index.times, divmod(minutes, 60)
    if found := [one.at for one in times if minutes in (one.minutes, one.minutes + 720 * (not one.twelve_hour))]:
        return Lookup(found, others=[one.at for one in times])
    lengths = [
        one.unit.convert(one.amount, UNITS["min"])
        for one in index.quantities
        if one.unit and one.unit.name in ("min", "h")
    ]
    lengths = lengths[:_MOST_STEPS] + [Decimal(span) for words, span in _HOURS.items() if words in index.text]
    if any(minutes - one.minutes in lengths for one in times):
        return Lookup(worked_out=True)
    for words, past in _PAST_THE_HOUR.items():
        hours = (one for one in index.quantities if index.text.endswith(f"{words[1:]} ", 0, one.at.start))
        if words in index.text.lower() and any((one.amount * 60 + past - minutes) % 720 == 0 for one in hours):
            return Lookup(worked_out=True)
    # "At 3", "3 o'clock" and the 3 of "3-5pm".
    dial = hour % 12 or 12
    bare = rf"\b(?:at|from|until|till|by) {dial}\b(?![:.]\d| ?[ap]\.?m)|\b{dial}(?: o.clock| ?[-–] ?[\d:]+ ?[ap]\.?m)"
    if not minute and re.search(bare, index.text, re.IGNORECASE):
        return Lookup(worked_out=True)
    return Lookup(fault=f"{hour:02}:{minute:02} is not a time in the input", others=[one.at for one in times])
