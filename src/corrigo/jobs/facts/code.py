"""Names, flags and commands in the draft's code, held against sources that document the same library."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from corrigo.core.records import Edit, Evidence, Finding, Fix, Span
from corrigo.documents.markdown import parse
from corrigo.documents.statements import Statement
from corrigo.sources.index import Index
from corrigo.values.words import terms

_FLAG = r"(?<![\w-])--[a-z][\w-]+"
_FLAGS = re.compile(_FLAG)
_MEMBER = re.compile(r"(?<![\w./@-])([A-Za-z_]\w+)\.([A-Za-z_]\w+)")
_CALL = re.compile(r"(?<![\w])([A-Za-z_]\w{2,})\(([^()]*)")
_KEYWORD = re.compile(r"(?<![\w\"'])([a-z_]\w+)=(?!=)")
_IMPORT = re.compile(r"^from (\w+)[\w.]* import ([\w, ]+)$", re.M)
_COMMAND = re.compile(r"^[ \t]*(?:[$>] )?([a-z][\w-]+)(?: ([a-z][a-z-]+)(?![\w./=-]))?([^\n|;&]*)", re.M)
_INLINE = re.compile(r"(?<!`)`([^`\n]+)`(?!`)")
_LONE_NAME = re.compile(rf"({_FLAG}|[A-Za-z]\w*_\w+|[a-z]+[A-Z]\w+|[A-Z][a-z]+[A-Z]\w+|\w+(?=\(\)))(?:\(\)|=\S+)?")
_ANY_NAME = re.compile(rf"{_FLAG}|[A-Za-z_]\w{{2,}}")
_FILE_ENDING = re.compile(r"py|js|ts|md|txt|json|ya?ml|toml|csv|html|cfg|ini|lock|sh|log|com|org|net|io|dev|pdf|db|xml")
_SPELLED_ALIKE = 0.75
_SAME_SENTENCE = 0.6
"""The share of a sentence's other words that a passage must have, to give a name in the same place."""
_HITS = 12
_LEAST_KNOWN = 2
"""The sources document the draft's library if they have this many of its names."""


@dataclass(frozen=True)
class _Name:
    at: Span
    text: str
    owner: str = ""
    """The module, function or command that it belongs to, if the code says."""


def check_code(draft: str, claims: Sequence[Statement], index: Index) -> list[Finding]:
    fences = [block.at for block in parse(draft).blocks if block.kind == "code"]
    inline = [
        (Span(*m.span(1)), claim) for claim in claims for m in _INLINE.finditer(draft, claim.at.start, claim.at.end)
    ]
    names = [(name, None) for at in fences for name in _owned(draft, at)]
    names += [(name, claim) for at, claim in inline for name in [*_owned(draft, at)] or _lone(draft, at)]  # type: ignore[misc]
    known = {text for name, _ in names for text in (name.text, name.owner) if text and _occurs(text, index)}
    found: dict[Span, Finding] = {}
    for name, claim in names:
        if name.text not in known and not _is_defined(name.text, draft) and _is_documented(name, claim, known, index):
            found.setdefault(name.at, _finding(name, claim, index))
    return [*found.values()]


def _owned(draft: str, code: Span) -> Iterator[_Name]:
    """Members of a module, keywords of a call, and the flags of a command."""
    for match in _MEMBER.finditer(draft, code.start, code.end):
        if not _FILE_ENDING.fullmatch(match[2]):
            yield _Name(Span(*match.span(2)), match[2], f"{match[1]}.")
    for match in _CALL.finditer(draft, code.start, code.end):
        for keyword in _KEYWORD.finditer(draft, *match.span(2)):
            yield _Name(Span(*keyword.span(1)), keyword[1], f"{match[1]}(")
    text = code.of(draft)
    for match in _IMPORT.finditer(text):
        for word in re.finditer(r"(?<!as )\b(?!as\b)\w+", match[2]):
            start = code.start + match.start(2) + word.start()
            yield _Name(Span(start, start + len(word[0])), word[0], f"from {match[1]}")
    for match in _COMMAND.finditer(text):
        for flag in _FLAGS.finditer(draft, code.start + match.start(3), code.start + match.end(3)):
            yield _Name(Span(*flag.span()), flag[0], f"{match[1]} ")


def _lone(draft: str, code: Span) -> list[_Name]:
    match = _LONE_NAME.fullmatch(draft, code.start, code.end)
    return [_Name(Span(*match.span(1)), match[1])] if match else []


def _occurs(text: str, index: Index) -> bool:
    pattern = re.compile(rf"{re.escape(text)}" + (r"(?![\w-])" if text[-1].isalnum() else r"[\w)\"'-]"))
    for source in index.sources:
        if any(not source.text[match.start() - 1 : match.start()].isalnum() for match in pattern.finditer(source.text)):
            return True
    return False


def _is_defined(name: str, draft: str) -> bool:
    """The draft's own functions and variables are in no source."""
    return bool(
        re.search(
            rf"\b(?:def|class|function|const|let|var) {re.escape(name)}\b|^\s*(?:self\.)?{re.escape(name)} = ",
            draft,
            re.M,
        )
    )


def _is_documented(name: _Name, claim: Statement | None, known: set[str], index: Index) -> bool:
    if not name.owner:
        return len(known) >= _LEAST_KNOWN or bool(claim and _in_its_place(name, claim, index))
    if name.owner not in known:
        return False
    # A tool that the sources only use in passing, as they may "pip" or "os", is not one that they document.
    texts = [index.passages[number].text for number in _hits(name.owner, index)]
    titles = " ".join(
        f"{index.passages[n].setting.text} {index.sources[index.source_of(n)].name}" for n in _hits(name.owner, index)
    )
    owner = name.owner.removeprefix("from ").strip("(. ")
    in_prose = sum(owner.lower() in text.lower() and text.endswith(".") and text[0].isupper() for text in texts)
    return owner.lower() in titles.lower() or in_prose > 0 or name.owner.endswith("(")


def _hits(text: str, index: Index) -> list[int]:
    return index.search({term: index.rarity(term) for term in terms(text)}, _HITS)


def _finding(name: _Name, claim: Statement | None, index: Index) -> Finding:
    other = (claim and _in_its_place(name, claim, index)) or _spelled_alike(name, index)
    if not other:
        return Finding("unknown-code", f"The sources do not have {name.text}.", severity="warning", at=name.at)
    given, quote = other
    fix = Fix([Edit(name.at, name.text, given)], "review", "Use the source's name")
    return Finding("wrong-code", f"The source gives {given}, not {name.text}.", at=name.at, evidence=[quote], fix=fix)


def _in_its_place(name: _Name, claim: Statement, index: Index) -> tuple[str, Evidence] | None:
    """The one name of its kind in a passage that says what the sentence says."""
    rest = set(terms(claim.text.replace(name.text, " ")))
    for number in _hits(claim.text, index)[:2]:
        text = index.passages[number].text
        others = {one for one in _of_its_kind(name, text) if _LONE_NAME.fullmatch(one) and one not in claim.text}
        if len(others) == 1 and len(rest & set(terms(text))) >= max(_SAME_SENTENCE * len(rest), 2):
            return others.pop(), index.quote(number)
    return None


def _spelled_alike(name: _Name, index: Index) -> tuple[str, Evidence] | None:
    numbers = [*_hits(f"{name.owner} {name.text}", index), *_hits(name.owner, index)]
    places = {
        one: n
        for n in reversed(numbers)
        for one in _of_its_kind(name, index.passages[n].text)
        if _is_code(one, index.passages[n].text)
    }
    close = get_close_matches(name.text, places, 1, _SPELLED_ALIKE)
    return (close[0], index.quote(places[close[0]])) if close else None


def _of_its_kind(name: _Name, text: str) -> list[str]:
    return [one for one in _ANY_NAME.findall(text) if one.startswith("--") == name.text.startswith("--")]


def _is_code(word: str, text: str) -> bool:
    return bool(_LONE_NAME.fullmatch(word) or re.search(rf"\.{word}\b|\b{word}[(=]", text))
