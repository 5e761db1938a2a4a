"""The documents that commands are given."""

import sys
from dataclasses import dataclass
from pathlib import Path

from corrigo.core.errors import UsageError
from corrigo.documents.decoding import Decoded, as_stored, decode, read_text
from corrigo.documents.source import Text
from corrigo.service.writing import DOCUMENT_SIZE

STDIN = Path("-")


@dataclass(frozen=True)
class Document:
    name: str
    path: Path | None
    """None for stdin."""
    decoded: Decoded

    @property
    def text(self) -> str:
        return self.decoded.text

    @property
    def origin(self) -> Path | Text:
        """What to exclude from its sources."""
        return self.path or Text(self.text)


def read_document(path: Path) -> Document:
    if path == STDIN:
        data = sys.stdin.buffer.read(DOCUMENT_SIZE.most + 1)
        DOCUMENT_SIZE.enforce(len(data), "stdin")
        return Document("<stdin>", None, decode(data, "stdin"))
    path = as_stored(path)
    try:
        return Document(str(path), path, read_text(path, DOCUMENT_SIZE))
    except UsageError as error:
        if isinstance(error.__cause__, IsADirectoryError):
            raise UsageError(f"{path} is a folder. Name the documents in it, as in {path / '*.md'}.") from error
        raise
