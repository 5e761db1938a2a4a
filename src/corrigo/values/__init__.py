"""Numbers, units, dates and times as values, so that "$4.2 million" equals "4,200,000 dollars"."""

from functools import lru_cache
from typing import TypeAlias

from corrigo.values.dates import Date, Time, find_dates, find_times
from corrigo.values.quantities import Quantity, find_quantities

__all__ = ["Date", "Quantity", "Time", "Value", "agrees", "find_values", "rivals"]

Value: TypeAlias = Quantity | Date | Time


@lru_cache(maxsize=8192)
def find_values(text: str) -> tuple[Value, ...]:
    """Every value in a text, in order. No two overlap."""
    found: list[Value] = []
    for find in (find_times, find_dates, find_quantities):
        values: list[Value] = [*find(text)]
        found += values
        text = _blank(text, values)
    return tuple(sorted(found, key=lambda value: value.at))


def agrees(claimed: Value, given: Value) -> bool:
    """Whether `claimed` is a fair way to state `given`: the same, less exact, honestly rounded or hedged."""
    if isinstance(claimed, Quantity) and isinstance(given, Quantity):
        return claimed.fits(given)
    if isinstance(claimed, Date) and isinstance(given, Date):
        return claimed.fits(given)
    if isinstance(claimed, Time) and isinstance(given, Time):
        return claimed.fits(given)
    # "2000" may be a year in one text and a count in the other.
    return _bare(claimed) is not None and _bare(claimed) == _bare(given)


def rivals(claimed: Value, given: Value) -> bool:
    """Whether the two differ although they could answer the same question, such as two years or two lengths."""
    if agrees(claimed, given):
        return False
    if isinstance(claimed, Quantity) and isinstance(given, Quantity):
        return claimed.comparable(given)
    if isinstance(claimed, Date) and isinstance(given, Date):
        return claimed.clashes(given)
    return isinstance(claimed, Time) and isinstance(given, Time)


def _bare(value: Value) -> float | None:
    if isinstance(value, Date):
        return value.year or (value.day if value.month is None else None)
    return float(value.amount) if isinstance(value, Quantity) else None


def _blank(text: str, values: list[Value]) -> str:
    pieces, done = [], 0
    for value in values:
        pieces += [text[done : value.at.start], "\0" * (value.at.end - value.at.start)]
        done = value.at.end
    return "".join([*pieces, text[done:]])
