"""How a text writes the numbers and dates that can be read in two ways."""

from typing import Literal, NamedTuple

DecimalMark = Literal[".", ","]


class Locale(NamedTuple):
    """What is not known is None. A value that depends on it is then marked as ambiguous."""

    decimal_mark: DecimalMark | None = None
    day_first: bool | None = None


UNKNOWN = Locale()

_DECIMAL_COMMA = frozenset(("bg", "de", "el", "fr", "id", "it", "nl", "pl", "pt", "ru", "sv", "tr", "uk", "vi"))
_YEAR_FIRST = frozenset(("ja", "ko", "zh"))


def locale_of(language: str) -> Locale:
    """By its ISO 639-1 code."""
    if language == "en":
        return Locale(".")
    if language == "es":  # Spain writes a decimal comma, and Mexico a point.
        return Locale(None, day_first=True)
    return Locale("," if language in _DECIMAL_COMMA else ".", day_first=language not in _YEAR_FIRST)
