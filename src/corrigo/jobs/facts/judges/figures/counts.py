"""A claim that counts the items of a list or the rows of a table."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import takewhile
from typing import NamedTuple

from corrigo.documents.patterns import lazy
from corrigo.jobs.facts.evidence import Selection
from corrigo.jobs.facts.judges.figures.settled import Settled, admits, is_strict, words_left
from corrigo.jobs.facts.judges.figures.vocabulary import BETTER, DIRECTIONS, TOTAL, said
from corrigo.sources.index import Index
from corrigo.values import Quantity, find_values
from corrigo.values.spelling import respell
from corrigo.values.words import STOP, terms, words

_LONGEST_LIST = 200
_NOUN_WORDS = 3
_COUNTING = frozenset(said("different separate distinct various unique individual least exactly single main"))
_PARTIAL = lazy(r"\b(?:includ\w+|such as|among|examples?|selected|top|some|notable|others|etc)\b", re.I)
_PREPOSITION = lazy(r"\b(?:under|over|above|below) $", re.I)
"""It may be no bound: "recorded under four labels", "spread over three sites"."""
_BRACKETED = lazy(r"\([^()]*\)")
_LONGEST_KEY = 40
_MAY_BE_CUT = 300
"""A field of this many characters may go on in the next passage."""


class _List(NamedTuple):
    name: str
    passages: list[int]
    length: int
    is_whole: bool


def counted(text: str, evidence: Selection) -> Settled | None:
    counts = [value for value in find_values(text) if isinstance(value, Quantity) and _may_count(text, value)]
    # "Three regions grew" counts only some of the rows.
    if len(counts) != 1 or not (BETTER | DIRECTIONS.keys()).isdisjoint(said(text)):
        return None
    claimed, index = counts[0], evidence.sources
    phrase = re.split(r"[,;.(]", text[claimed.at.end :])[0]
    nouns = said(
        " ".join(takewhile(lambda word: word.lower() not in STOP or word == "other", words(phrase)[:_NOUN_WORDS]))
    )
    if not nouns or any(_gives_a_count(index.passages[number].text, nouns[-1]) for number in evidence.chosen):
        return None
    lists = (one for number in evidence.chosen for one in _lists(index, number))
    if not (found := next((one for one in lists if nouns[-1] in said(one.name)), None)):
        return None
    if claimed.amount == found.length and _PREPOSITION.search(text, 0, claimed.at.start):
        return None
    holds = admits(claimed, found.length) and not (is_strict(text, claimed) and claimed.amount == found.length)
    left = words_left(text, [claimed.at], {*said(found.name), *_COUNTING}, found.passages[:1], index)
    # With words of its own, the claim may count only some of them.
    may_be_some = bool(left) and found.length > claimed.amount
    if not holds and (may_be_some or not found.is_whole):
        return None
    right = replace(claimed, amount=Decimal(found.length), hedge=None)
    instead = next((new for _, new in respell(claimed, text, right, text)), None)
    working = f'The source lists {found.length} under "{found.name.rstrip(":")}".'
    return Settled(holds, claimed.at, working, found.passages, left, instead, sure=not left)


def _may_count(text: str, value: Quantity) -> bool:
    is_phrase = value.figurative and not value.hedge and not text[: value.at.start].endswith(("only ", "just "))
    is_whole = value.step == 1 and 0 < value.amount <= _LONGEST_LIST
    return is_whole and not (value.unit or value.ordinal or value.in_range or value.relative or is_phrase)


def _gives_a_count(text: str, noun: str) -> bool:
    """As "12 members" and "Members: 12" do."""
    for value in find_values(text):
        if isinstance(value, Quantity) and not value.ordinal:
            after, before = said(text[value.at.end :])[:_NOUN_WORDS], text[: value.at.start]
            if noun in after or (before.endswith(": ") and noun in said(before)):
                return True
    return False


def _lists(index: Index, number: int) -> Iterator[_List]:
    passage = index.passages[number]
    key, colon, value = passage.text.partition(": ")
    if cells := [*passage.cells]:
        rows = _run(index, number)
        rows = [
            n for n in rows if index.passages[n].cells and TOTAL not in terms(index.passages[n].text.partition(";")[0])
        ]
        if len(rows) > 1 and len(cells) > 1:
            yield _List(" ".join(cells[0].column_heads), rows, len({index.passages[n].block for n in rows}), False)
    elif passage.record and colon and len(key) < _LONGEST_KEY and len(passage.text) < _MAY_BE_CUT:
        value = _BRACKETED.sub("", value)
        # A comma may also part a town from its country.
        items = [item for item in value.split(";" if ";" in value else ",") if item.strip()]
        yield _List(key, [number], len(items), ";" in value and not _PARTIAL.search(passage.text))
    first = number + 1 if passage.text.endswith(":") and number + 1 < len(index.passages) else number
    if (lead := index.passages[first].setting.lead_in).endswith(":") and not index.passages[first].cells:
        items_of = _run(index, first)
        yield _List(lead, items_of, len({index.passages[n].block for n in items_of}), not _PARTIAL.search(lead))


def _run(index: Index, number: int) -> list[int]:
    """The passages around this one that have its setting, across any list within the list. None for a long run."""
    setting, extent = index.passages[number].setting, index.extent(index.source_of(number))
    found = [number]
    for step in (-1, 1):
        for other in range(number + step, number + step * _LONGEST_LIST, step):
            theirs = index.passages[other].setting if other in extent else None
            if not theirs or theirs.headings != setting.headings or (setting.lead_in and not theirs.lead_in):
                break
            found += [other] if theirs == setting else []
        else:
            return []
    return sorted(found)
