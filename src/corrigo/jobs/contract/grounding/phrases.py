"""Find a name in a text, whatever its case, accents, punctuation and common abbreviations."""

import re
from bisect import bisect_left
from collections import defaultdict
from functools import cached_property
from itertools import accumulate

from corrigo.core.records import Span
from corrigo.values.words import fold, stem

# Scripts without spaces are matched character by character.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_TOKEN = re.compile(rf"[{_UNSPACED}]|(?:[^\W\d_{_UNSPACED}]|[\u0300-\u036f])+|\d+|&")
# Addresses are often tidied in passing. A legal form is not: "Inc" for "Co" is another company.
_SHORT = {"&": "and", "street": "st", "saint": "st", "avenue": "ave", "road": "rd", "boulevard": "blvd", "drive": "dr"}
_SHORT |= {"doctor": "dr", "lane": "ln", "suite": "ste", "apartment": "apt", "mount": "mt", "professor": "prof"}
_MOST_PLACES = 50
# How many other words may stand among the words of a name that was put in another order or pieced together.
_SLACK = 2


def tokens_of(text: str) -> list[str]:
    return [_token(word) for word in _TOKEN.findall(text)]


def _token(word: str) -> str:
    folded = fold(word)
    return _SHORT.get(folded, folded)


class Phrases:
    def __init__(self, text: str) -> None:
        matches = list(_TOKEN.finditer(text))
        self._spans = [match.span() for match in matches]
        self._tokens = [_token(match[0]) for match in matches]
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        for place, token in enumerate(self._tokens):
            self._places[token].append(place)

    def find(self, tokens: list[str]) -> list[Span]:
        """Where the tokens stand in a row. Spaces may differ, but a part of a word is not the word."""
        rarest = min(range(len(tokens)), key=lambda index: len(self._places.get(tokens[index], ())))
        found: list[Span] = []
        for place in self._places.get(tokens[rarest], ()):
            if self._tokens[place - rarest : place - rarest + len(tokens)] == tokens:
                found.append(self._span(place - rarest, place - rarest + len(tokens)))
                if len(found) == _MOST_PLACES:
                    break
        return found or self.find_joined("".join(tokens))

    def find_joined(self, letters: str) -> list[Span]:
        joined, edges = self._joined
        at = -1
        for _ in range(10_000):
            if (at := joined.find(letters, at + 1)) < 0:
                break
            first, last = bisect_left(edges, at), bisect_left(edges, at + len(letters))
            if edges[first] == at and edges[last] == at + len(letters):
                return [self._span(first, last)]
        return []

    def find_near(self, tokens: list[str]) -> list[Span]:
        """Where the tokens all stand close together, as "Okafor, Ines" does for "Ines Okafor"."""
        wanted, width = set(tokens), len(tokens) + _SLACK
        for place in min((self._places.get(token, []) for token in wanted), key=len)[:_MOST_PLACES]:
            start = max(0, place - width + 1)
            near = [index for index, token in enumerate(self._tokens[start : place + width], start) if token in wanted]
            for number, first in enumerate(near[:width]):
                window = near[number : bisect_left(near, first + width)]
                if {self._tokens[index] for index in window} == wanted:
                    return [self._span(first, window[-1] + 1)]
        return []

    @cached_property
    def stems(self) -> set[str]:
        return set(map(stem, filter(None, self._places)))

    @cached_property
    def _joined(self) -> tuple[str, list[int]]:
        return "".join(self._tokens), [0, *accumulate(map(len, self._tokens))]

    def _span(self, first: int, last: int) -> Span:
        return Span(self._spans[first][0], self._spans[last - 1][1])
