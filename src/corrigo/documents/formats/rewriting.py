"""Text with its markup or escapes taken out, and the way back to offsets in the original."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable


class Rewritten:
    """`raw` with each match of a pattern replaced. A span maps back to one that takes in the markup at its edges."""

    def __init__(self, raw: str, pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str]) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._raw_ends: list[int] = []
        self._replace = replace
        self.text = pattern.sub(self._note, raw)

    def _note(self, match: re.Match[str]) -> str:
        new = self._replace(match)
        start = match.start() - (self._raw_ends[-1] - self._ends[-1] if self._ends else 0)
        self._starts.append(start)
        self._ends.append(start + len(new))
        self._raw_ends.append(match.end())
        return new

    def raw_span(self, start: int, end: int) -> tuple[int, int]:
        if not self._ends:
            return start, end
        return self._raw(start, bisect_left(self._starts, start)), self._raw(end, bisect_right(self._ends, end))

    def _raw(self, offset: int, earlier: int) -> int:
        return self._raw_ends[earlier - 1] + max(0, offset - self._ends[earlier - 1]) if earlier else offset
