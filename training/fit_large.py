"""Fits the large model's head, on a sample of the dev claims that the verifier is unsure of, out of fold.

fit_large.py GROUNDING_FOLDER WORK_FOLDER [--count N]

The head is four numbers, so it is not fitted anew for each fold.
"""

import argparse
import json
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from cases import UNKNOWN, cases_of
from readings import LargeReadings, Readings
from rows import Row, load
from safetensors.numpy import load_file

from corrigo.jobs.facts.judges.head import Head
from corrigo.jobs.facts.large import WEIGHTS, inputs
from corrigo.jobs.facts.presets import PRESETS
from corrigo.models.runtime import cores

SEED, COUNT = 1, 300
_PRIOR = np.array([1, 0, 0, 0])
"""The verifier's risk, unchanged."""
_PENALTY, _NEWTON_STEPS = 2, 20


def unsure(rows: list[Row], work: Path):
    """One claim of each row at most, so that long texts do not crowd out the rest."""
    readings = Readings(work)
    heads = {fold: Head(load_file(work / f"fold-{fold}.safetensors")) for fold in {row.fold for row in rows}}
    for row in rows:
        for case in cases_of(row):
            pair = case.pair
            first = heads[row.fold].assess(pair, readings.read(pair.selection.reading(), pair.claim))
            if case.faulty != UNKNOWN and first.confidence < PRESETS["comprehensive"].confidence:
                yield case, first.risk
                break


def main(data: Path, work: Path, count: int) -> None:
    rows = [row for row in load(data) if row.split == "dev"]
    random.Random(SEED).shuffle(rows)
    sample = [found for found, _ in zip(unsure(rows, work), range(count), strict=False)]
    large = LargeReadings(work)
    read = ThreadPoolExecutor(cores()).map(
        lambda pair: large.logits(pair.selection.reading(), pair.claim), [case.pair for case, _ in sample]
    )
    design = np.array([inputs(risk, logits) for (_, risk), logits in zip(sample, read, strict=True)], np.float64)
    faulty, weights = np.array([case.faulty for case, _ in sample]), _PRIOR.astype(float)
    for _ in range(_NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-design @ weights))
        curvature = (design.T * chances * (1 - chances)) @ design + _PENALTY * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, design.T @ (chances - faulty) + _PENALTY * (weights - _PRIOR))
    before, after = (((design @ one > 0) == faulty).mean() for one in (_PRIOR, weights))
    print(f"Right on {before:.3f} of {len(sample)} unsure claims without it, and on {after:.3f} with it.")
    WEIGHTS.write_text(json.dumps(weights.round(3).tolist()) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--count", type=int, default=COUNT)
    main(**vars(parser.parse_args()))
