"""The one door to runs, for the command line, the web server, the MCP server and workers."""

import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Self

from corrigo.core import approval, durable
from corrigo.core.context import Event
from corrigo.core.errors import StoreError, UsageError
from corrigo.core.loop import Pipeline
from corrigo.core.records import Decision, Run, Start
from corrigo.core.waiting import call
from corrigo.service.keeping import to_request, to_start
from corrigo.service.request import Request
from corrigo.service.settings import Settings
from corrigo.service.writing import FileChanged, write_value
from corrigo.store import Store

OnEvent = Callable[[Event], None] | None

_PRUNE_EVERY = 3600


class Service:
    """Make one for the life of a process. An error that comes after the checks has their result as its `run`."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._store = None if settings.no_store else Store(settings.store)
        self._next_prune = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._store:
            self._store.close()

    @property
    def store(self) -> Store:
        """For `get`, `list`, `delete`, `prune` and `ping`, which block."""
        if not self._store:
            raise UsageError("A run that waits needs a store, and no-store is set. Drop that, or pass --store.")
        return self._store

    async def start(
        self, request: Request, *, on_event: OnEvent = None, resumable: bool = True, id: str | None = None
    ) -> Run:
        """Make a run. One that is not `resumable` costs the store a single write, at its end."""
        store = self.store if request.approve and not request.attended else self._store
        pipeline = await call(request.build, self.settings)
        start = to_start(request, pipeline.job, id=id)
        await self._retain()
        run = await self._written(durable.launch(pipeline, start, store, on_event, resumable=resumable), start)
        if store and request.upload and not resumable:
            # The result stands without it, and whoever asks for the file is told that it is not there.
            with suppress(StoreError):
                await call(store.keep_upload, run.id, request.upload)
        return run

    async def enqueue(self, request: Request, *, id: str | None = None) -> str:
        """Store a request for any process to `resume`, and return its id. An `id` that exists is left alone."""
        start = to_start(request, request.job, id=id)
        await call(self.store.begin, start)
        if request.upload:
            await call(self.store.keep_upload, start.id, request.upload)
        return start.id

    async def resume(self, id: str, *, on_event: OnEvent = None) -> Run:
        """Run what is left. A run that has ended comes back as it is; one that is running raises `RunBusy`."""
        start = (await call(self.store.load, id)).start
        await self._retain()
        return await self._written(durable.resume(self._build, id, self.store, on_event), start)

    async def decide(self, id: str, decision: Decision, *, on_event: OnEvent = None) -> Run:
        """Decide on a waiting run. Of all decisions on it one counts, and the others raise `AlreadyDecided`."""
        start = (await call(self.store.load, id)).start
        work = approval.decide_stored(self._build, id, decision, self.store, on_event)
        return await self._written(work, start)

    async def decide_now(self, request: Request, run: Run, decision: Decision, *, on_event: OnEvent = None) -> Run:
        """`decide` for an attended request, with or without a store."""
        if self._store:
            return await self.decide(run.id, decision, on_event=on_event)
        work = approval.apply(run, decision, lambda: request.build(self.settings), request.background, on_event)
        return await self._written(work, to_start(request, run.job))

    def _build(self, start: Start) -> Pipeline:
        return to_request(start, self.settings).build(self.settings)

    async def _written(self, work: Awaitable[Run], start: Start | None) -> Run:
        """The store lists the run as unfinished until its file is written or never can be, so `resume` can do it."""
        path = Path(start.write) if start and start.write else None
        copy_of = Path(start.copy_of) if start and start.copy_of else None
        try:
            run = await work
        except StoreError as error:
            if error.run and path:
                await call(write_value, error.run, path, copy_of)
            raise
        if path:
            try:
                await call(write_value, run, path, copy_of)
            except FileChanged:
                await self._forget_file(run)
                raise
            await self._forget_file(run)
        return run

    async def _forget_file(self, run: Run) -> None:
        if self._store:
            with suppress(StoreError):
                await call(self._store.forget_start, run.id)

    async def _retain(self) -> None:
        if self._store and self.settings.retention_days and time.monotonic() >= self._next_prune:
            self._next_prune = time.monotonic() + _PRUNE_EVERY
            # The run's own writes will report a store that is failing.
            with suppress(StoreError):
                await call(self._store.prune, self.settings.retention_days)
