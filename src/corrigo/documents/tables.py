"""Read a table as a person does: each cell with its column's and its row's heads, its unit and its scale."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from corrigo.documents import measures
from corrigo.documents.boxes import read_cell
from corrigo.documents.document import Block, Cell, Document, Table
from corrigo.documents.headers import SAMPLE_ROWS, is_amount, is_figure, is_year, without_note
from corrigo.documents.measures import NO_MEASURE
from corrigo.documents.patterns import lazy
from corrigo.documents.pieces import is_prose, one_line, shorten
from corrigo.documents.seen import Seen
from corrigo.values.heads import Measure

_MOST_ROW_HEADS = 3
_DITTO = {'"', "〃", "″", "”", "ditto"}
_OPENING_SIGN = lazy(r"\(?(?:US)?[$€£¥₹]\(?")
_CLOSING_SIGN = lazy(r"\)?\s?%\)?|\)")
_CURRENCY_SIGN = lazy(r"[$€£¥₹]")
_NEGATIVE = lazy(r"[(−–—]")
_TOTAL = lazy(r"(?i)(?:grand |sub-?)?totals?\b")
_NOT_MEASURED = lazy(r"(?i)#|notes?|no\.?|nr\.?|refs?\.?|references?|pages?|id|rank|year|code")
_CENTS = 2
SHORT_LABEL = 3
"""Words. Such a label, as "Basic" or "Class A", needs the name of its group of rows to say what it is."""

CellReader = Callable[[Block, Cell], tuple[str, bool]]
"""A cell's text on one line, and whether that is in doubt."""


class Field(NamedTuple):
    """A cell that is not blank."""

    cell: Cell
    column: int
    value: str
    """With its sign, currency, scale and unit. A blank cell that repeats the one above it has that one's value."""
    column_heads: tuple[str, ...]
    """From the top down."""
    measure: Measure = NO_MEASURE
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
    cells: Sequence[Cell]
    texts: list[str]
    """A cell that is merged over columns is in the first, unless it is a head."""
    doubts: set[int]

    @property
    def is_title(self) -> bool:
        is_lone_head = self.block.kind == "head" and len(self.texts) > 2 and not any(self.texts[1:])
        return is_lone_head or (len(self.cells) > 1 and self.cells[0] is self.cells[-1])


def read(document: Document, blocks: Iterable[Block], read_text: CellReader | None = None) -> Iterator[Row]:
    """The rows of one table, from its `head` and `row` blocks."""
    rows = (_texts(block, read_text or partial(_as_seen, document)) for block in blocks)
    if sample := list(islice(rows, SAMPLE_ROWS)):
        yield from map(_Reader(sample).row, chain(sample, rows))


def keyed_field(cell: Cell) -> Field:
    """A value of a record, with the unit and scale that its key gives."""
    value, measure = cell.value or "", measures.of_row(cell.key) if cell.key else NO_MEASURE
    if not (measure and is_figure(value)):
        return Field(cell, 0, value, (cell.key,) if cell.key else ())
    return Field(cell, 0, measure.spell(value), (measures.without_scale(cell.key) or cell.key,), measure)


def _as_seen(document: Document, block: Block, cell: Cell) -> tuple[str, bool]:
    seen = Seen(document, [cell.at])
    return one_line(seen.text), seen.in_doubt(0, len(seen.text))


def _texts(block: Block, read_text: CellReader) -> _Texts:
    cells = [*iter(block.cells)]
    texts: list[str] = []
    doubts = set()
    for column, cell in enumerate(cells):
        if column and cell is cells[column - 1]:
            text = texts[-1] if block.kind == "head" else ""
        elif cell.value is not None:
            text = cell.value
        else:
            text, doubt = read_text(block, cell)
            if doubt:
                doubts.add(column)
        texts.append(text if text.isascii() else read_cell(text))
    if block.kind == "row":
        _join_signs(texts)
    return _Texts(block, cells, texts, doubts)


def _join_signs(texts: list[str]) -> None:
    """Accounts line up their figures by giving "$", ")" and "%" cells of their own."""
    for column, text in enumerate(texts):
        if not text or text[-1].isalnum():
            continue
        if _OPENING_SIGN.fullmatch(text) and column + 1 < len(texts) and is_figure(texts[column + 1]):
            texts[column], texts[column + 1] = "", text + texts[column + 1]
        elif _CLOSING_SIGN.fullmatch(text) and column > 1 and is_figure(texts[column - 1]):
            texts[column - 1], texts[column] = texts[column - 1] + text, ""


class _Column(NamedTuple):
    heads: tuple[str, ...] = ()
    measure: Measure = NO_MEASURE
    has_amounts: bool = False
    currency: Measure = NO_MEASURE
    """Accounts write it in a column's first row only."""
    decimals: int = 0
    """How many its largest figure has."""


class _Reader:
    def __init__(self, sample: Sequence[_Texts]) -> None:
        heads = [row.texts.copy() for row in sample if row.block.kind == "head" and not row.is_title]
        body = [row.texts for row in sample if row.block.kind == "row" and not row.is_title]
        table = sample[0].block.table or Table()
        self.measure, self.in_doubt = measures.of_table(table.note), table.note_in_doubt
        self.note = table.note
        for row in heads:
            self._take_note(row)
        for row in heads[:-1]:
            _spread(row)
        stacks, values = (list(zip_longest(*rows, fillvalue="")) for rows in (heads, body))
        self.columns = [_column(*both) for both in zip_longest(stacks, values, fillvalue=())]
        amounts = [index for index, column in enumerate(self.columns) if column.has_amounts]
        self.first_amount = amounts[0] if amounts else len(self.columns)
        self.has_amounts = any(amounts)
        self.stubs = min(max(self.first_amount, 1), _MOST_ROW_HEADS) if amounts else 1
        for corner in stacks[0] if stacks and self.first_amount else ():
            # It speaks for the whole table, but in "% change" only for some columns.
            measure = measures.of_row(shorten(corner))
            self._measure_all(corner, measure if measure.scale > 1 else measures.of_table(shorten(corner)))
        self.keyed = not any(map(any, heads)) and len(self.columns) == 2
        self.blanks = sum(not texts[0] for texts in body if texts)
        self.above: list[str] = []
        self.section, self.section_measure, self.section_rows = "", NO_MEASURE, 0

    def _take_note(self, heads: list[str]) -> None:
        """A row of heads that only says "(in thousands)" is for the whole table, whichever column holds it."""
        note = max(heads, default="")
        if note and {*heads} <= {"", note} and not measures.without_scale(shorten(note)):
            self._measure_all(note, measures.of_column(note))
            heads[:] = [""] * len(heads)

    def _measure_all(self, note: str, measure: Measure) -> None:
        if measure:
            self.measure, self.in_doubt = measure.over(NO_MEASURE if self.in_doubt else self.measure), False
            self.note = note

    def row(self, row: _Texts) -> Row:
        block, texts = row.block, row.texts
        filled = [column for column, text in enumerate(texts) if text]
        if row.is_title and filled:
            self._start_section(texts[0])
            return Row(block, [Field(row.cells[0], 0, texts[0], ())], is_title=True)
        if block.kind == "head" or not filled:
            # Some tables leave a blank row under each row, and a group has more than one.
            if self.section_rows > 1:
                self._start_section("")
            return Row(block, [])
        if len(filled) == 1 and self._names_section(texts[filled[0]], filled[0]):
            self._start_section(texts[filled[0]])
            return Row(block, self._fields(row, ""))
        if (repeated := self._repeat(texts, filled[0])) and self.blanks < 2:
            row.doubts.update(repeated)  # A single blank may just be a missing value.
        self.above = texts
        stubs = [text for text in texts[: self.stubs] if text and not (self.first_amount == 0 and is_amount(text))]
        label = shorten(stubs[-1]) if stubs else ""
        fields, sections = self._fields(row, label), (self.section,) if self.section else ()
        self.section_rows += 1
        if self.section and (not label or _TOTAL.match(label)):
            self._start_section("")
        if self.keyed and len(fields) == 2 and not is_prose(texts[0]):
            return Row(
                block, [fields[1]._replace(column_heads=(shorten(fields[0].value.removesuffix(":")),))], sections
            )
        return Row(block, fields, sections, len(stubs))

    def _names_section(self, text: str, column: int) -> bool:
        """Whether the only text in a row is about the rows below it."""
        if self.keyed or is_amount(text) or not self.has_amounts:
            return False
        return column == 0 or bool(measures.of_table(shorten(text)))

    def _start_section(self, title: str) -> None:
        title, self.section_rows = shorten(title), 0
        if title.isupper() and self.columns and " ".join(self.columns[0].heads).isupper() and self.has_amounts:
            # The corner named the first group of rows, as "ASSETS" does in a balance sheet.
            self.columns[0] = self.columns[0]._replace(heads=())
        measure = measures.of_table(title) or measures.of_row(title)
        self.section, self.section_measure = measures.without_scale(title).rstrip(": "), measure
        if measure.scale > 1 and not self.above:
            self._measure_all(title, measure)
            self.section_measure = NO_MEASURE

    def _repeat(self, texts: list[str], first: int) -> set[int]:
        """Blank heads on the left of another head repeat those above. Without that other head, the row is a total."""
        columns = {column for column, text in enumerate(texts[:_MOST_ROW_HEADS]) if text in _DITTO}
        is_head = 0 < first < min(max(self.stubs, 2), len(texts) - 1, self.first_amount)
        if is_head and not is_amount(texts[first]) and not _TOTAL.match(texts[first]):
            columns |= set(range(first))
        for column in columns:
            texts[column] = self.above[column] if column < len(self.above) else ""
        return columns

    def _fields(self, row: _Texts, label: str) -> list[Field]:
        own = measures.of_row(label)
        fields = []
        for index, text in enumerate(row.texts):
            if not text:
                continue
            column = self.columns[index] if index < len(self.columns) else _Column()
            if own.scale > 1 and text == label:
                text = measures.without_scale(text) or text
            field = Field(row.cells[index], index, text, column.heads, NO_MEASURE, index in row.doubts)
            may_change = (
                self.measure or column.measure or own or self.section_measure or self.in_doubt or _NEGATIVE.search(text)
            )
            if may_change and is_figure(without_note(text)) and not self._is_unmeasured(text, column):
                field = self._spelled(field, column, label, own)
            fields.append(field)
        return fields

    def _is_unmeasured(self, text: str, column: _Column) -> bool:
        if is_year(text.strip("()")) and (self.keyed or not column.has_amounts):
            return True
        return bool(column.heads and _NOT_MEASURED.fullmatch(column.heads[-1]))

    def _spelled(self, field: Field, column: _Column, label: str, own: Measure) -> Field:
        measure = self._measure(field, column, label, own)
        borrows_scale = measure is not None and measure.scale > max(own.scale, column.measure.scale)
        # Papers put a standard error in brackets, on a line of its own.
        is_aside = not label and field.value[0] == "(" and field.value[-1] == ")"
        may_lack_scale = not self.measure and not column.measure and bool(column.currency)
        doubt = is_aside or (
            "%" not in field.value and (measure is None or (self.in_doubt and (borrows_scale or may_lack_scale)))
        )
        if borrows_scale and _decimals(field.value) >= max(_CENTS, column.decimals + 1):
            # Whatever its head says, a figure with cents among whole thousands is a price or a ratio.
            measure, doubt = NO_MEASURE, True
        measure = measure or NO_MEASURE
        figure = without_note(field.value)
        value = measure.spell(figure) + field.value[len(figure) :]
        # A range or a fraction takes no scale.
        doubt |= measure.scale > 1 and value == field.value and is_amount(figure) and "%" not in value
        return field._replace(value=value, measure=measure, doubt=field.doubt or doubt)

    def _measure(self, field: Field, column: _Column, label: str, own: Measure) -> Measure | None:
        """The nearest head that gives a measure decides. None if it cannot be told."""
        if field.column == 0 or (column.measure.unit and column.measure.unit.name == "%"):
            return column.measure
        wider = column.measure.over(self.section_measure.over(self.measure))
        if own.scale > 1:
            return own.over(wider if wider.unit and wider.unit.is_money else NO_MEASURE)
        if own.unit and (not own.unit.is_money or own.rate):
            return own
        if wider.scale > 1:
            wider = wider.over(column.currency)
        kind = measures.kind_of(label) or (None if column.measure.scale > 1 else measures.kind_of(field.key))
        if not kind and label.count(" ") < SHORT_LABEL:
            kind = measures.kind_of(self.section)
        return measures.narrowed(own.over(wider), kind, field.value, self.note)


def _column(stack: Sequence[str], texts: Sequence[str]) -> _Column:
    heads = [shorten(head) for head in dict.fromkeys(stack) if head]
    measure = NO_MEASURE
    for head in heads:
        measure = measures.of_column(head).over(measure)
    filled = [text for text in texts if text]
    sign = next(filter(None, (_CURRENCY_SIGN.search(text) for text in filled if is_figure(text))), None)
    return _Column(
        tuple(filter(None, map(measures.without_scale, heads))),
        measure,
        2 * sum(map(is_amount, filled)) > len(filled),
        measures.of_column(sign[0]) if sign else NO_MEASURE,
        _decimals(max(filter(is_figure, filled), key=_whole_digits, default="")),
    )


def _decimals(figure: str) -> int:
    return sum(map(str.isdigit, figure.partition(".")[2]))


def _whole_digits(figure: str) -> int:
    return sum(map(str.isdigit, figure.partition(".")[0]))


def _spread(heads: list[str]) -> None:
    """A head that was merged over columns is saved in the first of them, or else in their middle."""
    filled = [column for column in range(1, len(heads)) if heads[column]]
    width, rest = divmod(len(heads) - 1, len(filled) or 1)
    if width > 2 and not rest and filled == [1 + group * width + width // 2 for group in range(len(filled))]:
        heads[1:] = [heads[column] for column in filled for _ in range(width)] or heads[1:]
    for column in range(2, len(heads)):
        heads[column] = heads[column] or heads[column - 1]
