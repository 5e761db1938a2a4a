"""How hard the verifier tries."""

import math
from dataclasses import dataclass

DOUBT = 0.35
"""From this risk a claim earns a warning."""


@dataclass(frozen=True)
class Preset:
    name: str
    confidence: float
    """A verdict that is less sure than this earns another look, and its edit is never safe."""
    lookups: int
    """Extra retrievals for each section. A claim's first check is free."""
    glances: bool = False
    """Whether cheap signals alone may clear a claim."""


PRESETS = {
    p.name: p
    for p in (Preset("quick", 0.5, 5, glances=True), Preset("standard", 0.75, 15), Preset("comprehensive", 0.85, 25))
}


def error_threshold(claims: int) -> float:
    """The risk from which a claim is an error. It rises with their number, or every long document would fail."""
    return min(0.5 + 0.1 * math.log(max(claims / 12, 1)), 0.75)


def glance_threshold(claims: int) -> float:
    """The risk under which cheap signals clear a claim. A lone claim is checked because someone doubts it."""
    return min(0.15 + 0.18 * math.log(max(claims, 1)), 0.43)
