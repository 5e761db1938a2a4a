import csv
from dataclasses import replace
from datetime import date, datetime

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font
from support.office_files import resaved, rezipped, workbook
from support.reading import placed, read, texts

from corrigo.core.errors import UsageError
from corrigo.documents.formats import archives
from corrigo.documents.formats.workbooks import book
from corrigo.documents.formats.workbooks.number_formats import shown

NUMBERS = [0, 0.125, 1.006, -4.5, 12, 1234.567, -1234567.891, 0.00042]
CODES = [
    *("0", "0.00", "#,##0", "#,##0.00", "0%", "0.0%", "0.0#", "00000", "0.00E+00", '0.0" kg"', "#,##0,", '0.0,,"M"'),
    *('"$"#,##0.00', "[$€-407]#,##0.00", "[$£-809]#,##0;-[$£-809]#,##0", "#,##0_);(#,##0)", '+0.0%;-0.0%;"flat"'),
    *(
        '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)',
        '[>=1000]#,##0.0,"k";[<0]-0;0',
        "0.0\\x",
        "000-0000",
    ),
]


def sales(book):
    book["Sales"].row_dimensions[7].hidden = True
    book["Sales"]["A8"].font = book["Sales"]["B8"].font = Font(strike=True)
    book["Plan"].merge_cells("B1:C1")
    book["Old"].sheet_state = "hidden"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("books") / "book.xlsx"
    rows = [
        ["*Sales in 2023*"],
        [],
        ["*Region*", "*Revenue*", "*Growth*", "*Opened*"],
        ["North", (1234567.4, '"$"#,##0'), (0.125, "0.0%"), (date(2019, 4, 3), "dd/mm/yy")],
        ["South", (2000000, '"$"#,##0'), (-0.04, "0.0%"), (date(2021, 3, 1), "mmm-yy")],
        ["Total", ("=B4+B5", '"$"#,##0')],
        ["Draft", 5],
        ["Closed", 7],
    ]
    plan = [[None, "2025"], [None, "Staff", "Shops"], ["North", 40, 3], ["South", 55, 4]]
    path.write_bytes(workbook(sales, Sales=rows, Plan=plan, Old=[["North", 1]]))
    return {kind: resaved(path, kind).read_bytes() for kind in ("xlsx", "xls", "ods")}


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_each_format_is_read_as_it_is_shown(saved, kind):
    assert placed(saved[kind], f".{kind}") == [
        ("sheet Sales", "Sales"),
        ("Sales!A1", "Sales in 2023"),
        ("Sales!A4:D4", "Region: North; Revenue: $1,234,567; Growth: 12.5%; Opened: 2019-04-03"),
        ("Sales!A5:D5", "Region: South; Revenue: $2,000,000; Growth: -4.0%; Opened: March 2021"),
        ("Sales!A6:B6", "Region: Total; Revenue: $3,234,567"),
        ("sheet Plan", "Plan"),
        ("Plan!A3:C3", "North; 2025 Staff: 40; 2025 Shops: 3"),
        ("Plan!A4:C4", "South; 2025 Staff: 55; 2025 Shops: 4"),
    ]
    source = read(saved[kind], f".{kind}")
    assert source.passages[2].setting.headings == ("Sales", "Sales in 2023")
    assert [(unread.expected, "hidden" in unread.reason) for unread in source.unread] == [(True, True)] * 2


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_a_cut_file_gets_one_line(saved, kind):
    with pytest.raises(UsageError, match=r"^source is damaged, or is not a workbook\. [^\n]+$"):
        read(saved[kind][: len(saved[kind]) // 3], f".{kind}")


def test_numbers_are_shown_as_libreoffice_shows_them(tmp_path):
    path = tmp_path / "formats.xlsx"
    path.write_bytes(workbook(Sheet1=[[(number, code) for number in NUMBERS] for code in CODES]))
    with resaved(path, "csv:Text - txt - csv (StarCalc):44,34,76").open(encoding="utf-8") as file:
        theirs = {
            code: [cell.replace(" ", "") for cell in row] for code, row in zip(CODES, csv.reader(file), strict=True)
        }
    ours = {code: [shown(number, code).replace(" ", "") for number in NUMBERS] for code in CODES}
    assert ours == theirs


@pytest.mark.parametrize(
    ("number", "code", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (2 / 3, "", "0.666666667"),
        (123456789012, "General", "123456789012"),
        (-5, "0;[Red]0", "-5"),
        (-5, '0;"▼"0', "▼5"),
        (5, ";;;", ""),
        (0.5, "#.00", "0.50"),
        (1.5, "# ?/?", "1 1/2"),
        (45355, "m/d/yy", "2024-03-04"),
        (45355, "dddd, mmmm d, yyyy", "Monday 4 March 2024"),
        (45355.625, "d-mmm h:mm AM/PM", "4 March 3:00 PM"),
        (45355, "yyyy", "2024"),
        (1.52, "[h]:mm", "36:28"),
        (1e300, "yyyy-mm-dd", "1" + "0" * 300),
    ],
)
def test_what_a_format_leaves_to_the_eye_is_spelled_out(number, code, text):
    assert shown(number, code) == text


def test_a_workbook_from_a_mac_counts_days_from_1904():
    data = workbook(lambda book: setattr(book, "epoch", datetime(1904, 1, 1)), Sheet1=[["Opened", date(1961, 5, 2)]])
    assert texts(data, ".xlsx") == ["Opened: 1961-05-02"]


@pytest.mark.parametrize(
    ("text", "value", "read_as"),
    [
        ("1.234,50 €", 1234.5, "1,234.50 €"),
        ("1.234", 1234, "1,234"),
        ("1,234", 1.234, "1.234"),
        ("1 234", 1234, "1,234"),
    ],
)
def test_the_separators_of_another_country_are_settled_by_the_value(saved, text, value, read_as):
    def change(xml):
        return xml.replace('office:value="40"', f'office:value="{value}"').replace(">40<", f">{text}<")

    assert f"North; 2025 Staff: {read_as}; 2025 Shops: 3" in texts(rezipped(saved["ods"], content=change), ".ods")


def test_tables_under_and_beside_each_other_keep_their_own_heads():
    rows = [
        ["*Dams*", None, None, "*Lakes*"],
        ["Dam", "Height", None, "Lake", "Depth"],
        ["Harlow", 90, None, "Verne", 31],
        ["Kessel", 75, None, "Ombra", 12],
        [],
        ["*Bridges*"],
        ["Bridge", "Span"],
        ["Alder", 410],
    ]
    found = read(workbook(Sheet1=rows), ".xlsx").passages
    assert [(each.setting.headings, each.text) for each in found if each.record] == [
        (("Dams",), "Dam: Harlow; Height: 90"),
        (("Dams",), "Dam: Kessel; Height: 75"),
        (("Bridges",), "Bridge: Alder; Span: 410"),
        (("Lakes",), "Lake: Verne; Depth: 31"),
        (("Lakes",), "Lake: Ombra; Depth: 12"),
    ]


def test_the_spacing_of_accounts_does_not_part_their_table():
    rows = [
        ["In millions of dollars"],
        [None, None, None, 2023, None, None, 2022],
        [None, None, "Retail", "Online", None, "Retail", "Online"],
        [],
        ["Revenue", None, 912, 80, None, 850, 61],
        [],
        ["Costs"],
        ["Rent as per note 4", None, 30, "—", None, 28, "—"],
    ]
    assert [text.split("; ")[::3] for text in texts(workbook(Sheet1=rows), ".xlsx") if ";" in text] == [
        ["Revenue", "2022 Retail: $850 million"],
        ["Rent as per note 4", "2022 Retail: $28 million"],
    ]


def test_a_period_over_the_last_column_is_that_of_all():
    rows = [["In dollars", None, "First half 2023"], [None, "Sales", "Profit"], ["North", 912, 80], ["South", 850, 61]]
    assert texts(workbook(Sheet1=rows), ".xlsx")[0].count("First half 2023") == 2


def test_a_footnotes_mark_is_no_digit():
    marked = CellRichText("Opened in 1961", TextBlock(InlineFont(vertAlign="superscript"), "2"))
    assert texts(workbook(Sheet1=[[marked]]), ".xlsx") == ["Opened in 1961"]


def test_a_formula_without_a_saved_value_is_reported_and_never_worked_out():
    source = read(workbook(Sheet1=[["Rent", 5], ["Total", "=B1*2"], ["Other", "='[other.xlsx]A'!B1"]]), ".xlsx")
    assert "10" not in source.text
    assert [(unread.expected, "formulas (2)" in unread.reason) for unread in source.unread] == [(False, True)]


def test_exports_that_only_call_themselves_xls_are_read():
    assert texts("<table><tr><th>Dam<th>Height<tr><td>Harlow<td>90</table>", ".xls") == ["Dam: Harlow; Height: 90"]
    assert texts("Dam\tHeight\nHarlow\t90\n", ".xls") == ["Dam: Harlow; Height: 90"]


@pytest.mark.parametrize("suffix", [".xlsx", ".pptx"])
def test_a_password_gets_one_line(suffix):
    data = b"\xd0\xcf\x11\xe0" + bytes(500) + "EncryptedPackage".encode("utf-16-le")
    with pytest.raises(UsageError, match=r"^source is locked with a password"):
        read(data, suffix)


@pytest.mark.parametrize("part", ["sheet1", "workbook"])
def test_an_entity_is_never_followed(tmp_path, part):
    (tmp_path / "other.txt").write_text("Not for this check.")
    entity = f'<!DOCTYPE x [<!ENTITY other SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    data = rezipped(workbook(Sheet1=[[5]]), **{part: lambda xml: entity + xml.replace(">5<", ">&other;<")})
    with pytest.raises(UsageError, match="is damaged"):
        read(data, ".xlsx")


def test_a_stray_cell_in_the_far_corner_costs_nothing():
    data = workbook(lambda book: book["Sheet1"].cell(1_048_576, 16_384, "Stray"), Sheet1=[["Rent", 5]])
    assert placed(data, ".xlsx") == [("Sheet1!A1:B1", "Rent: 5"), ("Sheet1!XFD1048576", "Stray")]


def test_a_repeated_cell_counts_each_time(saved):
    def change(xml):
        return xml.replace("<table:table-row ", '<table:table-row table:number-rows-repeated="3000000" ', 1)

    with pytest.raises(UsageError, match="more than 2,000,000 cells"):
        read(rezipped(saved["ods"], content=change), ".ods")


@pytest.mark.parametrize(
    ("module", "name"),
    [(book, "CELLS"), (book, "TEXT"), (archives, "PARTS"), (archives, "UNPACKED_SIZE"), (archives, "TAGS")],
)
def test_each_limit_holds(saved, monkeypatch, module, name):
    monkeypatch.setattr(module, name, limit := replace(getattr(module, name), most=5))
    with pytest.raises(UsageError, match=f"more than 5 {limit.unit}"):
        read(saved["xlsx"], ".xlsx")
