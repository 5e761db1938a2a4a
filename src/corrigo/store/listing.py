"""What a list shows of a run, and finds it by. It is kept beside the record, which would take too long to read."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from corrigo.core import codec
from corrigo.core.titles import opening_of, title_of
from corrigo.store.database import Execute

ABOUT, WORDS = "about", "words"
"""Keys in the journal."""

PUT = "INSERT INTO corrigo_journal VALUES (?,?,?) ON CONFLICT (run, key) DO UPDATE SET value = excluded.value"

_HAS_WORD = f"EXISTS (SELECT 1 FROM corrigo_journal WHERE run = id AND key = '{WORDS}' AND value LIKE ? ESCAPE '!')"
_UNDESCRIBED = (
    "SELECT id, record FROM corrigo_runs WHERE record IS NOT NULL AND id > ? AND NOT EXISTS "
    f"(SELECT 1 FROM corrigo_journal WHERE run = id AND key = '{ABOUT}') ORDER BY id LIMIT 100"
)


@dataclass(frozen=True)
class Entry:
    """A run as a list shows it."""

    id: str
    job: str
    name: str | None
    status: str
    """A run's own, or for one that has not ended: `running`, or `interrupted` if no process is at work on it."""
    created: str
    title: str | None = None
    """The document's own, or else its first words."""
    decision: str | None = None
    """`approved` or `rejected`."""
    by: str | None = None
    """Who decided."""
    unwritten: bool = False
    """The run has edits for a file, and they have not reached it."""


def about(record: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of an `Entry` that only the record has."""
    decision, file = (record.get("review") or {}).get("decision"), record.get("file")
    stands = record["status"] != "waiting" and record.get("reason") != "rejected"
    lacks_edits = file and not file["written"] and stands and record["value"] != record["original"]
    return {
        "title": title_of(record["original"]) or opening_of(record["original"]),
        "decision": decision and ("approved" if decision["approved"] else "rejected"),
        "by": decision and decision["by"],
        "unwritten": bool(lacks_edits or (file and file.get("problem"))),
    }


def describe(execute: Execute, record: Mapping[str, Any]) -> None:
    own, decision = about(record), (record.get("review") or {}).get("decision") or {}
    words = (
        record["id"],
        record["job"],
        record["name"],
        own["title"],
        own["decision"],
        own["by"],
        decision.get("note"),
    )
    execute(PUT, [record["id"], ABOUT, codec.to_line(own)])
    execute(PUT, [record["id"], WORDS, codec.to_line(" ".join(filter(None, words)).casefold())])


def describe_older(execute: Execute, after: str) -> str | None:
    """Describe some of the runs that an earlier version stored. Returns the id to go on after, if there may be more."""
    rows = execute(_UNDESCRIBED, [after]).fetchall()
    for _, record in rows:
        # A damaged record is reported where it is opened.
        with suppress(ValueError, LookupError, TypeError):
            describe(execute, json.loads(record))
    return str(rows[-1][0]) if rows else None


def read_about(kept: str | None, record: str | None) -> dict[str, Any]:
    """`record` is there for a run that an earlier version stored."""
    try:
        return dict(json.loads(kept)) if kept else about(json.loads(record)) if record else {}
    except (ValueError, LookupError, TypeError):
        return {}


def search_tests(search: str) -> Sequence[tuple[str, str]]:
    """SQL and its parameter, for each word that a run must have."""
    written = (codec.to_line(word)[1:-1] for word in search.casefold().split())
    return [(_HAS_WORD, "%" + word.replace("!", "!!").replace("%", "!%").replace("_", "!_") + "%") for word in written]
