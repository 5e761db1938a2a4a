"""Amounts that the input does not state, and that follow from what it does."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations
from typing import Any

from corrigo.core.records import Span
from corrigo.jobs.contract.grounding.fields import Entry
from corrigo.jobs.contract.grounding.formulas import Outcome, outcomes
from corrigo.jobs.contract.grounding.heads import NEAR
from corrigo.jobs.contract.grounding.index import InputIndex
from corrigo.jobs.contract.grounding.labels import is_named_in, labelled
from corrigo.jobs.contract.grounding.lookup import Lookup
from corrigo.values import Quantity
from corrigo.values.cells import exact_number
from corrigo.values.second_readings import second_readings

_RESULTS = {"total", "subtotal", "sum", "amount", "balance", "net", "gross", "tax", "vat", "discount", "change"}
_MOST_TERMS = 8
_MOST_AMOUNTS = 100
# Among the pairs of more numbers than this, almost any amount would be found by chance.
_MOST_PAIRED = 30
_MOST_SEARCHED = 2000
_LONGEST_NUMBER = 50


def as_number(value: Any) -> Decimal | None:
    """A JSON number, or a decimal that was sent as text."""
    if isinstance(value, str):
        return exact_number(value, ".") if len(value) <= _LONGEST_NUMBER else None
    return Decimal(str(value)) if type(value) in (int, float) else None


def work_out(entry: Entry, number: Decimal, peers: Sequence[Span], index: InputIndex) -> Lookup | None:
    """None for a number that does not follow. One that follows, but not plainly for this field, is doubtful."""
    field = entry.field
    if field.forced or not number:
        return None
    found = [one for one in _outcomes(entry, index) if _is_outcome(one, number, entry)]
    if entry.row is None and (stated := labelled(entry, peers, index)):
        # A stated value stands, unless its own sentence goes on to change it: "Price $80, with 25% off".
        sentence = index.layout.passage(stated[0])
        found = [
            one for one in found if one.terms[0].at == stated[0] and all(sentence.contains(a.at) for a in one.terms)
        ]
        return _doubted(entry, found[0], index) if found else None
    is_result = not _RESULTS.isdisjoint(field.nouns if len(field.nouns) == 1 else set(field.nouns) - {"amount"})
    from_answer = follows_from_answer(entry, number, index)
    if from_answer and (is_result or entry.row is not None or "amount" in field.nouns):
        return Lookup(worked_out=True)
    money = _money(index)
    total = sum(one.amount for one in money) * (100 if field.in_minor_units else 1)
    if is_result and 1 < len(money) <= _MOST_AMOUNTS and _is_close(total, number, entry):
        return Lookup([one.at for one in money], worked_out=True)
    has_own = entry.row is not None or labelled(entry, peers, index, NEAR)
    for one in found:
        takes_all_money = is_result and money and {*money} <= {*one.terms}
        if takes_all_money or (not has_own and _is_tied(entry, one, index)):
            return Lookup([term.at for term in one.terms], worked_out=True)
    if found:
        return _doubted(entry, found[0], index)
    doubt = f"{entry.value} is not in the input, though it follows from other values of the answer"
    return Lookup(doubt=doubt, worked_out=True) if from_answer else None


def _doubted(entry: Entry, outcome: Outcome, index: InputIndex) -> Lookup:
    terms = " and ".join(index.quote(term.at) for term in outcome.terms)
    doubt = f"{entry.value} is not in the input. It may follow from {terms}, if that is how this field is reckoned"
    return Lookup([term.at for term in outcome.terms], doubt=doubt, worked_out=True)


def _is_tied(entry: Entry, outcome: Outcome, index: InputIndex) -> bool:
    """The field is named beside all the terms, or beside the factor: "a deposit of two months' rent"."""
    terms = outcome.terms[1:] if outcome.is_product else outcome.terms
    passages = {index.layout.passage(term.at) for term in terms}
    if outcome.unit and len(outcome.terms) == 2 and not outcome.is_product:
        # "The repair is $3,400. Her deductible is $500, and we pay the rest."
        return any(is_named_in(entry, at, index) for at in passages)
    return all(is_named_in(entry, at, index) for at in passages)


def _outcomes(entry: Entry, index: InputIndex) -> list[Outcome]:
    """Of a long input, only the numbers of the passages that name the field are terms."""

    def find() -> list[Outcome]:
        terms = index.kept("terms", lambda: _terms(index))
        if len(terms) > _MOST_PAIRED:
            terms = [one for one in terms[:_MOST_SEARCHED] if is_named_in(entry, index.layout.passage(one.at), index)]
        return [*outcomes(terms, entry.field.period)] if len(terms) <= _MOST_PAIRED else []

    return index.kept(("outcomes", entry.field), find)


def _terms(index: InputIndex) -> list[Quantity]:
    """With "twice" and "a pair", and with years, between which lies a number of them."""
    rare = second_readings(index.text, index.quantities, ())
    years = {at.start for at in index.years}
    return [*index.amounts, *(one for one in rare if one.at.start in years or not index.text[one.at.start].isdigit())]


def _is_outcome(outcome: Outcome, number: Decimal, entry: Entry) -> bool:
    field, amount, unit = entry.field, outcome.amount, outcome.unit
    if unit and field.unit and not field.is_money:
        if unit.measures != field.unit.measures:
            return False
        amount = unit.convert(amount, field.unit)
    elif field.is_money and not (unit.is_money if unit else not outcome.terms[0].unit):
        return False
    amount = amount * (100 if field.in_minor_units else 1) / field.scale
    # It may be rounded to the digits that the answer gives.
    return abs(amount - number) <= min(Decimal(10) ** int(number.as_tuple().exponent) / 2, abs(number) / 200)


def follows_from_answer(entry: Entry, number: Decimal, index: InputIndex) -> bool:
    """The terms are the answer's own numbers, which are looked up in their turn."""
    return any(_is_close(result, number, entry) for result in _results(entry, index))


def _is_close(result: Decimal | int, number: Decimal, entry: Entry) -> bool:
    return abs(result - number) <= Decimal("0.5" if entry.field.in_minor_units else "0.005")


def _money(index: InputIndex) -> list[Quantity]:
    return index.kept("money", lambda: [one for one in index.quantities if one.unit and one.unit.is_money])


def _results(entry: Entry, index: InputIndex) -> Iterator[Decimal]:
    others = {name: value for name, value in entry.siblings.items() if name != entry.field.name}
    # Two made-up numbers must not vouch for each other.
    factors = (1, 100, Decimal("0.01"))
    stated = index.kept("stated", lambda: {one.amount * factor for one in index.quantities for factor in factors})
    sums = [total for value in others.values() if isinstance(value, list) for total in _column_sums(value)]
    terms = [number for value in others.values() if (number := as_number(value)) in stated][:_MOST_TERMS] + sums
    yield from sums
    for a, b in combinations(terms, 2):
        yield from (a + b, abs(a - b), a * b, a * b / 100, a + a * b / 100, b + a * b / 100)
    for a, b, c in combinations(terms, 3):
        yield from (a + b + c, a + b - c, a - b + c, b + c - a)


def _column_sums(rows: list[Any]) -> list[Decimal]:
    """The sum of each numeric column, and of each product of two, such as quantity and price."""
    rows = [row if isinstance(row, dict) else {"": row} for row in rows]
    columns = [[as_number(row.get(name)) for row in rows] for name in (rows[0] if rows else ())]
    whole = [[cell or Decimal(0) for cell in column] for column in columns if column[0] is not None][:4]
    products = [[a * b for a, b in zip(*pair, strict=True)] for pair in combinations(whole, 2)]
    return [sum(column, Decimal(0)) for column in whole + products]
