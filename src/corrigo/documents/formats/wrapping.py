"""Telling a sentence that was wrapped over lines from lines that each stand alone."""

import re
from collections.abc import Sequence
from itertools import pairwise

_NARROWEST, _WIDEST = 25, 140
_FULL = 0.8
"""Of the widest line. Less than 1, because people wrap by eye and a PDF's letters differ in width."""
_CLOSED = re.compile(r"[.!?…:。！？][\"'”’)\]*_]{0,3}$")
_SENTENCE_END = re.compile(r"[.!?][\"'”’)\]*_]{0,3}(?:\s|$)|[。！？]")
_UNFINISHED = re.compile(
    r"(?:,|\s(?:an?|the|of|and|or|to|by|with|from|for|at|as|than|that|is|are|was|were|its|their|Mrs?\.|Ms\.|Dr\.))$"
)


def wrap_width(lines: Sequence[str]) -> int | None:
    """The width that these neighbouring lines were wrapped to, if they were."""
    if len(lines) < 2:
        return None
    # A line that is one long address could not be wrapped, and says nothing about the width.
    width = max((len(line) for line in lines if " " in line or not line.isascii()), default=0)
    if not _NARROWEST <= width <= _WIDEST or not any(_SENTENCE_END.search(line) for line in lines):
        return None
    if not is_closed(lines[-1]) and not any(line[0].islower() or not line.isascii() for line in lines[1:]):
        return None  # A menu, or a list without marks.
    unfinished = [is_full(line, following, width) for line, following in pairwise(lines) if not is_closed(line)]
    return width if 2 * sum(unfinished) >= len(unfinished) else None


def is_closed(line: str) -> bool:
    return _CLOSED.search(line[-4:]) is not None


def is_full(line: str, following: str, width: int | None) -> bool:
    """Whether the next word would not have fitted on this line."""
    return width is not None and len(line) + 1 + len(following.partition(" ")[0]) > _FULL * width


def runs_on(line: str, following: str, width: int | None) -> bool:
    """Whether `following` goes on with the sentence of `line`. Both are stripped, and neither is empty."""
    if following[0] in ",;:)" or _UNFINISHED.search(line[-8:]):
        return True
    if (following[0].islower() or following[0] in "$€£") and len(line) >= 20 and not is_closed(line):
        return True
    if following[0].isdigit() and line.endswith((" in", " on")):
        return True
    return is_full(line, following, width)
