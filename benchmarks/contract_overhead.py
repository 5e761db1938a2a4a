"""The time that Corrigo and instructor add to a call of the bare OpenAI SDK, against a server that answers at once.

    pip install instructor
    python benchmarks/contract_overhead.py [--no-grounded]

The contestants take turns call by call, so that a busy machine slows them alike. Each call has another input, so that
no cache helps. Corrigo also records the run and, unless --no-grounded, checks the values by rules alone.
"""

import argparse
import asyncio
import json
import multiprocessing
import random
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import instructor
import openai

from corrigo.jobs.contract import contract

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.chat_servers import ChatServer, Say
from support.invoices import EMAIL, RIGHT, Invoice

WARM_UP = 30


def serve(pipe, latency):
    with ChatServer(Say(json.dumps(RIGHT), delay=latency)) as server:
        pipe.send(server.url)
        pipe.recv()


def contestants(client, run):
    def messages(text):
        return [{"role": "user", "content": text}]

    wrapped = instructor.from_openai(client, mode=instructor.Mode.JSON)
    return {
        "bare SDK": lambda text: client.chat.completions.create(model="m", messages=messages(text)),
        "instructor": lambda text: wrapped.create(model="m", messages=messages(text), response_model=Invoice),
        "corrigo": run,
    }


def turns(calls, count):
    order = random.Random(0)
    for number in range(WARM_UP + count):
        for name in order.sample(list(calls), len(calls)):
            yield name, f"{EMAIL}. Our reference is {number}."


@contextmanager
def timed(samples):
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    samples.append({"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu})


def time_sync(calls, count):
    samples = {name: [] for name in calls}
    for name, text in turns(calls, count):
        with timed(samples[name]):
            calls[name](text)
    return samples


async def time_async(calls, count):
    samples = {name: [] for name in calls}
    for name, text in turns(calls, count):
        with timed(samples[name]):
            await calls[name](text)
    return samples


def report(style, samples):
    for clock in ("wall", "cpu"):
        bare, theirs, ours = (median(one[clock] for one in taken[WARM_UP:]) * 1000 for taken in samples.values())
        added = f"instructor {theirs - bare:+.2f} ms, corrigo {ours - bare:+.2f} ms"
        print(f"{style:6}{clock:5} bare {bare:.2f} ms, {added}, ratio {(ours - bare) / (theirs - bare):.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--calls", type=int, default=300)
    parser.add_argument("--latency", type=float, default=0, help="seconds that the server takes to answer")
    parser.add_argument("--no-grounded", action="store_true", help="only parse and validate, as instructor does")
    arguments = parser.parse_args()
    count = arguments.calls
    # In another process, so that the server does not hold this one's interpreter lock.
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.Process(target=serve, args=(theirs, arguments.latency), daemon=True).start()
    address = {"base_url": ours.recv(), "api_key": "none"}
    loop = contract(
        Invoice, model="openai:m", base_url=address["base_url"], grounded=not arguments.no_grounded, rules_only=True
    )

    async def arun(text):
        return (await loop.arun(text)).unwrap()

    print(f"instructor {instructor.__version__}, openai {openai.__version__}, median of {count} calls")
    report("sync", time_sync(contestants(openai.OpenAI(**address), lambda text: loop.run(text).unwrap()), count))
    report("async", asyncio.run(time_async(contestants(openai.AsyncOpenAI(**address), arun), count)))


if __name__ == "__main__":
    main()
