"""A table as it looks, where its file has more cells than the eye sees.

Financial statements keep each "$" and ")" in a cell of its own, and space their columns with empty ones.
"""

import re
from collections.abc import Sequence
from itertools import groupby

from corrigo.documents.builder import Content, GridCell, GridRow, Marked, NewPage, plain

BEFORE_FIGURE = re.compile(r"\(?(?:[A-Z]{0,2}\$|[€£¥₹₩])\s?\(?|\(")
AFTER_FIGURE = re.compile(r"\)\s?%?|%\s?\)?")
BULLET = re.compile(r"[•◦▪▫■‣●○◆❖➢➤►▸·∙\ue000-\uf8ff*–—-]|o")
NUMBERING = re.compile(r"\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})\)|(?:\d{1,3}|[a-zA-Z]|[ivxIVX]{1,4})\.|\[\d{1,3}\]")
BOX = re.compile("[☐☑☒]")

_FIGURE = re.compile(
    r"[(+−–-]?\s?(?:[A-Z]{0,2}\$|[€£¥₹₩])?\s?[(+−–-]?\s?\.?\d[\d.,\s]*+[)%]{0,2}\s?[%x*]?|\$?\s?[—–-]{1,2}\s?%?"
)


def parts_of(content: Content) -> list[str | Marked | NewPage]:
    return [content] if isinstance(content, str) else list(content)


def is_figure(text: str) -> bool:
    """A number with its signs, or the dash that stands for none."""
    return _FIGURE.fullmatch(text) is not None


def is_marker(content: Content) -> bool:
    """Of a list's item or a footnote."""
    text = _unraised(content)
    return not text or any(pattern.fullmatch(text) for pattern in (BULLET, NUMBERING, BOX))


def tidied(rows: Sequence[GridRow]) -> list[GridRow]:
    """With each sign in its figure's cell, without the columns that then add nothing, and with blank rows only
    where they part groups of rows."""
    for row in rows:
        _join_signs(row.cells)
    columns: list[set[GridCell]] = [set() for _ in range(max((len(row.cells) for row in rows), default=0))]
    for row in rows:
        for column, cell in zip(columns, row.cells, strict=False):
            if cell.content:
                column.add(cell)
    kept: list[int] = []
    for index, column in enumerate(columns):
        if kept and columns[kept[-1]] < column:
            kept[-1] = index
        elif column and not (kept and column <= columns[kept[-1]]):
            kept.append(index)
    narrowed = [
        GridRow([row.cells[index] for index in kept[: len(row.cells)] if index < len(row.cells)], row.line)
        for row in rows
    ]
    for index, row in enumerate(narrowed):  # A title may be given no span.
        if len(row.cells) != 1:
            break
        narrowed[index] = GridRow([row.cells[0]] * len(kept), row.line)
    return _with_fewer_blanks(narrowed)


def _with_fewer_blanks(rows: Sequence[GridRow]) -> list[GridRow]:
    found: list[GridRow] = []
    parts_groups = False
    for row in rows:
        filled = [cell for cell in row.cells if cell.content]
        if not filled:
            last = [cell for cell in found[-1].cells if cell.content] if found else []
            parts_groups = len(found) > 2 and len(last) > 1 and last[0] is found[-1].cells[0] is not last[-1]
            continue
        found += [blank_row(len(row.cells), row.line), row] if parts_groups else [row]
        parts_groups = False
    return found


def blank_row(width: int, line: int | None = None) -> GridRow:
    return GridRow([GridCell("") for _ in range(width)], line)


def _join_signs(row: Sequence[GridCell]) -> None:
    last, before = None, ""
    for cell, _ in groupby(row):
        if not cell.content:
            continue
        text = _unraised(cell.content)
        if last and BEFORE_FIGURE.fullmatch(before) and is_figure(text):
            cell.content, last.content = [*parts_of(last.content), *parts_of(cell.content)], ""
        elif last and (not text or AFTER_FIGURE.fullmatch(text)) and is_figure(before):
            last.content, cell.content = [*parts_of(last.content), *parts_of(cell.content)], ""
            continue
        last, before = cell, text


def _unraised(content: Content) -> str:
    parts = [part for part in parts_of(content) if not (isinstance(part, Marked) and part.mark == "raised")]
    return plain(parts).strip()
