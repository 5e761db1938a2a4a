"""A user's own function as the writer in a loop: how it is told its faults, and how it is wrapped."""

import inspect
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial, wraps
from typing import Any

from corrigo.core.records import Run
from corrigo.core.waiting import call, wait_for

FEEDBACK = "feedback"


@dataclass(frozen=True)
class Call:
    """A function with its arguments. Feedback goes to its `feedback` parameter, else after its first text argument."""

    function: Callable[..., Any]
    args: Sequence[Any]
    kwargs: Mapping[str, Any] = field(default_factory=dict)

    @property
    def text(self) -> str | None:
        """The first text argument."""
        return next((value for value in (*self.args, *self.kwargs.values()) if isinstance(value, str)), None)

    @property
    def takes_feedback(self) -> bool:
        return FEEDBACK in parameters_of(self.function)

    async def make(self, feedback: str | None = None) -> Any:
        given = dict[int | str, Any]([*enumerate(self.args), *self.kwargs.items()])
        slot = next((place for place, value in given.items() if isinstance(value, str)), None)
        if parameter := parameters_of(self.function).get(FEEDBACK):
            position = [*parameters_of(self.function)].index(FEEDBACK)
            slot = position if position in given and parameter.kind is not parameter.KEYWORD_ONLY else FEEDBACK
            given.setdefault(slot, "" if parameter.default is parameter.empty else parameter.default)
        if feedback and slot is not None:
            given[slot] = f"{given[slot]}\n\n{feedback}" if given[slot] else feedback
        named = {name: value for name, value in given.items() if isinstance(name, str)}
        return await call(partial(self.function, *(given[place] for place in range(len(self.args))), **named))


def wrapped(function: Callable[..., Any], run: Callable[[Call], Awaitable[tuple[Run, Any]]]) -> Any:
    """Like `function`, sync or async. It returns what `run` gives beside its run, or raises `RunFailed`."""

    async def arun(*args: Any, **kwargs: Any) -> Run:
        return (await run(Call(function, args, kwargs)))[0]

    async def asynchronous(*args: Any, **kwargs: Any) -> Any:
        record, result = await run(Call(function, args, kwargs))
        record.unwrap()
        return result

    def synchronous(*args: Any, **kwargs: Any) -> Any:
        return wait_for(asynchronous(*args, **kwargs))

    wrapper: Any = wraps(function)(asynchronous if inspect.iscoroutinefunction(function) else synchronous)
    wrapper.arun, wrapper.run = arun, lambda *args, **kwargs: wait_for(arun(*args, **kwargs))
    return wrapper


def name_of(function: Any) -> str:
    return str(getattr(function, "__name__", None) or getattr(function, "name", None) or type(function).__name__)


def parameters_of(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except (TypeError, ValueError):
        return {}
