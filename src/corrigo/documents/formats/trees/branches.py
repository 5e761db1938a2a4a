"""Keys and values, with where each lies in its file."""

from dataclasses import dataclass, field

from corrigo.core.limits import Limit

VALUES = Limit(2_000_000, "keys and values", "Split it into smaller files.")


class NotATree(Exception):
    """The file does not parse, or asks for what is never done, such as expanding an entity."""


@dataclass(slots=True)
class Branch:
    key: str
    start: int
    """Of the key, if there is one."""
    end: int
    value: object = ""
    """What it says if it has no children. A number stays the text that it was written as, with its zeros."""
    children: "list[Branch]" = field(default_factory=list)
    is_list: bool = False
