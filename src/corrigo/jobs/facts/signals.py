"""Cheap signals: for each word of a claim, how it stands to the evidence as plain words and values."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from corrigo.core.records import Span
from corrigo.jobs.facts.evidence import Selection
from corrigo.jobs.facts.mentions import Mention, mentions
from corrigo.jobs.facts.queries import Query
from corrigo.values import Date, Quantity
from corrigo.values.words import NEGATION, Token, stems, terms, tokens

SIGNALS = (
    "term",
    "not_in_best",
    "not_in_evidence",
    "not_nearby",
    "no_kin",
    "new_pair_before",
    "new_pair_after",
    "new_triple",
    "in_hints",
    "name",
    "name_not_in_evidence",
    "name_not_nearby",
    "name_unbacked",
    "name_backing",
    "name_outdone",
    "value",
    "date",
    "has_unit",
    "figurative",
    "value_unbacked",
    "value_not_in_evidence",
    "value_backing",
    "value_rivalry",
    "value_outdone",
    "negation",
    "negation_new",
    "negation_dropped",
    "quoted_new",
    "record",
)
_COLUMN = {name: column for column, name in enumerate(SIGNALS)}

# "Nearby" is a window and not all sources, since enough sources hold every word.
_NEARBY = 60
_QUOTED = re.compile(r"[\"“][^\"“”]{1,300}[\"”]")


@dataclass(frozen=True)
class Case:
    """A claim and its evidence, ready for the model."""

    query: Query
    selection: Selection
    words: Sequence[Span]
    """The claim, split at spaces."""
    mentions: Sequence[Mention]
    signals: NDArray[np.float32]
    """A row for each word, and a column for each of `SIGNALS`."""

    @property
    def claim(self) -> list[str]:
        """The words that the model reads: the lead, then the claim."""
        return [*self.query.lead.split(), *(at.of(self.query.text) for at in self.words)]

    def signal(self, name: str) -> NDArray[np.float32]:
        return self.signals[:, _COLUMN[name]]


def prepare(query: Query, selection: Selection) -> Case:
    words = [Span(*match.span()) for match in re.finditer(r"\S+", query.text)]
    case = Case(query, selection, words, mentions(query, selection), np.zeros((len(words), len(SIGNALS)), np.float32))
    sheet = _Sheet(case)
    sheet.mark_words()
    sheet.mark_mentions()
    sheet.mark_negation()
    case.signal("record")[:] = np.mean([passage.record for passage in selection.passages])
    return case


class _Sheet:
    def __init__(self, case: Case) -> None:
        self.case, self.text = case, case.query.text
        self.starts = [at.start for at in case.words]
        passages = case.selection.passages
        self.best = {*stems(passages[0].text), *stems(passages[0].topic)}
        sequences = [stems(text) for passage in passages for text in (passage.topic, passage.text)]
        self.stems = {stem for sequence in sequences for stem in sequence}
        self.pairs = {pair for sequence in sequences for pair in pairwise(sequence)}
        self.triples = {tuple(sequence[i : i + 3]) for sequence in sequences for i in range(len(sequence) - 2)}

    def mark(self, at: Span, **signals: float) -> None:
        for word in range(bisect_right(self.starts, at.start) - 1, bisect_right(self.starts, at.end - 1)):
            for name, strength in signals.items():
                if strength > self.case.signals[word, _COLUMN[name]]:
                    self.case.signals[word, _COLUMN[name]] = strength

    def mark_words(self) -> None:
        sequence = tokens(self.text)
        plain = [token.stem for token in sequence]
        backed = [mention.at for mention in self.case.mentions if mention.value and mention.backers]
        hints, kin = set(terms(self.case.query.hints)), {stem[:4] for stem in self.stems}
        quotes = [Span(*match.span()) for match in _QUOTED.finditer(self.text)]
        for i, token in enumerate(sequence):
            new_before = i > 0 and (plain[i - 1], token.stem) not in self.pairs
            self.mark(
                token.at,
                new_pair_before=new_before,
                new_pair_after=i + 1 < len(plain) and (token.stem, plain[i + 1]) not in self.pairs,
                new_triple=0 < i < len(plain) - 1 and tuple(plain[i - 1 : i + 2]) not in self.triples,
                quoted_new=new_before and any(quote.start + 1 < token.at.start < quote.end for quote in quotes),
                term=token.is_term,
            )
            if token.is_term and token.stem not in self.best and not any(at.contains(token.at) for at in backed):
                missing = token.stem not in self.stems
                absent = missing and not self.nearby(token)
                self.mark(token.at, not_in_best=1, not_in_evidence=missing, not_nearby=absent)
                self.mark(token.at, no_kin=absent and token.stem[:4] not in kin, in_hints=token.stem in hints)

    def nearby(self, token: Token) -> bool:
        index, chosen = self.case.selection.index, self.case.selection.chosen
        return any(index.occurs(token.stem, range(number - _NEARBY, number + _NEARBY)) for number in chosen[:3])

    def mark_mentions(self) -> None:
        for mention in self.case.mentions:
            outdone, unbacked = max(mention.rivalry - mention.backing, 0), not mention.backers
            if mention.value is None:
                self.mark(
                    mention.at, name=1, name_unbacked=unbacked, name_backing=mention.backing, name_outdone=outdone
                )
            elif mention.figurative:
                self.mark(mention.at, figurative=1)
            else:
                shown = any(backer.passage in self.case.selection.chosen for backer in mention.backers)
                self.mark(mention.at, value=1, value_unbacked=unbacked, value_not_in_evidence=not shown)
                self.mark(
                    mention.at, value_backing=mention.backing, value_rivalry=mention.rivalry, value_outdone=outdone
                )
                has_unit = isinstance(mention.value, Quantity) and mention.value.unit is not None
                self.mark(mention.at, date=isinstance(mention.value, Date), has_unit=has_unit)
        for missing in ("not_in_evidence", "not_nearby"):
            self.case.signal(f"name_{missing}")[:] = self.case.signal("name") * self.case.signal(missing)

    def mark_negation(self) -> None:
        """Marks a negation that the evidence lacks, and the words that it negates where the claim does not."""
        theirs = {stem for passage in self.case.selection.passages for stem in _negated(passage.text)}
        ours = _negated(self.text)
        for match in NEGATION.finditer(self.text):
            self.mark(Span(*match.span()), negation=1, negation_new=not theirs & _negated(self.text[match.start() :]))
        dropped = _negated(self.case.selection.passages[0].text) - ours
        for token in tokens(self.text):
            self.mark(token.at, negation_dropped=token.stem in dropped and not ours)


def _negated(text: str) -> set[str]:
    """The terms that closely follow a negation."""
    scopes = (re.split("[,;.]", text[match.end() : match.end() + 60])[0] for match in NEGATION.finditer(text))
    return {term for scope in scopes for term in terms(scope)[:2]}
