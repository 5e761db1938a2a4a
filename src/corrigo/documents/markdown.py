"""The blocks of a Markdown or plain-text draft that hold prose, each with its place in the draft."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal

from corrigo.core.limits import Limit
from corrigo.core.records import Span
from corrigo.documents.document import Block, Cell, Document, Item
from corrigo.documents.html_blocks import html_blocks

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.token import Token

LINES = Limit(200_000, "lines", "Split it into smaller documents.")
MARKS = Limit(500_000, "marks of Markdown or HTML, such as [, * and |", "Split it into smaller documents.")
BLOCKS = Limit(200_000, "paragraphs, items and table cells", "Split it into smaller documents.")


_MAX_DEPTH = 40
_MAX_LAZY_LINES = 40
_TOKENS_IN_A_BLOCK = 3
_LINE_END = re.compile(r"\r?\n")
_LONE_RETURN = re.compile(r"\r(?!\n)")
_FRONT_MATTER = re.compile(
    r"""\A\ ?(?: ---[ \t]*[\r\n]+ (?:\#[^\r\n]*[\r\n]+)* [\w"'-]+: .*? [\r\n](?:---|\.\.\.)
             | \+\+\+[\r\n] .*? [\r\n]\+\+\+ ) [ \t]*(?=[\r\n]|\Z)""",
    re.VERBOSE | re.DOTALL,
)
_MATH = re.compile(
    r"""(?<![^\r\n])[ \t]{0,12} (?: \$\$ (?:[^$`\n]|\n(?![ \t\r]*\n)){1,2000}+ \$\$
        | \\\[ (?!\d+\\\]) (?:(?!\\[][])[^`\n]|\n(?![ \t\r]*\n)){1,2000}+ \\\] ) [ \t.,]*(?=[\r\n]|\Z)""",
    re.VERBOSE,
)
_BULLET = re.compile(r"(?<![^\r\n])([ \t]*+)[•◦▪▫■□●○‣⁃∙·➢➤►▶✓✔][ \t\xa0]")
_FIXED_SPACE = re.compile(r"^([ \t>]*+(?:#{1,6}|[-+*]|\d{1,9}[.)]))\xa0", re.MULTILINE)
_CELL = re.compile(r"(?:\\\||[^|])*")
_CODE_LINE = re.compile(
    r"""[{}\[(]\s*$ | \w\([^()]*\)[:;]?\s*$ | \S;\s*$(?<!\w{2};) | [\w\])]\s?(?:[-+:=!]?=|=>|->)\s?[\w"'\[{(] | </?\w+>
    | ^\s*(?:[$>]\s|//|/\*|\#!|[})\]]|"\w+":|(?:SELECT|FROM|WHERE|INSERT|CREATE)\s) | \s--?[a-z]
    | ^\s*[a-z_][\w./:-]*(?:\s\S+){0,3}(?<![.!?])$""",
    re.VERBOSE,
)


@lru_cache(maxsize=4)
def parse(draft: str) -> Document:
    """Find the blocks. Code, front matter, maths, comments and scripts yield none. Raises `UsageError` past a limit."""
    LINES.enforce(max(map(draft.count, "\r\n")), "The document")
    MARKS.enforce(sum(map(draft.count, [*"[*_`|<>", "- ", "+ "])), "The document")
    plain = _LONE_RETURN.sub("\n", draft).replace("\0", " ").replace("\ufeff", " ")
    if "\xa0" in plain:
        plain = _FIXED_SPACE.sub(r"\1 ", plain)
    if matter := _FRONT_MATTER.match(plain):
        plain = _blank(matter[0]) + plain[matter.end() :]
    if "$$" in plain or "\\[" in plain:
        plain = _MATH.sub(lambda math: _blank(math[0]), plain)
    walk = _Walk(_BULLET.sub(r"\1- ", plain))
    walk.read(walk.plain, 0, None, nested=False)
    return Document("The document", draft, walk.blocks, links=walk.links)


def _blank(text: str) -> str:
    return re.sub(r"[^\r\n]", " ", text) if text.strip() else text


@cache
def _parser(*, code: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import paragraph

    def bounded(state: "StateBlock", start: int, end: int, silent: bool) -> bool:
        # Short rows are filled up to the head's width, so a small table can have very many cells.
        BLOCKS.enforce(len(state.tokens) // _TOKENS_IN_A_BLOCK, "The document")
        # The parser would drop what lies past its own limit, and that would go unchecked.
        return state.level > _MAX_DEPTH and paragraph(state, start, end, silent)

    def ends_quote(state: "StateBlock", line: int, end: int, silent: bool) -> bool:
        # A quote looks ahead over all lines that lack a ">", and many quotes in a row would each do so again.
        return silent and line - state.line > _MAX_LAZY_LINES

    parser = MarkdownIt("commonmark", {"inline_definitions": True, "maxNesting": 2 * _MAX_DEPTH})
    parser.enable("table").disable(["inline", "text_join"] if code else ["inline", "text_join", "code"])
    parser.block.ruler.before("table", "bounded", bounded)
    parser.block.ruler.before("table", "ends_quote", ends_quote, {"alt": ["blockquote"]})
    return parser


class _Walk:
    """Turns the parser's tokens, which know only their lines, into blocks with offsets."""

    def __init__(self, plain: str) -> None:
        self.plain = plain
        self.blocks: list[Block] = []
        self.links: dict[str, str] = {}
        ends = list(_LINE_END.finditer(plain))
        self.starts = [0, *(end.end() for end in ends), len(plain)]
        self.ends = [*(end.start() for end in ends), len(plain)]

    def read(self, source: str, offset: int, item: Item | None, *, nested: bool) -> None:
        tokens = _parser(code=not nested).parse(source)
        for index, token in enumerate(tokens):
            if token.type == "list_item_open":
                if item:
                    item.has_list = True
                item = Item(item)
            elif token.type == "list_item_close" and item:
                item = item.parent
            elif token.map and token.type in _LEAVES:
                first, last = token.map[0] + offset, token.map[1] + offset
                if not nested and self._is_prose(token):
                    self.read(token.content, first + (token.type == "fence"), item, nested=True)
                    continue
                holder = item
                while holder:
                    holder.blocks += 1
                    holder = holder.parent
                self.blocks += self._blocks(tokens, index, first, last, item)

    def _is_prose(self, token: "Token") -> bool:
        """People indent plain text, and models wrap a whole answer in a fence."""
        if token.type == "fence":
            return token.info.strip().lower() in ("markdown", "md") and 2 * len(token.content) > len(self.plain)
        if token.type != "code_block":
            return False
        lines = [line.rstrip()[:300] for line in token.content.split("\n") if line.strip()]
        code = [bool(_CODE_LINE.search(line)) and not re.search(r"\w \w+ \S+\.$", line.split("#")[0]) for line in lines]
        return 3 * sum(code) <= len(lines)

    def _blocks(self, tokens: "list[Token]", index: int, first: int, last: int, item: Item | None) -> Iterator[Block]:
        token = tokens[index]
        outer = Span(self.starts[first], self.starts[last])
        if token.type == "tr_open":
            line = self._row(first)
            kind: Literal["head", "row"] = "head" if tokens[index + 1].type == "th_open" else "row"
            yield Block(kind, [line], outer, item, cells=self._cells(line))
        elif token.type == "definition":
            self.links.setdefault(token.meta["id"], token.meta["url"])
            start = self.plain.index("[", outer.start)
            yield Block("definition", [Span(start, self.ends[last - 1])], outer, item)
        elif token.type == "html_block":
            if lines := self._lines(token.content, first):
                yield from html_blocks(Document("", self.plain).source(lines), lines[0].start, item)
        elif token.nesting == 1 and (lines := self._lines(tokens[index + 1].content, first)):
            heading = token.type == "heading_open"
            if heading and last - first > 1 and (len(lines) > 1 or lines[0].of(self.plain).endswith(".")):
                # A rule right under a paragraph was not meant to make a heading of it.
                yield Block("paragraph", lines, Span(outer.start, self.starts[last - 1]), item)
            else:
                yield Block("heading" if heading else "paragraph", lines, outer, item, int(heading and token.tag[1]))

    def _lines(self, content: str, first: int) -> list[Span]:
        """Each line of a token's content is the tail of a line of the draft."""
        lines = []
        for number, line in enumerate(content.split("\n"), first):
            if line := line.strip():
                start = self.plain.rindex(line, self.starts[number], self.ends[number])
                lines.append(Span(start, start + len(line)))
        return lines

    def _row(self, number: int) -> Span:
        line = self.plain[self.starts[number] : self.ends[number]]
        return Span(self.ends[number] - len(line.lstrip(" \t>")), self.starts[number] + len(line.rstrip()))

    def _cells(self, line: Span) -> list[Cell]:
        cells = []
        start = line.start + self.plain.startswith("|", line.start)
        while start < line.end and (cell := _CELL.match(self.plain, start, line.end)):
            left = cell.end() - len(cell[0].lstrip())
            cells.append(Cell(left, left + len(cell[0].strip())))
            start = cell.end() + 1
        return cells


_LEAVES = {"paragraph_open", "heading_open", "tr_open", "definition", "html_block", "code_block", "fence"}
