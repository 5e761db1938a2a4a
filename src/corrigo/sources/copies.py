"""Files in a folder of sources that only repeat the document: its copies, and our own results, which quote it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from corrigo.core.errors import UsageError
from corrigo.core.limits import MB
from corrigo.documents import formats
from corrigo.documents.source import Text
from corrigo.values.words import fold, words

_SHORT = 200
"""In bytes. A correct sentence or two may well be its source, word for word."""
_LARGEST = 20 * MB
_PACKAGING = 500_000
"""What fonts and styles add to an export. A larger namesake is not worth reading an extra time to find out."""
_SHARED = 0.6
_COPY_MARKS = re.compile(
    r"(?:[\W\d_]|copy|of|backup|bak|old|orig|prev|draft|final|v|kopie|copie|copia|(?:sync\W)?conflict.*)*+"
)
_HEAD = 2000
_RESULT = re.compile(
    rb'"format": ?\d+,\s*"id": ?"[^"]*",\s*"job":|\xb7 Corrigo</title>'
    rb"|:\d+:\d+: (?:error|warning|note|fixed|unchecked)\[[a-z-]+-(?:claim|citation|reference|source)\]"
)


class Copies:
    def __init__(self, documents: Iterable[Path | Text]) -> None:
        self._documents: list[tuple[str, bytes]] = []
        for document in documents:
            if isinstance(document, Text):
                self._documents.append(("", document.text.encode("utf-8", "replace")))
            # A pipe can be read only once.
            elif document.is_file() and document.stat().st_size <= _LARGEST:
                with suppress(OSError):
                    self._documents.append((fold(document.stem), document.read_bytes()))

    def objection(self, path: Path) -> str | None:
        """Why this file is no evidence, if it is none. Raises `OSError`."""
        if any(_is_copy(path, stem, document) for stem, document in self._documents):
            return "It is a copy of the document, which is never its own evidence. If it is a source, pass it by name."
        with path.open("rb") as file:
            # PowerShell's ">" writes UTF-16.
            if _RESULT.search(file.read(_HEAD).replace(b"\0", b"")):
                return "It is a result that Corrigo wrote, and quotes the text that was checked."
        return None


def _is_copy(path: Path, stem: str, document: bytes) -> bool:
    """Likeness alone proves nothing, since a text may keep close to its source. So the name must be alike too."""
    before, same, after = fold(path.stem).partition(stem or "/")
    namesake = bool(same and _COPY_MARKS.fullmatch(before) and _COPY_MARKS.fullmatch(after))
    size, long = path.stat().st_size, len(document) >= _SHORT
    if (namesake or long) and size == len(document) > 0 and path.read_bytes() == document:
        return True
    if not (namesake and long and size <= _PACKAGING + 10 * len(document)):
        return False
    ours, theirs = _word_pairs(document, ".md"), _word_pairs(path.read_bytes(), path.suffix.lower())
    return len(ours & theirs) > _SHARED * max(len(ours), len(theirs))


@lru_cache(maxsize=4)
def _word_pairs(data: bytes, suffix: str) -> frozenset[int]:
    """Kept, since a run gathers its sources more than once."""
    try:
        sources = formats.read_file(data, "", suffix)
    except UsageError:
        return frozenset()
    said = (word for source in sources for passage in source.passages for word in words(passage.text.lower()))
    return frozenset(map(hash, pairwise(said)))
