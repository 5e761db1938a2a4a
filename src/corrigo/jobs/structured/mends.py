"""Mends to a parsed value. Each has one reading only; whatever would take a guess is left for the model."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from typing import Any
from unicodedata import normalize

from corrigo.jobs.structured.iso import iso_forms
from corrigo.jobs.structured.shapes import Shape, Steps, words_of
from corrigo.jobs.structured.syntax import data_in, same, shown
from corrigo.jobs.structured.violations import Violation
from corrigo.values.cells import exact_number

# Such a zero is part of a code, and a number would lose it.
_LEADING_ZERO = re.compile(r"[-+]?0\d")
_LONGEST_NUMBER = 300
_SEPARATOR = re.compile(r"(?<=[^\W\d_])[\s_-]+(?=[^\W_])")
_SHELL = {"type", "properties", "required", "title", "description", "additionalProperties", "$schema", "$defs", "$id"}
_TOOL_CALLS = ({"name", "arguments"}, {"name", "parameters"}, {"name", "input"})
_ROUNDS, _MOST_WRAPPERS = 4, 5

Note = tuple[Steps, str]


def mend(
    value: Any, shape: Shape, validate: Callable[[Any], list[Violation]]
) -> tuple[Any, list[Note], list[Violation]]:
    """The mended value, what was done to it, and what is still wrong with it."""
    notes: list[Note] = []
    violations = validate(value)
    # One mend can uncover the next: a wrapper, then a key's spelling, then its value.
    for _ in range(_ROUNDS):
        mender = _Mender({violation.steps for violation in violations})
        mended = mender.visit(mender.unwrap(value, shape), shape, ())
        if not mender.notes:
            break
        value, notes, violations = mended, notes + mender.notes, validate(mended)
    return value, notes, violations


def names_a_field(value: Any, shape: Shape) -> bool:
    if not isinstance(value, dict):
        return False
    return any(key in shape.fields for key in value) or bool({*map(_spelling, value)} & {*map(_spelling, shape.fields)})


def given_twice(value: Any, shape: Shape, steps: Steps) -> Iterator[Violation]:
    """`totalCents` beside `total_cents`, with another value, is as unclear as one key with two."""
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from given_twice(item, shape.at(index), (*steps, index))
    elif isinstance(value, dict):
        strays = [] if shape.takes_other_keys else [key for key in value if key not in shape.fields]
        given = {_spelling(name): name for name in shape.fields if name in value} if strays else {}
        for key in strays:
            if (name := given.get(_spelling(key))) and not same(value[name], value[key]):
                yield Violation((*steps, name), f"is also given as {shown(key)}, with another value; give it once")
        for key, item in value.items():
            if isinstance(item, dict | list):
                yield from given_twice(item, shape.at(key), (*steps, key))


@dataclass
class _Mender:
    faulty: set[Steps]
    notes: list[Note] = field(default_factory=list)

    def unwrap(self, value: Any, shape: Shape) -> Any:
        """Wrappers go even from a valid value: where all fields are optional, a wrapped answer passes as empty."""
        layers, inner = list[str](), value
        while len(layers) < _MOST_WRAPPERS and (step := _wrapping(inner, shape)):
            layers.append(step[0])
            # A tool call's arguments come as JSON within a string.
            inner = (isinstance(step[1], str) and data_in(step[1])) or step[1]
        if not layers or not (names_a_field(inner, shape) or (isinstance(inner, list) and "array" in shape.types)):
            return value
        self.notes += [((), f"took the answer out of {layer}") for layer in layers]
        self.faulty = set()
        return inner

    def visit(self, value: Any, shape: Shape, steps: Steps) -> Any:
        if isinstance(value, dict):
            return self._object(value, shape, steps)
        if isinstance(value, list):
            return [self.visit(item, shape.at(index), (*steps, index)) for index, item in enumerate(value)]
        if steps not in self.faulty:
            return value
        readings = {shown(reading, 10**9): reading for reading in _readings(value, shape)}
        if len(readings) != 1 or shown(value, 10**9) in readings:
            return value
        [reading] = readings.values()
        self.notes.append((steps, f"read {shown(value)} as {shown(reading)}"))
        return reading

    def _object(self, value: dict[str, Any], shape: Shape, steps: Steps) -> dict[str, Any]:
        renamed, mended = _respelled(value, shape), {}
        for key, item in value.items():
            place = (*steps, renamed.get(key, key))
            if key in renamed:
                self.notes.append((place, f"read the key {shown(key)} as {shown(renamed[key])}"))
                mended[renamed[key]] = item
            elif item is None and place in self.faulty and key not in shape.required:
                self.notes.append((place, "left out, since it is optional and null"))
            else:
                mended[key] = self.visit(item, shape.at(key), place)
        return mended


def _wrapping(value: Any, shape: Shape) -> tuple[str, Any] | None:
    """The outermost layer around an answer, and what is in it."""
    if isinstance(value, list):
        return ("a list of one", value[0]) if len(value) == 1 and shape.types and "array" not in shape.types else None
    if not isinstance(value, dict) or (shape.takes_other_keys and not shape.fields and shape.types != {"array"}):
        return None
    if "properties" in value and "properties" not in shape.fields and value.keys() <= _SHELL:
        return "the schema's shell", value["properties"]
    if value.keys() in _TOOL_CALLS and not (value.keys() - {"name"}) & shape.fields.keys():
        return "a tool call", next(item for key, item in value.items() if key != "name")
    if len(value) == 1 and not names_a_field(value, shape):
        [(key, inner)] = value.items()
        return f"the key {shown(key)}", inner
    return None


def _spelling(key: str) -> str:
    return "".join(words_of(key)) or key


def _respelled(value: dict[str, Any], shape: Shape) -> dict[str, str]:
    """Keys that differ from an absent field in case or separators only."""
    strays = [key for key in value if key not in shape.fields]
    if not strays or not shape.fields:
        return {}
    absent = {_spelling(name): name for name in shape.fields if name not in value}
    counts = Counter(map(_spelling, [*strays, *shape.fields]))
    return {key: absent[_spelling(key)] for key in strays if _spelling(key) in absent and counts[_spelling(key)] == 2}


def _readings(value: Any, shape: Shape) -> Iterator[Any]:
    """Everything that a scalar which broke the schema could mean there."""
    if isinstance(value, str) and shape.options:
        yield from _options_of(shape).get(_plain(value), [])
    elif isinstance(value, str):
        yield from _string_readings(value.strip(), shape)
    elif type(value) is int and "string" in shape.types and not shape.types & {"integer", "number"}:
        yield from [] if shape.get("format") else [str(value)]


@lru_cache(maxsize=256)
def _options_of(shape: Shape) -> dict[str, list[Any]]:
    options: dict[str, list[Any]] = {}
    for option in shape.options:
        options.setdefault(_plain(option if isinstance(option, str) else shown(option)), []).append(option)
    return options


def _plain(text: str) -> str:
    return _SEPARATOR.sub(" ", normalize("NFC", text).strip().casefold())


def _string_readings(text: str, shape: Shape) -> Iterator[Any]:
    if "string" in shape.types or not shape.types:
        if kind := shape.get("format"):
            yield from iso_forms(text, kind) if kind in ("date", "date-time", "time") else [text]
        return
    exact = exact_number(text) if len(text) < _LONGEST_NUMBER and not _LEADING_ZERO.match(text) else None
    if shape.types & {"integer", "number"} and exact is not None:
        if exact == exact.to_integral_value() and ("." not in text or "number" not in shape.types):
            yield int(exact)
        elif Decimal(repr(float(exact))) == exact:
            yield float(exact)
    if "boolean" in shape.types and text.lower() in ("true", "false"):
        yield text.lower() == "true"
    if "null" in shape.types and text in ("null", "None"):
        yield None
    kind = "object" if text.startswith("{") else "array"
    if kind in shape.types and (data := data_in(text)) is not None:
        yield data
