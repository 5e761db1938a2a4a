"""JSON text against a contract, with no chat model and no repair."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

from corrigo.core.limits import MB, Limit
from corrigo.core.loop import Loop, Pipeline
from corrigo.jobs.contract import Contract, Reading, read_reply
from corrigo.jobs.contract.standalone import against
from corrigo.jobs.structured import read_json

JSON_SIZE = Limit(5 * MB, "characters", "Check it in parts.")


def build(
    *,
    contract: Path | dict[str, Any],
    mend: bool = False,
    source: str | None = None,
    rules_only: bool = False,
    fail_on: Literal["error", "warning"] = "error",
) -> Pipeline:
    terms = Contract.of(contract)

    @cache
    def read(text: str) -> Reading:
        JSON_SIZE.enforce(len(text), "The JSON")
        reading = read_reply(terms, text) if mend else read_json(terms, text)
        return reading if source is None else against(reading, terms, source, rules_only=rules_only)

    return Loop([read], max_repairs=0, fail_on=fail_on, to_value=lambda text: read(text).value, job="schema_check")
