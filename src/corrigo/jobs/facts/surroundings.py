"""What the words around a value or name say that it is about: its clause or heads, its subject, and its setting."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from corrigo.core.records import Setting, Span
from corrigo.documents import grammar
from corrigo.documents.statements import Statement
from corrigo.sources.index import Index
from corrigo.values import Date, Quantity, Value, find_values
from corrigo.values.names import find_names, opens_sentence
from corrigo.values.words import Token, terms, tokens

_JOINT = re.compile(r"[;()]|[,:] | [-–—] |—| (?:and|but|while|whereas|which|who|although|versus|vs|compared) ")
_LEANS = re.compile(r"\W*(?:(?:and|but) )?(?:he|she|it|they|his|her|its|their|this|these|that|those|i|we)\b", re.I)
_LONGEST_FRONTED = 6
"""Words in "In the third quarter of 2024,", which dates the clauses after it."""


@dataclass(frozen=True)
class Surroundings:
    text: str
    at: Span
    clause: Span
    """The clause, field or cell that holds it."""
    heads: Sequence[str]
    """Of a cell: its row's heads, then its column's."""
    subject: str
    """What the rest of the sentence or row says, less the clauses that have such a value of their own."""
    labels: Sequence[str]
    """Its setting, outermost first."""

    @cached_property
    def before(self) -> list[Token]:
        """The words of its clause, nearest first."""
        return [t for t in reversed(tokens(self.text)) if self.clause.start <= t.at.start and t.at.end <= self.at.start]

    @cached_property
    def after(self) -> list[Token]:
        return [t for t in tokens(self.text) if self.at.end <= t.at.start and t.at.end <= self.clause.end]

    @cached_property
    def own_terms(self) -> frozenset[str]:
        said = (token.stem for token in (*self.before, *self.after) if token.is_term)
        return frozenset([*said, *terms(" ".join(self.heads))])

    @cached_property
    def label_terms(self) -> frozenset[str]:
        return frozenset(terms(" ".join(self.labels)))

    @cached_property
    def terms(self) -> frozenset[str]:
        return self.own_terms | self.label_terms | frozenset(terms(self.subject))

    @cached_property
    def naming_terms(self) -> frozenset[str]:
        """Those that tell one thing from its siblings: names, labels and figures."""
        texts = (self.text, self.subject, *self.heads)
        names = (term for text in texts for at in find_names(text) for term in terms(at.of(text)))
        return self.terms & {*names, *self.label_terms, *(term for term in self.terms if term[0].isdigit())}

    @cached_property
    def others(self) -> list[Value]:
        """The other values of its clause and its heads."""
        inside = [v for v in find_values(self.text) if self.clause.contains(v.at) and not v.at.overlaps(self.at)]
        return [*inside, *(value for head in self.heads for value in find_values(head))]

    @cached_property
    def period(self) -> list[Date]:
        """When it holds, by the nearest words that say."""
        opening = clauses(self.text)[0]
        is_fronted = opening != self.clause and len(opening.of(self.text).split()) <= _LONGEST_FRONTED
        fronted = opening.of(self.text) if is_fronted and not grammar.has_verb(opening.of(self.text)) else ""
        levels = [self.others, *map(find_values, [fronted, *reversed(self.labels)])]
        dated = ([value for value in level if isinstance(value, Date) and value.year] for level in levels)
        return next(filter(None, dated), [])


def in_claim(claim: Statement, at: Span) -> Surroundings:
    labels = labels_of(claim.setting)
    if claim.kind == "row":
        field = _holding(_fields(claim.text), at)
        return Surroundings(claim.text, at, field, (), _rest_of_row(claim.text, field), labels)
    clause = _holding(clauses(claim.text), at)
    subject = f"{claim.lead} {_rest_of_sentence(claim.text, at, clause)}"
    return Surroundings(claim.text, at, clause, (), subject, labels)


def in_passage(index: Index, number: int, at: Span) -> Surroundings:
    passage = index.passages[number]
    text, labels = passage.text, passage_labels(index, number)
    for cell in passage.cells:
        if (own := Span(cell.start, cell.end)).overlaps(at):
            field = _holding(_fields(text), at)
            heads = (*cell.row_heads, *cell.column_heads)
            return Surroundings(text, at, own, heads, _rest_of_row(text, field), labels)
    if passage.record:
        field = _holding(_fields(text), at)
        return Surroundings(text, at, field, (), _rest_of_row(text, field), labels)
    clause = _holding(clauses(text), at)
    before = antecedent(index, number)
    subject = " ".join([*(name.of(before) for name in find_names(before)), _rest_of_sentence(text, at, clause)])
    return Surroundings(text, at, clause, (), subject, labels)


def antecedent(index: Index, number: int) -> str:
    """The passage before this one, if this one opens with a pronoun."""
    leans = _LEANS.match(index.passages[number].text) and number - 1 in index.extent(index.source_of(number))
    return index.passages[number - 1].text if leans else ""


def labels_of(setting: Setting) -> list[str]:
    parts = (setting.title, *setting.headings, setting.caption, setting.lead_in, setting.speaker)
    return [*dict.fromkeys(filter(None, parts))]


def passage_labels(index: Index, number: int) -> list[str]:
    """A file's name often says what its text does not, such as the year of its edition."""
    passage = index.passages[number]
    parts = (file_label(index, index.source_of(number)), *labels_of(passage.setting), passage.topic)
    return [*dict.fromkeys(filter(None, parts))]


def file_label(index: Index, source: int) -> str:
    path = PurePath(index.sources[source].name)
    return re.sub(r"[-_]+", " ", path.stem) if path.suffix and len(index.sources) > 1 else ""


def clauses(text: str) -> list[Span]:
    """A joint within a value, as in "May 6, 1988", parts nothing. Neither does the colon of "Founded: 1924"."""
    values = [value.at for value in find_values(text)]
    found, start = [], 0
    for joint in _JOINT.finditer(text):
        at = Span(*joint.span())
        is_key = joint[0] == ": " and not grammar.has_verb(text[start : at.start])
        if not is_key and not any(value.overlaps(at) for value in values):
            found.append(Span(start, at.start))
            start = at.end
    return [clause for clause in [*found, Span(start, len(text))] if clause.start < clause.end] or [Span(0, len(text))]


def is_in_a_name(text: str, value: Value) -> bool:
    """As the 14 of "Store 14" is, and the 3.9 of "Python 3.9". That of "Spends 14 hours" is not."""
    if not isinstance(value, Quantity) or value.unit or value.scale > 1 or value.in_words or value.hedge:
        return False
    name = next((at for at in find_names(text) if at.end + 1 == value.at.start and text[at.end] == " "), None)
    if value.after_name or not name:
        return value.after_name
    following = next((token for token in tokens(text) if token.at.start == value.at.end + 1), None)
    return not (opens_sentence(text, name.start) and following and following.is_term and " " not in name.of(text))


def of_a_kind(one: Value, other: Value) -> bool:
    """Whether both could answer the same question."""
    if isinstance(one, Quantity) and isinstance(other, Quantity):
        return one.ordinal == other.ordinal and (one.unit and one.unit.measures) == (other.unit and other.unit.measures)
    return type(one) is type(other)


def _fields(text: str) -> list[Span]:
    return [Span(*match.span()) for match in re.finditer(r"[^;]+", text)] or [Span(0, len(text))]


def _holding(parts: Iterable[Span], at: Span) -> Span:
    touched = [part for part in parts if part.overlaps(at) or part.contains(at)] or [at]
    return Span(min(touched[0].start, at.start), max(touched[-1].end, at.end))


def _rest_of_row(text: str, own: Span) -> str:
    """The fields that say whose row it is: the first, and those that hold no amount."""
    kept = []
    for number, field in enumerate(_fields(text)):
        value = field.of(text).rpartition(": ")[2]
        if not field.overlaps(own) and (number == 0 or not any(isinstance(v, Quantity) for v in find_values(value))):
            kept.append(field.of(text) if number == 0 else value)
    return " ".join(kept)


def _rest_of_sentence(text: str, at: Span, own: Span) -> str:
    values = find_values(text)
    this = next((value for value in values if value.at.overlaps(at)), None)
    alike = [value.at for value in values if this and value is not this and of_a_kind(this, value)]
    others = [clause for clause in clauses(text) if not clause.overlaps(own)]
    kept = [clause.of(text) for clause in others if not any(map(clause.contains, alike))]
    # "It owns 12 paintings and welcomes 300 visitors" names its subject once, and "Oslo has 2 and Bergen 7" twice.
    if alike and alike[0].end <= own.start and not any(own.contains(name) for name in find_names(text)):
        kept += [name.of(text) for name in find_names(text) if name.end <= alike[0].start]
    return " ".join(kept)
