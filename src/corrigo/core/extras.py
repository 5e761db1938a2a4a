"""The optional parts of the install: what each takes, and a command that adds it."""

import os
import shlex
import subprocess
import sys
from importlib import metadata
from importlib.util import find_spec

from packaging.requirements import Requirement

EXTRAS = ("bedrock", "datamodel", "mcp", "ocr", "postgres", "serve", "temporal")


def lacking(extra: str) -> list[str]:
    """The extra's packages that are not installed, or not in a version that it takes."""
    return [each.name for each in _requirements(extra) if not _is_met(each)]


def install_line(extra: str) -> str:
    """A command that adds the extra to the Python that is running.

    It names the extra's own packages. Corrigo is on no index, so a `pip` of another environment would answer a request
    for `corrigo[extra]` with whatever a stranger has published under that name.
    """
    python = subprocess.list2cmdline([sys.executable]) if os.name == "nt" else shlex.quote(sys.executable)
    # An environment without pip is nearly always uv's.
    installer = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    wanted = [str(each).partition(";")[0] for each in _requirements(extra)]
    if not wanted:
        return f'{installer} ".[{extra}]" (in a clone of Corrigo)'
    return " ".join([installer, *(f'"{each}"' for each in wanted)])


def _requirements(extra: str) -> list[Requirement]:
    """Empty where Corrigo runs from its source without being installed."""
    try:
        listed = map(Requirement, metadata.requires("corrigo") or ())
    except metadata.PackageNotFoundError:
        return []
    return [each for each in listed if each.marker and each.marker.evaluate({"extra": extra})]


def _is_met(requirement: Requirement) -> bool:
    try:
        return requirement.specifier.contains(metadata.version(requirement.name), prereleases=True)
    except metadata.PackageNotFoundError:
        return False
