"""An output validator for pydantic-ai."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Any

from pydantic_ai import ModelRetry, RunContext
from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    SystemPromptPart,
    TextPart,
    ToolReturnPart,
    UserPromptPart,
)

from corrigo.core.records import Run, RunFailed
from corrigo.core.waiting import call
from corrigo.integrations.arguments import not_text, require_guard
from corrigo.jobs.guard import Guard

__all__ = ["output_validator"]

_PARTIAL = "Part of an answer cannot be validated. Use stream_output(), or guard.astream() on stream_text(delta=True)."


def output_validator(
    guard: Guard, *, retry: bool = False, sources: Callable[[RunContext[Any]], Any] | None = None
) -> Callable[[RunContext[Any], str], Awaitable[str]]:
    """For `agent.output_validator()`. The agent's output becomes the text that the guard would show.

    With `retry`, an answer that would be withheld goes back to the model with its faults, while the agent has retries.
    `sources` gives more evidence for a run.
    """
    require_guard(guard, sources)

    async def validate(context: RunContext[Any], output: str) -> str:
        if not isinstance(output, str):
            raise not_text(f"a {type(output).__name__}")
        if context.partial_output:
            # `stream_output()` takes this to mean that there is nothing to show yet.
            raise ModelRetry(_PARTIAL)
        may_retry = retry and not context.last_attempt
        retrieved = await call(sources, context) if sources else ()
        try:
            guarded = await guard.acheck(output, [*_said(context.messages)], sources=retrieved)
        except RunFailed as error:
            if may_retry:
                raise ModelRetry(_feedback(error.run)) from error
            raise
        if guarded.action == "replaced" and may_retry:
            raise ModelRetry(_feedback(guarded.run))
        return guarded.text

    return validate


def _said(messages: Sequence[ModelMessage]) -> Iterator[tuple[str, str]]:
    """Only the latest instructions hold. Our own feedback quotes the faults, so it must not count as anyone's words."""
    requests = [message for message in messages if isinstance(message, ModelRequest)]
    yield "system", next((one.instructions for one in reversed(requests) if one.instructions), "")
    for part in (part for message in messages for part in message.parts):
        if isinstance(part, SystemPromptPart):
            yield "system", part.content
        elif isinstance(part, UserPromptPart):
            parts = [part.content] if isinstance(part.content, str) else part.content
            yield "user", "\n".join(one for one in parts if isinstance(one, str))
        elif isinstance(part, ToolReturnPart):
            yield "tool", part.model_response_str()
        elif isinstance(part, TextPart):
            yield "assistant", part.content


def _feedback(run: Run) -> str:
    claims = [claim for claim in run.final.claims if claim.verdict != "supported"] if run.final else []
    lines = [f'- "{claim.text}" {claim.reasoning}' for claim in claims] or [f"- {run.message}"]
    return "\n".join(["Your answer was checked against the sources.", *lines, "Say only what the sources back."])
