"""One reader for each format, and the table that picks among them."""

import json
import re
from collections.abc import Callable

from corrigo.documents import markdown
from corrigo.documents.decoding import PDF, WORD, binary_kind, decode
from corrigo.documents.document import Document
from corrigo.documents.formats import csv_tables, dumps, json_records
from corrigo.documents.json_values import not_json
from corrigo.documents.source import Source
from corrigo.documents.sourcing import source_of

VERSION = 11
"""Part of the index's cache key: raise it whenever the same file would give other passages."""

Reader = Callable[[bytes, str], list[Document]]
"""From a file's content and name to its documents. Raises `UsageError` if the file cannot be read."""

_JSON_START = re.compile(r"[\s\ufeff]*+[\[{]")
_PAGE_START = re.compile(
    r"[\s\ufeff]*+(?:<(?:\?xml|!--)[^>]*+>\s*+)*+<(?:!doctype\s+html|html|head|body)\b", re.IGNORECASE
)
_FRAGMENT_START = re.compile(r"\s*+<(?:article|div|dl|h[1-6]|main|ol|p|section|table|ul)[\s>]", re.IGNORECASE)


def read_text(text: str, name: str) -> list[Source]:
    """Read text whose format nobody has told us."""
    return [*map(source_of, _text(text, name))]


def _text(text: str, name: str) -> list[Document]:
    if _JSON_START.match(text):
        try:
            return _records(text, name)
        except json.JSONDecodeError:
            pass
    # Markdown may open with a tag too, but then it seldom closes with one.
    if _PAGE_START.match(text) or (_FRAGMENT_START.match(text) and text.rstrip().endswith(">")):
        return _page(text, name)
    return _markdown(text, name)


def _markdown(text: str, name: str) -> list[Document]:
    return dumps.read_blocks(text, name) or [markdown.read(text, name)]


def _records(text: str, name: str) -> list[Document]:
    return dumps.read_json(text, name) or [json_records.read(text, name)]


def _page(text: str, name: str) -> list[Document]:
    from corrigo.documents.formats import web_pages

    return web_pages.read(text, name)


def _word(data: bytes, name: str) -> list[Document]:
    from corrigo.documents.formats import word

    return word.read(data, name)


def _bibtex(text: str, name: str) -> list[Document]:
    from corrigo.documents.formats import bibtex

    return bibtex.read(text, name)


def _json(text: str, name: str) -> list[Document]:
    try:
        return _records(text, name)
    except json.JSONDecodeError as error:
        raise not_json(error, name, "Mend it, or rename it to .txt to have it read as text.") from error


def _pdf(data: bytes, name: str) -> list[Document]:
    from corrigo.documents.formats import pdf

    return pdf.read(data, name)


def _decoded(read: Callable[[str, str], list[Document]]) -> Reader:
    return lambda data, name: read(decode(data, name).text, name)


READERS: dict[str, Reader] = {
    **dict.fromkeys([".md", ".markdown", ".mdx"], _decoded(_markdown)),
    **dict.fromkeys([".txt", ".text", ".rst"], _decoded(_text)),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], _decoded(_json)),
    **dict.fromkeys([".csv", ".tsv"], _decoded(csv_tables.read)),
    **dict.fromkeys([".html", ".htm", ".xhtml"], _decoded(_page)),
    **dict.fromkeys([".bib", ".bibtex"], _decoded(_bibtex)),
    ".pdf": _pdf,
    ".docx": _word,
}
"""By lower-case suffix. A folder's other files are left out."""


def read_file(data: bytes, name: str, suffix: str) -> list[Source]:
    """A signature outranks the suffix: downloads and pipes often have the wrong one, or none."""
    if not data:
        return [Source(name, "", [])]
    suffix = {PDF: ".pdf", WORD: ".docx"}.get(binary_kind(data) or "", suffix)
    return [*map(source_of, READERS.get(suffix, _decoded(_text))(data, name))]
