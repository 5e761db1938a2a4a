"""A local model in memory: loaded once, and only from files that are whole."""

import asyncio
import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

from corrigo.core.cache import open_cache
from corrigo.core.errors import ModelError
from corrigo.core.waiting import call
from corrigo.models import checksums, hub

T = TypeVar("T")

log = logging.getLogger("corrigo")


class Loader(Generic[T]):
    """`name` and `build` are those of `hub.prepared`, and `load` opens the folder."""

    def __init__(self, name: str, build: Callable[[Path], None], load: Callable[[Path], T]) -> None:
        self.name, self._build, self._load = name, build, load
        self._lock = threading.Lock()
        self._loaded: tuple[T, Path, object] | None = None
        self._failure: ModelError | None = None

    def get(self) -> T:
        """The runtime maps the weights, so a server would see a later change to them. Then they are loaded anew."""
        failure_before = self._failure
        with self._lock:
            # Threads that waited for a load share its failure, and do not each try the download again.
            if self._failure and self._failure is not failure_before:
                raise self._failure
            if self._loaded:
                model, folder, stamp = self._loaded
                if checksums.stamp(folder) == stamp:
                    return model
            try:
                folder = self._sound_folder()
                self._loaded = self._load(folder), folder, checksums.stamp(folder)
            except ModelError as error:
                self._failure = error
                raise
            return self._loaded[0]

    def _sound_folder(self) -> Path:
        folder = hub.prepared(self.name, self._build)
        if not checksums.are_recorded(folder):
            # Its user was promised that nothing more would be downloaded, so failing that it serves as it is.
            with suppress(ModelError), hub.no_downloads():
                self.rebuild()
        elif file := checksums.damaged_file(folder):
            try:
                self.rebuild()
            except ModelError as error:
                raise ModelError(
                    f"The model's file {folder / file} is damaged, and was not replaced. {error}"
                ) from error
            log.warning("The model's file %s was damaged, and has been made again.", folder / file)
        return folder

    def rebuild(self) -> None:
        """A model that had no checksums may have been damaged unnoticed, so its verdicts go too."""
        was_checked = checksums.are_recorded(hub.models_folder() / self.name)
        hub.rebuild(self.name, self._build)
        if not was_checked:
            open_cache().clear()


class OptionalFetch:
    """Gets models that a check can do without. It tries once, however many claims ask."""

    def __init__(self, fetch: Callable[[], object]) -> None:
        self._fetch, self._lock, self._tried = fetch, asyncio.Lock(), False
        self.failure: ModelError | None = None

    async def succeeded(self) -> bool:
        async with self._lock:
            if not self._tried:
                try:
                    await call(self._fetch)
                except ModelError as error:
                    self.failure = error
                self._tried = True
        return self.failure is None
