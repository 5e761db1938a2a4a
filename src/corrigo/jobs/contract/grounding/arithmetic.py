"""Totals that the input does not state, and that follow from what it does."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations
from typing import Any

from corrigo.jobs.contract.grounding.fields import Entry
from corrigo.jobs.contract.grounding.labels import labelled
from corrigo.jobs.contract.grounding.material import Material
from corrigo.values.cells import exact_number

_RESULTS = {"total", "subtotal", "sum", "amount", "balance", "net", "gross", "tax", "vat", "discount", "change"}
_MOST_TERMS = 8
_MOST_AMOUNTS = 100
_LONGEST_NUMBER = 50


def as_number(value: Any) -> Decimal | None:
    """A JSON number, or a decimal that was sent as text."""
    if isinstance(value, str):
        return exact_number(value, ".") if len(value) <= _LONGEST_NUMBER else None
    return Decimal(str(value)) if type(value) in (int, float) else None


def is_worked_out(entry: Entry, number: Decimal, material: Material) -> bool:
    """The terms are the answer's own numbers, which are looked up in their turn, or the input's amounts of money."""
    field = entry.field
    if field.forced or _RESULTS.isdisjoint(field.nouns) or not number:
        return False
    in_a_list = any(isinstance(step, int) for step in entry.steps)
    if not in_a_list and labelled(entry, [one.at for one in material.quantities], material):
        return False
    return any(
        abs(result - number) <= Decimal("0.5" if field.in_minor_units else "0.005")
        for result in _results(entry, material)
    )


def _results(entry: Entry, material: Material) -> Iterator[Decimal]:
    others = {name: value for name, value in entry.siblings.items() if name != entry.field.name}
    # Two made-up numbers must not vouch for each other.
    factors = (1, 100, Decimal("0.01"))
    stated = material.kept("stated", lambda: {one.amount * factor for one in material.quantities for factor in factors})
    sums = [total for value in others.values() if isinstance(value, list) for total in _column_sums(value)]
    terms = [number for value in others.values() if (number := as_number(value)) in stated][:_MOST_TERMS] + sums
    yield from sums
    for a, b in combinations(terms, 2):
        yield from (a + b, abs(a - b), a * b, a * b / 100, a + a * b / 100, b + a * b / 100)
    for a, b, c in combinations(terms, 3):
        yield from (a + b + c, a + b - c, a - b + c, b + c - a)
    money = material.kept("money", lambda: [one for one in material.quantities if one.unit and one.unit.is_money])
    factor = 100 if entry.field.in_minor_units else 1
    if 1 < len(money) <= _MOST_AMOUNTS:
        yield sum(one.amount for one in money) * Decimal(factor)
    if len(money) == 1 and re.search(r"\b(?:each|per|apiece)\b|@", material.text):
        yield from (money[0].amount * one.amount * factor for one in material.quantities[:50] if one is not money[0])


def _column_sums(rows: list[Any]) -> list[Decimal]:
    """The sum of each numeric column, and of each product of two, such as quantity and price."""
    rows = [row if isinstance(row, dict) else {"": row} for row in rows]
    columns = [[as_number(row.get(name)) for row in rows] for name in (rows[0] if rows else ())]
    whole = [[cell or Decimal(0) for cell in column] for column in columns if column[0] is not None][:4]
    products = [[a * b for a, b in zip(*pair, strict=True)] for pair in combinations(whole, 2)]
    return [sum(column, Decimal(0)) for column in whole + products]
