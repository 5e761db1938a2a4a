"""Names and flags in the draft's code, held against sources that document the same library."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache

from corrigo.core.records import Edit, Evidence, Finding, Fix, Span
from corrigo.documents.code_names import CODE_SHAPED, FLAG, CodeName, defined_names, inline_names, owned_names
from corrigo.documents.parsing import parse
from corrigo.documents.patterns import lazy
from corrigo.documents.statements import Statement
from corrigo.sources.index import Index
from corrigo.values.words import terms

_INLINE = lazy(r"(?<!`)`([^`\n]+)`(?!`)")
_ANY_NAME = lazy(rf"{FLAG}|[A-Za-z_]\w{{2,}}")
_CODE_SHAPED = lazy(CODE_SHAPED)
_AS_OWNER = {"member": r"{}\.\w", "keyword": r"{}\(", "import": r"{}\b", "flag": r"{} [\w-]"}
"""How the sources write a name's owner, if they use it in the same way."""
_SPELLED_ALIKE = 0.75
_SAME_SENTENCE = 0.6
"""The share of a sentence's other words that a passage must have, to give a name in the same place."""
_HITS = 12
_LEAST_KNOWN = 2
"""The sources document the draft's library if they have this many of its names."""


def check_code(draft: str, claims: Sequence[Statement], index: Index) -> list[Finding]:
    names: list[tuple[CodeName, Statement | None]] = []
    for block in parse(draft).blocks:
        if block.kind == "code":
            names += [(name, None) for name in owned_names(draft, block.at)]
    for holder in claims:
        for code in _INLINE.finditer(draft, holder.at.start, holder.at.end):
            names += [(name, holder) for name in inline_names(draft, Span(*code.span(1)))]
    if not names:
        return []

    @cache
    def occurs(pattern: str) -> bool:
        matches = (match for source in index.sources for match in re.finditer(pattern, source.text))
        return any(not match.string[match.start() - 1 : match.start()].isalnum() for match in matches)

    known = {name.text for name, _ in names if occurs(rf"{re.escape(name.text)}(?![\w-])")}
    accounted_for = known | defined_names(draft)
    found: dict[Span, Finding] = {}
    for name, claim in names:
        if name.text in accounted_for:
            continue
        other = _in_its_place(name, claim, index) if claim else None
        if name.owner:
            is_documented = occurs(_AS_OWNER[name.kind].format(re.escape(name.owner))) and _is_a_topic(name, index)
        else:
            is_documented = len(known) >= _LEAST_KNOWN or other is not None
        if is_documented:
            found.setdefault(name.at, _finding(name, other or _spelled_alike(name, index)))
    return [*found.values()]


def _is_a_topic(name: CodeName, index: Index) -> bool:
    """A heading or a sentence names its owner. What the sources only use in passing, as "pip", they do not document."""
    for number in _hits(name.owner, index):
        passage, source = index.passages[number], index.sources[index.source_of(number)]
        sentence = passage.text if passage.text[0].isupper() and passage.text.endswith(".") else ""
        if name.owner.lower() in f"{source.name} {passage.setting.text} {sentence}".lower():
            return True
    return name.kind == "keyword"


def _hits(text: str, index: Index) -> list[int]:
    return index.search(index.weights(text), _HITS)


def _finding(name: CodeName, other: tuple[str, Evidence] | None) -> Finding:
    if not other:
        return Finding("unknown-code", f"The sources do not have {name.text}.", severity="warning", at=name.at)
    given, quote = other
    fix = Fix([Edit(name.at, name.text, given)], "review", "Use the source's name")
    return Finding("wrong-code", f"The source gives {given}, not {name.text}.", at=name.at, evidence=[quote], fix=fix)


def _in_its_place(name: CodeName, claim: Statement, index: Index) -> tuple[str, Evidence] | None:
    """The one name of its kind in a passage that says what the sentence says."""
    rest = set(terms(claim.text.replace(name.text, " ")))
    for number in _hits(claim.text, index)[:2]:
        text = index.passages[number].text
        others = {one for one in _of_its_kind(name, text) if _CODE_SHAPED.fullmatch(one) and one not in claim.text}
        if len(others) == 1 and len(rest & set(terms(text))) >= max(_SAME_SENTENCE * len(rest), 2):
            return others.pop(), index.quote(number)
    return None


def _spelled_alike(name: CodeName, index: Index) -> tuple[str, Evidence] | None:
    places: dict[str, int] = {}
    for number in (*_hits(f"{name.owner} {name.text}", index), *_hits(name.owner, index)):
        text = index.passages[number].text
        for word in _of_its_kind(name, text):
            if _CODE_SHAPED.fullmatch(word) or re.search(rf"\.{word}\b|\b{word}[(=]", text):
                places.setdefault(word, number)
    close = get_close_matches(name.text, places, 1, _SPELLED_ALIKE)
    return (close[0], index.quote(places[close[0]])) if close else None


def _of_its_kind(name: CodeName, text: str) -> list[str]:
    return [one for one in _ANY_NAME.findall(text) if one.startswith("--") == name.text.startswith("--")]
