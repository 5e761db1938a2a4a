"""Documents whose text has to be extracted (web pages, DOCX, PDF): their blocks, and the source that they make."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from corrigo.documents.formats import markdown
from corrigo.documents.formats.passages import Field, Passages
from corrigo.documents.pieces import is_prose, one_line, shorten
from corrigo.documents.source import Source

_NUMBER = re.compile(r"[^\w]{0,3}\d[\d.,%\s]*")
_YEAR = re.compile(r"(?:19|20)\d\d")
_MOST_HEAD_ROWS = 3


@dataclass(slots=True)
class Block:
    text: str
    kind: Literal["paragraph", "heading", "lines"] = "paragraph"
    """`lines` is preformatted text, whose line ends may mean something."""
    line: int | None = None
    """In the file, if it has lines."""


@dataclass(slots=True)
class Cell:
    text: str
    head: bool = False


@dataclass(slots=True)
class Row:
    cells: list[Cell]
    """A merged cell is the same object in each column and row that it covers."""
    line: int | None = None


@dataclass(slots=True)
class Grid:
    rows: list[Row] = field(default_factory=list)
    caption: str = ""


def compose(name: str, blocks: Iterable[Block | Grid]) -> Source:
    composer = Composer(name)
    for block in blocks:
        composer.add(block)
    return composer.source()


class Composer:
    """Joins blocks into the text that offsets count in. Each keeps its line in the file, or else gets its own."""

    def __init__(self, name: str) -> None:
        self.out = Passages(name)
        self.parts: list[str] = []
        self.length = 0
        self.line = 1

    def source(self) -> Source:
        return Source(self.out.where, "".join(self.parts), self.out.all)

    def add(self, block: Block | Grid) -> None:
        self.out.block += 1
        if isinstance(block, Grid):
            self._grid(block)
            return
        at = self._place(block.text, block.line)
        if block.kind == "heading":
            self.out.heading(block.text, at)
        elif block.kind == "lines":
            for start, end, text, topic, _, record, *_ in markdown.read(block.text, self.out.where, self.out.topic):
                self.out.add(at + start, at + end, text, topic=topic, record=record)
        else:
            self.out.paragraph(block.text, at)

    def _place(self, text: str, line: int | None) -> int:
        gap = "\n" * bool(self.length) if line is None else "\n" * (line - self.line) or "\t" * bool(self.length)
        self.parts += (gap, text)
        self.length += len(gap) + len(text)
        self.line += gap.count("\n") + text.count("\n")
        return self.length - len(text)

    def _grid(self, grid: Grid) -> None:
        caption = shorten(grid.caption) or self.out.caption()
        topic, keys = caption, list[str]()
        heads = _count_head_rows(grid.rows)
        above: list[Row] = []
        for index, row in enumerate(grid.rows):
            distinct = _distinct(row.cells)
            # A title, or the name of the rows under it.
            if len(distinct) == 1 and (len(row.cells) > 1 or index < heads):
                title = distinct[0][1].text
                self.out.block += 1
                self.out.paragraph(title, self._place(title, row.line), topic=caption)
                topic = topic if is_prose(title) else ", ".join(filter(None, [caption, shorten(title)]))
            elif index < heads:
                above.append(row)
                keys = _keys(above)
                self._place(" | ".join(cell.text for _, cell in distinct), row.line)
            else:
                self._row(row, distinct, keys, topic)

    def _row(self, row: Row, distinct: Sequence[tuple[int, Cell]], keys: Sequence[str], topic: str) -> None:
        text = " | ".join(cell.text for _, cell in distinct)
        start = at = self._place(text, row.line)
        fields = []
        for column, cell in distinct:
            fields.append(Field(at, at + len(cell.text), keys[column] if column < len(keys) else "", cell.text))
            at += len(cell.text) + len(" | ")
        if not keys and len(fields) == 2 and fields[1].value and not is_prose(fields[0].value):
            fields = [fields[1]._replace(key=shorten(fields[0].value.removesuffix(":")))]
        self.out.row(text, start, fields, topic)


def _distinct(cells: Sequence[Cell]) -> list[tuple[int, Cell]]:
    return [(column, cell) for column, cell in enumerate(cells) if not column or cell is not cells[column - 1]]


def _keys(rows: Sequence[Row]) -> list[str]:
    """Each column's heads from the top down, as in "Revenue 2024"."""
    columns = range(max(len(row.cells) for row in rows))
    stacks = (dict.fromkeys(row.cells[column].text for row in rows if column < len(row.cells)) for column in columns)
    return [shorten(one_line(" ".join(stack))) for stack in stacks]


def _count_head_rows(rows: Sequence[Row]) -> int:
    """How many rows at the top are titles and heads. Most tables do not mark them, so their content must tell."""
    first = next((index for index, row in enumerate(rows) if len(_distinct(row.cells)) > 1), len(rows))
    body = rows[first:]
    if len(body) < 2:
        return 0
    marked = 0
    while marked < min(_MOST_HEAD_ROWS, len(body) - 1) and _is_marked(body[marked]):
        marked += 1
    if marked:
        return first + marked
    top, second = body[0].cells, body[1].cells
    if any(is_prose(cell.text) or (_NUMBER.fullmatch(cell.text) and not _YEAR.fullmatch(cell.text)) for cell in top):
        return 0
    if len(top) == 2:  # Keys beside their values, unless a word stands over a column of numbers.
        numbers = all(_NUMBER.fullmatch(row.cells[-1].text) for row in body[1:] if row.cells)
        return first + 1 if numbers and not top[0].head and not _NUMBER.fullmatch(top[1].text) else 0
    has_subheads = len(body) > 2 and len(_distinct(top)) < len(_distinct(second))
    return first + 1 + has_subheads


def _is_marked(row: Row) -> bool:
    return len(_distinct(row.cells)) > 1 and all(cell.head or not cell.text for cell in row.cells)
