"""The answer that a refusal withholds, if the sources hold it.

Answers are tried out from the passages nearest to the question, and one that the judges back is the proof. A false
alarm fails a bot for being careful, so the question's words must meet in one passage.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from corrigo.core.records import Finding, Span
from corrigo.documents.answering import is_small_talk
from corrigo.documents.language import ENGLISH
from corrigo.documents.markup import Markup
from corrigo.documents.prose import Prose
from corrigo.documents.questions import Question
from corrigo.documents.source import Passage
from corrigo.documents.statements import Statement
from corrigo.jobs.facts.judging import Judging
from corrigo.jobs.facts.turns.answers import filled
from corrigo.jobs.facts.turns.asking import backing, refuting, telling_terms
from corrigo.sources.index import Index, Scope
from corrigo.values import Date, Quantity, Time, find_values
from corrigo.values.names import find_names
from corrigo.values.words import terms

_SURE = 0.7
_ON_TOPIC = 0.5
"""The share of the question's words that the passage must have. The others may be synonyms."""
_PASSAGES_READ, _MOST_TRIED = 3, 4
_NO_MARKUP = Markup("", 0, "", ())


async def false_refusal(at: Span, question: Question, index: Index, judging: Judging) -> Finding | None:
    """`at` is the refusal."""
    if question.is_fragment or is_small_talk(question):
        return None
    for number, text, may_be_no in islice(_answers(question, index), _MOST_TRIED):
        prose = Prose.join([text], _NO_MARKUP)
        claim = Statement(prose, at, "sentence", 0, (), "", "", False, (), None, ENGLISH, question=text)
        found = (await judging.look(claim, Scope(index))).judgement
        if backing(found) >= _SURE or (may_be_no and refuting(found) >= _SURE):
            message = "The text declines to answer, and a source does."
            return Finding("false-refusal", message, at=at, evidence=[index.quote(number)])
    return None


def _answers(question: Question, index: Index) -> Iterator[tuple[int, str, bool]]:
    """A passage, a statement that it may back, and whether to deny that statement would be an answer too."""
    asked = question.statement()
    wanted = {term for term in telling_terms(f"{asked} {question.noun}") if not term[0].isdigit()}
    for number in index.search({term: index.rarity(term) for term in wanted}, _PASSAGES_READ):
        passage = index.passages[number]
        lacking = wanted - set(terms(f"{passage.topic} {passage.text}"))
        if len(lacking) > (1 - _ON_TOPIC) * len(wanted):
            continue
        if not question.asks:
            # What is about something else often reads as a no.
            yield number, f"{asked}.", len(lacking) < len(wanted) / 3
            return
        if question.asks in ("how", "why"):
            if len(wanted) > 1 and not lacking and not passage.record:
                yield number, f"{replace(question, auxiliary='can').statement()}.", False
            continue
        # A word that the sources use elsewhere is no synonym: it is what sets the question apart from this passage.
        if _may_answer(passage, question, wanted) and not any(map(index.occurs, lacking - set(terms(question.verb)))):
            for answer in _candidates(question, passage.text):
                if not set(terms(answer)) <= set(terms(asked)):
                    parts = filled(question, Prose.join([answer], _NO_MARKUP))
                    yield number, Prose.join(parts, _NO_MARKUP).text, False


def _may_answer(passage: Passage, question: Question, wanted: set[str]) -> bool:
    """A table's row answers only a question that names it, or that asks which row."""
    first = next(iter(passage.cells), None)
    is_a_row = first and any(cell.row_heads for cell in passage.cells)
    return not (first and is_a_row and question.subject) or not wanted.isdisjoint(
        terms(passage.text[first.start : first.end])
    )


def _candidates(question: Question, passage: str) -> list[str]:
    values = find_values(passage)
    amounts = [value for value in values if isinstance(value, Quantity)]
    if question.asks == "how much" and not question.noun and question.subject != "you":
        amounts = [one for one in amounts if one.unit and (one.unit.is_money or one.unit.measures == "share")]
    elif question.asks not in ("what", "how much"):
        amounts = [one for one in amounts if not (one.unit and one.unit.is_money)]
    figures = [value.at.of(passage) for value in amounts]
    if question.asks.startswith("how"):
        return figures
    times = [value.at.of(passage) for value in values if isinstance(value, Date | Time)]
    names = [at.of(passage) for at in find_names(passage) if not passage.startswith(":", at.end)]
    return {"when": [*times, *figures], "what": [*figures, *times, *names]}.get(question.asks, names)
