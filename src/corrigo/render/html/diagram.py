"""A graph model, as the same drawing that `datamodel --out` writes."""

from base64 import b64encode
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

from corrigo.core.drawing import drawable
from corrigo.core.extras import install_line
from corrigo.core.records import Draft, Round
from corrigo.render.html.tags import Html, tag

_MOST_BOXES = 150
"""Graphviz takes seconds for more, and nobody could read it."""


def diagram(draft: Draft, round_: Round | None) -> Html | None:
    """None for any other draft. The picture is an image, so nothing in it can act on the page."""
    source = round_.details.get("dot") if round_ and round_.draft == draft else None
    try:
        names, lines = [str(each["name"]) for each in draft["entities"]], list(_lines(draft))
    except (LookupError, TypeError, AttributeError):
        return None
    if not isinstance(source, str):
        return None
    if not find_spec("pygraphviz") or len(names) > _MOST_BOXES:
        hint = None if len(names) > _MOST_BOXES else tag("p", f"To see it drawn, run: {install_line('datamodel')}")
        return tag("div", tag("ul", (tag("li", line) for line in lines)), hint, class_="diagram")
    svg = drawable(source).draw(format="svg", prog="dot")
    picture = tag("img", src=f"data:image/svg+xml;base64,{b64encode(svg).decode()}", alt=". ".join(lines))
    return tag("div", picture, class_="diagram")


def _lines(draft: Any) -> Iterator[str]:
    for entity in draft["entities"]:
        yield f"{entity['name']}: {', '.join(entity['columns'])}"
    for each in draft["relationships"]:
        yield f"{each['from']} {each['name']} {each['to']}, {each['cardinality']}"
