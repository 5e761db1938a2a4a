"""A figure that an answer works out for the user: three seats at $9 are $27, and $29 a month is $348 a year."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import permutations
from typing import NamedTuple

from corrigo.documents.patterns import lazy
from corrigo.documents.source import Passage
from corrigo.jobs.facts.turns.own_words import OwnWords
from corrigo.values import Quantity, agrees, find_values
from corrigo.values.words import terms

_PASSAGES_READ = 2
_LONGEST_RESULT = 4
"""In terms."""
_LAST_CLAUSE = lazy(r", (?:so|which|or|for)\b(?:(?!, ).)*$")
_IN_A_YEAR = {"year": 1, "quarter": 4, "month": 12, "week": 52, "day": 365}


class _Term(NamedTuple):
    value: Quantity
    text: str
    is_said: bool
    """The claim or the user gives it. Two figures of the sources alone would often fit by chance."""


def workings(claim: str, evidence: Sequence[Passage], own: OwnWords) -> list[str]:
    """A sentence for each figure of the claim that nobody gave, and that one step leads to."""
    theirs = [_Term(figure.value, figure.text, True) for figure in own.figures]
    printed = [term for passage in evidence for term in _terms(passage.text, is_said=False)]
    nearest = [term for passage in evidence[:_PASSAGES_READ] for term in _terms(passage.text, is_said=False)]
    said = _terms(claim, is_said=True)
    known = [term for term in said if any(agrees(term.value, other.value) for other in (*printed, *theirs))]
    found = []
    for result in (term for term in said if term not in known):
        if working := next(_steps(result, [*known, *theirs], nearest), None):
            found.append(working)
            known.append(result)
    return found


def may_be_worked_out(amount: Quantity, claim: str, evidence: Sequence[Passage], own: OwnWords) -> bool:
    """Whether one step from any figures at hand gives it. That may be chance, so it backs nothing."""
    theirs = [_Term(figure.value, figure.text, True) for figure in own.figures]
    said = [term for term in _terms(claim, is_said=True) if term.value.at != amount.at]
    nearest = [term for passage in evidence[:_PASSAGES_READ] for term in _terms(passage.text, is_said=True)]
    return any(_steps(_Term(amount, amount.at.of(claim), True), [*said, *theirs, *nearest], []))


def without_results(claim: str, sums: Sequence[str]) -> str:
    """The claim without a closing ", so $90 in total", in which the sums leave nothing to read."""
    last = _LAST_CLAUSE.search(claim)
    values = [value.at.of(last[0]) for value in find_values(last[0])] if last else []
    is_worked = values and all(any(value in working for working in sums) for value in values)
    if last and is_worked and len(terms(last[0])) <= _LONGEST_RESULT and find_values(claim[: last.start()]):
        return f"{claim[: last.start()]}."
    return claim


def _terms(text: str, *, is_said: bool) -> list[_Term]:
    quantities = (value for value in find_values(text) if isinstance(value, Quantity) and not value.figurative)
    return [_Term(value, (value.phrase or value.at).of(text), is_said) for value in quantities]


def _steps(result: _Term, said: Sequence[_Term], printed: Sequence[_Term]) -> Iterator[str]:
    wanted = result.value

    def fits(amount: Decimal) -> bool:
        return wanted.within_last_digit(amount)

    for term in said:
        counts = [_IN_A_YEAR.get(one.period.name) if one.period else None for one in (term.value, wanted)]
        if (
            counts[0]
            and counts[1]
            and term.value.unit == wanted.unit
            and fits(term.value.amount * counts[0] / counts[1])
        ):
            yield f"{term.text} comes to {result.text}."
    for first, second in permutations([*said, *printed], 2):
        a, b = first.value, second.value
        if a.unit != wanted.unit or not (first.is_said or second.is_said) or first.text == second.text:
            continue
        if b.unit and b.unit.name == "%":
            share = a.amount * b.amount / 100
            steps = {f"{second.text} of {first.text}": share, f"{first.text} less {second.text}": a.amount - share}
            steps[f"{first.text} plus {second.text}"] = a.amount + share
        elif b.unit == a.unit:
            steps = {f"{first.text} plus {second.text}": a.amount + b.amount}
            steps[f"{first.text} less {second.text}"] = a.amount - b.amount
        else:
            steps = {f"{second.text} at {first.text}": a.amount * b.amount} if second.is_said else {}
        yield from (f"{step} comes to {result.text}." for step, amount in steps.items() if fits(amount))
