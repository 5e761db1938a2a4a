"""A claim that gives an age or a number of years, where the sources give the dates."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, pairwise
from typing import NamedTuple

from corrigo.core.records import Span
from corrigo.documents.patterns import lazy
from corrigo.jobs.facts.evidence import Selection
from corrigo.jobs.facts.judges.figures.settled import (
    Settled,
    admits,
    fields_near,
    fields_of,
    is_strict,
    with_articles,
    words_left,
)
from corrigo.jobs.facts.judges.figures.vocabulary import TIME, said
from corrigo.jobs.facts.surroundings import in_passage, passage_labels
from corrigo.sources.index import Index
from corrigo.values import Date, Quantity, find_values
from corrigo.values.units import UNITS

_YEARS_IN = {"month": 1 / 12, "year": 1, "decade": 10, "century": 100}
_SLACK = 0.9
"""Of a year, or of a month. Dates are cut to whole ones."""
_AGED = lazy(r"\(age (\d{1,3})\)")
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
    claims = [value for value in with_articles(text) if _worth(text, value)]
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
    events = [event for number in fields_near(evidence) for event in _events(index, number)]
    asked = _asked(text, events, index)
    results = [(start, end, _years(start.when, end.when)) for start, end in _pairs(text, asked, events)]
    if not results:
        return None
    fitting = [one for one in results if any(_fits(text, claimed, years) for years in one[2])]
    start, end, years = (fitting or results)[0]
    worth = _worth(text, claimed)
    if worth < 1 and not (start.when.month and end.when.month):
        return None
    off = min(abs(float(claimed.amount) * worth - one) for one in years)
    is_bound = claimed.hedge in ("over", "under")
    step = _YEARS_IN["month"] if start.when.month and end.when.month else 1
    is_far_off = off > _SLACK * step if is_bound else not claimed.hedge and off > 2 * min(worth, 1)
    # Without a hedge the figure vouches for its dates. With one, only the words do.
    if len(results) > 1 and (claimed.hedge or not fitting):
        return None
    passages = [*dict.fromkeys([start.passage, end.passage])]
    known = _OF_A_SPAN.union(start.words, end.words, *(words for words in _EVENTS if words & (start.words | end.words)))
    left = words_left(text, done, known, passages, index)
    working = f"From {start.when.year} to {end.when.year} is {int(max(years))} in whole years."
    if worth < 1:
        working = f"That is {round(years[0] * 12)} months."
    may_be_a_bound = not is_bound and _MAY_BOUND.search(text, 0, claimed.at.start)
    if not fitting and (may_be_a_bound or not is_far_off):
        return None
    return Settled(bool(fitting), claimed.at, working, passages, left, sure=not left and bool(end.words & asked))


def _asked(text: str, events: list[_Event], index: Index) -> frozenset[str]:
    """The words that may name an event, with the others for that event."""
    asked = frozenset(said(text)).difference(*(said(" ".join(passage_labels(index, one.passage))) for one in events))
    return (asked - TIME).union(*(words for words in _EVENTS if asked & words))


def _worth(text: str, value: Quantity) -> float:
    """In years, or 0 if it is no age or span."""
    if value.ordinal or value.in_range or value.period:
        return 0
    if value.unit:
        return _YEARS_IN.get(value.unit.name, 0)
    return int(bool(_AGE_BEFORE.search(text, 0, value.at.start)))


def _states(text: str, claimed: Quantity) -> bool:
    return any(
        isinstance(one, Quantity) and one.amount == claimed.amount and one.unit in (None, claimed.unit, UNITS["year"])
        for one in find_values(text)
    )


def _fits(text: str, claimed: Quantity, years: float) -> bool:
    worth = _worth(text, claimed)
    if claimed.hedge:
        is_just_that = years == float(claimed.amount) * worth
        return admits(claimed, years, worth) and not (is_strict(text, claimed) and is_just_that)
    # An age is cut to whole years, and "two decades" is a round figure.
    return (
        0 <= years - float(claimed.amount) * worth < min(worth, 1) or abs(years / worth - float(claimed.amount)) < 0.2
    )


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
    if dated := _first_date(index.passages[number].setting.date):
        return dated
    # "Born 1969 (age 48)" says when its record was written.
    for text in (index.passages[one].text for one in fields_of(index, number)):
        if (age := _AGED.search(text)) and (born := _first_date(text)):
            return Date(born.at, (born.year or 0) + int(age[1]) + 1)
    return None


def _first_date(text: str) -> Date | None:
    return next((value for value in find_values(text) if isinstance(value, Date) and value.year), None)


def _pairs(text: str, asked: frozenset[str], events: list[_Event]) -> Iterator[tuple[_Event, _Event]]:
    """The starts and ends that the claim's words point to."""
    named = [event for event in events if event.words & asked]
    births = [event for event in events if event.words & _BIRTH]
    if _AGE.search(text):
        later = [event for event in named if event not in births]
        if births:
            yield from ((births[0], event) for event in later if (event.when.year or 0) > (births[0].when.year or 0))
        return
    is_of_a_career = not any(asked & words for words in _EVENTS if not words & _ACTIVE)
    ranges = [one for one in named if one.until]
    ranges = ranges or [one for one in events if one.until and is_of_a_career and one.words & _ACTIVE]
    if (
        len(ranges) == 1
        and sum(event.passage == ranges[0].passage for event in events) == 1
        and (until := ranges[0].until)
    ):
        yield ranges[0], ranges[0]._replace(when=until)
    # "Opened in 1961 and closed in 1999" tells of one thing.
    for one, other in pairwise(events):
        is_alone = sum(event.passage == one.passage for event in events) == 2
        if (
            one.passage == other.passage
            and is_alone
            and one in named
            and other.words & asked <= one.words
            and not ranges
        ):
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
