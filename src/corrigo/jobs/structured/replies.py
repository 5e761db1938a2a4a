"""Find the one answer in a reply, among reasoning, prose and fences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from corrigo.core.limits import Limit
from corrigo.jobs.structured.shapes import Shape, words_of
from corrigo.jobs.structured.syntax import Parser, Unreadable, parse, same
from corrigo.models.chat import Reply

BRACKETS = Limit(10_000, "bracketed passages", "Reply with the JSON only.")

_FENCED = re.compile(r"(`{3,9}|~{3,9})[\w+-]*[ \t]*\r?\n(.*)\1", re.DOTALL)
_FENCE_MARKS = re.compile(r"(?:`{3}|~{3})[`~]*[\w+-]*|`|\s")
_OPENING = re.compile(r"[{\[]")
# What starts like this was meant as data, unlike "{name}" or "[see above]".
_MEANT = re.compile(r"""[\[\s]{0,200}\{\s*(?:["'“‘]|//|/\*|[\w$]+\s*:|\Z)|\[\s*["'“‘]""")
_MORE_MEMBERS = re.compile(r"""[\s,}\]]*["'][^"'\n]{1,100}["']\s*:""")
_DESCRIBING = ("type", "enum", "const", "anyOf", "oneOf", "$ref")


@dataclass(frozen=True)
class _Candidate:
    value: Any
    start: int
    end: int
    slips: list[str]


def find_answer(text: str, shape: Shape) -> tuple[Any, list[str]]:
    """The value and what was mended to get it. Raises `Unreadable` rather than choose."""
    answer = Reply(text).answer
    mends = ["dropped the reasoning before the answer"] if answer != text else []
    answer = answer.lstrip("\ufeff").strip()
    if not answer:
        raise Unreadable("is empty; reply with the JSON")
    fenced = _FENCED.fullmatch(answer)
    try:
        value, slips = parse(fenced[2] if fenced else answer)
    except Unreadable:
        value, slips = _among_prose(answer, shape)
        return value, mends + slips
    return value, mends + (["took the JSON out of its code fence"] if fenced else []) + slips


def is_schema(value: Any, shape: Shape) -> bool:
    """Whether this is the contract's schema said back, with no values in it."""
    described = value.get("properties") if isinstance(value, dict) and "properties" not in shape.fields else None
    return (
        isinstance(described, dict)
        and not described.keys().isdisjoint(shape.fields)
        and all(
            isinstance(part, dict) and any(key in part and key not in shape.at(name).fields for key in _DESCRIBING)
            for name, part in described.items()
        )
    )


def _among_prose(text: str, shape: Shape) -> tuple[Any, list[str]]:
    candidates = list(_candidates(text))
    if not candidates:
        if any(isinstance(option, str) and words_of(option) == words_of(text) for option in shape.options):
            return text.rstrip("."), ["put the answer in quotes"]
        raise Unreadable("holds no JSON; reply with the JSON only")
    fields = {tuple(words_of(name)) for name in (*shape.fields, *shape.at(0).fields)}
    answers = [one for one in candidates if not is_schema(one.value, shape) and _may_answer(one.value, fields, shape)]
    first, *others = answers or candidates
    if not all(same(first.value, other.value) for other in others):
        raise Unreadable(f"holds {len(others) + 1} JSON values that differ; reply with exactly one")
    if not answers and first.value in ([], {}):
        raise Unreadable("has only empty brackets among its prose; reply with the JSON only")
    mends = ["dropped a second copy of the answer"] if others else []
    prose = _FENCE_MARKS.sub("", text[: first.start] + text[first.end :])
    mends.append("dropped the text around the JSON" if prose else "took the JSON out of its code fence")
    return first.value, mends + first.slips


def _candidates(text: str) -> Iterator[_Candidate]:
    at = tried = 0
    while opening := _OPENING.search(text, at):
        if (tried := tried + 1) > BRACKETS.most:
            raise Unreadable(f"has more than {BRACKETS.most:,} {BRACKETS.unit}. {BRACKETS.advice}")
        parser = Parser(text, opening.start())
        try:
            value = parser.value()
        except Unreadable as error:
            # Never look inside broken data, where a part would pass for the whole.
            if _MEANT.match(text, opening.start()) or (error.at == len(text) and text[opening.end() :].strip()):
                raise
            at = max(error.at, opening.end())
            continue
        if isinstance(value, dict) and _MORE_MEMBERS.match(text, parser.at):
            raise Unreadable("has more keys after its closing brace; check the brackets")
        yield _Candidate(value, opening.start(), parser.at, list(parser.slips))
        at = parser.at


def _may_answer(value: Any, fields: set[tuple[str, ...]], shape: Shape) -> bool:
    """False for what prose holds by the way, such as "[1]" or "{}"."""
    if not fields:
        return bool(value) and (isinstance(value, dict) or shape.types != {"object"})
    if isinstance(value, dict):
        return any(tuple(words_of(key)) in fields or _may_answer(item, fields, shape) for key, item in value.items())
    return isinstance(value, list) and any(_may_answer(item, fields, shape) for item in value)
