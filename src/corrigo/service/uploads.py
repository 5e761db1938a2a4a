"""What came over the network, as text that can be a document or a source. None of it is ever taken for a path."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import PurePosixPath

from corrigo.core.errors import UsageError
from corrigo.documents import formats
from corrigo.documents.decoding import binary_kind, decode
from corrigo.documents.formats.drafts import open_draft
from corrigo.documents.source import Source, Text
from corrigo.service.fields import NamedText

_TABLES = (".csv", ".tsv")


def as_texts(sources: Sequence[str | NamedText], document: Text | None = None) -> list[Text]:
    """A source with both the name and the text of the `document` is that document, and no evidence for it."""
    pairs = ((each, None) if isinstance(each, str) else (each.text, each.name) for each in sources)
    texts = [Text(text, name or f"source {number}") for number, (text, name) in enumerate(pairs, 1)]
    return [text for text in texts if text != document]


@dataclass(frozen=True)
class Upload:
    name: str
    text: str
    warning: str | None = None
    format: str | None = None
    """Of a document that must be sent as a file, since its text alone would lose something."""


def as_document(data: bytes, name: str) -> Upload:
    draft = open_draft(data, name=name)
    return Upload(name, draft.text, format=draft.origin.format if draft.origin else None)


def as_source(data: bytes, name: str) -> Upload:
    """Text, Markdown, JSON and HTML are known by their content later. The rest is read here, as a file would be."""
    suffix = PurePosixPath(name).suffix.lower()
    if suffix not in _TABLES and not binary_kind(data):
        return Upload(name, decode(data, name).text)
    sources = formats.read_file(data, name, suffix)
    if not (text := "\n\n".join(block for source in sources for block in _as_markdown(source))):
        raise UsageError(f"{name} holds no text. Choose another file.")
    pages = ", ".join(str(page) for source in sources for page in source.unread_pages)
    warning = f"These pages of {name} are pictures, and were not read: {pages}." if pages else None
    # Evidence will count the lines of this text, which are not the file's.
    return Upload(f"{name} (as text)", text, warning)


def _as_markdown(source: Source) -> Iterator[str]:
    for topic, passages in groupby(source.passages, lambda passage: passage.topic):
        if topic:
            yield f"# {topic}"
        for _, block in groupby(passages, lambda passage: passage.block):
            yield "\n".join(passage.text for passage in block)
