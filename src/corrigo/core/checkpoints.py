"""Where a run stands between two steps, kept in its journal.

A checkpoint is of no use without the rounds that led to it, so both go in one transaction: a kill between the two
would lose or repeat a round. Only the newest checkpoint is kept.
"""

from dataclasses import asdict
from typing import Any

from corrigo.core import codec
from corrigo.core.decide import Outcome
from corrigo.core.journal import Journal
from corrigo.core.records import Round
from corrigo.core.steps import END, FIRST, Next
from corrigo.core.trail import Trail

_BRANCH = "branch:to:"


class Checkpoints:
    """Serves one run."""

    def __init__(self, journal: Journal, trail: Trail) -> None:
        self._journal, self._trail = journal, trail
        self._rounds_kept = 0

    def restore(self) -> Next:
        """Bring the trail back to the journal's checkpoint, if it has one, and give the step that comes next."""
        entries = self._journal.entries
        if not (last := entries.get("checkpoint")):
            return FIRST
        self._rounds_kept = sum(last["stages"])
        rounds = [codec.load(Round, entries[f"round:{n}"]) for n in range(self._rounds_kept)]
        self._trail.restore(rounds, last["stages"], [Outcome(**outcome) for outcome in last["outcomes"]])
        return Next(**last["next"]) if "next" in last else _next_in_graph(last["checkpoint"]["channel_values"])

    async def save(self, coming: Next) -> None:
        trail = self._trail
        rounds = [round_ for stage in trail.rounds for round_ in stage]
        entries = {f"round:{n}": rounds[n] for n in range(self._rounds_kept, len(rounds))}
        self._rounds_kept = len(rounds)
        checkpoint = {
            "next": coming,
            "stages": [len(stage) for stage in trail.rounds],
            "outcomes": trail.outcomes,
            "usage": asdict(trail.context.usage),
        }
        await self._journal.write(codec.dump({**entries, "checkpoint": checkpoint}))


def _next_in_graph(channels: dict[str, Any]) -> Next:
    """Version 0.1.0 kept a LangGraph checkpoint, in which a channel's name says which node runs next."""
    step = next((name.removeprefix(_BRANCH) for name in channels if name.startswith(_BRANCH)), END)
    return Next(step, channels.get("draft"), channels.get("applied", ()))
