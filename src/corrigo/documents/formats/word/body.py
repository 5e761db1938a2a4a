"""A walk through one part of a Word file: its paragraphs, lists, tables and text boxes."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from corrigo.documents.document import Item
from corrigo.documents.formats.flow import Flow, span
from corrigo.documents.formats.grids import is_marker
from corrigo.documents.formats.outline import Part
from corrigo.documents.formats.word.package import Element, child, is_on, name_of, number, value
from corrigo.documents.formats.word.runs import BREAK, TAB, UNSHOWN, Piece, Runs, is_placeholder
from corrigo.documents.formats.word.styles import ParagraphStyle, Styles
from corrigo.documents.pieces import is_prose, one_line


class _Paragraph(NamedTuple):
    style: ParagraphStyle
    pieces: list[Piece]


class Body:
    def __init__(self, name: str, styles: Styles, *, has_headings: bool = True) -> None:
        self.title = ""
        self._flow, self._runs, self._styles = Flow(name), Runs(styles), styles
        self._has_headings = has_headings
        self._items: list[tuple[int, Item]] = []

    def read(self, root: Element) -> list[Part]:
        self._blocks(root, on_white=child(root, "background") is None)
        return self._flow.finish()

    def _blocks(self, element: Element, *, on_white: bool) -> None:
        for is_table, group in groupby(_within(element, "p", "tbl"), lambda each: name_of(each) == "tbl"):
            if is_table:
                for table in group:
                    self._table(table)
                continue
            for columns, paragraphs in groupby(self._paragraphs(group, on_white=on_white), _count_tabbed_cells):
                lines = list(paragraphs)
                if columns and len(lines) > 1 and not self._flow.in_table:
                    self._tabbed_table(lines)
                else:
                    for paragraph in lines:
                        self._paragraph(paragraph)

    def _paragraphs(self, elements: Iterator[Element], *, on_white: bool) -> Iterator[_Paragraph]:
        """A paragraph whose mark was deleted runs on into the next."""
        pieces: list[Piece] = []
        for element in elements:
            properties = child(element, "pPr")
            style = self._styles.of_paragraph(properties)
            pieces += self._runs.pieces(element, style, on_white=on_white)
            if child(properties, "rPr", "del") is None:
                yield _Paragraph(style, pieces)
                pieces = []
        if pieces:
            yield _Paragraph(style, pieces)

    def _paragraph(self, paragraph: _Paragraph) -> None:
        flow, style = self._flow, paragraph.style
        if style.name == "title" and not self.title:
            self.title = one_line("".join(piece.text for piece in paragraph.pieces if not piece.type.mark))
        # A title stands above the headings of the first level.
        level = 1 if style.name == "title" else style.level + bool(style.level and self.title)
        flow.level = level if self._has_headings else 0
        flow.item = None if level else self._item(style.depth)
        flow.indent(style.indent)
        self._write(paragraph.pieces)
        flow.end_paragraph()
        flow.level, flow.item = 0, None
        self._text_boxes(paragraph)

    def _write(self, pieces: Sequence[Piece]) -> None:
        for piece in pieces:
            if piece.text == BREAK:
                self._flow.line_break()
            elif piece.text:
                self._flow.text(piece.text, piece.type)

    def _text_boxes(self, paragraph: _Paragraph) -> None:
        for piece in paragraph.pieces:
            if name_of(piece.element) == "txbxContent":
                self._blocks(piece.element, on_white=False)

    def _item(self, depth: int | None) -> Item | None:
        while self._items and (depth is None or self._items[-1][0] >= depth):
            self._items.pop()
        if depth is None:
            return None
        self._items.append((depth, Item(self._items[-1][1] if self._items else None)))
        return self._items[-1][1]

    def _table(self, table: Element) -> None:
        flow = self._flow
        flow.start_table()
        for row in _within(table, "tr"):
            own = child(row, "trPr")
            if child(own, "del") is not None:
                continue
            flow.start_row()
            if number(child(own, "gridBefore")) > 0:
                flow.start_cell(columns=span(value(child(own, "gridBefore"))))
            for cell in _within(row, "tc"):
                properties = child(cell, "tcPr")
                merge = child(properties, "vMerge")
                continues = merge is not None and value(merge) != "restart"
                columns = span(value(child(properties, "gridSpan")))
                flow.start_cell(head=is_on(child(own, "tblHeader")), columns=columns, continues=continues)
                if not continues:  # Word does not show what such a cell holds.
                    self._blocks(cell, on_white=False)
        flow.end_table()

    def _tabbed_table(self, lines: Sequence[_Paragraph]) -> None:
        self._flow.start_table()
        for line in lines:
            self._flow.start_row()
            for cell in _tabbed_cells(line.pieces):
                self._flow.start_cell()
                self._write(cell)
        self._flow.end_table()
        for line in lines:
            self._text_boxes(line)


def _within(element: Element, *names: str) -> Iterator[Element]:
    """Its children of these names, and those that content controls and the like wrap."""
    for each in element:
        if (name := name_of(each)) in names:
            yield each
        elif name not in UNSHOWN and not (is_placeholder(each) and "p" in names):
            yield from _within(each, *names)


def _tabbed_cells(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """Several tabs in a row are one gap."""
    cells: list[list[Piece]] = [[]]
    for piece in pieces:
        if piece.text != TAB:
            cells[-1].append(piece)
        elif len(cells) == 1 or any(each.text.strip() for each in cells[-1]):
            cells.append([])
    return cells if any(piece.text.strip() for piece in cells[-1]) else cells[:-1]


def _count_tabbed_cells(paragraph: _Paragraph) -> int:
    """0 unless it may be a row of a table that was typed with tabs."""
    style = paragraph.style
    if style.level or style.name.startswith("toc") or all(piece.text != TAB for piece in paragraph.pieces):
        return 0
    texts = ["".join(piece.text for piece in cell).strip() for cell in _tabbed_cells(paragraph.pieces)]
    filled = list(filter(None, texts))
    return len(texts) if len(filled) > 1 and not is_marker(filled[0]) and not any(map(is_prose, filled)) else 0
