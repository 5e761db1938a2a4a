"""Answers with no chat model: the sentences of the sources that cover the question, or none."""

import re
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from corrigo.core.errors import ModelError
from corrigo.jobs.ask.research import weights
from corrigo.models.embeddings import embed
from corrigo.sources.index import Index
from corrigo.values import Quantity, find_values
from corrigo.values.names import find_names
from corrigo.values.words import stems, terms, tokens

_CANDIDATES = 30
_EMBEDDED = 12
_LOOK_BACK = 6
_MOST_SENTENCES = 4
_ENOUGH = 0.6
"""The share of what a question asks, by the rarity of its words, that an answer has to cover."""
_SYNONYM, _REWORDED = 0.56, 0.45
"""The least cosines of two words, and of two sentences, that mean the same."""

# These say what kind of answer is wanted, and no answer repeats them.
_ASKING = frozenset(
    stems(
        "tell explain describe give show list summarize summarise define please know need want find get many much "
        "mean happen like kind type sort work main key thing fact information detail overview exactly really "
        "year date day time name called person place located amount number total use"
    )
)
_PRONOUN = re.compile(r"\W*(?:he|she|it|they|his|her|its|their|this|these)\b", re.IGNORECASE)
_REFERS = re.compile(
    r"\b(?:he|she|it|they|his|her|its|their|we|our|you|your)\b"
    r"|^\W*(?:the|this) \w+ (?:is|was|are|were|has|\w+ed|\w+s)\b|^\W*\w+(?:ed|:) ",
    re.IGNORECASE,
)
_WHEN = re.compile(r"\b(?:after|before|during|every|each|since|until|when|once|daily|\w+day|noon|midnight)\b", re.I)
_KINDS: Sequence[tuple[re.Pattern[str], Callable[[str], Any]]] = (
    (
        re.compile(r"\bhow (?:many|much|tall|high|long|old|far|wide|deep|big|large|heavy|fast)\b", re.IGNORECASE),
        lambda text: (
            any(isinstance(value, Quantity) for value in find_values(text)) or re.search(r"\b(?:free|no)\b", text)
        ),
    ),
    (
        re.compile(r"^\W*when\b|\b(?:what|which) (?:year|date|day|time)\b", re.IGNORECASE),
        lambda text: find_values(text) or _WHEN.search(text),
    ),
)


@dataclass(frozen=True)
class _Question:
    subject: dict[str, float]
    """The terms of its names, which say what it is about, each with its rarity."""
    focus: dict[str, float]
    """Its other terms, which say what it wants to know."""
    spelled: dict[str, str]
    compound: bool


def best_sentences(question: str, index: Index) -> list[int]:
    """The passages that answer the question, the best first. Sharing its subject is not enough."""
    asked = _read(question, index)
    found = index.search(asked.subject | asked.focus, _CANDIDATES)
    near = [n for hit in found for n in (hit, hit + 1, hit + 2) if n in index.extent(index.source_of(hit))]
    kinds = [fits for pattern, fits in _KINDS if pattern.search(question)][:1]
    pool = [n for n in dict.fromkeys(near) if _can_answer(index, n, question)]

    def fitting(number: int) -> bool:
        return all(fits(index.passages[number].text) for fits in kinds)

    if chosen := _choose(asked, {n: _covered(asked, index, n, False) for n in pool}, fitting):
        return chosen
    # Meaning needs the embedding model, so it is tried only when the words themselves find nothing.
    try:
        covers = {n: _covered(asked, index, n, True) for n in pool[:_EMBEDDED]}
        return _choose(asked, covers, fitting) or _reworded(
            question, asked, index, {n: covers[n] for n in covers if fitting(n)}
        )
    except ModelError:
        return []


def as_text(numbers: Sequence[int], index: Index, question: str) -> str:
    """One passage after another. One that does not name its subject comes after the one that does."""
    asked = set(terms(question))
    shown = [n for number in numbers for n in (*_introduction(index, number, asked), number)]
    texts = (index.passages[number].text for number in shown)
    return " ".join(dict.fromkeys(text + "." * text[-1:].isalnum() for text in texts))


def _introduction(index: Index, number: int, asked: set[str]) -> list[int]:
    if asked & set(terms(index.passages[number].text)):
        return [number - 1] if _leans(index, number) else []
    earlier = range(number - 1, max(index.extent(index.source_of(number)).start, number - _LOOK_BACK) - 1, -1)
    return [n for n in earlier if asked & set(terms(index.passages[n].text))][:1]


def _reworded(question: str, asked: _Question, index: Index, covers: dict[int, dict[str, float]]) -> list[int]:
    """The passage that says in other words what the question asks.

    The words that the two share are masked first, or any sentence on the same subject would seem to answer it.
    """
    likeness = {
        number: float(_vector(_masked(question, cover)) @ _vector(_masked(index.passages[number].text, cover)))
        for number, cover in covers.items()
        if cover and asked.subject.keys() <= cover.keys() and len(asked.focus.keys() - cover.keys()) == 1
    }
    return [number for number in sorted(likeness, key=lambda n: -likeness[n])[:1] if likeness[number] >= _REWORDED]


def _masked(text: str, shared: Container[str]) -> str:
    for token in reversed(tokens(text)):
        if token.is_term and token.stem in shared:
            text = f"{text[: token.at.start]}\0{text[token.at.end :]}"
    return re.sub(r"(?i)(?:\bthe )?\0(?: \0)*", "it", text)


def _read(question: str, index: Index) -> _Question:
    every = weights(question, index)
    wanted = {term: weight for term, weight in every.items() if term not in _ASKING} or every
    names = [at for at in find_names(question) if at.start] if not question.istitle() else []
    named = {term for at in names for term in terms(at.of(question))}
    spelled = {token.stem: token.at.of(question).lower() for token in tokens(question)}
    subject = {term: weight for term, weight in wanted.items() if term in named}
    focus = {term: weight for term, weight in wanted.items() if term not in named}
    return _Question(subject, focus, spelled, bool(re.search(r"\b(?:and|or)\b|[?;].*\w", question[:2000])))


def _can_answer(index: Index, number: int, question: str) -> bool:
    text, after = index.passages[number].text, index.passages[number + 1 : number + 2]
    is_heading = text[-1:].isalnum() and any(one.topic.endswith(text) for one in after)
    return not (is_heading or text.endswith("?")) and bool(set(stems(text)) - set(stems(question)))


def _leans(index: Index, number: int) -> bool:
    return number - 1 in index.extent(index.source_of(number)) and bool(_PRONOUN.match(index.passages[number].text))


def _covered(asked: _Question, index: Index, number: int, synonyms: bool) -> dict[str, float]:
    """The terms of the question that a passage has: in its own words (1), or from its surroundings (less)."""
    passage, extent = index.passages[number], index.extent(index.source_of(number))
    before = index.passages[number - 1].text if number - 1 in extent else ""
    # A heading or a question above a passage is part of what it says.
    heading = f"{passage.topic} {before if before.endswith('?') else ''}"
    context = before if _leans(index, number) else ""
    nearby = [
        one.text
        for one in index.passages[max(extent.start, number - _LOOK_BACK) : number]
        if one.block == passage.block
    ]
    cover = {term: 0.6 for text in (*nearby, before) for term in terms(text) if term in asked.subject}
    cover |= dict.fromkeys(terms(context), 0.5) | dict.fromkeys(terms(heading), 0.8)
    said = terms(passage.text)
    hits = [term for term in asked.focus if term in said]
    # "Tickets cost 8 euros" has a subject of its own, and is no answer to what the thing in its heading cost.
    if not (
        passage.record or _REFERS.search(passage.text) or before.endswith("?") or len(hits) > 1 or said[:1] == hits
    ):
        cover = {}
    cover |= dict.fromkeys(said, 1.0)
    if synonyms and cover.keys() & {*asked.subject, *asked.focus}:
        own = [token.at.of(passage.text).lower() for token in tokens(passage.text) if token.is_term][:60]
        unknown = [term for term in asked.focus if term not in cover and not index.occurs(term, extent)]
        cover |= {term: 0.9 for term in unknown[:8] if _has_synonym(asked.spelled[term], own)}
    return {term: share for term, share in cover.items() if term in asked.subject or term in asked.focus}


def _has_synonym(word: str, others: Sequence[str]) -> bool:
    return word.isalpha() and any(_vector(word) @ _vector(other) >= _SYNONYM for other in others if other.isalpha())


_vector = lru_cache(maxsize=4096)(embed)


def _choose(asked: _Question, covers: dict[int, dict[str, float]], fits: Callable[[int], bool]) -> list[int]:
    def share(part: dict[str, float], cover: dict[str, float], *, graded: bool = False) -> float:
        had = sum(weight * (cover[term] if graded else 1) for term, weight in part.items() if term in cover)
        return had / sum(part.values()) if part else 1

    def merit(number: int) -> float:
        return 2 * share(asked.focus, covers[number], graded=True) + share(asked.subject, covers[number], graded=True)

    ranked = sorted((n for n in covers if share(asked.subject, covers[n]) >= _ENOUGH), key=merit, reverse=True)
    if whole := [n for n in ranked if share(asked.focus, covers[n]) >= _ENOUGH and fits(n)]:
        chosen = [n for n in whole if merit(n) >= merit(whole[0]) - (0.1 if asked.focus else 0.5)][
            : _MOST_SENTENCES - 1
        ]
    else:
        chosen = [n for n in ranked if fits(n)][:1]
    # A question may ask two things, and each may have its own sentence.
    cover = {term: value for number in chosen for term, value in covers[number].items()}
    for number in ranked if chosen and asked.compound else ():
        if len(chosen) < _MOST_SENTENCES and any(covers[number].get(t) == 1 and t not in cover for t in asked.focus):
            chosen.append(number)
            cover |= covers[number]
    return chosen if share(asked.focus, cover) >= _ENOUGH else []
