"""The values and names of a claim, each compared with what the evidence has in the same role."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from corrigo.core.records import Span
from corrigo.documents.statements import Statement
from corrigo.jobs.facts.evidence import Selection
from corrigo.jobs.facts.surroundings import antecedent
from corrigo.sources.index import Index
from corrigo.values import Quantity, Value, agrees, find_values, rivals
from corrigo.values.names import find_names, opens_sentence, same_name
from corrigo.values.words import Token, terms, tokens, words

_SEARCHED = 10


@dataclass(frozen=True)
class Counterpart:
    """A value or name in a passage."""

    passage: int
    at: Span
    text: str
    value: Value | None
    fit: float
    """From 0 to 1, how much the words around it are the words around the claim's own."""


@dataclass(frozen=True)
class Mention:
    """A value or name in the claim. Counterparts come best fit first."""

    at: Span
    value: Value | None
    backers: Sequence[Counterpart]
    rivals: Sequence[Counterpart]

    @property
    def backing(self) -> float:
        return self.backers[0].fit if self.backers else 0.0

    @property
    def rivalry(self) -> float:
        return self.rivals[0].fit if self.rivals else 0.0

    @property
    def figurative(self) -> bool:
        return isinstance(self.value, Quantity) and self.value.figurative


def mentions(claim: Statement, selection: Selection) -> list[Mention]:
    index = selection.sources
    numbers = list(dict.fromkeys([*selection.chosen, *selection.candidates[:_SEARCHED]]))
    texts = [index.passages[number].text for number in numbers]
    common = {word for text in (claim.text, *texts) for word in _lower_words(text)}
    own = _parts(claim.text, common, values=True)
    values = any(value for _, value in own)
    theirs = [
        (n, *part) for n, text in zip(numbers, texts, strict=True) if own for part in _parts(text, common, values)
    ]
    found = [_compare(claim, at, value, theirs, index) for at, value in own]
    return [m for m in found if m.value or m.backers or not _plain_opening(claim.text, m.at, selection)]


def _compare(
    claim: Statement, at: Span, value: Value | None, theirs: Sequence[tuple[int, Span, Value | None]], index: Index
) -> Mention:
    text, role = at.of(claim.text), Role(claim, at)
    backers: list[Counterpart] = []
    others: list[Counterpart] = []
    for number, place, given in theirs:
        passage = index.passages[number]
        written = place.of(passage.text)
        if value and given:
            backs, differs = agrees(value, given), rivals(value, given)
            # A record keeps its units in its keys, as in "price_usd: 249".
            differs |= passage.record and isinstance(value, Quantity) and isinstance(given, Quantity) and not given.unit
        else:
            backs = not value and not given and same_name(text, written)
            differs = not value and not given
        if backs or differs:
            fit = role.fit(passage.text, place, f"{passage.topic} {antecedent(index, number)}")
            # A unit is part of the role: a length answers "how tall", whatever the words around it.
            if isinstance(value, Quantity) and isinstance(given, Quantity) and value.unit and given.unit:
                fit += (0.25 if value.unit == given.unit else 0.1) * (1 - fit)
            (backers if backs else others).append(Counterpart(number, place, written, given, fit))
    return Mention(at, value, _ranked(backers), _ranked(others))


class Role:
    """The words around a place in the claim. Near ones say more about what belongs there."""

    def __init__(self, claim: Statement, at: Span) -> None:
        self.before, self.after = _around(tokens(claim.text), at)
        self.weights = _nearness((self.before, self.after), 0.35, dict.fromkeys(terms(claim.lead), 0.5))
        self.total = sum(self.weights.values()) or 1.0

    def fit(self, text: str, at: Span, topic: str = "") -> float:
        before, after, nearness = _surroundings(text, at, topic)
        shared = sum(weight * nearness.get(term, 0) for term, weight in self.weights.items()) / self.total
        return 0.75 * shared + 0.125 * (_run(self.before, before) + _run(self.after, after))


@lru_cache(maxsize=4096)
def _surroundings(text: str, at: Span, topic: str) -> tuple[list[Token], list[Token], dict[str, float]]:
    sides = _around(tokens(text), at)
    return *sides, _nearness(sides, 0.12, dict.fromkeys(terms(topic), 0.6))


def _nearness(sides: Sequence[Sequence[Token]], decay: float, weights: dict[str, float]) -> dict[str, float]:
    for side in sides:
        for distance, stem in enumerate([token.stem for token in side if token.is_term]):
            weights[stem] = max(weights.get(stem, 0), 1 / (1 + decay * distance))
    return weights


def _around(sequence: Sequence[Token], at: Span) -> tuple[list[Token], list[Token]]:
    """The tokens on each side, nearest first."""
    return [t for t in reversed(sequence) if t.at.end <= at.start], [t for t in sequence if t.at.start >= at.end]


def _run(ours: Sequence[Token], theirs: Sequence[Token]) -> float:
    """From 0 to 1, how far the two go on with the very same words."""
    if not ours or not theirs:
        return 0.5 * (not ours and not theirs)
    return 0 if ours[0].stem != theirs[0].stem else 1 if _stems(ours[1:2]) == _stems(theirs[1:2]) else 0.6


def _stems(sequence: Sequence[Token]) -> list[str]:
    return [token.stem for token in sequence]


def _parts(text: str, common: set[str], values: bool) -> list[tuple[Span, Value | None]]:
    found: list[tuple[Span, Value | None]] = [(value.at, value) for value in find_values(text)] if values else []
    names = [at for at in find_names(text, common) if not any(at.overlaps(other) for other, _ in found)]
    return [*found, *((at, None) for at in names)]


def _plain_opening(text: str, at: Span, selection: Selection) -> bool:
    """A lone capital at the start of a sentence is no sign of a name."""
    word = at.of(text)
    return opens_sentence(text, at.start) and word.istitle() and word.isalpha() and _unknown(word, selection)


def _unknown(word: str, selection: Selection) -> bool:
    return not all(map(selection.sources.occurs, terms(word)))


def _ranked(counterparts: list[Counterpart]) -> list[Counterpart]:
    return sorted(counterparts, key=lambda counterpart: -counterpart.fit)


@lru_cache(maxsize=4096)
def _lower_words(text: str) -> frozenset[str]:
    return frozenset(word for word in words(text) if word.islower())
