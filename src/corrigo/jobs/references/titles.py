"""The title that an entry gives its work, where the entry is in no style that we know."""

import re
from typing import NamedTuple

from corrigo.jobs.references.works import Work, likeness, share
from corrigo.sources.web.works import Record
from corrigo.values.words import terms, words

SAME = 0.75
"""Titles that are more alike than this are one."""

_LOCATOR = re.compile(r"(?i:(?:doi|url|arxiv):\s*)?\S*(?:://|10\.\d{4}|(?i:arxiv:))\S*|(?i:arxiv:\s*)\S+")
_PHRASE = re.compile(r"[^.,;()\0]+")
_NAMES = re.compile(r"\bet al\b|\b[A-Z][a-z]+ [A-Z]{1,3}$")
_YEAR_NEXT = re.compile(r"[\s,.(]*(?:1[6-9]|20)\d\d\b")
_VOLUME = re.compile(r"[\s,.]*(?:(?:1[6-9]|20)\d\d[^.;]{0,8};\s?\d|\d{1,3}\b|(?i:vol|pp)\b)")
_ENDS_IN_VOLUME = re.compile(r"\s\d{1,3}(?:[:(][\w:()–-]*)?$")
# How entries and notes speak of a work without naming it.
_ABOUT_THE_WORK = re.compile(
    r"""\b(?:see|cf|via)\b | ^(?:in|from|for|also|last|source|available|accessed|retrieved|published|cited|adapted|based
        |taken|read|download|view|full|original|open\ access|preprint|arxiv|data\ ?set|supplement\w*
        |technical\ report)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_LONG = 4
"""A phrase with this many words that carry meaning is more than a label."""


class CitedTitle(NamedTuple):
    text: str
    is_sure: bool
    """The entry sets it apart as a title. Otherwise it may be an author, a venue or a remark."""


def cited_title(work: Work, record: Record) -> CitedTitle | None:
    """None where the entry has nothing that can be compared with the record's title."""
    if work.title:
        is_byline = _NAMES.search(work.title) or re.search(r"\b\d{4}\)?$", work.title)
        is_venue = _is_venue(work.title, work.text.partition(work.title)[2], record)
        if is_venue or (is_byline and len(terms(work.title)) <= _LONG):
            return None
        found = [CitedTitle(work.title, True)]
    else:
        found = _guesses(work.text, record)
    fewest = 2 if record.registered else 3
    found = [title for title in found if sum(not term[0].isdigit() for term in terms(title.text)) >= fewest]
    return max(found, key=lambda title: (title.is_sure, len(title.text)), default=None)


def _guesses(text: str, record: Record) -> list[CitedTitle]:
    """The phrases that the record's authors and venue do not account for."""
    text, guesses = _LOCATOR.sub("\0", text), []
    for found in _PHRASE.finditer(text):
        phrase, rest = found[0].strip(' :-–—"'), text[found.end() :]
        is_long = len(terms(phrase)) >= _LONG
        names_author = not is_long and any(share(name, phrase) == 1 for name in record.authors)
        if names_author or _NAMES.search(phrase) or _is_venue(phrase, rest, record):
            continue
        # An organisation stands where an author would: first, in capitals, and before the year.
        is_name = not found.start() and _YEAR_NEXT.match(rest) and _is_capitalised(phrase)
        is_closed = re.match(r"\.|\s*\((?:1[6-9]|20)\d\d", rest) or (
            rest.startswith("\0") and (found[0].rstrip()[-1:] in ":-–—?" or _is_capitalised(phrase))
        )
        is_sure = bool(is_closed and not (is_name or _ABOUT_THE_WORK.search(phrase)))
        if is_sure or is_long:
            guesses.append(CitedTitle(phrase, is_sure))
    return guesses


def _is_capitalised(phrase: str) -> bool:
    return not any(word[0].islower() for word in words(phrase) if terms(word))


def _is_venue(phrase: str, rest: str, record: Record) -> bool:
    """The record's own, or any name that a volume follows."""
    if _is_capitalised(phrase) and (_VOLUME.match(rest) or _ENDS_IN_VOLUME.search(phrase)):
        return True
    return any(likeness(phrase, venue) >= SAME or _abbreviates(phrase, venue) for venue in record.venues)


def _abbreviates(short: str, name: str) -> bool:
    """As "Water Res" does "Water Research", and "PNAS USA" does the name of that journal."""
    parts, full = re.findall(r"[^\W\d]+", short.lower()), name.lower().split()
    initials = "".join(word[0] for word in full if terms(word))
    is_acronym = any(len(part) > 2 and initials.startswith(part) for part in parts[:1])
    return is_acronym or all(any(word.startswith(part) for word in full) for part in parts)
