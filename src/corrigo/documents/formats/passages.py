"""Cutting paragraphs and table rows into passages, the same way for every format."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from corrigo.core.limits import MB, Limit
from corrigo.documents import sentences
from corrigo.documents.characters import as_seen
from corrigo.documents.formats.rewriting import Rewritten
from corrigo.documents.source import Passage

PASSAGES = Limit(5_000_000, "sentences, rows and fields", "Split it into smaller files.")
LINES = Limit(5_000_000, "lines", "Split it into smaller files.")
PARAGRAPH = Limit(20 * MB, "characters in one line, paragraph or string", "Break it up, or leave it out.")

MAX_WORDS = 60
MAX_CHARACTERS = 600
"""For scripts without spaces, and for data that is not words at all."""
_MAX_TOPIC = 200
_MAX_ROW_FIELDS = 12

_CUTS = (re.compile(r"[;:]\s|\s[-–—|•]\s|[；。]"), re.compile(r",\s|[，、]"), re.compile(r"\s"))
_ENOUGH_WORDS = re.compile(rf"(?:\S++\s++){{{MAX_WORDS}}}(?=\S)")
_CONTENT = re.compile(r"[^\W_]")
_SENTENCE_MARK = re.compile(r"[.!?](?:\s|$)|[。！？]")
CAPTION = re.compile(r"(?:Table|Tab\.|Exhibit)\s*[A-Z]?[\dIVX]+", re.IGNORECASE)

Unescape = Callable[[str], Rewritten]


class Field(NamedTuple):
    """A value with its key or column head, both readable, and where the value lies."""

    start: int
    end: int
    key: str
    value: str

    @property
    def reading(self) -> str:
        return f"{self.key}: {self.value}" if self.key else self.value


def enforce_lines(text: str, where: str) -> None:
    LINES.enforce(max(map(text.count, "\n\r\f")), where)


def one_line(text: str) -> str:
    return " ".join(as_seen(text).split())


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


def groups(fields: Sequence[Field], most: int, words: int = MAX_WORDS) -> Iterator[Sequence[Field]]:
    """Neighbouring fields, as many at a time as fit a passage."""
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


class Passages:
    """Gathers a source's passages. `topic`, `block` and `page` apply to whatever is added next."""

    def __init__(self, where: str, topic: str = "") -> None:
        self.where = where
        self.all: list[Passage] = []
        self.topic = topic
        self.block = 0
        self.page: int | None = None

    def add(self, start: int, end: int, text: str, *, topic: str | None = None, record: bool = False) -> None:
        if _CONTENT.search(text := one_line(text)):
            topic = self.topic if topic is None else topic
            self.all.append(Passage(start, end, text, topic, self.block, record, self.page))
            PASSAGES.enforce(len(self.all), self.where)

    def paragraph(
        self, raw: str, at: int, unescape: Unescape | None = None, *, topic: str | None = None, record: bool = False
    ) -> None:
        """Add text that lies at offset `at`, a sentence at a time. A record is only cut where it is too long."""
        PARAGRAPH.enforce(len(raw), self.where)
        rewritten = unescape(raw) if unescape else None
        text = rewritten.text if rewritten else raw
        if record:
            spans = [(len(text) - len(text.lstrip()), len(text.rstrip()))]
        else:
            spans = [(span.start, span.end) for span in sentences.split(text)]
        for span in spans:
            for start, end in pieces(text, *span):
                first, last = rewritten.raw_span(start, end) if rewritten else (start, end)
                self.add(at + first, at + last, text[start:end], topic=topic, record=record)

    def heading(self, raw: str, at: int, unescape: Unescape | None = None) -> None:
        self.block += 1
        first = len(self.all)
        self.paragraph(raw, at, unescape, record=True)  # Whole, though "2.1. Results" looks like two sentences.
        self.all[first:] = [passage._replace(topic="", record=False) for passage in self.all[first:]]
        if first < len(self.all):
            self.topic = shorten(" ".join(passage.text for passage in self.all[first:]))
        self.block += 1

    def retopic(self, first: int, topic: str) -> None:
        """Give another topic to the passages from index `first` on."""
        if first < len(self.all):
            self.all[first:] = [passage._replace(topic=topic) for passage in self.all[first:]]

    def caption(self) -> str:
        """The topic of a table that starts here: the paragraph before it if that introduces it, else the heading."""
        before = [passage for passage in self.all[-12:] if passage.block == self.all[-1].block and not passage.record]
        named = next((passage.text for passage in before if CAPTION.match(passage.text)), None)
        if named and before[-1].text != named and len(named) < 12:  # "Table 2." is a sentence of its own.
            named += " " + before[[passage.text for passage in before].index(named) + 1].text
        if not named and before and before[-1].text.endswith(":"):
            named = before[-1].text[:-1]
        return shorten(named or self.topic)

    def row(self, raw: str, at: int, cells: Sequence[Field], caption: str, unescape: Unescape | None = None) -> None:
        """Add the table row at offset `at`. A wide one takes several passages, each with the row's subject."""
        self.block += 1
        cells = [cell for cell in cells if cell.value]
        short = [cell for cell in cells if not is_prose(cell.value)]
        parts = list(groups(short, _MAX_ROW_FIELDS))
        if len(parts) == 1 and len(short) == len(cells):
            self.add(at, at + len(raw), "; ".join(cell.reading for cell in cells), topic=caption, record=True)
            return
        subject = next((cell for cell in short[:3] if any(map(str.isalpha, cell.value))), short[0] if short else None)
        topic = ", ".join(filter(None, [caption, shorten(subject.reading) if subject else ""]))
        first = len(self.all)
        for part in parts:
            self.add(part[0].start, part[-1].end, "; ".join(cell.reading for cell in part), topic=topic, record=True)
        for cell in cells:
            if is_prose(cell.value):
                about = ", ".join(filter(None, [topic, cell.key]))
                self.paragraph(raw[cell.start - at : cell.end - at], cell.start, unescape, topic=about)
        self.all[first:] = sorted(self.all[first:])
