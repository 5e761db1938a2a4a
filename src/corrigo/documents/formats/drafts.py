"""One opener for each format that a draft may have, and the table that picks among them."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath

from corrigo.core.limits import MB, Limit
from corrigo.core.records import Origin
from corrigo.documents.decoding import PDF, SLIDES, WORD, as_stored, binary_kind, read_bytes
from corrigo.documents.draft_file import DraftFile, text_file
from corrigo.documents.formats import read_only

DOCUMENT_SIZE = Limit(20 * MB, "bytes", "Split it into smaller documents.")
PICTURED_SIZE = Limit(200 * MB, "bytes", "Split it, or compress its pictures.")
"""For the formats that hold pictures beside their text."""

Opener = Callable[[bytes, str], DraftFile]
"""From a file's content and name to the draft. The same content always gives the same text."""


def _word(data: bytes, name: str) -> DraftFile:
    from corrigo.documents.formats.word.draft import open_word

    return open_word(data, name)


def _marked_up(markup: str) -> Opener:
    return partial(text_file, origin=Origin(markup))


OPENERS: dict[str, Opener] = {
    ".docx": _word,
    ".pdf": read_only.open_pdf,
    **dict.fromkeys([".pptx", ".pptm", ".ppsx"], read_only.open_slides),
    **dict.fromkeys([".tex", ".ltx"], _marked_up("latex")),
    **dict.fromkeys([".rst", ".rest"], _marked_up("rst")),
    **dict.fromkeys([".html", ".htm", ".xhtml"], _marked_up("html")),
}
"""By lower-case suffix. Any other file is Markdown or plain text."""

_PICTURED = (".docx", ".pdf", ".pptx")
_SIGNED = {WORD: ".docx", PDF: ".pdf", SLIDES: ".pptx"}


def open_draft(file: str | os.PathLike[str] | bytes, *, name: str | None = None) -> DraftFile:
    """Open a document to check or fix, from its path or from its content. `name` is what the record calls it."""
    if isinstance(file, bytes):
        return _open(file, name or "draft", PurePath(name or "").suffix)
    path = as_stored(Path(file))
    return replace(_open(read_bytes(path, _limit(path.suffix.lower())), name or str(path), path.suffix), path=path)


def _open(data: bytes, name: str, suffix: str) -> DraftFile:
    """A signature outranks the suffix: downloads and pipes often have the wrong one, or none."""
    suffix = _SIGNED.get(binary_kind(data) or "", suffix.lower())
    _limit(suffix).enforce(len(data), name)
    return OPENERS.get(suffix, text_file)(data, name)


def _limit(suffix: str) -> Limit:
    return PICTURED_SIZE if suffix in _PICTURED else DOCUMENT_SIZE
