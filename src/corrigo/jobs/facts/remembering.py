"""Keeps what was worked out about a claim for as long as the sources and our own code stay the same."""

import json
from collections.abc import Callable
from functools import cache as once
from pathlib import Path
from typing import Any

from corrigo.core import cache
from corrigo.sources.index import Index


def remembered(kind: str, sources: Index, asked: object, work: Callable[[], object], *, cached: bool) -> Any:
    """`work` returns plain JSON, and the `repr` of `asked` holds all else that it depends on."""
    if not cached:
        return work()
    store, key = cache.open_cache(), cache.key(kind, _code(), sources.digest, repr(asked))
    if known := store.get(key):
        return json.loads(known)
    result = work()
    store.put(key, json.dumps(result).encode())
    return result


@once
def _code() -> str:
    """Changes with the code that reads sources, picks evidence and compares values."""
    package = Path(__file__).parents[2]
    parts = ("values", "documents", "sources", "jobs/facts")
    return cache.key(*(file.read_bytes() for part in parts for file in sorted((package / part).rglob("*.py"))))
