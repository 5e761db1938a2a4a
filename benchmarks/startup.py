"""The time of a one-claim `corrigo check`, beside that of another checkout.

    python benchmarks/startup.py OTHER_CHECKOUT [--runs 15]

The two take turns. Both have the model on disk, compiled bytecode, a store and a cache. Each run has a claim that is
not in the cache, so the model reads it.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from corrigo.models.hub import models_folder

SOURCE = "The Harlow Dam opened in {year}. It is 90 metres tall.\n"
CLAIM = "The dam at Harlow began operating in {year}.\n"
FIRST_YEAR = 1900


def check(checkout: Path, folder: Path, year: int) -> tuple[float, float]:
    """Seconds on the clock, and of CPU time."""
    (folder / "source.md").write_text(SOURCE.format(year=year))
    (folder / "claim.md").write_text(CLAIM.format(year=year))
    unset = ("CORRIGO_", "PYTHONDONTWRITEBYTECODE")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(unset)} | {
        "PYTHONPATH": str(checkout / "src"),
        "PYTHONPYCACHEPREFIX": str(folder / "bytecode"),
        "CORRIGO_HOME": str(folder / "home"),
        "CORRIGO_MODELS": str(models_folder()),
    }
    command = [sys.executable, "-m", "corrigo", "check", "claim.md", "-s", "source.md", "--format", "json"]
    clock, cpu = time.perf_counter(), _cpu_of_children()
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    spent = time.perf_counter() - clock, _cpu_of_children() - cpu
    if result.returncode > 1 or len(json.loads(result.stdout)["rounds"][0]["claims"]) != 1:
        sys.exit(f"{checkout} did not check the claim: {result.stderr or result.stdout}")
    return spent


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("other", type=Path)
    parser.add_argument("--runs", type=int, default=15)
    arguments = parser.parse_args()
    checkouts = Path(__file__).resolve().parents[1], arguments.other.resolve()
    if not (checkouts[1] / "src" / "corrigo").is_dir():
        parser.error(f"{arguments.other} is not a checkout of Corrigo.")
    with tempfile.TemporaryDirectory() as ours, tempfile.TemporaryDirectory() as theirs:
        sides = [*zip(checkouts, (Path(ours), Path(theirs)), strict=True)]
        # The first turn compiles the bytecode, and is not counted.
        _, *turns = [[check(*side, FIRST_YEAR + turn) for side in sides] for turn in range(arguments.runs + 1)]
    for kind, name in enumerate(["clock", "CPU"]):
        here, there = (median(turn[side][kind] for turn in turns) for side in (0, 1))
        print(f"{name:5}  this {here:.2f} s, other {there:.2f} s, ratio {here / there:.2f}")


if __name__ == "__main__":
    main()
