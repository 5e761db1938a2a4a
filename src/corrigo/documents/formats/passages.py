"""Cutting paragraphs and table rows into passages, the same way for every format."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from corrigo.documents import sentences
from corrigo.documents.formats.rewriting import Rewritten
from corrigo.documents.passages import PASSAGES
from corrigo.documents.pieces import PARAGRAPH, groups, is_prose, one_line, pieces, shorten
from corrigo.documents.source import Passage

_MAX_ROW_FIELDS = 12
_CONTENT = re.compile(r"[^\W_]")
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
