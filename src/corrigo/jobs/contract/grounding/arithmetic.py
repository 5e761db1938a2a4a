"""Amounts that the input does not state, and that follow from what it does."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations, permutations
from typing import Any

from corrigo.core.records import Span
from corrigo.jobs.contract.grounding.fields import Entry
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
_LONGEST_NUMBER = 50


def as_number(value: Any) -> Decimal | None:
    """A JSON number, or a decimal that was sent as text."""
    if isinstance(value, str):
        return exact_number(value, ".") if len(value) <= _LONGEST_NUMBER else None
    return Decimal(str(value)) if type(value) in (int, float) else None


def work_out(entry: Entry, number: Decimal, peers: Sequence[Span], index: InputIndex) -> Lookup | None:
    """None for a number that does not follow, or whose field has a value of its own in the input."""
    field = entry.field
    if field.forced or not number or (entry.row is None and labelled(entry, peers, index)):
        return None
    is_result = not _RESULTS.isdisjoint(field.nouns if len(field.nouns) == 1 else set(field.nouns) - {"amount"})
    if (is_result or entry.row is not None) and follows_from_answer(entry, number, index):
        return Lookup(worked_out=True)
    money, factor = _money(index), 100 if field.in_minor_units else 1
    if (
        is_result
        and 1 < len(money) <= _MOST_AMOUNTS
        and _is_close(sum(one.amount for one in money) * factor, number, entry)
    ):
        return Lookup([one.at for one in money], worked_out=True)
    pairs = [
        (a, b)
        for result, a, b in index.kept("pairs", lambda: [*_pairs(index)])
        if _is_close(result * factor, number, entry)
    ]
    pairs = [(a, b) for a, b in pairs if a.unit and (a.unit.measures == field.unit.measures if field.unit else True)]
    for a, b in pairs:
        if (is_result and money == [a]) or any(
            is_named_in(entry, index.layout.passage(one.at), index) for one in (a, b)
        ):
            return Lookup([a.at, b.at], worked_out=True)
    if pairs:
        a, b = pairs[0]
        doubt = f"{entry.value} is not in the input. It follows from {index.quote(a.at)} and {index.quote(b.at)}"
        return Lookup([a.at, b.at], doubt=f"{doubt}, but nothing ties those to this field", worked_out=True)
    if follows_from_answer(entry, number, index):
        doubt = f"{entry.value} is not in the input, though it follows from other values of the answer"
        return Lookup(doubt=None if "amount" in field.nouns else doubt, worked_out=True)
    return None


def follows_from_answer(entry: Entry, number: Decimal, index: InputIndex) -> bool:
    """The terms are the answer's own numbers, which are looked up in their turn."""
    return any(_is_close(result, number, entry) for result in _results(entry, index))


def _is_close(result: Decimal | int, number: Decimal, entry: Entry) -> bool:
    return abs(result - number) <= Decimal("0.5" if entry.field.in_minor_units else "0.005")


def _money(index: InputIndex) -> list[Quantity]:
    return index.kept("money", lambda: [one for one in index.quantities if one.unit and one.unit.is_money])


def _pairs(index: InputIndex) -> Iterator[tuple[Decimal, Quantity, Quantity]]:
    """What an amount with a unit comes to beside another: added, taken away, so many times, or a share of it."""
    terms = index.quantities
    if len(terms) > _MOST_PAIRED:
        return
    in_words = [one for one in second_readings(index.text, terms, ()) if not one.at.of(index.text)[0].isdigit()]
    for a, b in permutations([*terms, *in_words[:_MOST_PAIRED]], 2):
        if not a.unit or a.unit.name == "%" or a.at.overlaps(b.at):
            continue
        if b.unit and b.unit.measures == a.unit.measures:
            other = b.unit.convert(b.amount, a.unit)
            results = [a.amount + other, a.amount - other]
        elif b.unit and b.unit.name == "%":
            share = a.amount * b.amount / 100
            results = [share, a.amount + share, a.amount - share]
        else:
            results = [a.amount * b.amount, a.amount / b.amount] if b.amount and (a.unit.is_money or not b.unit) else []
        yield from ((result, a, b) for result in results)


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
