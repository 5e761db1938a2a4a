"""The sheets of an Excel or OpenDocument workbook. Each is read whole."""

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


def sheets(path: Path, sheet: str | None) -> Iterator[tuple[str, Iterator[tuple[int, list[str]]]]]:
    """The name and the rows of the sheet, or of each one that is not empty."""
    return ((name, _rows(grid, path)) for name, grid in _grids(path, sheet))


def _rows(grid: list[list[Any]], path: Path) -> Iterator[tuple[int, list[str]]]:
    """The number and the cells of the header, and then of each row that is not empty."""
    numbered = ((line, [as_text(value).strip() for value in row]) for line, row in enumerate(grid, 1))
    filled = ((line, cells) for line, cells in numbered if any(cells))
    top = list(islice(filled, 100))
    # Title rows are found as in a CSV file, with one line of text for each row.
    lines = [""] * (top[-1][0] if top else 0)
    for line, cells in top:
        lines[line - 1] = "\t".join(" ".join(cell[:200].replace('"', "'").split()) for cell in cells)
    header_line = detect_layout("\n".join(lines).lstrip("\n"), str(path), separator="\t").header_line
    return chain((row for row in top if row[0] >= top[0][0] + header_line - 1), filled)


def _grids(path: Path, sheet: str | None) -> Iterator[tuple[str, list[list[Any]]]]:
    calamine = require("python_calamine", extra="datamodel")
    FILE.enforce(path.stat().st_size, str(path))
    try:
        if zipfile.is_zipfile(path):
            _weigh(path)
            with zipfile.ZipFile(path) as archive:
                sheet_areas.measure(archive, sheet, lambda cells: AREA.enforce(cells, str(path)))
        with calamine.CalamineWorkbook.from_path(path) as book:
            if sheet is not None and sheet not in book.sheet_names:
                raise UsageError(
                    f"{path} has no sheet {sheet!r}. Choose one with --sheet: {', '.join(book.sheet_names)}."
                )
            for name in book.sheet_names if sheet is None else [sheet]:
                if (found := book.get_sheet_by_name(name)).height:
                    AREA.enforce((found.end[0] + 1) * (found.end[1] + 1), str(path))
                    yield name, found.to_python(skip_empty_area=False)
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
