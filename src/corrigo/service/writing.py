"""Putting a run's value in the place of the document that it started from."""

from pathlib import Path

from corrigo.core.errors import UsageError
from corrigo.core.limits import MB, Limit
from corrigo.core.records import Run
from corrigo.documents.decoding import read_text
from corrigo.documents.writing import write_back

DOCUMENT_SIZE = Limit(20 * MB, "bytes", "Split it into smaller documents.")


class FileChanged(UsageError):
    """The file no longer holds the text that was checked."""


def write_value(run: Run, path: Path) -> None:
    """Write only over the very text that was checked. An error carries the run, so that its edits are not lost."""
    if run.status == "waiting" or run.reason == "rejected":
        return
    if not isinstance(run.value, str) or run.value == run.original:
        return
    try:
        current = read_text(path, DOCUMENT_SIZE)
        if current.text == run.value:
            return
        if current.text != run.original:
            raise FileChanged(f"{path} has changed since it was checked, so nothing was written. Run again.")
        write_back(path, current, run.value)
    except UsageError as error:
        error.run = run
        raise
