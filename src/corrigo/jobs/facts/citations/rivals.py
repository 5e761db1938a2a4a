"""The sources that may back a claim better than those it cites, found by words alone."""

from collections.abc import Sequence
from typing import NamedTuple

from corrigo.sources.index import Scope
from corrigo.values.words import terms

_MOST = 3
_SEARCHED = 60
_PASSAGES = 3
_LEAST_SHARE = 0.25


class Rival(NamedTuple):
    scope: Scope
    lead: float
    """How much more of the claim it has than the cited sources, from -1 to 1. Rare words count for more."""


def rivals(claim: str, wholes: Sequence[Scope], cited: Sequence[Scope]) -> list[Rival]:
    """The best first."""
    held = max((_share(claim, scope) for scope in cited), default=0)
    taken = {(scope.index, number) for scope in cited for number in scope.among or ()}
    others = (Scope(w.index, (n,)) for w in wholes for n in _likely(claim, w) if (w.index, n) not in taken)
    shares = sorted(((_share(claim, scope), scope) for scope in others), key=lambda pair: -pair[0])
    return [Rival(scope, share - held) for share, scope in shares[:_MOST] if share >= _LEAST_SHARE]


def _likely(claim: str, whole: Scope) -> list[int]:
    index = whole.index
    found = index.search(index.weights(claim), _SEARCHED)
    return [*dict.fromkeys(map(index.source_of, found))][: 3 * _MOST]


def _share(claim: str, scope: Scope) -> float:
    index = scope.index
    weights = index.weights(claim)
    best = [index.passages[n] for n in index.search(weights, _PASSAGES * len(scope.among or ()), scope.among)]
    there = {term for passage in best for term in terms(f"{passage.topic} {passage.text}")}
    return sum(weight for term, weight in weights.items() if term in there) / (sum(weights.values()) or 1)
