"""The contract job: a chat model's answer must meet a schema, and say what its input says."""

from collections.abc import Sequence
from typing import Any, Literal

from corrigo.core.loop import Loop
from corrigo.jobs.contract.grounding import Grounding
from corrigo.jobs.structured import Contract, Editor, ValueCheck, writer
from corrigo.models.chat import Model, chat_model


def contract(
    terms: Any,
    *,
    model: Model,
    base_url: str | None = None,
    instructions: str | None = None,
    grounded: bool | Sequence[str] = True,
    rules_only: bool = False,
    checks: Sequence[ValueCheck] = (),
    max_repairs: int = 2,
    fail_on: Literal["error", "warning"] = "error",
) -> Loop:
    """A loop from an input to a value that meets `terms`: a type, a JSON Schema or the path of a contract file.

    `grounded` checks the values against the input: True for all, or a list of exactly the fields that must stand in
    it, or False where the model is to write and not to extract. `rules_only` does so without the local model. `checks`
    run on a value that has met the schema, and what they find goes into the next prompt.
    """
    agreed, chat = Contract.of(terms), chat_model(model, base_url=base_url)
    write = writer(agreed, chat, instructions, grounded=bool(grounded))
    editor = Editor(agreed, write, Grounding.of(agreed.shape, grounded, instructions or "", rules_only=rules_only))
    return editor.loop(checks, max_repairs=max_repairs, fail_on=fail_on)
