"""A value as a sentence about its field, and the part of the input that it is read against."""

import re
from collections.abc import Sequence

from corrigo.core.records import Span
from corrigo.jobs.contract.grounding.fields import Entry
from corrigo.jobs.contract.grounding.index import InputIndex
from corrigo.jobs.contract.grounding.rows import Row
from corrigo.jobs.structured import words_of
from corrigo.values.words import terms

# Less evidence, better chosen, reads better and costs less. A value without a place may be anywhere, and needs more.
_WORDS_AROUND, _WORDS_WITHOUT_PLACE = 110, 250
_AUXILIARIES = {"is": "It is", "was": "It was", "has": "It has", "can": "It can", "needs": "It needs"}
_MOST_PLACES = 3
# The model reads "denies fever" as a report of fever.
_DENIES = re.compile(r"\bdenies(?: any)?\b(?! (?:that|the|having|\w+ing)\b)", re.IGNORECASE)


def statement(entry: Entry, value: str, row: Row | None, *, is_rate: bool = False) -> str:
    """ "The dose of metformin is 500 mg." `value` is in the input's own words, so that nothing need be converted."""
    field = entry.field
    if row and entry is row.name:
        return f"The {' '.join(words_of(field.owner)) or 'items'} include {value}."
    words = field.words if field.period and not is_rate else field.subject
    if row:
        subject = f"{' '.join(words)} of {row.index.written(row.places[0])}"
    else:
        subject = " ".join([*words_of(field.owner), *words]) or "answer"
    return f"The {subject} {'include' if entry.is_listed else 'is'} {value}."


def statement_at(entry: Entry, at: Span, row: Row | None, index: InputIndex) -> str:
    """With the value at this place. A rate keeps its own period, which need not be the field's."""
    rates = index.kept("rates", lambda: {one.at: one.phrase for one in index.quantities if one.period})
    return statement(entry, index.written(rates.get(at) or at), row, is_rate=at in rates)


def assertion(entry: Entry, row: Row | None) -> str:
    """What a field says if it is true: "Pets allowed.", "It is paid."."""
    words = entry.field.words or ["true"]
    subject = row.index.written(row.places[0]) if row else " ".join(words_of(entry.field.owner))
    if subject:
        return f"{subject} {' '.join(words)}.".capitalize()
    return " ".join([_AUXILIARIES.get(words[0], words[0].capitalize()), *words[1:]]) + "."


def evidence(places: Sequence[Span], topic: str, index: InputIndex) -> list[int]:
    """The numbers of the passages to read: those of the places, those about the topic, and then their neighbours."""
    layout = index.layout
    chosen = dict.fromkeys(layout.passage_number(at) for at in places)
    wanted = {*terms(topic)}
    on_topic = sorted({number for term in wanted for number in _passages_by_term(index).get(term, ())[:50]})
    on_topic.sort(key=lambda number: -len(wanted.intersection(terms(layout.passages[number].text))))
    first = next(iter(chosen), on_topic[0] if on_topic else 0)
    # The opening says whose document it is.
    nearby = [
        0,
        *sorted(range(max(0, first - 30), min(len(layout.passages), first + 30)), key=lambda n: abs(n - first)),
    ]
    room = _WORDS_AROUND if places else _WORDS_WITHOUT_PLACE
    room -= sum(_length(number, index) for number in chosen)
    for number in (*on_topic[:_MOST_PLACES], *nearby):
        if number not in chosen and (_length(number, index) <= room or not chosen):
            chosen[number] = None
            room -= _length(number, index)
    return sorted(chosen)


def premise(numbers: Sequence[int], index: InputIndex) -> str:
    """Each passage with the headings and the lead-in that it stands under."""
    parts: dict[str, None] = {}
    for passage in (index.layout.passages[number] for number in numbers):
        setting = passage.setting
        leads = [*setting.headings[-1:], setting.lead_in] if setting.lead_in.endswith(":") else setting.headings[-1:]
        for text in (*leads, passage.text):
            parts[text if text[-1:] in ".!?:," else f"{text}."] = None
    return _DENIES.sub("reports no", " ".join(parts))


def _length(number: int, index: InputIndex) -> int:
    return index.layout.passages[number].text.count(" ") + 1


def _passages_by_term(index: InputIndex) -> dict[str, list[int]]:
    def build() -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for number, passage in enumerate(index.layout.passages):
            for term in set(terms(passage.text)):
                found.setdefault(term, []).append(number)
        return found

    return index.kept("passages by term", build)
