"""How a passage's headings stand to those of the other passages: its siblings, and its later editions."""

import re
from collections.abc import Iterator, Sequence
from weakref import WeakKeyDictionary

from corrigo.jobs.facts.surroundings import Surroundings, file_label, labels_of, passage_labels
from corrigo.sources.index import Index
from corrigo.values.calendar import CALENDAR_WORDS
from corrigo.values.words import terms, words

_EDITION = re.compile(r"(?<![\d.])(?:(?:19|20)\d\d(?:[- ]\d\d){0,2}|\d+(?:\.\d+)+|(?<=\b[vV])\d+)(?![\d.]*\d)")
_MOST_LABELS = 2000
"""More than this are the records of a data file, which its search tells apart."""

_outlines: "WeakKeyDictionary[Index, dict[int | None, list[str]]]" = WeakKeyDictionary()


def sibling_named(index: Index, number: int, claim: Surroundings) -> tuple[str, str] | None:
    """A label of the passage, and one in its place elsewhere that the claim names instead."""
    named = claim.naming_terms
    own = {term for label in passage_labels(index, number) for term in terms(label)}
    said = own | set(terms(index.passages[number].text))
    for label, sibling in _siblings(index, number):
        theirs, ours = set(terms(sibling)) - own, set(terms(label)) - set(terms(sibling))
        if theirs and theirs <= named and not theirs <= said and ours and not ours & claim.terms:
            return label, sibling
    return None


def later_edition(index: Index, number: int, claim: Surroundings) -> str | None:
    """A label like one of the passage's with a later year or version, unless the claim names the passage's own."""
    for label, sibling in _siblings(index, number):
        own, other = _EDITION.search(label), _EDITION.search(sibling)
        alike = own and other and _without_figures(label) == _without_figures(sibling)
        if own and other and alike and _order(other[0]) > _order(own[0]) and not set(terms(own[0])) <= claim.terms:
            return sibling
    return None


def _siblings(index: Index, number: int) -> Iterator[tuple[str, str]]:
    source, own = index.source_of(number), passage_labels(index, number)
    others = [label for label in (*_labels(index, source), *_labels(index, None)) if label not in own]
    return ((label, other) for label in reversed(own) for other in others)


def _labels(index: Index, source: int | None) -> Sequence[str]:
    """All labels in one source or, for None, the names and titles of all sources."""
    known = _outlines.setdefault(index, {})
    if source not in known:
        if source is None:
            found = [label for number in range(len(index.sources)) for label in _titles(index, number)]
        else:
            settings = {index.passages[number].setting for number in index.extent(source)}
            found = [label for setting in settings for label in (setting.title, *setting.headings, setting.speaker)]
        distinct = sorted(set(filter(None, found)))
        known[source] = distinct if len(distinct) <= _MOST_LABELS else []
    return known[source]


def _titles(index: Index, source: int) -> list[str]:
    opening = [index.passages[number].setting for number in index.extent(source)[:2]]
    return [file_label(index, source), *(label for setting in opening for label in labels_of(setting)[:1])]


def _without_figures(label: str) -> set[str]:
    return {word.lower() for word in words(label) if word.isalpha() and len(word) > 1} - set(CALENDAR_WORDS)


def _order(edition: str) -> list[int]:
    return [*map(int, re.findall(r"\d+", edition))]
