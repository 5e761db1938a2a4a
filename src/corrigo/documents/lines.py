"""Tell a line break that ends a thought from one that only wraps it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from corrigo.core.records import Span
from corrigo.documents import sentences
from corrigo.documents.grammar import has_verb
from corrigo.documents.reading import Reading

_BULLET = re.compile(r"(?:\(?(?:\d{1,2}|[a-h])\)|\d{1,2}\.|[-–—*+])\s|[•◦▪●‣\u2600-\u27bf\U0001f300-\U0001faff]")
_DANGLING = re.compile(
    r"(?:[,(&/–—-]|\b(?:the|an?|of|in|on|at|to|by|for|from|with|and|or|as|that|than|is|are|was|were|has|had|its))\Z"
)
_OPENER = re.compile(
    r"(?:The|An?|It|Its|This|These|He|She|They|We|I|In|There|Here|However)\b|[A-Z][^.:]{0,40}:(?:\s|$)"
)
_STOP = re.compile(r"""[.!?。！？]["'”’)]?\Z""")
_WIDEST_WRAP = 130


def is_bulleted(text: str) -> bool:
    """Whether the text starts with a bullet or number that Markdown did not take for one."""
    return bool(_BULLET.match(text))


def sentences_of(reading: Reading) -> Iterator[Span]:
    """The sentences of a block, as ranges of its text. A line that stands alone is one, with or without a stop."""
    text = reading.prose.text
    start = 0
    for end in (*_ends(reading), len(text)):
        for span in sentences.split(text[start:end]):
            yield Span(start + span.start, start + span.end)
        start = end


def _ends(reading: Reading) -> Iterator[int]:
    text = reading.prose.text
    breaks = dict(sorted(reading.breaks))
    edges = [-1, *breaks, len(text)]
    lines = [text[start + 1 : end] for start, end in pairwise(edges)]
    # Wrapped prose comes to a stop sooner or later; a list of lines need not.
    punctuated = len(lines) > 1 and any(_STOP.search(line[-2:]) or ". " in line for line in lines)
    for (index, forced), line, following in zip(breaks.items(), lines, lines[1:], strict=False):
        if forced or _stands_alone(line, following, punctuated):
            yield index


def _stands_alone(line: str, following: str, punctuated: bool) -> bool:
    if not line or not following or _DANGLING.search(line[-6:]):
        return False
    if _BULLET.match(following):
        return True
    if following[0].islower():
        return not punctuated and has_verb(line) and has_verb(following) and line[0].islower()
    if _STOP.search(line[-2:]):
        return len(line) > _WIDEST_WRAP
    if line.endswith((":", "：")):
        # "Height:" may have its value on the next line.
        return len(following.split()) > 3 or len(line.split()) > 3 or bool(_OPENER.match(following))
    if _OPENER.match(following) or _BULLET.match(line) or len(line) > _WIDEST_WRAP:
        return True
    if not line[-1].isascii() and not following[0].isascii():
        return not punctuated
    if not punctuated:
        return len(line) < 60 or (has_verb(line) and has_verb(following))
    is_title = line.istitle() and not line.startswith(("The ", "A ")) and 2 * len(line) < len(following)
    return is_title or (line[-1].isdigit() and following[0].isupper() and has_verb(line) and has_verb(following))
