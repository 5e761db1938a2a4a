"""The text of a LaTeX file, with the brace that closes each brace. Nothing is expanded or run."""

import re
from typing import NamedTuple

from corrigo.core.limits import Limit
from corrigo.core.records import Span
from corrigo.documents.markups.latex_commands import as_text

COMMANDS = Limit(1_000_000, "commands and braces of LaTeX", "Split it into smaller files.")

_BRACE = re.compile(
    r"""\\(?:url|href|path)\{[^{}\s]*+\} | \\(?:verb\*?|lstinline)([^\w\s{\[])[^\n]{0,500}?\1
    | \\begin\{(?P<raw>[vV]erbatim\*?|lstlisting|minted|comment)\}.*?(?:\\end\{(?P=raw)\}|\Z)
    | \\. | %[^\r\n]*+ | [{}]""",
    re.VERBOSE | re.DOTALL,
)
_BEFORE_ARGUMENT = re.compile(r"[ \t]*+(?:%[^\r\n]*+)?(?:\r\n?|\n)?[ \t]*+(?=[{\[])")
_OPTION = re.compile(r"\[(?:[^\[\]{}]|\{(?:[^{}]|\{[^{}]{0,200}+\}){0,200}+\}){0,500}+\]|\([lr]{1,2}\)")
_MACRO = re.compile(r"^[ \t]*+\\(?:(?:re)?newcommand\*?|def)\s?\{?\\([a-zA-Z]+)\}?\s?(?=\{)", re.MULTILINE)
_LONGEST_MACRO = 200
_STYLE = re.compile(r"\\(?:xspace|text[a-z]{2}|emph|mbox|ensuremath|bf|sc|it|tt)\b ?")


class Arguments(NamedTuple):
    braces: list[Span]
    """What is inside each pair."""
    options: list[Span]
    """The same for brackets."""
    end: int


class LatexSource:
    def __init__(self, text: str, name: str) -> None:
        COMMANDS.enforce(text.count("\\") + text.count("{"), name)
        self.text = text
        self.closers: dict[int, int] = {}
        """A brace that is never closed is not among them."""
        opened: list[int] = []
        for found in _BRACE.finditer(text):
            if found[0] == "{":
                opened.append(found.start())
            elif found[0] == "}" and opened:
                self.closers[opened.pop()] = found.start()
            elif found[0].startswith(("\\url", "\\href", "\\path")):
                self.closers[text.index("{", found.start())] = found.end() - 1
        self._macros = {
            found[1]: Span(found.end() + 1, self.closers[found.end()])
            for found in _MACRO.finditer(text)
            if self.closers.get(found.end(), len(text)) - found.end() < _LONGEST_MACRO and found.end() in self.closers
        }

    def macro(self, name: str) -> str | None:
        """The words of a command that the file defines without arguments, such as the name of a product."""
        at = self._macros.get(name)
        return None if at is None else " ".join(as_text(_STYLE.sub("", at.of(self.text))).split())

    def arguments(self, start: int, most: int | None = None) -> Arguments:
        """With `most`, so many in braces, also after a space or a line's end. Without, all that follow directly."""
        braces: list[Span] = []
        options: list[Span] = []
        while most is None or len(braces) < most:
            gap = _BEFORE_ARGUMENT.match(self.text, start) if most else None
            at = gap.end() if gap else start
            if at in self.closers:
                braces.append(Span(at + 1, self.closers[at]))
                start = self.closers[at] + 1
            elif most and self.text.startswith("*", at):  # The width of a \multirow.
                braces.append(Span(at, at + 1))
                start = at + 1
            elif option := _OPTION.match(self.text, at):
                options.append(Span(at + 1, option.end() - 1))
                start = option.end()
            else:
                break
        return Arguments(braces, options, start)

    def option(self, start: int) -> Span | None:
        """With its brackets."""
        gap = _BEFORE_ARGUMENT.match(self.text, start)
        found = _OPTION.match(self.text, gap.end()) if gap else None
        return Span(*found.span()) if found else None
