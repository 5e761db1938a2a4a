"""From the events of a walk through a web page or a Word file (text, a paragraph's end, a cell) to its parts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from corrigo.core.limits import Limit
from corrigo.documents.builder import GridCell, GridRow, Marked, plain
from corrigo.documents.document import Item, Mark
from corrigo.documents.formats.grids import is_marker, parts_of, tidied
from corrigo.documents.formats.outline import Grid, Look, Paragraph, Part
from corrigo.documents.formats.symbols import lowered
from corrigo.documents.pieces import PARAGRAPH, one_line
from corrigo.documents.wrapping import runs_on

TABLE_NESTING = Limit(100, "tables inside one another", "Save its text as a .txt file.")
TABLE_CELLS = Limit(5_000_000, "table cells", "Save the table as CSV.")
TABLE_TEXT = Limit(200_000_000, "characters in its table cells", "Save the table as CSV.")

_SPACES = re.compile(r"[^\S\n]+")
_STAND_IN = re.compile(r"[^._\n]{1,20}")
"""A word or two, and no file's name."""
_MOST_BLOCKS_IN_A_CELL = 12
"""With more, the table only lays out the page."""
_SPACE_WIDTH = 4
_WIDEST_SPAN = 1000
"""As in browsers."""


class Type(NamedTuple):
    """How a stretch of text is set."""

    mark: Mark | None = None
    lowered: bool = False
    look: Look | None = None


@dataclass
class _Table:
    rows: list[tuple[list[GridCell], int | None]] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    """All of its content in order, in case the table only lays out the page."""
    outside: list[Part] = field(default_factory=list)
    """What is in no cell: its caption, and stray text."""
    is_layout: bool = False
    cell: GridCell | None = None
    cell_from: int = 0
    stand_in: str = ""
    indents: dict[GridCell, float] = field(default_factory=dict)
    """Of the labels of its rows."""
    hanging: dict[int, tuple[GridCell, int]] = field(default_factory=dict)
    """By column, the cells that reach down from a row above, and the index of their last row."""


class Flow:
    """`level`, `item` and `preformatted` apply to the paragraph that is being gathered when it ends."""

    def __init__(self, where: str) -> None:
        self.where = where
        self.level = 0
        self.item: Item | None = None
        self.preformatted = False
        self._parts: list[Part] = []
        self._tables: list[_Table] = []
        self._pieces: list[tuple[Mark | None, str]] = []
        self._look: Look | None = None
        self._line: int | None = None
        self._broken = False
        self._cells = self._characters = 0

    @property
    def in_table(self) -> bool:
        return bool(self._tables)

    def finish(self) -> list[Part]:
        self.end_paragraph()
        while self._tables:
            self.end_table()
        return self._parts

    def text(self, text: str, set_in: Type, line: int | None = None) -> None:
        PARAGRAPH.enforce(len(text), self.where)
        if self._tables and not self._pieces:
            self.indent(_SPACE_WIDTH * text[: len(text) - len(text.lstrip())].count("\xa0"))
        if not (words := text.strip()):
            self._pieces += [(None, text)] if self._pieces else []
            return
        if self._broken and not (self.level or self.preformatted or runs_on(self._ending(), words, None)):
            self.end_paragraph()
        self._broken = False
        start = text.index(words[0])
        if not self._pieces:
            self._line = line and line + text.count("\n", 0, start)
        if set_in.lowered and not start:
            words = lowered(words, after=self._pieces[-1][1] if self._pieces else "")
        elif set_in.look and not set_in.mark and any(map(str.isalnum, words)):
            self._look = _plainer(self._look or set_in.look, set_in.look)
        self._pieces += [(None, text[:start])] if start else []
        self._pieces.append((set_in.mark, words))
        self._pieces += [(None, text[start + len(words) :])] if start + len(words) < len(text) else []

    def _ending(self) -> str:
        return "".join(text for _, text in self._pieces[-16:]).strip() or "."

    def label(self) -> None:
        """Make the paragraph so far the key of the text that follows."""
        if self._pieces:
            while not self._pieces[-1][1].strip():
                self._pieces.pop()
            self._pieces.append((None, " " if self._pieces[-1][1].endswith(":") else ": "))

    def line_break(self) -> None:
        if self._pieces:
            self._pieces.append((None, "\n" if self.preformatted else " "))
            self._broken = True

    def end_paragraph(self) -> None:
        if not self._pieces:
            return
        runs = [(mark, "".join(text for _, text in run)) for mark, run in groupby(self._pieces, lambda piece: piece[0])]
        runs[0] = runs[0][0], runs[0][1].lstrip()
        runs[-1] = runs[-1][0], runs[-1][1].rstrip()
        if not self.preformatted:
            runs = [(mark, _SPACES.sub(" ", text)) for mark, text in runs]
        content = [Marked(text, mark) if mark else text for mark, text in runs if text]
        paragraph = Paragraph(content, self._line, self.level, self._look, self.item, self.preformatted)
        self._pieces, self._look, self._broken = [], None, False
        self.add(paragraph)

    def add(self, part: Part) -> None:
        if not self._tables:
            self._parts.append(part)
            return
        table = self._tables[-1]
        table.parts.append(part)
        if table.cell is None:
            table.outside.append(part)

    def start_table(self) -> None:
        self.end_paragraph()
        self._tables.append(_Table())
        TABLE_NESTING.enforce(len(self._tables), self.where)

    def start_row(self, line: int | None = None) -> None:
        self.end_cell()
        if self._tables:
            self._fill(self._tables[-1])
            self._tables[-1].rows.append(([], line))

    def start_cell(self, *, head: bool = False, columns: int = 1, rows: int = 1, continues: bool = False) -> None:
        """`rows` is how a web page merges cells downward, and `continues` how Word does."""
        self.end_cell()
        if not self._tables:
            return
        table = self._tables[-1]
        if not table.rows:
            self.start_row()
        self._fill(table)
        row, above = table.rows[-1][0], table.rows[-2][0] if len(table.rows) > 1 else []
        column = len(row)
        table.cell = above[column] if continues and column < len(above) else GridCell("", head)
        table.cell_from, table.stand_in = len(table.parts), ""
        self._extend(row, table.cell, columns)
        if rows > 1:
            last = len(table.rows) + rows - 2
            table.hanging.update(dict.fromkeys(range(column, column + columns), (table.cell, last)))

    def indent(self, length: float) -> None:
        """The text of the cell that has begun starts so much farther to the right."""
        table = self._tables[-1] if length and self._tables else None
        if table and table.cell and not self._pieces and len(table.parts) == table.cell_from:
            table.indents[table.cell] = table.indents.get(table.cell, 0) + length

    def stand_in(self, text: str) -> None:
        """What the cell says if it shows only a picture, such as a tick."""
        if self._tables and _STAND_IN.fullmatch(text.strip()):
            self._tables[-1].stand_in = self._tables[-1].stand_in or text.strip()

    def end_cell(self) -> None:
        self.end_paragraph()
        if not self._tables or (cell := (table := self._tables[-1]).cell) is None:
            return
        content = table.parts[table.cell_from :]
        paragraphs = [part for part in content if isinstance(part, Paragraph) and part.content]
        table.is_layout |= any(isinstance(part, Grid) for part in content) or len(content) > _MOST_BLOCKS_IN_A_CELL
        if not table.is_layout:
            for paragraph in paragraphs:
                _append(cell, paragraph)
            cell.content = cell.content or table.stand_in
        table.cell = None

    def end_table(self) -> None:
        self.end_cell()
        if not self._tables:
            return
        table = self._tables.pop()
        self._fill(table)
        for part in table.parts if table.is_layout else _as_it_looks(table):
            self.add(part)

    def _fill(self, table: _Table) -> None:
        """Add the cells that reach into the last row from above, as far as the next free column."""
        if table.rows and table.hanging:
            row, index = table.rows[-1][0], len(table.rows) - 1
            while (hanging := table.hanging.get(len(row))) and hanging[1] >= index:
                self._extend(row, hanging[0], 1)

    def _extend(self, row: list[GridCell], cell: GridCell, columns: int) -> None:
        # A merged cell is read again in each row, so a small file could make a huge text.
        self._cells += columns
        self._characters += len(plain(cell.content))
        TABLE_CELLS.enforce(self._cells, self.where)
        TABLE_TEXT.enforce(self._characters, self.where)
        row += [cell] * columns


def _plainer(one: Look, other: Look) -> Look:
    return one if one == other else Look(min(one.size, other.size), one.bold and other.bold, one.centred)


def _append(cell: GridCell, paragraph: Paragraph) -> None:
    """The lines of a head, or of a sentence, run on. Other lines are a list."""
    if not cell.content:
        cell.content = paragraph.content
        return
    before, text, look = plain(cell.content).strip(), plain(paragraph.content).strip(), paragraph.look
    is_head = (cell.head or (look and (look.bold or look.centred))) and not (before[-1].isdigit() and text[0].isdigit())
    runs = is_head or before[-1] in ".,;:!?" or text[0] == "(" or runs_on(before, text, None)
    cell.content = [*parts_of(cell.content), " " if runs and not paragraph.item else ", ", *parts_of(paragraph.content)]


def _as_it_looks(table: _Table) -> Sequence[Part]:
    """Tables also hang the marks of lists and footnotes, and the numbers of headings."""
    rows = tidied([GridRow(cells, line) for cells, line in table.rows], table.indents)
    filled = [[cell for cell, _ in groupby(row.cells) if cell.content] for row in rows]
    if all(len(cells) < 2 for cells in filled):
        return table.parts
    looks = [part.look for part in table.parts if isinstance(part, Paragraph)]
    if len(rows) == 1 and len(filled[0]) == 2 and all(look and look.bold for look in looks):
        return [*table.outside, Paragraph(_in_one_line(filled[0]), rows[0].line, look=looks[0])]
    if all(len(cells) == 2 and is_marker(cells[0].content) for cells in filled if cells):
        lines = [(_in_one_line(cells), row.line) for row, cells in zip(rows, filled, strict=True) if cells]
        return [*table.outside, *(Paragraph(content, line, item=Item(None)) for content, line in lines)]
    caption = " ".join(one_line(plain(part.content)) for part in table.outside if isinstance(part, Paragraph))
    for part in table.outside:
        if isinstance(part, Paragraph):
            part.look = None
    return [*table.outside, Grid(rows, caption)]


def _in_one_line(cells: Sequence[GridCell]) -> list[str | Marked]:
    first, second = ([part for part in parts_of(cell.content) if isinstance(part, str | Marked)] for cell in cells)
    is_bullet = len(plain(first)) == 1 and isinstance(first[0], str) and not plain(first).isalnum()
    return second if is_bullet and plain(first) not in "☐☑☒" else [*first, " ", *second]


def span(value: str | None) -> int:
    """How many columns or rows a cell covers, from an attribute that may hold anything."""
    value = (value or "").strip()
    return min(max(int(value), 1), _WIDEST_SPAN) if value.isdecimal() and len(value) < 10 else 1
