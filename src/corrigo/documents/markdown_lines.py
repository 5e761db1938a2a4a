"""The lines of a Markdown text, as markdown-it presents them inside the quotes and lists around them."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, overload

from corrigo.core.records import Span
from corrigo.documents.document import Cell

if TYPE_CHECKING:
    from markdown_it.rules_block import StateBlock

CODE_INDENT = 4

_CELL = re.compile(r"(?:[^|\\]++|\\.?)*+")
_FIXED_SPACE = re.compile(r"^([ \t>]*+(?:#{1,6}|[-+*]|\d{1,9}[.)]))\xa0", re.MULTILINE)
_BULLET = re.compile(r"^([ \t]*+)[•◦▪▫■□●○‣⁃∙·➢➤►▶✓✔][ \t\xa0]", re.MULTILINE)


def for_parsing(text: str) -> str:
    """As long as the text, with one kind of line end, bullet and space."""
    text = text.replace("\r\n", " \n")
    for odd, plain in ("\r\n", "\f\n", "\0 ", "\ufeff "):
        text = text.replace(odd, plain)
    if text.isascii():
        return text
    has_boxes = "☒" in text or "☑" in text
    text = _FIXED_SPACE.sub(r"\1 ", text) if "\xa0" in text else text
    return _BULLET.sub(lambda bullet: bullet[0] if has_boxes and "□" in bullet[0] else f"{bullet[1]}- ", text)


class Lines:
    def __init__(self, state: "StateBlock") -> None:
        self.state, self.text = state, state.src

    def own(self, line: int) -> Span:
        """The line without the marks of quotes and lists, and without the space around it."""
        state = self.state
        return self.trimmed(state.bMarks[line] + state.tShift[line], state.eMarks[line])

    def trimmed(self, start: int, end: int) -> Span:
        text = self.text[start:end].lstrip()
        return Span(end - len(text), end - len(text) + len(text.rstrip()))

    def filled(self, first: int, last: int) -> list[Span]:
        return [span for span in map(self.own, range(first, last)) if span.start < span.end]

    def whole(self, first: int, last: int) -> Span:
        ends = self.state.eMarks
        return Span(ends[first - 1] + 1 if first else 0, min(ends[last - 1] + 1, len(self.text)))

    def indent(self, line: int) -> int:
        """Beyond that of its list item. Less than 0 if the line is outside of it."""
        return self.state.sCount[line] - self.state.blkIndent

    def is_outside(self, line: int, end: int) -> bool:
        return line >= end or (self.indent(line) < 0 and not self.state.isEmpty(line))

    def line_of(self, offset: int, line: int) -> int:
        """The line, from `line` on, in which a stretch that ends at `offset` ends."""
        while self.state.eMarks[line] < offset:
            line += 1
        return line

    def end_of_indented(self, line: int, end: int, least: int = CODE_INDENT) -> int:
        last = line
        while line < end and ((empty := self.state.isEmpty(line)) or self.indent(line) >= least):
            line += 1
            last = last if empty else line
        return last

    def resume(self, line: int, offset: int) -> bool:
        """Let the line start at `offset`. Returns whether anything is left of it."""
        rest = self.trimmed(offset, self.state.eMarks[line])
        self.state.tShift[line] = rest.start - self.state.bMarks[line]
        self.state.sCount[line] = self.state.blkIndent
        return rest.start < rest.end


class PipeCells(Sequence[Cell]):
    """The cells of a row between `|`, found when they are asked for: a large table has millions."""

    __slots__ = ("_line", "_text")

    def __init__(self, text: str, line: Span) -> None:
        self._text, self._line = text, line

    def __iter__(self) -> Iterator[Cell]:
        text, end = self._text, self._line.end
        start = self._line.start + text.startswith("|", self._line.start)
        while start < end and (cell := _CELL.match(text, start, end)):
            left = cell.end() - len(cell[0].lstrip())
            yield Cell(left, left + len(cell[0].strip()))
            start = cell.end() + 1

    def __len__(self) -> int:
        return sum(1 for _ in self)

    @overload
    def __getitem__(self, index: int) -> Cell: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Cell]: ...
    def __getitem__(self, index: int | slice) -> Cell | Sequence[Cell]:
        return [*iter(self)][index]
