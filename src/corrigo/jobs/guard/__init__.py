"""Stands between a chatbot and its reader: each answer is checked before any of it is shown."""

from corrigo.jobs.guard.guarding import Guard, guard
from corrigo.jobs.guard.messages import text_of
from corrigo.jobs.guard.policy import FALLBACK, Guarded, OnFault, OnUnchecked
from corrigo.jobs.guard.screening import Screening

__all__ = ["FALLBACK", "Guard", "Guarded", "OnFault", "OnUnchecked", "Screening", "guard", "text_of"]
