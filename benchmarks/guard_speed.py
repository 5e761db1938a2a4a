"""What the guard costs a chatbot, with the real verifier and no cache. Linux only, for the server's memory.

    python benchmarks/guard_speed.py [stream] [size] [load] [--answers 12] [--turns 30] [--requests 640]

The knowledge base is generated: one page for each lamp of a catalogue. Answers restate a page in other words, in
sentences of 9 to 19 words, and one answer in four has a wrong year.

stream  A stand-in sends 40 tokens a second, of about 4 characters. A sentence is held from the arrival of its last
        token to its release. At the 95th percentile, that must be less than the next sentence takes to arrive.
        On a busy machine read the second line: the wait for the next word plus the check's processor time.
size    The same turns, each with a retrieved source, against 100 and 10,000 pages, in turn. At most 1.5 times.
load    32 clients ask `corrigo serve --upstream` for one-sentence answers, half of them streamed. No request may fail,
        and memory must grow by less than 5% after the first quarter.
"""

import argparse
import random
import re
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from pathlib import Path
from statistics import median, quantiles

import openai
from serve_load import clocks, megabytes, started

import corrigo

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.shop import tokens
from support.upstream import UpstreamServer

TOKENS_A_SECOND, CLIENTS = 40, 32
SYLLABLES = "ba ke li mo nu pra sel tor vin zu dal fen gor hil jas kur lem nov pol ris sut wen".split()  # noqa: SIM905


def lamp(number):
    pick = random.Random(number)
    name = "".join(SYLLABLES[number // len(SYLLABLES) ** place % len(SYLLABLES)] for place in range(3)).title()
    city, metal = pick.choice(["Lyon", "Porto", "Turin", "Graz"]), pick.choice(["brass", "steel", "copper"])
    return name, pick.randrange(1990, 2020), pick.randrange(40, 400), pick.randrange(12, 60), city, metal


def page(number):
    name, year, price, days, city, metal = lamp(number)
    text = (
        f"# The {name} lamp\n\nThe {name} lamp was launched in {year}. It costs ${price}, including delivery. "
        f"The lamp is made of {metal} at our workshop in {city}.\n\n## Returns\n\nThe {name} lamp can be returned "
        f"within {days} days of delivery. It must be in its original box. Refunds go to the original payment method.\n"
    )
    return corrigo.Text(text, f"{name.lower()}.md")


def turn(number):
    name, year, price, days, city, metal = lamp(number)
    sentences = [
        f"The {name} lamp is made of {metal}, and we build it at our workshop in {city}. ",
        f"We launched the {name} lamp in {year + 3 * (number % 4 == 3)}, according to our catalogue. ",
        f"The {name} lamp costs ${price}, and that includes delivery. ",
        f"You can return the {name} lamp within {days} days of delivery, if it is in its original box. ",
        "The refund then goes to your original payment method.",
    ]
    return [{"role": "user", "content": f"Tell me about the {name} lamp."}], sentences


def warm_guard(pages):
    guard = corrigo.guard([*map(page, range(pages))], cache=False, on_fault="annotate", max_repairs=2)
    messages, sentences = turn(99)
    guard.check("".join(sentences), messages)
    return guard


def p95(values):
    return quantiles(values, n=20, method="inclusive")[-1]


def one_stream(guard, number):
    """For each sentence but the last: seconds held, the same on an idle core, and what the next one took to arrive."""
    messages, sentences = turn(number)
    parts = tokens("".join(sentences))
    token_ends, began, pulled = [*accumulate(map(len, parts))], time.perf_counter(), [0]

    def arriving():
        for count, part in enumerate(parts, 1):
            time.sleep(max(began + count / TOKENS_A_SECOND - time.perf_counter(), 0))
            pulled[0] = count
            yield part

    releases, shown, busy, spent = [], "", 0.0, time.process_time()
    for text in guard.stream(arriving(), messages):
        shown += text
        # The check starts when its last token is there and the one before it has ended.
        busy = max(busy, pulled[0] / TOKENS_A_SECOND) + time.process_time() - spent
        releases += [(time.perf_counter() - began, busy)] * (len(re.findall(r"\.(?: |$)", shown)) - len(releases))
        spent = time.process_time()
    ends = [len(text.rstrip()) for text in accumulate(sentences)]
    arrivals = [(token_ends.index(end) + 1) / TOKENS_A_SECOND for end in ends]
    together = zip(releases, arrivals, arrivals[1:], strict=False)
    return [(wall - arrival, alone - arrival, following - arrival) for (wall, alone), arrival, following in together]


def stream(given):
    guard = warm_guard(100)
    rows = [row for number in range(given.answers) for row in one_stream(guard, number)]
    print(f"stream  {len(rows)} sentences; the next takes a median of {median(row[2] for row in rows):.2f} s to arrive")
    for name, column in ("on the clock", 0), ("in processor time", 1):
        held, shares = [row[column] for row in rows], [row[column] / row[2] for row in rows]
        print(
            f"        {name}: held for a median of {median(held):.2f} s, {p95(held):.2f} s at the 95th percentile; "
            f"as a share of the next {median(shares):.2f} and {p95(shares):.2f}"
        )
    return p95([row[0] / row[2] for row in rows]) < 1


def size(given):
    guards, spent = {pages: warm_guard(pages) for pages in (100, 10_000)}, Counter()
    for number in range(given.turns):
        messages, sentences = turn(number)
        for pages, guard in guards.items():
            wall, processor = time.perf_counter(), time.process_time()
            guard.check("".join(sentences[1:3]), messages, sources=[f"Order {number} has shipped."])
            spent.update({(pages, "wall"): time.perf_counter() - wall, (pages, "cpu"): time.process_time() - processor})
    for name, kind in ("on the clock", "wall"), ("in processor time", "cpu"):
        small, large = (spent[pages, kind] / given.turns for pages in guards)
        print(f"size    {name}: {small:.3f} s a turn at 100 pages, {large:.3f} s at 10,000: {large / small:.2f} times")
    return spent[10_000, "cpu"] <= 1.5 * spent[100, "cpu"]


def load(given):
    def answer(request):
        return turn(request["seed"])[1][1].strip()

    with tempfile.TemporaryDirectory() as folder, UpstreamServer(answer, 1 / TOKENS_A_SECOND) as model:
        (pages := Path(folder, "help")).mkdir()
        for text in map(page, range(100)):
            (pages / text.name).write_text(text.text)
        flags = ["--port", 0, "--no-cache", "--store", Path(folder, "runs.db"), "-s", pages]
        with started("serve", "--upstream", model.url, *flags) as (server, line):
            url, memory = re.search(r"http://\S+", line)[0], {}
            client = openai.OpenAI(base_url=f"{url}/v1", api_key="key", max_retries=0)

            def ask(number):
                try:
                    request = {"model": "bot", "messages": turn(number % 100)[0], "seed": number % 100}
                    result = client.chat.completions.create(**request, stream=number % 8 < 4)
                    outcome = ([*result][-1] if number % 8 < 4 else result).choices[0].corrigo["action"]
                except openai.APIError as error:
                    outcome = f"error {getattr(error, 'status_code', 'in the stream')}"
                if (number + 1) % (given.requests // 8) == 0:
                    memory[number + 1] = megabytes(server.pid)
                return outcome

            ask(0)
            began = clocks(server.pid)
            with ThreadPoolExecutor(CLIENTS) as pool:
                outcomes = Counter(pool.map(ask, range(given.requests)))
            wall, processor = (end - start for start, end in zip(began, clocks(server.pid), strict=True))
    print(
        f"load    {dict(outcomes)} in {wall:.0f} s on the clock, and {processor:.0f} s of the server's processor time"
    )
    print("        MB after", ", ".join(f"{count}: {memory[count]:.0f}" for count in sorted(memory)))
    settled = [memory[count] for count in sorted(memory)][1:]
    return not any(outcome.startswith("error") for outcome in outcomes) and max(settled) < 1.05 * settled[0]


def main():
    parts = {part.__name__: part for part in (stream, size, load)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--answers", type=int, default=12)
    parser.add_argument("--turns", type=int, default=30)
    parser.add_argument("--requests", type=int, default=640)
    given = parser.parse_args()
    met = {name: parts[name](given) for name in given.parts or parts}
    print("; ".join(f"{name}: {'met' if is_met else 'NOT met'}" for name, is_met in met.items()))
    sys.exit(not all(met.values()))


if __name__ == "__main__":
    main()
