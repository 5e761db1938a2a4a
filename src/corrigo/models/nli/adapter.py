"""A low-rank change to the default model's upper layers, fitted on working documents by `training/adapt.py`.

It is added to the weights when the model is converted, so it costs nothing when a claim is read.
"""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

SHIPPED = Path(__file__).with_name("adapter.safetensors")
FIRST_LAYER = 6


@cache
def version(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]


def merged(tensor: Callable[[str], NDArray[Any]], path: Path) -> Callable[[str], NDArray[Any]]:
    """The file holds the two factors of each change, under the name of the tensor."""
    from safetensors.numpy import load_file

    factors = {name: array.astype(np.float32) for name, array in load_file(path).items()}

    def adapted(name: str) -> NDArray[Any]:
        if f"{name}.up" not in factors:
            return tensor(name)
        return np.asarray(tensor(name) + factors[f"{name}.up"] @ factors[f"{name}.down"])

    return adapted
