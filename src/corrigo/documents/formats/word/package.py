"""The XML parts of a DOCX file. Elements go by their local names, which the strict format shares with the usual one."""

import io
import posixpath
import re
import shutil
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass

from lxml import etree

from corrigo.core.errors import UsageError
from corrigo.core.limits import MB, Limit
from corrigo.documents.decoding import OFFICE, binary_kind
from corrigo.documents.formats.archives import Element, bounded, local, local_name, parse, unzipped

UNPACKED_SIZE = Limit(100 * MB, "bytes of XML when unpacked", "Split it, or save its text as a .txt file.")
TAGS = Limit(10_000_000, "tags", "Split it, or save its text as a .txt file.")
DRAFT_PARTS = Limit(10_000, "parts", "Split it into smaller documents.")
DRAFT_UNPACKED = Limit(1000 * MB, "bytes when unpacked", "Split it, or compress its pictures.")

_KIND = "a Word document"
CONTENT_TYPES = "[Content_Types].xml"
_DOCUMENT = re.compile(r"word/document\d*\.xml")
_APART = re.compile(r"word/(?:footnotes|endnotes|header\d*|footer\d*)\.xml")
_FOR_SOURCES = re.compile(rf"{_APART.pattern}|word/styles\.xml|docProps/core\.xml")
_FOR_DRAFTS = re.compile(
    rf"{_APART.pattern}|word/(?:styles|numbering|settings|comments[^/]*)\.xml|\[Content_Types\]\.xml"
    r"|word/_rels/(?:document\d*|footnotes|endnotes)\.xml\.rels"
)


@dataclass(frozen=True)
class Package:
    main: str
    """The name of the part that holds the body."""
    parts: dict[str, Element]
    """Those that were read, by name."""
    names: frozenset[str]
    """Of all parts."""

    @property
    def document(self) -> Element:
        return self.parts[self.main]

    @property
    def apart(self) -> list[Element]:
        """Notes, headers and footers."""
        return [root for name, root in self.parts.items() if _APART.fullmatch(name)]

    @property
    def styles(self) -> Element | None:
        return self.parts.get("word/styles.xml")

    @property
    def title(self) -> str:
        title = child(self.parts.get("docProps/core.xml"), "title")
        return "" if title is None else title.text or ""

    def targets(self, part: str) -> dict[str, str]:
        """What a part's links point to, by their ids."""
        return {value(each, "Id"): value(each, "Target") for each in children(self.parts.get(relations_of(part)))}


def relations_of(part: str) -> str:
    folder, name = posixpath.split(part)
    return f"{folder}/_rels/{name}.rels"


def child(element: Element | None, *path: str) -> Element | None:
    for name in path:
        element = None if element is None else next((each for each in element if local(each.tag) == name), None)
    return element


def children(element: Element | None, *names: str) -> list[Element]:
    """All of them, if no names are given."""
    return [] if element is None else [each for each in element if not names or local_name(each) in names]


def enclosing(element: Element, *names: str) -> Element | None:
    return next((each for each in element.iterancestors() if local_name(each) in names), None)


def value(element: Element | None, name: str = "val") -> str:
    return "" if element is None else next((str(text) for key, text in element.items() if local(key) == name), "")


def is_on(element: Element | None) -> bool:
    return element is not None and value(element) not in ("0", "false", "off")


def number(element: Element | None, default: int = 0, name: str = "val") -> int:
    text = value(element, name)
    return int(text) if re.fullmatch(r"-?\d{1,9}", text) else default


def open_package(data: bytes, name: str, *, as_draft: bool = False) -> Package:
    """A draft is written back too, so all of its parts count towards the limits."""
    if binary_kind(data) == OFFICE:
        raise UsageError(f"{name} is locked with a password, or is an old .doc file. Save it as a plain .docx file.")
    with unzipped(data, name, _KIND) as archive:
        if as_draft:
            DRAFT_PARTS.enforce(len(archive.infolist()), name)
            DRAFT_UNPACKED.enforce(sum(part.file_size for part in archive.infolist()), name)
        return _read(archive, name, _FOR_DRAFTS if as_draft else _FOR_SOURCES)


def repacked(data: bytes, name: str, changed: Mapping[str, Element]) -> bytes:
    """The file with these parts replaced or added. Every other part keeps its bytes and its place."""
    written = io.BytesIO()
    with unzipped(data, name, _KIND) as old, zipfile.ZipFile(written, "w") as new:
        for part in dict.fromkeys([*old.namelist(), *changed]):
            before = old.getinfo(part) if part in old.NameToInfo else None
            entry = zipfile.ZipInfo(part, before.date_time) if before else zipfile.ZipInfo(part)
            entry.compress_type = bounded(before).compress_type if before else zipfile.ZIP_DEFLATED
            with new.open(entry, "w") as target:
                if part in changed:
                    target.write(etree.tostring(changed[part], xml_declaration=True, encoding="UTF-8", standalone=True))
                else:
                    with old.open(part) as source:
                        shutil.copyfileobj(source, target)
    return written.getvalue()


def _read(archive: zipfile.ZipFile, name: str, others: re.Pattern[str]) -> Package:
    names = sorted(set(archive.namelist()))
    if not (main := next(filter(_DOCUMENT.fullmatch, names), None)):
        raise zipfile.BadZipFile("The archive holds no document.")
    wanted = [bounded(archive.getinfo(part)) for part in (main, *filter(others.fullmatch, names))]
    # No more than the stated size is ever unpacked, so an archive that lies about it fails its checksum.
    UNPACKED_SIZE.enforce(sum(part.file_size for part in wanted), name)
    texts = {part.filename: archive.open(part).read(part.file_size) for part in wanted}
    TAGS.enforce(sum(text.count(b"<") for text in texts.values()), name)
    return Package(main, {part: parse(text, keep_instructions=True) for part, text in texts.items()}, frozenset(names))
