"""Answer a question with two agents, each behind a gate."""

from corrigo.jobs.ask.citing import as_markdown, backing, marker_place, numbered, without_citations, without_lists
from corrigo.jobs.ask.pipeline import Ask, ask
from corrigo.jobs.ask.research import declines, gather, laid_out, source_names, within_budget

__all__ = [
    "Ask",
    "as_markdown",
    "ask",
    "backing",
    "declines",
    "gather",
    "laid_out",
    "marker_place",
    "numbered",
    "source_names",
    "within_budget",
    "without_citations",
    "without_lists",
]
