"""Croissant 1.0 and 1.1 metadata, as Kaggle, Hugging Face and MLCommons write it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote_plus

from corrigo.core.errors import UsageError
from corrigo.documents.json_values import parse_json
from corrigo.jobs.datamodel.data.table import COLUMNS, NAME
from corrigo.jobs.datamodel.data.values import Type

_TYPES: Mapping[str, Type] = {
    "Int": "integer",
    "UInt": "integer",
    "Float": "number",
    "Number": "number",
    "Boolean": "boolean",
    "DateTime": "datetime",
    "Date": "date",
}


@dataclass(frozen=True)
class Field:
    """A column, as the metadata has it."""

    name: str
    type: Type = "string"
    description: str = ""
    references: str | None = None
    """The record set that it points at."""
    is_nested: bool = False


@dataclass(frozen=True)
class RecordSet:
    name: str
    fields: Sequence[Field]
    key: Sequence[str]
    description: str
    is_splits: bool
    """Whether it only lists the training and test splits."""


@dataclass(frozen=True)
class Metadata:
    name: str
    description: str
    record_sets: Sequence[RecordSet]


def parse(text: str, where: str) -> Metadata:
    root = parse_json(text, where, "Pass Croissant metadata, or a table.")
    nodes = _objects(root.get("@graph")) if isinstance(root, dict) and "@graph" in root else _objects(root)[:1]
    dataset = next((node for node in nodes if "Dataset" in map(_local, _many(node.get("@type")))), None)
    if dataset is None:
        raise UsageError(
            f"{where} is JSON, but not Croissant metadata: it has no @type of sc:Dataset. "
            "Pass a Croissant file, or the rows as CSV, Parquet or Excel."
        )
    record_sets = [_record_set(node, where) for node in _objects(_get(dataset, "recordSet"))]
    if not (record_sets := [each for each in record_sets if each.fields]):
        raise UsageError(f"{where} describes no columns: it has no recordSet with fields. Pass the table itself.")
    return Metadata(_text(dataset.get("name")), _text(dataset.get("description")), record_sets)


def _record_set(node: Mapping[str, Any], where: str) -> RecordSet:
    name = _text(node.get("name")) or _id(node) or "records"
    fields: dict[str, Field] = {}
    by_id = {}
    for field_id, field in _fields(node, ""):
        NAME.enforce(len(field.name), f"A field name in {where}")
        fields.setdefault(field.name, field)
        by_id[field_id] = by_id[field_id.rpartition("/")[2]] = field.name
        COLUMNS.enforce(len(fields), f"The record set {name} of {where}")
    key = [by_id.get(_id(part)) for part in _many(_get(node, "key"))]
    splits = "Split" in map(_local, _many(_get(node, "dataType")))
    known = [part for part in key if part] if all(key) else []
    return RecordSet(name, list(fields.values()), known, _text(node.get("description")), splits)


def _fields(node: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Field]]:
    """Nested fields become columns named `outer.inner`."""
    for field in _objects(_get(node, "subField" if prefix else "field")):
        source = next(iter(_objects(_get(field, "source"))), {})
        column = next((_text(each.get("column")) for each in _objects(source.get("extract"))), "")
        own = _text(field.get("name")) or unquote_plus(_id(field))
        # Fields are often named `record_set/field`, while a real name may also hold a slash.
        own = own.rpartition("/")[2] if own == _id(field) or not field.get("name") else own
        name = (prefix + own if prefix else column or own).strip()
        if _objects(_get(field, "subField")) and prefix.count(".") < 10:
            yield from _fields(field, f"{name}.")
        elif name:
            yield (
                _id(field) or name,
                Field(name, _type(field), _text(field.get("description")), _target(field), bool(prefix)),
            )


def _type(field: Mapping[str, Any]) -> Type:
    if field.get("repeated") or field.get("isArray"):
        return "string"
    given = [_local(each) for each in _many(_get(field, "dataType"))]
    return next((ours for name in given for start, ours in _TYPES.items() if name.startswith(start)), "string")


def _target(field: Mapping[str, Any]) -> str | None:
    for reference in _many(_get(field, "references")):
        target = reference.get("field", reference) if isinstance(reference, dict) else reference
        return _id(target).rpartition("/")[0] or None
    return None


def _get(node: Mapping[str, Any], term: str) -> Any:
    return node.get(term, node.get(f"cr:{term}"))


def _many(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _objects(value: Any) -> list[dict[str, Any]]:
    return [each for each in _many(value) if isinstance(each, dict)]


def _id(value: Any) -> str:
    return _text(value.get("@id") if isinstance(value, dict) else value)


def _local(term: Any) -> str:
    return _id(term).replace("/", ":").rpartition(":")[2]


def _text(value: Any) -> str:
    """Croissant 1.1 allows text in several languages. English is taken, or else the first."""
    value = next(iter(_many(value)), "")
    if isinstance(value, dict):
        value = value.get("@value") or value.get("en") or next(iter(value.values()), "")
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""
