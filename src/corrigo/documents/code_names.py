"""The names that a draft's code uses: members, keywords, imports and flags. No one language is parsed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from corrigo.core.records import Span
from corrigo.documents.patterns import lazy

FLAG = r"(?<![\w-])--[a-z][\w-]+"
CODE_SHAPED = rf"{FLAG}|[A-Za-z]\w*_\w+|[a-z]+[A-Z]\w+|[A-Z][a-z]+[A-Z]\w+"
"""What no ordinary word looks like."""

_FLAGS = lazy(FLAG)
_MEMBER = lazy(r"(?<![\w./@-])([A-Za-z_]\w+)\.([A-Za-z_]\w+)")
_CALL = lazy(r"(?<!\w)([A-Za-z_]\w{2,})\(([^()]*)")
_KEYWORD = lazy(r"(?<![\w\"'])([a-z_]\w+)=(?!=)")
_IMPORT = lazy(r"^from (\w+)[\w.]* import ([\w, ]+)$", re.M)
_IMPORTED = lazy(r"(?<!as )\b(?!as\b)\w+")
_COMMAND = lazy(r"^[ \t]*(?:[$>] )?([a-z][\w-]+)([^\n|;&]*)", re.M)
_LONE = lazy(rf"({CODE_SHAPED}|\w+(?=\(\)))(?:\(\)|=\S+)?")
_DEFINITION = lazy(r"\b(?:def|class|function|const|let|var) (\w+)|^[ \t]*(?:self\.)?(\w+) = ", re.M)
_FILE_ENDING = lazy(r"py|js|ts|md|txt|json|ya?ml|toml|csv|html|cfg|ini|lock|sh|log|com|org|net|io|dev|pdf|db|xml")


@dataclass(frozen=True)
class CodeName:
    at: Span
    text: str
    kind: Literal["member", "keyword", "import", "flag", "lone"]
    owner: str = ""
    """The module, function or command that it belongs to."""


def owned_names(draft: str, code: Span) -> Iterator[CodeName]:
    """The names in this stretch of code whose owner it also gives."""
    text = code.of(draft)

    def name(
        match: re.Match[str], group: int, kind: Literal["member", "keyword", "import", "flag"], owner: str
    ) -> CodeName:
        return CodeName(Span(code.start + match.start(group), code.start + match.end(group)), match[group], kind, owner)

    for member in _MEMBER.finditer(text):
        if not _FILE_ENDING.fullmatch(member[2]):
            yield name(member, 2, "member", member[1])
    for call in _CALL.finditer(text):
        yield from (name(keyword, 1, "keyword", call[1]) for keyword in _KEYWORD.finditer(text, *call.span(2)))
    for line in _IMPORT.finditer(text):
        yield from (name(word, 0, "import", line[1]) for word in _IMPORTED.finditer(text, *line.span(2)))
    for command in _COMMAND.finditer(text):
        yield from (name(flag, 0, "flag", command[1]) for flag in _FLAGS.finditer(text, *command.span(2)))


def inline_names(draft: str, code: Span) -> list[CodeName]:
    """Inline code may also be one name alone."""
    lone = _LONE.fullmatch(draft, code.start, code.end)
    return [*owned_names(draft, code)] or ([CodeName(Span(*lone.span(1)), lone[1], "lone")] if lone else [])


def defined_names(draft: str) -> set[str]:
    """The draft's own functions and variables, which are in no source."""
    return {match[1] or match[2] for match in _DEFINITION.finditer(draft)}
