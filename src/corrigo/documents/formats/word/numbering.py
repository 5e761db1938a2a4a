"""The numbers that Word puts before a list's items. They are in no run, and citations point to them."""

from corrigo.documents.formats.archives import Element
from corrigo.documents.formats.word.package import child, children, number, value
from corrigo.documents.formats.word.styles import ParagraphStyle

_HIGHEST = 999
"""A longer number does not open an item for a Markdown reader, who may take it for a year."""


class Numbering:
    def __init__(self, root: Element | None) -> None:
        self._lists = {value(each, "numId"): each for each in children(root, "num")}
        self._kinds = {value(each, "abstractNumId"): each for each in children(root, "abstractNum")}
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def marker(self, style: ParagraphStyle) -> str:
        """For the next item of this style: "3. " or "[3] ", and "- " for all that is not counted in digits."""
        own, depth = self._lists.get(style.list_id), style.depth or 0
        kind = value(child(own, "abstractNumId"))
        override = _at_depth(children(own, "lvlOverride"), depth)
        level = _at_depth([*children(override, "lvl"), *children(self._kinds.get(kind), "lvl")], depth)
        # Lists of one kind count on from each other, unless one is told to start again.
        counts = {outer: count for outer, count in self._counts.get(kind, {}).items() if outer <= depth}
        restart = child(override, "startOverride")
        if restart is not None and (style.list_id, depth) not in self._begun:
            counts[depth] = number(restart, 1)
        else:
            counts[depth] = counts[depth] + 1 if depth in counts else number(child(level, "start"), 1)
        self._counts[kind] = counts
        self._begun.add((style.list_id, depth))
        if value(child(level, "numFmt")) != "decimal" or not 0 <= counts[depth] <= _HIGHEST:
            return "- "
        return f"[{counts[depth]}] " if value(child(level, "lvlText")).startswith("[") else f"{counts[depth]}. "


def _at_depth(elements: list[Element], depth: int) -> Element | None:
    return next((each for each in elements if number(each, name="ilvl") == depth), None)
