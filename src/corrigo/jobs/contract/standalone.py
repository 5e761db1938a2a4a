"""The contract's checks without a chat model or a loop."""

from typing import Any

from corrigo.core.waiting import wait_for
from corrigo.jobs.contract.grounding import Grounding
from corrigo.jobs.structured import Contract, Reading, read_json, read_reply, read_value


def schema_check(
    value: Any,
    terms: Any,
    *,
    mend: bool = False,
    formats: bool = True,
    source: str | None = None,
    rules_only: bool = False,
) -> Reading:
    """Check a value, or JSON text, against `terms`. The result is true if it passes, and lists its `violations`.

    With `mend`, text is read as a model's reply and the result's `value` is the mended one. With a `source`, values are
    also checked against that text, by the local model too unless `rules_only`. The result
    is a `Report`, so that this can be a check in any loop.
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
    return reading if source is None else against(reading, agreed, source, rules_only=rules_only)


def against(reading: Reading, terms: Contract, source: str, *, rules_only: bool) -> Reading:
    if not reading.score:
        return reading
    check = Grounding(terms.shape)(source)
    return reading.joined(check.by_rules(reading) if rules_only else wait_for(check(reading)))


def _holds_no_text(terms: Contract) -> bool:
    """A schema that only asks for keys or items would pass any text unread."""
    shape = terms.shape
    return "string" not in shape.types and bool(shape.types or shape.required or shape.get("items"))
