"""The blocks of a Markdown or plain text, with offsets.

markdown-it finds the quotes and lists. What they hold is found here: its tokens know only their lines, and take
thirty times the room of their text.
"""

from collections.abc import Callable
from functools import cache, cached_property
from itertools import islice
from typing import TYPE_CHECKING, Literal

from corrigo.core.records import Span
from corrigo.documents import dialects
from corrigo.documents.document import Block, Cell, Item, Kind, Table, Unclosed
from corrigo.documents.headers import SAMPLE_ROWS, Shown, count_head_rows
from corrigo.documents.html_blocks import html_blocks, html_start
from corrigo.documents.markdown_lines import CODE_INDENT, Lines, PipeCells, for_parsing
from corrigo.documents.patterns import lazy

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock

_MAX_DEPTH = 40
_MAX_LAZY_LINES = 40
_HEADING = lazy(r"(#{1,6})(?:[ \t]++|$)")
_RULE = lazy(r"([-*_])(?:[ \t]*+\1){2,}+")
_UNDERLINE = lazy(r"=++|-++")
_FENCE = lazy(r"(`{3,}+(?=[^`]*+$)|~{3,}+(?!.*~~))[ \t]*+")
_TABLE_RULE = lazy(r"(?=[^|]*+\|)(?=[^-]*+-)(?!- [^|])[-:| \t]++")
_NO_MARKER = lazy(r">=?[$€£]?\d|\d{4,}[.)]")
"""">50% agreed" is no quotation, and "1961." no item of a list."""
_DESCRIPTION = lazy(r"(?::(?:[A-Za-z][\w -]{0,40}+:)?[ \t]++)++(?=\S)")
"""What opens a term's description, or a field of a list."""
_PICTURE = lazy(r"!\[(?P<alt>[^\[\]]++)\]\((?:[^()]|\([^()]*+\))*+\)(?:\{[^{}]*+\})?")
_MAY_BE_MARKUP = frozenset("{<%![(+-*#\\^:$?=/◁ie")


class Walk:
    """Parses on construction. `count` is told how many blocks and cells there are so far."""

    def __init__(self, text: str, count: Callable[[int], None] | None = None) -> None:
        from markdown_it.rules_block import StateBlock

        self.blocks: list[Block] = []
        self.unclosed: list[Unclosed] = []
        self._count, self._cells = count, 0
        self._item: Item | None = None
        self._has_indented_code = True
        self._swallowed = False
        """An unclosed fence lies above, so a paragraph may be code."""
        self._unclosed_to: dict[str, int] = {}
        """For an opening mark, the line up to which nothing closes it."""
        self._state = StateBlock(for_parsing(text), _parser(), {"walk": self}, [])
        self._lines, self._text = Lines(self._state), self._state.src
        self._original = text
        _parser().block.tokenize(self._state, self._opening(), self._state.lineMax)
        self.links: dict[str, str] = {key: to["href"] for key, to in self._state.env.get("references", {}).items()}

    @cached_property
    def _is_myst(self) -> bool:
        return dialects.is_myst(self._text)

    def _is_comment(self, line: Span) -> bool:
        return self._text[line.start : min(line.start + 2, line.end)] in ("%", "% ") and self._is_myst

    def _opening(self) -> int:
        """Take what can only stand at the very top, and return the line after it."""
        if end := dialects.end_of_front_matter(self._text):
            self._take("markup", 0, self._lines.line_of(end, 0) + 1)
            fields = dialects.front_matter_fields(self._text, end)
            self.blocks[-1].cells = [Cell(*field.span("value"), field["value"], field["key"]) for field in fields]
        elif end := dialects.end_of_opening_reasoning(self._text):
            self._take_up_to("reasoning", 0, end)
        return self._state.line

    def _add(self, block: Block) -> None:
        self.blocks.append(block)
        holder = self._item
        while holder:
            holder.blocks += 1
            holder = holder.parent
        if self._count:
            self._cells += len(block.cells)
            self._count(len(self.blocks) + self._cells)

    def _take(self, kind: Kind, first: int, last: int, lines: list[Span] | None = None, level: int = 0) -> bool:
        if lines := self._lines.filled(first, last) if lines is None else lines:
            outer = self._lines.whole(first, last)
            if self.blocks and self.blocks[-1].outer.end > outer.start:
                outer = Span(lines[0].start, outer.end)
            self._add(Block(kind, lines, outer, self._item, level))
        self._state.line = last
        return True

    def _take_up_to(self, kind: Kind, line: int, end: int) -> None:
        """Take a block that may end within a line, whose rest is then read as if it were a line of its own."""
        last = self._lines.line_of(end, line)
        lines = [Span(span.start, min(span.end, end)) for span in self._lines.filled(line, last + 1)]
        self._add(Block(kind, lines, Span(lines[0].start, end), self._item))
        self._state.line = last + (not self._lines.resume(last, end))

    def _caption(self, title: tuple[int, int] | None) -> None:
        if title and (at := self._lines.trimmed(*title)).start < at.end:
            self._add(Block("caption", [at], at, self._item))

    def _inside(self, first: int, last: int, indent: int = 0) -> None:
        """Read these lines as Markdown of their own."""
        state = self._state
        outer = state.blkIndent, state.lineMax, state.level
        state.blkIndent, state.lineMax, state.level = state.blkIndent + indent, last, state.level + 1
        _parser().block.tokenize(state, first, last)
        state.blkIndent, state.lineMax, state.level = outer
        state.line = last

    def _follow_lists(self) -> None:
        for token in self._state.tokens:
            if token.type == "list_item_open":
                if self._item:
                    self._item.has_list = True
                self._item = Item(self._item)
            elif token.type == "list_item_close" and self._item:
                self._item = self._item.parent
        self._state.tokens.clear()

    def interrupts(self, line: int, end: int) -> bool:
        """Whether a block other than a paragraph, a quote or a list starts on this line."""
        at = self._lines.own(line)
        if at.start == at.end or (self._lines.indent(line) >= CODE_INDENT and self._has_indented_code):
            return False
        if self._state.parentType == "paragraph" and self._starts_table(line, end):
            return True
        text, first = self._text, self._text[at.start]
        if first.isalnum():
            return False
        return bool(
            _FENCE.match(text, at.start, at.end)
            or _RULE.fullmatch(text, at.start, at.end)
            or _HEADING.match(text, at.start, at.end)
            or _DESCRIPTION.match(text, at.start, at.end)
            or dialects.opener(text, at.start, at.end)
            or dialects.opens_reasoning(text, at.start)
            or self._is_comment(at)
            or dialects.end_of_code(text, at.start)
            or (first != "#" and dialects.end_of_markup(text, at.start))
            or (first == "<" and (start := html_start(at.of(text))) and start.interrupts)
        )

    def leaf(self, line: int, end: int) -> bool:
        """Take the block that starts on this line, unless it is a quote, a list or perhaps a paragraph."""
        self._follow_lists()
        # The parser would drop what lies past its own limit, and that would go unchecked.
        if self._state.level > _MAX_DEPTH:
            return self.paragraph(line, end)
        if self._lines.indent(line) >= CODE_INDENT:
            return self._indented(line, end)
        at = self._lines.own(line)
        if at.start == at.end:
            return self._take("markup", line, line + 1)
        text = self._text
        if description := _DESCRIPTION.match(text, at.start, at.end):
            self._lines.resume(line, description.end())
            return self.leaf(line, end) or self.paragraph(line, end)
        if text[at.start] in _MAY_BE_MARKUP and (self._reasoning(line, at) or self._dialect(line, end, at)):
            return self._state.line > line or self.paragraph(line, end)
        if self._starts_table(line, end):
            return self._table(line, end)
        if text[at.start].isalpha() or _NO_MARKER.match(text, at.start, at.end):
            return self.paragraph(line, end)
        if fence := _FENCE.match(text, at.start, at.end):
            return self._fence(line, end, fence[1], Span(fence.end(), at.end))
        if _RULE.fullmatch(text, at.start, at.end):
            return self._take("markup", line, line + 1)
        if heading := _HEADING.match(text, at.start, at.end):
            return self._heading(line, len(heading[1]), Span(heading.end(), at.end))
        return self._html(line, end, at) if text[at.start] == "<" else self._definition(line, end, at)

    def paragraph(self, line: int, end: int) -> bool:
        self._follow_lists()
        state, text = self._state, self._text
        lines, last = [self._lines.own(line)], line + 1
        outer, state.parentType = state.parentType, "paragraph"
        level = 0
        while last < state.lineMax and (at := self._lines.own(last)).start < at.end:
            if 0 <= self._lines.indent(last) < CODE_INDENT and _UNDERLINE.fullmatch(text, at.start, at.end):
                # A rule right under a paragraph was not meant to make a heading of it.
                if len(lines) == 1 and text[lines[0].end - 1] != ".":
                    level, last = 1 + (text[at.start] == "-"), last + 1
                break
            if self._ends_paragraph(last, at):
                break
            lines.append(at)
            last += 1
        state.parentType = outer
        if self._swallowed and dialects.looks_like_code([each.of(text) for each in lines]):
            return self._take("code", line, last)
        if len(lines) == 1 and not level and (picture := _PICTURE.fullmatch(text, lines[0].start, lines[0].end)):
            self._caption(picture.span("alt"))
            return self._take("markup", line, last, [])
        return self._take("heading" if level else "paragraph", line, last, lines, level)

    def _ends_paragraph(self, line: int, at: Span) -> bool:
        state = self._state
        if state.sCount[line] < 0:  # The quote around it has already looked.
            return False
        if self.interrupts(line, state.lineMax):
            return True
        if self._text[at.start].isalpha() or self._lines.indent(line) >= CODE_INDENT:
            return False
        containers = _parser().block.ruler.getRules("paragraph")
        return not _NO_MARKER.match(self._text, at.start) and any(
            rule(state, line, state.lineMax, True) for rule in containers
        )

    def _heading(self, line: int, level: int, at: Span) -> bool:
        title = at.of(self._text)
        if (bare := title.rstrip("#"))[-1:] in ("", " ", "\t"):
            title = bare.rstrip()
        return self._take("heading", line, line + 1, [Span(at.start, at.start + len(title))] if title else [], level)

    def _definition(self, line: int, end: int, at: Span) -> bool:
        from markdown_it.rules_block import reference

        if self._text[at.start] != "[" or not reference(self._state, line, end, False):
            return False
        last = self._state.line
        return self._take("definition", line, last, [Span(at.start, self._lines.own(last - 1).end)])

    def _indented(self, line: int, end: int) -> bool:
        last = self._lines.end_of_indented(line, end)
        lines = [span.of(self._text) for span in self._lines.filled(line, min(last, line + SAMPLE_ROWS))]
        if self._has_indented_code and dialects.looks_like_code(lines):
            return self._take("code", line, last)
        self._indented_prose(line, last)
        return True

    def _indented_prose(self, first: int, last: int) -> None:
        indents = (self._lines.indent(line) for line in range(first, last) if not self._state.isEmpty(line))
        self._inside(first, last, min(indents, default=0))

    def _starts_table(self, line: int, end: int) -> bool:
        state = self._state
        if line + 1 >= end or self._text.find("|", state.bMarks[line + 1], state.eMarks[line + 1]) < 0:
            return False
        head, rule = self._lines.own(line), self._lines.own(line + 1)
        is_rule = self._lines.indent(line + 1) >= 0 and _TABLE_RULE.fullmatch(self._text, rule.start, rule.end)
        return bool(is_rule) and self._text.find("|", head.start, head.end) >= 0

    def _table(self, line: int, end: int) -> bool:
        last = line + 2
        while not self._lines.is_outside(last, end) and "|" in (row := self._lines.own(last).of(self._text)):
            if row[0] != "|" and (row.startswith(("- ", "* ", "> ")) or self.interrupts(last, end)):
                break
            last += 1
        table, first = Table(), len(self.blocks)
        for number in (line, *range(line + 2, last)):
            at, outer = self._lines.own(number), self._lines.whole(number, number + 1 + (number == line))
            self._add(Block("row", [at], outer, self._item, cells=PipeCells(self._original, at), table=table))
        top = self.blocks[first : first + SAMPLE_ROWS]
        shown = [[Shown(cell.at.of(self._text).strip("*_ ")) for cell in block.cells] for block in top]
        for block in islice(top, count_head_rows(shown, usual=True)):
            block.kind = "head"
        self._state.line = last
        return True

    def _fence(self, line: int, end: int, mark: str, info: Span) -> bool:
        directive = dialects.directive(self._text, info.start, info.end)
        shows_markdown = info.of(self._text).lower().startswith(("md", "markdown"))
        closer = self._closer(line, end, mark, may_nest=bool(directive) or shows_markdown)
        if closer is None:
            self._left_open(line, Span(info.start - len(mark), info.end), "code fence")
            self._swallowed |= not (directive or shows_markdown)
            return self._take("markup", line, line + 1)
        # Models wrap a whole answer in a fence.
        whole = self._lines.whole(line, closer)
        if not directive and not (shows_markdown and 2 * (whole.end - whole.start) > len(self._text)):
            return self._take("code", line, closer + 1, self._lines.filled(line + 1, closer))
        self._caption(directive.title if directive else None)
        self._inside(self._after_options(line + 1, closer) if directive else line + 1, closer)
        self._state.line = closer + 1
        return True

    def _closer(self, line: int, end: int, mark: str, *, may_nest: bool) -> int | None:
        if line < self._unclosed_to.get(mark, 0):
            return None
        inner = 0
        while not self._lines.is_outside(line := line + 1, end):
            text = self._lines.own(line).of(self._text)
            if not text.startswith(mark) or self._lines.indent(line) >= CODE_INDENT + self._state.sCount[line] * (
                not self._has_indented_code
            ):
                continue
            if not (rest := text.lstrip(mark[0])):
                if not inner:
                    return line
                inner -= 1
            elif len(text) - len(rest) == len(mark) and rest.isalnum():
                # The next fence opens, so this one was left open.
                if not may_nest:
                    return None
                inner += 1
        self._unclosed_to[mark] = line
        return None

    def _left_open(self, line: int, at: Span, what: Literal["code fence", "comment", "reasoning block", "tag"]) -> None:
        if line + 1 < len(self._state.bMarks) - 1 or self._lines.own(line).end > at.end:
            self.unclosed.append(Unclosed(at, what))

    def _after_options(self, line: int, end: int) -> int:
        if line < end and self._lines.own(line).of(self._text) == "---":
            rules = (
                n for n in range(line + 1, min(end, line + SAMPLE_ROWS)) if self._lines.own(n).of(self._text) == "---"
            )
            return next(rules, line) + 1
        while (
            line < end
            and (at := self._lines.own(line))
            and (option := dialects.OPTION.fullmatch(self._text, at.start, at.end))
        ):
            self._caption(option.span("title") if option["title"] else None)
            line += 1
        return line

    def _reasoning(self, line: int, at: Span) -> bool:
        if not (opened := dialects.opens_reasoning(self._text, at.start)):
            return False
        if end := self._found("reasoning", line, lambda: dialects.end_of_reasoning(self._text, opened)):
            self._take_up_to("reasoning", line, end)
        else:
            self._left_open(line, Span(at.start, opened), "reasoning block")
            self._take_up_to("markup", line, opened)
        return True

    def _found(self, closer: str, line: int, search: Callable[[], int | None]) -> int | None:
        """Where `search` finds a closing mark. One that is missing is not sought again."""
        if line < self._unclosed_to.get(closer, 0):
            return None
        if (end := search()) is None:
            self._unclosed_to[closer] = len(self._state.bMarks)
        return end

    def _dialect(self, line: int, end: int, at: Span) -> bool:
        text = self._text
        if stop := dialects.end_of_code(text, at.start):
            self._take_up_to("code", line, stop)
            return True
        if stop := dialects.end_of_markup(text, at.start):
            self._has_indented_code &= not dialects.is_mdx(at.of(text))
            sentences = dialects.shown_sentences(text, at.start, stop)
            for sentence in sentences:
                self._caption(sentence)
            return self._take("markup", line, self._lines.line_of(stop, line) + 1, [] if sentences else None)
        if self._is_comment(at):
            return self._take("markup", line, line + 1)
        if not (opener := dialects.opener(text, at.start, at.end)):
            return False
        if opener.holds_code and (closer := self._closer(line, end, ":::", may_nest=False)):
            return self._take("code", line, closer + 1, self._lines.filled(line + 1, closer))
        self._caption(opener.title)
        self._state.line = self._after_options(line + 1, end)
        if opener.indents:
            self._indented_prose(line + 1, self._lines.end_of_indented(line + 1, end, least=2))
        return True

    def _html(self, line: int, end: int, at: Span) -> bool:
        if not (start := html_start(at.of(self._text))):
            return False
        last = line + 1
        if not start.closer:
            while not self._lines.is_outside(last, end) and self._goes_on_as_html(last, end):
                last += 1
        elif stop := self._found(start.closer, line, lambda: start.end(self._text, at.start)):
            if start.is_reopened(self._text, at.start, stop):
                return self._unclosed_html(line, end, at, start.opener)
            last = self._lines.line_of(stop, line) + 1
        else:
            return self._unclosed_html(line, end, at, start.opener)
        for block in html_blocks(self._text, self._lines.filled(line, last), self._item):
            self._add(block)
        self._state.line = last
        return True

    def _goes_on_as_html(self, line: int, end: int) -> bool:
        """Up to a blank line, or to what only Markdown could mean."""
        text = self._lines.own(line).of(self._text)
        return (
            bool(text)
            and not text.startswith(("```", "~~~", ":::", "# ", "## ", "### "))
            and not (text.startswith("<!--") and "-->" not in text)
        )

    def _unclosed_html(self, line: int, end: int, at: Span, opener: str) -> bool:
        is_comment = opener == "<!--"
        self._left_open(line, Span(at.start, at.start + len(opener)), "comment" if is_comment else "tag")
        self._swallowed |= not is_comment
        # A line that ends in ">" or "->" was meant to close there.
        self._take_up_to("markup", line, at.end if self._text[at.end - 1] == ">" else at.start + len(opener))
        return self._state.line > line or self.paragraph(line, end)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    def leaf(state: "StateBlock", line: int, end: int, silent: bool) -> bool:
        walk: Walk = state.env["walk"]
        return walk.interrupts(line, end) if silent else walk.leaf(line, end)

    def paragraph(state: "StateBlock", line: int, end: int, silent: bool) -> bool:
        walk: Walk = state.env["walk"]
        return walk.paragraph(line, end)

    def ends_quote(state: "StateBlock", line: int, end: int, silent: bool) -> bool:
        # A quote looks ahead over all lines that lack a ">", and many quotes in a row would each do so again.
        return silent and line - state.line > _MAX_LAZY_LINES

    parser = MarkdownIt("zero", {"maxNesting": 2 * _MAX_DEPTH}).enable(["blockquote", "list"])
    parser.block.ruler.before("blockquote", "leaf", leaf, {"alt": ["blockquote", "list", "reference"]})
    parser.block.ruler.before("blockquote", "ends_quote", ends_quote, {"alt": ["blockquote"]})
    parser.block.ruler.at("paragraph", paragraph)
    return parser
