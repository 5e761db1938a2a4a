"""What all adapters refuse."""

from corrigo.core.errors import UsageError
from corrigo.jobs.guard import Guard


def require_guard(guard: object, sources: object) -> None:
    if not isinstance(guard, Guard):
        raise UsageError(f"The guard is a {type(guard).__name__}. Pass what corrigo.guard(sources) returns.")
    if sources is not None and not callable(sources):
        raise UsageError("sources is no function. Pass one that gives a turn's sources, or give these to guard().")


def not_text(what: str) -> UsageError:
    """To send it on would let it pass for checked."""
    return UsageError(f"A guard checks text, and this agent gives {what}. Check that with corrigo.schema_check().")
