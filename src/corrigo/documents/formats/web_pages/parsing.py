"""From a page's text to its tree, whose elements know their line in the file."""

import re
from collections import Counter

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from corrigo.core.limits import Limit

TAGS = Limit(5_000_000, "tags", "Save its text as a .txt file.")
NESTING = Limit(5_000, "elements inside one another", "Save its text as a .txt file.")
UNCLOSED = Limit(200, "different formatting tags left open", "Save its text as a .txt file.")
ATTRIBUTES = Limit(1_000, "attributes in one tag", "Save its text as a .txt file.")

LINE = "corrigo-line"
"""The attribute that gives an element's line. The parser keeps no positions."""

# Every branch that starts also ends, at the latest with the file, so broken markup costs linear time.
_TOKEN = re.compile(
    r"""<!--(?:-?>|.*?(?:--!?>|\Z))
      | <(?P<raw>script|style|textarea|title|xmp|iframe)(?=[\s>/])(?P<own>[^>]*+)
        (?:(?<=/)>|.*?(?:</(?P=raw)[^>]*+>?|\Z))
      | <(?P<closing>/?)(?P<tag>[a-z][^\s/>]*+)(?P<attributes>(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^>])*+)>?""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r"""[^\s=/]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|\S*+))?""")
_LINE_END = re.compile(r"\r\n?")
_VOID = {
    *("area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"),
    *("html", "head", "body"),
}
_FORMATTING = {"b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u"}
"""The parser opens these again in each later paragraph until they are closed, unless their attributes are alike."""
_NEVER_NESTED = {"a", "p", "li", "dt", "dd", "td", "th", "tr", "option"}
"""Each ends the last of its name, unless a list or a table has begun since."""
_CONTAINERS = {"table", "ul", "ol", "dl"}


def parse(text: str, name: str) -> LexborHTMLParser:
    """The parser's time grows with the square of what the limits here count."""
    TAGS.enforce(text.count("<"), name)
    text = _LINE_END.sub("\n", text)
    nesting = _Nesting(name)
    parts: list[str] = []
    done = counted = 0
    line = marked = 1
    for token in _TOKEN.finditer(text):
        tag, attributes = (token["tag"] or "").lower(), token["attributes"] or token["own"] or ""
        if len(attributes) > ATTRIBUTES.most:
            ATTRIBUTES.enforce(_ATTRIBUTE.subn("", attributes)[1], name)
        if token["raw"] and token[0].endswith("/>"):  # In XHTML it is closed. In HTML it would swallow the page.
            parts += [text[done : token.end()], f"</{token['raw']}>"]
            done = token.end()
        elif token["closing"]:
            nesting.close(tag)
        elif tag:
            nesting.open(tag, attributes)
            line += text.count("\n", counted, token.end())
            counted = token.end()
            if line != marked and tag not in _FORMATTING and tag != "a":
                parts += [text[done : token.end("tag")], f' {LINE}="{line}" ']
                done, marked = token.end("tag"), line
    parts.append(text[done:])
    return LexborHTMLParser("".join(parts).encode(errors="replace"), options=LexborDocumentOptions.WO_EVENTS)


class _Nesting:
    """Follows the parser's stack of open elements closely enough to bound it."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._stack: list[str] = []
        self._places: dict[str, list[int]] = {}
        self._formats: dict[str, list[str]] = {}
        self._unclosed = Counter[tuple[str, str]]()

    def open(self, tag: str, attributes: str) -> None:
        if tag in _VOID or (attributes.endswith("/") and (self._last("svg") >= 0 or self._last("math") >= 0)):
            return
        if tag in _NEVER_NESTED and self._last(tag) > max(map(self._last, _CONTAINERS)):
            self.close(tag)
        self._places.setdefault(tag, []).append(len(self._stack))
        self._stack.append(tag)
        NESTING.enforce(len(self._stack), self._name)
        if tag in _FORMATTING:
            self._formats.setdefault(tag, []).append(attributes)
            self._unclosed[tag, attributes] += 1
            UNCLOSED.enforce(len(self._unclosed), self._name)

    def close(self, tag: str) -> None:
        if self._formats.get(tag):
            key = tag, self._formats[tag].pop()
            self._unclosed[key] -= 1
            if not self._unclosed[key]:
                del self._unclosed[key]
        elif tag in ("td", "th") and self._unclosed and self._last(tag) >= 0:
            self._formats.clear()
            self._unclosed.clear()
        if (place := self._last(tag)) >= 0:
            while len(self._stack) > place:
                self._places[self._stack.pop()].pop()

    def _last(self, tag: str) -> int:
        places = self._places.get(tag)
        return places[-1] if places else -1
