"""The units in which a draft holds its prose."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from corrigo.core.records import Span


@dataclass(eq=False)
class Item:
    """A list item, which the blocks in it share."""

    parent: "Item | None"
    blocks: int = 0
    """How many blocks of any kind it holds, those of inner lists included."""
    has_list: bool = False


@dataclass(frozen=True)
class Block:
    """`lines` are the block's own text, without bullets, `>` or `#`. A row has one line, and `cells` within it."""

    kind: Literal["paragraph", "heading", "head", "row", "definition"]
    lines: Sequence[Span]
    outer: Span
    """All that goes when the block does: whole lines, or an HTML element."""
    item: Item | None = None
    level: int = 0
    cells: Sequence[Span] = ()
    in_html: bool = False

    @property
    def at(self) -> Span:
        return Span(self.lines[0].start, self.lines[-1].end)
