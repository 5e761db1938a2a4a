"""Indexed sources as bytes, for the cache. What many passages share is stored once, and is shared again when read."""

import json
from collections.abc import Sequence
from dataclasses import astuple, fields
from typing import Any

import numpy as np

from corrigo.core.records import Setting
from corrigo.documents.source import Passage, RowCells, Source
from corrigo.sources.index import Indexed

_LENGTH_BYTES = 8
_BATCH_BYTES = 1 << 20


def pack(parts: Sequence[Indexed]) -> bytes:
    topics: dict[str, int] = {}
    settings: dict[Setting, int] = {}
    heads: dict[tuple[tuple[str, ...], ...], int] = {}

    def row(passage: Passage) -> tuple[Any, ...]:
        start, end, text, topic, block, record, page, setting, doubt, cells = passage
        shared = topics.setdefault(topic, len(topics)), settings.setdefault(setting, len(settings))
        own = start, end, text, block, record, page, doubt, *shared
        if not isinstance(cells, RowCells):
            return own
        return *own, cells.bounds.hex(), heads.setdefault(cells.column_heads, len(heads)), cells.row_heads, cells.stubs

    # A line for each passage, so that no list of millions of rows is ever built beside the passages themselves.
    rows = bytearray()
    for part in parts:
        for passage in part.source.passages:
            rows += json.dumps(row(passage)).encode() + b"\n"
    sources = [
        {field.name: getattr(part.source, field.name) for field in fields(Source)}
        | {"passages": len(part.source.passages)}
        for part in parts
    ]
    counts = [len(part.postings) for part in parts]
    head = json.dumps([sources, counts, [*topics], [*map(astuple, settings)], [*heads]]).encode()
    lengths = (len(each).to_bytes(_LENGTH_BYTES) for each in (head, rows))
    return b"".join([*lengths, head, rows, *(part.postings.data for part in parts)])


def unpack(packed: bytes) -> list[Indexed]:
    start = 2 * _LENGTH_BYTES
    middle = start + int.from_bytes(packed[:_LENGTH_BYTES])
    end = middle + int.from_bytes(packed[_LENGTH_BYTES:start])
    sources, counts, topics, settings, heads = json.loads(packed[start:middle])
    settings = [Setting(title, date, tuple(headings), *rest) for title, date, headings, *rest in settings]
    heads = [tuple(map(tuple, columns)) for columns in heads]

    def passage(row: list[Any]) -> Passage:
        start, end, text, block, record, page, doubt, topic, setting, *rest = row
        cells = RowCells(bytes.fromhex(rest[0]), heads[rest[1]], tuple(rest[2]), rest[3]) if rest else ()
        return Passage(start, end, text, topics[topic], block, record, page, settings[setting], doubt, cells)

    found: list[Passage] = []
    while middle < end:
        stop = packed.find(b"\n", min(middle + _BATCH_BYTES, end - 1)) + 1
        found += map(passage, json.loads(b"[%b]" % packed[middle : stop - 1].replace(b"\n", b",")))
        middle = stop
    postings = np.split(np.frombuffer(packed, np.uint64, offset=end).copy(), np.cumsum(counts)[:-1])
    parts, done = [], 0
    for source, own in zip(sources, postings, strict=True):
        parts.append(Indexed(Source(**source | {"passages": found[done : done + source["passages"]]}), own))
        done += source["passages"]
    return parts
