"""Proper names, found by their capitals."""

import re
from collections.abc import Container

from corrigo.core.records import Span
from corrigo.values.dates import CALENDAR_WORDS
from corrigo.values.words import STOP, stems

_TOKEN = re.compile(r"(?:[^\W\d_]\.){2,}|[A-Z]\.(?= [A-Z])|\w+(?:(?:[-‑&]|['’](?!s\b))\w+)*")
_JOINS = re.compile(r" (?:(?:of|de|del|della|da|di|du|van|von|der|den|la|le|bin|al|&) ){0,2}")
_TITLES = frozenset({"mr", "mrs", "ms", "dr", "prof", "sir", "no", "not", "yes"})


def find_names(text: str, common: Container[str] = ()) -> list[Span]:
    """Runs of capitalised words, such as "Ines Okafor" and "Bank of England".

    A word that opens a sentence has a capital anyway. It is no name if its lower-case form is in `common`.
    """
    names: list[Span] = []
    for match in _TOKEN.finditer(text):
        word, lower = match[0], match[0].lower()
        if not (word[0].isupper() or (word[0].islower() and word[1:2].isupper())):
            continue
        acronym = word.isupper() and len(word) > 1
        if not acronym and (re.split("['’]", lower)[0] in STOP or lower in _TITLES or lower in CALENDAR_WORDS):
            continue
        if not acronym and lower in common and opens_sentence(text, match.start()):
            continue
        if names and _JOINS.fullmatch(text, names[-1].end, match.start()):
            names[-1] = Span(names[-1].start, match.end())
        else:
            names.append(Span(*match.span()))
    return names


def opens_sentence(text: str, at: int) -> bool:
    return text[max(0, at - 4) : at].rstrip(" \"'“‘(")[-1:] in ("", ".", "!", "?", ":", ";")


def same_name(a: str, b: str) -> bool:
    """Whether one is the other, part of it ("Okafor"), or its initials ("WHO")."""
    short, long = sorted((a, b), key=len)
    initials = "".join(word[0] for word in long.split() if word[0].isupper())
    return set(stems(short)) <= set(stems(long)) or (len(initials) > 1 and short.replace(".", "") == initials)
