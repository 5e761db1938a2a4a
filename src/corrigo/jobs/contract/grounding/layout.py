"""How the input is laid out: its passages, the keys and column heads over its values, its clauses and its lists."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, NamedTuple

from corrigo.core.errors import UsageError
from corrigo.core.records import Span

if TYPE_CHECKING:
    from corrigo.documents.source import Passage

SAME_CLAUSE, SAME_PASSAGE, SAME_LINE, SAME_PARAGRAPH, APART = range(5)

QUOTED = re.compile(r'("[^"]*")')
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_PARAGRAPH_END = re.compile(r"\n[ \t\r]*\n|\}")
_CLAUSE_END = re.compile(r"[;|\t]|,(?!\d)|(?<=\w{3})[.!?](?=\s)|\n(?![a-z])|\b(?:and|but|while|whereas)\b| {2,}")
_KEY_WORDS = r"[^\W\d][\w'’/#()%.&-]{0,30}+(?: [\w'’/#()%.&-]{1,30}+){0,4}+"
_KEY = re.compile(
    rf"(?:^[ \t]*+(?:[-*•] )?|(?<=  )|(?<=\t)|(?<=[;|,.] ))[*_]*+({_KEY_WORDS})[*_]*+ ?:[*_]*+[ \t]++"
    # Accounts set a figure off from its name by space alone.
    rf"|^[ \t]*+({_KEY_WORDS})(?: {{2,}}+|\t++)(?=[-($€£¥\d])",
    re.MULTILINE,
)
_VALUE_END = re.compile(r"[\r\n;|\t]| {2}|(?<=[\w)]{3})\. |\Z")
# Reading the input as a document costs more than all look-ups, and most short inputs have no table.
_MAY_HAVE_TABLE = re.compile(r"[|\t]|\S {2,}+\S|\" ?:")
_ALIGNED = re.compile(r"(?:^[ |]*+\S[^\n]*?\S(?: {2,}+| \| )\S[^\n]*+(?:\n|\Z)(?:[-=_+| ]++\r?\n)?){3,}+", re.MULTILINE)
_PRICED = re.compile(r"(?:^[^\n]*?\S(?: {2,}+|\t)[-$€£¥]*+\d[\d.,]*+[ \r]*+(?:\n|\Z)){2,}+", re.MULTILINE)
_DIGITS = re.compile(r"\d+")
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_WHOLE_LINE = re.compile(r"[^\r\n]+")
_CHUNK = re.compile(r"[^\s|]++(?: [^\s|]++)*+")
_HAS_WORDS = re.compile(r"\b(?!and\b)\w")
_FIRST_LINES = 5


class Cell(NamedTuple):
    """A value under a key or a column's head."""

    at: Span
    key: str
    row: int | None = None
    """The cells of one row of a table, or of one record, share this number."""


class Listing(NamedTuple):
    """The rows of a table, the items of a list, or the parts of a key's value."""

    members: Sequence[Span]
    heading: str
    inline: bool = False


class Layout:
    def __init__(self, text: str) -> None:
        self.text = text
        self._scopes: dict[Span, tuple[object, ...]] = {}

    @cached_property
    def delimiter(self) -> str | None:
        """Of a CSV file. Prose has a space after its commas, and not the same number of them on each line."""
        lines = [QUOTED.sub("", line) for line in self.text[:5000].strip().splitlines()[:_FIRST_LINES]]
        if len(lines) < 2 or ", " in lines[0] or "; " in lines[0] or lines[0].startswith(("{", "[")):
            return None
        return next(
            (mark for mark in ";," if mark in lines[0] and len({line.count(mark) for line in lines}) == 1), None
        )

    @cached_property
    def passages(self) -> Sequence["Passage"]:
        from corrigo.documents.formats import csv_tables, read_text
        from corrigo.documents.source import Passage
        from corrigo.documents.sourcing import source_of

        with suppress(UsageError):
            if self.delimiter:
                sources = [*map(source_of, csv_tables.read(self.text, "input"))]
            else:
                sources = read_text(self.text, "input")
            # Offsets into a text that was read out of markup would mean nothing in the input.
            if len(sources) == 1 and sources[0].text == self.text and sources[0].passages:
                return sorted(sources[0].passages, key=lambda passage: passage.start)
        return [Passage(*line.span(), line[0]) for line in _LINE.finditer(self.text)]

    def passage_number(self, at: Span) -> int:
        """Of the passage that holds the place, or else of the one before it."""
        return max(0, bisect_right(self._passage_starts, at.start) - 1)

    def passage(self, at: Span) -> Span:
        """The sentence or row that holds the place."""
        if self.passages and (one := self.passages[self.passage_number(at)]).start <= at.start < one.end:
            return Span(one.start, max(one.end, at.end))
        return _between(self._line_ends, at, len(self.text))

    def clause(self, at: Span) -> Span:
        return _between(self._clause_ends, at, len(self.text))

    def clauses(self, within: Span) -> list[Span]:
        ends = self._clause_ends
        edges = [within.start, *ends[bisect_right(ends, within.start) : bisect_right(ends, within.end - 1)], within.end]
        return [Span(*pair) for pair in pairwise(edges) if _HAS_WORDS.search(self.text, *pair)]

    def scopes(self, at: Span) -> tuple[object, ...]:
        """What holds the place, from its clause outwards. All of a table's row counts as one clause, and alone."""
        if at not in self._scopes:
            self._scopes[at] = self._find_scopes(at)
        return self._scopes[at]

    def _find_scopes(self, at: Span) -> tuple[object, ...]:
        if (cell := self.cell(at)) and cell.row is not None:
            return (("row", cell.row),) * APART
        ends = self._clause_ends, self._passage_starts, self._line_ends, self._paragraph_ends
        return tuple(bisect_right(edges, at.start) for edges in ends)

    @cached_property
    def cells(self) -> Sequence[Cell]:
        """In order."""
        in_rows = [cell for row in self.rows.values() for cell in row]
        taken = {bisect_right(self._line_ends, cell.at.start) for cell in in_rows}
        keyed = [
            cell for cell in self._keyed() if not taken or bisect_right(self._line_ends, cell.at.start) not in taken
        ]
        return sorted([*in_rows, *keyed], key=lambda cell: cell.at.start)

    def cell(self, at: Span) -> Cell | None:
        number = bisect_right(self._cell_starts, at.end - 1) - 1
        return self.cells[number] if number >= 0 and self.cells[number].at.overlaps(at) else None

    @cached_property
    def rows(self) -> dict[int, list[Cell]]:
        rows: dict[int, list[Cell]] = {}
        if not (self.delimiter or _MAY_HAVE_TABLE.search(self.text)):
            return rows
        for passage in self.passages:
            done = passage.start
            for cell in passage.cells:
                at = self._find_cell(passage.text[cell.start : cell.end], done, passage.end)
                if at and cell.column_heads:
                    done = at.end
                    rows.setdefault(passage.block, []).append(Cell(at, cell.column_heads[-1]))
        found = [row for row in rows.values() if len(row) > 1]
        lines = {bisect_right(self._line_ends, cell.at.start) for row in found for cell in row}
        found += [row for row in self._ragged() if bisect_right(self._line_ends, row[0].at.start) not in lines]
        found.sort(key=lambda row: row[0].at.start)
        return {number: [cell._replace(row=number) for cell in row] for number, row in enumerate(found)}

    def _find_cell(self, reading: str, start: int, end: int) -> Span | None:
        """A cell as it reads may have its column's unit and scale worked in, and its figure written our way."""
        for written in (reading, reading.partition(" (")[0]):  # A filed name is also read the other way round.
            if written and (at := self.text.find(written, start, end)) >= 0:
                return Span(at, at + len(written))
        digits = "".join(_DIGITS.findall(reading))
        figures = _FIGURE.finditer(self.text, start, end) if digits else ()
        return next((Span(*one.span()) for one in figures if "".join(_DIGITS.findall(one[0])) == digits), None)

    def _ragged(self) -> Iterator[list[Cell]]:
        """The rows of a plain table with blank cells or no figures, which a document takes for lines of text."""
        for table in _ALIGNED.finditer(self.text):
            top, *lines = _WHOLE_LINE.finditer(self.text, *table.span())
            heads = [*_CHUNK.finditer(top[0])]
            if any(re.search(r"[\d:]", head[0]) for head in heads):
                continue
            for line in lines:
                chunks = [*_CHUNK.finditer(line[0])]
                is_full = len(chunks) == len(heads)
                over = heads if is_full else [min(heads, key=partial(_offset, chunk)) for chunk in chunks]
                if any(map(str.isalnum, line[0])) and (is_full or "|" not in line[0]):
                    starts = [line.start() + chunk.start() for chunk in chunks]
                    yield [
                        Cell(Span(at, at + len(chunk[0])), head[0])
                        for at, chunk, head in zip(starts, chunks, over, strict=True)
                    ]

    @cached_property
    def listings(self) -> Sequence[Listing]:
        return [*self._tables(), *self._bulleted(), *self._priced(), *self._inline()]

    def _tables(self) -> Iterator[Listing]:
        for _, run in groupby(self.rows.values(), key=lambda row: row[0].key):
            members = [Span(row[0].at.start, row[-1].at.end) for row in run]
            yield Listing(members, self._heading(members[0]))

    def _bulleted(self) -> Iterator[Listing]:
        from corrigo.documents.wrapping import has_bullet

        members: list[Span] = []
        depth = 0
        for line in _LINE.finditer(self.text):
            indent = line.start() - self.text.rfind("\n", 0, line.start()) - 1
            if members and indent > depth:
                members[-1] = Span(members[-1].start, line.end())
            elif has_bullet(line[0]):
                members.append(Span(*line.span()))
                depth = indent
            elif members:
                yield Listing(members, self._heading(members[0]))
                members = []
        if members:
            yield Listing(members, self._heading(members[0]))

    def _priced(self) -> Iterator[Listing]:
        """Lines that each end in a figure, as on a receipt."""
        for run in _PRICED.finditer(self.text):
            members = [Span(*line.span()) for line in _LINE.finditer(self.text, *run.span())]
            if not ((cell := self.cell(members[-1])) and cell.row is not None):
                yield Listing(members, "")

    def _inline(self) -> Iterator[Listing]:
        for cell in self.cells:
            if cell.row is None:
                # A comma within brackets does not part two items.
                bare = re.sub(r"\([^()]*\)", lambda aside: "_" * len(aside[0]), cell.at.of(self.text))
                parts = [part.span(1) for part in re.finditer(r"\s*(?:and )?((?:[^,]|,\d)*[^,\s])", bare)]
                yield Listing([Span(cell.at.start + a, cell.at.start + b) for a, b in parts], cell.key, inline=True)

    def _heading(self, at: Span) -> str:
        setting = self.passages[self.passage_number(Span(at.end - 1, at.end))].setting
        return setting.caption or setting.lead_in or next(reversed(setting.headings), "")

    def _keyed(self) -> Iterator[Cell]:
        keys = [*_KEY.finditer(self.text), None]
        for key, following in pairwise(keys):
            limit = following.start() if following else len(self.text)
            if key and (end := _VALUE_END.search(self.text, key.end(), limit)) and end.start() > key.end():
                yield Cell(Span(key.end(), end.start()), (key[1] or key[2]).rpartition(". ")[2])

    @cached_property
    def _passage_starts(self) -> list[int]:
        return [passage.start for passage in self.passages]

    @cached_property
    def _cell_starts(self) -> list[int]:
        return [cell.at.start for cell in self.cells]

    @cached_property
    def _clause_ends(self) -> list[int]:
        return [match.end() for match in _CLAUSE_END.finditer(self.text)]

    @cached_property
    def _line_ends(self) -> list[int]:
        return [match.end() for match in re.finditer("\n", self.text)]

    @cached_property
    def _paragraph_ends(self) -> list[int]:
        return [match.end() for match in _PARAGRAPH_END.finditer(self.text)]


def _offset(a: re.Match[str], b: re.Match[str]) -> int:
    """A column may be set flush left or flush right."""
    return min(abs(a.start() - b.start()), abs(a.end() - b.end()))


def _between(edges: Sequence[int], at: Span, length: int) -> Span:
    first, last = bisect_right(edges, at.start), bisect_right(edges, at.end - 1)
    return Span(edges[first - 1] if first else 0, edges[last] if last < len(edges) else length)
