"""Numbers in figures and in words."""

import re
from decimal import Decimal

_SMALL: list[str] = re.findall(
    r"\w+",
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen""",
)
_TENS: list[str] = re.findall(r"\w+", "twenty thirty forty fifty sixty seventy eighty ninety")
_PLACES: list[str] = re.findall(
    r"\w+",
    """zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""",
)
_WORTH = {word: n for n, word in enumerate(_SMALL)} | {word: 20 + 10 * n for n, word in enumerate(_TENS)}

_UNDER_100 = rf"(?:(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(_SMALL[1:10])}))?|{'|'.join(reversed(_SMALL))})"
_UNDER_1000 = rf"(?:(?:(?:a|{_UNDER_100}) )hundred(?: (?:and )?{_UNDER_100}\b)?|{_UNDER_100})"

WORDS = rf"(?:{_UNDER_1000} thousand (?:and )?(?={_UNDER_1000}\b))?{_UNDER_1000}\b"
PLACES = rf"(?:{'|'.join(_PLACES[1:])})\b"
FIGURES = (
    r"0,\d{3,20}(?![\d,])|\d(?:\.\d{1,20})?[eE][-+]\d\d?\b"
    r"|\d{1,3}(?:,\d{3}){1,6}(?:\.\d{1,20})?(?!\d)"
    r"|\d{1,2}(?:,\d\d){1,4},\d{3}(?!\d)"
    r"|\d{1,3}(?:\.\d{3}){1,6},\d{1,2}(?!\d)|\d{1,3}(?:\.\d{3}){2,6}(?!\d)"
    r"|\d{1,3}(?:[\u00a0\u202f\u2009]\d{3}){1,6}(?!\d)"
    # Plain spaces also stand between two numbers, so they group only a round one: "296 000".
    r"|[1-9]\d{0,2}(?: \d{3}){0,4} (?:0\d\d|\d00)(?!\d)"
    r"|\d{1,3},\d{1,2}(?![\d,])"
    r"|\d{1,24}(?:[.·]\d{1,20})?(?!\d)"
    r"|\.\d{1,20}(?!\d)"
)


def from_figures(figures: str) -> Decimal:
    """Reads "4,200.5", "4.200,5" and "4,2". A single group of three after a comma is thousands, unless after 0."""
    plain = re.sub(r"\s", "", figures).replace("·", ".")
    if re.search(r",\d{1,2}$|^0,\d+$", plain) or plain.count(".") > 1:
        return Decimal(plain.replace(".", "").replace(",", "."))
    return Decimal(plain.replace(",", ""))


def from_words(words: str) -> Decimal:
    total = 0
    for word in re.findall("[a-z]+", words.casefold()):
        if word in _PLACES:
            total += _PLACES.index(word)
        elif word == "hundred":
            total += total % 1000 * 99
        elif word == "thousand":
            total *= 1000
        else:
            total += 1 if word == "a" else _WORTH.get(word, 0)
    return Decimal(total)


def to_words(number: Decimal, *, ordinal: bool = False) -> str | None:
    """The number in words, if it is one that people write out."""
    whole = int(number)
    if whole != number or not 0 <= whole <= (20 if ordinal else 99):
        return None
    if ordinal or whole < 20:
        return (_PLACES if ordinal else _SMALL)[whole]
    return _TENS[whole // 10 - 2] + (f"-{_SMALL[whole % 10]}" if whole % 10 else "")


def ordinal_suffix(number: int) -> str:
    return "th" if 11 <= number % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
