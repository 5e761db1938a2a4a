"""Notice two fields that rest on the same words, as a title that takes in its authors does, or are out of order."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations

from corrigo.jobs.contract.grounding.arithmetic import as_number
from corrigo.jobs.contract.grounding.fields import Entry
from corrigo.jobs.contract.grounding.lookup import Lookup, Result
from corrigo.jobs.structured import label_of

_WHOLES = {"address", "location", "venue", "full", "email", "url", "website", "subject", "quote", "text", "line", "id"}
_PARTS = {
    "first",
    "last",
    "given",
    "family",
    "surname",
    "year",
    "month",
    "country",
    "currency",
    "city",
    "brand",
    "unit",
}
_ENDS = {"min": "max", "minimum": "maximum", "low": "high", "start": "end", "from": "to", "in": "out", "issue": "due"}
_DAY = re.compile(r"\d{4}-\d\d")
_MOST_FIELDS = 30


def overlaps(found: Sequence[Result]) -> Iterator[Result]:
    """New verdicts for the fields of one object whose words another field has taken."""
    found = found[:_MOST_FIELDS]
    for (a, of_a), (b, of_b) in permutations(found, 2):
        if of_a.question == "misplaced" or not _covers(of_a, of_b) or _are_akin(a, b):
            continue
        other, is_text = label_of(b.steps), isinstance(a.value, str) and not of_a.others
        if a.value == b.value:
            # A total may well equal its subtotal, unless the input has another amount that no field took.
            taken = {at for _, lookup in found for at in lookup.found}
            once = len(of_a.found) == 1 and len(a.steps) == len(b.steps) and str(a.steps) > str(b.steps)
            if once and (is_text or not taken.issuperset(of_a.others)):
                yield (
                    a,
                    replace(of_a, doubt=f"is the same as {other}, and the input has it only once", question="untied"),
                )
        elif is_text and of_a.found != of_b.found and not _is_part(b, a):
            yield a, replace(of_a, doubt=f"takes in the words that give {other}")
        elif not isinstance(a.value, str) and b.field.is_quoted and as_number(b.value) == as_number(a.value):
            yield b, replace(of_b, fault=f"is the input's number for {label_of(a.steps)}; give this field's own value")


def out_of_order(found: Sequence[Result]) -> Iterator[Result]:
    """Doubts about a `start_date` after its `end_date`, or a `salary_min` above its `salary_max`."""
    by_words = {tuple(entry.field.words): (entry, lookup) for entry, lookup in found[:_MOST_FIELDS]}
    for words, (first, lookup) in by_words.items():
        other = tuple(_ENDS.get(word, word) for word in words)
        if (
            other != words
            and other in by_words
            and not lookup.fault
            and _is_after(first.value, by_words[other][0].value)
        ):
            last = by_words[other][0]
            doubt = f"is past {label_of(last.steps)}; have the two changed places?"
            yield first, replace(lookup, doubt=doubt, question=None, see=lookup.found[:1])


def _is_after(a: object, b: object) -> bool:
    if isinstance(a, str) and isinstance(b, str):
        return bool(_DAY.match(a) and _DAY.match(b)) and a[:10] > b[:10]
    return isinstance(a, int | float) and isinstance(b, int | float) and a > b


def _covers(outer: Lookup, inner: Lookup) -> bool:
    """Whether the inner value stands nowhere in the input but within the outer one."""
    if len(outer.found) == 1 == len(inner.found):
        return outer.found[0].contains(inner.found[0])
    return all(any(place.contains(at) for place in outer.found) for at in inner.found)


def _are_akin(a: Entry, b: Entry) -> bool:
    """Items of one list, or fields like `product` and `product_name`."""
    return set(a.field.nouns) <= set(b.field.nouns) or set(b.field.nouns) <= set(a.field.nouns)


def _is_part(part: Entry, whole: Entry) -> bool:
    return not (_PARTS.isdisjoint(part.field.nouns) and _WHOLES.isdisjoint(whole.field.nouns))
