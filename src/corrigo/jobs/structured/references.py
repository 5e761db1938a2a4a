"""What a schema's references cost. A few lines of them can ask for work without end."""

from collections.abc import Iterator
from typing import Any

from corrigo.core.limits import Limit
from corrigo.documents.json_values import NESTING
from corrigo.jobs.structured.files import Broken
from corrigo.jobs.structured.shapes import Steps, beside, under
from corrigo.jobs.structured.targets import Targets

BRANCHES = Limit(10_000, "subschemas for one value", "Use fewer references that repeat each other.")

_SPARE_VISITS, _VISITS_EACH = 3000, 10


def references(schema: Any, steps: Steps = ()) -> Iterator[tuple[Steps, Any]]:
    """Each keyword that names a schema, with the schema that holds it."""
    parts = schema.items() if isinstance(schema, dict) else enumerate(schema) if isinstance(schema, list) else ()
    for step, part in parts:
        if step in ("$ref", "$dynamicRef", "$recursiveRef", "$schema") and isinstance(part, str):
            yield (*steps, step), schema
        yield from references(part, (*steps, step))


def refuse_runaways(root: Any, targets: Targets) -> None:
    """A reference that leads back to itself for the same value checks nothing, and each fork doubles the work."""
    sizes: dict[int, int] = {}

    def size(schema: Any, trail: tuple[int, ...], steps: Steps) -> int:
        if id(schema) in trail or len(trail) > NESTING.most:
            raise Broken(steps, f"leads back to itself, or through more than {NESTING.most} others. Name a definition.")
        if id(schema) not in sizes:
            sizes[id(schema)] = 1 + sum(size(one, (*trail, id(schema)), steps) for one in _applied(schema, targets))
        if sizes[id(schema)] > BRANCHES.most:
            raise Broken(steps, f"leads to more than {BRANCHES.most:,} {BRANCHES.unit}. {BRANCHES.advice}")
        return sizes[id(schema)]

    for steps, schema in references(root):
        size(schema, (), steps)


def can_be_explained(root: Any, targets: Targets, value: Any) -> bool:
    """Whether the validator can list a value's faults. Under a recursive union, each level multiplies them."""
    pending, seen, visits = [(root, value)], set(), 0
    while pending:
        schema, part = pending.pop()
        if not isinstance(schema, dict) or not isinstance(part, dict | list):
            continue
        seen.add((id(schema), id(part)))
        if (visits := visits + 1) > _SPARE_VISITS + _VISITS_EACH * len(seen):
            return False
        pending += [(one, part) for one in _applied(schema, targets)]
        if isinstance(part, list):
            pending += [(under(schema, index), item) for index, item in enumerate(part)]
        else:
            pending += [(under(schema, key) or under(schema, None), item) for key, item in part.items()]
    return True


def _applied(schema: dict[str, Any], targets: Targets) -> list[dict[str, Any]]:
    """The subschemas that judge the same value."""
    found = [*beside(schema, targets), schema.get("not"), schema.get("if")]
    for key in "dependentSchemas", "dependencies":
        found += schema[key].values() if isinstance(schema.get(key), dict) else ()
    return [one for one in found if isinstance(one, dict)]
