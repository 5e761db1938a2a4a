"""BibTeX and BibLaTeX: one source for each entry, which holds its title and its abstract."""

import logging
import re
from functools import lru_cache
from typing import Any

from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.enclosing import RemoveEnclosingMiddleware
from bibtexparser.middlewares.names import parse_single_name_into_parts, split_multiple_persons_names
from bibtexparser.model import DuplicateBlockKeyBlock, DuplicateFieldKeyBlock, Entry, ParsingFailedBlock
from pylatexenc.latex2text import LatexNodes2Text  # type: ignore[import-untyped]

from corrigo.core.errors import UsageError
from corrigo.documents import identifiers
from corrigo.documents.formats.excerpts import Stretch, excerpt
from corrigo.documents.formats.passages import Passages
from corrigo.documents.formats.rewriting import Rewritten
from corrigo.documents.pieces import enforce_lines, one_line, shorten
from corrigo.documents.source import Passage, Source

_LATEX = re.compile(r"""\\[`'^"~=.]\s?(?:\{\\?\w\}|\\?\w)|\\[cuvHkr]\{\w\}|\\[a-zA-Z]+ ?|\\.|[{}~]|---?""")
_TO_TEXT = LatexNodes2Text()

# What these libraries would log on stderr, we raise or pass over.
for _library in ("bibtexparser", "pylatexenc"):
    logging.getLogger(_library).addHandler(logging.NullHandler())


def read(text: str, name: str) -> list[Source]:
    enforce_lines(text, name)
    file, sources, start = Source(name, text, []), [], 0
    for block in parse_string(text).blocks:
        start = max(start, text.find(block.raw or "", start))
        if isinstance(block, DuplicateFieldKeyBlock):
            block = RemoveEnclosingMiddleware().transform_entry(block.ignore_error_block, None)  # type: ignore[arg-type]
        if isinstance(block, Entry):
            sources.append(_work(file, block, start))
        elif isinstance(block, ParsingFailedBlock) and not isinstance(block, DuplicateBlockKeyBlock):
            raise UsageError(
                f"{name} has a broken entry at line {file.line_at(start)}. Look for a missing brace or comma."
            )
    return sources


def _work(file: Source, entry: Entry, start: int) -> Source:
    fields: dict[str, Any] = {field.key.lower(): str(field.value) for field in entry.fields}
    raw, title = entry.raw or "", one_line(_plain(fields.get("title", "")).text)
    out = Passages(file.name, shorten(title))
    for key in ("title", "abstract"):
        if fields.get(key) and (at := raw.find(fields[key])) >= 0:
            out.paragraph(fields[key], at, _plain)
    year = re.search(r"\d{4}", fields.get("year") or fields.get("date", ""))
    return excerpt(
        file,
        [
            Stretch(
                start, start + len(raw), out.all or [Passage(0, len(raw), shorten(title or entry.key) or "untitled")]
            )
        ],
        url=_url(fields),
        doi=identifiers.doi(fields.get("doi", "").replace("{", "").replace("}", "")),
        title=title or None,
        label=entry.key,
        authors=[*map(_surname, split_multiple_persons_names(fields.get("author") or fields.get("editor", "")))],
        year=int(year[0]) if year else None,
        partial=True,
    )


def _url(fields: dict[str, str]) -> str | None:
    written = re.sub(r"[\\{}]", "", f"{fields.get('url', '')} {fields.get('howpublished', '')}")
    if url := next(identifiers.urls(written), None):
        return url.of(written)
    paper = identifiers.arxiv_id(f"arXiv:{fields.get('eprint', '')} {fields.get('journal', '')}")
    return paper and f"https://arxiv.org/abs/{paper}"


def _surname(name: str) -> str:
    return one_line(_plain(" ".join(parse_single_name_into_parts(name, strict=False).last)).text)


def _plain(latex: str) -> Rewritten:
    return Rewritten(latex, _LATEX, lambda command: _character(command[0]))


@lru_cache(maxsize=4096)
def _character(command: str) -> str:
    """One command at a time, so that offsets can be traced back. Whole, a stray "%" would also end the text."""
    try:
        return "" if command in "{}" else str(_TO_TEXT.latex_to_text(command))
    except Exception:  # A command without its arguments fails in many ways, and has no text of its own.
        return ""
