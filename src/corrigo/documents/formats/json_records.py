"""JSON and JSON Lines: values read with their keys, and long strings read as prose."""

import re
from collections.abc import Sequence
from itertools import groupby

from corrigo.documents.formats import markdown
from corrigo.documents.formats.json_tree import Node, parse, string
from corrigo.documents.formats.keys import humanise, is_name
from corrigo.documents.formats.passages import Field, Passages
from corrigo.documents.formats.rewriting import Rewritten
from corrigo.documents.pieces import groups, is_prose, one_line, shorten
from corrigo.documents.source import Passage

_SMALL_OBJECT = 10
_GROUP, _GROUP_WORDS = 4, 25
_LONGEST_PATH = 4
_WORDS = {"true": "yes", "false": "no", "null": "unknown"}
_EMPTY_KEYS = {"attributes", "properties", "fields", "data", "items", "results", "records", "rows", "values"}
"""Keys of containers that say nothing about what is in them."""
_TEXT_KEYS = re.compile(r"(?:.* )?(?:text|content|body|description|snippet|passage|summary|abstract)s?", re.IGNORECASE)
_HOURS = re.compile(r"(\d\d?):(\d\d?) ?- ?(\d\d?):(\d\d?)")
_ESCAPE = re.compile(r"\\ud[89ab]..\\ud[c-f]..|\\u(?-i:[\da-fA-F]{4})|\\.", re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff]")


def read(text: str, where: str) -> list[Passage]:
    """Raises `json.JSONDecodeError`, since only the caller knows whether the text had to be JSON."""
    reader = _Reader(text, where)
    for node in parse(text, where):
        reader.out.block += 1
        reader.value(node, (), "")
    return reader.out.all


def _whole(text: str) -> str:
    """Half of a surrogate pair is valid JSON, but no tokenizer or terminal takes it."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _unescape(match: re.Match[str]) -> str:
    return _whole(string(f'"{match[0]}"'))


def _label(path: Sequence[str]) -> str:
    return ", ".join(path[-_LONGEST_PATH:])


class _Reader:
    def __init__(self, text: str, where: str) -> None:
        self.text = text
        self.out = Passages(where)

    def value(self, node: Node, path: tuple[str, ...], topic: str) -> None:
        if field := self.field(node):
            self.record(node, [field], path, topic)
        elif node.children is None:
            self.prose(node, path, topic)
        else:
            key = _whole(humanise(node.key))
            if key and key.lower() not in _EMPTY_KEYS:
                path = (*path, key)
            self.container(node, node.children, path, topic)

    def field(self, node: Node) -> Field | None:
        """The node as one short value, if it is a scalar or a short list of them."""
        if node.children is None:
            value = self.scalar(node)
        elif not node.children:
            value = "none"
        elif self.text[node.at] == "[" and all(child.children is None for child in node.children):
            value = ", ".join(self.scalar(child) for child in node.children[:200])
        else:
            return None
        if is_prose(value) and (node.children is not None or self.text[node.at] == '"'):
            return None
        return Field(node.start, node.end, _whole(humanise(node.key)), value)

    def scalar(self, node: Node) -> str:
        token = self.text[node.at : node.end]
        if token[0] != '"':
            return _WORDS.get(token, token)
        value = _whole(one_line(string(token)))
        if hours := _HOURS.fullmatch(value):
            return "{}:{:0>2}-{}:{:0>2}".format(*hours.groups())
        return value

    def container(self, node: Node, children: list[Node], path: tuple[str, ...], topic: str) -> None:
        fields = [self.field(child) for child in children]
        short = [field for field in fields if field]
        is_object = self.text[node.at] == "{"
        if is_object and len(short) == len(children) and len(list(groups(short, _SMALL_OBJECT))) == 1:
            self.record(node, short, path, topic)
            return
        if is_object and (name := _subject(short, inherits=bool(topic and (node.key or len(short) <= _GROUP)))):
            topic = name
            path = tuple(key for key in path if "://" not in key)
        for is_short, run in groupby(zip(children, fields, strict=True), key=lambda pair: pair[1] is not None):
            if is_short:
                self.fields([field for _, field in run if field], path, topic)
                continue
            for child, _ in run:
                self.out.block += not is_object
                self.value(child, path, topic)
                self.out.block += not is_object

    def fields(self, fields: list[Field], path: tuple[str, ...], topic: str) -> None:
        # A yes or a no stands alone: beside others, a model easily gives it to the wrong key.
        for alone, run in groupby(fields, key=lambda field: field.value.lower() in _WORDS.values()):
            most = (1 if alone else _GROUP) if fields[0].key else _GROUP_WORDS
            for group in groups(list(run), most, _GROUP_WORDS):
                self.record(Node("", group[0].start, group[0].start, group[-1].end, None), group, path, topic)

    def record(self, node: Node, fields: Sequence[Field], path: tuple[str, ...], topic: str) -> None:
        reading = ("; " if fields[0].key else ", ").join(field.reading for field in fields if field.value)
        if reading:
            reading = f"{_label(path)}: {reading}" if path else reading
            self.out.add(node.start, node.end, reading, topic=topic, record=True)

    def prose(self, node: Node, path: tuple[str, ...], topic: str) -> None:
        key = _whole(humanise(node.key)) or (path[-1] if path else "")
        about = [topic or _label(path if node.key else path[:-1]), "" if _TEXT_KEYS.fullmatch(key) else key]
        at = node.at + 1
        content = Rewritten(self.text[at : node.end - 1], _ESCAPE, _unescape)
        for passage in markdown.read(content.text, self.out.where, ", ".join(filter(None, about))):
            start, end = content.raw_span(passage.start, passage.end)
            self.out.add(at + start, at + end, passage.text, topic=passage.topic, record=passage.record)


def _subject(fields: Sequence[Field], *, inherits: bool) -> str:
    """What a record is about: its name or title, or else its first value in words."""
    worded = [field for field in fields if any(map(str.isalpha, field.value)) and field.value not in _WORDS.values()]
    if named := [field for field in worded if is_name(field.key)]:
        return shorten(min(named, key=lambda field: " " in field.key).value)
    first = next((field for field in worded if "://" not in field.value), None)
    return shorten(first.reading) if first and not inherits and first in fields[:3] else ""
