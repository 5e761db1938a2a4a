"""The check of an answer against its input: rules, then the local model, and the findings that come of them."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from corrigo.core.context import current
from corrigo.core.edits import pointer
from corrigo.core.errors import ModelError, UsageError
from corrigo.core.records import Evidence, Finding, Report, Severity, Span
from corrigo.jobs.contract.grounding.answer import Answer, by_rules
from corrigo.jobs.contract.grounding.fields import Entry
from corrigo.jobs.contract.grounding.heads import NEAR
from corrigo.jobs.contract.grounding.index import InputIndex
from corrigo.jobs.contract.grounding.labels import labelled
from corrigo.jobs.contract.grounding.lookup import Lookup
from corrigo.jobs.structured import SMALL, Reading, Shape, Steps, label_of

_MOST_QUOTED = 3
_LONGEST_KEPT = 100_000
_VERDICTS = {"wrong": "wrong", "doubtful": "doubtful", "confirmed": "confirmed", "derived": "worked out"}
_VERDICTS |= {"found": "found in the input", "unchecked": "not checked"}


@dataclass(frozen=True)
class Grounding:
    shape: Shape
    only: frozenset[Steps] | None = None
    """The paths of keys to check. None leaves the choice to the schema's marks."""
    instructions: str = ""
    rules_only: bool = False
    unavailable: list[str] = field(default_factory=list)
    """Why the local model could not be had. Each new try would wait for the network again."""

    @classmethod
    def of(
        cls, shape: Shape, grounded: bool | Sequence[str], instructions: str = "", *, rules_only: bool = False
    ) -> "Grounding | None":
        if not grounded:
            return None
        names = None if isinstance(grounded, bool) else [grounded] if isinstance(grounded, str) else grounded
        return cls(shape, frozenset(_path(name, shape) for name in names) if names else None, instructions, rules_only)

    def __call__(self, text: str) -> "InputCheck":
        return InputCheck(self, InputIndex(text, self.instructions))


@dataclass(frozen=True)
class InputCheck:
    """For all answers to one input. Values that already broke the schema are left alone."""

    grounding: Grounding
    index: InputIndex

    def prepare(self) -> None:
        self.index.prepare()

    def by_rules(self, reading: Reading) -> Report:
        return _report(self._answer(reading), "rules")

    async def __call__(self, reading: Reading) -> Report:
        is_small = len(self.index.text) < SMALL
        answer = self._answer(reading) if is_small else await asyncio.to_thread(self._answer, reading)
        if self.grounding.rules_only:
            return _report(answer, "rules")
        from corrigo.documents.language import ENGLISH, language_of
        from corrigo.jobs.contract.grounding.second_look import read_on

        if language_of(self.index.text) != ENGLISH:
            return _report(answer, "rules", "The local model reads English only.")
        if not self.grounding.unavailable:
            try:
                await read_on(answer)
                return _report(answer, "rules and model")
            except ModelError as error:
                self.grounding.unavailable.append(str(error))
        return _report(answer, "rules", self.grounding.unavailable[0])

    def _answer(self, reading: Reading) -> Answer:
        broken = {finding.at for finding in reading.findings if finding.severity == "error"}
        return by_rules(reading.value, self.grounding.shape, self.grounding.only, broken, self.index)


def _report(answer: Answer, checked_by: str, why_rules_only: str | None = None) -> Report:
    index, results = answer.index, list(answer.results.values())
    findings = [_fault(entry, lookup, index) for entry, lookup in results if lookup.fault or lookup.doubt]
    findings += [
        _finding("omitted-value", "warning", one.steps, one.message, [one.at], index) for one in answer.omissions
    ]
    if why_rules_only:
        findings.append(Finding("rules-only", f"answer: checked by rules alone. {why_rules_only}", severity="note"))
    values = [_record(entry, lookup, index) for entry, lookup in results]
    found = [
        (value["at"], lookup.found[0]) for value, (_, lookup) in zip(values, results, strict=True) if lookup.stands
    ]
    details = {
        "checked_by": checked_by,
        "summary": _summary(values, checked_by),
        "values": values,
        "found_in_input": {place: [at.start, at.end] for place, at in found},
        "not_looked_up": [value["at"] for value in values if value["verdict"] == "unchecked"],
    }
    # Evidence counts in this text, which is not the run's own input if that is data, or is the JSON to check.
    if len(index.text) <= _LONGEST_KEPT and current().input not in (None, index.text):
        details["input"] = index.text
    return Report(findings=findings, details=details)


def _summary(values: Sequence[dict[str, Any]], checked_by: str) -> str:
    counts = Counter(value["verdict"] for value in values)
    tally = ", ".join(f"{counts[verdict]:,} {words}" for verdict, words in _VERDICTS.items() if counts[verdict])
    return f"Values, checked by {checked_by}: {tally or 'none'}"


def _record(entry: Entry, lookup: Lookup, index: InputIndex) -> dict[str, Any]:
    reason = lookup.fault or lookup.doubt or lookup.unchecked
    if lookup.fault or lookup.doubt:
        verdict = "wrong" if lookup.fault else "doubtful"
    elif lookup.unchecked:
        verdict = "unchecked"
    else:
        verdict = "derived" if lookup.worked_out else "confirmed" if lookup.confirmed else "found"
    places = lookup.found[: _MOST_QUOTED if lookup.worked_out else 1] or lookup.see[:1]
    evidence = [{"start": at.start, "end": at.end, "text": at.of(index.text)} for at in places]
    record = {"at": pointer(*entry.steps), "value": entry.value, "verdict": verdict, "evidence": evidence}
    return record | {"reason": reason} if reason else record


def _fault(entry: Entry, lookup: Lookup, index: InputIndex) -> Finding:
    see = lookup.see or (labelled(entry, lookup.others, index, NEAR)[:2] if lookup.fault and not lookup.found else ())
    if lookup.fault:
        finding = _finding("ungrounded-value", "error", entry.steps, lookup.fault, see, index)
    else:
        finding = _finding("doubtful-value", "warning", entry.steps, lookup.doubt or "", see, index)
    return finding if see else replace(finding, evidence=_quotes(lookup.found[:1], index))


def _quotes(places: Sequence[Span], index: InputIndex) -> list[Evidence]:
    return [Evidence("input", at.start, at.end, at.of(index.text)) for at in places]


def _finding(
    rule: str, severity: Severity, steps: Steps, message: str, see: Sequence[Span], index: InputIndex
) -> Finding:
    """It quotes whole passages, in the input's order, so that the writer reads them and is not handed a value."""
    passages = sorted({index.context(at) for at in see})[:_MOST_QUOTED]
    if passages:
        quotes = " and ".join(f'"{index.written(at)}"' for at in passages)
        message = f"{message}{'' if message.endswith('?') else '.'} The input says {quotes}"
    evidence = _quotes(passages, index)
    return Finding(rule, f"{label_of(steps)}: {message}", severity=severity, at=pointer(*steps), evidence=evidence)


def _path(name: str, shape: Shape) -> Steps:
    path = (name,) if name in shape.fields else tuple(name.replace("[]", "").split("."))
    for key in path:
        shape = shape.at(0) if "array" in shape.types else shape
        if key not in shape.fields:
            raise UsageError(f"grounded names {name!r}, which is not a field. Choose from: {', '.join(shape.fields)}.")
        shape = shape.at(key)
    return path
