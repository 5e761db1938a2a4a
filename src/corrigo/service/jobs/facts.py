"""The fact check, as `check`, `fix` and `batch` ask for it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from corrigo.core.loop import Pipeline
from corrigo.documents.source import Text
from corrigo.service.settings import Settings


def options(settings: Settings) -> dict[str, Any]:
    """The options that come from settings."""
    online = {"online": True, "allow_hosts": list(settings.allow_hosts)} if settings.online else {}
    chat = {"model": settings.model, "base_url": settings.base_url} if settings.model else {}
    local = {
        "quality": settings.quality,
        "verifier": settings.verifier,
        "threshold": settings.threshold,
        "fail_on": settings.fail_on,
        "cache": not settings.no_cache,
    }
    return online | chat | local


def evidence(sources: Sequence[Path | Text], document: Path | Text | None) -> dict[str, Any]:
    """The options that name the sources. A document is no evidence for itself, even in a folder of sources."""
    return {"sources": list(sources), "exclude": [document] if document else []}


def for_document(sources: Sequence[Path], path: Path | None, text: str) -> dict[str, Any]:
    """The options for a document that a person hands in, from a file or a pipe. Its comments may silence findings."""
    return evidence(sources, path or Text(text)) | {"silencing": True}


def build(**options: Any) -> Pipeline:
    from corrigo.jobs.facts import facts

    return facts(**options)
