"""What becomes of a text once it has been checked."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, get_args

from corrigo.core.edits import spliced
from corrigo.core.errors import UsageError
from corrigo.core.records import Edit, Finding, Round, Run, Span

OnFault = Literal["fix", "annotate", "fallback", "raise"]
OnUnchecked = Literal["fault", "annotate", "send"]
Action = Literal["sent", "fixed", "annotated", "replaced"]

FALLBACK = "I can't confirm that from my sources."
MARK = " (unverified)"
NOTHING_ASSERTED = ("small-talk", "refusal", "no-claims")
"""The reasons of a text that is unchecked only because it has nothing to check."""

_AFTER_THE_WORDS = ".!:;,| \t\r\n"
"""A mark goes before these. After a row's last bar, no renderer would show it."""


@dataclass(frozen=True)
class Guarded:
    """An answer as it may be shown."""

    text: str
    action: Action
    """The most that was done to it."""
    run: Run
    """Only `run.status` says whether it passed. The run's value has the fixes, and neither marks nor fallback."""


def summary(guarded: Guarded) -> dict[str, str | None]:
    """What travels with a message."""
    run = guarded.run
    return {"run_id": run.id, "status": run.status, "reason": run.reason, "action": guarded.action}


@dataclass(frozen=True)
class Policy:
    on_fault: OnFault
    on_unchecked: OnUnchecked
    fallback: str
    mark: str

    def __post_init__(self) -> None:
        for name, kind in ("on_fault", OnFault), ("on_unchecked", OnUnchecked):
            if getattr(self, name) not in get_args(kind):
                raise UsageError(f"{name} is {getattr(self, name)!r}. Pass one of: {', '.join(get_args(kind))}.")
        if not isinstance(self.fallback, str):
            raise UsageError(f"fallback is a {type(self.fallback).__name__}. Pass the text to show.")
        if not isinstance(self.mark, str) or not self.mark.strip():
            raise UsageError(f"mark is {self.mark!r}. Pass words that a reader will see, such as {MARK!r}.")

    def apply(self, run: Run, faults: list[Finding]) -> tuple[str, Action] | None:
        """What to show for a run with these faults, or None if none of its text may be shown."""
        final = run.final
        assert final is not None
        unchecked = [] if self.on_unchecked == "send" else [*_unchecked(final)]
        if (faults or (unchecked and self.on_unchecked == "fault")) and self.on_fault != "annotate":
            return None
        if places := [*(_claim_at(fault, final) for fault in faults), *unchecked]:
            return _marked(run.value, places, self.mark), "annotated"
        return run.value, "sent" if run.value == run.original else "fixed"


def _unchecked(round_: Round) -> Iterator[Span | None]:
    """None stands for a gap that has no place of its own."""
    claims = [claim.at for claim in round_.claims if claim.verdict == "unchecked"]
    yield from claims
    if not claims and any(skipped.reason not in NOTHING_ASSERTED for skipped in round_.skipped):
        yield None


def _claim_at(fault: Finding, round_: Round) -> Span | None:
    spans = (claim.at for claim in round_.claims)
    return next((at for at in spans if isinstance(fault.at, Span) and at.overlaps(fault.at)), None)


def _marked(text: str, places: list[Span | None], mark: str) -> str:
    """A mark after each of these claims. One for anything else, or for text that is already shown, ends the text."""
    marks = {}
    for at in places:
        if at and at.end > 0:
            marks[len(text[: at.end].rstrip(_AFTER_THE_WORDS))] = mark
        elif text.rstrip().endswith(("```", "~~~")):
            marks[len(text.rstrip())] = f"\n{mark.strip()}"
        else:
            marks[len(text.rstrip(_AFTER_THE_WORDS))] = mark
    return spliced(text, [Edit(Span(end, end), "", new) for end, new in marks.items()])
