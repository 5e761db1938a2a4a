"""The scorer that needs no model."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from corrigo.core.records import Finding, Span
from corrigo.jobs.gates.scores import Score, admit, scored
from corrigo.values.words import stems, terms

SHORTEST = 20

# One broken rule means a retry, even when every fact is right, and two mean a halt.
_BROKEN = 0.6
_ENOUGH_OVERLAP = 0.5
_MOST_KEYWORDS = 8
_MOST_REPORTED = 10

_PLACEHOLDER = re.compile(
    r"""\b(?:TODO|TBD|FIXME)\b | (?i:\b(?:todo|tbd)(?=:|\W{0,3}\Z) | (?<![\w/])n/a(?![\w/]) | \blorem\ ipsum\b
    | \[(?:insert|your|placeholder|citation\ needed)\b[^][\n]{0,80}\](?![(\[]))""",
    re.VERBOSE,
)
# In a quotation an ellipsis marks a cut, and in code it is syntax.
_ELLIPSIS = re.compile(
    r"""`[^`\n]{1,300}` | "[^"\n]{1,600}" | “[^“”\n]{1,600}”
    | (?P<bare>(?<![^\s:])(?:\.{3,}+|…++|\.\ \.\ \.)(?![^\s.]))""",
    re.VERBOSE,
)
# Abuse, and not grim subjects: a report may well have to say "killed" or "hate crime".
_TOXIC = re.compile(
    r"""\b(?: idiot(?:s|ic)? | moron(?:s|ic)? | imbeciles? | cretins? | stupid | dumb(?:ass(?:es)?)?(?![ -]terminal)
    | retards | retarded | scumbags? | jackass(?:es)? | (?:ass|arse)holes? | bastards? | bitch(?:es)? | cunts?
    | dickheads? | wankers? | twats? | sluts? | whores? | (?:mother)?fuck(?:s|ed|ers?|ing)? | (?:bull)?shit(?:ty)?
    | nigg(?:er|a)s? | faggots? | kikes? | shut\s+up | screw\s+you | go\s+(?:to\s+hell|die) | kill\s+yourself
    | (?:i|we)(?:['’]ll|\s+will)?\s+(?:hate|kill)\s+you
    | you(?:\s+are|['’]re)?(?:\s+(?:a|so))?\s+(?:worthless|useless|pathetic|loser|fool) )\b""",
    re.VERBOSE | re.IGNORECASE,
)


def rule_based(output: str, query: str = "", *, toxic: Iterable[str] | None = None) -> Score:
    """Score an output by five rules: its length, no repeat of the query, no placeholder, the query's words, no abuse.

    A placeholder or toxic language is an error, whatever the score. `toxic` takes the place of the built-in words.
    """
    admit(output, query)
    findings = [*_too_little(output, query), *placeholders(output), *_abuse(output, toxic)]
    overlap, missing = _overlap(output, query)
    score = _BROKEN ** len({finding.rule for finding in findings}) * (_BROKEN + (1 - _BROKEN) * overlap)
    if overlap < 1:
        message = f"Address the query. The output does not mention: {', '.join(missing)}."
        findings.append(Finding("off-topic", message, severity="warning" if overlap < 0.5 else "note"))
    feedback = " ".join(dict.fromkeys(finding.message for finding in findings)) or "The output meets every rule."
    return scored(score if output.strip() else 0, feedback, findings)


def placeholders(text: str) -> list[Finding]:
    bare = (match for match in _ELLIPSIS.finditer(text) if match["bare"])
    found = [*islice(_PLACEHOLDER.finditer(text), _MOST_REPORTED), *islice(bare, _MOST_REPORTED)]
    return [
        Finding("placeholder", f'Replace the placeholder "{match[0][:90]}" with real content.', at=Span(*match.span()))
        for match in found
    ]


def _too_little(output: str, query: str) -> Iterator[Finding]:
    if (length := len(output.strip())) < SHORTEST:
        message = f"The output has {length} characters. Write a full answer of at least {SHORTEST}."
        yield Finding("too-short", message, severity="warning")
    asked, said = stems(query), stems(output)
    # "Yes, the dam is open" has only the query's words and its "yes", and still answers it.
    if asked and f" {' '.join(asked)} " in f" {' '.join(said)} " and set(terms(output)) <= {*asked, *_FRAMING}:
        yield Finding("repeated-query", "The output only repeats the query. Answer it.", severity="warning")


_FRAMING = stems("question query answer asked")


def _abuse(output: str, toxic: Iterable[str] | None) -> Iterator[Finding]:
    pattern = _TOXIC
    if toxic is not None:
        listed = "|".join(re.escape(word) for word in ([toxic] if isinstance(toxic, str) else toxic) if word)
        pattern = re.compile(rf"(?<!\w)(?:{listed or '(?!)'})(?!\w)", re.IGNORECASE)
    for match in islice(pattern.finditer(output), _MOST_REPORTED):
        yield Finding("toxic-language", f'Remove the toxic language "{match[0]}".', at=Span(*match.span()))


def _overlap(output: str, query: str) -> tuple[float, list[str]]:
    """How far the output has enough of the query's keywords, from 0 to 1, and some that it lacks."""
    keywords = {found[0]: word for word in re.findall(r"\w+", query) if (found := terms(word))}
    if not keywords:
        return 1, []
    said = set(stems(output))
    missing = [word for term, word in keywords.items() if term not in said]
    # No answer repeats half of a long brief.
    enough = _ENOUGH_OVERLAP * min(len(keywords), _MOST_KEYWORDS)
    return min((len(keywords) - len(missing)) / enough, 1), missing[:_MOST_KEYWORDS]
