"""Finds a clause or phrase that holds the words at fault and can go without breaking its sentence."""

import re
from collections.abc import Iterator

from corrigo.core.records import Span
from corrigo.documents.grammar import has_verb

_OPENERS = (
    "which|who|whom|whose|where|including|such as|with|while|whereas|although|though|but|yet|because|after|before"
    "|following|despite|according to|especially|particularly|as well as|along with|so|based|located|known|led|up|down"
)
_END = r"(?=[.!?]*[\"”’)]*\s*$)"
_CLAUSE = r"(?:[^,;()]|,(?=\d))+?"
_VERB = r"(?:is|are|was|were|has|have|had|will|can|would|it|he|she|they|also|[a-z]+ed|won|became|made|took|began|holds)"
_CUTS = [
    re.compile(pattern)
    for pattern in (
        r" \([^()]+\)",
        r"(?:—| [—–] )[^—–]+(?:—(?=\w)| [—–](?= ))",
        # ", which opened in 1961," and ", a town in Kent,"
        r", (?:which|who|whose|where|including|with|an?|aged|\d+(?=,)|[a-z]+ed (?:in|by|on|as|at))\b"
        rf"(?:{_CLAUSE})?,(?= (?!and|or))",
        rf"(?:, (?:{_OPENERS}|[a-z]+ing|an?)|; | ?[—–] ?)\b[^;]+?{_END}",
        rf",? (?:and|but) {_VERB}\b[^;]+?{_END}",
        rf", and (?:the|its|his|her|their|this)\b[^,;]* {_VERB}\b[^;]+?{_END}",
        rf" (?:because|due to|after|while|despite|following|according to|in order to|thanks to) [^;]+?{_END}",
        # "in 1961", "on Monday", "at the Ritz"
        r" (?:in|on|at|near|since|during) (?:the )?[A-Z\d][\w'’-]*(?:(?: |, (?=\d))[A-Z\d][\w'’-]*)*"
        r"(?=[.,;]? ?$| (?:and|but|after|when|with|by|in|on|at|to|for)\b)",
    )
]
_LEAD = re.compile(
    r"(?:In|On|At|After|Before|During|Since|Despite|Although|While|Because|According to|Following|With|As|"
    rf"[A-Z][a-z]+(?:ed|ing))\b{_CLAUSE}, (?=[^,]*\w \w)(?!and|or|which|who|\d{{4}})"
)
_NEEDS_MORE = re.compile(
    r"\b(?:is|are|was|were|be|been|located|based|born|held|situated|founded|lives?|lived|both|either|between|not only"
    r"|that|the|an?|of|to|and|or)$"
)
_RESUMES = re.compile(r", (?:is|are|was|were|has|have|had|will|can|[a-z]+(?:ed|[^su]s)) (?!and|or|of)")
_LEAST_WORDS = 3


def trim(text: str, fault: Span) -> tuple[Span, str] | None:
    """The shortest cut that takes `fault` with it, and what to put in its place."""
    cuts = [(at, new) for at, new in _cuts(text) if at.contains(fault) and _stands(text, at)]
    return min(cuts, key=lambda cut: cut[0].end - cut[0].start, default=None)


def _cuts(text: str) -> Iterator[tuple[Span, str]]:
    for start in (match.start() for match in re.finditer("[ ,;—–]", text)):
        for pattern in _CUTS:
            if match := pattern.match(text, start):
                between_words = match[0].endswith("—")
                yield Span(*match.span()), " " * between_words
    if lead := _LEAD.match(text):
        first = re.match(r"[a-z](?![A-Z])", text[lead.end() :])
        yield Span(0, lead.end() + bool(first)), first[0].upper() if first else ""


def _stands(text: str, cut: Span) -> bool:
    before, after = text[: cut.start], text[cut.end :]
    rest = before + after
    balanced = rest.count('"') % 2 == 0 and rest.count("“") == rest.count("”") and rest.count("(") == rest.count(")")
    ends_here = not re.search(r"\w", after)
    # What is left of "After the vote, which was close." is no sentence.
    only_a_lead = ends_here and "," not in before and _LEAD.match(text)
    # "The firm, with its rivals, adds pressure": the sentence's own verb comes after the aside.
    loses_verb = (has_verb(text) and not has_verb(rest)) or (ends_here and _RESUMES.search(cut.of(text), 2))
    dangling = loses_verb or (_NEEDS_MORE.search(before) and not cut.of(text).startswith(" ("))
    return (
        balanced and len(rest.split()) >= _LEAST_WORDS and not dangling and not only_a_lead and not before.endswith(",")
    )
