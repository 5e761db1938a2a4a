"""Sources that differ in other words than the claim's, which takes the verifier."""

import pytest

import corrigo
from corrigo import Text


def findings(text, *sources):
    named = [Text(source, f"{name}.md") for name, source in zip("ab", sources, strict=True)]
    return corrigo.facts(named, max_repairs=0).run(text).final.findings


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("Acme employs 310 people.", "Acme has a workforce of 340."),
        ("The Harlow Dam opened in 1961.", "The Harlow Dam was inaugurated in 1963."),
        ("Acme paid $84 million for Tern.", "Acme bought Tern for $92 million."),
        ("The Orla Bridge is 420 metres long.", "The Orla Bridge has a length of 465 metres."),
        ("The fire at Mill Lane injured 12 people.", "Fifteen people were hurt in the Mill Lane fire."),
        ("Acme's revenue was $84 million in 2024.", "# Acme\n\n| | 2024 |\n|---|---|\n| Sales | $92 million |"),
    ],
)
def test_another_value_in_other_words_is_a_conflict(text, other):
    assert [finding.rule for finding in findings(text, text, other)] == ["conflicting-sources"]


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("Acme employs 310 people.", "Acme employs 40 engineers."),
        ("Acme employs 310 people.", "Acme plans to employ 340 people."),
        ("Acme employs 310 people.", "Acme laid off 40 people."),
        ("Acme employs 310 people.", "Acme employed 340 people in 2019."),
        ("The Harlow Dam opened in 1961.", "The Harlow Dam was repaired in 1983."),
        ("The Harlow Dam opened in 1961.", "Work on the Harlow Dam began in 1957."),
        ("The Orla Bridge is 420 metres long.", "The Orla Bridge is 65 metres high."),
        ("The fire at Mill Lane injured 12 people.", "The fire at Mill Lane killed 2 people."),
        ("Acme's revenue was $84 million in 2024.", "Acme's profit was $9 million in 2024."),
        ("Acme's revenue was $84 million in 2024.", "Acme's online revenue was $30 million in 2024."),
    ],
)
def test_a_value_of_something_else_is_none(text, other):
    assert findings(text, text, other) == []


def test_a_citation_of_the_report_that_has_another_figure_is_found():
    table = "| | 2024 | 2023 |\n|---|---|---|\n| Net income | ${} | $600 |\n"
    found = findings("Profit was up 50% in 2024 [Source: a.md].", table.format(660), table.format(900))
    assert [finding.rule for finding in found] == ["miscited-claim"]
