"""Two gated agents, as `ask` asks for them."""

from typing import Any

from corrigo.core.loop import Pipeline
from corrigo.jobs.ask import ask
from corrigo.jobs.facts import FactCheck
from corrigo.models.chat import Chat, chat_model


def build(*, sources: list[Any], facts: dict[str, Any], **options: Any) -> Pipeline:
    provider = _provider(options.get("model"))
    for role in ("fallback", "judge"):
        # The base URL is that of the main model's provider, so another provider's key never goes there.
        if provider and _provider(options.get(role)) == provider:
            options[role] = chat_model(options[role], base_url=options.get("base_url"))
    return ask(FactCheck(sources, **facts) if sources else None, **options)


def _provider(model: str | Chat | None) -> str:
    return (model.name if isinstance(model, Chat) else model or "").partition(":")[0]
