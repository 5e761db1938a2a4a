"""The lines of a PDF's pages, with the little geometry that tells paragraphs, headings and tables apart."""

import ctypes
import math
import re
import threading
import zlib
from contextlib import closing, suppress
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from corrigo.core.errors import UsageError
from corrigo.core.limits import MB, Limit

PAGES = Limit(10_000, "pages", "Split it into smaller files.")
CHARACTERS = Limit(50_000_000, "characters of text", "Split it into smaller files.")
UNPACKED_SIZE = Limit(500 * MB, "bytes when unpacked, pictures aside", "Split it into smaller files.")

HYPHEN = "\ufffe"
"""PDFium's mark for a hyphen at the end of a line. No line break follows it."""

_PDFIUM = threading.Lock()
"""PDFium may be used by one thread at a time, even for different documents."""
_LINE = re.compile(rf"[^\s{HYPHEN}][^\r\n{HYPHEN}]*+{HYPHEN}?")
_WORD = re.compile(r"\S+")
_STREAM = re.compile(rb">>\s{0,9}stream\r?\n")
_CHUNK = 16_384
_CELL_GAP = 1.0
"""In sizes of the type. A space is about a quarter of one."""
_LEAST_TEXT = 40
"""A scanner may still stamp a page with its name or a number."""


class Run(NamedTuple):
    """Words with no wide gap between them."""

    text: str
    left: float
    right: float


class Line(NamedTuple):
    runs: list[Run]
    page: int
    bottom: float
    height: float

    @property
    def text(self) -> str:
        return " ".join(run.text for run in self.runs)


class Page(NamedTuple):
    lines: list[Line]
    is_picture: bool


def read_pages(data: bytes, name: str) -> list[Page]:
    _enforce_unpacked_size(data, name)
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as document:
            PAGES.enforce(len(document), name)
            pages, characters = [], 0
            for index in range(len(document)):
                with closing(document[index]) as page, closing(page.get_textpage()) as text:
                    characters += text.count_chars()
                    CHARACTERS.enforce(characters, name)
                    lines = _lines(text, index + 1)
                    pages.append(Page(lines, _is_picture(page, sum(len(line.text) for line in lines))))
            return pages
    except pdfium.PdfiumError as error:
        if getattr(error, "err_code", None) in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UsageError(f"{name} is locked with a password. Save an unlocked copy, and pass that.") from error
        raise UsageError(f"{name} is damaged, or is not a PDF. Download or export it again.") from error


def _enforce_unpacked_size(data: bytes, name: str) -> None:
    """PDFium unpacks a whole stream at once, and takes no bound. This sees only streams that are plainly deflated."""
    size = at = 0
    while stream := _STREAM.search(data, at):
        head, at = data[max(at, stream.start() - 1000) : stream.start()].rpartition(b"obj")[2], stream.end()
        if re.search(rb"/Subtype\s*/Image", head):
            continue
        unpacker = zlib.decompressobj()
        with suppress(zlib.error):
            while not unpacker.eof and (chunk := data[at : at + _CHUNK]):
                size += len(unpacker.decompress(chunk))
                at += len(chunk) - len(unpacker.unused_data)
                UNPACKED_SIZE.enforce(size, name)


def _is_picture(page: pdfium.PdfPage, characters: int) -> bool:
    if characters >= _LEAST_TEXT:
        return False
    if not characters:
        return bool(raw.FPDFPage_CountObjects(page))
    images = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in images)
    return bool(area > page.get_width() * page.get_height() / 2)


def _lines(page: pdfium.PdfTextPage, number: int) -> list[Line]:
    # Character by character, because the text that PDFium gives in bulk is not always in step with their boxes.
    codes = (raw.FPDFText_GetUnicode(page.raw, index) for index in range(page.count_chars()))
    text = "".join(HYPHEN if code == 2 else chr(code) if 8 < code <= 0x10FFFF else " " for code in codes)
    lines: list[Line] = []
    for match in _LINE.finditer(text):
        line = _line(page, match, number)
        if lines and _is_beside(lines[-1], line):
            lines[-1].runs.extend(line.runs)
        else:
            lines.append(line)
    return lines


def _is_beside(first: Line, second: Line) -> bool:
    """PDFium sometimes breaks a table's row in two."""
    level = abs(first.bottom - second.bottom) < 0.2 * first.height
    return level and second.runs[0].left > first.runs[-1].right and not first.runs[-1].text.endswith(HYPHEN)


def _line(page: pdfium.PdfTextPage, match: re.Match[str], number: int) -> Line:
    words = list(_WORD.finditer(match.string, *match.span()))
    bottom, height = _baseline_and_size(page, max(words, key=lambda word: len(word[0])).start())
    runs: list[tuple[list[str], float, float]] = []
    first, last = raw.FS_RECTF(), raw.FS_RECTF()
    for word in words:
        raw.FPDFText_GetLooseCharBox(page.raw, word.start(), first)
        raw.FPDFText_GetLooseCharBox(page.raw, word.end() - 1, last)
        run, left = list[str](), first.left
        if runs and first.left - runs[-1][2] <= _CELL_GAP * height:
            run, left, _ = runs.pop()
        run.append(word[0])
        runs.append((run, left, last.right))
    return Line([Run(_whole(" ".join(run)), left, right) for run, left, right in runs], number, bottom, height)


def _baseline_and_size(page: pdfium.PdfTextPage, index: int) -> tuple[float, float]:
    """Many programs set all type in size 1, and scale it."""
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(page.raw, index, x, y)
    raw.FPDFText_GetMatrix(page.raw, index, matrix)
    return y.value, abs(raw.FPDFText_GetFontSize(page.raw, index)) * math.hypot(matrix.c, matrix.d)


def _whole(text: str) -> str:
    """Join the halves of characters beyond 16 bits."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
