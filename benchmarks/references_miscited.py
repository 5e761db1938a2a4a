"""Points the citations of supported claims at a wrong source, and counts how many are caught and pointed back.

    python benchmarks/references_miscited.py ../shared/data/reports [--seeds 5] [--verbose]

The folder holds reports with a file `NAME.sources.*` beside each. Each seed draws 20 claims, as evenly as it can from
the reports, among those that are supported and have one marker of their own. The wrong source is any other that the
report cites. Exits with 1 if, on average, fewer than 16 are caught or fewer than 12 pointed back.
"""

import argparse
import random
import sys
from collections import Counter
from itertools import chain, zip_longest
from pathlib import Path

import corrigo
from corrigo.core.edits import apply_fixes
from corrigo.documents.statements import statements

CLAIMS = 20


class Report:
    def __init__(self, path: Path, sources: Path) -> None:
        self.text = path.read_text(encoding="utf-8")
        self.loop = corrigo.facts([sources], max_repairs=0)
        final = self.loop.run(self.text).final
        self.alarms = [finding for finding in final.findings if finding.rule == "miscited-claim"]
        supported = {claim.at for claim in final.claims if claim.verdict == "supported"}
        found = statements(self.text)
        uses = Counter(citation for one in found for citation in one.citations)
        self.markers = sorted({citation.at.of(self.text) for citation in uses if len(citation.keys) == 1})
        self.candidates = [
            one
            for one in found
            if one.at in supported and len(one.citations) == 1 and uses[one.citations[0]] == len(one.citations[0].keys)
        ]

    def spoil(self, chosen, rng: random.Random, verbose: bool) -> Counter:
        edits = []
        for one in sorted(chosen, key=lambda one: one.at):
            right = (at := one.citations[0].at).of(self.text)
            edits.append(corrigo.Edit(at, right, rng.choice([marker for marker in self.markers if marker != right])))
        final = self.loop.run(apply_fixes(self.text, [corrigo.Fix(edits)])[0]).final
        tally, shift = Counter(), 0
        for one, edit in zip(sorted(chosen, key=lambda one: one.at), edits, strict=True):
            claim = corrigo.Span(one.at.start + shift, edit.at.start + shift + len(edit.new))
            shift += len(edit.new) - len(edit.old)
            found = [f for f in final.findings if f.at.overlaps(claim) and f.rule != "doubtful-claim"]
            miscited = next((finding for finding in found if finding.rule == "miscited-claim"), None)
            fix = miscited.fix if miscited else None
            back = bool(fix and fix.edits[0].new == edit.old)
            tally.update(claims=1, caught=bool(miscited), back=back, safely=back and fix.safety == "safe")
            tally.update(elsewhere=bool(fix and not back), otherwise=bool(found and not miscited))
            if verbose and not back:
                print(f"  {edit.old[:30]} as {edit.new[:30]}: {[f.message[:90] for f in found]} {one.text[:140]}")
        return tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--verbose", action="store_true")
    arguments = parser.parse_args()
    dumps = sorted(arguments.folder.glob("*.sources.*"))
    reports = [Report(dump.with_name(dump.name.partition(".")[0] + ".md"), dump) for dump in dumps]
    for dump, report in zip(dumps, reports, strict=True):
        print(f"{dump.name}: {len(report.candidates)} claims to draw from, {len(report.alarms)} miscited as it stands")
    total = Counter()
    for seed in range(arguments.seeds):
        rng = random.Random(seed)
        shuffled = [rng.sample(report.candidates, len(report.candidates)) for report in reports]
        drawn = [id(one) for one in chain(*zip_longest(*shuffled)) if one][:CLAIMS]
        tally = Counter()
        for report in reports:
            tally.update(report.spoil([one for one in report.candidates if id(one) in drawn], rng, arguments.verbose))
        total.update(tally)
        print(f"seed {seed}: {describe(tally, 1)}")
    print(f"mean: {describe(total, arguments.seeds)}")
    return int(total["caught"] < 16 * arguments.seeds or total["back"] < 12 * arguments.seeds)


def describe(tally: Counter, runs: int) -> str:
    mean = {key: f"{round(count / runs, 1):g}" for key, count in tally.items()}
    return (
        "of {claims}, {caught} caught as miscited and {otherwise} by another rule; "
        "{back} pointed back ({safely} by a safe fix), {elsewhere} at another source"
    ).format(**mean)


if __name__ == "__main__":
    sys.exit(main())
