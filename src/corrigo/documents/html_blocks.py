"""The paragraphs, headings, items and table rows in a stretch of raw HTML."""

import re
from collections.abc import Iterator

from corrigo.core.records import Span
from corrigo.documents.document import Block, Cell, Item

_BOUNDARY = re.compile(
    r"""<!--.*?(?:-->|\Z) | <(script|style|pre|textarea|svg|math)\b.*?(?:</\1\s*>|\Z) | <[?!][^<>]*>
    | <(?P<closes>/?)(?P<name>address|article|aside|blockquote|body|caption|center|d[dlt]|details|div|fig(?:caption|ure)
        |footer|h[1-6r]|head|header|html|li|link|main|meta|nav|[ou]l|p|section|summary|t(?:able|body|foot|head|itle|[dhr])
      )(?:\s[^<>]*|/)?> | \Z""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)


def html_blocks(source: str, base: int, item: Item | None) -> Iterator[Block]:
    """The blocks of `source`, which starts at `base` in the draft."""
    done, opener, opened = 0, "", 0
    row: int | None = None
    tags: list[str] = []
    spans: list[Cell] = []
    for tag in _BOUNDARY.finditer(source):
        name, closes = (tag["name"] or "").lower(), bool(tag["closes"])
        if row is not None and tag[0] and name not in ("td", "th", "tr", "table"):
            continue
        text = _trimmed(source, done, tag.start(), base)
        if row is not None and opener in ("td", "th"):
            tags.append(opener)
            spans.append(Cell(text.start, text.end))
        elif text.start < text.end:
            outer = Span(base + opened, base + tag.end()) if closes and name == opener else text
            level = int(opener[1]) if re.fullmatch(r"h\d", opener) else 0
            holder = Item(item, blocks=1) if opener == "li" else item
            yield Block("heading" if level else "paragraph", [text], outer, holder, level, in_html=True)
        if row is not None and name not in ("td", "th"):
            outer = Span(base + row, base + (tag.end() if closes and name == "tr" else tag.start()))
            if spans:
                head = "td" not in tags
                yield Block("head" if head else "row", [outer], outer, item, cells=spans, in_html=True)
            row, tags, spans = None, [], []
        if name == "tr" and not closes:
            row = tag.start()
        if name == "table" and not closes:
            # A table without heads must not borrow those of the one before.
            start = Span(base + tag.start(), base + tag.start())
            yield Block("head", [start], start, item, in_html=True)
        done, opener, opened = tag.end(), "" if closes else name, tag.start()


def _trimmed(source: str, start: int, end: int, base: int) -> Span:
    text = source[start:end]
    first = base + end - len(text.lstrip())
    return Span(first, first + len(text.strip()))
