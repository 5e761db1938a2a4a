"""A turn that gives no answer: small talk, or a refusal, which is a fault if the sources hold the answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from corrigo.core.records import Finding, SetAside, Skipped, Span
from corrigo.documents import grammar
from corrigo.documents.answering import is_request, is_small_talk, says_only_yes_or_no
from corrigo.documents.asserting import clauses
from corrigo.documents.classifier import classify
from corrigo.documents.markup import Markup
from corrigo.documents.patterns import lazy
from corrigo.documents.prose import Prose
from corrigo.documents.questions import Question, questions_in
from corrigo.documents.statements import Account, Statement
from corrigo.jobs.facts.judging import Judging
from corrigo.jobs.facts.turns.answers import filled
from corrigo.jobs.facts.turns.asking import backing, refuting, telling_terms
from corrigo.sources.index import Index, Scope
from corrigo.values import Date, Quantity, Time, find_values
from corrigo.values.names import find_names
from corrigo.values.words import terms

Kind = Literal["answer", "refusal", "small-talk"]

STOPS: dict[Kind, Skipped] = {
    "refusal": Skipped("refusal", "The text declines to answer, and so has no claims to check."),
    "small-talk": Skipped("small-talk", "The text is small talk, and so has no claims to check."),
}

_NO_MARKUP = Markup("", 0, "", ())
_SURE = 0.75
"""That the sources give an answer. A false alarm here fails a bot for being careful."""
_ON_TOPIC = 0.6
"""The share of an answer's words that its evidence must have."""
_LONGEST_WISH = 4
_PASSAGES_READ, _MOST_TRIED = 2, 4
_CANNOT = lazy(r"(?i)(?:\w+, )?I(?:['’]m| am)?(?: \w+){0,2}?(?:n['’]t| not| unable| cannot| no| only)\b")
_HEARD = lazy(r"(?i)\b(?:hear|learn)(?: that| about)?$")


def as_a_turn(draft: str, account: Account, question: str) -> Account:
    """What the assistant says that it cannot do is a refusal, and what it is sorry to hear is the user's own news."""
    kept, aside = [], [*account.set_aside]
    is_chat = _is_chat(question)
    heard = {one.at.end + 1 for one in aside if one.reason == "courtesy" and _HEARD.search(one.at.of(draft))}
    for statement in account.statements:
        text = statement.text
        is_plain = statement.yes is None and len(clauses(text)) == 1 and not any(map(str.isdigit, text))
        if is_plain and _CANNOT.match(text) and classify(text)[1] == "refusal":
            aside = [one for one in aside if not statement.at.contains(one.at)] + [SetAside(statement.at, "refusal")]
        elif is_plain and is_chat and (says_only_yes_or_no(text) or _is_a_wish(text)):
            aside = [one for one in aside if not statement.at.contains(one.at)] + [SetAside(statement.at, "courtesy")]
        else:
            kept.append(
                replace(statement, may_be_label=True) if is_plain and statement.at.start in heard else statement
            )
    return Account(kept, sorted(aside, key=lambda one: one.at), account.warnings)


def _is_a_wish(text: str) -> bool:
    """As "Safe travels!". In a document, so few words would be a headline."""
    return len(text.split()) <= _LONGEST_WISH and not grammar.has_verb(text) and classify(text)[1] == "courtesy"


def _is_chat(message: str) -> bool:
    """Whether it asks nothing that a source could answer."""
    asked = questions_in(message)
    return all(is_small_talk(one) or is_request(one) for one in asked) and (
        bool(asked) or classify(message)[1] == "courtesy"
    )


def kind_of(draft: str, account: Account, question: str) -> Kind:
    """A refusal is one whatever follows it. Pleasantries in the place of an answer are no small talk."""
    first_claim = account.statements[0].at.start if account.statements else len(draft)
    if any(one.reason == "refusal" and one.at.start < first_claim for one in account.set_aside):
        return "refusal"
    reasons = {one.reason for one in account.set_aside} - {"markup", "reasoning"}
    if account.statements or not reasons or reasons & {"code", "reference"}:
        return "answer"
    is_asked = any(not is_small_talk(one) and not one.is_fragment for one in questions_in(question))
    if classify(draft.strip())[1] == "refusal" or (
        is_asked and any(_CANNOT.match(one.at.of(draft)) for one in account.set_aside)
    ):
        return "refusal"
    return "answer" if is_asked and "question" not in reasons else "small-talk"


async def false_refusal(
    draft: str, set_aside: Sequence[SetAside], question: Question, index: Index, judging: Judging
) -> Finding | None:
    """Answers are tried out from the passages nearest to the question. One that the judges back is the proof."""
    at = next((one.at for one in set_aside if one.reason == "refusal"), Span(0, len(draft)))
    for text in [*_answers(question, index)][:_MOST_TRIED]:
        found = await judging.look(_statement(text, at), Scope(index))
        covered = len(found.selection.covered) / len(set(terms(text)))
        # What is about something else often reads as a no.
        is_denied = not question.asks and covered == 1 and refuting(found.judgement) >= _SURE
        if is_denied or (covered >= _ON_TOPIC and backing(found.judgement) >= _SURE):
            quotes = [index.quote(number) for number in found.selection.telling[:2]]
            return Finding("false-refusal", "The text declines to answer, and a source does.", at=at, evidence=quotes)
    return None


def _answers(question: Question, index: Index) -> Iterator[str]:
    asked = question.statement()
    wanted = telling_terms(f"{asked} {question.noun}")
    is_known = bool(wanted) and sum(map(index.occurs, wanted)) >= _ON_TOPIC * len(wanted)
    if question.is_fragment or is_small_talk(question) or not is_known:
        return
    if not question.asks:
        yield f"{asked}."
        return
    for number in index.search(index.weights(f"{asked} {question.noun}"), _PASSAGES_READ):
        passage = index.passages[number].text
        if question.asks in ("how", "why"):
            if len(terms(asked)) > 1 and set(terms(asked)) <= set(terms(passage)) and grammar.has_verb(passage):
                yield f"{replace(question, auxiliary='can').statement()}."
            continue
        for answer in _candidates(question.asks, passage):
            if not set(terms(answer)) <= set(terms(asked)):
                yield Prose.join(filled(question, Prose.join([answer], _NO_MARKUP)), _NO_MARKUP).text


def _candidates(asks: str, passage: str) -> list[str]:
    values = find_values(passage)
    amounts = [value.at.of(passage) for value in values if isinstance(value, Quantity)]
    times = [value.at.of(passage) for value in values if isinstance(value, Date | Time)]
    names = [at.of(passage) for at in find_names(passage) if at.start and not passage.startswith(":", at.end)]
    if asks.startswith("how"):
        return amounts
    return [*times, *amounts] if asks == "when" else [*amounts, *times, *names] if asks == "what" else names


def _statement(text: str, at: Span) -> Statement:
    return Statement(
        Prose.join([text], _NO_MARKUP), at, "sentence", 0, (), "", "", False, (), None, True, question=text
    )
