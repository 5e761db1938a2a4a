"""The lines of a paragraph as the thoughts that they are: sentences that wrap, items, turns and an infobox's fields."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from corrigo.core.records import Span
from corrigo.documents import wrapping

_TITLES = {"title", "name", "subject", "headline"}
_MARKER = re.compile(r"(?:[-*+•▪◦‣]|\d{1,3}[.)])[ \t\xa0]+(?=\S)")


class Unit(NamedTuple):
    """A line, with the lines that it wraps onto."""

    lines: Sequence[Span]
    label: str | None
    """The speaker of a turn, or the key of a value."""
    item: bool


def units(text: str, lines: Sequence[Span]) -> list[Unit]:
    texts = [text[line.start : line.end] for line in lines]
    starts = [0, *wrapping.fresh_lines(texts), len(lines)]
    found = []
    for first, last in pairwise(starts):
        own, opening = list(lines[first:last]), texts[first]
        if marker := first and _MARKER.match(opening):
            own[0], opening = Span(own[0].start + marker.end(), own[0].end), opening[marker.end() :]
        found.append(Unit(own, wrapping.label_of(opening), bool(marker)))
    return found


def is_title(label: str | None) -> bool:
    """Whether the value of this key names its record."""
    return label is not None and label.lower().rpartition(") ")[2] in _TITLES
