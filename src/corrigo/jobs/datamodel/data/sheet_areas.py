"""How far a workbook's values reach, found without opening it.

The reader makes room for every cell up to the last row and column that hold a value, so one stray cell in a far corner
would take gigabytes. The size that a sheet declares is no guide: it counts cells that only have a colour.
"""

import re
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import IO
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from corrigo.core.limits import MB

Reached = Callable[[int], None]
"""Is told the number of cells so far, and raises if they are too many."""

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]{1,3})(\d{1,9})["'][^<>]*(?<!/)><(?!/)""")
_LONGEST_TAG = 1000
_ROW_RECORD, _VALUE_RECORDS = 0, range(2, 12)
"""The types of XLSB's records that start with a row's number, and with the column of a value."""


def measure(archive: ZipFile, sheet: str | None, reached: Reached) -> None:
    """Only an XLSX file's `sheet` is measured alone. In the other formats every sheet is."""
    names = archive.namelist()
    if "content.xml" in names:
        with archive.open("content.xml") as part:
            _OpenDocument(reached).read(part)
    wanted = _part_of(archive, sheet) if sheet and "xl/workbook.xml" in names else None
    for path in map(PurePosixPath, names):
        if path.parent.name == "worksheets" and wanted in (None, path.name) and path.suffix in (".xml", ".bin"):
            with archive.open(str(path)) as part:
                reached(_xml_area(part) if path.suffix == ".xml" else _binary_area(part.read()))


def _part_of(archive: ZipFile, sheet: str) -> str:
    """The name of the file that holds a sheet, or "" if there is no such sheet."""
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    ids = [id for each in sheets if each.get("name") == sheet for key, id in each.items() if key.endswith("}id")]
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    return next((PurePosixPath(link.get("Target", "")).name for link in links if link.get("Id") in ids), "")


def _xml_area(part: IO[bytes]) -> int:
    rows, columns, block = 0, 0, b""
    while more := part.read(MB):
        block = block[-_LONGEST_TAG:] + more
        if cells := _FILLED_CELL.findall(block):
            letters, numbers = zip(*cells, strict=True)
            rows, columns = max(rows, *map(int, set(numbers))), max(columns, *map(_column_number, set(letters)))
    return rows * columns


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number


def _binary_area(data: bytes) -> int:
    row, rows, columns = 0, 0, 0
    for kind, first_number in _records(data):
        if kind == _ROW_RECORD:
            row = first_number + 1
        elif kind in _VALUE_RECORDS:
            rows, columns = max(rows, row), max(columns, first_number + 1)
    return rows * columns


def _records(data: bytes) -> Iterator[tuple[int, int]]:
    at = 0
    while at < len(data):
        kind, at = _varint(data, at)
        size, at = _varint(data, at)
        yield kind, int.from_bytes(data[at : at + 4], "little")
        at += size


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """A number of up to four bytes with seven bits in each, and where it ends."""
    number = 0
    for place, byte in enumerate(data[at : at + 4]):
        number |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            return number, at + place + 1
    return number, at + 4


class _OpenDocument:
    """Its rows and cells have no numbers, only counts of how often each is repeated."""

    def __init__(self, reached: Reached) -> None:
        self._reached = reached
        self._row = self._column = self._widest = 0

    def read(self, part: IO[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.ParseFile(part)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            self._column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes or "table:formula" in attributes:
                self._widest = max(self._widest, self._column)
                self._reached(self._row * self._widest)
        elif tag == "table:table-row":
            self._row, self._column = self._row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag == "table:table":
            self._row = self._widest = 0
