"""The guard: made once for a bot, and called for each turn."""

import inspect
from collections.abc import AsyncIterable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from corrigo.core.errors import UsageError
from corrigo.core.journal import RunStore
from corrigo.core.waiting import wait_for
from corrigo.documents.source import Text
from corrigo.jobs.facts import facts
from corrigo.jobs.guard.messages import read_messages
from corrigo.jobs.guard.policy import FALLBACK, MARK, Guarded, OnFault, OnUnchecked, Policy
from corrigo.jobs.guard.screening import Screening
from corrigo.jobs.guard.streams import AsyncStream, Stream
from corrigo.sources.collect import Given, as_list
from corrigo.sources.knowledge import KnowledgeBase

Messages = str | Iterable[Any]

_NOT_OPTIONS = ("sources", "knowledge_base", "silencing")
"""With `silencing`, a model could excuse itself."""


def guard(
    sources: Iterable[Given] | KnowledgeBase = (),
    *,
    on_fault: OnFault = "fix",
    on_unchecked: OnUnchecked = "fault",
    fallback: str = FALLBACK,
    mark: str = MARK,
    store: RunStore | None = None,
    **options: Any,
) -> "Guard":
    """A guard for a chatbot's answers. `sources` are its knowledge base, which is read and indexed now, and once.

    At a fault, `fix` makes the safe edits and shows the `fallback` if they are not enough, `annotate` puts a `mark`
    after the claim, `fallback` edits nothing, and `raise` raises `RunFailed`. A claim that could not be checked is
    treated as a `fault`, or is only marked (`annotate`), or is shown as it is (`send`).

    With a `store`, each turn's run is kept. Other keywords go to `facts()`.
    """
    policy = Policy(on_fault, on_unchecked, fallback, mark)
    known = [name for name in inspect.signature(facts).parameters if name not in _NOT_OPTIONS]
    if unknown := options.keys() - set(known):
        raise UsageError(f"guard() has no option {min(unknown)}. Beside its own, it takes: {', '.join(known)}.")
    if store is not None and not hasattr(store, "finish"):
        raise UsageError(f"store is a {type(store).__name__}. Pass corrigo.Store(path).")
    # An iterator, of judges say, would be spent after one turn.
    options = {name: [*value] if isinstance(value, Iterator) else value for name, value in options.items()}
    options.setdefault("max_repairs", 2 if on_fault == "fix" else 0)
    # A bad option is refused now, and not at the first turn.
    facts(**options)
    base = sources if isinstance(sources, KnowledgeBase) else KnowledgeBase(sources, cache=options.get("cache", True))
    base.open()
    return Guard(base, policy, store, options)


@dataclass(frozen=True, repr=False, eq=False)
class Guard:
    """Made by `guard()`. It keeps nothing of a turn, so threads and tasks may share it.

    `messages` are those before the answer, or only the question. Their system and tool messages are evidence, and so
    are the `sources` retrieved for this turn. A string among those is always text, and never a path or an address.
    """

    _knowledge_base: KnowledgeBase
    _policy: Policy
    _store: RunStore | None
    _options: Mapping[str, Any]

    async def acheck(self, answer: str, messages: Messages = (), *, sources: Iterable[Given] = ()) -> Guarded:
        """What to show in the place of a whole answer."""
        if not isinstance(answer, str):
            raise UsageError(f"The answer is a {type(answer).__name__}. Pass its text first, and then the messages.")
        return await self.screening(messages, sources, answer).whole(answer)

    def check(self, answer: str, messages: Messages = (), *, sources: Iterable[Given] = ()) -> Guarded:
        """`acheck` for sync code."""
        return wait_for(self.acheck(answer, messages, sources=sources))

    def stream(self, chunks: Iterable[str | None], messages: Messages = (), *, sources: Iterable[Given] = ()) -> Stream:
        """The same text, a sentence at a time and each only once it is checked. `result` is there at the end."""
        if not isinstance(chunks, Iterable):
            advice = "Use astream() for it." if isinstance(chunks, AsyncIterable) else "Pass an iterable of strings."
            raise UsageError(f"The stream is a {type(chunks).__name__}. {advice}")
        return Stream(chunks, self.screening(messages, sources))

    def astream(
        self, chunks: AsyncIterable[str | None], messages: Messages = (), *, sources: Iterable[Given] = ()
    ) -> AsyncStream:
        """`stream` for async code."""
        if not isinstance(chunks, AsyncIterable):
            advice = "Use stream() for it." if isinstance(chunks, Iterable) else "Pass an async iterable of strings."
            raise UsageError(f"The stream is a {type(chunks).__name__}. {advice}")
        return AsyncStream(chunks, self.screening(messages, sources))

    def screening(self, messages: Messages, sources: Iterable[Given] = (), answer: str | None = None) -> Screening:
        """One turn, for a caller that is handed the text bit by bit."""
        background, system = read_messages(messages, answer)
        retrieved = [Text(one) if isinstance(one, str) else one for one in as_list(sources or ())]
        loop = facts([*retrieved, *system], knowledge_base=self._knowledge_base, **self._options)
        return Screening(loop, background, self._policy, self._store)
