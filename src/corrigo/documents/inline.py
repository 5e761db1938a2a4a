"""Find the inline markup of a block, by CommonMark's rules. Markdown parsers do not say where theirs was."""

import html
import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from corrigo.documents.markup import Piece, pair


class Link(NamedTuple):
    start: int
    end: int
    label: str
    url: str


class Swap(NamedTuple):
    """A stretch that reads as other text: an escape, an entity, `<br>`."""

    start: int
    end: int
    text: str


@dataclass
class _Run:
    """A run of `*`, `_` or `~`. It shrinks as its characters are paired."""

    char: str
    start: int
    end: int
    length: int
    opens: bool
    closes: bool


_NEXT = re.compile(r"\\[!-/:-@\[-`{-~\r\n]|`+|\*+|_+|~~+|!?\[|\]|<|&#?\w{1,32};|https?://")
_TICKS = re.compile(r"`+")
_TARGET = re.compile(
    r"""\(\s*+ (?: <([^<>\r\n]*+)> | (?!<)((?:\\\S|[^\s()]|\((?:\\\S|[^\s()]|\([^\s()]*+\))*+\))*+) )
    (?:\s++ (?: "(?:\\.|[^"]){0,999}+" | '(?:\\.|[^']){0,999}+' | \((?:\\.|[^()])*+\) ))? \s*+\)""",
    re.VERBOSE | re.DOTALL,
)
_LABEL = re.compile(r"\[((?:\\.|[^][]){0,999}+)\]")
_AUTOLINK = re.compile(r"<([A-Za-z][\w+.-]{1,31}:[^\s<>]*+|[\w.+-]++@[\w.-]++)>")
_TAG = re.compile(
    r"""<(/?)([A-Za-z][\w-]*+)((?:\s++[\w:.-]++(?:\s*=\s*(?:"[^"]{0,999}+"|'[^']{0,999}+'|[^\s"'<>]++))?)*+)\s*/?>"""
)
_URL_BODY = re.compile(r"[\w/.%#?=+:@-]*[^\W_]")
_HTML = re.compile(
    "a|abbr|b|big|cite|code|del|div|em|font|i|img|input|ins|kbd|li|mark|ol|p|q|s|small|span|strong|su[bp]|u|ul|wbr"
)
_SUPERSCRIPTS = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")
_POWER = re.compile(r"<sup>([-−+]?\d{1,3})</sup>")


class Inline:
    """The markup of `source`, which starts at `base` in the draft. All offsets are the draft's."""

    def __init__(self, source: str, base: int, definitions: Mapping[str, str]) -> None:
        self.pieces: list[Piece] = []
        self.swaps: list[Swap] = []
        self.links: list[Link] = []
        self._source, self._base, self._definitions = source, base, definitions
        self._runs: list[_Run] = []
        self._brackets: list[tuple[int, int, int]] = []
        self._tags: defaultdict[str, list[re.Match[str]]] = defaultdict(list)
        self._ticks: defaultdict[int, list[int]] = defaultdict(list)
        self._missing: set[str] = set()
        self._last_link = -1
        for ticks in _TICKS.finditer(source):
            self._ticks[len(ticks[0])].append(ticks.start())
        position = 0
        while found := _NEXT.search(source, position):
            position = self._take(found) or found.end()
        self._emphasise(0)
        for name, tags in self._tags.items():
            for tag in tags:
                self._lone_tag(name, tag)

    def _take(self, found: re.Match[str]) -> int | None:
        """Note the markup that starts at `found`. Returns where to go on, if not right after it."""
        text, (start, end) = found[0], found.span()
        match text[0]:
            case "\\":
                self._swap(start, end - text[1].isspace(), text[1] if text[1].strip() else " ")
            case "&":
                if ((char := html.unescape(text)) != text and not char.endswith(";")) or char == ";":
                    self._swap(start, end, char)
            case "`":
                return self._code(start, end)
            case "<":
                return self._angle(start)
            case "!" | "[":
                self._brackets.append((start, end, len(self._runs)))
            case "]":
                return self._link(start)
            case "h":
                return body.end() if (body := _URL_BODY.match(self._source, end)) else None
            case _:
                self._run(start, end)
        return None

    def _swap(self, start: int, end: int, text: str) -> int:
        self.swaps.append(Swap(self._base + start, self._base + end, text))
        return end

    def _hide(self, start: int, end: int) -> int:
        self.pieces.append(Piece(self._base + start, self._base + end, "marker"))
        return end

    def _pair(self, start: int, inner_start: int, inner_end: int, end: int, kind: str) -> int:
        base = self._base
        self.pieces += pair((base + start, base + inner_start), (base + inner_end, base + end), kind)
        return end

    def _code(self, start: int, end: int) -> int | None:
        closers = self._ticks[end - start]
        index = bisect_right(closers, start)
        if index == len(closers):
            return None
        return self._pair(start, end, closers[index], closers[index] + end - start, "code")

    def _hide_through(self, start: int, closer: str) -> int | None:
        end = -1 if closer in self._missing else self._source.find(closer, start + 2)
        if end < 0:
            self._missing.add(closer)
            return None
        return self._hide(start, end + len(closer))

    def _angle(self, start: int) -> int | None:
        if self._source.startswith("<!--", start):
            return self._hide_through(start, "-->")
        if link := _AUTOLINK.match(self._source, start):
            self.links.append(Link(self._base + start, self._base + link.end(), link[1], link[1]))
            return self._swap(start, link.end(), link[1])
        if power := _POWER.match(self._source, start):
            return self._swap(start, power.end(), power[1].translate(_SUPERSCRIPTS))
        if not (tag := _TAG.match(self._source, start)):
            return None
        name = tag[2].lower()
        if name == "br":
            return self._swap(start, tag.end(), "\n")
        if name in ("script", "style") and not tag[1]:
            return self._hide_through(start, f"</{tag[2]}>")
        if tag[3] and "=" not in tag[3]:
            return None  # As in "a<b and c>d".
        if not tag[1]:
            self._tags[name].append(tag)
        elif self._tags[name]:
            self._element(name, self._tags[name].pop(), tag)
        else:
            self._hide(*tag.span())
        return tag.end()

    def _element(self, name: str, opener: re.Match[str], closer: re.Match[str]) -> None:
        if name in ("li", "p", "div"):
            self._swap(*opener.span(), "\n")
            self._swap(*closer.span(), "\n")
            return
        target = re.search(r"""href=["']([^"']+)""", opener[3]) if name == "a" else None
        self._pair(*opener.span(), *closer.span(), "link" if target else "tag")
        if target:
            label = self._source[opener.end() : min(closer.start(), opener.end() + 999)]
            self.links.append(Link(self._base + opener.start(), self._base + closer.end(), label, target[1]))

    def _lone_tag(self, name: str, tag: re.Match[str]) -> None:
        """Hide it, unless it is text such as `List<String>`."""
        if _HTML.fullmatch(name) or tag[3] or tag.start() == 0:
            self._hide(*tag.span())

    def _link(self, close: int) -> int | None:
        if not self._brackets:
            return None
        start, inner, runs = self._brackets.pop()
        image = inner - start == 2
        if start < self._last_link and not image:
            return None
        if not (target := self._target(inner, close)):
            return None
        url, end = target
        self._emphasise(runs)
        if image:
            return self._hide(start, end)
        self._last_link = start
        self.links.append(Link(self._base + start, self._base + end, self._source[inner:close], url))
        return self._pair(start, inner, close, end, "link")

    def _target(self, inner: int, close: int) -> tuple[str, int] | None:
        if target := _TARGET.match(self._source, close + 1):
            url = target[1] or target[2] or ""
            # "[1](2020)" is a marker and an aside, whose words would otherwise go unread.
            if not url.isdigit():
                return re.sub(r"\\([^\w\s])", r"\1", url).replace("&amp;", "&"), target.end()
        if not self._definitions or close - inner > 999:
            return None
        own = self._source[inner:close]
        second = _LABEL.match(self._source, close + 1)
        if second and own.lstrip("^").isdigit():
            second = None  # "[1][2]" is two markers.
        label = " ".join(((second and second[1]) or own).split()).lower().upper()
        if label not in self._definitions or label.startswith("^"):
            return None
        return self._definitions[label], second.end() if second else close + 1

    def _run(self, start: int, end: int) -> None:
        char = self._source[start]
        before, after = self._source[start - 1] if start else " ", self._source[end : end + 1] or " "
        if char == "*" and before.isdigit() and after.isdigit():
            return  # A product.
        left = not after.isspace() and (not _is_mark(after) or before.isspace() or _is_mark(before))
        right = not before.isspace() and (not _is_mark(before) or after.isspace() or _is_mark(after))
        if char == "_":
            left, right = left and (not right or _is_mark(before)), right and (not left or _is_mark(after))
        elif end - start == 2 and before in ":：）」。" and after.isalnum():
            right = True  # Models write "**Label:**text", which CommonMark leaves as it is.
        self._runs.append(_Run(char, start, end, end - start, left, right))

    def _emphasise(self, first: int) -> None:
        """Pair the runs from `first` on, and forget them."""
        openers: list[_Run] = []
        floors: dict[tuple[str, bool, int], int] = {}
        for run in self._runs[first:]:
            key = (run.char, run.opens, run.length % 3)
            while run.closes and run.start < run.end:
                index = len(openers) - 1
                while index >= 0 and openers[index].start >= floors.get(key, 0) and not _fit(openers[index], run):
                    index -= 1
                if index < 0 or not _fit(openers[index], run):
                    floors[key] = run.start
                    break
                opener = openers[index]
                width = min(2, opener.end - opener.start, run.end - run.start)
                self._pair(opener.end - width, opener.end, run.start, run.start + width, "emphasis")
                opener.end -= width
                run.start += width
                del openers[index + (opener.start < opener.end) :]
            if run.opens and run.start < run.end:
                openers.append(run)
        del self._runs[first:]


def _fit(opener: _Run, closer: _Run) -> bool:
    ambiguous = (opener.closes or closer.opens) and (opener.length + closer.length) % 3 == 0 and closer.length % 3
    return opener.char == closer.char and not ambiguous


def _is_mark(char: str) -> bool:
    return unicodedata.category(char)[0] in "PS"
