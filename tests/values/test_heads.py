import pytest

from corrigo.values.heads import read_head


@pytest.mark.parametrize(
    ("head", "cell", "spelled"),
    [
        ("($ thousands)", "(1,200)", "-$1,200 thousand"),
        ("in millions of dollars", "912", "$912 million"),
        ("(In thousands of U.S. dollars, except per share data)", "912", "$912 thousand"),
        ("(Dollars in millions)", "$ 912", "$912 million"),
        ("(in millions, except percentages)", "$(9.5)", "-$9.5 million"),
        ("(in millions)", "4.5 %", "4.5%"),
        ("2019 $’000", "912", "$912 thousand"),
        ("Revenue, £m", "–9", "-£9 million"),
        ("Sales (CHF bn)", "9", "CHF 9 billion"),
        ("USD loans, RMB’Million", "9", "CNY 9 million"),
        ("Umsatz in Mio. €", "9", "€9 million"),
        ("Shares (1,000)", "9", "9 thousand"),
        ("Percentage of revenue", "9", "9%"),
        ("Change (percentage points)", "9", "9 pp"),
        ("TEUR", "9", "€9 thousand"),
        ("Population (000s)", "912", "912 thousand"),
        ("Change (%)", "(4.5)", "-4.5%"),
        ("% of total", "12", "12%"),
        ("Weight (kg)", "70", "70 kg"),
        ("Dose, µg/kg", "50", "50 µg/kg"),
        ("Price ($/month)", "10", "$10/month"),
        ("Time in days", "3", "3 days"),
        ("Latency (s)", "3", "3 seconds"),
        ("Weight (kg)", "unknown", "unknown"),
        ("Weight (kg)", "70 lb", "70 lb"),
    ],
)
def test_a_cell_takes_the_unit_and_scale_of_its_head(head, cell, spelled):
    assert read_head(head).spell(cell) == spelled


@pytest.mark.parametrize(
    "head",
    [
        "Year",
        "Cases per million",
        "Loans over $5 million",
        "Years",
        "Name(s)",
        "Europe",
        "Audit",
        "Injuries per $ million of sales",
        "Over 50% owned",
    ],
)
def test_a_head_that_gives_no_unit(head):
    assert not read_head(head)


def test_a_column_overrides_its_caption():
    caption = read_head("(in millions of euros)")
    assert [read_head(head).over(caption).spell("5") for head in ("2024", "Change, %", "$")] == [
        "€5 million",
        "5%",
        "$5 million",
    ]
