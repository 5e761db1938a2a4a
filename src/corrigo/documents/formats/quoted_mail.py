"""The earlier messages that a reply or a forward repeats. One may hold the very figure that the reply corrects."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from corrigo.core.records import Span
from corrigo.documents.document import Document
from corrigo.documents.pieces import one_line, shorten

_QUOTED_LINE = re.compile(r"^[ \t]*>.*", re.MULTILINE)
_OPENING = r"On (?P<on>.{10,200})\s?wrote:|From: (?P<sender>.+)\n[> \t]*(?:Sent|Date): "
_THREAD = re.compile(
    rf"^[ \t]*(?:-{{2,}} ?(?:Original|Forwarded) message ?-{{2,}}|{_OPENING})", re.MULTILINE | re.IGNORECASE
)
"""Where mail programs start the earlier message."""
_ATTRIBUTION = re.compile(rf"^(?P<marks>[> \t]*+)(?:{_OPENING})", re.MULTILINE | re.IGNORECASE)
_DAY_AND_TIME = re.compile(r"[^<]*\d(?:\s?[AP]M)?,?\s", re.IGNORECASE)
_MARKS_REACH = 20
"""Characters before a line's words, for its `>` marks."""


def quoted_lines(document: Document) -> Iterator[tuple[Span, str]]:
    """Each line or cell of them, with who wrote it if the mail says so."""
    text = document.text
    thread = _THREAD.search(text)
    is_marked = thread is not None and _QUOTED_LINE.search(text, thread.end()) is not None
    start = thread.start() if thread and not is_marked else len(text)
    attributions: dict[int, list[re.Match[str]]] = {}
    for found in _ATTRIBUTION.finditer(text):
        attributions.setdefault(found["marks"].count(">"), []).append(found)
    for block in document.blocks:
        for line in [cell.at for cell in block.cells] or block.lines:
            marks = text[max(0, block.at.start - _MARKS_REACH) : block.at.start]
            if not block.cells:
                marks = text[max(0, line.start - _MARKS_REACH) : line.start]
            depth = marks.rpartition("\n")[2].count(">")
            if depth or line.start >= start:
                # The line that names the writer has one mark fewer than the words.
                outer = attributions.get(max(depth - 1, 0), [])
                before = bisect_right(outer, line.start, key=re.Match.start)
                yield line, _writer(outer[before - 1]) if before else ""


def _writer(attribution: re.Match[str]) -> str:
    person = attribution["sender"] or attribution["on"]
    if attribution["on"]:
        when = _DAY_AND_TIME.match(person)
        person = person[when.end() :] if when else ""
    name, _, address = person.partition("<")
    return shorten(one_line(name).strip('" ') or address.strip("> "))
