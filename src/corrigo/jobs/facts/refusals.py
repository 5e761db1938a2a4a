"""To write that the sources do not say who designed it is a claim about them, which one passage can disprove.

No verdict of the verifier bears on that, so it takes a passage with every word of the question and an answer to it.
"""

import re
from collections.abc import Iterator, Sequence

from corrigo.core.records import Finding, SetAside
from corrigo.sources.index import Index
from corrigo.values import Date, Quantity, find_values
from corrigo.values.names import find_names
from corrigo.values.words import terms

_MISSING = re.compile(r"\b(?P<asks>who|when|how many|how much|mention(?: of)?(?! (?:wh|how|if))) (?P<about>[^,;:]+)")
_FEWEST_TERMS = 2
"""One word turns up by chance."""
_PASSAGES_READ = 5


def false_refusals(draft: str, set_aside: Sequence[SetAside], index: Index) -> Iterator[Finding]:
    for one in set_aside:
        if one.reason != "refusal" or not (missing := _MISSING.search(" ".join(one.at.of(draft).split()))):
            continue
        wanted = terms(missing["about"])
        if len(wanted) < _FEWEST_TERMS:
            continue
        for number in index.search(dict.fromkeys(wanted, 1.0), _PASSAGES_READ):
            if _answers(index.passages[number].text, missing["asks"], wanted):
                message = "The text says that this is not known, and a source gives it."
                yield Finding("false-refusal", message, at=one.at, evidence=[index.quote(number)])
                break


def _answers(passage: str, asks: str, wanted: Sequence[str]) -> bool:
    held = terms(passage)
    if not {*wanted} <= {*held}:
        return False
    if asks == "who":
        return any(_is_agent(passage, at.start, at.end, wanted) for at in find_names(passage))
    if asks.startswith("mention"):
        return f" {' '.join(wanted)} " in f" {' '.join(held)} "
    values = find_values(passage)
    if asks == "when":
        return any(isinstance(value, Date) for value in values)
    if asks == "how many":
        return any(isinstance(one, Quantity) and wanted[0] in terms(passage[one.at.start :])[:3] for one in values)
    return any(isinstance(value, Quantity) and bool(value.unit) for value in values)


def _is_agent(passage: str, start: int, end: int, wanted: Sequence[str]) -> bool:
    """Whether this name does what is asked about: "Okafor designed", or "designed by Okafor"."""
    if {*terms(passage[start:end])} <= {*wanted}:
        return False
    passive = passage.endswith("by ", 0, start) and terms(passage[:start])[-1:] == [wanted[0]]
    return passive or terms(passage[end:])[:1] == [wanted[0]]
