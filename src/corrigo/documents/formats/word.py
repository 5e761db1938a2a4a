"""DOCX, streamed from its XML: tables, text boxes, content controls, tracked insertions and notes included."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable
from xml.parsers import expat

from corrigo.core.errors import UsageError
from corrigo.core.limits import MB, Limit
from corrigo.documents.decoding import OFFICE, binary_kind
from corrigo.documents.formats.extracted import Composer
from corrigo.documents.formats.flow import Flow, span
from corrigo.documents.source import Source

UNPACKED_SIZE = Limit(100 * MB, "bytes of XML when unpacked", "Split it, or save its text as a .txt file.")
NESTING = Limit(1000, "levels of nesting", "Save its text as a .txt file.")

_BODY = re.compile(r"word/document\d*\.xml")
_OTHER_TEXT = re.compile(r"word/(?:footnotes|endnotes|header\d*|footer\d*)\.xml")
_STYLES = "word/styles.xml"
_HEADING_STYLE = re.compile(r"heading ?\d|title", re.IGNORECASE)
_SKIPPED = {"Fallback", "moveFrom", "del", "pPrChange", "rPrChange", "tcPrChange", "tabs", "rt"}
"""A text box's second copy for old programs, what tracked changes took out, tab stops and reading aids."""
_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "-"}

_Attributes = dict[str, str]


def read(data: bytes, name: str) -> list[Source]:
    if binary_kind(data) == OFFICE:
        raise UsageError(f"{name} is locked with a password, or is an old .doc file. Save it as a plain .docx file.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return [_read(archive, name)]
    except (zipfile.BadZipFile, zlib.error, expat.ExpatError, EOFError, LookupError, RuntimeError, ValueError) as error:
        raise UsageError(
            f"{name} is damaged, or is not a Word document. Open it and save it again as .docx."
        ) from error


def _read(archive: zipfile.ZipFile, name: str) -> Source:
    names = sorted(set(archive.namelist()))
    if not (main := next(filter(_BODY.fullmatch, names), None)):
        raise zipfile.BadZipFile("The archive holds no document.")
    parts = [main, *filter(_OTHER_TEXT.fullmatch, names)]
    styles = [_STYLES] if _STYLES in names else []
    # No more than the stated size is ever unpacked, so an archive that lies about it fails its checksum.
    UNPACKED_SIZE.enforce(sum(archive.getinfo(part).file_size for part in [*parts, *styles]), name)
    headings = _Headings()
    for part in styles:
        _parse(archive, part, headings.start)
    composer = Composer(name)
    for part in parts:
        body = _Body(name, headings.styles)
        _parse(archive, part, body.start, body.end, body.text)
        composer.out.topic = ""
        for block in body.flow.finish():
            composer.add(block)
    return composer.source()


def _parse(
    archive: zipfile.ZipFile,
    part: str,
    start: Callable[[str, _Attributes], None],
    end: Callable[[str], None] = lambda _: None,
    text: Callable[[str], None] = lambda _: None,
) -> None:
    if archive.getinfo(part).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("Word uses no other compression, and the others cannot be unpacked in bounded steps.")
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = _refuse_entities
    parser.StartElementHandler = lambda tag, attributes: start(_local(tag), attributes)
    parser.EndElementHandler = lambda tag: end(_local(tag))
    parser.CharacterDataHandler = text
    with archive.open(part) as file:
        while chunk := file.read(4 * MB):
            parser.Parse(chunk, False)
    parser.Parse(b"", True)


def _refuse_entities(*_: object) -> None:
    raise ValueError("Word writes no document type, and its entities could expand without end.")


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _value(attributes: _Attributes, name: str = "val") -> str:
    return next((value for key, value in attributes.items() if _local(key) == name), "")


class _Headings:
    """The styles that make headings. Their ids are in the language of the author's Word, and their names are not."""

    def __init__(self) -> None:
        self.styles: set[str] = set()
        self.style = ""

    def start(self, tag: str, attributes: _Attributes) -> None:
        if tag == "style":
            self.style = _value(attributes, "styleId")
        elif tag == "name" and _HEADING_STYLE.fullmatch(_value(attributes)):
            self.styles.add(self.style)


class _Body:
    def __init__(self, name: str, headings: set[str]) -> None:
        self.flow = Flow(name)
        self.headings = headings
        self.depth = self.skipped_from = 0
        self.in_text = self.raised = self.head = self.continues = False
        self.columns: int | None = None
        """Set from a cell's start until its properties have been read."""

    def start(self, tag: str, attributes: _Attributes) -> None:
        self.depth += 1
        NESTING.enforce(self.depth, self.flow.where)
        if self.skipped_from:
            return
        if tag in _SKIPPED:
            self.skipped_from = self.depth
        elif tag == "t":
            self.in_text = True
        elif tag in ("r", "vertAlign"):
            self.raised = _value(attributes) == "superscript"
        elif tag == "pStyle" and _value(attributes) in self.headings:
            self.flow.kind = "heading"
        elif tag in _CHARACTERS:
            self.flow.text(_CHARACTERS[tag])
        elif tag in ("br", "cr"):
            self.flow.line_break()
        else:
            self.structure(tag, attributes)

    def structure(self, tag: str, attributes: _Attributes) -> None:
        if tag in ("p", "tbl") and self.columns is not None:
            self.flow.start_cell(head=self.head, columns=self.columns, continues=self.continues)
            self.columns = None
        if tag == "p":
            self.flow.end_paragraph()
        elif tag == "tbl":
            self.flow.start_table()
        elif tag == "tr":
            self.head = False
            self.flow.start_row()
        elif tag == "tblHeader":
            self.head = _value(attributes) not in ("0", "false")
        elif tag == "gridBefore":
            self.flow.start_cell(columns=span(_value(attributes)))
        elif tag == "tc":
            self.columns, self.continues = 1, False
        elif tag == "gridSpan":
            self.columns = span(_value(attributes))
        elif tag == "vMerge":
            self.continues = _value(attributes) != "restart"

    def end(self, tag: str) -> None:
        self.in_text = False
        if self.skipped_from == self.depth:
            self.skipped_from = 0
        elif not self.skipped_from and tag == "p":
            self.flow.end_paragraph()
            self.flow.kind = "paragraph"
        elif not self.skipped_from and tag == "tbl":
            self.flow.end_table()
        self.depth -= 1

    def text(self, text: str) -> None:
        if self.in_text:
            self.flow.text(text, raised=self.raised)
