"""CSV and TSV: each row read with its column heads."""

import re
from collections.abc import Sequence
from itertools import chain, islice, zip_longest

from corrigo.documents.delimited import Row, Table, is_units, read_table
from corrigo.documents.formats.keys import humanise
from corrigo.documents.formats.notation import Notation, notations
from corrigo.documents.formats.passages import Field, Passages
from corrigo.documents.formats.rewriting import Rewritten
from corrigo.documents.pieces import enforce_lines, one_line, shorten
from corrigo.documents.source import Source

_DOUBLED_QUOTE = re.compile('""')
_AMOUNT = re.compile(r"[-+$€£]?(?!(?:19|20)\d\d$)\d[\d.,]*%?")
_SAMPLED_CELLS = 20_000


def read(text: str, name: str) -> list[Source]:
    enforce_lines(text, name)
    table = read_table(text, name)
    out = Passages(name)
    titles, rows = list(table.titles), table.rows()
    above = titles.pop() if titles and _groups_columns(titles[-1], table.header) else None
    for title in titles:
        _add(out, table, title, [], "", [])
    caption = shorten(one_line(" ".join(titles[0].cells))) if titles else ""
    first = list(islice(rows, 2))
    if not first or (not above and _is_data(table.header, first[0])):
        first, keys = [*filter(None, [above]), table.header, *first], []
    else:
        units = first.pop(0) if len(first) == 2 and is_units(first[0].cells, [first[1].cells]) else None
        keys = _keys(table.header, above, units)
    width = len(table.header.cells) or 1
    first += islice(rows, _SAMPLED_CELLS // width)
    columns = notations(first, width, table.layout.separator, name)
    for row in chain(first, rows):
        _add(out, table, row, keys, caption, columns)
    return [Source(name, text, out.all)]


def _groups_columns(row: Row, header: Row) -> bool:
    """A spreadsheet saves a head that was merged over columns in the first of them."""
    return row.line + 1 == header.line and len(row.cells) == len(header.cells) and any(row.cells[2:])


def _keys(header: Row, above: Row | None, units: Row | None) -> list[str]:
    groups: list[str] = []
    for cell in above.cells if above else ():
        groups.append(cell or (groups[-1] if groups else ""))
    columns = zip_longest(groups, header.cells, units.cells if units else (), fillvalue="")
    return [
        shorten(one_line(f"{group} {humanise(head)}" + (f" ({unit})" if (unit := cell.strip("-()[]")) else "")))
        for group, head, cell in columns
    ]


def _is_data(header: Row, following: Row) -> bool:
    """A file without heads has amounts in its first row wherever the second has them."""
    amounts = [[bool(_AMOUNT.fullmatch(cell)) for cell in row.cells] for row in (header, following)]
    return any(amounts[0]) and amounts[0] == amounts[1]


def _add(out: Passages, table: Table, row: Row, keys: list[str], caption: str, columns: Sequence[Notation]) -> None:
    values = [*map(one_line, row.cells)]
    values[: len(columns)] = map(Notation.respell, columns, values)
    fields = [
        Field(start, end, keys[column] if column < len(keys) else "", value)
        for column, (value, (start, end)) in enumerate(zip(values, table.spans(row), strict=True))
    ]
    out.row(table.text[row.start : row.end], row.start, fields, caption, _unquote)


def _unquote(text: str) -> Rewritten:
    return Rewritten(text, _DOUBLED_QUOTE, lambda _: '"')
