"""From the events of a streaming parser (text, the end of a paragraph, a new cell) to blocks and tables."""

import re
from dataclasses import dataclass, field
from typing import Literal

from corrigo.core.limits import Limit
from corrigo.documents.formats.extracted import Block, Cell, Grid, Row
from corrigo.documents.pieces import PARAGRAPH, one_line
from corrigo.documents.wrapping import runs_on

TABLE_NESTING = Limit(100, "tables inside one another", "Save its text as a .txt file.")
TABLE_CELLS = Limit(5_000_000, "table cells", "Save the table as CSV.")
TABLE_TEXT = Limit(200_000_000, "characters in its table cells", "Save the table as CSV.")

_SPACES = re.compile(r"[^\S\n]+")
_CITATION = re.compile(r"\[(?:\d{1,3}|[a-z]|edit|citation needed)\](?<![^\W\d]\[.\])|[\u00ad\u200b\ufeff]")
_MOST_BLOCKS_IN_A_CELL = 12


@dataclass
class _Table:
    line: int | None
    grid: Grid = field(default_factory=Grid)
    blocks: list[Block | Grid] = field(default_factory=list)
    """All of its content in order, in case the table only lays out the page."""
    is_layout: bool = False
    cell: Cell | None = None
    cell_from: int = 0
    outside: list[Block | Grid] = field(default_factory=list)
    """What is in no cell: its caption, and stray text."""
    hanging: dict[int, tuple[Cell, int]] = field(default_factory=dict)
    """By column, the cells that reach down from a row above, and the index of their last row."""


class Flow:
    def __init__(self, where: str) -> None:
        self.where = where
        self.kind: Literal["paragraph", "heading", "lines"] = "paragraph"
        self._blocks: list[Block | Grid] = []
        self._tables: list[_Table] = []
        self._parts: list[str] = []
        self._line: int | None = None
        self._broken = False
        self._cells = self._characters = 0

    def finish(self) -> list[Block | Grid]:
        self.end_paragraph()
        while self._tables:
            self.end_table()
        return self._blocks

    def text(self, text: str, line: int | None = None, *, raised: bool = False) -> None:
        PARAGRAPH.enforce(len(text), self.where)
        words = text.strip()
        if self._broken and words:
            self._broken = False
            last = "".join(self._parts[-8:]).strip()
            if last and self.kind == "paragraph" and not runs_on(last, words, None):
                self.end_paragraph()
        if not self._parts:
            if not words:
                return
            self._line = line and line + text.count("\n", 0, text.index(words[0]))
        elif raised and self._parts[-1][-1:].isdigit() and text.lstrip("-−")[:1].isdigit():
            self._parts.append("^")  # An exponent or a footnote's number is no part of the number before it.
        self._parts.append(text)

    def label(self) -> None:
        """Make the paragraph so far the key of the text that follows."""
        if self._parts:
            self._parts = ["".join(self._parts).rstrip().removesuffix(":"), ": "]

    def line_break(self) -> None:
        if self._parts:
            self._parts.append("\n" if self.kind == "lines" else " ")
            self._broken = True

    def end_paragraph(self) -> None:
        text = _CITATION.sub("", "".join(self._parts))
        self._parts, self._broken = [], False
        if text := (text if self.kind == "lines" else _SPACES.sub(" ", text)).strip():
            self._add(Block(text, self.kind, self._line))

    def start_table(self, line: int | None = None) -> None:
        self.end_paragraph()
        self._tables.append(_Table(line))
        TABLE_NESTING.enforce(len(self._tables), self.where)

    def start_row(self, line: int | None = None) -> None:
        self.end_cell()
        if self._tables:
            table = self._tables[-1]
            self._fill(table)
            table.grid.rows.append(Row([], line))

    def start_cell(self, *, head: bool = False, columns: int = 1, rows: int = 1, continues: bool = False) -> None:
        """`rows` is how a web page merges cells downward, and `continues` how Word does."""
        self.end_cell()
        if not self._tables:
            return
        table = self._tables[-1]
        if not table.grid.rows:
            self.start_row(table.line)
        self._fill(table)
        *_, above, row = [Row([]), *table.grid.rows[-2:]]
        column = len(row.cells)
        table.cell = above.cells[column] if continues and column < len(above.cells) else Cell("", head)
        table.cell_from = len(table.blocks)
        self._extend(row, table.cell, columns)
        if rows > 1:
            last = len(table.grid.rows) + rows - 2
            table.hanging.update(dict.fromkeys(range(column, column + columns), (table.cell, last)))

    def end_cell(self) -> None:
        self.end_paragraph()
        if not self._tables or (cell := (table := self._tables[-1]).cell) is None:
            return
        content = table.blocks[table.cell_from :]
        texts = [one_line(block.text) for block in content if isinstance(block, Block)]
        table.is_layout |= len(texts) < len(content) or len(texts) > _MOST_BLOCKS_IN_A_CELL
        pieces = [text if text[-1] in ".,;:!?" else f"{text}," for text in [cell.text, *texts][:-1] if text]
        cell.text = " ".join([*pieces, [cell.text, *texts][-1]])
        table.cell = None

    def end_table(self) -> None:
        self.end_cell()
        if not self._tables:
            return
        table = self._tables.pop()
        self._fill(table)
        table.grid.rows = [row for row in table.grid.rows if any(cell.text for cell in row.cells)]
        if table.is_layout or len(table.grid.rows) < 2 or all(len(row.cells) < 2 for row in table.grid.rows):
            content = _without_rows(table)
        else:
            table.grid.caption = " ".join(one_line(block.text) for block in table.outside if isinstance(block, Block))
            content = [*table.outside, table.grid]
        for block in content:
            self._add(block)

    def _add(self, block: Block | Grid) -> None:
        if not self._tables:
            self._blocks.append(block)
            return
        table = self._tables[-1]
        table.blocks.append(block)
        if table.cell is None:
            table.outside.append(block)

    def _fill(self, table: _Table) -> None:
        """Add the cells that reach into the last row from above, as far as the next free column."""
        if table.grid.rows:
            row, index = table.grid.rows[-1], len(table.grid.rows) - 1
            while (hanging := table.hanging.get(len(row.cells))) and hanging[1] >= index:
                self._extend(row, hanging[0], 1)

    def _extend(self, row: Row, cell: Cell, columns: int) -> None:
        # A merged cell is read again in each row, so a small file could make a huge text.
        self._cells += columns
        self._characters += len(cell.text)
        TABLE_CELLS.enforce(self._cells, self.where)
        TABLE_TEXT.enforce(self._characters, self.where)
        row.cells += [cell] * columns


def _without_rows(table: _Table) -> list[Block | Grid]:
    """A single row of short cells is still a row. Anything else is read as if there were no table."""
    rows = table.grid.rows
    if not table.is_layout and len(rows) == 1 and 1 < len(table.blocks) - len(table.outside) <= len(rows[0].cells):
        return [*table.outside, table.grid]
    return table.blocks


def span(value: str | None) -> int:
    """How many columns or rows a cell covers, from an attribute that may hold anything."""
    value = (value or "").strip()
    return min(max(int(value), 1), 1000) if value.isdecimal() and len(value) < 10 else 1
