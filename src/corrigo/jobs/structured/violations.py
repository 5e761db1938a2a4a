"""A validator's errors as lines that say what to change."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from jsonschema_rs import ValidationError
from jsonschema_rs import ValidationErrorKind as Kind

from corrigo.core.edits import pointer
from corrigo.core.records import Finding
from corrigo.jobs.structured.shapes import Steps, label_of
from corrigo.jobs.structured.syntax import shown

NOT_BLANK = r"\S"

_TYPES = {
    "integer": "an integer",
    "object": "an object",
    "array": "an array",
    "boolean": "true or false",
    "null": "null",
}
_FORMATS = {
    "date": "a real date in the form YYYY-MM-DD",
    "date-time": "a date and time in the form YYYY-MM-DDThh:mm:ssZ, or with an offset such as +02:00 for the Z",
    "time": "a time in the form hh:mm:ssZ, or with an offset such as +02:00 for the Z",
    "duration": "an ISO 8601 duration, such as PT1H30M",
    "email": "an e-mail address",
    "uri": "a full URL, with its scheme",
}
_BOUNDS = {
    "minimum": "must be at least {}",
    "maximum": "must be at most {}",
    "exclusiveMinimum": "must be more than {}",
    "exclusiveMaximum": "must be less than {}",
    "minLength": "must have at least {} characters",
    "maxLength": "must have at most {} characters",
    "minItems": "must have at least {} items",
    "maxItems": "must have at most {} items",
    "additionalItems": "must have at most {} items",
    "minProperties": "must have at least {} keys",
    "maxProperties": "must have at most {} keys",
}
_MOST_OPTIONS = 50


class Violation(NamedTuple):
    steps: Steps
    demand: str

    def line(self, root: str = "answer") -> str:
        return f"{label_of(self.steps, root)}: {self.demand}"

    def finding(self) -> Finding:
        return Finding("schema-violation", self.line(), at=pointer(*self.steps))


def violations_of(errors: Iterable[ValidationError]) -> list[Violation]:
    return list(dict.fromkeys(violation for error in errors for violation in _explain(error)))


def _explain(error: ValidationError) -> Iterator[Violation]:
    steps = tuple(error.instance_path)
    match error.kind:
        case Kind.Required(name):
            yield Violation((*steps, name), "is missing")
        case Kind.AdditionalProperties(names) | Kind.UnevaluatedProperties(names):
            yield from (Violation((*steps, name), "is not in the contract; leave it out") for name in names)
        case Kind.AnyOf(branches) | Kind.OneOfNotValid(branches):
            yield from _nearest(steps, branches, error.instance)
        case _:
            yield Violation(steps, _demand(error))


def _demand(error: ValidationError) -> str:
    kind = error.kind
    if kind.name in _BOUNDS:
        limit = kind.as_dict()["limit"]
        empty = limit == 1 and kind.name in ("minLength", "minItems", "minProperties")
        return "must not be empty" if empty else _BOUNDS[kind.name].format(limit)
    match kind:
        case Kind.Type(types):
            return _type_demand(types, error.instance)
        case Kind.Enum(options):
            listed = [option if isinstance(option, str) else shown(option) for option in options[:_MOST_OPTIONS]]
            more = f" and {len(options) - _MOST_OPTIONS} more" if len(options) > _MOST_OPTIONS else ""
            return f"must be one of: {', '.join(listed)}{more}"
        case Kind.Constant(expected):
            return f"must be {shown(expected)}"
        case Kind.Format(name):
            return f"must be {_FORMATS.get(name, f'a valid {name}')}, not {shown(error.instance)}"
        case Kind.Pattern(pattern):
            return "must not be empty" if pattern == NOT_BLANK else f"must match the pattern {pattern}"
        case Kind.BacktrackLimitExceeded():
            return "takes too long to match against its pattern; give a shorter or plainer value"
        case Kind.MultipleOf(factor):
            return f"must be a multiple of {factor}"
        case Kind.UniqueItems():
            return "must not hold the same item twice"
        case Kind.FalseSchema():
            return "is not allowed; leave it out"
        case Kind.Not(schema):
            return f"must not match {shown(schema, 200)}"
        case Kind.OneOfMultipleValid():
            return "matches more than one of the allowed forms, and must match exactly one"
    return error.message if len(error.message) <= 300 else f"{error.message[:100]} … {error.message[-200:]}"


def _type_demand(types: Sequence[str], value: Any) -> str:
    wanted = " or ".join(_TYPES.get(name, f"a {name}") for name in sorted(set(types), key=lambda t: (t == "null", t)))
    given = "an object" if isinstance(value, dict) else "an array" if isinstance(value, list) else shown(value)
    return f"must be {wanted}, not {given}"


def _nearest(steps: Steps, branches: Sequence[Sequence[ValidationError]], value: Any) -> list[Violation]:
    """What the branch of a union that the value comes nearest to still asks for."""

    def wrong_types(branch: Sequence[ValidationError]) -> list[str]:
        here = [error.kind for error in branch if tuple(error.instance_path) == steps]
        return [name for kind in here if isinstance(kind, Kind.Type) for name in kind.types]

    def distance(branch: Sequence[ValidationError]) -> tuple[int, int]:
        # A tag that names another branch counts for more than any number of other faults.
        return sum(isinstance(error.kind, Kind.Constant) for error in branch), len(branch)

    fitting = [branch for branch in branches if not wrong_types(branch)]
    if not fitting:
        return [Violation(steps, _type_demand([name for branch in branches for name in wrong_types(branch)], value))]
    least = min(map(distance, fitting))
    nearest = [violations_of(branch) for branch in fitting if distance(branch) == least]
    if len(nearest) == 1:
        return nearest[0]
    forms = (" and ".join(one.demand if one.steps == steps else one.line() for one in found) for found in nearest[:9])
    return [Violation(steps, ", or ".join(dict.fromkeys(forms)))]
