"""Which rows at the top of a table are its heads. Most files do not say, so the content must tell."""

from collections.abc import Sequence
from typing import NamedTuple

from corrigo.documents.measures import of_column, of_table
from corrigo.documents.patterns import lazy
from corrigo.documents.pieces import is_prose

SAMPLE_ROWS = 50
"""How many rows at the top decide what a table's rows and columns are."""

_MOST_HEAD_ROWS = 4
_FIGURE = lazy(r"(?:[A-Z]{2,3}(?=[$ ]))?[^\w#]{0,4}\d[\d.,:/'’\s%)€–-]*")
_AMOUNT = lazy(rf"{_FIGURE.pattern}(?:(?<=\s)[^\W\d][^\s\d]{{0,11}}|[a-zµ°]{{1,2}})?")
_YEAR = lazy(r"(?:1[89]|20)\d\d")
_PERIOD = lazy(r"(?:1[89]|20)\d\d(?:[-–/]\d\d(?:\d\d)?)?(?:\s?\(\d\)|\s\S{0,3}[$€£¥₹%]\S{0,4})?")
_DATE = lazy(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{2,4}")
_UNIT = lazy(r"\D{1,12}[23]?\)?|\W{0,4}000s?\W?")


class Shown(NamedTuple):
    """A cell, as far as its role can be told from it."""

    text: str
    head: bool = False
    """The file marks it as one."""
    merged: int | None = None
    """The columns that one cell covers share this number."""


def is_figure(cell: str) -> bool:
    """Digits and signs alone: a number, an amount of money, a date or a time."""
    return _FIGURE.fullmatch(cell) is not None


def is_year(cell: str) -> bool:
    return _YEAR.fullmatch(cell) is not None


def is_amount(cell: str) -> bool:
    """A figure, perhaps with its unit, that could not head a column as a year or a date can."""
    return bool(_AMOUNT.fullmatch(cell)) and not _PERIOD.fullmatch(cell) and not _DATE.fullmatch(cell)


def is_data(top: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether a first row is like the rows below it, so that the table has no heads.

    Years and dates may head columns, but not columns of years or dates.
    """
    if not below or not top or not top[0]:
        return False
    columns = [[row[index] for row in below if index < len(row) and row[index]] for index in range(len(top))]
    pairs = [(cell, column) for cell, column in zip(top, columns, strict=True) if cell and column]
    if len(top) == 2 and len(pairs) == 2 and _are_keys(top, columns):
        return True
    if any(not _AMOUNT.fullmatch(cell) and all(map(is_figure, column)) for cell, column in pairs):
        return False
    return any(
        is_figure(cell) and is_figure(column[0]) and is_amount(cell) >= any(map(is_amount, column))
        for cell, column in pairs
    )


def is_units(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Short words or signs over columns of figures, and nothing over the other columns."""
    numeric = [all(map(is_figure, filter(None, column))) and any(column) for column in zip(*below, strict=False)]
    said = [(cell, is_numeric) for cell, is_numeric in zip(cells, numeric, strict=False) if cell]
    return not all(numeric) and all(is_numeric and _UNIT.fullmatch(cell) for cell, is_numeric in said)


def count_head_rows(rows: Sequence[Sequence[Shown]], *, usual: bool = False) -> int:
    """How many of a table's first rows are titles and heads. `usual` is for a format in which tables have heads."""
    first = next((index for index, row in enumerate(rows) if not _is_title(row)), 0 if usual else len(rows))
    body = rows[first:]
    if len(body) < 2:
        return 0
    texts = [[cell.text.strip() for cell in row] for row in body]
    most = min(_MOST_HEAD_ROWS, len(body) - 1)
    count = next((index for index in range(most) if not _is_marked(body[index])), most)
    if not count:
        if is_data(texts[0], texts[1:]) if usual and not first else not _looks_like_heads(body[0], texts):
            return 0
        has_subheads = len(body) > 2 and _width(body[0]) < _width(body[1]) and not any(map(_is_sum, texts[1]))
        count = 1 + has_subheads
    while count < most and _goes_on(texts[:count], texts[count], texts[count + 1 :]):
        count += 1
    return first + count


def _is_title(row: Sequence[Shown]) -> bool:
    """One cell across the table, or words in the first cell alone."""
    return _width(row) == 1 or (len(row) > 2 and bool(row[0].text) and not any(cell.text for cell in row[1:]))


def _is_sum(cell: str) -> bool:
    """An amount, and not the "$000" or "m2" of a unit."""
    return is_amount(cell) and not _UNIT.fullmatch(cell)


def _are_keys(top: Sequence[str], columns: Sequence[Sequence[str]]) -> bool:
    """Heads down the left: beside words stand values of several kinds, and the top one is a value too."""
    keys, values = columns
    amounts = sum(bool(_AMOUNT.fullmatch(value)) for value in values)
    mixed = 0 < amounts <= len(values) * 2 // 3 and not any(map(is_figure, keys))
    return (is_amount(top[1]) and not is_figure(top[0]) and is_figure(top[1])) or (mixed and is_figure(top[1]))


def _looks_like_heads(top: Sequence[Shown], texts: Sequence[Sequence[str]]) -> bool:
    cells, *below = texts
    if any(map(is_prose, cells)) or is_data(cells, below):
        return False
    if any(is_figure(cell) and is_amount(cell) for cell in cells) and cells[0]:
        return False
    if len(cells) == 2:  # Keys beside their values, unless a head stands over a column of figures.
        return all(is_figure(row[-1]) for row in below if row) and not top[0].head
    return True


def _goes_on(heads: Sequence[Sequence[str]], row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether a row under the heads is more of them: years, units or a note, over columns of amounts."""
    if not any(map(any, heads)):
        return not is_data(row, below) and len(row) > 2 and not any(map(is_amount, row))
    if not any(row[1:]) or any(map(_is_sum, row)):
        return False
    has_gaps = not all(any(head[column : column + 1] != [""] for head in heads) for column in range(1, len(row)))
    gives_units = all(of_column(cell) for cell in row[1:] if cell)
    if row[0] and not (gives_units or of_table(row[0]) or (has_gaps and not any(head[0] for head in heads if head))):
        return False
    over = [[each[column] for each in below if column < len(each) and each[column]] for column in range(len(row))]
    said = [column for cell, column in zip(row[1:], over[1:], strict=True) if cell and column]
    return 2 * sum(2 * sum(map(is_amount, column)) > len(column) for column in said) > len(said)


def _width(row: Sequence[Shown]) -> int:
    return sum(
        not column or cell.merged is None or cell.merged != row[column - 1].merged for column, cell in enumerate(row)
    )


def _is_marked(row: Sequence[Shown]) -> bool:
    return _width(row) > 1 and all(cell.head or not cell.text for cell in row)
