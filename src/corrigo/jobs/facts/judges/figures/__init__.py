"""Ties each figure of a claim to the cell or sentence that it comes from, and does the sums."""

from corrigo.jobs.facts.judges.figures.judge import Figures

__all__ = ["Figures"]
