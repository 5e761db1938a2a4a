"""How a text writes the numbers and dates that can be read in two ways."""

from typing import Literal, NamedTuple

DecimalMark = Literal[".", ","]


class Locale(NamedTuple):
    """What is not known is None. A value that depends on it is then marked as ambiguous."""

    decimal_mark: DecimalMark | None = None
    day_first: bool | None = None


UNKNOWN = Locale()
