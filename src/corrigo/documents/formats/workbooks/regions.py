"""The tables and the lines of text on a sheet.

Blank rows and columns part tables from each other, but accounts also use them as spacing within one. So a gap parts
two tables only where what follows it has heads of its own.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from corrigo.documents.builder import plain
from corrigo.documents.formats.workbooks.book import Position, Sheet
from corrigo.documents.headers import is_amount, is_year

Region = Sequence[Position]
"""Filled cells, row by row."""

_SAMPLED_ROWS = 200


def regions(sheet: Sheet) -> Iterator[Region]:
    """In reading order. A region of one cell is a line of text."""
    for side in _side_by_side(sheet, sorted(sheet.cells)):
        for stacked in _stacked(sheet, side):
            # Tables may stand side by side under a wider one.
            parts = _side_by_side(sheet, stacked)
            yield from parts if len(parts) == 1 else (each for part in parts for each in _stacked(sheet, part))


def rows_of(region: Region) -> list[Region]:
    return [list(cells) for _, cells in groupby(region, lambda position: position[0])]


def holds_amount(sheet: Sheet, position: Position) -> bool:
    return is_amount(_text(sheet, position))


def blocks_of(sheet: Sheet, columns: Iterable[int]) -> list[list[int]]:
    """The columns in runs that no blank one parts."""
    blocks: list[list[int]] = []
    for column in sorted(columns):
        if not blocks or _has_gap(blocks[-1][-1], column, sheet.hidden_columns):
            blocks.append([])
        blocks[-1].append(column)
    return blocks


def _text(sheet: Sheet, position: Position) -> str:
    return plain(sheet.cells[position].content).strip()


def _has_words(sheet: Sheet, position: Position) -> bool:
    """A dash, or a currency sign in a cell of its own, has none."""
    return any(map(str.isalnum, _text(sheet, position)))


def _has_gap(before: int, after: int, hidden: set[int]) -> bool:
    return any(between not in hidden for between in range(before + 1, after))


def _is_heads(sheet: Sheet, row: Region) -> bool:
    texts = [_text(sheet, position) for position in row]
    return not any(map(is_amount, texts)) and (any(map(str.isalpha, "".join(texts[1:]))) or is_year(texts[-1]))


def _side_by_side(sheet: Sheet, region: Region) -> list[Region]:
    columns: dict[int, list[Position]] = {}
    for position in region:
        columns.setdefault(position[1], []).append(position)
    sides: list[list[Position]] = []
    rows: set[int] = set()
    rows_with_amounts: set[int] = set()
    width = 0
    for block in blocks_of(sheet, columns):
        cells = sorted(position for column in block for position in columns[column])
        own_rows, top = {row for row, _ in cells}, rows_of(cells)[0]
        # A table has labels beside its values. Values alone lean on the labels to their left.
        below = [each for each in columns[block[0]] if each[0] > top[0][0]]
        labels = [each for each in below if _has_words(sheet, each) and not holds_amount(sheet, each)]
        has_labels = len(block) > 1 and 2 * len(labels) > len(below)
        starts_lower = top[0][0] in rows_with_amounts and len(top) > 1 and _is_heads(sheet, top)
        lies_apart = 2 * len(own_rows & rows) < len(own_rows)
        if not sides or (width > 1 and (has_labels or starts_lower or lies_apart)):
            sides.append([])
            rows, rows_with_amounts, width = set(), set(), 0
        sides[-1] += cells
        rows |= own_rows
        rows_with_amounts.update(each[0] for column in block for each in _amounts_near_top(sheet, columns[column]))
        width += sum(any(_has_words(sheet, position) for position in columns[column]) for column in block)
    return [*map(sorted, sides)]


def _amounts_near_top(sheet: Sheet, column: Region) -> Iterator[Position]:
    return (position for position in column[:_SAMPLED_ROWS] if holds_amount(sheet, position))


def _stacked(sheet: Sheet, region: Region) -> Iterator[Region]:
    table: list[Region] = []
    lone: list[Region] = []
    """Rows of one cell since the table's last. What follows tells if they title a table, or a group of its rows."""
    has_amounts = parted = False
    margin = min(column for _, column in region)
    rows = rows_of(region)
    for above, row in pairwise([rows[0], *rows]):
        parted |= _has_gap(above[0][0], row[0][0], sheet.hidden_rows)
        goes_on = bool(table) and not (lone or parted) and (row[0][1] > table[0][0][1] or holds_amount(sheet, row[0]))
        if len(row) == 1 and not goes_on:
            lone.append(row)
            continue
        if not table or ((has_amounts or parted) and _opens_table(sheet, row, table, after_gap=parted)):
            # A cell right over the heads, and not at the margin, is a head over several of them.
            heads = (
                [lone.pop()]
                if lone and lone[-1][0][0] + 1 == row[0][0] and lone[-1][0][1] > max(margin, row[0][1] - 1)
                else []
            )
            yield from _ended(table, lone)
            table, lone, has_amounts = heads, [], False
        table += [*lone, row]
        lone, parted = [], False
        has_amounts = has_amounts or any(holds_amount(sheet, position) for position in row)
    yield from _ended(table, lone)


def _opens_table(sheet: Sheet, row: Region, table: Sequence[Region], *, after_gap: bool) -> bool:
    def is_bold(cells: Region) -> bool:
        return all(sheet.cells[position].style.bold for position in cells)

    if not after_gap:
        return is_bold(row) and not is_bold(table[-1]) and _is_heads(sheet, row)
    first, last = min(table[0][0][1], table[-1][0][1]), max(table[0][-1][1], table[-1][-1][1])
    if row[0][1] > last or row[-1][1] < first:
        return True
    if len(table) == 1:  # Heads, and a blank row under them.
        return _is_heads(sheet, row) and row[-1][1] > last
    if len(row) == 2 and row[-1][1] < last and min(map(len, table[-2:])) > 2 and _holds_pair(sheet, row):
        return True
    # Where heads are bold, plain words in the same columns are data.
    is_plain = is_bold(table[0]) and not is_bold(row) and (row[0][1], row[-1][1]) == (first, last)
    return not is_plain and _is_heads(sheet, row)


def _holds_pair(sheet: Sheet, row: Region) -> bool:
    """A key with its value next to it. Under a wide table that is not one more of its rows."""
    return row[0][1] + 1 == row[1][1] and not holds_amount(sheet, row[0])


def _ended(table: Sequence[Region], lone: Sequence[Region]) -> Iterator[Region]:
    if table:
        yield [position for row in table for position in row]
    yield from lone
