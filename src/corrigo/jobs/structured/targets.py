"""Where a schema's references lead: by pointer, by `$anchor`, or by the `$id` of a schema within it."""

from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import unquote, urljoin

_REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")
_ANCHORS = ("$anchor", "$dynamicAnchor")
_BY_NAME = ("properties", "patternProperties", "$defs", "definitions", "dependentSchemas", "dependencies")
"""Their keys are the user's own names, and never keywords."""
_DATA = ("const", "enum", "default", "examples")
_ROOT = "https://contract.invalid/"
"""Relative ids are joined to this. Nothing is fetched."""


class Targets:
    def __init__(self, root: Any) -> None:
        self._named: dict[tuple[str, str], Any] = {(_ROOT, ""): root}
        self._bases: dict[int, str] = {}
        self._learn(root, _ROOT)

    def of(self, schema: Mapping[str, Any]) -> list[Any]:
        """What the references of one of the root's subschemas name. A dynamic one counts where it stands."""
        base = self._bases.get(id(schema), _ROOT)
        return [self._find(*_joined(base, name)) for key in _REFERENCES if isinstance(name := schema.get(key), str)]

    def _learn(self, schema: Any, base: str) -> None:
        if not isinstance(schema, Mapping) or id(schema) in self._bases:
            return
        # Draft 4 spells it `id`, and before 2019 an id could also be an anchor.
        if isinstance(name := schema.get("$id", schema.get("id")), str):
            base, anchor = _joined(base, name)
            self._named.setdefault((base, anchor), schema)
        for key in _ANCHORS:
            if isinstance(schema.get(key), str):
                self._named.setdefault((base, schema[key]), schema)
        self._bases[id(schema)] = base
        for inner in _subschemas(schema):
            self._learn(inner, base)

    def _find(self, address: str, fragment: str) -> Any:
        if not fragment.startswith("/"):
            return self._named.get((address, fragment))
        target = self._named.get((address, ""), {})
        try:
            for step in fragment.split("/")[1:]:
                target = target[int(step) if isinstance(target, list) else step.replace("~1", "/").replace("~0", "~")]
        except (LookupError, TypeError, ValueError):
            return None
        return target


def _subschemas(schema: Mapping[str, Any]) -> Iterator[Any]:
    for key, part in schema.items():
        if key in _BY_NAME and isinstance(part, Mapping):
            yield from part.values()
        elif key not in _DATA:
            yield from part if isinstance(part, list) else [part]


def _joined(base: str, reference: str) -> tuple[str, str]:
    """The address and the fragment. One that cannot be read is left for the validator to refuse."""
    address, _, fragment = reference.partition("#")
    try:
        return urljoin(base, address), unquote(fragment)
    except ValueError:
        return address, fragment
