"""Figures are tied to their item and period, and derived ones are worked out."""

import pytest

import corrigo
from corrigo import Text
from corrigo.jobs.facts.judges.verifier import Verifier

REPORT = """# Marlow Outfitters, Inc.

## Results

(In thousands of dollars, except per share amounts)

| | 2024 | 2023 | 2022 |
|---|---|---|---|
| Net sales | 250,400 | 262,100 | 201,300 |
| Online sales | 40,100 | 39,700 | 19,800 |
| Gross profit | 118,900 | 127,100 | 96,000 |
| Research and development | 9,120 | 8,004 | 7,650 |
| Net income | 34,000 | 40,000 | (2,500) |
| Diluted earnings per share | 0.68 | 0.80 | (0.05) |

Online sales rose mainly because of free returns.

## Sales by region

(In thousands of dollars)

| | 2024 | 2023 |
|---|---|---|
| North | 150,200 | 170,000 |
| South | 75,100 | 70,100 |
| Overseas | 25,100 | 22,000 |
| Total | 250,400 | 262,100 |

## Stores

The company ran 212 stores, against 210 a year earlier. The warehouse shipped 2,277 pallets.
The depot has 70 full-time staff and 50 part-time staff. Its rent is $4,000 per month.
The new layout won in 9 of the 26 trials.

## Board

The board has these members:

- Ann Lee, who chairs it. She joined from a bank.
- Bo Ray
- Cy Dee

## Ines Okafor

Born: 4 March 1931
Died: 9 June 2004
Role: Founder
"""
QUARTERS = """| (In millions) | Three months ended June 30, 2025 | Three months ended June 30, 2024 \
| Six months ended June 30, 2025 | Six months ended June 30, 2024 |
|---|---|---|---|---|
| Revenue | $412 | $380 | $790 | $771 |
| Operating margin | 18.2% | 16.9% | 17.1% | 17.4% |
"""


@pytest.fixture
def no_model(monkeypatch):
    monkeypatch.setattr(Verifier, "fetch", pytest.fail)


def check(text, source=REPORT, **options):
    return corrigo.facts([Text(source, "report.md")], max_repairs=0, **options).run(text).final


@pytest.mark.parametrize(
    ("text", "working"),
    [
        ("Net sales fell 4.5% to $250.4 million from $262.1 million.", "(250,400 - 262,100) / 262,100 = -4.46%"),
        ("Net income fell 15% in 2024.", "(34,000 - 40,000) / 40,000 = -15%"),
        ("Marlow's revenue rose 30% in 2023.", "(262,100 - 201,300) / 201,300 = 30.2%"),
        ("Net sales have grown 24% since 2022.", "(250,400 - 201,300) / 201,300 = 24.4%"),
        ("Gross profit was $118.9 million, down $8.2 million from 2023.", "118,900 - 127,100 = -8,200 thousand"),
        ("Gross margin narrowed to 47.5% from 48.5%.", "118,900 / 250,400 = 47.48%"),
        ("R&D spending rose to $9.1 million, or 3.6% of net sales.", "9,120 / 250,400 = 3.64%"),
        ("The North accounted for 60% of sales in 2024.", "150,200 / 250,400 = 60%"),
        ("Most of the sales came from the North.", "150,200 / 250,400"),
        ("Online sales doubled between 2022 and 2024.", "40,100 / 19,800 = 2"),
        ("Sales in the South were three times those Overseas in 2024.", "75,100 / 25,100 = 3"),
        ("Sales in the North were $75.1 million higher than in the South.", "150,200 - 75,100"),
        ("South and Overseas together sold $100.2 million in 2024.", "= 100,200 thousand"),
        ("Online sales averaged $33.2 million from 2022 to 2024.", "(19,800 + 39,700 + 40,100) / 3"),
        ("The company added two stores.", "212 - 210 = 2"),
        ("The depot has 120 staff in total.", "70 + 50 = 120"),
        ("Its rent is $48,000 a year.", "4,000 per month × 12 = 48,000"),
        ("The new layout won in about a third of the trials.", "9 / 26 = 34.6%"),
        ("Gross profit fell 6.5%, or $8.2 million, to $118.9 million.", "118,900 - 127,100"),
        ("Online sales were up $400 thousand year over year in 2024.", "40,100 - 39,700"),
        ("Online sales were little changed at $40.1 million.", ""),
        ("Net income was lower in 2024 than in 2023.", "34,000 - 40,000"),
        ("Online sales rose in 2024.", "40,100 - 39,700"),
        ("The North had the largest sales in 2024.", '$150,200 thousand for "North, 2024" against $75,100'),
        ("Sales in the South were higher than Overseas.", '"South, 2024" against $25,100'),
        ("| Item | 2024 | 2023 | Change |\n|-|-|-|-|\n| Net sales | $250.4m | $262.1m | -4.5% |", "= -4.46%"),
        ("The board has three members.", "The source lists 3"),
        ("Ines Okafor died at the age of 73.", "From 1931 to 2004 is 73"),
        ("Net income was $34.0 million, or $0.68 per diluted share.", ""),
        ("The company made a net loss of $2.5 million in 2022.", ""),
    ],
)
def test_a_true_figure_needs_no_model_and_shows_its_working(text, working, no_model):
    report = check(text)
    assert (report.claims[0].verdict, report.findings) == ("supported", [])
    assert working in report.claims[0].reasoning
    assert report.claims[0].evidence


@pytest.mark.parametrize(
    ("text", "wrong", "said"),
    [
        ("Net income fell 25% in 2024.", "25%", "a fall of 15%, not 25%"),
        ("Net income rose 15% in 2024.", "rose", "a fall of 15%, not a rise"),
        ("Net income rose to $34.0 million in 2024.", "rose", "from $40,000 thousand to $34,000 thousand"),
        ("Net sales were $262.1 million in 2024.", "$262.1 million", 'the figure for "Net sales, 2023"'),
        ("Sales in the South were $150.2 million in 2024.", "$150.2 million", 'the figure for "North, 2024"'),
        ("Net income was $2.5 million in 2022.", "$2.5 million", "-$2,500 thousand"),
        ("Sales in the South rose 14% to $75.1 million.", "14%", "a rise of 7.1%"),
        ("Online sales tripled between 2022 and 2024.", "tripled", "a factor of 2"),
        ("Net income rose in 2024.", "rose", "a fall"),
        ("The South had the largest sales in 2024.", "largest", '$150,200 thousand for "North, 2024"'),
        ("The board has five members.", "five", "The source lists 3"),
        ("Ines Okafor died at the age of 83.", "83", "From 1931 to 2004 is 73"),
        ("The new layout won in more than half of the trials.", "half", "34.6%"),
        ("# Results for 2024\n\nGross profit was $127.1 million.", "$127.1 million", '"Gross profit, 2023"'),
    ],
)
def test_a_wrong_figure_is_contradicted_and_the_message_says_whose_it_is(text, wrong, said):
    (finding,) = check(text).findings
    assert (finding.rule, finding.at.of(text)) == ("contradicted-claim", wrong)
    assert said in finding.message


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Second-quarter revenue rose 8.4% to $412 million.", "supported"),
        ("First-half revenue rose 2.5% to $790 million.", "supported"),
        ("Operating margin for the quarter widened 130 basis points to 18.2%.", "supported"),
        ("Revenue for the quarter was $790 million.", "contradicted"),
        ("Revenue for the first six months rose 8.4%.", "contradicted"),
    ],
)
def test_a_quarter_is_told_from_the_half_year(text, verdict):
    assert check(text, f"# Second quarter 2025\n\n{QUARTERS}").claims[0].verdict == verdict


@pytest.mark.parametrize(
    "text",
    [
        "Net sales are expected to be $250.4 million in 2024.",
        "Net sales hit a record $250.4 million in 2024.",
        "Net sales fell 4.5% in the fourth quarter of 2024.",
        "Net sales were $250.4 million per month in 2024.",
        "Average net sales were $250.4 million from 2022 to 2024.",
        "Net income fell to $40.0 million from $34.0 million.",
    ],
)
def test_a_figure_of_the_source_in_another_role_is_an_error(text):
    assert [finding.severity for finding in check(text).findings] == ["error"]


def test_a_computed_value_is_only_offered_and_a_printed_one_is_applied():
    text = "Net income fell 25% in 2024.\n\nGross profit was $128.9 million in 2024."
    run = corrigo.facts([Text(REPORT)]).run(text)
    assert run.value == text.replace("128.9", "118.9")
    (finding,) = run.final.findings
    assert (finding.fix.safety, "".join(edit.new for edit in finding.fix.edits)[:2]) == ("review", "15")


def test_a_figure_that_cannot_be_worked_out_is_not_contradicted_or_replaced(no_model):
    text = "Online sales grew 7.3% on a constant-currency basis."
    run = corrigo.facts([Text(REPORT)]).run(text)
    assert (run.final.claims[0].verdict, run.value) == ("unsubstantiated", text)
    assert "could not be worked out" in run.final.findings[0].message


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("Online sales rose 1% to $40.1 million, mainly because of free returns.", None),
        ("Online sales rose 1% to $40.1 million, thanks to a celebrity campaign.", "thanks to a celebrity campaign"),
        ("Net income fell 15% after a fire destroyed the main plant.", "after a fire destroyed the main plant"),
        ("Harrow's net sales fell 4.5% in 2024.", "Harrow's"),
    ],
)
def test_a_right_figure_vouches_for_nothing_else(text, fault):
    errors = [finding for finding in check(text).findings if finding.severity == "error"]
    assert [finding.at.of(text) for finding in errors] == ([fault] if fault else [])


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("The warehouse shipped 2,280 pallets.", ["rounded-figure"]),
        ("The warehouse shipped about 2,280 pallets.", []),
        ("Gross profit was $127.1 million.", ["doubtful-figure"]),
        ("# Results for 2023\n\nGross profit was $127.1 million.", []),
    ],
)
def test_a_bare_rounding_and_an_undated_old_figure_earn_a_warning(text, rules):
    assert [(finding.rule, finding.severity) for finding in check(text).findings] == [(r, "warning") for r in rules]


def test_a_claim_that_cites_a_source_is_worked_out_from_that_source_alone():
    other = Text("| | 2024 | 2023 |\n|---|---|---|\n| Net income | $900 | $600 |\n", "harrow.md")
    text = "Net income was up 50% in 2024 [Source: {}]."
    job = corrigo.facts([Text(REPORT, "report.md"), other], max_repairs=0)
    assert [bool(job.run(text.format(name)).final.findings) for name in ("harrow.md", "report.md")] == [False, True]


def test_a_figure_under_another_heading_is_not_the_claims():
    table = "# {}\n\n| | 2024 | 2023 |\n|---|---|---|\n| Revenue | ${} | $1,000 |\n\n"
    source = table.format("Brill", "1,120") + table.format("Marlow", "1,350")
    verdicts = [
        check(f"# {name}\n\nRevenue rose 35% in 2024.", source).claims[0].verdict for name in ("Marlow", "Brill")
    ]
    assert verdicts == ["supported", "contradicted"]


def test_only_the_rows_that_match_are_read(no_model, monkeypatch):
    from corrigo.jobs.facts.judges.figures import printed

    read, real = [], printed._in_row
    monkeypatch.setattr(printed, "_in_row", lambda index, number: read.append(number) or real(index, number))
    rows = "".join(f"| Depot {number} | {1000 + number} | {900 + number} |\n" for number in range(3000))
    table = f"| Site | Pallets 2024 | Pallets 2023 |\n|---|---|---|\n{rows}| Brill | 5,500 | 5,000 |\n"
    assert check("Pallets at Brill rose 10% in 2024.", table).claims[0].verdict == "supported"
    assert len(read) < 100


def test_an_exact_figure_whose_operands_are_not_plainly_named_earns_a_warning():
    table = "| | Opening | Closing |\n|---|---|---|\n| Receivables | $90,831 | $97,948 |\n| Loans | $5,101 | $4,483 |\n"
    right, wrong = (check(f"Receivables rose by ${amount}.", table).findings for amount in ("7,117", "7,717"))
    assert [(finding.rule, finding.severity) for finding in right] == [("doubtful-figure", "warning")]
    assert [(finding.rule, finding.severity) for finding in wrong] == [("unsubstantiated-claim", "error")]
    assert "could not be worked out" in wrong[0].message


def test_a_share_that_is_upside_down_does_not_pass():
    assert check("Net sales accounted for 16% of online sales in 2024.").claims[0].verdict != "supported"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Over two years, net sales grew 24%.", "supported"),
        ("Online sales have doubled in the past three years.", "supported"),
        ("Over two years, net sales fell 4.5%.", "contradicted"),
    ],
)
def test_a_change_over_several_years_is_not_last_years(text, verdict, no_model):
    assert check(text).claims[0].verdict == verdict


def test_the_change_between_two_averages_is_worked_out(no_model):
    right, wrong = (
        check(f"The change in average net sales from 2023 to 2024 was ${amount} million.").claims[0]
        for amount in ("24.55", "29.55")
    )
    assert (right.verdict, wrong.verdict) == ("supported", "unsubstantiated")
    assert "(250,400 + 262,100) / 2 - (262,100 + 201,300) / 2" in right.reasoning


OPENING_AND_CLOSING = "| | Opening | Closing |\n|---|---|---|\n| Receivables | $90,831 | $97,948 |\n"
NOTES = "".join(f"Depot {number} is leased.\n\n" for number in range(200))


@pytest.mark.parametrize(
    ("source", "heading", "verdict"),
    [
        (OPENING_AND_CLOSING, "", "unsubstantiated"),
        (f"{NOTES}{OPENING_AND_CLOSING}", "", "unchecked"),
        (f"# Brill\n\n{NOTES}# Marlow\n\n{OPENING_AND_CLOSING}", "# Marlow\n\n", "unsubstantiated"),
    ],
    ids=["short", "long", "own section"],
)
def test_a_figure_that_nothing_gives_is_an_error_only_if_all_was_read(source, heading, verdict, no_model):
    assert check(f"{heading}Receivables rose by $7,717.", source).claims[0].verdict == verdict


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("Net income improved by ${} million in 2023.", "42.5", "40.0"),
        ("Online sales swelled by ${} million between 2022 and 2023.", "19.9", "59.5"),
        ("Over the two years to 2023, gross profit averaged ${} million.", "111.6", "127.1"),
        ("Online sales ballooned {}% in 2023, the company said.", "100.5", "80.5"),
        ("Sales in the South were ${} million above those Overseas.", "50.0", "75.1"),
    ],
)
def test_a_journalists_wording_names_the_same_operations(text, right, wrong, no_model):
    assert check(text.format(right)).claims[0].verdict == "supported"
    assert check(text.format(wrong)).claims[0].verdict in ("contradicted", "unsubstantiated")


def test_half_a_point_is_not_fifty_per_cent(no_model):
    table = "| | 2024 | 2023 |\n|---|---|---|\n| Operating margin | 55.3% | 55.8% |\n"
    assert check("The operating margin fell by half a point.", table).claims[0].verdict == "supported"


def test_a_note_mark_does_not_part_a_column_from_the_other_years(no_model):
    table = "| | 2024 (1) | 2023 (2) |\n|---|---|---|\n| Pallets | 550 | 500 |\n"
    assert check("Pallets rose 20% in 2024.", table).claims[0].verdict == "contradicted"


def test_a_sections_only_table_takes_the_scale_of_its_section(no_model):
    table = "| | 2024 | 2023 |\n|---|---|---|\n| Loans | $613 | $500 |\n\n"
    source = f"# Brill\n\n{table}All amounts are in millions.\n\n# Marlow\n\n{table}Loans are shown in thousands.\n"
    assert check("# Marlow\n\nLoans rose by $113,000.", source).claims[0].verdict == "supported"
