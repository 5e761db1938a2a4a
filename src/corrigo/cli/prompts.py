"""Questions to a person at the terminal, or to whatever is piped in their place."""

import getpass
import sys

from corrigo.cli import terminal
from corrigo.render.harmless import one_line

YES, NO = ("y", "yes"), ("n", "no")

_given_back: list[str] = []


def line(prompt: str) -> str:
    """Raises `EOFError` at the end of the input."""
    terminal.say(prompt, stream=sys.stderr)
    given = _given_back.pop() if _given_back else _read()
    if not given or not sys.stdin.isatty():
        terminal.say("\n", stream=sys.stderr)
    if not given:
        raise EOFError
    return given.rstrip("\r\n")


def give_back(answer: str) -> None:
    """The next question gets this answer."""
    _given_back[:] = [f"{answer}\n"]


def forget() -> None:
    _given_back.clear()


def confirm(question: str) -> bool:
    try:
        return line(f"{one_line(question)} [y/N] ").strip().lower() in YES
    except EOFError:
        return False


def user() -> str | None:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return None


def _read() -> str:
    return sys.stdin.buffer.readline().decode(terminal.encoding_of(sys.stdin), "replace")
