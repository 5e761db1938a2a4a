"""How many questions `ask` answers with no chat model, and how many of the others it refuses.

    python benchmarks/ask_offline.py benchmarks/ask/held-out.jsonl

A row has `sources` (a path from the repository's root), a `question`, and as its `answer` a pattern that a right one
matches, or null if the sources hold none. Questions and patterns are model-written.
"""

import json
import re
import sys
import time
from collections import Counter
from pathlib import Path

import corrigo

ROOT = Path(__file__).parents[1]


def outcome(row: dict[str, str], answer: str) -> str:
    if not row["answer"]:
        return "unanswerable, answered" if answer else "unanswerable, refused"
    if not answer:
        return "answerable, refused"
    return "answerable, right" if re.search(row["answer"], answer, re.DOTALL) else "answerable, beside the point"


def main(path: str) -> None:
    rows = [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]
    chains = {sources: corrigo.ask([ROOT / sources]) for sources in {row["sources"] for row in rows}}
    counts, started = Counter[str](), time.process_time()
    for row in rows:
        run = chains[row["sources"]].run(row["question"])
        answer = "" if run.status == "failed" else run.value.rpartition("Sources:")[0].replace("\\", "")
        counts[found := outcome(row, answer)] += 1
        print(f"{found}: {row['question']}\n    {' '.join(answer.split())}", flush=True)
    print(*(f"{count:3} {name}" for name, count in sorted(counts.items())), sep="\n")
    print(f"{(time.process_time() - started) / len(rows):.2f} s of CPU time a question")


if __name__ == "__main__":
    main(sys.argv[1])
