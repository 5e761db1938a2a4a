"""The heads of a table without rules: which lines they are, and which columns each one stands over."""

from collections.abc import Sequence
from itertools import pairwise

from corrigo.documents.formats.grids import is_figure
from corrigo.documents.formats.pdf.aligned import NEXT_LINE, Row, step
from corrigo.documents.formats.pdf.cells import Cell, Column, covered
from corrigo.documents.formats.pdf.geometry import Box, Line
from corrigo.documents.formats.pdf.phrases import is_amount

_MOST_LINES = 10
_OFF_CENTRE = 1.2
"""In ems: how far a head may be from the middle of its columns, whose true edges do not show."""


def count_head_lines(rows: Sequence[Row], rules: Sequence[Box]) -> int:
    """0 where the layout does not tell. The content may still show the first row to be heads."""
    widest = max(rows, key=len)
    left = min(row[0].left for row in rows)
    labelled = [
        row[0].left < min(widest[0].right, left + 4 * row[0].size) or row[-1].right < widest[1].left - 4 * row[0].size
        for row in rows
    ]
    top = rows[: min(_MOST_LINES, len(rows) - 1)]
    count = next(
        (index for index, row in enumerate(top) if any(is_amount(p.text) for p in row[labelled[index] :])), None
    )
    has_amounts = count is not None or any(is_amount(phrase.text) for phrase in rows[len(top)][1:])
    count = len(top) if count is None else count
    seen_cells = seen_label = False
    for index, row in enumerate(rows[:count]):
        same_head = index and row[0].bold and rows[index - 1][0].bold and step(rows[index - 1], row) < NEXT_LINE
        if seen_cells and labelled[index] and (len(row) == 1 or (seen_label and not same_head)):
            is_corner = len(row) == 1 and index + 1 < count and not labelled[index + 1]
            if not is_corner and not (len(row) > 1 and _is_ruled_off(row, rows[index + 1], rules, left)):
                return index if has_amounts or rows[index - 1][-1].bold > row[-1].bold or index > 1 else 0
            if len(row) > 1 and index > 1 and _is_ruled_off(rows[index - 1], row, rules, left):
                return index
        seen_cells, seen_label = seen_cells or len(row) > 1, seen_label or labelled[index]
        if len(row) > 1 and _is_ruled_off(row, rows[index + 1], rules, left):
            return index + 1
    return count if has_amounts else 0


def _is_ruled_off(row: Row, below: Row, rules: Sequence[Box], left: float) -> bool:
    """By a rule across the whole table."""
    between = (rule for rule in rules if row[0].base < rule.top < below[0].base)
    return any(rule.left <= left + row[0].size and rule.right >= row[-1].right - row[0].size for rule in between)


def head_rows(rows: Sequence[Row], columns: Sequence[Column], rules: Sequence[Box]) -> list[list[Cell]]:
    """Each column's heads from the top down. The lines of a tall head are one cell."""
    stacks: list[list[Cell]] = [[] for _ in columns]
    extents = [Column(column.left, column.right) for column in columns]
    for row in reversed(rows):
        below = [" ".join(line.text for line in stack[0].lines) if stack else "" for stack in stacks]
        for phrase, span in zip(row, _spans(row, extents, below, rules), strict=True):
            stack = stacks[span.start]
            if stack and stack[0].columns == span:
                stack[0].lines.insert(sum(line.base == phrase.base for line in stack[0].lines), phrase)
            else:
                cell = Cell(span, [phrase])
                for index in span:
                    stacks[index].insert(0, cell)
            if len(span) == 1:
                extent = extents[span.start]
                extent.left, extent.right = min(extent.left, phrase.left), max(extent.right, phrase.right)
    depth = max(map(len, stacks))
    padded = [stack + [stack[-1] if stack else Cell(range(0))] * (depth - len(stack)) for stack in stacks]
    return [list(row) for row in zip(*padded, strict=True)]


def _spans(row: Row, columns: Sequence[Column], below: Sequence[str], rules: Sequence[Box]) -> list[range]:
    own = [covered(phrase, columns) for phrase in row]
    if not any(below):
        return [
            _only(phrase, span, columns)
            if len(row) >= len(columns) - 1
            else _underlined(phrase, row, columns, rules) or span
            for phrase, span in zip(row, own, strict=True)
        ]
    corner = own[0] == range(1) and len(row) > 1
    if groups := _repeated(below[1:], len(row) - corner):
        return [range(1)] * corner + groups
    spans: list[range] = []
    for index, phrase in enumerate(row):
        first = spans[-1].stop if spans else min(1, own[0].start)
        end = own[index + 1].start if index + 1 < len(row) else len(columns)
        free = range(min(first, own[index].start), max(end, own[index].stop))
        spans.append(_underlined(phrase, row, columns, rules) or _centred(phrase, own[index], free, columns, below))
    return spans


def _only(phrase: Line, span: range, columns: Sequence[Column]) -> range:
    best = max(span, key=lambda index: columns[index].overlap(phrase))
    return range(best, best + 1)


def _repeated(below: Sequence[str], count: int) -> list[range]:
    """Equal groups of columns, where the same heads recur under each, as in "2024 2023 2024 2023"."""
    width = len(below) // count
    if count < 2 or width < 2 or len(below) % count or not all(below) or len(set(below[:width])) < width:
        return []
    if any(a != b for a, b in zip(below, below[width:], strict=False)):
        return []
    return [range(start, end) for start, end in pairwise(range(1, len(below) + 2, width))]


def _underlined(phrase: Line, row: Row, columns: Sequence[Column], rules: Sequence[Box]) -> range | None:
    """The columns over which a head's own rule runs."""
    for rule in rules:
        if 0 < rule.top - phrase.base < phrase.size and [p for p in row if rule.left < p.middle < rule.right] == [
            phrase
        ]:
            under = [
                index for index, each in enumerate(columns) if rule.left < (each.left + each.right) / 2 < rule.right
            ]
            if under and under[0] > 0 and rule.width > phrase.right - phrase.left + phrase.size / 2:
                return range(under[0], under[-1] + 1)
    return None


def _centred(phrase: Line, own: range, free: range, columns: Sequence[Column], below: Sequence[str]) -> range:
    """The widest run of free columns in whose middle a head stands, unless it is the first line of a column's own."""
    if len(own) == 1:
        column = columns[own.start]
        offsets = (
            phrase.left - column.left,
            phrase.right - column.right,
            phrase.middle - (column.left + column.right) / 2,
        )
        is_aligned = min(map(abs, offsets)) < phrase.size / 2
        is_narrow = phrase.right - phrase.left < column.right - column.left + 2 * phrase.size
        if not own.start or (is_aligned and (is_narrow or not is_figure(below[own.start]))):
            return own
    runs = [range(a, b) for a in range(free.start, own.start + 1) for b in range(own.stop, free.stop + 1)]

    def error(run: range) -> float:
        return abs((columns[run.start].left + columns[run[-1]].right) / 2 - phrase.middle) / phrase.size

    near = [run for run in runs if error(run) < _OFF_CENTRE + len(run) / 4]
    return max(near, key=len) if near else min(runs, key=error)
