"""Which values of an answer are looked up, and the findings that come of it."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from corrigo.core.edits import pointer
from corrigo.core.errors import UsageError
from corrigo.core.records import Evidence, Finding, Report
from corrigo.jobs.contract.grounding.arithmetic import as_number
from corrigo.jobs.contract.grounding.contests import contests
from corrigo.jobs.contract.grounding.dates import look_up_moment
from corrigo.jobs.contract.grounding.fields import Entry, field_of
from corrigo.jobs.contract.grounding.labels import weigh_labels
from corrigo.jobs.contract.grounding.material import Lookup, Material
from corrigo.jobs.contract.grounding.numbers import look_up_number
from corrigo.jobs.contract.grounding.overlaps import overlaps
from corrigo.jobs.contract.grounding.strings import is_currency, look_up_currency, look_up_string
from corrigo.jobs.structured import GROUNDED, SMALL, Reading, Shape, Steps, label_of

# A value that is not there costs a search of the whole input, and the answer has failed by then.
_MOST_FAULTS = 200


@dataclass(frozen=True)
class Grounding:
    shape: Shape
    only: frozenset[tuple[str, ...]] | None = None
    """The paths of keys to look up. None leaves the choice to the schema's marks and the fields' names."""
    instructions: str = ""

    @classmethod
    def of(cls, shape: Shape, grounded: bool | Sequence[str], instructions: str = "") -> "Grounding | None":
        if isinstance(grounded, bool) or not grounded:
            return cls(shape, None, instructions) if grounded else None
        names = [grounded] if isinstance(grounded, str) else grounded
        return cls(shape, frozenset(_path(name, shape) for name in names), instructions)

    def __call__(self, text: str) -> "_Check":
        return _Check(self, Material(text, self.instructions))

    def check(self, reading: Reading, material: Material) -> Report:
        """Values that already broke the schema are left alone. The details say what was not looked up."""
        broken = {finding.at for finding in reading.findings if finding.severity == "error"}
        entries = self._entries(reading.value, self.shape, (), {}, None if self.only is None else False)
        results: list[tuple[Entry, Lookup | None]] = []
        faults = 0
        for entry, wanted in entries:
            if pointer(*entry.steps) not in broken:
                lookup = _look_up(entry, material) if wanted is not False and faults < _MOST_FAULTS else None
                faults += bool(lookup and lookup.fault)
                results.append((entry, lookup))
        looked_up = _weighed_together([(entry, lookup) for entry, lookup in results if lookup], material)
        found = {pointer(*entry.steps): one.found[0] for entry, one in looked_up if one.found and not one.fault}
        return Report(
            findings=[_finding(entry, one, material) for entry, one in looked_up if one.fault or one.doubt],
            details={
                "found_in_input": {place: [at.start, at.end] for place, at in found.items()},
                "not_looked_up": [pointer(*entry.steps) for entry, lookup in results if not lookup],
            },
        )

    def _entries(
        self, value: Any, shape: Shape, steps: Steps, siblings: dict[str, Any], wanted: bool | None
    ) -> Iterator[tuple[Entry, bool | None]]:
        if self.only is None:
            wanted = shape.get(GROUNDED, wanted)
        elif tuple(step for step in steps if isinstance(step, str)) in self.only:
            wanted = True
        if isinstance(value, dict):
            for key, item in value.items():
                asked_for = key in shape.fields or shape.takes_other_keys
                yield from self._entries(item, shape.at(key), (*steps, key), value, wanted if asked_for else False)
        elif isinstance(value, list):
            for index, item in enumerate(value):
                yield from self._entries(item, shape.at(index), (*steps, index), siblings, wanted)
        elif value is not None:
            name = next((step for step in reversed(steps) if isinstance(step, str)), "")
            yield Entry(field_of(name, shape, bool(wanted)), steps, value, siblings), wanted


@dataclass(frozen=True)
class _Check:
    grounding: Grounding
    material: Material

    def prepare(self) -> None:
        self.material.index()

    async def __call__(self, reading: Reading) -> Report:
        if len(self.material.text) < SMALL:
            return self.grounding.check(reading, self.material)
        return await asyncio.to_thread(self.grounding.check, reading, self.material)


def _look_up(entry: Entry, material: Material) -> Lookup | None:
    """None for a value that the input need not hold."""
    lookup = _by_kind(entry, material)
    if lookup and lookup.fault and entry.value == entry.field.shape.get("default"):
        return None
    return weigh_labels(entry, lookup, material) if lookup else None


def _by_kind(entry: Entry, material: Material) -> Lookup | None:
    value, field, shape = entry.value, entry.field, entry.field.shape
    if isinstance(value, str) and is_currency(field, value):
        return material.kept(("currency", value), lambda: look_up_currency(value, material))
    if isinstance(value, bool) or (value in shape.options and not field.forced):
        return None
    if isinstance(value, str) and not field.is_worked_out and (moment := look_up_moment(value, material)):
        return moment
    number = as_number(value)
    if number is not None and (not isinstance(value, str) or "number" in shape.types or field.is_money):
        return None if field.is_judged else look_up_number(entry, number, material)
    return None if field.is_written else look_up_string(field, value.strip(), material)


def _weighed_together(results: list[tuple[Entry, Lookup]], material: Material) -> list[tuple[Entry, Lookup]]:
    objects: dict[int, list[tuple[Entry, Lookup]]] = {}
    for entry, lookup in results:
        if lookup.found and not lookup.fault:
            objects.setdefault(id(entry.siblings), []).append((entry, lookup))
    everything = [one for found in objects.values() for one in found]
    changed = {entry.steps: lookup for entry, lookup in contests(everything, material)}
    changed |= {entry.steps: lookup for found in objects.values() for entry, lookup in overlaps(found)}
    return [(entry, changed.get(entry.steps, lookup)) for entry, lookup in results]


def _finding(entry: Entry, lookup: Lookup, material: Material) -> Finding:
    evidence = [Evidence("input", at.start, at.end, at.of(material.text)) for at in lookup.found[:1]]
    message, at = f"{label_of(entry.steps)}: {lookup.fault or lookup.doubt}", pointer(*entry.steps)
    if lookup.fault:
        return Finding("ungrounded-value", message, at=at, evidence=evidence)
    return Finding("doubtful-value", message, severity="warning", at=at, evidence=evidence)


def _path(name: str, shape: Shape) -> tuple[str, ...]:
    path = (name,) if name in shape.fields else tuple(name.replace("[]", "").split("."))
    for key in path:
        shape = shape.at(0) if "array" in shape.types else shape
        if key not in shape.fields:
            raise UsageError(f"grounded names {name!r}, which is not a field. Choose from: {', '.join(shape.fields)}.")
        shape = shape.at(key)
    return path
