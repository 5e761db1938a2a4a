"""A contract around a user's own function."""

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal

from corrigo.core.context import current
from corrigo.core.errors import UsageError
from corrigo.core.records import Run
from corrigo.jobs.contract.grounding import Grounding
from corrigo.jobs.structured import Call, Contract, Editor, Input, ValueCheck, name_of, not_json, wrapped
from corrigo.models.chat import Reply
from corrigo.models.chat.adapters import to_reply


def contracted(
    terms: Any,
    *,
    grounded: bool | Sequence[str] = False,
    rules_only: bool = False,
    checks: Sequence[ValueCheck] = (),
    max_repairs: int = 2,
    fail_on: Literal["error", "warning"] = "error",
) -> Callable[[Callable[..., Any]], Any]:
    """Make a function that calls a model return a value that meets `terms`, or raise `RunFailed`.

    A faulty answer has the function called again. It gets the answer and its violations as `feedback` if it has such a
    parameter, and else at the end of its first text argument. `.run(...)` and `.arun(...)` give the whole run.
    """
    agreed = Contract.of(terms)
    grounding = Grounding.of(agreed.shape, grounded, rules_only=rules_only)

    async def run(bound: Call) -> tuple[Run, Any]:
        name = name_of(bound.function)
        if bound.text is None and not bound.takes_feedback:
            raise UsageError(f"{name} cannot be told its faults. Give it a text argument, or a `feedback` parameter.")
        loop = Editor(agreed, partial(_write, bound), grounding).loop(checks, max_repairs=max_repairs, fail_on=fail_on)
        record = await loop.arun(_inputs(bound, agreed), name=name)
        return record, record.typed

    return lambda function: wrapped(function, run)


async def _write(bound: Call, given: Input, correction: str | None) -> Reply:
    current().usage.model_calls += 1
    return to_reply(await bound.make(correction), name_of(bound.function))


def _inputs(bound: Call, terms: Contract) -> dict[str, Any]:
    """The arguments that go on record: those the contract declares, or else plain data that is not a secret."""
    given = inspect.signature(bound.function).bind_partial(*bound.args, **bound.kwargs)
    given.apply_defaults()
    arguments = {name: value for name, value in given.arguments.items() if value is not None}
    if terms.inputs:
        return {name: value for name, value in arguments.items() if name in terms.inputs.shape.fields}
    return {
        name: value
        for name, value in arguments.items()
        if not name.lower().endswith(("key", "token", "secret", "password")) and not not_json(value)
    }
