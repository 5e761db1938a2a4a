"""What storing costs: python benchmarks/store_cost.py ROWS.jsonl [--rows N] [--store PATH|URL]

Rows are fact-checked once. Their reports are then replayed through the loop with and without a store, since the
difference is far smaller than the noise in two runs of the model. Times are this process's CPU time.
"""

import argparse
import asyncio
import tempfile
import time
from itertools import islice
from pathlib import Path

from corrigo import Loop, facts
from corrigo.core.durable import launch
from corrigo.core.records import Start
from corrigo.documents.source import Text
from corrigo.service.row_files import read_rows
from corrigo.store import Store

REPEATS = 20


async def check(row):
    return await facts([Text(text) for text in row.sources], max_repairs=0, cache=False).arun(row.text)


async def replay(runs, store, resumable):
    """Milliseconds a run."""
    started = time.process_time()
    for run in runs * REPEATS:
        loop = Loop([lambda draft, report=run.final: report], max_repairs=0)
        await launch(loop, Start(job=loop.job, input=run.original), store, None, resumable=resumable)
    return (time.process_time() - started) * 1000 / len(runs) / REPEATS


async def main(path, most, address):
    rows = list(islice(read_rows(path), most))
    await check(rows[0])
    started = time.process_time()
    runs = await asyncio.gather(*map(check, rows))
    checking = (time.process_time() - started) * 1000 / len(rows)
    print(f"checking a row: {checking:.0f} ms")
    with tempfile.TemporaryDirectory() as folder, Store(address or Path(folder, "runs.db")) as store:
        started = time.process_time()
        store.ping()
        print(f"opening a new store: {(time.process_time() - started) * 1000:.1f} ms")
        await replay(runs[:1], store, True)
        bare = await replay(runs, None, False)
        for label, resumable in (("the record only, as in batch", False), ("with checkpoints, as in check", True)):
            cost = await replay(runs, store, resumable) - bare
            print(f"{label}: {cost:.1f} ms, {cost / checking:.2%} of checking")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("path", type=Path)
    parser.add_argument("--rows", type=int, default=10)
    parser.add_argument("--store", help="a store for throwaway runs; by default a temporary SQLite file")
    arguments = parser.parse_args()
    asyncio.run(main(arguments.path, arguments.rows, arguments.store))
