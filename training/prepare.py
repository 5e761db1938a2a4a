"""Reads every labelled claim with the adapted model, and writes the arrays that `fit.py` needs.

prepare.py GROUNDING_FOLDER WORK_FOLDER

Stop it at any time: a rerun has the model read only what is new.
"""

import sys
import zlib
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from cases import cases_of
from readings import Readings
from rows import Row, load

from corrigo.jobs.facts.judges.head import features
from corrigo.models.runtime import cores

_SHARES = {"written": 0.4, "infotabs": 0.35, "cg2c": 0.4, "invented": 0.5, "summedits": 0.6}
"""Of the large sets that are only fitted on, to save processor time. The adapter has seen more of the first four."""
_ROW_FIELDS = [("set", "U24"), ("split", "U8"), ("fold", "i1"), ("faulty", "?"), ("claims", "i4")]


def columns_of(row: Row, readings: Readings) -> dict[str, list]:
    columns = defaultdict(list)
    for case in cases_of(row):
        given = features(case.pair, readings.read(case.pair.selection.reading(), case.pair.claim))
        columns["claims"].append([(len(case.marks), case.faulty, case.contradicted)])
        columns["claim"].append([given.claim])
        columns["words"].append(given.words)
        columns["inner"].append(given.inner.astype(np.float16))
        columns["marks"].append(case.marks)
    if columns:
        about = (row.fields["dataset"], row.split, row.fold, row.faulty, len(columns["claim"]))
        columns["rows"].append(np.array([about], _ROW_FIELDS))
    return columns


def _thinned(rows: list[Row]) -> list[Row]:
    def is_kept(row: Row) -> bool:
        share = _SHARES.get(row.fields["dataset"], 1) if row.fold == -1 else 1
        return zlib.crc32(row.fields["id"].encode()) < share * 2**32

    return [*filter(is_kept, rows)]


def main(data: Path, work: Path) -> None:
    readings, columns = Readings(work), defaultdict(list)
    for own in ThreadPoolExecutor(cores()).map(lambda row: columns_of(row, readings), _thinned(load(data))):
        for name, parts in own.items():
            columns[name] += parts
    for name in [*columns]:
        np.save(work / f"{name}.npy", np.concatenate(columns.pop(name)))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
