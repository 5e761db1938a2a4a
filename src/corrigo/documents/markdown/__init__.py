"""Markdown and plain text, as a draft or as a source."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from corrigo.core.limits import Limit
from corrigo.core.records import Setting, Span
from corrigo.documents.document import Block, Document, Identity
from corrigo.documents.markdown.blocks import find_blocks
from corrigo.documents.markdown.cursor import Cursor
from corrigo.documents.markdown.inline import runs_of
from corrigo.documents.pieces import enforce_lines, one_line
from corrigo.documents.settings import with_settings

LINES = Limit(200_000, "lines", "Split it into smaller documents.")
MARKS = Limit(500_000, "marks of Markdown or HTML, such as [, * and |", "Split it into smaller documents.")
BLOCKS = Limit(200_000, "paragraphs, items and table cells", "Split it into smaller documents.")

DRAFT = "The document"


def read(text: str, name: str, outer: Setting | None = None) -> Document:
    """`outer` is the setting of a text that lies inside a record."""
    enforce_lines(text, name)
    return _document(find_blocks(text), text, name, outer)


@lru_cache(maxsize=4)
def parse(draft: str) -> Document:
    """A draft, with a block for each of its characters. All steps of a check share it, and none may change it."""
    enforce_limits(draft)
    found = find_blocks(draft, lambda count: BLOCKS.enforce(count, DRAFT))
    found.blocks = list(_with_markup(draft, found.blocks))
    return _document(found, draft, DRAFT, None)


def enforce_limits(draft: str) -> None:
    LINES.enforce(max(map(draft.count, "\r\n")), DRAFT)
    MARKS.enforce(sum(map(draft.count, [*"[*_`|<>", "- ", "+ "])), DRAFT)


def _document(found: Cursor, text: str, name: str, outer: Setting | None) -> Document:
    declared = {cell.key.lower(): one_line(cell.value or "") for block in found.blocks[:1] for cell in block.cells}
    identity = Identity(title=declared.get("title"), date=declared.get("date"))
    links = {label: target["href"] for label, target in found.state.env.get("references", {}).items()}
    syntax = partial(runs_of, definitions=links)
    document = Document(name, text, identity=identity, syntax=syntax, links=links, unclosed=found.unclosed)
    document.blocks = with_settings(document, found.blocks, outer)
    return document


def _with_markup(text: str, blocks: Sequence[Block]) -> Iterator[Block]:
    """What lies between the blocks is tags, comments, and the marks that open and close things."""
    done = 0
    for block in (*blocks, None):
        gap = text[done : block.outer.start if block else len(text)]
        if marks := gap.strip():
            start = done + gap.index(marks[0])
            at = Span(start, start + len(marks))
            yield Block("markup", [at], at)
        if block:
            yield block
            done = max(done, block.outer.end)
