"""What retrievers return, as sources: LangChain documents, LlamaIndex nodes and dicts. No package is imported."""

import json
from collections.abc import Mapping
from os import PathLike
from typing import Any, Protocol, TypeAlias

from corrigo.documents.source import Text


class LangChainDocument(Protocol):
    page_content: str


class LlamaIndexNode(Protocol):
    def get_content(self) -> str: ...


Retrieved: TypeAlias = LangChainDocument | LlamaIndexNode | Mapping[str, Any]

_TEXTS = ("page_content", "text", "content")
_NAMES = ("name", "source", "url", "file_path", "file_name", "title", "id")
_ABOUT_THE_TEXT = frozenset({*_NAMES, "metadata", "page", "page_label", "score", "type"})


def as_text(item: object) -> Text | None:
    """None for anything else. A dict that holds more than a text and its name is read whole, as a record."""
    if isinstance(item, Mapping):
        # One with no values, or with paths as its keys, is a collection of sources.
        if all(value is None for value in item.values()) or any(isinstance(key, PathLike | Text) for key in item):
            return None
        name = _name(item.get("metadata"), item)
        key = next((key for key in _TEXTS if isinstance(item.get(key), str)), None)
        if key and item.keys() - {key} <= _ABOUT_THE_TEXT:
            return Text(item[key], name)
        return Text(json.dumps({str(key): value for key, value in item.items()}, ensure_ascii=False, default=str), name)
    text = getattr(item, "page_content", None)
    if text is None and callable(get_content := getattr(item, "get_content", None)):
        text = get_content()
    if not isinstance(text, str):
        return None
    own_id = getattr(item, "id", None) or getattr(item, "node_id", None)
    return Text(text, _name(getattr(item, "metadata", None), {"id": own_id}))


def _name(metadata: object, fields: Mapping[str, Any]) -> str | None:
    known = {**fields, **metadata} if isinstance(metadata, Mapping) else fields
    name = next((str(known[key]) for key in _NAMES if isinstance(known.get(key), str | int) and known[key] != ""), None)
    # Loaders count `page` from 0 or from 1, as each pleases, and a label is what the page itself shows.
    page = known.get("page_label", known.get("page"))
    return f"{name}, page {page}" if name and page is not None else name
