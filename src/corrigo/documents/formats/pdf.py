"""PDF: lines joined into paragraphs, also across columns and pages, and tables read with their heads."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from statistics import median

from corrigo.core.errors import UsageError
from corrigo.documents.formats.extracted import Block, Cell, Composer, Grid, Row
from corrigo.documents.formats.pdf_lines import HYPHEN, Line, Page, read_pages
from corrigo.documents.source import Source
from corrigo.documents.wrapping import runs_on, wrap_width

_BULLET = re.compile(r"[•◦▪‣●\uf0b7\uf0a7\x7f]\s*|[-–*]\s+|\(?\d{1,2}[.)]\s+(?=[A-Z])")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_WORD = re.compile(r"[^\W\d_]++(?:-[^\W\d_]++)*+")
_PREFIXES = {"self", "non", "well", "cross", "half", "long", "short", "high", "low", "twenty", "thirty", "forty"}
"""These are far more often the start of a compound than of a broken word."""
_LARGER = 1.15
_MOST_WORDS_IN_A_CELL = 5


def read(data: bytes, name: str) -> list[Source]:
    pages = read_pages(data, name)
    pictures = [number for number, page in enumerate(pages, 1) if page.is_picture]
    if pictures and all(page.is_picture or not page.lines for page in pages):
        raise UsageError(f"{name} is a scan: its pages are pictures without text. Run OCR on it, as with ocrmypdf.")
    body, margins = _without_margins(pages)
    document = _Document(name, body)
    for group in _groups(body):
        document.group(group)
    document.composer.out.topic = ""
    for line in margins:
        document.paragraph([line])
    return [replace(document.composer.source(), unread_pages=pictures)]


def _without_margins(pages: Sequence[Page]) -> tuple[list[Line], list[Line]]:
    """Set running heads and feet aside, so that a sentence can go on from one page to the next."""

    def shape(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text), round(line.bottom)

    def edges(page: Page) -> list[Line]:
        lines = sorted(page.lines, key=lambda line: line.bottom)
        return [line for line in lines[:1] + lines[1:][-1:] if len(line.runs) < 3 or len(lines) < 2]

    counts = Counter(shape(line) for page in pages for line in edges(page))
    body: list[Line] = []
    margins: dict[str, Line] = {}
    for page in pages:
        running = [line for line in edges(page) if counts[shape(line)] >= max(2, len(pages) // 3)]
        body += [line for line in page.lines if line not in running]
        for line in running:
            if not re.fullmatch(rf"(?i:page )?\W*{line.page}(?: (?:of|/) \d+)?\W*", line.text):
                margins.setdefault(line.text, line)
    return body, list(margins.values())


def _groups(lines: Sequence[Line]) -> Iterator[Sequence[Line]]:
    """Runs of lines in one size of type and without extra space between them. A table's rows stay together."""
    steps = [(a.bottom - b.bottom) / a.height for a, b in pairwise(lines) if a.height and a.bottom > b.bottom]
    usual = sorted(steps)[len(steps) // 4] if steps else 1
    first = 0
    for index, (above, line) in enumerate(pairwise(lines), 1):
        if _is_row(above) or _is_row(line):
            together = _is_row(above) and _is_row(line) and above.page == line.page
        else:
            gap = above.page == line.page and above.bottom - line.bottom > 1.25 * usual * above.height
            together = not gap and max(above.height, line.height) <= _LARGER * min(above.height, line.height)
        if not together:
            yield lines[first:index]
            first = index
    if lines:
        yield lines[first:]


def _is_row(line: Line) -> bool:
    runs = line.runs[1:] if _BULLET.fullmatch(line.runs[0].text + " ") else line.runs
    return len(runs) > 1 and line.text.count(" ") < _MOST_WORDS_IN_A_CELL * len(runs) and line.text[-1] != HYPHEN


def _grid(lines: Sequence[Line]) -> Grid | None:
    """Put each run in the column that it lies under. A PDF does not mark tables, so any doubt means no table."""
    columns = max(lines, key=lambda line: len(line.runs)).runs
    bounds = [(left.right + right.left) / 2 for left, right in pairwise(columns)]
    grid = Grid()
    for line in lines:
        cells = [Cell("") for _ in columns]
        for run in line.runs:
            cell = cells[bisect_right(bounds, (run.left + run.right) / 2)]
            if cell.text:
                return None
            cell.text = _plain(run.text)
        grid.rows.append(Row(cells))
    return grid


def _plain(text: str) -> str:
    return _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text).replace("\u00ad", "")


class _Document:
    def __init__(self, name: str, lines: Sequence[Line]) -> None:
        self.composer = Composer(name)
        self.words = {word.lower() for line in lines for word in _WORD.findall(line.text)}
        self.height = median([line.height for line in lines for _ in range(0, len(line.text), 20)] or [0])

    def group(self, lines: Sequence[Line]) -> None:
        texts = [line.text for line in lines]
        if len(lines) > 1 and _is_row(lines[0]) and (grid := _grid(lines)):
            self.composer.out.page = lines[0].page
            self.composer.add(grid)
        elif lines[0].height > _LARGER * self.height and len(lines) <= 3 and not texts[-1].endswith("."):
            self.paragraph(lines, heading=True)
        else:
            width, first = wrap_width(texts), 0
            for index, (above, text) in enumerate(pairwise(texts), 1):
                if not above.endswith(HYPHEN) and (_BULLET.match(text) or not runs_on(above, text, width)):
                    self.paragraph(lines[first:index])
                    first = index
            self.paragraph(lines[first:])

    def paragraph(self, lines: Sequence[Line], *, heading: bool = False) -> None:
        texts = [line.text for line in lines]
        if not heading and (bullet := _BULLET.match(texts[0])):
            texts[0] = texts[0][bullet.end() :]
        parts = [_plain(self.joined(text, following)) for text, following in pairwise([*texts, ""])]
        out, text = self.composer.out, "".join(parts)
        first = len(out.all)
        self.composer.add(Block(text, "heading" if heading else "paragraph"))
        starts = list(accumulate(map(len, parts), initial=self.composer.length - len(text)))
        out.all[first:] = [
            passage._replace(page=lines[bisect_right(starts, passage.start) - 1].page) for passage in out.all[first:]
        ]

    def joined(self, text: str, following: str) -> str:
        """A line with what joins it to the next. The document's own spelling says whether a hyphen stays."""
        if not text.endswith((HYPHEN, "-", "\u00ad")) or not following or text[-2:-1] in ("", " "):
            return text.replace(HYPHEN, "-") + " " * bool(following)
        before, after = _WORD.findall(text[-40:]), _WORD.match(following)
        if not (before and after and text[-2].isalpha() and following[0].islower()):
            return text[:-1] + "-"
        start, end = before[-1].lower(), after[0].lower()
        if start + end in self.words:
            return text[:-1]
        is_compound = f"{start}-{end}" in self.words or "-" in start + end or start in _PREFIXES
        return text[:-1] + "-" * is_compound
