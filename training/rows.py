"""Labelled rows, turned into claims with a label for each word where the data set tells that much."""

import difflib
import gzip
import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path

import invented
import written_claims

from corrigo import Span
from corrigo.documents.source import Text
from corrigo.documents.statements import Statement, statements
from corrigo.jobs.facts.claims import in_context
from corrigo.sources.collect import collect
from corrigo.sources.index import Index

FOLDS = 3
HELD_OUT = -2
"""The fold of rows that nothing is ever fitted on. Rows of fold -1 are always fitted on."""

# In these sets a row's `fix` is a faithful text, so it is one more supported row.
_FAITHFUL_FIXES = {"bump", "defacto", "summedits"}
# Arithmetic over tables is the figure judge's work, and no two models agree with ExpertQA's labels.
_NOISE = ("scitab.train", "tatqa", "expertqa")
_KINDS = {"contradicted": 1, "unsubstantiated": 0, "partially_supported": 0, "not_supported": 0}


@dataclass
class Row:
    fields: dict
    split: str
    """`dev` rows are scored, out of fold. The rest are only fitted on."""
    fold: int

    @property
    def faulty(self) -> bool:
        return self.fields["label"] == "unsupported"

    def asked(self) -> tuple[Index, list[Statement]]:
        entries = collect([Text(source) for source in self.fields["sources"]]).entries
        index = Index.of(source for entry in entries for source in entry.read())
        background = {key: self.fields[key] for key in ("question", "context") if self.fields.get(key)}
        return index, [a for a in in_context(statements(self.fields["text"]), index, background) if a.english]

    def faults(self) -> list[Span] | None:
        """The faulty parts of the text, or None if we know only that it has some."""
        if not self.faulty:
            return []
        if "spans" in self.fields:
            return [Span(*span) for span in self.fields["spans"]]
        return _changed(self.fields["text"], self.fields["fix"]) if self.fields.get("fix") else None

    def contradicted(self, at: Span) -> int:
        """For a faulty claim: 1 if it is contradicted, 0 if it is unsubstantiated, -1 if the set does not say."""
        marks = [mark for mark in self.fields.get("span_details", []) if at.overlaps(Span(mark["start"], mark["end"]))]
        if marks:
            return int(any("Conflict" in mark["kind"] for mark in marks))
        return _KINDS.get(self.fields.get("kind"), -1)


def load(folder: Path) -> list[Row]:
    rows = []
    for path in [*sorted(folder.glob("*.dev.jsonl")), *sorted(folder.glob("*.train.jsonl.gz"))]:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
            records = [json.loads(line) for line in lines]
        split = path.name.split(".")[1]
        if path.name.startswith(_NOISE):
            continue
        folds = _folds(records) if split == "dev" else [-1] * len(records)
        rows += [Row(record, split, fold) for record, fold in zip(records, folds, strict=True)]
    rows += [Row(record, "invented", -1) for record in invented.rows(1500)]
    rows += map(_written, written_claims.rows())
    seen = {(row.fields["text"], row.fields["sources"][0]) for row in rows}
    for row in list(rows):
        key = (row.fields.get("fix"), row.fields["sources"][0])
        is_faithful = row.fields["dataset"] in _FAITHFUL_FIXES or row.split == "written"
        if is_faithful and key[0] and key not in seen:
            seen.add(key)
            rows.append(Row(row.fields | {"text": key[0], "label": "supported", "fix": None}, "fix", row.fold))
    return rows


def _written(record: dict) -> Row:
    """A heading goes above the sentence, as in a draft."""
    if heading := record.pop("context", None):
        above = f"## {heading}\n\n"
        record["spans"] = [[start + len(above), end + len(above)] for start, end in record["spans"]]
        record |= {key: above + record[key] for key in ("text", "fix") if record.get(key)}
    if record["held_out"]:
        return Row(record, "held-out", HELD_OUT)
    return Row(record | {"dataset": "written"}, "written", -1)


def _folds(records: list[dict]) -> list[int]:
    """Rows that share a source, a text or a question share a fold, also through other rows."""
    parents: dict[str, str] = {}

    def root(key: str) -> str:
        while parents.setdefault(key, key) != key:
            key = parents[key]
        return key

    for record in records:
        for key in [*record["sources"], record.get("question")]:
            if key:
                parents[root(key)] = root(record["text"])
    groups = [root(record["text"]) for record in records]
    order = sorted(set(groups), key=lambda group: hashlib.sha256(group.encode()).digest())
    fold = {group: number % FOLDS for number, group in enumerate(order)}
    return [fold[group] for group in groups]


def _changed(text: str, fixed: str) -> list[Span] | None:
    """The words that the fix changes. Where it only adds some, the words on both sides."""
    tokens = list(re.finditer(r"\w+", text))
    ours, theirs = [token[0].lower() for token in tokens], re.findall(r"\w+", fixed.lower())
    spans = []
    for change, start, end, _, _ in difflib.SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        if change != "equal" and (touched := tokens[start:end] or tokens[max(start - 1, 0) : end + 1]):
            spans.append(Span(touched[0].start(), touched[-1].end()))
    return spans or None
