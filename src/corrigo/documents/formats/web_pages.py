"""HTML. All text that a browser could show is kept: a guess at boilerplate would sooner or later drop the evidence."""

import html
import re

from corrigo.core.limits import Limit
from corrigo.documents.formats.extracted import compose
from corrigo.documents.formats.flow import Flow, span
from corrigo.documents.source import Source

TAGS = Limit(5_000_000, "tags", "Save its text as a .txt file.")

# Every branch that starts also ends, at the latest with the file, so broken markup costs linear time. The standard
# library's parser is quadratic on it in many versions of Python, and libxml2 drops what is nested too deep.
_TOKEN = re.compile(
    r"""<!--.*?(?:-->|\Z)
      | <(?P<raw>script|style)(?=[\s>])[^>]*+(?:(?<=/)>|.*?(?:</(?P=raw)[^>]*+>?|\Z))
      | <[!?][^>]*+>?
      | <(?P<closing>/?)(?P<tag>[a-z][^\s/>]*+)(?P<attributes>(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^>])*+)>?
      | (?P<text>.[^<]*+)""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r"""([^\s=]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S*+)))?""")
_LINE_END = re.compile(r"\r\n?")
_HEADINGS = {"title", "h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "button", "caption", "center", "dd", "details", "dialog"),
    *("div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "head", "header", "hr", "legend", "li"),
    *("main", "nav", "noscript", "ol", "option", "p", "section", "summary", "svg", "text", "textarea", "ul"),
}
_TABLE_PARTS = {"table", "thead", "tbody", "tr", "td", "th"}
_DESCRIPTIONS = {"description", "author"}


def read(text: str, name: str) -> list[Source]:
    TAGS.enforce(text.count("<"), name)
    page = _Page(name)
    for token in _TOKEN.finditer(_LINE_END.sub("\n", text)):
        if token["text"]:
            page.flow.text(_unescape(token["text"]), page.line, raised=page.raised)
        elif token["tag"]:
            page.tag(token["tag"].lower(), not token["closing"], token["attributes"])
        page.line += token[0].count("\n")
    return [compose(name, page.flow.finish())]


def _unescape(text: str) -> str:
    try:
        return html.unescape(text)
    except ValueError:  # A character's number with thousands of digits.
        return text


def _attributes(text: str) -> dict[str, str]:
    return {name.lower(): _unescape("".join(values)) for name, *values in _ATTRIBUTE.findall(text)}


class _Page:
    def __init__(self, name: str) -> None:
        self.flow = Flow(name)
        self.line = 1
        self.raised = self.in_head_rows = self.in_picture = False
        self.term = False

    def tag(self, tag: str, opens: bool, attributes: str) -> None:
        if tag in _TABLE_PARTS:
            self.table(tag, opens, attributes)
        elif tag in _HEADINGS or tag == "pre":
            self.flow.end_paragraph()
            is_heading = opens and not (tag == "title" and self.in_picture)
            self.flow.kind = "lines" if opens and tag == "pre" else "heading" if is_heading else "paragraph"
        elif tag in _BLOCKS:
            self.block(tag, opens)
        elif tag == "br":
            self.flow.line_break()
        elif tag == "sup":
            self.raised = opens
        elif tag == "meta":
            values = _attributes(attributes)
            if (key := values.get("name", "").lower()) in _DESCRIPTIONS and values.get("content"):
                self.flow.end_paragraph()
                self.flow.text(("Author: " if key == "author" else "") + values["content"], self.line)
                self.flow.end_paragraph()

    def block(self, tag: str, opens: bool) -> None:
        # A term and its first definition read as "term: definition".
        if self.term and tag == "dd" and opens:
            self.flow.label()
        elif not (self.term and tag == "dt" and not opens):
            self.flow.end_paragraph()
        self.term = tag == "dt"
        if tag == "svg":
            self.in_picture = opens
        elif tag in ("p", "body") and self.flow.kind == "heading":  # Someone forgot to close it.
            self.flow.kind = "paragraph"

    def table(self, tag: str, opens: bool, attributes: str) -> None:
        if tag == "table":
            self.in_head_rows = False
            if opens:
                self.flow.start_table(self.line)
            else:
                self.flow.end_table()
        elif tag in ("thead", "tbody"):
            self.in_head_rows = opens and tag == "thead"
        elif not opens:
            self.flow.end_cell()
        elif tag == "tr":
            self.flow.start_row(self.line)
        else:
            values = _attributes(attributes)
            head = tag == "th" or self.in_head_rows
            self.flow.start_cell(head=head, columns=span(values.get("colspan")), rows=span(values.get("rowspan")))
