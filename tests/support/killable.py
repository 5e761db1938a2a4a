"""A run with sections, in a process to be killed. As a script, it forks one for each id on stdin, to save imports."""

import asyncio
import os
import sys
import traceback
from importlib import import_module
from pathlib import Path

from corrigo import Edit, Finding, Fix, Loop, Span
from corrigo.core.context import current
from corrigo.core.errors import RunBusy
from corrigo.core.records import Start
from corrigo.store import Store

TEXT = "a1 b2 c0 d2 e1 f0 g2 h1"


def loop(say):
    say = say or (lambda line: None)

    async def sections(draft):
        limit = asyncio.Semaphore(3)

        async def section(start):
            word = draft[start : start + 2]
            key = f"{draft.replace(' ', '')}-{word}"

            async def work():
                say(f"{key} began")
                current().usage.model_calls += 1
                await asyncio.sleep(0.02)
                return int(word[1])

            async with limit:
                faults = await current().once(key, work)
                say(f"{key} finished")
            edit = Edit(Span(start, start + 2), word, f"{word[0]}{faults - 1}")
            return [Finding("high", word, at=edit.at, fix=Fix([edit], "safe"))] if faults else []

        found = await asyncio.gather(*map(section, range(0, len(draft), 3)))
        return [finding for findings in found for finding in findings]

    return Loop([sections])


def live(address, log, id):
    def say(line):
        with log.open("a") as file:
            file.write(f"{id} {line}\n")

    store = Store(address)
    store.begin(Start(id=id, job="custom", input=TEXT))
    while True:
        try:
            loop(say).resume(id, store=store)
            return say("end")
        except RunBusy:
            # PostgreSQL takes a moment to see that the last holder is dead.
            continue


if __name__ == "__main__":
    import_module("psycopg")
    child = 0
    for line in sys.stdin:
        if line == "reap\n":
            print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
        elif child := os.fork():
            print(child, flush=True)
        else:
            try:
                live(sys.argv[1], Path(sys.argv[2]), line.strip())
                os._exit(0)
            except BaseException:
                traceback.print_exc()
                os._exit(1)
