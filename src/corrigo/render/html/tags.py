"""HTML built so that text stays text: whatever is not `Html` is escaped."""

from collections.abc import Iterable
from html import escape
from typing import TypeAlias

from corrigo.render.harmless import harmless

_VOID = {"br", "hr", "img", "input", "link", "meta"}


class Html(str):
    """Markup of our own. Any string operation on it gives a plain `str`, which is escaped again."""


Content: TypeAlias = "str | Iterable[Content] | None"


def tag(element: str, /, *content: Content, **attributes: object) -> Html:
    """`data_id=1` is `data-id="1"`, `class_` is `class`, and None or False leaves an attribute out."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{"" if value is True else escape(harmless(str(value)))}"'
        for name, value in attributes.items()
        if value is not None and value is not False
    )
    return Html(f"<{element}{written}>" + ("" if element in _VOID else f"{join(content)}</{element}>"))


def join(content: Content) -> Html:
    if isinstance(content, Html):
        return content
    if isinstance(content, str):
        return Html(escape(harmless(content), quote=False))
    return Html("".join(map(join, content or ())))
