"""A place whose name is the end of another's: the model takes "South Sudan" to back "Sudan"."""

import re

from corrigo.documents.statements import Statement
from corrigo.jobs.facts.evidence import Selection
from corrigo.jobs.facts.judges.protocol import Judgement
from corrigo.values.names import find_names

_MAKES_ANOTHER_PLACE = ("North", "South", "East", "West", "New")
_RISK = 0.6
"""South London is in London, so this is an error in a short text and only a doubt in a long one."""


def judge_namesakes(claim: Statement, evidence: Selection) -> Judgement | None:
    """For a name that the evidence has only with such a word before it."""
    said = " ".join(f"{passage.topic} {passage.text}" for passage in evidence.passages)
    for at in find_names(claim.text):
        name = at.of(claim.text)
        before = re.findall(rf"(?:(\w+) )?\b{re.escape(name)}\b", said)
        if before and all(word in _MAKES_ANOTHER_PLACE for word in before) and f"{before[0]} {name}" not in claim.text:
            why = f"The source has {before[0]} {name}, not {name}."
            return Judgement("unsubstantiated", why, risk=_RISK, at=at)
    return None
