"""How many of a text's values and names its sources back, in sound texts and in faulty spans. It needs no model.

    python benchmarks/values_backed.py DATA/grounding/*.dev.jsonl

A change to `corrigo.values` should not lower the first two shares, nor raise the last two. A value counts as backed
if one anywhere in the sources agrees with it, so a right figure in the wrong place is backed too.
"""

import argparse
import difflib
import json
import re
from collections import Counter
from functools import cache
from pathlib import Path

from corrigo import Span
from corrigo.values import agrees, find_values
from corrigo.values.names import find_names, same_name


@cache
def given_by(source):
    sentences = re.split(r"\n|(?<=[.!?]) (?=[A-Z])", source)
    values = [value for sentence in sentences for value in find_values(sentence)]
    return values, {at.of(sentence) for sentence in sentences for at in find_names(sentence)}


def faulty_spans(row):
    """Those that were marked, or else the words that the row's fix changes."""
    if row.get("spans") or not row.get("fix"):
        return [Span(*span) for span in row.get("spans") or ()]
    words = list(re.finditer(r"\S+", row["text"]))
    changes = difflib.SequenceMatcher(None, [word[0] for word in words], row["fix"].split()).get_opcodes()
    return [Span(words[i].start(), words[j - 1].end()) for kind, i, j, _, _ in changes if kind != "equal" and j > i]


def outcomes(row):
    text, sound = row["text"], row["label"] == "supported"
    where, spans = ("sound texts", [Span(0, len(text))]) if sound else ("faulty spans", faulty_spans(row))
    given, values = [given_by(source) for source in row["sources"]], find_values(text)
    for value in values:
        if any(map(value.at.overlaps, spans)):
            yield f"values in {where}", any(agrees(value, other) for others, _ in given for other in others)
    for at in find_names(text):
        if any(map(at.overlaps, spans)) and not any(at.overlaps(value.at) for value in values):
            yield f"names in {where}", any(same_name(at.of(text), name) for _, names in given for name in names)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    rows = (json.loads(line) for path in parser.parse_args().files for line in path.read_bytes().splitlines())
    counts = Counter(outcome for row in rows for outcome in outcomes(row))
    for kind in ("values in sound texts", "names in sound texts", "values in faulty spans", "names in faulty spans"):
        total = counts[kind, True] + counts[kind, False]
        print(f"{kind}: {counts[kind, True]:,} of {total:,} backed ({counts[kind, True] / max(total, 1):.1%})")


if __name__ == "__main__":
    main()
