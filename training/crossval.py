"""Runs the product on the dev rows, each with a head that was not fitted on it, and writes what `batch` would.

crossval.py GROUNDING_FOLDER WORK_FOLDER OUT.jsonl [--quality Q] [--left-out] [--fix] [--sets SET...]

The model's readings come from the work folder where it has them.
"""

import argparse
import asyncio
import json
from functools import cache
from pathlib import Path

from readings import Readings
from rows import Row, load
from safetensors.numpy import load_file

import corrigo
from corrigo.jobs.facts.judges.head import Head
from corrigo.jobs.facts.judges.verifier import Entailment, Verifier
from corrigo.jobs.facts.presets import PRESETS, glance_threshold


@cache
def head(path: Path) -> Head:
    return Head(load_file(path))


async def check(row: Row, args: argparse.Namespace, readings: Readings, slots: asyncio.Semaphore) -> str:
    fields = row.fields
    async with slots:
        name = f"without-{fields['dataset']}" if args.left_out else f"fold-{row.fold}"
        verifier = Verifier(cached=False, head=head(args.work / f"{name}.safetensors"), reader=readings)
        clear_below = glance_threshold(len(row.asked()[1])) if PRESETS[args.quality].glances else 0
        loop = corrigo.facts(
            map(corrigo.Text, fields["sources"]),
            quality=args.quality,
            max_repairs=2 * args.fix,
            cache=False,
            judges=[Entailment(verifier, clear_below)],
        )
        background = {key: fields[key] for key in ("question", "context") if fields.get(key)}
        run = await loop.arun(fields["text"], background=background)
    return json.dumps({"id": fields["id"], "run": run.to_dict()}) + "\n"


async def main(args: argparse.Namespace) -> None:
    rows = [row for row in load(args.data) if row.split == "dev"]
    rows = [row for row in rows if not args.sets or row.fields["dataset"] in args.sets]
    readings, slots = Readings(args.work / "readings.db"), asyncio.Semaphore(6)
    args.out.write_text("".join(await asyncio.gather(*(check(row, args, readings, slots) for row in rows))))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("data", "work", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--quality", default="standard")
    parser.add_argument("--left-out", action="store_true")
    parser.add_argument("--fix", action="store_true")
    parser.add_argument("--sets", nargs="+")
    asyncio.run(main(parser.parse_args()))
