"""A table and its metadata, either of which may be missing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from corrigo.core.errors import UsageError
from corrigo.core.limits import MB, Limit
from corrigo.documents.decoding import as_stored, read_text
from corrigo.jobs.datamodel import words
from corrigo.jobs.datamodel.data import catalogs, croissant, files
from corrigo.jobs.datamodel.data.croissant import Field, Metadata, RecordSet
from corrigo.jobs.datamodel.data.table import Table
from corrigo.jobs.datamodel.data.values import TEXT, Reading, obstacle, readings, settled

JSON = Limit(20 * MB, "bytes", "Pass metadata or a model here, and the rows as CSV, Parquet or Excel.")


class SeveralRecordSets(UsageError):
    """The user must choose. `names` are the choices, for a caller that can ask."""

    names: Sequence[str] = ()


@dataclass(eq=False)
class Dataset:
    name: str
    fields: Mapping[str, Field]
    table: Table | None = None
    """None if there are no rows to check against."""
    description: str = ""
    key: Sequence[str] = ()
    """The key that the metadata declares."""
    notes: list[str] = field(default_factory=list)
    _ways: dict[tuple[str, bool], list[Reading]] = field(default_factory=dict)
    _settled: dict[str, Reading] = field(default_factory=dict)
    _obstacles: dict[str, tuple[str, int] | None] = field(default_factory=dict)

    def reading(self, column: str, *, key: bool = False) -> Reading:
        if self.table is None or column not in self.fields:
            return Reading(self.fields.get(column, Field(column)).type)
        if len(ways := self._readings(self.table, column, key)) < 2:
            return ways[0] if ways else TEXT
        if column not in self._settled:
            others = [self._readings(self.table, name, False) for name in self.fields]
            habits = {found[0].habit for found in others if len(found) == 1}
            self._settled[column] = settled(self.table.columns[column], ways, habits)
        return self._settled[column]

    def obstacle(self, column: str) -> tuple[str, int] | None:
        if self.table and column not in self._obstacles and self.reading(column) is TEXT:
            self._obstacles[column] = obstacle(self.table.columns[column], self._readings(self.table, column, False))
        return self._obstacles.get(column)

    def _readings(self, table: Table, column: str, key: bool) -> list[Reading]:
        if (column, key) not in self._ways:
            self._ways[column, key] = readings(table.columns[column], key=key)
        return self._ways[column, key]


def load(
    source: str | Path,
    *,
    metadata: str | Path | None = None,
    record_set: str | None = None,
    sheet: str | None = None,
    online: bool = False,
    cache: bool = True,
) -> Dataset:
    if _is_metadata(source):
        if metadata is not None:
            raise UsageError(f"{source} is metadata, and so is {metadata}. Pass the table first, or only one of them.")
        found = _metadata(source, online, cache)
        chosen = _choose(found, record_set, str(source))
        fields = {each.name: _unlinked_from_splits(each, found) for each in chosen.fields}
        return Dataset(chosen.name if words.title(chosen.name) else found.name, fields, None, *_about(found, chosen))
    if record_set is not None and metadata is None:
        raise UsageError(f"{source} is a table, and only metadata has record sets. Pass that too, with --metadata.")
    found_beside = None if metadata is None else _metadata(metadata, online, cache)
    table = files.read(as_stored(Path(source)), sheet)
    fields = {name: Field(name) for name in table.columns}
    dataset = Dataset(table.name, fields, table if len(table) else None, notes=table.notes)
    return dataset if found_beside is None else _described(dataset, found_beside, record_set, str(metadata))


def _is_metadata(source: str | Path) -> bool:
    return catalogs.is_reference(source) or Path(source).suffix.lower() in (".json", ".jsonld")


def _metadata(source: str | Path, online: bool, cache: bool) -> Metadata:
    if catalogs.is_reference(source):
        return croissant.parse(catalogs.fetch(str(source), online=online, cache=cache), str(source))
    return croissant.parse(read_text(as_stored(Path(source)), JSON).text, str(source))


def _choose(metadata: Metadata, name: str | None, where: str) -> RecordSet:
    choices = [each for each in metadata.record_sets if not each.is_splits] or metadata.record_sets
    if name is None and len(choices) == 1:
        return choices[0]
    matching = [each for each in metadata.record_sets if each.name == name]
    matching = matching or [each for each in choices if name and each.name.casefold().startswith(name.casefold())]
    if len(matching) != 1:
        fault = "has several record sets" if name is None else f"has no one record set called {name!r}"
        listed = ", ".join(f"{each.name} ({len(each.fields)} fields)" for each in choices)
        error = SeveralRecordSets(f"{where} {fault}. Choose with --record-set: {listed}.")
        error.names = [each.name for each in choices]
        raise error
    return matching[0]


def _described(dataset: Dataset, metadata: Metadata, wanted: str | None, where: str) -> Dataset:
    """The table's own columns count. The metadata adds what it says of them."""
    if wanted is None:
        shared = {each.name: sum(f.name in dataset.fields for f in each.fields) for each in metadata.record_sets}
        closest = [name for name, count in shared.items() if count == max(shared.values())]
        wanted = closest[0] if len(closest) == 1 else wanted
    chosen = _choose(metadata, wanted, where)
    said = {each.name: each for each in chosen.fields}
    if dataset.fields.keys().isdisjoint(said):
        raise UsageError(
            f"The record set {chosen.name} of {where} has no column of {dataset.name}. Pass its own metadata."
        )
    notes = list(dataset.notes)
    if absent := [name for name in said if name not in dataset.fields]:
        notes.append(f"The metadata describes columns that the table lacks: {', '.join(map(repr, absent))}.")
    description, key = _about(metadata, chosen)
    fields = {name: said.get(name, own) for name, own in dataset.fields.items()}
    return Dataset(dataset.name, fields, dataset.table, description, key if set(key) <= set(fields) else (), notes)


def _about(metadata: Metadata, chosen: RecordSet) -> tuple[str, Sequence[str]]:
    return "\n\n".join(filter(None, (metadata.name, metadata.description, chosen.description))), chosen.key


def _unlinked_from_splits(column: Field, metadata: Metadata) -> Field:
    """The split that a row is in is a label on it, and no entity."""
    is_split = any(each.is_splits and each.name == column.references for each in metadata.record_sets)
    return replace(column, references=None) if is_split else column
