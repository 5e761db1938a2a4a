"""Sources that many checks share, read and indexed once."""

import threading
from collections.abc import Iterable
from dataclasses import replace

from corrigo.core.context import current, entered
from corrigo.documents.source import Text
from corrigo.sources.collect import StrPath, as_list
from corrigo.sources.library import Library, Shelf


class KnowledgeBase:
    """Files, folders or texts for `facts(knowledge_base=...)`.

    They are read at the first check, or by `open()`, and never looked at again. Make a new one to see changes.
    """

    def __init__(self, sources: Iterable[StrPath | Text], *, cache: bool = True) -> None:
        self._library = Library(as_list(sources), cached=cache)
        self._lock = threading.Lock()
        self._shelf: Shelf | None = None

    def open(self) -> Shelf:
        """Read the sources now, if that has not been done. One that cannot be read raises `UsageError`."""
        with self._lock:
            if not self._shelf:
                # It outlives the run that opens it, so that run's draft has no say in what is evidence.
                with entered(replace(current(), original=None)):
                    self._shelf = self._library.open()
            return self._shelf
