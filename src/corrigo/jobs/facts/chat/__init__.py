"""What a chat model adds to the fact check: finer claims, second opinions and rewrites. None is taken on trust."""

from corrigo.jobs.facts.chat.consultant import ChatSteps, Consultant

__all__ = ["ChatSteps", "Consultant"]
