"""A row of a page, cut where a table's cells would part."""

import re
from collections.abc import Sequence
from itertools import pairwise

from corrigo.documents.formats.grids import AFTER_FIGURE, BEFORE_FIGURE, BOX, is_figure, is_marker
from corrigo.documents.formats.pdf.geometry import Line, Word

_YEAR = re.compile(r"(?:19|20)\d\d")
_CELL_GAP = 0.9
"""In ems. A space is a quarter of one, and 0.6 on a typewriter."""
_FIGURE_GAP = 0.42
"""Between figures, whose columns may be set very tight."""


def is_amount(text: str) -> bool:
    return is_figure(text) and not _YEAR.fullmatch(text)


def phrases(row: Line) -> list[Line]:
    """Signs stay with their figures and markers with their items, however far apart they are set."""
    words = _without_leaders(row.words)
    if not words:
        return []
    cuts = []
    for index, (before, word) in enumerate(pairwise(words), 1):
        gap = (word.left - before.right) / row.size
        opens = BEFORE_FIGURE.fullmatch(before.text) and is_figure(word.text)
        closes = AFTER_FIGURE.fullmatch(word.text) and is_amount(before.text) and gap < 2 * _CELL_GAP
        starts_item = index == 1 and (before.mark == "raised" or is_marker(before.text)) and not is_figure(word.text)
        if (
            opens
            or closes
            or starts_item
            or (BOX.fullmatch(before.text) and gap < 2 * _CELL_GAP and word.text[0].isalpha())
        ):
            continue
        if gap > _CELL_GAP or _parts_figures(before, word, gap):
            cuts.append(index)
    return Line(words).cut(cuts)


def _parts_figures(before: Word, word: Word, gap: float) -> bool:
    if not (is_figure(before.text) or AFTER_FIGURE.fullmatch(before.text)) or before.text.endswith((",", ".")):
        return False
    return bool(BEFORE_FIGURE.fullmatch(word.text)) or (gap > _FIGURE_GAP and is_figure(word.text))


def _without_leaders(words: Sequence[Word]) -> list[Word]:
    """The dots that lead the eye to a figure, and the lines typed to write on."""
    dots = [word.text == "." for word in words]
    spaced_dots = sum(dots) > 4  # An ellipsis has three or four.
    kept = []
    for index, word in enumerate(words):
        if spaced_dots and dots[index] and sum(dots[max(0, index - 1) : index + 2]) > 1:
            continue
        if (
            word.text[-1] in ".·…_=-"
            and len(word.text) > 4
            and len(bare := word.text.rstrip(".·…_=-")) < len(word.text) - 4
        ):
            # A letter is about half an em wide.
            word.right = word.left + min(word.right - word.left, len(bare) * word.size / 2)
            word.text = bare
        if word.text:
            kept.append(word)
    return kept
