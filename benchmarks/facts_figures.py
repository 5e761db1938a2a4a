"""How well derived figures are checked, and what the judge of figures costs.

    facts_figures.py accuracy ROWS.jsonl [--half 0|1] [--among 50] [--reworded CLAIMS.jsonl]
    facts_figures.py cost SUMMARIES.jsonl

`accuracy` runs `fix` on labelled rows, such as TAT-QA's. The halves are split by source. With `--among`, each row's
source lies among so many others', each under a heading of its own, and the claim stands under its source's heading.
With `--reworded`, only the rows in that file are run, each line's `text` in place of that of the row with its `id`.
A true claim is right only if it passes, and a false one only if it has an error: an unchecked one is always wrong.
`cost` gives the judge's share of a check's CPU time, and its time for one claim against 1,000 and 100,000 cells.
"""

import argparse
import hashlib
import json
import random
import time
from collections import Counter
from pathlib import Path

import corrigo
from corrigo.jobs.facts.judges.figures import judge

NAMES = [
    f"{first}{last}"
    for first in ["Al", "Bre", "Cor", "Dun", "El", "Fen", "Gar", "Hol", "Ket"]
    for last in ["wick", "mont", "dale", "by", "ford", "ton"]
]
SUMMARIES = 10


def read(path: str) -> list[dict]:
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def half_of(row: dict) -> int:
    return int(hashlib.sha256(row["sources"][0].encode()).hexdigest(), 16) % 2


def among_others(row: dict, sources: list[str], count: int) -> tuple[str, str]:
    own = row["sources"][0]
    rng = random.Random(own)
    parts = [own, *rng.sample([source for source in sources if source != own], count)]
    rng.shuffle(parts)
    whole = "\n\n".join(f"# {name}\n\n{part}" for name, part in zip(NAMES, parts, strict=False))
    return whole, f"# {NAMES[parts.index(own)]}\n\n{row['text']}"


def accuracy(rows: list[dict], half: int | None, among: int, reworded: list[dict] | None) -> None:
    sources, counts = sorted({row["sources"][0] for row in rows}), Counter()
    if reworded is not None:
        by_id = {row["id"]: row for row in rows}
        rows = [by_id[row["id"]] | {"text": row["text"]} for row in reworded]
    for row in rows:
        if half not in (None, half_of(row)):
            continue
        source, text = among_others(row, sources, among) if among else (row["sources"][0], row["text"])
        # Only a true claim is repaired, to see whether it is harmed.
        is_true = row["label"] == "supported"
        run = corrigo.facts([corrigo.Text(source)], cache=False, max_repairs=int(is_true)).run(text)
        first = run.rounds[0]
        counts[is_true, "rows"] += 1
        has_error = any(finding.severity == "error" for finding in first.findings)
        counts[is_true, "errors" if has_error else "passed" if run.status == "passed" else "unchecked"] += 1
        counts[is_true, "contradicted"] += any(claim.verdict == "contradicted" for claim in first.claims)
        counts[is_true, "changed"] += run.value != text

    def share(is_true: bool, result: str) -> float:
        return counts[is_true, result] / counts[is_true, "rows"]

    print(f"{counts[True, 'rows']} true and {counts[False, 'rows']} false claims")
    print(f"balanced accuracy {(share(True, 'passed') + share(False, 'errors')) / 2:.3f}")
    for result in ("passed", "errors", "unchecked"):
        print(f"{result}: {share(True, result):.1%} of true, {share(False, result):.1%} of false")
    print(f"contradicted: {counts[True, 'contradicted']} true, {counts[False, 'contradicted']} false")
    print(f"true claims changed by fix: {counts[True, 'changed']}")


def timed(sources: list[str], text: str) -> tuple[float, float]:
    """CPU seconds in the judge, and in the whole check."""
    spent, examine = [], judge._examine

    def measured(*arguments):
        start = time.thread_time()
        try:
            return examine(*arguments)
        finally:
            spent.append(time.thread_time() - start)

    judge._examine, start = measured, time.process_time()
    corrigo.facts([*map(corrigo.Text, sources)], cache=False, max_repairs=0).run(text)
    judge._examine = examine
    return sum(spent), time.process_time() - start


def table(cells: int) -> str:
    rng, years = random.Random(cells), range(2024, 2015, -1)
    rows = [[f"Depot {number}", *(f"{rng.randrange(1000, 9000):,}" for _ in years)] for number in range(cells // 10)]
    rows[len(rows) // 2][:3] = "Brill", "5,500", "5,000"
    heads = [["Site", *(f"Pallets {year}" for year in years)], ["---"] * (len(years) + 1)]
    return "".join(f"| {' | '.join(row)} |\n" for row in [*heads, *rows])


def cost(rows: list[dict]) -> None:
    timed(rows[0]["sources"], rows[0]["text"])
    times = [timed(row["sources"], row["text"]) for row in rows[1 : SUMMARIES + 1]]
    print(f"the judge takes {sum(own for own, _ in times) / sum(whole for _, whole in times):.1%} of a check")
    small, large = (timed([table(cells)], "Pallets at Brill rose 10% in 2024.")[0] for cells in (1000, 100_000))
    print(f"one claim: {small * 1000:.0f} ms against 1,000 cells, and {large / small:.1f} times that against 100,000")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["accuracy", "cost"])
    parser.add_argument("rows")
    parser.add_argument("--half", type=int, choices=[0, 1])
    parser.add_argument("--among", type=int, default=0, choices=range(len(NAMES)), metavar="N")
    parser.add_argument("--reworded", type=read, metavar="CLAIMS.jsonl")
    given = parser.parse_args()
    if given.measure == "cost":
        cost(read(given.rows))
    else:
        accuracy(read(given.rows), given.half, given.among, given.reworded)
