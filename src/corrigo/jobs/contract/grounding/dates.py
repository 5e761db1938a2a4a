"""Dates and times against the input."""

import re
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal

from corrigo.core.records import Span
from corrigo.jobs.contract.grounding.material import Lookup, Material
from corrigo.jobs.structured import iso_forms
from corrigo.values import Date
from corrigo.values.units import UNITS

_ISO = re.compile(r"(\d{4}-\d\d-\d\d)?[T ]?(?:(\d\d):(\d\d)(?::\d\d(?:\.\d+)?)?(Z|[-+]\d\d:\d\d)?)?")
_MONTH = re.compile(r"(\d{4})-(\d\d)")
_ZONE = re.compile(r"\b(?:UTC|GMT|BST|IST|JST|[CEW]ES?T|[ECMP][SD]?T|AE[SD]T)\b|:\d\d ?[-+]\d\d:?\d\d\b")
_DAYS = {"day": 1, "week": 7}
_MONTHS = {"month": 1, "year": 12}
_HOURS = {"an hour": 60, "half an hour": 30}
_OFFSETS = {"day after tomorrow": 2, "tomorrow": 1, "yesterday": -1, "fortnight": 14}
_DAYS_TO_PAY = re.compile(r"\bnet[ -]?(\d{1,3})\b|\b(\d{1,3}) (?:tage|jours|d[ií]as|giorni|dagen)")
_TERM = re.compile(r"(?:\((\d{1,3})\)|\b(?:an?|next|last)) (day|week|month|year)")
_MONTH_END = re.compile(r"end of (?:the |this |next )?month|month[- ]end|\bEOM\b", re.IGNORECASE)
_MOST_STEPS, _MOST_PLACES = 50, 200

_Day = tuple[int | None, int | None]


def look_up_moment(text: str, material: Material) -> Lookup | None:
    """None for a value that is no date or time."""
    if month := _MONTH.fullmatch(text):
        found = [one.at for one in material.dates if (one.year, one.month) == (int(month[1]), int(month[2]))]
        # "2026-07" may as well be an invoice's number.
        return Lookup(found) if found else None
    iso = _ISO.fullmatch(text.strip()) or _ISO.fullmatch(next(iter(iso_forms(text.strip(), "date")), ""))
    if not iso or not iso[0]:
        return None
    try:
        day = material.kept(iso[1], lambda: _look_up_day(date.fromisoformat(iso[1]), material)) if iso[1] else None
    except ValueError:
        return None
    # A day without a time of its own is written as its first or last minute.
    if not iso[2] or (day and f"{iso[2]}:{iso[3]}" in ("00:00", "23:59")):
        return day
    minutes = int(iso[2]) * 60 + int(iso[3])
    clock = material.kept(("time", minutes), lambda: _look_up_time(minutes, material))
    if iso[4] and (clock.fault or (day and day.fault)) and _ZONE.search(material.text) and _is_near(iso[1], material):
        return Lookup(doubt=f"{text} is not in the input, unless it was moved to another time zone")
    return clock if not day or (not day.fault and clock.fault) else day


def _look_up_day(day: date, material: Material) -> Lookup:
    by_day, others, years = material.kept("days", lambda: _index(material))
    same = by_day.get((day.month, day.day), [])
    if found := [one for one in same if one.year == day.year or (not one.year and day.year in years)][:_MOST_PLACES]:
        unsure = f"the input's {material.quote(found[0].at)} can be read with day and month the other way round"
        return Lookup([one.at for one in found], None, unsure if all(one.ambiguous for one in found) else None, others)
    if (yearless := [one.at for one in same if not one.year]) and (not years or years & {day.year - 1, day.year + 1}):
        return Lookup(yearless, doubt=f"the input does not give the year {day.year}", others=others)
    if day in material.kept("reckoned", lambda: _reckoned(material)):
        return Lookup()
    months = [one.at for one in by_day.get((day.month, None), []) if one.year == day.year]
    if months and (day.day == 1 or (day + timedelta(1)).day == 1):
        return Lookup(months, doubt=f"the input's {material.quote(months[0])} gives no day")
    year = [one.at for one in by_day.get((None, None), []) if one.year == day.year]
    if year and not others and (day.month, day.day) in ((1, 1), (12, 31)):
        return Lookup(year, doubt=f"the input's {material.quote(year[0])} gives no month")
    if not same and (swapped := by_day.get((day.day, day.month))):
        right = f"{swapped[0].year or day.year:04}-{day.day:02}-{day.month:02}"
        return Lookup(fault=f"has day and month swapped; the input's {material.quote(swapped[0].at)} is {right}")
    says = f"; it says {material.quote(others[0])}" if len(others) == 1 else ""
    return Lookup(fault=f"{day} is not a date in the input{says}")


def _index(material: Material) -> tuple[dict[_Day, list[Date]], list[Span], set[int]]:
    """The input's dates by month and day, the places of those that name a day, and the years that are named."""
    by_day: dict[_Day, list[Date]] = {}
    for given in material.dates:
        for reading in given.months_and_days():
            by_day.setdefault(reading, []).append(given)
    places = dict.fromkeys(one.at for one in material.dates if one.month and one.day)
    return by_day, list(places), {one.year for one in material.anchors if one.year}


def whole_days(dates: list[Date]) -> list[date]:
    return [day for given in dates[:_MOST_STEPS] for day in given.days()]


def _reckoned(material: Material) -> set[date]:
    """The days that the input names by way of another: "net 30", "in two weeks", "on Friday"."""
    text = material.text.lower()
    periods = [(int(one.amount), one.unit.name) for one in material.quantities if one.unit and 0 < one.amount < 1000]
    periods += [(int(term[1] or 1), term[2]) for term in _TERM.finditer(text)]
    periods += [(int(term[1] or term[2]), "day") for term in _DAYS_TO_PAY.finditer(text)]
    periods = [(count, unit) for count, unit in dict.fromkeys(periods) if unit in _DAYS | _MONTHS][:_MOST_STEPS]
    periods += [(-count, unit) for count, unit in periods if re.search(r"\b(?:ago|before|prior|earlier|last)\b", text)]
    periods += [(days, "day") for word, days in _OFFSETS.items() if word in text]
    named_days = _lone_weekdays(material)
    days = set(whole_days(material.anchors)) if re.search(r"\bto(?:day|night)\b", text) else set()
    for anchor in whole_days(material.anchors):
        with suppress(ValueError, OverflowError):
            days |= {anchor + timedelta(count * _DAYS[unit]) for count, unit in periods if unit in _DAYS}
            for shifted in (_months_on(anchor, count * _MONTHS[unit]) for count, unit in periods if unit in _MONTHS):
                days |= {shifted, shifted - timedelta(1)}
            days |= {day for step in range(-7, 14) if (day := anchor + timedelta(step)).isoweekday() in named_days}
            if _MONTH_END.search(text):
                days.add(_months_on(anchor.replace(day=1), 1 + ("end of next" in text)) - timedelta(1))
    return days


def _lone_weekdays(material: Material) -> set[int]:
    """The weekdays that do not merely stand before a date."""
    starts = {one.at.start for one in material.dates if one.day}
    return {one.weekday for one in material.dates if one.weekday and not starts & {one.at.end + 1, one.at.end + 2}}


def _months_on(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month + months, 12)
    last = date(year, month + 1, 1) - timedelta(1)
    return last.replace(day=min(day.day, last.day))


def _is_near(day: str | None, material: Material) -> bool:
    return not day or any(abs((date.fromisoformat(day) - one).days) <= 1 for one in whole_days(material.dates))


def _look_up_time(minutes: int, material: Material) -> Lookup:
    times, (hour, minute) = material.times, divmod(minutes, 60)
    if found := [one.at for one in times if minutes in (one.minutes, one.minutes + 720 * (not one.twelve_hour))]:
        return Lookup(found, others=[one.at for one in times])
    lengths = [
        one.unit.convert(one.amount, UNITS["min"])
        for one in material.quantities
        if one.unit and one.unit.name in ("min", "h")
    ]
    lengths = lengths[:_MOST_STEPS] + [Decimal(span) for words, span in _HOURS.items() if words in material.text]
    if any(minutes - one.minutes in lengths for one in times):
        return Lookup()
    # "At 3", "3 o'clock" and the 3 of "3-5pm".
    dial = hour % 12 or 12
    bare = rf"\b(?:at|from|until|till|by) {dial}\b(?![:.]\d| ?[ap]\.?m)|\b{dial}(?: o.clock| ?[-–] ?[\d:]+ ?[ap]\.?m)"
    if not minute and re.search(bare, material.text, re.IGNORECASE):
        return Lookup()
    says = f"; it says {material.quote(times[0].at)}" if len(times) == 1 else ""
    return Lookup(fault=f"{hour:02}:{minute:02} is not a time in the input{says}")
