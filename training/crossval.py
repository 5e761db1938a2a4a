"""Runs the product on labelled rows, each with a head that was not fitted on it, and writes what `batch` would.

crossval.py GROUNDING_FOLDER WORK_FOLDER OUT.jsonl [--quality Q] [--left-out] [--fix] [--sets SET...] [--most N]

The rows go to OUT.rows.jsonl, for `corrigo eval OUT.rows.jsonl --runs OUT.jsonl`. The held-out genres are the sets
`written-GENRE`. The model's readings come from the work folder where it has them.
"""

import argparse
import asyncio
import json
import random
from collections import defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path

from readings import Readings
from rows import HELD_OUT, Row, load
from safetensors.numpy import load_file

import corrigo
from corrigo.jobs.facts.judges.head import WEIGHTS, Head
from corrigo.jobs.facts.judges.verifier import Verifier

SEED = 0
_AT_ONCE = 6


@cache
def head(path: Path) -> Head:
    return Head(load_file(path))


async def check(row: Row, args: argparse.Namespace, readings: Readings, slots: asyncio.Semaphore) -> str:
    fields = row.fields
    name = f"without-{fields['dataset']}" if args.left_out else f"fold-{row.fold}"
    weights = WEIGHTS if row.fold == HELD_OUT else args.work / f"{name}.safetensors"
    async with slots:
        sources = map(corrigo.Text, fields["sources"])
        loop = corrigo.facts(sources, quality=args.quality, max_repairs=2 * args.fix, cache=False)
        [facts] = loop.checks
        facts._parts = replace(facts._parts, verifier=Verifier(cached=False, head=head(weights), reader=readings))
        background = {key: fields[key] for key in ("question", "context") if fields.get(key)}
        run = await loop.arun(fields["text"], background=background)
    return json.dumps({"id": fields["id"], "run": run.to_dict()}) + "\n"


def chosen(args: argparse.Namespace) -> list[Row]:
    by_set = defaultdict(list)
    for row in load(args.data):
        if row.split in ("dev", "held-out") and (not args.sets or row.fields["dataset"] in args.sets):
            by_set[row.fields["dataset"]].append(row)
    for rows in by_set.values():
        random.Random(SEED).shuffle(rows)
    return [row for rows in by_set.values() for row in rows[: args.most]]


async def main(args: argparse.Namespace) -> None:
    rows, readings, slots = chosen(args), Readings(args.work), asyncio.Semaphore(_AT_ONCE)
    args.out.with_suffix(".rows.jsonl").write_text("".join(json.dumps(row.fields) + "\n" for row in rows))
    args.out.write_text("".join(await asyncio.gather(*(check(row, args, readings, slots) for row in rows))))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("data", "work", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--quality", default="standard")
    parser.add_argument("--left-out", action="store_true")
    parser.add_argument("--fix", action="store_true")
    parser.add_argument("--sets", nargs="+")
    parser.add_argument("--most", type=int, help="Rows of each set, a seeded sample.")
    asyncio.run(main(parser.parse_args()))
