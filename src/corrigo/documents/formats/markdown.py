"""Markdown and plain text, a line at a time: prose, lists, tables, dialogue, infoboxes and scraped pages."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from corrigo.documents.formats.inline import without_markup
from corrigo.documents.formats.passages import Field, Passages
from corrigo.documents.pieces import MAX_CHARACTERS, PARAGRAPH, enforce_lines, is_prose, one_line, shorten
from corrigo.documents.source import Passage
from corrigo.documents.wrapping import is_closed, is_full, runs_on, wrap_width

_LINE = re.compile(r"((?:[ \t\ufeff]|>(?=[ >\r\n]|[^\W\d]))*+)([^\r\n\f]*+)(?:\r\n|[\r\n\f]|\Z)")
_HEADING = re.compile(r"#{1,6}[ \t\xa0]+")
_RULE = re.compile(r"[-=*_~][-=*_~ ]{2,}+")
_FENCE = re.compile(r"(?:`{3,}+|~{3,}+)[^`]*+")
_ITEM = re.compile(r"(?:[-*+•▪◦‣]|(?P<number>\d{1,3})[.)])[ \t\xa0]+(?:\[[ xX]\][ \t]+)?")
_LABEL = re.compile(r"[*_]{0,2}((?:[^\s:!?\"“*\[]{1,30}+ ?){1,7}+)[*_]{0,2}::?[*_]{0,2}[ \t\xa0]+(?=\S)")
_TABLE_RULE = re.compile(r"(?=[^|]*+\|)(?=[^-]*+-)[-:| \t]++")
_CELL = re.compile(r"(?:[^|\\]++|\\.?)*+")
_TITLES = {"title", "name", "subject", "headline"}


class _Line(NamedTuple):
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(slots=True)
class _Unit:
    """A line, with the lines that it wraps onto."""

    lines: list[_Line]
    label: str | None
    """The speaker of a turn, or the key of a value."""
    item: bool

    @property
    def text(self) -> str:
        """As long as in the file: line ends and quote marks between the lines become spaces."""
        parts, end = [], self.lines[0].start
        for line in self.lines:
            parts.append(" " * (line.start - end) + line.text)
            end = line.end
        return "".join(parts)


def read(text: str, where: str, topic: str = "") -> list[Passage]:
    enforce_lines(text, where)
    reader = _Reader(where, topic)
    for lines, fenced in _stretches(text, where):
        reader.out.block += 1
        if fenced:
            for line in lines:
                reader.out.paragraph(line.text, line.start)
        else:
            reader.stretch(lines)
    return reader.out.all


def _stretches(text: str, where: str) -> Iterator[tuple[list[_Line], bool]]:
    """Runs of lines between blank lines and code fences, and whether each is inside a fence."""
    lines: list[_Line] = []
    fenced = False
    for match in _LINE.finditer(text):
        PARAGRAPH.enforce(match.end() - match.start(), where)
        line = match[2].strip()
        fence = line[:3] in ("```", "~~~") and _FENCE.fullmatch(line) and len(line.split()) <= 2
        if line and not fence:
            lines.append(_Line(match.start(2) + match[2].index(line[0]), line))
            continue
        if lines:
            yield lines, fenced
            lines = []
        fenced ^= bool(fence)
    if lines:
        yield lines, fenced


class _Reader:
    def __init__(self, where: str, topic: str) -> None:
        self.out = Passages(where, topic)
        self.labels: Counter[str | None] = Counter()

    def stretch(self, lines: list[_Line]) -> None:
        """Take out headings, rules and tables; what lies between them is prose."""
        first = index = 0
        while index < len(lines):
            line, after = lines[index], index + 1
            if line.text[0] == "#" and (marker := _HEADING.match(line.text)):
                self.prose(lines[first:index])
                title = line.text[marker.end() :]
                title = title.rstrip("# ") if title.rstrip("#").endswith(" ") else title
                self.out.heading(title, line.start + marker.end(), without_markup)
            elif index > first and "|" in lines[index - 1].text and _TABLE_RULE.fullmatch(line.text):
                self.prose(lines[first : index - 1])
                while after < len(lines) and "|" in lines[after].text:
                    after += 1
                self.table(lines[index - 1], lines[index + 1 : after])
            elif _RULE.fullmatch(line.text):
                if index - first == 1 and line.text[0] in "=-~" and not _LABEL.match(lines[first].text):
                    self.out.heading(lines[first].text, lines[first].start, without_markup)
                else:
                    self.prose(lines[first:index])
            else:
                index = after
                continue
            first = index = after
        self.prose(lines[first:])

    def table(self, head: _Line, rows: Sequence[_Line]) -> None:
        caption = self.out.caption()
        heads = _cells(head, [])
        if not rows:
            self.out.row(head.text, head.start, heads, caption, without_markup)
        keys = [shorten(cell.value) for cell in heads]
        for row in rows:
            self.out.row(row.text, row.start, _cells(row, keys), caption, without_markup)
        self.out.block += 1

    def prose(self, lines: Sequence[_Line]) -> None:
        for labelled, group in groupby(_units(lines), key=lambda unit: unit.label is not None):
            if labelled:
                self.labelled(list(group))
                continue
            for unit in group:
                self.out.block += unit.item
                self.out.paragraph(unit.text, unit.lines[0].start, without_markup)

    def labelled(self, units: Sequence[_Unit]) -> None:
        """Lines of the form "label: text" are the fields of a record, the turns of a dialogue, or just prose."""
        labels = [unit.label for unit in units]
        titled = len(units) > 1 and any(_is_title(label) for label in labels[:2])
        self.labels.update(labels)
        if titled or (len(units) > 2 and len(set(labels)) == len(labels)):
            self.record(units, next((label for label in labels[:2] if _is_title(label)), None))
            return
        for unit in units:
            speaks = self.labels[unit.label] > 1 or len(units) > 1
            self.out.block += speaks or unit.item
            first = len(self.out.all)
            self.out.paragraph(unit.text, unit.lines[0].start, without_markup)
            if speaks and unit.label:  # The first sentence names its speaker itself.
                self.out.retopic(first + 1, unit.label)

    def record(self, units: Sequence[_Unit], title_key: str | None) -> None:
        heading = self.out.topic
        for index, unit in enumerate(units):
            text = unit.text
            # The title may stand second, under an id or an address that belongs to it too.
            if index == 0 or (unit.label == title_key and index > 1):
                self.out.block += 1
                title = next((each.text for each in units[index : index + 2] if each.label == title_key), None)
                self.out.topic = shorten(_value(title)) if title else heading
            first = len(self.out.all)
            sentences = is_prose(text) and (is_closed(text) or len(text) > MAX_CHARACTERS)
            self.out.paragraph(text, unit.lines[0].start, without_markup, record=not sentences)
            if not (sentences and title_key):
                self.out.retopic(first + 1, ", ".join(filter(None, [self.out.topic, unit.label])))
        self.out.block += 1
        if title_key and title_key.lower() == "name":  # A title also heads the text after it, and a name does not.
            self.out.topic = heading


def _value(line: str) -> str:
    return one_line(without_markup(line).text.partition(":")[2].lstrip(":"))


def _is_title(label: str | None) -> bool:
    return label is not None and label.lower().rpartition(") ")[2] in _TITLES


def _units(lines: Sequence[_Line]) -> Iterator[_Unit]:
    width = wrap_width([line.text for line in lines])
    unit: _Unit | None = None
    for line in lines:
        marker = _ITEM.match(line.text)
        if marker and unit and _is_wrapped_number(marker, unit, line.text, width):
            marker = None
        if marker:
            line = (
                _Line(line.start + marker.end(), line.text[marker.end() :]) if marker.end() < len(line.text) else line
            )
        label = _LABEL.match(line.text) if ":" in line.text else None
        if unit and not marker and _continues(unit, line.text, bool(label), width):
            unit.lines.append(line)
            continue
        if unit:
            yield unit
        unit = _Unit([line], label[1].strip() if label else None, bool(marker))
    if unit:
        yield unit


def _is_wrapped_number(marker: re.Match[str], unit: _Unit, line: str, width: int | None) -> bool:
    """A sentence that ends in a number can wrap so that it looks like an item of a list."""
    last = unit.lines[-1].text
    return marker["number"] not in (None, "1") and not unit.item and not is_closed(last) and runs_on(last, line, width)


def _continues(unit: _Unit, line: str, labelled: bool, width: int | None) -> bool:
    last = unit.lines[-1].text
    if labelled and unit.label:
        return line[0].islower() and unit.label[0].isupper() and is_full(last, line, width)
    if labelled and is_closed(last):
        return False
    return runs_on(last, line, width)


def _cells(line: _Line, keys: Sequence[str]) -> list[Field]:
    cells: list[Field] = []
    at = int(line.text[0] == "|")
    while at < len(line.text) and (cell := _CELL.match(line.text, at)):
        start = line.start + cell.end() - len(cell[0].lstrip())
        key = keys[len(cells)] if len(cells) < len(keys) else ""
        cells.append(Field(start, start + len(cell[0].strip()), key, one_line(without_markup(cell[0]).text)))
        at = cell.end() + 1
    return cells
