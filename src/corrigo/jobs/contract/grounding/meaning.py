"""The entailment model reads what the rules leave open. Alone it raises doubts; a fault takes a second sign."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from corrigo.core.records import Span
from corrigo.documents.classifier import is_common_word
from corrigo.jobs.contract.grounding.choices import is_choice
from corrigo.jobs.contract.grounding.fields import Entry
from corrigo.jobs.contract.grounding.heads import LEADS, names_of
from corrigo.jobs.contract.grounding.index import InputIndex
from corrigo.jobs.contract.grounding.labels import fit_at, is_anothers, is_denied, may_be_denied
from corrigo.jobs.contract.grounding.layout import APART
from corrigo.jobs.contract.grounding.lookup import Lookup, Result
from corrigo.jobs.contract.grounding.omissions import Omission, Taken, candidates
from corrigo.jobs.contract.grounding.rows import Row
from corrigo.jobs.contract.grounding.statements import assertion, evidence, premise, statement, statement_at
from corrigo.jobs.contract.grounding.strings import places_of, texts_like
from corrigo.jobs.structured import label_of, shown, words_of
from corrigo.models.nli import model
from corrigo.models.nli.convert import PUBLISHED
from corrigo.values import find_values
from corrigo.values.words import terms

# The model's own probabilities. They crowd at the ends, so little turns on the exact figures.
_UNLIKELY, _LIKELY, _SURE, _CERTAIN = 0.2, 0.5, 0.8, 0.95
_MARGIN = 0.4
_MOST_RIVALS = 4
_MOST_OPTIONS = 6
_LONGEST_VALUE = 200
_SHORT_WORD = re.compile(r"\b[A-Za-z]{2,4}\b")


class Chances(NamedTuple):
    said: float
    """That the input says so."""
    denied: float
    """That it says otherwise."""


@dataclass(frozen=True)
class Reader:
    """Its methods block, and may be called from many threads."""

    index: InputIndex
    taken: Taken

    def weigh(self, entry: Entry, lookup: Lookup, row: Row | None) -> Lookup:
        try:
            if isinstance(entry.value, bool):
                return self._flag(entry, lookup, row)
            if is_choice(entry):
                return self._option(entry, lookup, row)
            return self._placed(entry, lookup, row) if lookup.found else self._absent(entry, lookup, row)
        except model.TooLong:
            return lookup

    def omission(self, entry: Entry) -> Omission | None:
        """For an empty field that nothing heads: a value that no field took, and that the input gives as this one."""
        free = [at for at in candidates(entry, self.index)[:200] if not self.taken.overlaps(at)]
        topic = {*terms(" ".join(entry.field.words))}
        for at in free[:_MOST_RIVALS]:
            is_on_topic = not topic.isdisjoint(terms(self.index.layout.passage(at).of(self.index.text)))
            sentence = statement(entry, self.index.written(at), None)
            if is_on_topic and self._read(evidence([at], sentence, self.index), sentence).said >= _CERTAIN:
                return Omission(entry.steps, "is empty, though the input gives a value for it", at)
        return None

    def is_left_out_rightly(self, omission: Omission) -> bool:
        """The input may list more than the field asks for: somebody who was invited, and cannot come."""
        cell = self.index.layout.cell(omission.at)
        if not omission.of_list or (cell and cell.row is not None):
            return False
        name = next((step for step in reversed(omission.steps) if isinstance(step, str)), "items")
        sentence = f"The {' '.join(words_of(name))} include {self.index.written(omission.at)[:_LONGEST_VALUE]}."
        return self._read(evidence([omission.at], sentence, self.index), sentence).denied >= _SURE

    def _placed(self, entry: Entry, lookup: Lookup, row: Row | None) -> Lookup:
        index, here = self.index, lookup.found[0]
        rivals = self._rivals(entry, lookup, row)
        places = [*lookup.found[:3], *(row.places[:2] if row else ()), *rivals]
        passages = evidence(places, _topic(entry), index)
        is_tied = row is not None and entry is not row.name and row.distance(here) < APART and not lookup.question
        if row and is_tied:
            # What another sentence says of the row may hold too: the dose until now, and the dose from now on.
            name = min(row.places, key=lambda at: abs(at.start - here.start))
            passages = sorted({index.layout.passage_number(at) for at in (name, here)})
            rivals = [at for at in rivals if index.layout.passage_number(at) in passages]
        own = self._read(passages, statement_at(entry, here, row, index))
        if own.said >= _SURE and lookup.question != "misplaced":
            return _confirmed(lookup)
        chances = {at: self._read(passages, statement_at(entry, at, row, index)).said for at in rivals}
        best = max(chances, key=chances.__getitem__, default=None)
        rival = chances[best] if best else 0
        if rivals and own.said >= _LIKELY and own.said - rival >= _MARGIN:
            return _confirmed(lookup)
        is_opposed = own.said < _SURE if lookup.question == "misplaced" else own.denied >= _LIKELY
        if is_opposed and may_be_denied(entry) and is_denied(lookup.found, index):
            return replace(lookup, fault=f"the input denies {index.quote(here)}", see=[here])
        message = f"the input does not give {index.quote(here)} for this field"
        if best and rival >= _SURE and rival - own.said >= _MARGIN:
            if own.said >= _UNLIKELY and self.taken.overlaps(best):
                return lookup
            if own.said >= _UNLIKELY:
                return replace(lookup, doubt=lookup.doubt or message, see=[here, best])
            if lookup.question == "misplaced":
                return replace(lookup, fault=lookup.doubt, see=[here, best], preferred=best)
            return replace(lookup, doubt=message, see=[here, best], preferred=best)
        if lookup.question == "untied" and rivals and rival <= max(own.said, _UNLIKELY):
            lookup = replace(lookup, doubt=None, question=None)
        # With no better value in sight, the model must not overrule a heading or a row.
        is_member = entry.is_listed or (row is not None and entry is row.name)
        is_loose = not (is_tied or lookup.worked_out or lookup.doubt) and (is_member or not fit_at(entry, here, index))
        # The sentence for either end of "3-6 March" has the whole range.
        is_range = here in index.kept("ranges", lambda: {one.range_at for one in index.dates})
        if is_loose and not is_range and own.denied >= (_SURE if is_member else _CERTAIN):
            return replace(lookup, doubt=message, see=[here])
        return lookup

    def _rivals(self, entry: Entry, lookup: Lookup, row: Row | None) -> list[Span]:
        """The other values of the same kind that are likeliest to be the field's."""
        index, here = self.index, lookup.found[0]
        if entry.is_listed or (row and entry is row.name):
            return []
        others = lookup.others
        if not others and isinstance(entry.value, str) and not row:
            others = texts_like(index.written(here), index)
        unit, seen = index.units.get(here), {index.written(at).lower() for at in lookup.found}
        others = sorted(others, key=lambda at: abs(at.start - here.start))[:200]
        others = [
            at for at in others if not unit or not (other := index.units.get(at)) or other.measures == unit.measures
        ]
        if fit_at(entry, here, index) >= LEADS:
            others = [at for at in others if not is_anothers(entry, at, index)]
        others.sort(key=lambda at: (-fit_at(entry, at, index), bool(unit) != bool(index.units.get(at))))
        rivals = []
        for at in (*lookup.see[1:], *others):
            written = index.written(at).lower()
            if (
                not any(map(at.overlaps, lookup.found))
                and not any(written in one or one in written for one in seen if not one[0].isdigit())
                and written not in seen
                and len(written) <= _LONGEST_VALUE
            ):
                seen.add(written)
                rivals.append(at)
            if len(rivals) == _MOST_RIVALS:
                break
        return rivals

    def _absent(self, entry: Entry, lookup: Lookup, row: Row | None) -> Lookup:
        index, field, text = self.index, entry.field, str(entry.value)
        passages = evidence(row.places[:2] if row else (), f"{_topic(entry)} {text}", index)
        own = self._read(passages, statement(entry, text, row))
        nearest = self._nearest(passages, f"{_topic(entry)} {text}", row)
        if lookup.fault:
            return self._renamed(entry, lookup, own, nearest, self._all_of(passages))
        if own.said >= _SURE:
            return replace(_confirmed(lookup), found=nearest or self._all_of(passages))
        if row and self._short_forms([index.layout.clause(at) for at in row.places]):
            return Lookup(unchecked="It may spell out a short form in the input.")
        # "afib" has only letters of "atrial fibrillation", and in their order.
        read = [Span(one.start, one.end) for one in map(index.layout.passages.__getitem__, passages)]
        shorthand = any(re.match(".*?".join(short), text[:_LONGEST_VALUE].lower()) for short in self._short_forms(read))
        is_own = field.is_written or field.is_inferred or field.may_be_written
        shared = index.phrases.stems.intersection(terms(text))
        if own.denied >= _CERTAIN and not field.is_opinion:
            message = f"the input does not give {shown(entry.value)} for this field"
            is_sure = lookup.doubt and not (is_own or shared or shorthand) and isinstance(entry.value, str)
            return Lookup(fault=message, see=nearest) if is_sure else Lookup(doubt=message, see=nearest)
        if lookup.doubt and not lookup.see and (is_own or shared):
            return Lookup(unchecked="It is not in the input in these words.")
        return lookup

    def _renamed(self, entry: Entry, lookup: Lookup, own: Chances, nearest: list[Span], read: list[Span]) -> Lookup:
        """A name that the input lacks is no fault if the input has the same thing under another."""
        if own.said < _LIKELY:
            return lookup
        # The model also takes a name for its own with a letter or a word changed, so it confirms none of those.
        is_near = not self.index.phrases.stems.isdisjoint(terms(entry.value)) and not find_values(entry.value)
        if own.said >= _CERTAIN and not is_near:
            return Lookup(nearest or read, confirmed=True)
        return Lookup(doubt=f"{shown(entry.value)} is not in the input in these words", see=nearest)

    def _flag(self, entry: Entry, lookup: Lookup, row: Row | None) -> Lookup:
        sentence = assertion(entry, row)
        passages = evidence(row.places[:2] if row else (), sentence, self.index)
        chances, nearest = self._read(passages, sentence), self._nearest(passages, sentence, row)
        backed, opposed = chances if entry.value else reversed(chances)
        if backed >= _SURE:
            return Lookup(nearest or self._all_of(passages), confirmed=True)
        # The second sign: the input speaks of this very thing, and denies it.
        name = {*terms(" ".join(entry.field.words))}
        clauses = [clause for at in nearest for clause in self.index.layout.clauses(at)]
        speaks = [at for at in clauses if 2 * len(name.intersection(terms(at.of(self.index.text)))) >= len(name) > 0]
        denies = entry.value and speaks and is_denied([Span(at.start, at.start) for at in speaks], self.index)
        message = f"the input does not back {shown(entry.value)}"
        is_qualified = any(find_values(at.of(self.index.text)) for at in speaks)  # "No returns after 30 days."
        if denies and opposed >= _CERTAIN and not is_qualified:
            return Lookup(fault=message, see=nearest)
        return Lookup(doubt=message, see=nearest) if opposed >= _SURE or (denies and opposed > backed) else lookup

    def _option(self, entry: Entry, lookup: Lookup, row: Row | None) -> Lookup:
        index = self.index
        wordings = {
            option: " ".join(words_of(str(option)))
            for option in entry.field.shape.options[:100]
            if isinstance(option, str)
        }
        own_words = wordings.pop(entry.value, str(entry.value))
        topic = " ".join([_topic(entry), own_words, *list(wordings.values())[:_MOST_OPTIONS]])
        passages = evidence(row.places[:2] if row else (), topic, index)
        own, nearest = self._read(passages, statement(entry, own_words, row)), self._nearest(passages, topic, row)
        if own.said >= _SURE:
            return Lookup(
                self._nearest(passages, f"{_topic(entry)} {own_words}", row) or self._all_of(passages), confirmed=True
            )
        others = sorted(filter(None, wordings.values()), key=lambda words: not places_of(words, index))[:_MOST_OPTIONS]
        least = _SURE if own.denied >= _LIKELY else _CERTAIN
        if own.said < _UNLIKELY and any(
            self._read(passages, statement(entry, one, row)).said >= least for one in others
        ):
            return Lookup(doubt=f"the input backs another option, and not {shown(entry.value)}", see=nearest)
        named = [at for words in others[:1] for at in places_of(words, index)]
        if own.denied >= _LIKELY and named and not places_of(own_words, index) and not is_denied(named, index):
            return Lookup(doubt=f"the input names another option, and not {shown(entry.value)}", see=named[:1])
        if own.denied >= _CERTAIN and (places := places_of(own_words, index)) and is_denied(places, index):
            return Lookup(fault=f"the input denies {index.quote(places[0])}", see=places[:1])
        return lookup

    def _read(self, passages: Sequence[int], sentence: str) -> Chances:
        def read() -> Chances:
            evidence = premise(passages, self.index).split()
            said, _, denied = model.load(PUBLISHED).read(evidence, sentence.split()).probabilities
            return Chances(float(said), float(denied))

        return self.index.kept(("read", *passages, sentence), read)

    def _nearest(self, numbers: Sequence[int], topic: str, row: Row | None) -> list[Span]:
        """The passage that has most words of the topic, if any has."""
        if row:
            return [self.index.layout.passage(row.places[0])]
        wanted, passages = {*terms(topic)}, [self.index.layout.passages[number] for number in numbers]
        best = max(passages, key=lambda passage: len(wanted.intersection(terms(passage.text))))
        return [Span(best.start, best.end)] if not wanted.isdisjoint(terms(best.text)) else []

    def _all_of(self, numbers: Sequence[int]) -> list[Span]:
        """The evidence for what the model read between the lines: the run of passages that it opened with."""
        passages = self.index.layout.passages
        run = [number for place, number in enumerate(numbers) if number == numbers[0] + place]
        return [Span(passages[run[0]].start, passages[run[-1]].end)]

    def _short_forms(self, places: Sequence[Span]) -> list[str]:
        """Those such as "qhs" that no value of the answer accounts for, in lower case."""
        words = (word for at in places for word in _SHORT_WORD.finditer(self.index.text, at.start, at.end))
        free = (word[0].lower() for word in words if not self.taken.overlaps(Span(*word.span())))
        return [word for word in free if not is_common_word(word)]


def swapped(results: Sequence[Result]) -> list[Result]:
    """Faults for two fields that the input gives each other's value."""
    doubted = [(entry, one, one.preferred) for entry, one in results if one.preferred]
    return [
        (entry, replace(one, fault=f"seems to have changed places with {label_of(other.steps)}"))
        for entry, one, mine in doubted
        for other, theirs, wanted in doubted
        if not one.fault and any(map(mine.overlaps, theirs.found)) and any(map(wanted.overlaps, one.found))
    ]


def _confirmed(lookup: Lookup) -> Lookup:
    """A doubt that is no question for a reader, such as a date with two readings, stays."""
    doubt = None if lookup.question else lookup.doubt
    return replace(lookup, doubt=doubt, question=None, see=(), confirmed=True, unchecked=None)


def _topic(entry: Entry) -> str:
    return " ".join(word for name in names_of(entry.field) for word in name)
