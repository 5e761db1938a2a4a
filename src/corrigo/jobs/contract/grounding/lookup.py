"""What the input says of one value."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from corrigo.core.records import Span
from corrigo.jobs.contract.grounding.fields import Entry

Question: TypeAlias = Literal["untied", "misplaced", "absent"]
"""Nothing ties the value to its field; something ties it elsewhere; the input does not have it in these words."""

MOST_PLACES = 50
"""A search for a value may stop at this many, so a value with as many may stand elsewhere too."""


@dataclass(frozen=True)
class Lookup:
    found: Sequence[Span] = ()
    """Where it stands, the likeliest place first. For a value that was worked out, what it follows from."""
    fault: str | None = None
    doubt: str | None = None
    others: Sequence[Span] = ()
    """The input's values of the same kind, among which the right one may be."""
    see: Sequence[Span] = ()
    """Where a correction points. It quotes the whole passages, and does not pick a value out of them."""
    question: Question | None = None
    """What the rules could not settle, and a reader may."""
    preferred: Span | None = None
    """The value that a reader would give the field in its place."""
    worked_out: bool = False
    confirmed: bool = False
    """The input gives it for this very field, and does not merely hold it."""
    unchecked: str | None = None
    """Why the input cannot tell whether it is right."""

    @property
    def stands(self) -> bool:
        """It is written in the input, and no fault is known."""
        return bool(self.found) and not self.fault and not self.worked_out


Result: TypeAlias = tuple[Entry, Lookup]
