"""Dates and times that can be put into ISO form without a guess."""

import re

from corrigo.values.cells import read_date

_MIDNIGHT = re.compile(r"(\d{4}-\d\d-\d\d)[T ]00:00(?::00(?:\.0+)?)?(?:Z|\+00:?00)?")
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
    return [day.isoformat()] if (day := read_date(text)) else []
