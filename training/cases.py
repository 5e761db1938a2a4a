"""A labelled row as the verifier meets it: each claim with its evidence, and what is known of its faults."""

from dataclasses import dataclass

import numpy as np
from rows import Row

from corrigo.jobs.facts.evidence import FIRST_LOOK, select
from corrigo.jobs.facts.judges.signals import Comparison, compare

UNKNOWN = -1


@dataclass(frozen=True)
class Case:
    """Each label is 1, 0 or `UNKNOWN`."""

    pair: Comparison
    faulty: int
    contradicted: int
    marks: np.ndarray
    """For each word, whether it is at fault."""


def cases_of(row: Row) -> list[Case]:
    index, claims = row.asked()
    pairs = [compare(claim, select(claim, index, FIRST_LOOK)) for claim in claims]
    alone = row.faulty and len(pairs) == 1
    return [
        Case(pair, 1 if alone else int(marks.max()), row.contradicted(pair.statement.at), marks)
        for pair, marks in zip(pairs, _marks(row, pairs), strict=True)
    ]


def _marks(row: Row, pairs: list[Comparison]) -> list[np.ndarray]:
    faults = row.faults()
    spans = [[pair.statement.prose.span(word.start, word.end) for word in pair.words] for pair in pairs]
    marks = [np.array([any(at.overlaps(fault) for fault in faults or []) for at in words], np.int8) for words in spans]
    known = faults is not None and row.faulty == any(mark.any() for mark in marks)
    return marks if known else [np.full_like(mark, UNKNOWN) for mark in marks]
