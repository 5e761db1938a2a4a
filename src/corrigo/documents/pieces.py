"""How much text makes one passage, and where to cut what is longer."""

import re
from collections.abc import Iterator, Sequence
from typing import Protocol, TypeVar

from corrigo.core.limits import MB, Limit
from corrigo.documents.characters import as_seen

LINES = Limit(5_000_000, "lines", "Split it into smaller files.")
PARAGRAPH = Limit(20 * MB, "characters in one line, paragraph or string", "Break it up, or leave it out.")

MAX_WORDS = 60
MAX_CHARACTERS = 600
"""For scripts without spaces, and for data that is not words at all."""
_MAX_TOPIC = 200

_CUTS = (re.compile(r"[;:]\s|\s[-–—|•]\s|[；。]"), re.compile(r",\s|[，、]"), re.compile(r"\s"))
_ENOUGH_WORDS = re.compile(rf"(?:\S++\s++){{{MAX_WORDS}}}(?=\S)")
_SENTENCE_MARK = re.compile(r"[.!?](?:\s|$)|[。！？]")


class Readable(Protocol):
    @property
    def reading(self) -> str: ...


R = TypeVar("R", bound=Readable)


def enforce_lines(text: str, where: str) -> None:
    LINES.enforce(max(map(text.count, "\n\r\f")), where)


def one_line(text: str) -> str:
    return text if text.isascii() and text.isalnum() else " ".join(as_seen(text).split())


def shorten(text: str) -> str:
    """Topics and keys are repeated for many passages, so they must be small. They are also read in full once."""
    return text if len(text) <= _MAX_TOPIC else text[:_MAX_TOPIC].rsplit(" ", 1)[0]


def is_prose(value: str) -> bool:
    """Whether a value reads better as sentences of its own than after its key."""
    if len(value) < 20:
        return False
    words = value.count(" ") + 1
    return len(value) > 300 or words > 40 or (words >= 12 and _SENTENCE_MARK.search(value) is not None)


def pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Cut a stretch that is too long for one passage at its best clause marks, or else at spaces."""
    while end - start > 2 * MAX_WORDS:
        most = min(end, start + MAX_CHARACTERS)
        if words := _ENOUGH_WORDS.match(text, start, most):
            most = words.end()
        if most == end:
            break
        # Cutting near the middle of what is left avoids a last piece of two words.
        cut = _cut(text, start + (most - start) // 3, min(most, start + (end - start) * 2 // 3))
        yield start, start + len(text[start:cut].rstrip())
        start = cut
        while start < end and text[start].isspace():
            start += 1
    yield start, end


def _cut(text: str, least: int, most: int) -> int:
    for pattern in _CUTS:
        if ends := [match.end() for match in pattern.finditer(text, least, most)]:
            return ends[-1]
    return most


def groups(fields: Sequence[R], most: int, words: int = MAX_WORDS) -> Iterator[Sequence[R]]:
    """Neighbouring fields, as many at a time as fit a passage."""
    if 0 < len(fields) <= most:
        whole = "; ".join([field.reading for field in fields])
        if len(whole) <= MAX_CHARACTERS and whole.count(" ") < words:
            yield fields
            return
    first = used = characters = 0
    for index, field in enumerate(fields):
        reading = field.reading
        size = reading.count(" ") + 1
        if index > first and (
            index - first == most or used + size > words or characters + len(reading) > MAX_CHARACTERS
        ):
            yield fields[first:index]
            first, used, characters = index, 0, 0
        used += size
        characters += len(reading) + 2
    if fields:
        yield fields[first:]
