import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corrigo.values import agrees, find_values, rivals
from corrigo.values.names import find_names, same_name
from corrigo.values.spelling import respell
from corrigo.values.words import terms


def only(text):
    (value,) = find_values(text)
    return value


@pytest.mark.parametrize(
    ("claimed", "source"),
    [
        ("$4.2 million", "4,200,000 dollars"),
        ("£1.2m", "1.2 million pounds"),
        ("0.125", "0,125"),
        ("90.5", "9.05E+01"),
        ("0.00001", "1e-05"),
        ("€4,2 million", "EUR 4.200.000"),
        ("$4.2M", "$4,213,500"),
        ("12%", "12 per cent"),
        ("12%", "12.3 percent"),
        ("fell 5%", "-5%"),
        ("25%", "0.25"),
        ("a third of them", "33.4%"),
        ("nearly 10,000", "9,870"),
        ("more than 9,000", "9,870"),
        ("about 60", "57"),
        ("500+", "512"),
        ("59,000", "59 000"),
        ("twenty-five", "25"),
        ("two hundred and ten", "210"),
        ("a dozen", "12"),
        ("third", "3rd"),
        ("a 90-metre dam", "90 m"),
        ("295 feet", "90 metres"),
        ("2 hours", "120 minutes"),
        ("212°F", "100 degrees Celsius"),
        ("1 1/2 cups", "1.5"),
        ("March 31, 2025", "31st of March 2025"),
        ("Mar. 2025", "2025-03-31"),
        ("1 February 2024", "01/02/2024"),
        ("the 1960s", "1961"),
        ("2000 people", "2,000"),
        ("4:30 p.m.", "16:30"),
        ("midnight", "0:00"),
    ],
)
def test_a_fair_statement_agrees(claimed, source):
    assert agrees(only(claimed), only(source))


@pytest.mark.parametrize(
    ("claimed", "source"),
    [
        ("90 metres", "94 metres"),
        ("90 feet", "90 metres"),
        ("$4.2 million", "$4.2 billion"),
        ("$42", "€42"),
        ("1 million", "1.4 million"),
        ("more than 10,000", "9,870"),
        ("nearly 9,000", "9,870"),
        ("over 100", "fewer than 100"),
        ("more than 400", "more than 500"),
        ("5 °C", "-5 °C"),
        ("1971", "1961"),
        ("the 1970s", "1961"),
        ("13 March 2025", "March 31, 2025"),
        ("Monday", "Tuesday"),
        ("9 am", "21:00"),
    ],
)
def test_another_value_is_a_rival(claimed, source):
    assert rivals(only(claimed), only(source))


def test_values_of_other_kinds_neither_agree_nor_compete():
    for claimed, source in ("12%", "13 km"), ("31 March 2025", "March 2025"), ("1961", "90"):
        assert not agrees(only(claimed), only(source)) and not rivals(only(claimed), only(source))


def test_what_is_part_of_a_name_is_no_value():
    assert find_values("COVID-19, H1N1, 3D and version 1.2.3 may march. Someone often won.") == ()


def test_a_range_shares_its_scale_and_unit():
    assert [(v.amount, v.unit.name) for v in find_values("10-20 million euros")] == [(10**7, "EUR"), (2 * 10**7, "EUR")]
    assert [value.year for value in find_values("the 2014-15 season")] == [2014, 2015]


@pytest.mark.parametrize(
    ("old", "source", "new"),
    [
        ("$5.1 million", "4,200,000 dollars", "$4.2 million"),
        ("$5.1 million", "$2.5bn", "$2.5 billion"),
        ("$5,100,000", "$4.2 million", "$4,200,000"),
        ("$25", "$5,000", "$5,000"),
        ("$39.00", "$42", "$42.00"),
        ("15%", "12 percent", "12%"),
        ("Nine", "14", "Fourteen"),
        ("9", "fourteen", "14"),
        ("4,5 km", "3.2 km", "3,2 km"),
        ("90 feet", "90 metres", "90 metres"),
        ("£42", "€42", "€42"),
        ("2nd", "third", "3rd"),
        ("Mar. 3rd, 2024", "2025-04-21", "Apr. 21st, 2025"),
        ("2024-03-13", "1 April 2024", "2024-04-01"),
        ("1971", "5 May 1961", "1961"),
        ("9 PM", "21:30", "9:30 PM"),
    ],
)
def test_a_value_is_replaced_in_the_documents_spelling(old, source, new):
    for at, written in reversed(respell(only(old), old, only(source), source)):
        old = old[: at.start] + written + old[at.end :]
    assert old == new


PIECES = [
    "1",
    "0",
    "2024",
    "12",
    ",",
    ".",
    " ",
    "-",
    "/",
    ":",
    "$",
    "%",
    "m",
    "May",
    "million",
    "one",
    "pm",
    "th",
    "٣",
    "ſ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_values_never_overlap_and_agree_with_themselves(text):
    values = find_values(text)
    assert all(a.at.end <= b.at.start for a, b in itertools.pairwise(values))
    assert all(agrees(value, value) and value.at.of(text) for value in values)


def test_names():
    text = "Designed by Dr Ines Okafor's team for the Bank of England on Monday, the WHO said."
    assert [at.of(text) for at in find_names(text, {"designed"})] == ["Ines Okafor", "Bank of England", "WHO"]
    assert same_name("Okafor", "Ines Okafor") and same_name("WHO", "World Health Organization")
    assert not same_name("Paul Okafor", "Ines Okafor")


def test_terms_ignore_case_accents_and_endings():
    assert terms("The Cafés opened in two US towns") == terms("cafe opens 2 US town")
