"""What the cells of a table read as, in any format."""

import pytest
from support.reading import texts


def test_a_filed_name_is_also_read_as_it_is_spoken():
    table = "| Desk | Analyst | City |\n|---|---|---|\n| A | Okafor, Ines | Lyon, France |\n"
    assert texts(table, ".md") == ["Desk: A; Analyst: Okafor, Ines (Ines Okafor); City: Lyon, France"]


@pytest.mark.parametrize("word", ["tons", "tonnes"])
def test_a_weight_keeps_its_heads_own_word(word):
    assert texts(f"| Ship | Load ({word}) |\n|---|---|\n| Tern | 340 |\n", ".md")[0].endswith(f"340 {word}")


def test_a_count_for_a_period_takes_no_scale_for_money():
    table = "(Dollars in millions)\n\n| | Vans | Buses |\n|---|---|---|\n| Shipments during the spring | 104 | 13 |\n"
    assert texts(table, ".md")[-1] == "Shipments during the spring; Vans: 104; Buses: 13"


@pytest.mark.parametrize(
    ("note", "more", "reads"),
    [
        ("(in thousands)", "", "412 thousand"),
        ("(in thousands)", "| Revenue | 9,100 |\n", "412"),
        ("(in thousands, except number of passengers)", "", "412"),
    ],
)
def test_the_scale_of_a_table_of_counts_is_theirs(note, more, reads):
    table = f"{note}\n\n| | 2030 |\n|---|---|\n| Ferry passengers | 412 |\n| Bus passengers | 98 |\n{more}"
    assert f"Ferry passengers; 2030: {reads}" in texts(table, ".md")


def test_a_period_in_a_row_of_its_own_heads_the_columns_under_it():
    rows = ["Year ended May 31, 2030||", "Tea|4|5", "Total|4|5", "Refunds|1|2", "Year ended May 31, 2029||", "Tea|2|3"]
    found = texts("| |North|South|\n|-|-|-|\n" + "".join(f"|{row}|\n" for row in rows), ".md")
    assert "Refunds; Year ended May 31, 2030 North: 1; Year ended May 31, 2030 South: 2" in found
    assert found[-1] == "Tea; Year ended May 31, 2029 North: 2; Year ended May 31, 2029 South: 3"


def test_a_table_aligned_by_spaces_may_have_blank_cells():
    table = """\
Test        Result   Flag   Method
Sodium      140             probe
Potassium   5.9      High   probe
Urea        6.1
"""
    assert texts(table, ".txt") == [
        "Test: Sodium; Result: 140; Method: probe",
        "Test: Potassium; Result: 5.9; Flag: High; Method: probe",
        "Test: Urea; Result: 6.1",
    ]
