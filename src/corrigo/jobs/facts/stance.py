"""Whether a sentence asserts what it says, or denies, quotes, supposes or asks it."""

import re

from corrigo.core.records import Span
from corrigo.documents.quoting import in_marks
from corrigo.documents.statements import Statement
from corrigo.jobs.facts.surroundings import clauses
from corrigo.values.words import NEGATION, stems, terms

_FALSE = frozenset(
    stems(
        """false falsely untrue wrong wrongly incorrect incorrectly inaccurate mistake mistaken mistakenly erroneous
        erroneously myth misconception fiction fallacy hoax misinformation misprint typo debunk disprove"""
    )
)
_TRUE = frozenset(stems("true case correct accurate right fact"))
# What else a bare verdict on a statement may say: "a common myth", "the popular belief", "Answer: false".
_ABOUT_A_STATEMENT = frozenset(
    stems(
        """common popular widespread persistent urban old simply plainly completely quite claim belief idea notion
        statement story answer verdict say think believe suggest assume thought said"""
    )
)
_HEARSAY = re.compile(
    r"\b(?:rumou?r\w*|legend|(?:supposed|alleged|purported)ly|imagine|suppose|hypothetical\w*|contrary)\b", re.I
)
_SUPPOSES = re.compile(r"\b(?<!even )(?:if|unless|whether|assuming)\b", re.I)
_CONTRAST = re.compile(r"\b(?:instead of|rather than|as opposed to|other than|except)\b", re.I)
_FRAME_END = re.compile(r" that |: | [-–—] ")
_VERDICT_AFTER = re.compile(r"(?: is| was|,? which is|[ ,]*[(—–]) ?([^,;:()]{3,40})[).!]*$")
_NEXT_SENTENCE = re.compile(r"[\W_]*([^\n.!?]{1,60})(?:[\n.!?]|$)")
_LOOK_AHEAD = 120


def denied(claim: Statement) -> Span | None:
    """The part of the text that the sentence, its label or its heading calls false."""
    text, whole = claim.text, Span(0, len(claim.text))
    if frame := _FRAME_END.search(text):
        opening, rest = text[: frame.start()], Span(frame.end(), len(text))
        if _calls_false(opening):
            return rest
        verdict = _VERDICT_AFTER.search(text, rest.start)
        if verdict and _calls_false(verdict[1]) and set(terms(opening)) <= _ABOUT_A_STATEMENT:
            return Span(rest.start, verdict.start())
    label = claim.setting.lead_in or next(reversed(claim.setting.headings), "")
    # Under a heading such as "Myths", prose also sets them right. The items of a list are the myths themselves.
    return whole if claim.kind == "item" and _calls_false(label) and not _affirms(text) else None


def asserts(claim: Statement, at: Span, *, may_be_negated: bool = False, may_be_quoted: bool = False) -> bool:
    """Whether the writer stands behind the words at this place."""
    text = claim.text
    if text.rstrip("\"'”’) ").endswith("?") or (not may_be_negated and is_negated(text, at)):
        return False
    if not may_be_quoted and any(quote.contains(at) for quote in in_marks(text)):
        return False
    if _SUPPOSES.search(text, _clause_of(text, at).start, at.start) or denied(claim):
        return False
    label = claim.setting.lead_in or next(reversed(claim.setting.headings), "")
    framing = f"{text[: at.start]} {text[at.end :]} {'' if _affirms(text) else label}"
    return _FALSE.isdisjoint(stems(framing)) and not _HEARSAY.search(framing) and not _is_called_false_next(claim)


def is_negated(text: str, at: Span) -> bool:
    """Whether a negation or a contrast comes before this place in its clause."""
    before = text[_clause_of(text, at).start : at.start]
    # "No more than 5" is a hedge, and "not only" adds.
    before = re.sub(r"\bnot? (?:only|just|\w+ than)\b", "", before, flags=re.I)
    return bool(NEGATION.search(before) or _CONTRAST.search(before))


def _clause_of(text: str, at: Span) -> Span:
    return next((clause for clause in clauses(text) if at.start <= clause.end), Span(0, len(text)))


def _calls_false(words: str) -> bool:
    """Whether these words are a verdict of "false" and nothing else. "True or false" is none."""
    said = {term for term in terms(NEGATION.sub("", words)) if not term.isdigit()}
    false, true = said & _FALSE, said & _TRUE
    if not said <= _FALSE | _TRUE | _ABOUT_A_STATEMENT or bool(false) == bool(true):
        return False
    return bool(false) != bool(NEGATION.search(words))


def _affirms(text: str) -> bool:
    """Whether it opens with a label such as "Fact:"."""
    label, colon, _ = text.partition(": ")
    return bool(colon) and len(terms(label)) == 1 and not _calls_false(label) and not set(stems(label)) & _FALSE


def _is_called_false_next(claim: Statement) -> bool:
    following = _NEXT_SENTENCE.match(claim.prose.markup.draft[claim.at.end : claim.at.end + _LOOK_AHEAD])
    return bool(following and _calls_false(following[1]))
