"""A person as the Reviewer."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TypeAlias

from corrigo.core.context import current
from corrigo.core.errors import ModelError
from corrigo.core.waiting import call
from corrigo.jobs.datamodel.changes import Change, Refused
from corrigo.jobs.datamodel.output.text import outline
from corrigo.jobs.datamodel.review import commands
from corrigo.jobs.datamodel.review.chat import Consultant
from corrigo.jobs.datamodel.review.desk import Desk

Ask: TypeAlias = Callable[[str], str | Awaitable[str]]
"""Shows a person some text, and returns the line that they type."""

_MOST_TRIES = 20


async def review(desk: Desk, ask: Ask, chat: Consultant | None, news: Sequence[str]) -> None:
    """Ask until some change is accepted, or the answer is empty."""
    shown = _briefing(desk, news, free_text=chat is not None)
    for _ in range(_MOST_TRIES):
        if not (line := await _answer(ask, shown, desk)):
            return
        if line.casefold() == "accept":
            await call(desk.mend, lambda fault: True)
            problems = ["The checks suggest nothing."]
        else:
            try:
                refused = await call(lambda asked: desk.hear(asked, insists=True), await _meant(line, desk, chat))
                problems = [fault.finding().message for fault in refused] or ["That asks for no change."]
            except Refused as error:
                problems = [str(error), *commands.HELP.splitlines()]
            except ModelError as error:
                problems = [str(error), "Try again, or use a command:", *commands.HELP.splitlines()]
        if desk.accepted:
            return
        shown = "\n".join([*map(_one_line, problems), "Changes? "])


async def _answer(ask: Ask, shown: str, desk: Desk) -> str:
    async def work() -> str:
        return str(await call(ask, shown) or "").strip()

    return await current().once(f"datamodel review {len(desk.earlier)} {shown}", work)


async def _meant(line: str, desk: Desk, chat: Consultant | None) -> Sequence[Change]:
    try:
        return commands.parse(line, desk.model, {name: each.fields for name, each in desk.study.datasets.items()})
    except Refused:
        if chat is None:
            raise
    return await chat.interpret(desk.model, line)


def _briefing(desk: Desk, news: Sequence[str], *, free_text: bool) -> str:
    lines = [f"Round {len(desk.earlier)}", outline(desk.model)]
    for fault in desk.faults[:15]:
        lines.append(_one_line(f"{fault.severity}[{fault.rule}]: {fault.finding().message}"))
        lines += [_one_line(f"  suggested: {fault.change}")] if fault.change else []
    lines += [f"and {len(desk.faults) - 15} more findings"] * (len(desk.faults) > 15)
    lines += map(_one_line, news)
    how = "Say what to change, in your own words or with a command" if free_text else "Change it with a command"
    return "\n".join([*lines, f"{how}. An empty line ends the review.", commands.HELP, "Changes? "])


def _one_line(text: str) -> str:
    return " ".join(text.splitlines())
