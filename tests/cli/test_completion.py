"""Completion, typed into the shells themselves."""

import os
import re
import select
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from support.cli import corrigo
from support.programs import program

pty = pytest.importorskip("pty")
pytestmark = pytest.mark.usefixtures("scripted_facts")

# What is typed before the tab key, and what that should add.
CASES = {
    "corrigo schema-c": "heck",
    "corrigo --vers": "ion",
    "corrigo runs appr": "ove",
    "corrigo runs approve af36 --rew": "ord",
    "corrigo check --off": "line",
    "corrigo check --rew": "",
    "corrigo check --quality comp": "rehensive",
    "corrigo check --format=sa": "rif",
    "corrigo completion fi": "sh",
    "corrigo fix repo": "rt.md",
    "corrigo fix --write repo": "rt.md",
    "corrigo fix report.md -s dam.md -s da": "m.md",
}


@pytest.fixture
def user(tmp_path):
    """Corrigo is not on this PATH, so no key press can have started it."""
    return {"PATH": os.defpath, "HOME": str(tmp_path), "TERM": "dumb"}


@contextmanager
def terminal(command, user):
    ours, theirs = pty.openpty()
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=user, start_new_session=True)

    def press(keys, until):
        os.write(ours, keys.encode())
        seen, deadline = "", time.monotonic() + 60
        while not (match := re.search(until, seen)):
            assert select.select([ours], [], [], max(0, deadline - time.monotonic()))[0], seen
            seen += os.read(ours, 4096).decode(errors="replace")
        return match

    try:
        yield press
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


@pytest.mark.parametrize(
    ("shell", "flag", "setup"),
    [
        ("bash", "--norc", "source ./_corrigo"),
        ("zsh", "-f", "bindkey -e; autoload compinit; compinit -u; source ./_corrigo"),
        ("zsh", "-f", "bindkey -e; fpath+=($PWD); autoload compinit; compinit -u"),
    ],
    ids=["bash", "zsh", "zsh-fpath"],
)
def test_the_tab_key_completes_commands_flags_choices_and_files(shell, flag, setup, user):
    Path("_corrigo").write_bytes(corrigo("completion", shell).raw)
    with terminal([program(shell), flag, "-i"], user) as press:
        press(f"{setup}; echo up-$((1 + 1))\n", "up-2")
        # Ctrl-A goes to the line's start, to have the line printed and not run.
        lines = {typed: press(f"{typed}\t\x01echo $((6 * 7)) \n", r"42 (corrigo.*?)=?\s*\n")[1] for typed in CASES}
    assert lines == {typed: typed + added for typed, added in CASES.items()}


def test_fish_completes_the_same(user):
    script = corrigo("completion", "fish").out + "".join(f"complete -C '{typed}'; echo =====\n" for typed in CASES)
    done = subprocess.run([program("fish"), "--no-config"], input=script, env=user, capture_output=True, text=True)
    best = [re.match(r"\s*(\S*)", offers)[1] for offers in done.stdout.split("=====")[:-1]]
    assert done.stderr == ""
    assert best == [typed.split()[-1] + added if added else "" for typed, added in CASES.items()]
