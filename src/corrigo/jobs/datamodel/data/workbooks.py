"""A sheet of an Excel or OpenDocument workbook, which is read whole."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

from corrigo.core.errors import UsageError, require
from corrigo.core.limits import MB, Limit
from corrigo.documents.delimited import detect_layout
from corrigo.jobs.datamodel.data import sheet_areas
from corrigo.jobs.datamodel.data.table import as_text

_ADVICE = "Save the sheet as CSV or Parquet."
FILE = Limit(200 * MB, "bytes", _ADVICE)
UNPACKED_SIZE = Limit(500 * MB, "bytes when unpacked", _ADVICE)
AREA = Limit(20_000_000, "cells in a sheet, counting empty ones", f"Delete stray cells far from the table. {_ADVICE}")

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

_DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ExpatError, ParseError, KeyError, ValueError
_BLOCK = 4 * MB
_SHARED = re.compile(rb"""t=["']s["'][^<>]{0,80}><v>(\d{1,9})<""")


def rows(path: Path, sheet: str | None) -> Iterator[tuple[int, list[str]]]:
    """The number and the cells of the header, and then of each row that is not empty."""
    numbered = ((line, [as_text(value).strip() for value in row]) for line, row in enumerate(_grid(path, sheet), 1))
    filled = ((line, cells) for line, cells in numbered if any(cells))
    top = list(islice(filled, 100))
    # Title rows are found as in a CSV file, with one line of text for each row.
    lines = [""] * (top[-1][0] if top else 0)
    for line, cells in top:
        lines[line - 1] = "\t".join(" ".join(cell[:200].replace('"', "'").split()) for cell in cells)
    header_line = detect_layout("\n".join(lines).lstrip("\n"), str(path), separator="\t").header_line
    return chain((row for row in top if row[0] >= top[0][0] + header_line - 1), filled)


def _grid(path: Path, sheet: str | None) -> list[list[Any]]:
    calamine = require("python_calamine", extra="datamodel")
    FILE.enforce(path.stat().st_size, str(path))
    try:
        if zipfile.is_zipfile(path):
            _weigh(path)
            with zipfile.ZipFile(path) as archive:
                sheet_areas.measure(archive, sheet, lambda cells: AREA.enforce(cells, str(path)))
        with calamine.CalamineWorkbook.from_path(path) as book:
            names = [name for name in book.sheet_names if name == sheet or sheet is None]
            filled = list(islice((each for each in map(book.get_sheet_by_name, names) if each.height), 2))
            if len(filled) > 1 or not names:
                fault = f"has no sheet {sheet!r}" if sheet else "has several sheets"
                raise UsageError(f"{path} {fault}. Choose one with --sheet: {', '.join(book.sheet_names)}.")
            if not filled:
                return []
            AREA.enforce((filled[0].end[0] + 1) * (filled[0].end[1] + 1), str(path))
            grid: list[list[Any]] = filled[0].to_python(skip_empty_area=False)
            return grid
    except calamine.PasswordError as error:
        raise UsageError(f"{path} is locked with a password. Save a copy without one, and pass that.") from error
    except (calamine.CalamineError, *_DAMAGE) as error:
        raise UsageError(f"{path} cannot be read as a workbook ({error}). Save it again, or pass a CSV.") from error


def _weigh(path: Path) -> None:
    """The reader copies a shared text into each cell that has it, so those copies count too.

    Reading each part to its end also shows that it is no larger than the archive says.
    """
    with zipfile.ZipFile(path) as archive:
        UNPACKED_SIZE.enforce(size := sum(part.file_size for part in archive.infolist()), str(path))
        lengths: list[int] = []
        for part in sorted(archive.infolist(), key=lambda part: not part.filename.endswith("sharedStrings.xml")):
            with archive.open(part) as file:
                if part.filename.endswith("sharedStrings.xml"):
                    lengths = [len(text) for text in file.read().split(b"</si>")]
                while block := file.read(_BLOCK):
                    size += sum(lengths[index] for index in map(int, _SHARED.findall(block)) if index < len(lengths))
                    UNPACKED_SIZE.enforce(size, str(path))
