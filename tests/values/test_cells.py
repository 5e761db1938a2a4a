from datetime import date, datetime
from decimal import Decimal

import pytest

from corrigo.values import find_values
from corrigo.values.cells import exact_number, read_date, read_moment, read_number


@pytest.mark.parametrize(
    ("cell", "mark", "plain"),
    [
        ("($1,250.00)", ".", "-1250.00"),
        ("$ (1,250)", ".", "-1250"),
        ("1.250,50 €", ",", "1250.50"),
        ("3,5-", ",", "-3.5"),
        ("–1'250.5", ".", "-1250.5"),
        ("12,34,567", ".", "1234567"),
        ("１２．５", ".", "12.5"),
        ("1,25", ".", None),
    ],
)
def test_a_number_as_a_ledger_shows_it(cell, mark, plain):
    assert read_number(cell).plain(mark) == plain


@pytest.mark.parametrize("cell", ["(12", "-(12)", "$12 €", "12 kg", "2024-03-01", "-12-", ""])
def test_what_is_no_number(cell):
    assert read_number(cell) is None


def test_an_exact_number_has_one_reading():
    assert [exact_number(text) for text in ("4,200", "4.200", "4,2", "$42", "4 200")] == [None] * 5
    assert exact_number("-4,200.50") == Decimal("-4200.50") and exact_number("4.200", ".") == Decimal("4.2")


@pytest.mark.parametrize(
    "text",
    [
        "2 March 2026",
        "02-Mar-2026",
        "March 2, 2026",
        "Mon, the 2nd of March 2026",
        "02.03.2026",
        "2026.03.02",
        "2. März 2026",
    ],
)
def test_a_cell_and_a_sentence_give_the_same_day(text):
    assert read_date(text) == date(2026, 3, 2)
    assert find_values(f"It opens on {text}.")[-1].days() == [date(2026, 3, 2)]


@pytest.mark.parametrize(
    "text", ["02/03/2026", "Tuesday 2 March 2026", "30 February 2026", "March 2026", "2 March 26", "by 2 March 2026"]
)
def test_what_names_no_single_day(text):
    assert read_date(text) is None


def test_a_stated_order_is_obeyed():
    assert read_moment("02/03/2026 4:30 PM", day_first=False) == datetime(2026, 2, 3, 16, 30)
    assert read_date("25/12/2026", day_first=True) and not read_date("25/12/2026", day_first=False)
