"""A filing gives one head to several rows, and an analyst writes of it in other words than its own."""

import pytest

import corrigo
from corrigo import Text

FILING = """# Tarn Freight, Inc.

Amounts in millions of dollars, except as otherwise specified.

## Results

(In millions of dollars)

| | 2024 | 2023 |
|---|---|---|
| Total revenues | 8,420 | 8,010 |
| Operating costs | 7,115 | 6,930 |
| Net income | 912 | 1,044 |
| Gross margin rail segment | 31.7% | 28.2% |
| Gross margin road and air segments | 12.4% | 13.9% |
| Effective income tax rate | 21.6% | 24.8% |

## Revenues by country

(In millions of dollars)

| | 2024 | 2023 |
|---|---|---|
| Canada | 5,050 | 4,900 |
| Mexico | 2,530 | 2,300 |
| Chile | 840 | 810 |
| Total revenues | 8,420 | 8,010 |

## Balance sheet

(In millions of dollars)

| | 2024 | 2023 |
|---|---|---|
| Inventories | 655 | 618 |

## Cash flows

(In millions of dollars)

| | 2024 | 2023 |
|---|---|---|
| Inventories | (37) | 12 |
| Receivables | (58) | 21 |
| Dividends | (410) | (395) |
| Repurchases | (265) | (120) |
"""
BAND = "title: Ada Voss\nBorn: 8 May 1950\nDied: 3 July 1977\nLabels: Arc ; Birch ; Cole ; Dune"


def check(text, source=FILING):
    return corrigo.facts([Text(source, "filing.md")], max_repairs=0).run(text).final


def replacements(text, source=FILING):
    edits = [edit for finding in check(text, source).findings if finding.fix for edit in finding.fix.edits]
    return [edit.new for edit in edits if any(map(str.isdigit, edit.new))]


@pytest.mark.parametrize(
    ("text", "wrong", "said"),
    [
        ("Net income improved to $912 million.", "improved", "from $1,044 million to $912 million"),
        ("Operating costs improved to $7,115 million.", "improved", "wrong way"),
        ("Total revenues weakened to $8,420 million.", "weakened", "wrong way"),
        ("Net income recovered in 2024.", "recovered", "a fall"),
        ("The effective tax rate for 2024 was 24.8%.", "24.8%", "gives 21.6%"),
        ("The road business had a gross margin of 31.7%.", "31.7%", "Gross margin rail segment"),
    ],
)
def test_a_figure_of_the_source_is_wrong_with_another_way_year_or_row(text, wrong, said):
    (finding,) = check(text).findings
    assert (finding.severity, finding.at.of(text)) == ("error", wrong)
    assert said in finding.message


@pytest.mark.parametrize(
    ("text", "working"),
    [
        ("Total revenues improved to $8,420 million.", ""),
        ("Operating costs worsened to $7,115 million.", ""),
        ("Net income deteriorated by 13%.", "(912 - 1,044) / 1,044"),
        ("The rail business had a gross margin of 31.7%.", ""),
        ("Chile makes up about a tenth of revenues.", "840 / 8,420"),
        ("Total revenues of $8,420 million minus operating costs of $7,115 million is $1,305 million.", "= 1,305"),
        ("Canada made up 60% of revenues, Mexico 30% and Chile 10%.", "840 / 8,420"),
        ("Dividends of $410 million and buybacks of $265 million came to $675 million in total.", "= 675 million"),
    ],
)
def test_sound_arithmetic_passes(text, working):
    report = check(text)
    assert (report.claims[0].verdict, report.findings) == ("supported", [])
    assert working in report.claims[0].reasoning


@pytest.mark.parametrize(
    "text",
    [
        "Mexico makes up about a tenth of revenues.",
        "The rail segment did well. The road business had a gross margin of 31.7%.",
        "Canada made up 60% of revenues and Mexico 50%.",
        "Dividends of $410 million and buybacks of $265 million came to $695 million in total.",
        "Dividends of $430 million and buybacks of $265 million came to $695 million in total.",
    ],
)
def test_unsound_arithmetic_does_not(text):
    assert "error" in [finding.severity for finding in check(text).findings]


@pytest.mark.parametrize(
    "text",
    [
        "Inventories were $618 million in 2024.",
        "# Cash\n\nInventories were $640 million in 2024.",
        "Receivables were $70 million in 2024.",
    ],
)
def test_no_figure_is_offered_from_one_of_two_rows_or_from_a_movement(text):
    assert check(text).findings
    assert replacements(text) == []


def test_a_figure_in_a_list_is_named_by_the_words_that_open_it():
    source = "Our tax rate was 21.6%, 24.8% and 19.3% for 2024, 2023 and 2022, respectively."
    (finding,) = check("The tax rate was 24.8% in 2024.", source).findings
    assert '"Our tax rate was … 24.8% (2023)"' in finding.message


def test_a_scale_for_all_amounts_goes_before_one_that_leads_in_to_another_table():
    source = (
        "Amounts in millions of dollars, except as otherwise specified.\n\nAssets were as follows (in billions):\n\n"
        "| | 2024 | 2023 |\n|---|---|---|\n| Ships | $4.2 | $4.0 |\n\nNo port is large.\n\n"
        "| | 2024 | 2023 |\n|---|---|---|\n| Rail earnings | $1,377 | $1,205 |\n"
    )
    texts = [f"Rail earnings were $1,377 {scale} in 2024." for scale in ("million", "billion")]
    assert [check(text, source).claims[0].verdict == "supported" for text in texts] == [True, False]


@pytest.mark.parametrize(
    "text",
    ["Ada Voss died before she was 30 years old.", "Ada Voss died after the age of 20.", "Ada Voss died by age 35."],
)
def test_an_age_that_is_a_bound_is_not_contradicted(text):
    assert "does not bear out" not in check(text, BAND).claims[0].reasoning


def test_a_word_that_may_be_a_preposition_proves_no_fault():
    verdicts = [check(f"Ada Voss recorded under {count} labels.", BAND).claims[0].verdict for count in ("four", "two")]
    assert verdicts[0] == "supported" != verdicts[1]


def test_a_whole_is_not_taken_for_the_part():
    source = "| (In millions) | 2024 |\n|---|---|\n| Grocery | $600 |\n| Fuel sales | $200 |\n"
    assert "works out to" not in check("Grocery made up 60% of sales.", source).claims[0].reasoning


def test_a_part_is_found_among_many_rows_that_fit_the_name_of_its_whole():
    rows = "".join(f"| Tarn Coast net sales, depot {letter} | $2{n:02} |\n" for n, letter in enumerate("BCDEFGHJKLMNP"))
    source = f"| (In millions) | 2024 |\n|---|---|\n| Grain | $2,760 |\n| Tarn Coast net sales | $4,620 |\n{rows}"
    assert "2,760 / 4,620" in check("Grain made up 60% of Tarn Coast net sales.", source).claims[0].reasoning


REPORT = f"""{FILING}
## Adjusted results

(In millions of dollars, except per share amounts)

| | 2024 | 2023 |
|---|---|---|
| Diluted earnings per share | $4.56 | $5.22 |
| Non-GAAP diluted earnings per share | $5.14 | $5.60 |

## Spending

(In millions of dollars)

| | 2024 | 2023 |
|---|---|---|
| Fuel | 2,105 | 1,990 |
| Percentage of total revenues | 25% | 25% |
| Wages | 3,200 | 3,300 |
| Percentage of total revenues | 38% | 41% |
| Rent | 410 | 400 |
| Percentage of total revenues | 5% | 5% |

## Cash

(In millions of dollars)

| | 2024 | 2023 |
|---|---|---|
| Cash at beginning of year | 730 | 512 |
| Purchases of common stock | (265) | (120) |
| Cash at end of year | 846 | 730 |

Long-term debt was $1,950 million and $1,720 million at the end of 2023 and 2024.
Headcount was 21,050 at the end of 2024. The yard bought 40 cranes. Each crane cost $25,000.
"""


def errors(text):
    return [finding.at.of(text) for finding in check(text, REPORT).findings if finding.severity == "error"]


@pytest.mark.parametrize(
    ("text", "working"),
    [
        ("Cash and inventories totaled $1,501 million in 2024.", "= 1,501 million"),
        ("Revenues less wages were $5,220 million in 2024.", "8,420 - 3,200"),
        ("Revenue per employee was $400,000 in 2024.", "8,420,000,000 / 21,050"),
        ("The yard bought 40 cranes at a cost of $25,000 each, or $1 million in total.", "40 × 25,000"),
        ("Mexico had revenues of $2,530 million, or 30% of the total.", "2,530 / 8,420"),
        ("Net income was $912 million (2023: $1,044 million).", ""),
        ("Tarn earned net income of $912 million on revenues of $8,420 million.", ""),
        ("Adjusted EPS was $5.14.", ""),
        ("Tarn paid out $675 million through dividends and buybacks.", "= 675 million"),
        ("Revenues topped $8.4 billion.", ""),
        ("Revenues in Mexico rose by a tenth to $2,530 million.", "(2,530 - 2,300) / 2,300"),
        ("Mexico had revenues of $2,530 million, a 10% improvement.", "(2,530 - 2,300) / 2,300"),
        ("Mexico had revenues of $2,530 million, against $840 million for Chile.", ""),
        ("Total revenues were $8,420 million, 1.05 times their 2023 level.", "8,420 / 8,010"),
        ("The effective tax rate fell 3.2 points to 21.6%.", "21.6 - 24.8"),
        ("Wages were $3.2 billion, equal to 38% of revenues.", ""),
        ("Canada, the largest market, had revenues of $5,050 million.", ""),
        ("Mexico was the fastest-growing country, with revenues up 10%.", "(2,530 - 2,300) / 2,300"),
    ],
)
def test_operands_are_found_wherever_they_stand(text, working):
    report = check(text, REPORT)
    assert (report.claims[0].verdict, report.findings) == ("supported", [])
    assert working in report.claims[0].reasoning


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("Cash and inventories totaled $1,601 million in 2024.", "$1,601 million"),
        ("Revenues less wages were $5,520 million in 2024.", "$5,520 million"),
        ("Net income was $912 million (2023: $1,144 million).", "$1,144 million"),
        ("Diluted EPS was $5.14 in 2024.", "$5.14"),
        ("Cash was $730 million in 2024.", "$730 million"),
        ("Long-term debt was $1,950 million in 2024.", "$1,950 million"),
        ("Wages were $3.2 billion, equal to 25% of revenues.", "25%"),
        ("Mexico, the largest market, had revenues of $2,530 million.", "largest"),
        ("Chile was the fastest-growing country, with revenues up 10%.", "10%"),
        ("Net income more than doubled to $912 million.", "doubled"),
        ("Revenues in Mexico rose by half to $2,530 million.", "half"),
    ],
)
def test_a_figure_of_a_like_row_is_not_the_claims(text, wrong):
    assert errors(text) == [wrong]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The southern markets brought in 40% of revenues.", "40%"),
        ("That works out to revenues of roughly $23 million a day.", "$23 million"),
        ("Fuel rose 6% to $2,105 million, outpacing wages.", "outpacing wages"),
    ],
)
def test_what_may_be_true_and_cannot_be_worked_out_neither_fails_nor_passes(text, words):
    notes = " ".join(f"Note {number} is on file." for number in range(150))
    run = corrigo.facts([Text(f"{REPORT}\n\n{notes}")]).run(text)
    (finding,) = run.final.findings
    assert (run.status, run.value) == ("unchecked", text)
    assert (finding.rule, finding.severity, finding.at.of(text)) == ("doubtful-figure", "warning", words)


def test_an_invented_cause_is_an_error_beside_a_figure_that_was_not_worked_out():
    assert errors("The southern markets brought in 40% of revenues, thanks to a celebrity campaign.")


def test_a_growth_that_has_lost_its_minus_is_offered_it():
    source = "| Region | Sales growth (%) |\n|---|---|\n| North | -4.5 |\n| South | 2.1 |\n"
    assert replacements("Sales growth in the North was 4.5%.", source) == ["-4.5%"]


def test_a_figure_with_a_unit_is_not_a_bare_cell_of_another_column():
    source = "| Plan | Seats | Storage |\n|---|---|---|\n| Solo | 1 | 5 GB |\n| Team | 10 | 100 GB |\n"
    verdicts = [check(f"The Team plan has {size} GB.", source).claims[0].verdict for size in (100, 10)]
    assert verdicts[0] == "supported" != verdicts[1]


def test_a_loss_keeps_its_sign_and_its_direction():
    source = "| | 2024 | 2023 |\n|---|---|---|\n| Net loss | $(3,300) | $(1,400) |\n"
    source += "| Net loss per share | $(0.06) | $(0.03) |\n"
    texts = [f"The net loss {verb} to $3,300, or 6 cents a share." for verb in ("widened", "narrowed")]
    assert [check(text, source).claims[0].verdict for text in texts] == ["supported", "contradicted"]


def rules(text, source=FILING):
    return [finding.rule for finding in check(text, source).findings]


def test_a_multiple_of_another_item_is_no_change_over_time():
    (claim,) = check("Tarn had $655 million of inventories, less than twice its net income.").claims
    assert claim.verdict == "supported"
    assert "655 / 912" in claim.reasoning
    # Net income is 0.87 times that of the year before.
    assert rules("Tarn had $655 million of inventories, 0.87 times its net income.")
    assert "contradicted-claim" in rules("Tarn doubled its net income.")


@pytest.mark.parametrize(
    ("head", "negative", "positive"),
    [
        ("Income tax expense (benefit)", "income tax benefit", "income tax expense"),
        ("Pension cost (credit)", "pension credit", "pension cost"),
        ("Interest (expense) income", "interest expense", "interest income"),
    ],
)
def test_a_head_that_names_both_signs_says_what_brackets_mean(head, negative, positive):
    source = f"(In millions of dollars)\n\n| | 2024 | 2023 |\n|---|---|---|\n| {head} | (215) | 342 |\n"
    assert not rules(f"The {negative} was $215 million in 2024.", source)
    assert not rules(f"The {positive} was $342 million in 2023.", source)
    assert rules(f"The {positive} was $215 million in 2024.", source)
    assert rules(f"The {negative} was $342 million in 2023.", source)


@pytest.mark.parametrize("kind", ["net", "underlying"])
def test_the_figure_of_a_narrower_item_is_not_that_of_the_plain_one_beside_it(kind):
    source = f"The leverage ratio was 31.5 percent in 2024. The {kind} leverage ratio was 22.4 percent in 2024."
    assert rules("The leverage ratio was 22.4 percent in 2024.", source) == ["unsubstantiated-claim"]
    assert not rules("The leverage ratio was 31.5 percent in 2024.", source)
    assert not rules(f"The {kind} leverage ratio was 22.4 percent in 2024.", source)


def test_a_total_that_closes_a_group_keeps_the_name_of_the_group():
    source = """Revenues (in millions of dollars)

| | | 2024 | 2023 |
|---|---|---|---|
| Alder | Home | 410 | 380 |
| | Abroad | 122 | 101 |
| | Total | 532 | 481 |
| Birch | Home | 207 | 190 |
| | Abroad | 66 | 51 |
| | Total | 273 | 241 |
"""
    (claim,) = check("Total Birch revenues were $273 million in 2024.", source).claims
    assert (claim.verdict, claim.reasoning) == ("supported", "The source gives this.")
    assert rules("Total Birch revenues were $532 million in 2024.", source) == ["unsubstantiated-claim"]
    assert rules("Total Birch revenues were $532 million in 2024.", f"## {source}") == ["contradicted-claim"]


def test_a_scale_that_reaches_over_two_rows_of_heads_is_read(tmp_path):
    page = tmp_path / "filing.html"
    page.write_text("""<table><tr><td>Rail Results</td><td></td><td></td><td></td><td></td></tr>
        <tr><td rowspan=2>(millions of dollars)</td><td colspan=2>Three Months Ended June 30,</td>
        <td colspan=2>Six Months Ended June 30,</td></tr>
        <tr><td>2025</td><td>2024</td><td>2025</td><td>2024</td></tr>
        <tr><td>Revenues</td><td>1,825</td><td>1,450</td><td>3,122</td><td>2,986</td></tr>
        <tr><td>Earnings</td><td>541</td><td>496</td><td>1,071</td><td>1,036</td></tr></table>""")
    text = "Revenues were $1,825 million in the three months ended June 30, 2025."
    final = corrigo.facts([page], max_repairs=0).run(text).final
    assert not final.findings
    assert final.claims[0].reasoning == "The source gives this."


def test_a_second_row_of_heads_is_found_over_columns_that_are_mostly_dashes(tmp_path):
    page = tmp_path / "filing.html"
    page.write_text("""<table><tr><th>2025</th><th colspan=2>Rail</th><th colspan=2>Road</th></tr>
        <tr><td>(millions of dollars)</td><td>Home</td><td>Abroad</td><td>Home</td><td>Abroad</td></tr>
        <tr><td>Earnings</td><td>541</td><td>496</td><td>171</td><td>136</td></tr>
        <tr><td>Impairments</td><td>—</td><td>—</td><td>—</td><td>—</td></tr></table>""")
    (claim,) = corrigo.facts([page], max_repairs=0).run("Rail earnings abroad were $496 million.").final.claims
    assert (claim.verdict, claim.reasoning) == ("supported", "The source gives this.")


def test_a_total_that_its_heading_names_is_not_crowded_out_by_its_parts():
    parts = "".join(f"| Earnings of yard {number} | {number + 10} | {number + 20} |\n" for number in range(60))
    source = f"""## Yards

(In millions of dollars)

| | Rail, home | Rail, abroad |
|---|---|---|
{parts}
## Rail

(In millions of dollars)

| | 2024 | 2023 |
|---|---|---|
| Earnings (loss) under U.S. GAAP | | |
| Home | 2,370 | 2,100 |
| Abroad | 2,970 | 2,650 |
| Total | 5,340 | 4,750 |
"""
    (claim,) = check("Rail earnings were $5.3 billion.", source).claims
    assert (claim.verdict, claim.reasoning) == ("supported", "The source gives this.")
