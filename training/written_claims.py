"""Reads the model-labelled claims in `claims/`, whose README gives their form.

written_claims.py count                 claims by genre and label
written_claims.py rows                  JSON lines, as in the grounding data
written_claims.py blind [PART...]       sources and claims without labels; a PART is GENRE or GENRE/NAME
written_claims.py drop FILE [--dry-run] removes the claims that FILE, with `ID LABEL` on each line, labels otherwise
"""

import argparse
import hashlib
import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent / "claims"

# One genre each of rules, of speakers and of technical prose. Score on these, and never fit on them.
HELD_OUT = frozenset({"contracts", "minutes", "science"})

LABELS = {"S": "supported", "C": "contradicted", "U": "unsubstantiated", "F": "unsupported", "N": "nothing"}
KINDS_OF_SOUND = {"copy", "para", "abbr", "multi", "calc", "advice"}
KINDS_OF_FAULT = {"subject", "speaker", "condition", "certainty", "scope", "item", "order", "cause", "missing"}
KINDS_OF_FAULT |= {"figure", "flip", "status", "advice"}
KINDS_OF_NOTHING = {"advice", "framing", "opinion", "courtesy"}
_KINDS = {"S": KINDS_OF_SOUND, "N": KINDS_OF_NOTHING, **dict.fromkeys("CUF", KINDS_OF_FAULT)}

_DIVIDER = "\n=== claims ===\n"
_LINE = re.compile(r"(?P<letter>[SCUFN]) (?P<kind>\w+)(?: @(?P<heading>[^|]+))? \| (?P<marked>.+)")
_MARK = re.compile(r"\[\[(?P<wrong>.+?)=>(?P<right>.*?)\]\]")

_INSTRUCTIONS = """Label each claim against its source alone. Write one line for each: its id, a space and a letter.
S  supported: all that it asserts is stated in the source, or plainly follows from it
C  contradicted: the source says otherwise about some part of it
U  unsubstantiated: some part goes beyond the source, which neither says nor denies it
N  nothing: advice, framing, opinion or courtesy, with no fact to check
A heading in parentheses is the one that the claim stands under in its draft, and may name its subject."""


@dataclass(frozen=True)
class Claim:
    path: Path
    source: str
    line: str
    letter: str
    kind: str
    heading: str | None
    marked: str

    @property
    def document(self) -> str:
        return f"{self.genre}/{self.path.stem}"

    @property
    def genre(self) -> str:
        return self.path.parent.name

    @property
    def faulty(self) -> bool:
        return self.letter in "CUF"

    @property
    def text(self) -> str:
        return _MARK.sub(r"\g<wrong>", self.marked)

    @property
    def id(self) -> str:
        """Tells nothing of the label or the position, and stays the same when other claims are dropped."""
        return hashlib.sha256(f"{self.document}|{self.heading}|{self.text}".encode()).hexdigest()[:8]

    def spans(self) -> list[list[int]]:
        spans = []
        for mark in _MARK.finditer(self.marked):
            before = len(_MARK.sub(r"\g<wrong>", self.marked[: mark.start()]))
            # A mark that deletes takes in the comma and space before its words, but they are not at fault.
            joint = len(mark["wrong"]) - len(mark["wrong"].lstrip(",; "))
            spans.append([before + joint, before + len(mark["wrong"].rstrip(", "))])
        return spans

    def row(self) -> dict:
        row = {
            "id": f"written-{self.id}",
            "dataset": f"written-{self.genre}",
            "genre": self.genre,
            "held_out": self.genre in HELD_OUT,
            "document": self.document,
            "sources": [self.source],
            "text": self.text,
            "label": "unsupported" if self.faulty else "supported",
            "kind": LABELS[self.letter],
            "note": self.kind,
            "spans": self.spans(),
        }
        if self.heading:
            row["context"] = self.heading
        if self.faulty:
            row["fix"] = _MARK.sub(r"\g<right>", self.marked)
        return row


def read(folder: Path = FOLDER) -> list[Claim]:
    claims = []
    for path in sorted(folder.glob("*/*.md")):
        source, divider, lines = path.read_text("utf-8").partition(_DIVIDER)
        if not divider:
            raise ValueError(f"{path} needs the line {_DIVIDER.strip()!r} after its source.")
        claims += [_parse(path, source.strip(), line) for line in lines.splitlines() if line]
    return claims


def rows(folder: Path = FOLDER) -> list[dict]:
    return [claim.row() for claim in read(folder)]


def _parse(path: Path, source: str, line: str) -> Claim:
    match = _LINE.fullmatch(line)
    if not match or match["kind"] not in _KINDS[match["letter"]]:
        raise ValueError(f"{path}: write `LETTER KIND [@HEADING] | SENTENCE`, with a kind of that label: {line}")
    claim = Claim(path, source, line, **match.groupdict())
    if claim.faulty != bool(claim.spans()) or re.search(r"\[\[|\]\]|=>", _MARK.sub("", claim.marked)):
        raise ValueError(f"{path}: a false claim, and no other, has marks, written [[wrong=>right]]: {line}")
    return claim


def blind(claims: list[Claim]) -> str:
    """Each source with its claims in the order of their ids, which parts the true one of a pair from the false."""
    lines = [_INSTRUCTIONS]
    for document, source in {claim.document: claim.source for claim in claims}.items():
        lines += ["", f"=== source {document} ===", source, "=== claims ==="]
        for claim in sorted((claim for claim in claims if claim.document == document), key=lambda claim: claim.id):
            lines.append(f"{claim.id} ({claim.heading}) {claim.text}" if claim.heading else f"{claim.id} {claim.text}")
    return "\n".join(lines)


def second_labels(path: Path, claims: list[Claim]) -> dict[str, str]:
    ids = {claim.id for claim in claims}
    labels = {}
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        match line.split():
            case []:
                pass
            case [id_, "S" | "C" | "U" | "N" as letter] if id_ in ids:
                labels[id_] = letter
            case _:
                raise ValueError(f"{path}, line {number}: write a claim's id and one of S, C, U and N, not {line!r}.")
    return labels


def drop(claims: list[Claim], second: dict[str, str], *, dry_run: bool = False) -> Counter:
    """Removes the disputed claims from their files. One that both labels call false, but differently, becomes F."""
    outcomes = Counter()
    for claim in claims:
        if claim.id not in second:
            outcomes["not labelled again"] += 1
        elif second[claim.id] == claim.letter:
            outcomes["agreed"] += 1
        else:
            both_false = claim.faulty and second[claim.id] in "CU"
            outcomes["false, of disputed kind" if both_false else "dropped"] += 1
            if not dry_run:
                _replace(claim, [f"F{claim.line[1:]}"] if both_false else [])
    return outcomes


def _replace(claim: Claim, new: list[str]) -> None:
    lines = claim.path.read_text("utf-8").split("\n")
    at = lines.index(claim.line)
    claim.path.write_text("\n".join([*lines[:at], *new, *lines[at + 1 :]]), "utf-8")


def counts(claims: list[Claim]) -> str:
    genres = {genre: [c for c in claims if c.genre == genre] for genre in sorted({c.genre for c in claims})}
    table = [["genre", "sources", "claims", *LABELS.values()]]
    for name, group in (genres | {"all": claims}).items():
        letters = Counter(claim.letter for claim in group)
        table.append([name, len({claim.path for claim in group}), len(group), *(letters[key] for key in LABELS)])
    return "\n".join("".join(f"{cell:>16}" for cell in row) for row in table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("count")
    commands.add_parser("rows")
    commands.add_parser("blind").add_argument("parts", nargs="*")
    dropping = commands.add_parser("drop")
    dropping.add_argument("file", type=Path)
    dropping.add_argument("--dry-run", action="store_true")
    args = parser.parse_args()
    try:
        print(_run(args, read()))
    except (OSError, ValueError) as error:
        parser.exit(2, f"{error}\n")


def _run(args: argparse.Namespace, claims: list[Claim]) -> str:
    if args.command == "count":
        return counts(claims)
    if args.command == "rows":
        return "\n".join(json.dumps(claim.row()) for claim in claims)
    if args.command == "drop":
        outcomes = drop(claims, second_labels(args.file, claims), dry_run=args.dry_run)
        return "\n".join(f"{outcome}: {count}" for outcome, count in outcomes.most_common())
    parts = set(args.parts) or {claim.genre for claim in claims}
    if unknown := parts - {part for claim in claims for part in (claim.genre, claim.document)}:
        raise ValueError(f"{FOLDER} has no {', '.join(sorted(unknown))}. Name a GENRE or a GENRE/NAME.")
    return blind([claim for claim in claims if parts & {claim.genre, claim.document}])


if __name__ == "__main__":
    main()
