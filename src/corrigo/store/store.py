"""Every run's record, and the journals of those that have not ended."""

import base64
import builtins
import json
import os
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from typing import Any, Literal, Self, get_args

from corrigo.core import codec
from corrigo.core.errors import RunBusy, StoreError, UnknownRun, UsageError
from corrigo.core.journal import AlreadyDecided, Stored
from corrigo.core.records import Run, Start, Status
from corrigo.store.connection import Connection
from corrigo.store.database import Execute

StoredStatus = Literal[Status, "running", "interrupted"]
STATUSES = get_args(StoredStatus)

_ID = re.compile(r"[0-9a-f]{4,64}")
_ADD = "INSERT INTO corrigo_runs (id, job, name, status, created, updated, start, record) VALUES (?,?,?,?,?,?,?,?)"
_ENDED = "status NOT IN ('waiting', 'running')"
_STATUS = "CASE WHEN start IS NULL OR status = 'waiting' THEN status ELSE 'running' END"
"""A run keeps its start until its file is written. Until then it is not done, whatever its record says."""
_UPLOAD = "upload"
"""A key of the journal that stays once the loop has ended."""
_TRIES, _PAUSE = 10, 0.02


@dataclass(frozen=True)
class Entry:
    """A run as a list shows it."""

    id: str
    job: str
    name: str | None
    status: str
    """A run's own, or for one that has not ended: `running`, or `interrupted` if no process is at work on it."""
    created: str


class Store:
    """`where` is an SQLite file or a `postgresql://` URL, by default `runs.db` in `CORRIGO_HOME`.

    It connects on first use, and may be shared between threads. Where a method takes an id, the start of one will do.
    """

    def __init__(self, where: str | os.PathLike[str] | None = None) -> None:
        self._connection = Connection(where)
        self._claimed: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def get(self, id: str) -> Run:
        stored = self.load(id)
        if not stored.run:
            raise UsageError(f"Run {stored.id} has not ended. If it was interrupted, resume it.")
        return stored.run

    def list(
        self, *, status: str | None = None, job: str | None = None, limit: int = 50, offset: int = 0
    ) -> builtins.list[Entry]:
        """The newest first."""
        if status not in (*STATUSES, None):
            raise UsageError(f"There is no status {status!r}. Pass one of: {', '.join(STATUSES)}.")
        # Whether a run is interrupted shows only in its lock, so those are sorted out here.
        by_lock = status in ("running", "interrupted")
        wanted = {_STATUS: "running" if by_lock else status, "job": job and ascii(job)[1:-1]}
        # This narrows it down by the index.
        wanted["status"] = None if by_lock else status
        tests = " AND ".join(["1 = 1", *(f"{column} = ?" for column, value in wanted.items() if value)])
        sql = f"SELECT id, job, name, {_STATUS}, created FROM corrigo_runs WHERE {tests} ORDER BY created DESC, id"
        parameters = [*filter(None, wanted.values()), *([2**62, 0] if by_lock else [limit, offset])]
        rows = self._connection.read(lambda execute: execute(f"{sql} LIMIT ? OFFSET ?", parameters).fetchall())
        entries = (entry for row in rows if status in ((entry := self._entry(*row)).status, None))
        return [*(islice(entries, offset, offset + limit) if by_lock else entries)]

    def whole_id(self, id: str) -> str:
        return self._connection.read(lambda execute: self._whole(execute, id))

    def is_running(self, id: str) -> bool:
        """Whether a process is at work on the run of this whole id."""
        if taken := self._take(id):
            self._release(id)
        return not taken

    def delete(self, id: str) -> str:
        """Returns the whole id. A run that a process is at work on is refused."""
        whole = self.whole_id(id)
        with self.claim(whole):
            self._remove("id = ?", whole)
        self._connection.use(self._connection.database.erase)
        return whole

    def prune(self, days: float, *, unfinished: bool = False) -> int:
        """Delete and count the runs that ended over `days` ago. `unfinished` adds waiting and interrupted ones."""
        before = time.time() - days * 86_400
        removed = self._remove(f"{_ENDED} AND start IS NULL AND updated <= ?", before)
        if unfinished:
            removed += self._remove("status = 'waiting' AND updated <= ?", before)
            for entry in self.list(status="interrupted", limit=2**31):
                removed += self._remove(f"id = ? AND {_STATUS} = 'running' AND updated <= ?", entry.id, before)
        if removed:
            self._connection.use(self._connection.database.erase)
        return removed

    def keep_upload(self, id: str, data: bytes) -> None:
        """The file that the run of this whole id is about. It goes when the run does."""
        self.note(id, {_UPLOAD: base64.b64encode(data).decode()})

    def upload(self, id: str) -> bytes | None:
        sql = "SELECT value FROM corrigo_journal WHERE run = ? AND key = ?"
        rows = self._connection.read(lambda execute: execute(sql, [id, _UPLOAD]).fetchall())
        # Decoding passes over the quotation marks of the JSON.
        return base64.b64decode(rows[0][0]) if rows else None

    # The rest is what the loop needs: see `core.journal.RunStore`.

    def begin(self, start: Start) -> None:
        if not _ID.fullmatch(start.id):
            raise UsageError(f"{start.id!r} is no run id. Use 4 to 64 hexadecimal digits.")
        row = _row(start, "running", start, None)
        self._connection.write(lambda execute: execute(f"{_ADD} ON CONFLICT (id) DO NOTHING", row))

    @contextmanager
    def claim(self, id: str) -> Iterator[None]:
        # Whoever lists runs holds each free lock for a moment, to see that it is free.
        for _ in range(_TRIES):
            if self._take(id):
                break
            time.sleep(_PAUSE)
        else:
            raise RunBusy(f"Run {id} is still running in another process or thread. Wait for it, or stop that first.")
        try:
            yield
        finally:
            self._release(id)

    def note(self, id: str, entries: Mapping[str, Any]) -> None:
        sql = "INSERT INTO corrigo_journal VALUES (?,?,?) ON CONFLICT (run, key) DO UPDATE SET value = excluded.value"
        rows = [(id, key, codec.to_line(value)) for key, value in entries.items()]
        self._connection.write(lambda execute: [execute(sql, row) for row in rows])

    def entries(self, id: str) -> dict[str, Any]:
        sql = f"SELECT key, value FROM corrigo_journal WHERE run = ? AND key <> '{_UPLOAD}'"
        rows = self._connection.read(lambda execute: execute(sql, [id]).fetchall())
        try:
            return {key: json.loads(value) for key, value in rows}
        except ValueError as error:
            raise StoreError(f"Run {id} is damaged in the store. Restore it, or delete it.") from error

    def load(self, id: str) -> Stored:
        return self._connection.read(lambda execute: self._load(execute, id))

    def finish(self, run: Run, start: Start | None) -> None:
        row = _row(run, run.status, start, run.to_json())
        columns = ", ".join(f"{column} = excluded.{column}" for column in ("status", "updated", "start", "record"))

        def work(execute: Execute) -> None:
            # The first record stands, even if a lost connection let two processes take up one run.
            execute(f"{_ADD} ON CONFLICT (id) DO UPDATE SET {columns} WHERE corrigo_runs.status = 'running'", row)
            execute("DELETE FROM corrigo_journal WHERE run = ? AND key <> ?", [run.id, _UPLOAD])

        self._connection.write(work)

    def settle(self, run: Run, start: Start | None) -> None:
        sql = (
            "UPDATE corrigo_runs SET status = ?, updated = ?, start = ?, record = ? WHERE id = ? AND status = 'waiting'"
        )
        row = [run.status, time.time(), start and codec.to_line(codec.dump(start)), run.to_json(), run.id]
        if not self._connection.write(lambda execute: execute(sql, row).rowcount):
            review = self.get(run.id).review
            raise AlreadyDecided(run.id, review.decision if review else None)

    def forget_start(self, id: str) -> None:
        """Note that nothing is left to do for a run that has ended."""
        sql = f"UPDATE corrigo_runs SET start = NULL WHERE id = ? AND {_ENDED}"
        self._connection.write(lambda execute: execute(sql, [id]))

    def ping(self) -> None:
        self._connection.read(lambda execute: execute("SELECT 1").fetchall())

    def _load(self, execute: Execute, id: str) -> Stored:
        whole = self._whole(execute, id)
        for start, record in execute("SELECT start, record FROM corrigo_runs WHERE id = ?", [whole]).fetchall():
            try:
                start, record = (each and json.loads(each) for each in (start, record))
            except ValueError as error:
                raise StoreError(f"Run {whole} is damaged in the store. Restore it, or delete it.") from error
            return Stored(whole, start and codec.load(Start, start), record and Run.from_dict(record))
        raise UnknownRun(f"Run {whole} has just been deleted.")

    def _whole(self, execute: Execute, id: str) -> str:
        sql = "SELECT id FROM corrigo_runs WHERE id >= ? AND id < ? ORDER BY id LIMIT 2"
        found = [row[0] for row in execute(sql, [id, f"{id}g"]).fetchall()] if _ID.fullmatch(id) else []
        if len(found) > 1 and id not in found:
            raise UsageError(f"Several runs start with {id}. Give more of the id.")
        if not found or not found[0].startswith(id):
            raise UnknownRun(
                f"There is no run {id[:70]} in {self._connection.database.where}. Check the id and the store."
            )
        return str(found[0])

    def _remove(self, test: str, *parameters: Any) -> int:
        def work(execute: Execute) -> int:
            execute(f"DELETE FROM corrigo_journal WHERE run IN (SELECT id FROM corrigo_runs WHERE {test})", parameters)
            return int(execute(f"DELETE FROM corrigo_runs WHERE {test}", parameters).rowcount)

        return self._connection.write(work)

    def _take(self, id: str) -> bool:
        def work() -> bool:
            # A database's lock does not keep out the connection that holds it.
            if taken := id not in self._claimed and self._connection.database.try_claim(id):
                self._claimed.add(id)
            return taken

        return self._connection.use(work)

    def _release(self, id: str) -> None:
        self._connection.tidy(lambda: self._connection.database.release(id))
        self._claimed.discard(id)

    def _entry(self, id: str, job: str, name: str, status: str, created: float) -> Entry:
        if status == "running" and not self.is_running(id):
            status = "interrupted"
        return Entry(id, job, json.loads(name), status, datetime.fromtimestamp(created, UTC).isoformat("T", "seconds"))


def _row(run: Run | Start, status: str, start: Start | None, record: str | None) -> tuple[Any, ...]:
    """PostgreSQL's text holds no NUL and neither takes a lone surrogate, so users' text goes in as JSON."""
    moment, pending = time.time(), start and codec.to_line(codec.dump(start))
    return run.id, ascii(run.job)[1:-1], codec.to_line(run.name), status, moment, moment, pending, record
