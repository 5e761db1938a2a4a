"""Files that hold many sources: what research agents read, search results, and CSL-JSON bibliographies.

Each reader gives one source for each URL or work, and none if the file is not of its kind.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from corrigo.documents import identifiers
from corrigo.documents.formats import json_records, markdown
from corrigo.documents.formats.excerpts import Stretch, excerpt
from corrigo.documents.formats.json_tree import Node, parse
from corrigo.documents.pieces import enforce_lines, one_line, shorten
from corrigo.documents.source import Passage, Source

_BLOCK = re.compile(
    r"""(?<![^\r\n])Source:\ (?P<source>[^\r\n]{1,2000}) (?>\r\n?|\n)
    Title:(?P<title>[^\r\n]{0,2000}+(?:(?>\r\n?|\n)(?!Content:|Source:)[^\r\n]{0,500}+){0,5}+) (?>\r\n?|\n)
    Content:\ ?""",
    re.VERBOSE,
)
_LIKELY = re.compile(r'"(?:url|URL|url_to_info|url_to_unified_index|DOI|issued|container-title|author)"\s*:')
_TEXTS = ("description", "snippet", "snippets", "content", "raw_content", "page_content", "text", "markdown")
_BESIDE_TEXTS = {"url", "title", "id", "date", "score", "meta", "metadata", "source", "citation_uuid", "last_updated"}
_BESIDE_TEXTS |= {"author", "published_date", "image_urls", "images", "favicon"}
_BESIDE_RESULTS = {"id", "query", "answer", "images", "follow_up_questions", "response_time", "request_id"}
_CSL = {"issued", "DOI", "URL", "container-title", "author"}
_CSL_KINDS = re.compile(
    r"article.*|book|chapter|paper-conference|report|thesis|webpage|post.*|dataset|document|entry.*"
)


def read_blocks(text: str, name: str) -> list[Source]:
    """gpt-researcher's `Source:`, `Title:` and `Content:` blocks."""
    heads = list(_BLOCK.finditer(text)) if "Content:" in text else []
    if not heads:
        return []
    enforce_lines(text, name)
    file, before = Source(name, text, []), heads[0].start()
    stretches: dict[str, list[Stretch]] = defaultdict(list)
    titles: dict[str, str] = {}
    for head, end in zip(heads, [*(head.start() for head in heads[1:]), len(text)], strict=True):
        origin, title = head["source"].strip(), one_line(head["title"])
        if origin not in titles:
            titles[origin] = title
            at = head.span("title" if title else "source")
            stretches[origin].append(Stretch(*at, [_named(text[at[0] : at[1]], title or origin)]))
        stretches[origin].append(Stretch(head.end(), end, markdown.read(text[head.end() : end], name, shorten(title))))
    preface = markdown.read(text[:before], name)
    return ([excerpt(file, [Stretch(0, before, preface)])] if preface else []) + [
        excerpt(file, own, title=titles[origin] or None, **{"url" if "://" in origin else "label": origin})
        for origin, own in stretches.items()
    ]


def read_json(text: str, name: str) -> list[Source]:
    """STORM's `url_to_info.json`, lists of pages with a `url` and a text, and CSL-JSON."""
    if not _LIKELY.search(text, 0, 100_000):
        return []
    file = Source(name, text, [])
    sources: list[Source] = []
    for top in parse(text, name):
        fields = _fields(top)
        if "url_to_info" in fields and "url_to_unified_index" in fields:
            sources += _storm(file, fields["url_to_info"], fields["url_to_unified_index"])
            continue
        listed = "results" in fields and fields.keys() <= {"results", *_BESIDE_RESULTS}
        keyed = bool(fields) and all(key.startswith("http") for key in fields)
        for record in fields["results"].children or [] if listed else fields.values() if keyed else [top]:
            if not (source := _work(file, record) or _page(file, record)):
                return []
            sources.append(source)
    return sources


def _storm(file: Source, pages: Node, numbers: Node) -> Iterator[Source]:
    infos = _fields(pages)
    for url, number in _fields(numbers).items():
        label = str(_value(file, number))
        info = infos.pop(url, None)
        if info and (stretches := _prose(file, _fields(info))):
            yield excerpt(file, stretches, url=url, title=_string(file, _fields(info), "title"), label=label)
        else:
            # The number must still lead somewhere, though the page's text was not kept.
            stub = Stretch(number.start, number.end, [_named(file.text[number.start : number.end], url)])
            yield excerpt(file, [stub], url=url, label=label, partial=True)
    for url, info in infos.items():
        yield excerpt(file, _prose(file, _fields(info)), url=url, title=_string(file, _fields(info), "title"))


def _page(file: Source, record: Node) -> Source | None:
    """A record with other fields is data that happens to have a URL, and is better read as such."""
    fields = _fields(record)
    url = _string(file, fields, "url")
    if not (url and fields.keys() & {*_TEXTS} and fields.keys() <= {*_TEXTS, *_BESIDE_TEXTS}):
        return None
    label = str(_value(file, fields["id"])) if "id" in fields else None
    stretches = _prose(file, fields, "author", "date", "published_date", "source", "score", "meta", "metadata")
    return excerpt(file, stretches, url=url, title=_string(file, fields, "title"), label=label)


def _work(file: Source, record: Node) -> Source | None:
    fields = _fields(record)
    if not ("id" in fields and fields.keys() & _CSL and _CSL_KINDS.fullmatch(_string(file, fields, "type") or "")):
        return None
    names = [_value(file, name) for key in ("author", "editor") if key in fields for name in fields[key].children or []]
    if not all(isinstance(name, dict) for name in names) or fields.keys() & ({*_TEXTS} - {"description"}):
        return None
    issued = re.search(r"\d{4}", file.text[fields["issued"].at : fields["issued"].end]) if "issued" in fields else None
    key = _string(file, fields, "citation-key") or str(_value(file, fields["id"]))
    stub = Stretch(record.at, record.end, [_named(file.text[record.at : record.end], key)])
    return excerpt(
        file,
        _prose(file, fields, "abstract") or [stub],
        url=_string(file, fields, "URL"),
        doi=identifiers.doi(_string(file, fields, "DOI") or ""),
        title=_string(file, fields, "title"),
        label=key,
        authors=[str(surname) for name in names if (surname := name.get("family") or name.get("literal"))],
        year=int(issued[0]) if issued else None,
        partial=True,
    )


def _prose(file: Source, fields: Mapping[str, Node], *more: str) -> list[Stretch]:
    """The title and the texts, each under the title. Fields in `more` that are not prose keep their key."""
    topic = shorten(_string(file, fields, "title") or "")
    stretches = []
    for key in ("title", *_TEXTS, *more):
        if not (field := fields.get(key)):
            continue
        for node in field.children or [field] if key == "snippets" else [field]:
            raw = file.text[node.at : node.end]
            lead = f"{key.replace('_', ' ')}: " if key in more and key != "abstract" else ""
            passages = json_records.read(raw, file.name) if raw not in ("null", "[]", "{}") else []
            own = [p._replace(text=lead + p.text, topic=p.topic or topic, record=bool(lead)) for p in passages]
            stretches += [Stretch(node.at, node.end, own)] if own else []
    return stretches


def _named(raw: str, reading: str) -> Passage:
    return Passage(len(raw) - len(raw.lstrip()), len(raw), shorten(one_line(reading)))


def _fields(node: Node) -> dict[str, Node]:
    return {child.key: child for child in node.children or [] if child.key}


def _value(file: Source, node: Node) -> Any:
    return json.loads(file.text[node.at : node.end], strict=False, parse_int=str)


def _string(file: Source, fields: Mapping[str, Node], key: str) -> str | None:
    if key not in fields or file.text[fields[key].at] != '"':
        return None
    return one_line(_value(file, fields[key]).encode(errors="replace").decode()) or None
