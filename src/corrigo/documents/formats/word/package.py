"""The XML parts of a DOCX file. Elements go by their local names, which the strict format shares with the usual one."""

import io
import re
import zipfile
import zlib
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from lxml import etree

from corrigo.core.errors import UsageError
from corrigo.core.limits import MB, Limit
from corrigo.documents.decoding import OFFICE, binary_kind

UNPACKED_SIZE = Limit(100 * MB, "bytes of XML when unpacked", "Split it, or save its text as a .txt file.")
TAGS = Limit(10_000_000, "tags", "Split it, or save its text as a .txt file.")
NESTING = Limit(256, "levels of nesting", "Save its text as a .txt file.")
"""The parser's own."""

Element: TypeAlias = etree._Element

_DOCUMENT = re.compile(r"word/document\d*\.xml")
_APART = re.compile(r"word/(?:footnotes|endnotes|header\d*|footer\d*)\.xml")
_STYLES, _PROPERTIES = "word/styles.xml", "docProps/core.xml"


class Package(NamedTuple):
    document: Element
    apart: list[Element]
    """Notes, headers and footers."""
    styles: Element | None
    title: str


def name_of(element: Element) -> str:
    return _local(element.tag)


@lru_cache(maxsize=1024)
def _local(name: object) -> str:
    return name.rpartition("}")[2] if isinstance(name, str) else ""


def child(element: Element | None, *path: str) -> Element | None:
    for name in path:
        element = None if element is None else next((each for each in element if _local(each.tag) == name), None)
    return element


def value(element: Element | None, name: str = "val") -> str:
    return "" if element is None else next((str(text) for key, text in element.items() if _local(key) == name), "")


def is_on(element: Element | None) -> bool:
    return element is not None and value(element) not in ("0", "false", "off")


def number(element: Element | None, default: int = 0, name: str = "val") -> int:
    text = value(element, name)
    return int(text) if re.fullmatch(r"-?\d{1,9}", text) else default


def open_package(data: bytes, name: str) -> Package:
    if binary_kind(data) == OFFICE:
        raise UsageError(f"{name} is locked with a password, or is an old .doc file. Save it as a plain .docx file.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _read(archive, name)
    except (zipfile.BadZipFile, zlib.error, SyntaxError, EOFError, LookupError, RuntimeError, ValueError) as error:
        if "depth" in str(error):
            NESTING.enforce(NESTING.most + 1, name)
        raise UsageError(
            f"{name} is damaged, or is not a Word document. Open it and save it again as .docx."
        ) from error


def _read(archive: zipfile.ZipFile, name: str) -> Package:
    names = sorted(set(archive.namelist()))
    if not (main := next(filter(_DOCUMENT.fullmatch, names), None)):
        raise zipfile.BadZipFile("The archive holds no document.")
    apart = list(filter(_APART.fullmatch, names))
    wanted = [archive.getinfo(part) for part in (main, *apart, _STYLES, _PROPERTIES) if part in names]
    if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in wanted):
        raise zipfile.BadZipFile("Word uses no other compression, and the others cannot be unpacked in bounded steps.")
    # No more than the stated size is ever unpacked, so an archive that lies about it fails its checksum.
    UNPACKED_SIZE.enforce(sum(part.file_size for part in wanted), name)
    texts = {part.filename: archive.open(part).read(part.file_size) for part in wanted}
    TAGS.enforce(sum(text.count(b"<") for text in texts.values()), name)
    roots = {part: _parse(text) for part, text in texts.items()}
    title = child(roots.get(_PROPERTIES), "title")
    shown = "" if title is None else title.text or ""
    return Package(roots[main], [roots[part] for part in apart], roots.get(_STYLES), shown)


def _parse(xml: bytes) -> Element:
    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True))
    if root.getroottree().docinfo.internalDTD is not None:
        raise ValueError("Word writes no document type, and its entities could expand without end.")
    return root
