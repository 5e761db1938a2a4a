"""Stands between a chatbot and its reader: each answer is checked before any of it is shown."""

from corrigo.jobs.guard.guarding import Guard, guard
from corrigo.jobs.guard.messages import text_of
from corrigo.jobs.guard.policy import Guarded, summary
from corrigo.jobs.guard.screening import Screening

__all__ = ["Guard", "Guarded", "Screening", "guard", "summary", "text_of"]
