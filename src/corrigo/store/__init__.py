"""Runs in SQLite or PostgreSQL."""

from corrigo.store.listing import Entry
from corrigo.store.store import Store, StoredStatus

__all__ = ["Entry", "Store", "StoredStatus"]
