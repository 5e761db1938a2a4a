"""Keys and cardinalities against all rows, with counter-examples."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from corrigo.core.edits import pointer
from corrigo.jobs.datamodel.changes import Change
from corrigo.jobs.datamodel.checks import advice
from corrigo.jobs.datamodel.data.dependencies import Dependencies, Key
from corrigo.jobs.datamodel.discovery.layout import cardinality
from corrigo.jobs.datamodel.faults import Fault, listed
from corrigo.jobs.datamodel.model import Entity, Model
from corrigo.jobs.datamodel.modeller import Study
from corrigo.jobs.datamodel.words import counted_rows


@dataclass(frozen=True)
class Slip:
    """A cell that breaks an otherwise firm dependency."""

    line: int
    column: str
    found: str
    expected: str
    """What the other rows with this key say. Empty if the row has no key."""
    key: str


def faults(model: Model, study: Study, rows: Dependencies) -> Iterator[Fault]:
    for index, entity in enumerate(model.entities):
        if entity.key and advice.is_known(entity.key, study):
            yield from (replace(fault, at=pointer("entities", index)) for fault in _key(entity, model, study, rows))
    yield from _cardinalities(model, study, rows)
    yield from _untyped(model, study, rows)
    for at, key, target in firm(model, study, rows):
        if count := len(_slipped(rows, key, target)):
            message = (
                f"{listed(key)} decides {listed(target)} in all but {counted_rows(count)}, likely errors in the data."
            )
            shown = "; ".join(map(_told, slips(rows, key, target, most=3)))
            yield Fault("likely-data-error", message, severity="note", at=at, example=f"L{shown[1:]}.")


def firm(model: Model, study: Study, rows: Dependencies) -> Iterator[tuple[str, Key, Key]]:
    """The dependencies that the model states and the rows bear out: where each is stated, its key and its target."""
    stated: list[tuple[str, Key, Key]] = [
        (pointer("entities", index), entity.key, (name,))
        for index, entity in enumerate(model.entities)
        for name in entity.columns
        if name not in entity.key
    ]
    for each, source, target in model.joined():
        at = pointer("relationships", model.relationships.index(each))
        stated += [(at, source.key, target.key)] * each.cardinality.endswith("one")
        stated += [(at, target.key, source.key)] * each.cardinality.startswith("one")
    for at, key, decided in stated:
        if key and decided and advice.is_known((*key, *decided), study):
            found = rows.of(key, decided)
            if found.holds if at.startswith("/entities") else found.loose.firm and found.loose.strays:
                yield at, key, decided


def slips(rows: Dependencies, key: Key, target: Key, most: int | None = None) -> Iterator[Slip]:
    found = _slipped(rows, key, target)[:most]
    if not len(found):
        return
    keys, values = rows.groups(key).codes, rows.groups(target)
    showing = np.zeros(values.count + 1, np.intp)
    showing[values.codes] = np.arange(len(values.codes))
    for row, usual in zip(found, rows.usual(key, target)[keys[found]], strict=True):
        expected = _cells(rows, target, showing[usual]) if usual else ""
        said = f"{' + '.join(key)} = {_cells(rows, key, row)}" if keys[row] else f"no {' + '.join(key)}"
        yield Slip(int(rows.table.lines[row]), " + ".join(target), _cells(rows, target, row), expected, said)


def _slipped(rows: Dependencies, key: Key, target: Key) -> np.ndarray:
    """The rows that disagree, lack a value that the rest of their group has, or have a value and no key."""
    found = rows.of(key, target)
    if not (found.strict.strays or found.loose.strays or found.orphans):
        return np.empty(0, np.intp)
    keys, values = rows.groups(key).codes, rows.groups(target).codes
    usual = rows.usual(key, target)[keys]
    return np.flatnonzero((usual != values) & ((keys > 0) | found.attached))


def _told(slip: Slip) -> str:
    found = _short(slip.found) if slip.found else "nothing"
    if not slip.expected:
        return f"line {slip.line} has {found} and {slip.key}"
    return f"line {slip.line} has {found} for {_short(slip.expected)} ({slip.key[:80]})"


def _key(entity: Entity, model: Model, study: Study, rows: Dependencies) -> Iterator[Fault]:
    names = [name for name in entity.columns if name in study.dataset.fields and name not in entity.key]
    broken = [name for name in names if not rows.of(entity.key, name).holds]
    changes = {name: change for change, group in _mend(entity, broken, model, study).items() for name in group}
    for name in broken:
        found, key = rows.of(entity.key, name), listed(entity.key)
        if found.firm:
            line = rows.table.lines[np.argmax((rows.groups(entity.key).codes == 0) & (rows.groups((name,)).codes > 0))]
            message = f"{entity.name} cannot hold {name!r}: it comes without {key} in {counted_rows(found.orphans)}."
            yield Fault("broken-key", message, example=f"See line {line}.", change=changes[name])
        else:
            count = found.loose.strays or found.strict.strays
            message = f"{entity.name}'s key {key} does not decide {name!r}: it differs in {counted_rows(count)}."
            yield Fault("broken-key", message, example=_example(rows, entity.key, (name,)), change=changes[name])


def _mend(entity: Entity, broken: list[str], model: Model, study: Study) -> dict[Change, list[str]]:
    """If the entity's columns belong together under another key, the key is at fault. Else the columns are."""
    wanted = study.proposal.home(broken[0]) if broken else None
    is_whole = wanted and 2 * len(set(broken) & set(wanted.columns)) > len(entity.columns) - len(entity.key)
    if wanted and is_whole and not advice.counterpart(wanted, model, study):
        needed = any(advice.are_alike(entity.key, other.key, study) for other in study.proposal.entities)
        if not needed or sum(other.key == entity.key for other in model.entities) > 1:
            return {Change("key", entity.name, key=wanted.key): broken}
    return advice.rehome(broken, model, study)


def _cardinalities(model: Model, study: Study, rows: Dependencies) -> Iterator[Fault]:
    for each, source, target in model.joined():
        if not advice.is_known((*source.key, *target.key), study):
            continue
        at = pointer("relationships", model.relationships.index(each))
        real = cardinality(rows, source.key, target.key)
        change = Change("link", source.name, target.name, cardinality=real)
        sides = [(source, target)] * each.cardinality.endswith("one") + [
            (target, source)
        ] * each.cardinality.startswith("one")
        for one, other in sides:
            if not rows.of(one.key, other.key).loose.firm:
                message = f"{each.name} is {each.cardinality}, but one {one.name} goes with several of {other.name}."
                yield Fault(
                    "broken-cardinality", message, at=at, example=_example(rows, one.key, other.key), change=change
                )
                break
        else:
            if not sides and real != "many-to-many" and rows.of(source.key, target.key).evidence >= 30:
                message = f"{each.name} is many-to-many, and in the rows it is {real}."
                yield Fault("loose-cardinality", message, severity="warning", at=at, change=change)


def _untyped(model: Model, study: Study, rows: Dependencies) -> Iterator[Fault]:
    keys = {name for entity in model.entities for name in entity.key}
    for name, column in rows.table.columns.items():
        if name not in keys and (found := study.dataset.obstacle(name)):
            example = f"Line {rows.table.lines[found[1]]} has {_short(column.text(found[1]))}."
            yield Fault("kept-as-text", f"{name!r} stays text: {found[0]}.", severity="note", example=example)


def _example(rows: Dependencies, key: Key, target: Key) -> str:
    """Two rows that have the same key and differ in the target."""
    keys, values = rows.groups(key).codes, rows.groups(target).codes
    usual, strays = rows.usual(key, target)[keys], rows.strays(key, target)
    odd = int(strays[0] if len(strays) else np.argmax((keys > 0) & (usual != values)))
    first, second = sorted((odd, int(np.argmax((keys == keys[odd]) & (values == usual[odd])))))
    told = f"Lines {rows.table.lines[first]} and {rows.table.lines[second]} both have {_short(_cells(rows, key, odd))}"
    return (
        f"{told}, with {_short(_cells(rows, target, first))} and {_short(_cells(rows, target, second))}."
        if target
        else f"{told}."
    )


def _cells(rows: Dependencies, names: Key, row: int) -> str:
    return " + ".join(rows.table.columns[name].text(row) for name in names)


def _short(cell: str) -> str:
    return repr(cell if len(cell) <= 60 else cell[:59] + "…")
