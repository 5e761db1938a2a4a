"""A pydantic model, a dataclass or any other type that pydantic knows, as a contract."""

import json
from collections.abc import Sequence
from typing import Any

from pydantic import PydanticUserError, TypeAdapter, ValidationError
from pydantic.errors import PydanticUndefinedAnnotation

from corrigo.core.errors import UsageError
from corrigo.jobs.structured.shapes import Steps
from corrigo.jobs.structured.violations import Violation

_OWN_VALIDATORS = ("value_error", "assertion_error")


class PythonType:
    def __init__(self, kind: Any) -> None:
        if not isinstance(kind, type) and type(kind).__module__.partition("_")[0] not in ("typing", "types"):
            raise UsageError(
                f"A {type(kind).__name__} is not a contract. Pass a pydantic model's or dataclass's class, "
                "a JSON Schema, or the path of a contract file."
            )
        try:
            self._adapter: TypeAdapter[Any] = TypeAdapter(kind)
            self.schema = self._adapter.json_schema()
        except (PydanticUserError, PydanticUndefinedAnnotation) as error:
            name, why = getattr(kind, "__name__", kind), str(error).splitlines()[0]
            raise UsageError(f"{name} cannot be a contract, since it has no JSON form. {why}") from error

    def build(self, value: Any) -> Any:
        # By way of JSON, where even a strict model takes text for a date.
        return self._adapter.validate_json(json.dumps(value))

    def violations(self, value: Any, known: Sequence[Violation]) -> list[Violation]:
        """What the type's own validators add to the schema's `known` violations."""
        try:
            self.build(value)
        except ValidationError as error:
            faults = [fault for fault in error.errors() if not known or fault["type"] in _OWN_VALIDATORS]
            found = [Violation(_place(fault["loc"], value), _demand(fault["msg"])) for fault in faults]
            taken = {violation.steps for violation in known}
            return list(dict.fromkeys(violation for violation in found if violation.steps not in taken))
        except Exception:
            # A validator need not cope with a value of the wrong shape.
            if not known:
                raise
        return []


def _place(location: Sequence[str | int], value: Any) -> Steps:
    """Pydantic's location, without the names of union branches that it mixes in."""
    steps = []
    for step in location:
        is_index = isinstance(value, list) and isinstance(step, int) and step < len(value)
        if is_index or (isinstance(value, dict) and step in value):
            steps.append(step)
            value = value[step]
    return tuple(steps)


def _demand(message: str) -> str:
    message = message.removeprefix("Value error, ").removeprefix("Assertion failed, ")
    return f"must {message.removeprefix('Input should ')}" if message.startswith("Input should ") else message
