"""Read a table's row with its column heads: "Dam: Harlow; Opened: 1961"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from corrigo.core.records import Edit, Span
from corrigo.documents import sentences
from corrigo.documents.citations import Citation
from corrigo.documents.document import Block, Document
from corrigo.documents.markup import Markup
from corrigo.documents.prose import Prose
from corrigo.documents.reading import Reading, read
from corrigo.documents.removal import remove_block, remove_sentence

_MAX_CELLS = 4
_MAX_WORDS = 24
_MAX_BORROWED = 200
_EMPTY = re.compile(r"[-–—?.…\s]*")
_ABOUT_SOURCES = re.compile(r"(?i)sources?|references?|refs?\.?|citations?|links?|urls?")
_COUNTER = re.compile(r"(?i)#|no\.?|nr\.?|")


@dataclass(frozen=True)
class RowPart:
    """As much of a row as makes one statement."""

    prose: Prose
    citations: tuple[Citation, ...]
    removal: Edit | None


@dataclass(frozen=True)
class _Cell:
    head: str
    prose: Prose
    citations: Sequence[Citation]
    removal: Edit | None = None
    """Set if this is one sentence of several in its cell."""


def cells_of(page: Document, row: Block) -> list[Reading]:
    return [read(page, [cell.at], in_table=True, in_html=row.in_html) for cell in row.cells]


def row_parts(page: Document, row: Block, heads: Sequence[str]) -> Iterator[RowPart]:
    """The row as one statement or, if it is wide or wordy, as several that share its subject."""
    cells: list[_Cell] = []
    shared: list[Citation] = []
    for column, reading in enumerate(cells_of(page, row)):
        head, text = heads[column][:_MAX_BORROWED] if column < len(heads) else "", reading.prose.text
        counter = column == 0 and head and _COUNTER.fullmatch(head) and text.isdigit()
        if counter or _EMPTY.fullmatch(text) or (cells and reading.citations and _ABOUT_SOURCES.fullmatch(head)):
            shared += reading.citations
        else:
            cells += _sentences(head, reading) if cells else [_Cell(head, reading.prose, reading.citations)]
    if not cells:
        return
    groups = _groups(cells)
    pieces = sorted({id(cell.prose.markup): cell.prose.markup for cell in cells}.values(), key=lambda m: m.start)
    markup = Markup(
        page.text, row.at.start, page.source(row.lines), [p for m in pieces for p in m.pieces], True, row.in_html
    )
    subject = cells[0]
    for group in groups:
        borrows = group[0] is not subject
        parts: list[Prose | str] = [_label(subject) + subject.prose.text[:_MAX_BORROWED]] if borrows else []
        for cell in group:
            parts += ["; " * bool(parts) + _label(cell), cell.prose]
        own = [citation for cell in group for citation in cell.citations]
        citations = (*(subject.citations if borrows else ())[:20], *own, *shared[:20])
        removal = remove_block(page.text, row) if len(groups) == 1 else _emptied(page.text, group, subject)
        yield RowPart(Prose.join(parts, markup), citations, removal)


def _label(cell: _Cell) -> str:
    return f"{cell.head.rstrip(':')}: " if cell.head else ""


def _sentences(head: str, reading: Reading) -> Iterator[_Cell]:
    prose = reading.prose
    spans = sentences.split(prose.text) if len(prose.text.split()) > _MAX_WORDS else []
    if len(spans) < 2:
        yield _Cell(head, prose, reading.citations)
        return
    for span, citations in zip(spans, reading.share_citations(spans), strict=True):
        yield _Cell(head, prose.cut(span.start, span.end), citations, remove_sentence(prose, span))


def _groups(cells: list[_Cell]) -> list[list[_Cell]]:
    """The subject never stands alone, and a sentence out of a longer cell shares its group with nothing else."""
    groups = [cells[:2]]
    for cell in cells[2:]:
        last = groups[-1]
        words = sum(len(member.prose.text.split()) for member in (*last, cell))
        room = _MAX_CELLS - (len(groups) > 1)
        if len(last) < room and words <= _MAX_WORDS and not cell.removal and not last[-1].removal:
            last.append(cell)
        else:
            groups.append([cell])
    return groups


def _emptied(draft: str, group: list[_Cell], subject: _Cell) -> Edit | None:
    """The edit that empties the group's cells and leaves the rest of the row."""
    if group[-1].removal:
        return group[-1].removal
    markups = [cell.prose.markup for cell in group if cell is not subject]
    spans = [Span(markup.start, markup.start + len(markup.source)) for markup in markups]
    at = Span(spans[0].start, spans[-1].end)
    between = (draft[left.end : right.start] for left, right in pairwise(spans))
    return Edit(at, at.of(draft), "–".join(["", *between, ""]))
