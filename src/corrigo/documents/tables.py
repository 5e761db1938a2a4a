"""Read a table as a person does: each cell with its column's and its row's heads, its unit and its scale."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from corrigo.documents import measures
from corrigo.documents.boxes import read_cell
from corrigo.documents.document import Block, Cell, Document
from corrigo.documents.headers import SAMPLE_ROWS, is_amount, is_figure, is_year
from corrigo.documents.measures import NO_MEASURE, Measure, Spelling
from corrigo.documents.pieces import is_prose, one_line, shorten
from corrigo.documents.seen import Seen

_MOST_ROW_HEADS = 3
_DITTO = {'"', "〃", "″", "”", "ditto"}
_OPENING_SIGN = re.compile(r"\(?(?:US)?[$€£¥₹]\(?")
_CLOSING_SIGN = re.compile(r"\)?\s?%\)?|\)")
_TOTAL = re.compile(r"(?i)(?:grand |sub-?)?totals?\b")
_NOT_MEASURED = re.compile(r"(?i)#|notes?|no\.?|nr\.?|refs?\.?|references?|pages?|id|rank|year|code")


class Field(NamedTuple):
    """A cell that is not blank."""

    cell: Cell
    column: int
    value: str
    """With its sign, currency, scale and unit. A blank cell that repeats the one above it has that one's value."""
    column_heads: tuple[str, ...]
    """From the top down."""
    measure: Measure = NO_MEASURE
    spelling: Spelling | None = None
    """How `value` comes from the cell's own text, where the two differ."""
    doubt: bool = False

    @property
    def key(self) -> str:
        return " ".join(self.column_heads)

    @property
    def reading(self) -> str:
        return f"{' '.join(self.column_heads)}: {self.value}" if self.column_heads else self.value


class Row(NamedTuple):
    block: Block
    fields: Sequence[Field]
    """None, for a row of heads."""
    sections: tuple[str, ...] = ()
    """The row above that names a group of rows, such as "Current assets"."""
    stubs: int = 0
    """How many of the fields, from the left, are the row's heads."""
    is_title: bool = False
    """It is one cell across the whole table."""


class _Texts(NamedTuple):
    block: Block
    cells: list[str]
    """A cell that is merged over columns is in the first, unless it is a head."""
    doubts: frozenset[int]


def read(document: Document, blocks: Iterable[Block]) -> Iterator[Row]:
    """The rows of one table, from its `head` and `row` blocks."""
    rows = (_texts(document, block) for block in blocks)
    sample = list(islice(rows, SAMPLE_ROWS))
    if sample:
        reader = _Reader(sample)
        yield from map(reader.row, chain(sample, rows))


def _texts(document: Document, block: Block) -> _Texts:
    cells: list[str] = []
    doubts: list[int] = []
    last = None
    for cell in block.cells:
        if cell is last:
            text = cells[-1] if block.kind == "head" else ""
        elif cell.value is not None:
            text = cell.value
        else:
            seen = Seen(document, [cell.at])
            text = one_line(seen.text)
            if seen.in_doubt(0, len(seen.text)):
                doubts.append(len(cells))
        cells.append(text if text.isascii() and text[:1] != "[" else read_cell(text))
        last = cell
    if block.kind == "row":
        _join_signs(cells)
    return _Texts(block, cells, frozenset(doubts))


def _join_signs(cells: list[str]) -> None:
    """Accounts line up their figures by giving "$", ")" and "%" cells of their own."""
    for column, text in enumerate(cells):
        if not 0 < len(text) < 5 or text[-1].isalnum():
            continue
        if _OPENING_SIGN.fullmatch(text) and column + 1 < len(cells) and is_figure(cells[column + 1]):
            cells[column], cells[column + 1] = "", text + cells[column + 1]
        elif _CLOSING_SIGN.fullmatch(text) and column > 1 and is_figure(cells[column - 1]):
            cells[column - 1], cells[column] = cells[column - 1] + text, ""


def _is_title(block: Block) -> bool:
    cells = block.cells
    return len(cells) > 1 and cells[0] is cells[-1]


class _Reader:
    def __init__(self, sample: Sequence[_Texts]) -> None:
        heads = [row for row in sample if row.block.kind == "head" and not _is_title(row.block)]
        body = [row.cells for row in sample if row.block.kind == "row" and not _is_title(row.block)]
        columns = [[cell for cell in column if cell] for column in zip_longest(*body, fillvalue="")]
        self.amounts = [2 * sum(map(is_amount, column)) > len(column) for column in columns]
        self.years = [all(map(is_year, column)) for column in columns]
        self.currencies = [next(filter(None, map(measures.currency_of, column)), "") for column in columns]
        self.stubs = min(self.amounts.index(True, 1), _MOST_ROW_HEADS) if any(self.amounts[1:]) else 1
        self.keyed = not any(any(row.cells) for row in heads) and len(columns) == 2
        self.gaps = sum(not cells[0] for cells in body if cells)
        table = sample[0].block.table
        self.measure = table.measure if table else NO_MEASURE
        self.heads: list[tuple[str, ...]] = []
        self.measures: list[Measure] = []
        self._take_heads([row.cells for row in heads])
        self.above: list[str] = []
        self.section, self.section_measure = "", NO_MEASURE

    def _take_heads(self, rows: list[list[str]]) -> None:
        for row in rows[:-1]:
            _spread(row)
        for column, stack in enumerate(zip_longest(*rows, fillvalue="")):
            read = [measures.read_head(shorten(head)) for head in dict.fromkeys(stack) if head]
            self.heads.append(tuple(head for head, _ in read if head))
            own = next((measure for _, measure in reversed(read) if measure != NO_MEASURE), NO_MEASURE)
            # A note in the corner, or alone in its row of heads, is for the whole table.
            alone = any(row[column : column + 1] == [text] and _is_note(row, text) for row in rows for text in stack)
            if own != NO_MEASURE and (alone or (column == 0 and not any(self.amounts[:1]))):
                self.measure, own = own._replace(currency=own.currency or self.measure.currency), NO_MEASURE
            self.measures.append(own)

    def row(self, texts: _Texts) -> Row:
        block, cells, doubts = texts
        filled = [column for column, text in enumerate(cells) if text]
        if _is_title(block) and filled:
            self._start_section(cells[0], whole=block.kind == "head")
            return Row(block, [Field(block.cells[0], 0, cells[0], ())], is_title=True)
        if block.kind == "head":
            return Row(block, [])
        if not filled:
            self.section, self.section_measure = "", NO_MEASURE
            return Row(block, [])
        if len(filled) == 1 and self._names_section(cells[filled[0]], filled[0]):
            self._start_section(cells[filled[0]], whole=not self.above)
            return Row(block, self._fields(block, cells, doubts, "", NO_MEASURE))
        if (repeated := self._repeat(cells, filled[0])) and self.gaps < 2:
            doubts |= repeated  # A single blank may just be a missing value.
        self.above = cells
        stubs = [text for text in cells[: self.stubs] if text and not is_amount(text)]
        label, own = measures.read_head(shorten(stubs[-1])) if stubs else ("", NO_MEASURE)
        if own.scale and label:
            cells = [label if text == stubs[-1] else text for text in cells]
        fields = self._fields(block, cells, doubts, label, own)
        row = Row(block, fields, (self.section,) if self.section else (), len(stubs))
        if self.keyed and len(fields) == 2 and not is_prose(cells[0]):
            key = shorten(cells[0].removesuffix(":"))
            row = row._replace(fields=[fields[1]._replace(column_heads=(key,))], stubs=0)
        if _TOTAL.match(label):
            self.section, self.section_measure = "", NO_MEASURE
        return row

    def _names_section(self, text: str, column: int) -> bool:
        """Whether the only text in a row is about the rows below it."""
        if self.keyed or is_amount(text) or not any(self.amounts[1:]):
            return False
        return column == 0 or measures.read_note(text) != NO_MEASURE

    def _start_section(self, title: str, *, whole: bool) -> None:
        name, measure = measures.read_head(shorten(title))
        if whole and not name:
            self.measure = measure
        elif whole and measure.scale:
            self.measure, self.section = measure, name.rstrip(":")
        else:
            self.section, self.section_measure = name.rstrip(":"), measure

    def _repeat(self, cells: list[str], first: int) -> set[int]:
        """Blank heads on the left of another head repeat those above. Without that other head, the row is a total."""
        columns = {column for column, text in enumerate(cells[:_MOST_ROW_HEADS]) if text in _DITTO}
        is_head = first < min(max(self.stubs, 2), len(cells) - 1) and not any(self.amounts[: first + 1])
        if first and is_head and not is_amount(cells[first]) and not _TOTAL.match(cells[first]):
            columns |= set(range(first))
        for column in columns:
            cells[column] = self.above[column] if column < len(self.above) else ""
        return columns

    def _fields(self, block: Block, cells: list[str], doubts: frozenset[int], label: str, own: Measure) -> list[Field]:
        fields = []
        for column, (cell, text) in enumerate(zip(block.cells, cells, strict=True)):
            if not text:
                continue
            heads = self.heads[column] if column < len(self.heads) else ()
            field = Field(cell, column, text, heads, doubt=column in doubts)
            if not text[-1].isalpha() and measures.is_bare(text) and not (heads and _NOT_MEASURED.fullmatch(heads[-1])):
                field = self._spelled(field, label, own, unnamed=not cells[0])
            fields.append(field)
        return fields

    def _spelled(self, field: Field, label: str, own: Measure, *, unnamed: bool) -> Field:
        text, column = field.value, field.column
        if is_year(text.strip("()")) and (self.keyed or not any(self.amounts[column : column + 1])):
            return field
        measure = self._measure(field, label, own)
        if not (spelling := measures.spell(text, measure)):
            return field
        value = spelling.before + text[spelling.start : spelling.end] + spelling.after
        # Papers put a standard error in brackets, on a line of its own.
        doubt = field.doubt or spelling.doubt or (unnamed and text[0] == "(")
        return field._replace(value=value, measure=measure, spelling=spelling, doubt=doubt)

    def _measure(self, field: Field, label: str, own: Measure) -> Measure:
        """The nearest head that gives a measure decides, but a scale never reaches a percentage."""
        column = self.measures[field.column] if field.column < len(self.measures) else NO_MEASURE
        if field.column == 0:
            return column
        if column.unit == "%" or own.unit or own.scale:
            return column if column.unit == "%" else own._replace(currency=own.currency or column.currency)
        wider = [measure for measure in (column, self.section_measure, self.measure) if measure != NO_MEASURE]
        if not wider:
            return own
        measure = wider[0]
        if not measure.unit:
            measure = next((each for each in wider if each.scale), measure)
            # Accounts write the currency in a column's first row only.
            currencies = [own.currency, *(each.currency for each in wider), *self.currencies[field.column :][:1]]
            measure = measure._replace(currency=next(filter(None, currencies), ""))
        heads = [] if column.scale else field.column_heads
        measure = measures.narrowed(measure, " ".join([*heads, label]), field.value)
        return measures.narrowed(measure, self.section, field.value) if len(label.split()) < 4 else measure


def _spread(heads: list[str]) -> None:
    """A head that was merged over columns is saved in the first of them."""
    for column in range(2, len(heads)):
        heads[column] = heads[column] or heads[column - 1]


def _is_note(row: Sequence[str], text: str) -> bool:
    return bool(text) and {*row} <= {"", text} and not measures.read_head(shorten(text))[0]
