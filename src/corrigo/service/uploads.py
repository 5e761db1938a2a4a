"""What came over the network, as text that can be a document or a source. None of it is ever taken for a path."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import PurePosixPath

from corrigo.core.errors import UsageError
from corrigo.documents import formats
from corrigo.documents.decoding import binary_kind, decode
from corrigo.documents.formats.drafts import open_draft
from corrigo.documents.source import Content, Source, Text
from corrigo.service.fields import NamedText

_PLAIN = ("", ".md", ".markdown", ".mdx", ".txt", ".text")


def as_texts(sources: Sequence[str | NamedText], document: Text | None = None) -> list[Text]:
    """A source with both the name and the text of the `document` is that document, and no evidence for it."""
    texts = (_as_text(each, f"source {number}") for number, each in enumerate(sources, 1))
    return [text for text in texts if text != document]


def _as_text(source: str | NamedText, default_name: str) -> Text:
    if isinstance(source, str):
        return Text(source, default_name)
    data, name = getattr(source, "file", None), source.name or default_name
    return Text(source.text, name) if data is None else Content("", name, data)


@dataclass(frozen=True)
class Upload:
    name: str
    text: str
    warning: str | None = None
    format: str | None = None
    """Of a file that holds more than its text. Its bytes are then what the form sends."""


def as_document(data: bytes, name: str) -> Upload:
    draft = open_draft(data, name=name)
    return Upload(name, draft.text, format=draft.origin.format if draft.origin else None)


def as_source(data: bytes, name: str) -> Upload:
    """Plain text and Markdown are their own text. The rest is read as a file would be, to show what a check sees."""
    suffix = PurePosixPath(name).suffix.lower()
    if suffix in _PLAIN and not binary_kind(data):
        return Upload(name, decode(data, name).text)
    sources = formats.read_file(data, name, suffix)
    if not (text := "\n\n".join(block for source in sources for block in as_markdown(source))):
        raise UsageError(f"{name} holds no text. Choose another file.")
    pages = ", ".join(str(page) for source in sources for page in source.unread_pages)
    warning = f"These pages of {name} are pictures, and were not read: {pages}." if pages else None
    return Upload(name, text, warning, suffix.lstrip(".") or "file")


def as_markdown(source: Source) -> Iterator[str]:
    for topic, passages in groupby(source.passages, lambda passage: passage.topic):
        if topic:
            yield f"# {topic}"
        for _, block in groupby(passages, lambda passage: passage.block):
            yield "\n".join(passage.text for passage in block)
