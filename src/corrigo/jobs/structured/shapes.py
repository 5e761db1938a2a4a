"""What a schema says about one place in a value. It guides mends and look-ups; only the validator judges."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeAlias

from corrigo.jobs.structured.targets import Targets

Steps: TypeAlias = tuple[str | int, ...]
"""The keys and indexes that lead to a place."""

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")


class Shape:
    """Every subschema that may apply at a place: references followed, and all branches of a union side by side."""

    def __init__(self, targets: Targets, schemas: Sequence[Any]) -> None:
        self._targets = targets
        self.parts = list(self._flatten(schemas))
        self._children: dict[str | int | None, Shape] = {}

    def get(self, keyword: str, default: Any = None) -> Any:
        return next((part[keyword] for part in self.parts if keyword in part), default)

    @cached_property
    def types(self) -> set[str]:
        """Empty where the schema names none."""
        named = [part["type"] for part in self.parts if "type" in part]
        types = {name for entry in named for name in ([entry] if isinstance(entry, str) else entry)}
        return types or ({"object"} if self.fields else set())

    @cached_property
    def options(self) -> list[Any]:
        """The values of `enum` and `const`."""
        listed = [option for part in self.parts for option in part.get("enum", ())]
        return listed + [part["const"] for part in self.parts if "const" in part]

    @cached_property
    def fields(self) -> dict[str, None]:
        """The declared keys, in order."""
        return dict.fromkeys(name for part in self.parts for name in part.get("properties", ()))

    @cached_property
    def required(self) -> set[str]:
        return {name for part in self.parts for name in part.get("required", ())}

    @cached_property
    def takes_other_keys(self) -> bool:
        """Whether undeclared keys are asked for, and not merely tolerated."""
        return not self.fields or any(
            part.get("additionalProperties", False) is not False or "patternProperties" in part for part in self.parts
        )

    def at(self, step: str | int) -> "Shape":
        """The shape of a key's or an index's value."""
        # All undeclared keys share one shape, as do all items after the positional ones.
        key = min(step, self._positions) if isinstance(step, int) else step if step in self.fields else None
        if key not in self._children:
            self._children[key] = Shape(self._targets, [under(part, key) for part in self.parts])
        return self._children[key]

    @cached_property
    def _positions(self) -> int:
        return max((len(_positional(part)) for part in self.parts), default=0)

    def _flatten(self, schemas: Sequence[Any]) -> Iterator[Mapping[str, Any]]:
        pending, seen = list(schemas), set()
        for schema in pending:
            if isinstance(schema, Mapping) and id(schema) not in seen:
                seen.add(id(schema))
                yield schema
                pending += beside(schema, self._targets)


def beside(schema: Mapping[str, Any], targets: Targets) -> list[Any]:
    """What else may describe the same value: the target of a reference, and the branches."""
    lists = [branches for key in ("allOf", "anyOf", "oneOf") if isinstance(branches := schema.get(key), list)]
    branches = [branch for branches in lists for branch in branches]
    return [*targets.of(schema), schema.get("then"), schema.get("else"), *branches]


def under(schema: Mapping[str, Any], key: str | int | None) -> Any:
    """The subschema for an index, a declared key or, with None, any other key."""
    if isinstance(key, int):
        positional = _positional(schema)
        return positional[key] if key < len(positional) else schema.get("items")
    return schema.get("additionalProperties") if key is None else schema.get("properties", {}).get(key)


def _positional(schema: Mapping[str, Any]) -> list[Any]:
    found = schema.get("prefixItems", schema.get("items"))
    return found if isinstance(found, list) else []


def words_of(name: str) -> list[str]:
    """`dueDate`, `due_date` and `Due Date` have the same words."""
    return [word.lower() for word in _WORD.findall(name)]


def label_of(steps: Sequence[str | int], root: str = "answer") -> str:
    """A place as people write it: `lines[0].amount`."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps).removeprefix(".") or root
