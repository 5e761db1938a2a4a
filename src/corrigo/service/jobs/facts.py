"""The fact check, as `check`, `fix`, `batch` and the servers ask for it."""

from typing import TYPE_CHECKING, Any

from corrigo.core.loop import Pipeline
from corrigo.service.settings import Settings

if TYPE_CHECKING:
    from corrigo.jobs.facts.options import FactOptions

LOCAL = ("quality", "verifier", "threshold", "cache")
"""The options of a check that serves another job, and neither looks outside nor asks a chat model."""


def options(settings: Settings, **given: Any) -> "FactOptions":
    """The options that the settings lead to, overruled by those `given` that are not None."""
    from corrigo.jobs.facts.options import FactOptions

    from_settings = {
        "quality": settings.quality,
        "verifier": settings.verifier,
        "threshold": settings.threshold,
        "fail_on": settings.fail_on,
        "cache": not settings.no_cache,
        "online": settings.online,
        "allow_hosts": settings.allow_hosts if settings.online else (),
        "model": settings.model,
        "base_url": settings.base_url if settings.model else None,
    }
    return FactOptions.from_keywords(from_settings | {key: value for key, value in given.items() if value is not None})


def build(**keywords: Any) -> Pipeline:
    from corrigo.jobs.facts import facts
    from corrigo.jobs.facts.options import FactOptions

    return facts(**FactOptions.from_keywords(keywords).keywords())
