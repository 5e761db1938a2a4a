"""Corrigo's servers as processes of their own, and the outside programs that their tests need."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

REAL = [sys.executable, "-c", "from corrigo.cli.app import main; main()"]
SCRIPTED = [sys.executable, str(Path(__file__).with_name("scripted_facts.py"))]


def program(*names):
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    missing = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return missing(f"needs {names[0]} on PATH: source .ci/services")


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It did not come about in time."
        time.sleep(0.05)
    return result


def environment(folder, **more):
    """For fixtures that outlive a test, and so start before its own home is set."""
    from corrigo.core.home import home

    own = {name: value for name, value in os.environ.items() if not name.startswith(("CORRIGO_", "TEMPORAL_"))}
    return own | {"CORRIGO_HOME": str(folder), "CORRIGO_MODELS": str(home("models")), **more}


@contextmanager
def running(command, ready, **options):
    """A process that has printed a match for `ready`, which is its `match`. `output()` gives all that it printed."""
    with tempfile.NamedTemporaryFile() as log:
        process = subprocess.Popen([*map(str, command)], stdout=log, stderr=log, **options)
        try:
            process.output = lambda: Path(log.name).read_text()
            until(lambda: re.search(ready, process.output()) or process.poll() is not None)
            process.match = re.search(ready, process.output())
            assert process.match, process.output()
            yield process
        finally:
            process.kill()
            process.wait()


@contextmanager
def serving(*arguments, corrigo=SCRIPTED, **options):
    """`corrigo serve`, or whatever `arguments` name, on a free port of loopback. The process has its `url`."""
    with running([*corrigo, *arguments, "--port", 0], r"Serving on (\S+)", **options) as process:
        process.url = process.match[1]
        yield process
