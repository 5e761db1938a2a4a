"""Check the values of an answer against the input.

Each value is looked up (`strings`, `numbers`, `dates`, `choices`). Rules then ask whether the place where it stands is
its field's and its row's (`labels`, `rows`, `overlaps`). What they leave open, the entailment model reads (`meaning`).
"""

from corrigo.jobs.contract.grounding.check import Grounding

__all__ = ["Grounding"]
