"""The short contract file, with `inputs` and `outputs`, as JSON Schema. What it does not know, it refuses."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import jsonschema_rs

from corrigo.jobs.structured.files import Broken
from corrigo.jobs.structured.shapes import Steps
from corrigo.jobs.structured.syntax import shown
from corrigo.jobs.structured.violations import NOT_BLANK

GROUNDED = "x-grounded"
FORMATS = ("date", "date-time", "time", "duration", "email", "uri", "uuid", "hostname", "ipv4", "ipv6", "regex")

_TOP = ("name", "description", "version", "inputs", "outputs")
_KEYS = (
    *("type", "description", "required", "non_empty", "min", "max", "enum"),
    *("format", "pattern", "items", "fields", "properties", "grounded"),
)
_TYPES = ("string", "number", "integer", "boolean", "array", "object", "any", "date")
_SYNONYMS = {"str": "string", "text": "string", "float": "number", "int": "integer", "bool": "boolean"}
_SYNONYMS |= {"list": "array", "dict": "object", "url": "uri", "datetime": "date-time"}
_BOUNDS = {"number": "imum", "integer": "imum", "string": "Length", "array": "Items", "object": "Properties"}
_ONLY_FOR = {"format": "string", "pattern": "string", "items": "array", "fields": "object", "properties": "object"}
_HOLDS: dict[str, tuple[type, ...]] = {"number": (int, float), "integer": (int,), "boolean": (bool,), "string": (str,)}
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Capability:
    outputs: dict[str, Any]
    inputs: dict[str, Any] | None
    version: str | None


def translate(data: Mapping[str, Any], spellings: Mapping[Steps, str]) -> Capability:
    translator = _Translator(spellings)
    for key in data:
        choose(key, _TOP, (key,), "is not a key of a contract")
    if "outputs" not in data:
        raise Broken((), "has no `outputs`. List the fields of the answer under that key.")
    texts = {key: translator.text(data[key], (key,)) for key in _TOP[:3] if data.get(key) is not None}
    heading = {"title": texts.get("name"), "description": texts.get("description")}
    return Capability(
        {key: text for key, text in heading.items() if text} | translator.section(data["outputs"], ("outputs",)),
        translator.section(data["inputs"], ("inputs",)) if data.get("inputs") else None,
        texts.get("version"),
    )


def choose(word: Any, known: Collection[str], steps: Steps, complaint: str) -> str:
    if isinstance(word, str) and word in known:
        return word
    close = get_close_matches(str(word).lower(), known, n=1)
    raise Broken(steps, f"{complaint}. " + (f"Did you mean {close[0]}?" if close else f"Use: {', '.join(known)}."))


@dataclass(frozen=True)
class _Translator:
    spellings: Mapping[Steps, str]

    def section(self, given: Any, steps: Steps) -> dict[str, Any]:
        """A list of fields, or one field that stands for the whole, such as an array."""
        whole = isinstance(given, Mapping) and isinstance(given.get("type"), str) and given.keys() <= set(_KEYS)
        if whole and given["type"] in ("array", "list", "object", "dict"):
            return self.field(given, steps)
        return self.fields(given, steps)

    def fields(self, given: Any, steps: Steps) -> dict[str, Any]:
        if not given or not isinstance(given, Mapping | list):
            raise Broken(steps, "must list one or more fields, such as `vendor: {type: string}`.")
        named = self._listed(given, steps) if isinstance(given, list) else {k: (k, spec) for k, spec in given.items()}
        properties, required = {}, []
        for name, (step, spec) in named.items():
            properties[name] = self.field(spec, (*steps, step))
            if not isinstance(spec, Mapping) or _flag(spec.get("required", True), (*steps, step, "required")):
                required.append(name)
        return {"type": "object", "properties": properties, "required": required}

    def field(self, spec: Any, steps: Steps) -> dict[str, Any]:
        spec = {"type": spec} if isinstance(spec, str) else spec
        if not spec or not isinstance(spec, Mapping):
            raise Broken(steps, "needs a type, such as `type: string`.")
        for key in spec:
            choose(key, _KEYS, (*steps, key), "is not a key of a field")
        schema = self._typed(spec, steps)
        kind = schema.get("type", "any")
        for key in spec:
            if _ONLY_FOR.get(key, kind) != kind:
                raise Broken(
                    (*steps, key), f"is for the type {_ONLY_FOR[key]}, not {kind}. Remove it or change the type."
                )
            schema |= self._keyword(key, spec[key], kind, (*steps, key))
        if _flag(spec.get("non_empty", False), (*steps, "non_empty")):
            schema = _non_empty(schema, kind, (*steps, "non_empty"))
        if "min" in spec and "max" in spec and spec["min"] > spec["max"]:
            raise Broken((*steps, "min"), f"is above max ({spec['max']}), so that nothing could pass. Swap them.")
        return schema

    def text(self, value: Any, steps: Steps) -> str:
        if value is None or isinstance(value, Mapping | list):
            raise Broken(steps, "must be text. Put it in quotes.")
        return value if isinstance(value, str) else self.spellings.get(steps, shown(value))

    def _listed(self, entries: list[Any], steps: Steps) -> dict[str, tuple[Any, Any]]:
        named: dict[str, tuple[Any, Any]] = {}
        for index, entry in enumerate(entries):
            if not isinstance(entry, Mapping) or "name" not in entry:
                raise Broken((*steps, index), "needs a `name` and a `type`.")
            if (name := self.text(entry["name"], (*steps, index, "name"))) in named:
                raise Broken((*steps, index, "name"), f"is {name} for the second time. Remove one.")
            named[name] = index, {key: value for key, value in entry.items() if key != "name"}
        return named

    def _typed(self, spec: Mapping[str, Any], steps: Steps) -> dict[str, Any]:
        implied = next((kind for key, kind in _ONLY_FOR.items() if key in spec), "any" if "enum" in spec else None)
        if (given := spec.get("type", implied)) is None:
            raise Broken(steps, "needs a type, such as `type: string`.")
        name = _SYNONYMS.get(str(given).lower(), str(given).lower())
        if name in FORMATS:
            return {"type": "string", "format": name}
        kind = choose(name, _TYPES, (*steps, "type"), f"is {shown(given)}, which is not a type")
        return {} if kind == "any" else {"type": kind}

    def _keyword(self, key: str, value: Any, kind: str, steps: Steps) -> dict[str, Any]:
        match key:
            case "description":
                return {key: self.text(value, steps)}
            case "pattern":
                return {key: _pattern(self.text(value, steps), steps)}
            case "format":
                name = _SYNONYMS.get(str(value), value)
                return {key: choose(name, FORMATS, steps, f"is {shown(value)}, which is not a format")}
            case "enum":
                return {key: self._options(value, kind, steps)}
            case "min" | "max":
                return _bound(key, value, kind, steps)
            case "items":
                return {key: self.field(value, steps) if _is_field(value) else self.fields(value, steps)}
            case "fields" | "properties":
                return self.fields(value, steps)
            case "grounded":
                return {GROUNDED: _flag(value, steps)}
        return {}

    def _options(self, options: Any, kind: str, steps: Steps) -> list[Any]:
        if not options or not isinstance(options, list):
            raise Broken(steps, "must be a list of the allowed values, such as [USD, EUR].")
        if kind == "string":
            return [self.text(option, (*steps, index)) for index, option in enumerate(options)]
        for index, option in enumerate(options):
            if kind in _HOLDS and type(option) not in _HOLDS[kind]:
                raise Broken((*steps, index), f"is {shown(option)}, which is no {kind}. Remove it or change the type.")
        return options


def _is_field(items: Any) -> bool:
    """`items` may also hold the fields of each item directly."""
    if not isinstance(items, Mapping):
        return not isinstance(items, list)
    return isinstance(items.get("type"), str) or bool(items.keys() & {"enum", "fields", "properties", "format"})


def _flag(value: Any, steps: Steps) -> bool:
    if str(value).lower() not in _FLAGS:
        raise Broken(steps, f"is {shown(value)}. Write true or false.")
    return _FLAGS[str(value).lower()]


def _pattern(pattern: str, steps: Steps) -> str:
    try:
        jsonschema_rs.validator_for({"pattern": pattern})
    except ValueError:
        raise Broken(steps, "is not a valid regular expression. Check its brackets and backslashes.") from None
    return pattern


def _bound(key: str, value: Any, kind: str, steps: Steps) -> dict[str, Any]:
    if kind not in _BOUNDS:
        raise Broken(steps, f"does not apply to the type {kind}. Remove it.")
    if _BOUNDS[kind] != "imum" and (type(value) is not int or value < 0):
        raise Broken(
            steps, f"is {shown(value)}. For the type {kind} it is a length, so give a whole number, 0 or more."
        )
    if type(value) not in (int, float):
        raise Broken(steps, f"is {shown(value)}. Give a number.")
    return {key + _BOUNDS[kind]: value}


def _non_empty(schema: dict[str, Any], kind: str, steps: Steps) -> dict[str, Any]:
    if kind == "any":
        return schema | {"not": {"enum": ["", [], {}, None]}}
    if kind in ("number", "integer", "boolean"):
        return schema
    least = f"min{_BOUNDS[kind]}"
    if schema.get(f"max{_BOUNDS[kind]}") == 0:
        raise Broken(steps, "contradicts `max: 0`. Remove one.")
    return (
        schema
        | {least: max(1, schema.get(least, 0))}
        | ({"pattern": schema.get("pattern", NOT_BLANK)} if kind == "string" else {})
    )
