"""The documents that commands are given."""

import sys
from dataclasses import replace
from pathlib import Path

from corrigo.core.errors import UsageError
from corrigo.documents.draft_file import DraftFile
from corrigo.documents.formats.drafts import DOCUMENT_SIZE, open_draft

STDIN = Path("-")


def read_document(path: Path) -> DraftFile:
    if path == STDIN:
        return replace(open_draft(sys.stdin.buffer.read(DOCUMENT_SIZE.most + 1), name="stdin"), name="<stdin>")
    try:
        return open_draft(path)
    except UsageError as error:
        if isinstance(error.__cause__, IsADirectoryError):
            raise UsageError(f"{path} is a folder. Name the documents in it, as in {path / '*.md'}.") from error
        raise
