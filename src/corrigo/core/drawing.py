"""Graphviz, which the `datamodel` extra brings."""

import os
from functools import cache
from pathlib import Path
from typing import Any

from corrigo.core.errors import require

_STDERR = 2


def drawable(source: str) -> Any:
    """A PyGraphviz graph of some DOT."""
    return _graphviz().AGraph(string=source)


@cache
def _graphviz() -> Any:
    """The wheel's Fontconfig is older than many systems' font files, and complains of them once, from C."""
    graphviz = require("pygraphviz", extra="datamodel")
    with Path(os.devnull).open("wb") as nowhere:
        stderr = os.dup(_STDERR)
        os.dup2(nowhere.fileno(), _STDERR)
        try:
            graphviz.AGraph(string="graph { a }").draw(format="svg", prog="dot")
        finally:
            os.dup2(stderr, _STDERR)
            os.close(stderr)
    return graphviz
