"""The input, indexed for look-ups. Each index is built when a value first needs it."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar, cast

from corrigo.core.records import Span
from corrigo.jobs.contract.grounding.calendar import dates_in
from corrigo.jobs.contract.grounding.phrases import Phrases
from corrigo.values import Date, Quantity, Time, Value, find_values

T = TypeVar("T")

# The cache of `find_values` is for sentences, and would keep whole documents alive.
_find_values = find_values.__wrapped__
_OTHER_TIME = re.compile(r"(?:(?<=\dT)|\b)([01]?\d|2[0-3])(?::([0-5]\d)|h([0-5]\d)?\b|(?:\.([0-5]\d))? ?Uhr)")


@dataclass(frozen=True)
class Lookup:
    """What the input says of a value."""

    found: Sequence[Span] = ()
    fault: str | None = None
    doubt: str | None = None
    others: Sequence[Span] = ()
    """The input's values of the same kind, among which the right one may be."""


@dataclass(eq=False)
class Material:
    text: str
    instructions: str = ""
    """Never evidence, but it may say what day it is."""
    _kept: dict[Hashable, object] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def phrases(self) -> Phrases:
        return Phrases(self.text)

    @cached_property
    def values(self) -> Sequence[Value]:
        return _find_values(self.text)

    @cached_property
    def dates(self) -> list[Date]:
        return dates_in(self.text, self.values)

    @cached_property
    def anchors(self) -> list[Date]:
        """The dates that "tomorrow" may count from."""
        return self.dates + (dates_in(self.instructions, find_values(self.instructions)) if self.instructions else [])

    @cached_property
    def times(self) -> list[Time]:
        others = [
            Time(Span(*match.span()), int(match[1]) * 60 + int(match[2] or match[3] or match[4] or 0))
            for match in _OTHER_TIME.finditer(self.text)
        ]
        known = [value for value in self.values if isinstance(value, Time)]
        starts = {time.at.start for time in known}
        return known + [time for time in others if time.at.start not in starts]

    @cached_property
    def quantities(self) -> list[Quantity]:
        return [value for value in self.values if isinstance(value, Quantity)]

    def index(self) -> None:
        """Build now what most look-ups need."""
        _ = self.quantities, self.anchors

    def kept(self, key: Hashable, make: Callable[[], T]) -> T:
        """Work over the whole input, which an answer with many values must not cause for each."""
        if key not in self._kept:
            self._kept[key] = make()
        return cast(T, self._kept[key])

    def quote(self, at: Span) -> str:
        return '"' + " ".join(at.of(self.text).split())[:80] + '"'
