"""The contract's checks without a model or a loop."""

from typing import Any

from corrigo.jobs.contract.grounding import Grounding, Material
from corrigo.jobs.structured import Contract, Reading, read_json, read_reply, read_value


def schema_check(
    value: Any, terms: Any, *, mend: bool = False, formats: bool = True, source: str | None = None
) -> Reading:
    """Check a value, or JSON text, against `terms`. The result is true if it passes, and lists its `violations`.

    With `mend`, text is read as a model's reply and the result's `value` is the mended one. With a `source`, values are
    also looked up in that text. The result is a `Report`, so that this can be a check in any loop.
    """
    agreed = Contract.of(terms, formats=formats)
    if not isinstance(value, str):
        reading = read_value(agreed, value, mending=mend)
    elif mend:
        reading = read_reply(agreed, value)
    elif value.lstrip("\ufeff \t\r\n").startswith(("{", "[")) and _holds_no_text(agreed):
        reading = read_json(agreed, value)
    else:
        reading = read_value(agreed, value, mending=False)
    return reading if source is None else against(reading, agreed, source)


def against(reading: Reading, terms: Contract, source: str) -> Reading:
    return reading.joined(Grounding(terms.shape).check(reading, Material(source))) if reading.score else reading


def _holds_no_text(terms: Contract) -> bool:
    """A schema that only asks for keys or items would pass any text unread."""
    shape = terms.shape
    return "string" not in shape.types and bool(shape.types or shape.required or shape.get("items"))
