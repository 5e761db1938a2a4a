"""Balanced accuracy on the same claims in several languages, from `training/translated/`.

    python benchmarks/facts_languages.py en de es fr zh    claims and sources in one language
    python benchmarks/facts_languages.py en:de zh:en       claims in the first, and sources in the second

Each claim is checked alone, as a draft. It counts as flagged if it gets an error, and an unchecked one as a miss.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

import corrigo

TRAINING = Path(__file__).parents[1] / "training"
sys.path.insert(0, str(TRAINING))

import written_claims  # noqa: E402

TRANSLATED = TRAINING / "translated"
PER_LABEL = 10
"""The last so many true claims of a held-out source were translated, and as many false ones."""


def claims_in(language, *, held_out):
    if language != "en":
        found = written_claims.read(TRANSLATED / language)
        return [claim for claim in found if (claim.genre in written_claims.HELD_OUT) == held_out]
    documents = {claim.document for folder in TRANSLATED.glob("*/") for claim in written_claims.read(folder)}
    english = [claim for claim in written_claims.read() if claim.document in documents and claim.letter != "N"]
    english = [claim for claim in english if (claim.genre in written_claims.HELD_OUT) == held_out]
    return [claim for claim in english if not held_out or claim in _like(claim, english)[-PER_LABEL:]]


def _like(claim, claims):
    return [other for other in claims if (other.document, other.faulty) == (claim.document, claim.faulty)]


def outcomes(pair, *, held_out):
    """Each claim, with how it ended: as an error, a warning, unchecked or passed."""
    own, _, other = pair.partition(":")
    sources = {claim.document: claim.source for claim in claims_in(other or own, held_out=held_out)}
    loops = {name: corrigo.facts([corrigo.Text(text)], max_repairs=0) for name, text in sources.items()}
    for claim in claims_in(own, held_out=held_out):
        if claim.document in loops:
            run = loops[claim.document].run(f"## {claim.heading}\n\n{claim.text}" if claim.heading else claim.text)
            ended = {"failed": "error", "passed": "warning" if run.final.findings else "passed"}
            yield claim, ended.get(run.status, "unchecked"), run


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pairs", nargs="+")
    parser.add_argument("--tuning", action="store_true", help="use the rows on which the thresholds were chosen")
    args = parser.parse_args()
    print("| Claims:sources | Rows | Balanced accuracy | False: error | True: error | True: warning | Unchecked |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for pair in args.pairs:
        counts = Counter((claim.faulty, ended) for claim, ended, _ in outcomes(pair, held_out=not args.tuning))
        false, true = (sum(count for (faulty, _), count in counts.items() if faulty == side) for side in (True, False))
        caught, alarms, warned = counts[True, "error"] / false, counts[False, "error"], counts[False, "warning"]
        accuracy = (caught + (counts[False, "passed"] + warned) / true) / 2
        shares = f"{caught:.0%} | {alarms / true:.0%} | {warned / true:.0%}"
        unchecked = counts[True, "unchecked"] + counts[False, "unchecked"]
        print(f"| {pair} | {false + true} | {accuracy:.2f} | {shares} | {unchecked} |", flush=True)


if __name__ == "__main__":
    main()
