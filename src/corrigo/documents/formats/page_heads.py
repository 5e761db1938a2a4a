"""What a web page says that it is: its address, its title and, for a paper, its DOI and authors."""

import html
import re
from dataclasses import replace

from corrigo.documents import identifiers
from corrigo.documents.pieces import one_line
from corrigo.documents.source import Source

_HEAD = 500_000
_TAG = re.compile(r"<(?:meta|link)\s([^<>]{1,3000}+)>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++))""")
_TITLE = re.compile(r"<title[^<>]{0,200}>([^<]{1,1000}+)", re.IGNORECASE)
_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(\S{1,2000}) -->")


def identify(source: Source, page: str) -> Source:
    values: dict[str, list[str]] = {}
    for tag in _TAG.finditer(page, 0, _HEAD):
        given = {name.lower(): "".join(value) for name, *value in _ATTRIBUTE.findall(tag[1])}
        key = given.get("name") or given.get("property") or given.get("rel", "")
        values.setdefault(key.lower(), []).append(given.get("content") or given.get("href", ""))
    values["title"] = _TITLE.findall(page, 0, _HEAD)
    values["saved"] = _SAVED_FROM.findall(page, 0, _HEAD)

    def every(*keys: str) -> list[str]:
        return [text for key in keys for value in values.get(key, []) if (text := one_line(html.unescape(value)))]

    return replace(
        source,
        url=next((url for url in every("canonical", "og:url", "saved") if url.startswith("http")), None),
        doi=identifiers.doi(" ".join(every("citation_doi"))),
        title=next(iter(every("citation_title", "title", "og:title")), None),
        authors=[name.partition(",")[0] if "," in name else name.split()[-1] for name in every("citation_author")],
    )
