"""Dates and times that can be put into ISO form without a guess."""

import re
from contextlib import suppress
from datetime import date

from corrigo.values import Date, find_values

_MIDNIGHT = re.compile(r"(\d{4}-\d\d-\d\d)[T ]00:00(?::00(?:\.0+)?)?(?:Z|\+00:?00)?")
_DOTTED = re.compile(r"(\d{4})\.(\d\d)\.(\d\d)")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WEEKDAY = re.compile(rf"({'|'.join(_WEEKDAYS)})(?:s|rs?|[a-z]{{0,3}}day)?[.,\s]+", re.IGNORECASE)
_CLOCK = re.compile(r"(?:(\d{4}-\d\d-\d\d)[T ])?(\d\d:\d\d)(:\d\d(?:\.\d+)?)? ?(Z|UTC|[-+]\d\d:?\d\d)?")


def iso_forms(text: str, kind: str) -> list[str]:
    """The text in the format `date`, `date-time` or `time`, or nothing if it has no reading or several."""
    if len(text) > 60 or not any(map(str.isdigit, text)):
        return []
    if kind == "date":
        return _date(text)
    clock = _CLOCK.fullmatch(text)
    if not clock or bool(clock[1]) != (kind == "date-time"):
        return []
    # A zone that is missing stays missing.
    zone = re.sub(r"(\d\d):?(\d\d)", r"\1:\2", clock[4] or "").replace("UTC", "Z")
    return [f"{clock[1] + 'T' if clock[1] else ''}{clock[2]}{clock[3] or ':00'}{zone}"]


def _date(text: str) -> list[str]:
    if midnight := _MIDNIGHT.fullmatch(text):
        return [midnight[1]]
    text = "-".join(dotted.groups()) if (dotted := _DOTTED.fullmatch(text)) else text
    weekday = _WEEKDAY.match(text)
    text = text[weekday.end() :] if weekday else text
    found = [value for value in find_values(text) if isinstance(value, Date)]
    if len(found) != 1 or re.sub(r"\bthe\b|[\s,.]", "", text[: found[0].at.start] + text[found[0].at.end :]):
        return []
    [whole] = found
    if whole.year and whole.month and whole.day and not whole.ambiguous:
        with suppress(ValueError):
            day = date(whole.year, whole.month, whole.day)
            if not weekday or weekday[1].lower() == _WEEKDAYS[day.weekday()]:
                return [day.isoformat()]
    return []
