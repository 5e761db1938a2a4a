"""A claim that gives an age or a number of years, where the sources give the dates."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, pairwise
from typing import NamedTuple

from corrigo.core.records import Span
from corrigo.documents.patterns import lazy
from corrigo.jobs.facts.evidence import Selection
from corrigo.jobs.facts.judges.figures.settled import Settled, admits, is_strict, words_left
from corrigo.jobs.facts.judges.figures.vocabulary import TIME, said
from corrigo.jobs.facts.surroundings import in_passage, passage_labels
from corrigo.sources.index import Index
from corrigo.values import Date, Quantity, find_values

_YEARS_IN = {"year": 1, "decade": 10, "century": 100}
_PASSAGES = 16
_AGE_BEFORE = lazy(r"\bage(?:d| of)? $", re.I)
_AGE = lazy(r"\b(?:old|older|younger|aged?|lived)\b", re.I)
_FROM_NOW = lazy(r"\bago\b|\b(?:is|are) [^,;]{0,30}\bold\b", re.I)
_BOUND = lazy(
    r"\b(?:(?P<under>before|prior to|younger than)|(?P<over>after|past|beyond|older than))"
    r"(?: (?:s?he|they|it|was|were|had|turn\w*|reach\w*|being|the|age|of))* $",
    re.I,
)
_MAY_BOUND = lazy(r"\b(?:before|prior|after|past|beyond|by|until|till|than|short|shy|reach\w*|turn\w*)\b", re.I)
_RANGE = lazy(r" ?(?:[-–—]|to|until|through) ?")
_OPEN_RANGE = lazy(r" ?(?:[-–—]|to) ?(?:the )?(?:present|date|now)\b", re.I)
_BIRTH = frozenset(said("born birth foaled"))
_DEATH = frozenset(said("died death dead lived passed away"))
# The words of one event. "Years active" answers how long someone worked.
_EVENTS = (
    _BIRTH,
    _DEATH,
    frozenset(said("married marry marriage spouse wife husband wed")),
    frozenset(said("founded formed established created introduced opened")),
    frozenset(said("active career began begin started start")),
)
_ACTIVE = frozenset(said("active career"))
_OF_A_SPAN = frozenset(said("old older younger age aged long span last lasted later apart time life"))


class _Event(NamedTuple):
    when: Date
    passage: int
    words: frozenset[str]
    until: Date | None = None
    """The end of a range."""


def spanned(text: str, evidence: Selection) -> Settled | None:
    claims = [value for value in find_values(text) if isinstance(value, Quantity) and _worth(text, value)]
    index = evidence.sources
    if (
        len(claims) != 1
        or _FROM_NOW.search(text)
        or any(_states(index.passages[number].text, claims[0]) for number in evidence.chosen)
    ):
        return None
    claimed, done = claims[0], [claims[0].at]
    if not claimed.hedge and _AGE.search(text) and (bound := _BOUND.search(text, 0, claimed.at.start)):
        claimed = replace(claimed, hedge="under" if bound["under"] else "over")
        done.append(Span(*bound.span()))
    events = [event for number in _near(evidence) for event in _events(index, number)]
    asked = frozenset(said(text)).difference(
        *(said(" ".join(passage_labels(index, event.passage))) for event in events)
    )
    asked = (asked - TIME).union(*(words for words in _EVENTS if asked & words))
    results = [(start, end, _years(start.when, end.when)) for start, end in _pairs(text, asked, events)]
    if not results:
        return None
    fitting = [one for one in results if any(_fits(text, claimed, years) for years in one[2])]
    start, end, years = (fitting or results)[0]
    is_far_off = not claimed.hedge and abs(float(claimed.amount) * _worth(text, claimed) - max(years)) > 2
    # Without a hedge the figure vouches for its dates. With one, only the words do.
    if len(results) > 1 and (claimed.hedge or not fitting):
        return None
    passages = [*dict.fromkeys([start.passage, end.passage])]
    known = _OF_A_SPAN.union(start.words, end.words, *(words for words in _EVENTS if words & (start.words | end.words)))
    left = words_left(text, done, known, passages, index)
    working = f"From {start.when.year} to {end.when.year} is {int(max(years))} in whole years."
    may_be_a_bound = _MAY_BOUND.search(text, 0, claimed.at.start)
    if not fitting and (left or may_be_a_bound or not is_far_off or not end.words & asked):
        return None
    return Settled(bool(fitting), claimed.at, working, passages, left)


def _worth(text: str, value: Quantity) -> int:
    """In years, or 0 if it is no age or span."""
    if value.ordinal or value.in_range or value.period:
        return 0
    if value.unit:
        return _YEARS_IN.get(value.unit.name, 0)
    return int(bool(_AGE_BEFORE.search(text, 0, value.at.start)))


def _states(text: str, claimed: Quantity) -> bool:
    return any(isinstance(value, Quantity) and value.amount == claimed.amount for value in find_values(text))


def _fits(text: str, claimed: Quantity, years: float) -> bool:
    worth = _worth(text, claimed)
    if claimed.hedge:
        return admits(claimed, years, worth) and not (is_strict(text, claimed) and years == claimed.amount * worth)
    # An age is cut to whole years, and "two decades" is a round figure.
    return 0 <= years - float(claimed.amount) * worth < 1 or abs(years / worth - float(claimed.amount)) < 0.2


def _near(evidence: Selection) -> list[int]:
    """The other fields of a record count too: a claim about an age seldom has the word "born"."""
    index, first = evidence.sources, evidence.chosen[0]
    extent, block = index.extent(index.source_of(first)), index.passages[first].block
    around = range(max(first - _PASSAGES, extent.start), min(first + _PASSAGES, extent.stop)) if evidence.scope else ()
    return [*dict.fromkeys([*evidence.chosen, *(number for number in around if index.passages[number].block == block)])]


def _events(index: Index, number: int) -> Iterator[_Event]:
    passage = index.passages[number]
    text, seen = passage.text, set()
    dates = [value for value in find_values(text) if isinstance(value, Date) and value.year and not value.decade]
    for one, following in pairwise([*dates, None]):
        assert one
        if one.year in seen:
            continue
        seen.add(one.year)
        is_field = passage.record and not passage.cells
        words = frozenset(
            said(text.partition(": ")[0] if is_field else in_passage(index, number, one.at).clause.of(text))
        )
        until = _written(index, number) if _OPEN_RANGE.match(text, one.at.end) else None
        if following and _RANGE.fullmatch(text, one.at.end, following.at.start):
            until = following
            seen.add(following.year)
        yield _Event(one, number, words, until)


def _written(index: Index, number: int) -> Date | None:
    """What "the present" means in a source. If it is not dated, that cannot be told."""
    values = find_values(index.passages[number].setting.date)
    return next((value for value in values if isinstance(value, Date) and value.year), None)


def _pairs(text: str, asked: frozenset[str], events: list[_Event]) -> Iterator[tuple[_Event, _Event]]:
    """The starts and ends that the claim's words point to."""
    named = [event for event in events if event.words & asked]
    births = [event for event in events if event.words & _BIRTH]
    if _AGE.search(text):
        later = [event for event in named if event not in births]
        if births:
            yield from ((births[0], event) for event in later if (event.when.year or 0) > (births[0].when.year or 0))
        return
    ranges = [event for event in events if event.until and (event in named or event.words & _ACTIVE)]
    if (
        len(ranges) == 1
        and sum(event.passage == ranges[0].passage for event in events) == 1
        and (until := ranges[0].until)
    ):
        yield ranges[0], ranges[0]._replace(when=until)
    # "Opened in 1961 and closed in 1999" tells of one thing.
    for one, other in pairwise(events):
        is_alone = sum(event.passage == one.passage for event in events) == 2
        if one.passage == other.passage and is_alone and one in named and other not in named and not ranges:
            yield one, other
    for one, other in combinations(sorted(named, key=lambda event: event.when.year or 0), 2):
        if not ranges and one.words & asked - other.words and other.words & asked - one.words:
            yield one, other


def _years(start: Date, end: Date) -> list[float]:
    """Where a month is missing, it may be a year less."""
    whole = (end.year or 0) - (start.year or 0)
    if not (start.month and end.month):
        return [whole] if not (start.month or end.month) else [whole, whole - 1]
    return [
        whole + (end.month - start.month) / 12 + ((end.day or 0) - (start.day or 0)) / 365 * bool(start.day and end.day)
    ]
