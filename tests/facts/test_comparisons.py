"""Claims that compare rows, bound a field, or span dates."""

import pytest

import corrigo
from corrigo import Text

SCORES = """| Model | Accuracy | Recall |
|---|---|---|
| B2B | 71.0 | 60.5 |
| B2B-wide | 74.5 | 64.0 |
| Fern | 78.0 | 66.5 |
| Moss | 76.0 | 67.0 |
"""
RECORD = """title: Low Tide
Length: 52:10
Battery life: 9 h 30 min
Recorded: June 1981 - March 1982
Born: 30 December 1969 (age 48)
Years active: 1992 - present
Spouse: Eve Lund (m. 1995; div. 2007)
"""


def claim(text, source):
    return corrigo.facts([Text(source)], max_repairs=0).run(text).final.claims[0]


@pytest.mark.parametrize(
    ("text", "source", "shown"),
    [
        ("B2B-wide outperforms B2B.", SCORES, "against 71.0"),
        ("Fern has the highest accuracy by 2 points.", SCORES, 'against 76.0 for "Moss'),
        ("Fern beats all others in accuracy by 2 points.", SCORES, 'against 76.0 for "Moss'),
        ("Fern has the best accuracy, but Moss has the best recall.", SCORES, '67.0 for "Moss'),
        ("Low Tide is under an hour long.", RECORD, "52:10"),
        ("The battery life is over 9 hours.", RECORD, "9 h 30 min"),
        ("Low Tide was recorded in nine months.", RECORD, "9 months"),
        ("Low Tide has been active for over 20 years.", RECORD, "From 1992 to 2018"),
        ("Low Tide was married for twelve years.", RECORD, "From 1995 to 2007"),
    ],
)
def test_what_holds_is_shown(text, source, shown):
    found = claim(text, source)
    assert found.verdict == "supported"
    assert shown in found.reasoning


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("B2B outperforms B2B-wide.", SCORES),
        ("Fern has the best accuracy, and Fern has the best recall.", SCORES),
        ("Low Tide is over an hour long.", RECORD),
        ("The battery life is over 10 hours.", RECORD),
        ("Low Tide was recorded in more than a year.", RECORD),
        ("Low Tide has been active for under 20 years.", RECORD),
        ("Low Tide was married for over twenty years.", RECORD),
    ],
)
def test_what_does_not_hold_is_contradicted(text, source):
    assert "does not bear out" in claim(text, source).reasoning


def test_a_lead_is_over_whoever_comes_second():
    assert claim("Fern has the highest accuracy by 7 points.", SCORES).verdict != "supported"


def test_the_present_of_an_undated_record_is_not_guessed():
    assert "From 1992" not in claim("Low Tide has been active for 20 years.", RECORD.replace(" (age 48)", "")).reasoning
