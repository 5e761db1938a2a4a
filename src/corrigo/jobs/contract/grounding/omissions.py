"""Notice what the input gives and the answer lacks: a row of a table or list, or the value of an empty field."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from corrigo.core.records import Span
from corrigo.jobs.contract.grounding.dates import days_in
from corrigo.jobs.contract.grounding.fields import Entry
from corrigo.jobs.contract.grounding.heads import IS_KEY, LEADS, PARTLY, Head, fit, key_words, names_of
from corrigo.jobs.contract.grounding.index import InputIndex
from corrigo.jobs.contract.grounding.labels import is_denied, keyed, labelled
from corrigo.jobs.contract.grounding.layout import Listing
from corrigo.jobs.contract.grounding.lookup import Result
from corrigo.jobs.contract.grounding.numbers import amounts_for
from corrigo.jobs.contract.grounding.rows import Row
from corrigo.jobs.contract.grounding.strings import texts_like
from corrigo.jobs.structured import Steps

_NOTHING = re.compile(r"\W*(?:(?:n/?a|none|nil|no|not|null|unknown|tb[dc]|nkd?a|pending)\b.*)?", re.I | re.DOTALL)
_SUM = re.compile(r"\W*(?:sub-? ?|grand )?total\b", re.IGNORECASE)
_MOST_MISSING = 20
_WORDS_OF_AN_ITEM = 4


class Omission(NamedTuple):
    steps: Steps
    message: str
    at: Span
    of_list: bool = False


class Taken:
    """The places where the answer's values stand."""

    def __init__(self, places: Sequence[Span]) -> None:
        self._places = sorted(places)

    def overlaps(self, at: Span) -> bool:
        after = bisect_left(self._places, Span(at.end, 0))
        return any(place.overlaps(at) for place in self._places[max(0, after - 5) : after])


def missing_rows(results: Sequence[Result], rows: dict[Steps, Row], index: InputIndex) -> Iterator[Omission]:
    items: dict[Steps, list[Span]] = defaultdict(list)
    for steps, row in rows.items():
        items[steps[:-1]] += row.places
    for entry, lookup in results:
        if entry.is_listed and lookup.found and not lookup.worked_out and not entry.field.is_written:
            items[entry.steps[:-1]] += lookup.found
    # A value that was not found may be the missing row in other words.
    unplaced = [entry for entry, lookup in results if not lookup.found and isinstance(entry.value, str)]
    unsure = {entry.steps[:-1] for entry in unplaced if entry.is_listed}
    unsure |= {entry.row[:-1] for entry in unplaced if entry.row and entry.row not in rows}
    # A value that stands in several places may be another field's in only one of them.
    taken = Taken(
        [at for _, lookup in results if len(lookup.found) == 1 and not lookup.worked_out for at in lookup.found]
    )
    for steps, places in items.items():
        own = Taken(places)
        in_series = _skipped_in_series(places, own, taken, index) if steps not in unsure else []
        yield from (Omission(steps, "lacks what the input also lists", at, of_list=True) for at in in_series)
        for listing in index.layout.listings if steps not in unsure else ():
            if listing.members and own.overlaps(Span(listing.members[0].start, listing.members[-1].end)):
                missing = _missing(listing, own, taken, index, of_objects=(*steps, 0) in rows)
                yield from (
                    Omission(steps, "lacks what the input also lists", at, of_list=True)
                    for at in missing[:_MOST_MISSING]
                )


def _skipped_in_series(places: Sequence[Span], own: Taken, taken: Taken, index: InputIndex) -> list[Span]:
    """In a sentence's "A, B and C": a short part between two that the answer has, or the last after two."""
    skipped = []
    for passage in dict.fromkeys(
        index.layout.passage(at) for at in places[:_MOST_MISSING] if not index.layout.cell(at)
    ):
        parts = index.layout.clauses(passage)
        has = [own.overlaps(at) for at in parts]
        for place, at in enumerate(parts[1:], 1):
            is_last = place == len(parts) - 1 > 1 and has[place - 2] and index.text.endswith("and", 0, at.start)
            is_between = place < len(parts) - 1 and has[place + 1]
            is_short = len(at.of(index.text).split()) <= _WORDS_OF_AN_ITEM
            if has[place - 1] and (is_between or is_last) and is_short and not (has[place] or taken.overlaps(at)):
                skipped.append(at)
    # An aside after each item, as in "Ann, the chair, Bo, the clerk", is no item.
    return skipped if len(skipped) == 1 else []


def _missing(listing: Listing, own: Taken, taken: Taken, index: InputIndex, *, of_objects: bool) -> list[Span]:
    """An answer that has less than half of a list is taken to have picked from it."""
    covered = sum(map(own.overlaps, listing.members))
    missing = [
        at
        for at in listing.members
        if not (own.overlaps(at) or taken.overlaps(at)) and not _SUM.match(at.of(index.text))
    ]
    # After a comma may come more of the same row.
    if covered < len(missing) or (listing.inline and of_objects and covered < 2):
        return []
    return [at for at in missing if not (listing.inline and is_denied([Span(at.start, at.start)], index))]


def empty_field(entry: Entry, row: Row | None, taken: Taken, index: InputIndex) -> Omission | None:
    """For a field that is null, empty or left out, and that the input heads."""
    if entry.row is not None:
        stated = labelled(entry, [cell.at for cell in row.cells], index) if row else []
    elif entry.value == [] or "array" in entry.field.shape.types:
        names = names_of(entry.field)
        listings = [one for one in index.layout.listings if fit(names, Head(key_words(one.heading))) >= IS_KEY]
        stated = [one.members[0] for one in listings if one.members]
    else:
        like = replace(entry, value="0") if _is_figure(entry) else entry
        stated = keyed(like, index, LEADS) + labelled(entry, candidates(entry, index), index, PARTLY)
    stated = [at for at in stated if not taken.overlaps(at) and not _NOTHING.fullmatch(at.of(index.text))]
    if stated and not is_denied(stated[:1], index):
        return Omission(entry.steps, "is empty, though the input gives a value for it", stated[0])
    # A field that the contract requires was asked for, and an empty text is no answer.
    if entry.value != "" or not entry.is_required or not entry.field.is_quoted:
        return None
    free = next((at for at in candidates(entry, index) if not taken.overlaps(at)), None)
    return Omission(entry.steps, "is empty, though the input may give it", free) if free else None


def candidates(entry: Entry, index: InputIndex) -> Sequence[Span]:
    """The input's values of the kind that the field takes."""
    field, form = entry.field, entry.field.shape.get("format")
    if form in ("date", "date-time") or "date" in field.nouns:
        return days_in(index)
    if field.shape.types & {"number", "integer"}:
        return amounts_for(field, index)
    if form == "email" or "email" in field.nouns:
        return texts_like("@", index)
    if {"number", "id", "code", "reference", "ref", "no", "sku"} & set(field.nouns[-1:]):
        return texts_like("0", index)
    return texts_like("Name", index) if field.is_quoted else []


def _is_figure(entry: Entry) -> bool:
    return bool(entry.field.shape.types & {"number", "integer"} or entry.field.shape.get("format"))
