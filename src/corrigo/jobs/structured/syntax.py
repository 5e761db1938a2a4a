"""JSON as models write it. Slips that leave one reading are read and named; anything else is `Unreadable`."""

import json
import math
import re
from contextlib import suppress
from typing import Any

from corrigo.documents.json_values import NESTING

_LONGEST_NUMBER = 300

_SPACE = re.compile(r"[\s\ufeff\u200b]*")
_COMMENT = re.compile(r"(?://|#)[^\n]*|/\*.*?\*/", re.DOTALL)
_NUMBER = re.compile(r"[-+]?(?:(?:0|[1-9]\d*)(\.\d*)?|(\.\d+))([eE][-+]?\d+)?(?![\w.])", re.ASCII)
_JSON_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?")
_NAME = re.compile(r"(?:[^\W\d]|\$)[\w$]*")
_NOT_FINITE = re.compile(r"[-+]?(?:nan|inf|infinity)\b", re.IGNORECASE)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))", re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")
_STRINGS = {
    opening: re.compile(rf"{opening}((?:[^{closing}\\]++|\\.)*+){closing}", re.DOTALL)
    for opening, closing in ('""', "''", "“”", "‘’")
}
_ESCAPES = dict(zip("\"\\/bfnrt'", "\"\\/\b\f\n\r\t'", strict=True))
_LITERALS = {"true": True, "false": False, "null": None}
_PYTHON = {"True": True, "False": False, "None": None}


class Unreadable(Exception):
    """The text has no reading, or more than one. The message completes "answer: ..."."""

    def __init__(self, message: str, at: int = 0) -> None:
        super().__init__(message)
        self.at = at


def same(a: Any, b: Any) -> bool:
    """Equality as JSON has it, in which `true` is not 1."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(item, b[key]) for key, item in a.items())
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(same, a, b))
    return isinstance(a, bool) == isinstance(b, bool) and bool(a == b)


def shown(value: Any, most: int = 80) -> str:
    """A value for a message: JSON on one short line."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= most else f"{text[: most - 1]}…"


def _distinct(members: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(members)) < len(members):
        raise ValueError
    return found


def _finite(text: str) -> int | float:
    if len(text) > _LONGEST_NUMBER or not math.isfinite(float(text)):
        raise ValueError
    return int(text) if text.lstrip("-").isdigit() else float(text)


_STRICT = json.JSONDecoder(object_pairs_hook=_distinct, parse_int=_finite, parse_float=_finite, parse_constant=_finite)


def parse(text: str) -> tuple[Any, list[str]]:
    """The one value that a text holds, and the slips in it."""
    # Most replies are plain JSON. Escapes, which may hide a surrogate, and deep nesting take the slow way.
    if "\\u" not in text and text.count("[") + text.count("{") <= NESTING.most and not _SURROGATE.search(text):
        with suppress(ValueError):
            return _STRICT.decode(text), []
    parser = Parser(text, 0)
    return parser.whole(), list(parser.slips)


def data_in(text: str) -> Any:
    """The object or array that a text is, or None."""
    try:
        return parse(text)[0] if text.lstrip().startswith(("{", "[")) else None
    except Unreadable:
        return None


class Parser:
    """Reads one value from `at`, which ends up just past it."""

    def __init__(self, text: str, at: int) -> None:
        self.text, self.at = text, at
        self.slips: dict[str, None] = {}

    def whole(self) -> Any:
        """The value, after which the text must end."""
        value = self.value()
        if self.peek():
            raise self.unexpected("the end")
        return value

    def peek(self) -> str:
        """The next character that is neither space nor comment, or "" at the end."""
        while True:
            self.at = _SPACE.match(self.text, self.at).end()  # type: ignore[union-attr]
            character = self.text[self.at : self.at + 1]
            if character not in ("/", "#"):
                return character
            if not (comment := _COMMENT.match(self.text, self.at)):
                if self.text.startswith("/*", self.at):
                    raise self._cut()
                return character
            self.slips["dropped a comment"] = None
            self.at = comment.end()

    def value(self, depth: int = 0) -> Any:
        character = self.peek()
        if depth > NESTING.most:
            raise Unreadable(f"is nested more than {NESTING.most} levels deep", self.at)
        if character == "{":
            return self._object(depth)
        if character == "[":
            return self._array(depth)
        if character in _STRINGS:
            return self._string()
        if number := _NUMBER.match(self.text, self.at):
            return self._number(number)
        return self._literal()

    def unexpected(self, wanted: str) -> Unreadable:
        if not self.peek():
            return self._cut()
        found = shown(self.text[self.at : self.at + 24].partition("\n")[0])
        return Unreadable(f"is not valid JSON: expected {wanted} at {found}", self.at)

    def _cut(self) -> Unreadable:
        return Unreadable("ends before its JSON does; give the whole of it", len(self.text))

    def _object(self, depth: int) -> dict[str, Any]:
        members: dict[str, Any] = {}
        self.at += 1
        while self.peek() != "}":
            key = self.key()
            if self.peek() != ":":
                raise self.unexpected("a colon")
            self.at += 1
            value = self.value(depth + 1)
            if key in members:
                if not same(members[key], value):
                    both = f"{shown(members[key])} and {shown(value)}"
                    raise Unreadable(f"has the key {shown(key)} twice, with {both}; give it once", self.at)
                self.slips["dropped a key that was repeated with the same value"] = None
            members[key] = value
            self._separator("}", '"')
        self.at += 1
        return members

    def _array(self, depth: int) -> list[Any]:
        items = []
        self.at += 1
        while self.peek() != "]":
            items.append(self.value(depth + 1))
            self._separator("]", "{")
        self.at += 1
        return items

    def _separator(self, closing: str, next_opening: str) -> None:
        end, character = self.at, self.peek()
        if character == ",":
            self.at += 1
            if self.peek() == closing:
                self.slips["dropped a trailing comma"] = None
        elif character == next_opening and "\n" in self.text[end : self.at]:
            self.slips["added a missing comma"] = None
        elif character != closing:
            raise self.unexpected(f"a comma or {closing}")

    def key(self) -> str:
        if self.peek() in _STRINGS:
            return self._string()
        if not (name := _NAME.match(self.text, self.at)):
            raise self.unexpected("a key in double quotes")
        self.slips["put a key in quotes"] = None
        self.at = name.end()
        return name[0]

    def _string(self) -> str:
        quote = self.text[self.at]
        if not (match := _STRINGS[quote].match(self.text, self.at)):
            raise self._cut()
        if quote != '"':
            self.slips["read other quotes as double quotes"] = None
        if not match[1].isprintable() and min(match[1]) < " ":
            self.slips["escaped a line break or tab in a string"] = None
        text = _ESCAPE.sub(self._unescape, match[1]) if "\\" in match[1] else match[1]
        if _SURROGATE.search(text):
            try:
                text = text.encode("utf-16", "surrogatepass").decode("utf-16")
            except UnicodeDecodeError:
                raise Unreadable("has half of a surrogate pair in a string", match.end()) from None
        self.at = match.end()
        return text

    def _unescape(self, escape: re.Match[str]) -> str:
        if escape[1]:
            return chr(int(escape[1], 16))
        if escape[2] not in _ESCAPES:
            # If `\d` is a backslash and a d, then the `\n` beside it may not be a line break either.
            raise Unreadable(f"has the unknown escape {escape[0]}; write a backslash as \\\\", self.at)
        if escape[2] == "'":
            self.slips["dropped the backslash before an apostrophe"] = None
        return _ESCAPES[escape[2]]

    def _number(self, match: re.Match[str]) -> int | float:
        if len(match[0]) > _LONGEST_NUMBER or not math.isfinite(float(match[0])):
            raise Unreadable(f"has a number that is too large: {shown(match[0], 20)}", match.end())
        if not _JSON_NUMBER.fullmatch(match[0]):
            self.slips["rewrote a number in JSON's form"] = None
        self.at = match.end()
        return float(match[0]) if any(match.groups()) else int(match[0])

    def _literal(self) -> bool | None:
        if found := _NOT_FINITE.match(self.text, self.at):
            raise Unreadable(f"has {found[0]}, which is not a JSON number; give the real value", self.at)
        name = _NAME.match(self.text, self.at)
        if not name or (name[0] not in _LITERALS and name[0] not in _PYTHON):
            raise self.unexpected("a JSON value")
        self.at = name.end()
        if name[0] in _LITERALS:
            return _LITERALS[name[0]]
        self.slips["read Python's True, False and None as JSON"] = None
        return _PYTHON[name[0]]
