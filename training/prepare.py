"""Reads every labelled claim with the model, and writes the arrays that `fit.py` needs.

prepare.py GROUNDING_FOLDER WORK_FOLDER
"""

import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from readings import Readings
from rows import Row, load

from corrigo.documents.statements import Statement
from corrigo.jobs.facts.evidence import FIRST_LOOK, select
from corrigo.jobs.facts.judges.head import features
from corrigo.jobs.facts.judges.signals import Comparison, compare
from corrigo.models.runtime import cores


def labels(row: Row, claims: list[tuple[Statement, Comparison]]) -> list[np.ndarray]:
    """For each word of each claim: 1 at fault, 0 not, -1 unknown."""
    faults = row.faults()
    spans = [[asked.prose.span(word.start, word.end) for word in case.words] for asked, case in claims]
    marks = [np.array([any(at.overlaps(fault) for fault in faults or []) for at in words], np.int8) for words in spans]
    known = faults is not None and row.faulty == any(mark.any() for mark in marks)
    return marks if known else [np.full_like(mark, -1) for mark in marks]


def main(data: Path, work: Path) -> None:
    work.mkdir(exist_ok=True)
    readings, cases = Readings(work / "readings.db"), []
    for row in load(data):
        index, asked = row.asked()
        if asked:
            cases.append((row, [(one, compare(one, select(one, index, FIRST_LOOK))) for one in asked]))
    every = [case for _, claims in cases for _, case in claims]
    read = ThreadPoolExecutor(cores()).map(lambda c: features(c, readings.read(c.selection.reading(), c.claim)), every)
    columns = defaultdict(list)
    for row, claims in cases:
        columns["rows"].append((row.fields["dataset"], row.split, row.fold, row.faulty, len(claims)))
        for (asked, _), marks in zip(claims, labels(row, claims), strict=True):
            given = next(read)
            label = 1 if row.faulty and len(claims) == 1 else marks.max()
            columns["claims"].append([(len(marks), label, row.contradicted(asked.at))])
            columns["claim"].append([given.claim])
            columns["words"].append(given.words)
            columns["inner"].append(given.inner.astype(np.float16))
            columns["marks"].append(marks)
    fields = [("set", "U24"), ("split", "U8"), ("fold", "i1"), ("faulty", "?"), ("claims", "i4")]
    np.save(work / "rows.npy", np.array(columns.pop("rows"), fields))
    for name, parts in columns.items():
        np.save(work / f"{name}.npy", np.concatenate(parts))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
