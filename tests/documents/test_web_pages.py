import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.browser import browser, tab  # noqa: F401
from support.reading import doubts, grid, headings, read, texts, topics

from corrigo.core.errors import UsageError
from corrigo.documents.formats import read_text

PAGE = """<!DOCTYPE html><html><head><title>Dams</title><style>p { color: red }</style>
<script>let a = "<p>not text</p>"</script></head><body><!-- <p>nor this</p> -->
<h1>Harlow <em>Dam</em></h1>
<p title="a > b">It opened in <b>19</b>61.<sup>[1]</sup> It holds
   10<sup>6</sup>&nbsp;m&sup3;.
<ul><li>Water<li>Power</ul>
<dl><dt>Height</dt> <dd>90 m</dd></dl>
<footer>Brill<br>Norway</footer>"""


def test_a_page_keeps_all_that_it_shows():
    assert topics(PAGE, ".html") == [
        ("", "Dams"),
        ("", "Harlow Dam"),
        *(
            ("Harlow Dam", text)
            for text in ["It opened in 1961.", "It holds 10^6 m³.", "Water", "Power", "Height: 90 m", "Brill", "Norway"]
        ),
    ]


def test_quotes_from_a_page_name_the_line_of_its_file():
    (source,) = read_text(PAGE, "source 1")
    assert [source.quote(passage).line for passage in source.passages] == [1, 3, 4, 4, 6, 6, 7, 8, 8]


def test_merged_cells_and_stacked_heads():
    table = """<table><caption>Sales</caption>
    <tr><th rowspan=2>Land<th rowspan=2>Town<th colspan=2>Orders<tr><th>2023<th>2024
    <tr><td rowspan="2">France<td>Lyon<td>1<td>2<tr><td>Nantes<td><td>4</table>"""
    assert topics(table, ".html") == [
        ("", "Sales"),
        ("Sales", "Land: France; Town: Lyon; Orders 2023: 1; Orders 2024: 2"),
        ("Sales", "Land: France; Town: Nantes; Orders 2024: 4"),
    ]


def test_an_infobox_reads_as_keys_and_values():
    table = "<table><tr><th colspan=2>Ada Lind<tr><th>Born<td>1970<tr><th>Firms<td><p>Norvik<p>Sollid</table>"
    assert topics(table, ".html")[1:] == [("Ada Lind", "Born: 1970"), ("Ada Lind", "Firms: Norvik, Sollid")]


def test_a_table_that_lays_out_the_page_is_no_table():
    inner = "<table><tr><td>Town<td>Branches<tr><td>Lyon<td>14</table>"
    page = f"<table><tr><td>Menu<td><p>One. Two.{inner}<tr><td>Foot</table>"
    assert texts(page, ".html") == ["Menu", "One.", "Two.", "Town: Lyon; Branches: 14", "Foot"]


def test_deep_nesting_loses_nothing_or_is_refused():
    assert texts("<div>" * 4_000 + "Deep.", ".html") == ["Deep."]
    with pytest.raises(UsageError, match="elements inside one another"):
        read("<div>" * 50_000, ".html")
    with pytest.raises(UsageError, match="tables inside one another"):
        read("<table><tr><td>" * 200, ".html")


TAGS = [
    "table",
    "tr",
    "td",
    "th",
    "td colspan=2",
    "td rowspan=3",
    "thead",
    "caption",
    "p",
    "h1",
    "pre",
    "br",
    "dt",
    "dd",
]


@given(
    st.lists(
        st.sampled_from([*(f"<{tag}>" for tag in TAGS), *(f"</{tag}>" for tag in TAGS), *["word"] * 12]), max_size=60
    )
)
def test_no_soup_of_tags_loses_a_word(parts):
    words = {index: f"w{index}x" for index, part in enumerate(parts) if part == "word"}
    source = read(" ".join(words.get(index, part) for index, part in enumerate(parts)) + " ", ".html")
    assert all(word in source.text for word in words.values())


def test_lines_above_a_tables_heads_are_read():
    table = "<table><tr><td>Audited in 2024.<tr><th>Town<th>Count<tr><td>Lyon<td>14</table>"
    assert texts(table, ".html") == ["Audited in 2024.", "Town: Lyon; Count: 14"]


@pytest.mark.parametrize(
    ("css", "old"),
    [
        ("", "<del>$80</del>"),
        ("", '<span style="text-decoration: underline line-through">$80</span>'),
        (".was { text-decoration-line: line-through }", "<span class=was><b>$80</b></span>"),
        ("p > i:first-of-type { text-decoration: line-through }", "<i>$80</i>"),
        ("", "<span hidden>$80</span>"),
        ("", "<template>$80</template>"),
        ("[data-old] { display: none }", "<span data-old>$80</span>"),
        ("#a { display: none } .b { display: inline }", "<span id=a class=b>$80</span>"),
        (".b { display: none !important }", '<span class=b style="display: inline">$80</span>'),
        ("@media screen and (min-width: 50em) { .b { display: none } }", "<span class=b>$80</span>"),
        ("@layer x { .md\\:gone { visibility: hidden } }", '<span class="md:gone">$80</span>'),
        ("", '<span style="font-size: 0">$80</span>'),
        ("", '<span style="opacity: 0">$80</span>'),
        ("", '<font color="#FFF">$80</font>'),
        ("p { background: navy; color: white } u { color: #000080 }", "<u>$80</u>"),
        ("", '<span style="position: absolute; left: -9999px">$80</span>'),
        ("", '<span style="display: inline-block; max-height: 0; overflow: hidden">$80</span>'),
    ],
)
def test_struck_and_hidden_text_is_no_evidence(css, old):
    assert texts(f"<style>{css}</style><p>It costs {old} $95.", ".html") == ["It costs $95."]


@pytest.mark.parametrize(
    "css",
    [
        "@media print { b { display: none } }",
        "@media (max-width: 600px) { b { display: none } }",
        "b { display: none } p b { display: inline }",
        "b:hover, b::before, .other b, b:unknown-class { display: none }",
        "body { display: none; opacity: 0 }",
        "b { color: white; background: url(sea.png) }",
        "b { color: transparent; background: linear-gradient(red, blue) }",
    ],
)
def test_rules_that_do_not_hide_it(css):
    assert texts(f"<style>{css}</style><p>It costs <b>$95</b>.", ".html") == ["It costs $95."]


def test_a_page_without_its_style_sheets():
    page = """<link rel=stylesheet href=a.css><p>It costs <span class=line-through>$80</span> $95.
    <p class=hidden>It is shut.<p class="hidden md:block" style="color: white">It is open."""
    assert texts(page, ".html") == ["It costs $95.", "It is open."]


def test_text_that_may_fade_in_is_in_doubt():
    assert doubts('<p style="opacity: 0; transition: opacity 1s">It has 4 rooms.<p>It is old.', ".html") == [
        "It has 4 rooms."
    ]


@pytest.mark.parametrize(
    ("markup", "reading"),
    [
        ('250<span style="vertical-align: super">3</span> staff', "250 staff"),
        ('1,250<span style="font-size: 6pt; position: relative; top: -3pt">(1)</span> staff', "1,250 staff"),
        ("1<sup>1</sup>&frasl;<sub>2</sub> hours", "1 1⁄2 hours"),
        ("CO<sub>2</sub> and 101<sub>2</sub>", "CO2 and 101₂"),
        ('50 <font face="Symbol">m</font>g', "50 µg"),
        ("<math><mn>2</mn><mfrac><mn>1</mn><mn>4</mn></mfrac></math> cups", "2 1/4 cups"),
        (
            '<span><span style="display: none"><math><msup><mn>10</mn><mn>6</mn></msup></math></span>'
            '<span aria-hidden="true">106</span></span> cells',
            "10^6 cells",
        ),
        ('<span>$7.50</span><span aria-hidden="true"><span>$7</span><span>50</span></span>', "$7.50"),
        ("Rooms: <select><option>2<option selected>3</select>", "Rooms: 3"),
        ('Town: <input value="Lyon"><input type=hidden value=x>', "Town: Lyon"),
    ],
)
def test_text_reads_as_it_looks(markup, reading):
    assert texts(f"<p>{markup}", ".html") == [reading]


def test_boxes():
    page = "<p><input type=checkbox checked>Balcony<p><input type=radio>Garage"
    page += "<p><i role=checkbox aria-checked=true></i>Lift"
    assert read(page, ".html").text.split() == ["☒", "Balcony", "☐", "Garage", "☒", "Lift"]


STATEMENT = """<p><b>Statement of income</b><p>(in thousands, except per share)
<table style="border-collapse: collapse; text-align: right">
<tr><td><td><td colspan=7 align=center style="border-bottom: 1px solid"><b>Year ended</b>
<tr><td><td>&nbsp;<td colspan=3 align=center><b>June 30,<br>2024</b>
<td>&nbsp;<td colspan=3 align=center><b>June 30,<br>2023</b>
<tr><td align=left width=250>Sales<td><td>$<td width=80>301,958<td><td><td>$<td width=80>268,213<td>
<tr><td align=left>Other income<td><td colspan=2>(1,200<td>)<td><td colspan=2>45<td>
<tr><td align=left>Earnings per share:<td colspan=8>
<tr><td align=left style="padding-left: 9pt">Basic<td><td>$<td>0.89<td><td><td>$<td>1.05<td>
<tr><td>&nbsp;<td colspan=8>
<tr><td align=left style="padding-left: 9pt">Diluted<td><td>$<td>0.88<td><td><td>$<td>1.04<td>
<tr><td align=left>Margin<td><td colspan=2>4.5<td>%<td><td colspan=2>4.1<td>%
</table><p>The figures above have not been audited, and may change when they are."""


def test_a_financial_statement_has_the_columns_that_one_sees():
    assert grid(STATEMENT, ".html") == [
        "# |Year ended|Year ended",
        "# |June 30, 2024|June 30, 2023",
        "Sales|$301,958|$268,213",
        "Other income|(1,200)|45",
        "Earnings per share:||",
        "Basic|$0.89|$1.05",
        "Diluted|$0.88|$1.04",
        "||",
        "Margin|4.5%|4.1%",
    ]
    assert headings(STATEMENT, ".html") == ["Statement of income"]


def test_a_statement_printed_by_a_browser_reads_like_its_page(tab):  # noqa: F811
    tab.set_content(STATEMENT + "<p><input type=checkbox checked> Audited<p><input type=checkbox> Final")
    printed = tab.pdf()
    assert [row.replace("$ ", "$").replace(" )", ")").replace(" %", "%") for row in grid(printed, ".pdf")] == grid(
        STATEMENT, ".html"
    )
    assert read(printed, ".pdf").text.split()[-4:] == ["☒", "Audited", "☐", "Final"]


def test_the_lines_of_a_tall_head_are_one_cell():
    table = """<table><tr><td><td>Quoted<td><tr><td><td>prices in<td>Other<tr><td><td>active<td>observable
    <tr><th>Asset<th>markets<th>inputs<tr><td>Bonds<td>12<td>30</table>"""
    assert grid(table, ".html") == ["# Asset|Quoted prices in active markets|Other observable inputs", "Bonds|12|30"]


def test_tables_made_of_other_elements_and_pictures():
    table = """<div role=table><div role=row>
    <span role=columnheader>Plan</span><span role=columnheader>Backups</span></div>
    <div role=row><span role=cell>Pro</span><span role=cell><img alt=Yes src=tick.png></span></div></div>"""
    assert grid(table, ".html") == ["# Plan|Backups", "Pro|Yes"]


def test_a_table_within_one_row_leaves_the_other_rows_a_table():
    table = (
        "<table><tr><td colspan=2><table><tr><td>Flag<td>Arms</table><tr><th>Capital<td>Oslo<tr><th>Code<td>NO</table>"
    )
    assert texts(table, ".html")[-2:] == ["Capital: Oslo", "Code: NO"]


def test_a_table_that_hangs_bullets_is_a_list():
    table = "<table><tr><td>•<td>Sales rose.<tr><td>•<td>Costs fell.</table>"
    assert texts(table, ".html") == ["Sales rose.", "Costs fell."]


def test_headings_title_and_date():
    page = """<title>Plans</title><meta property="article:published_time" content="2024-03-05T10:00Z">
    <h1>Prices</h1><h2>Basic</h2><h2>Pro</h2><aside><h2>See also</h2><p>Jobs</aside><p>It has 100 GB."""
    setting = read(page, ".html").passages[-1].setting
    assert (setting.title, setting.date, setting.headings) == ("Plans", "2024-03-05", ("Prices", "Pro"))


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ("<a " + " ".join(f"a{n}=1" for n in range(2000)) + ">", "attributes in one tag"),
        ("".join(f"<p><b id={n}>x" for n in range(300)), "formatting tags left open"),
    ],
    ids=["attributes", "formatting"],
)
def test_markup_that_would_take_the_parser_too_long_is_refused(page, message):
    with pytest.raises(UsageError, match=message):
        read(page, ".html")


def test_long_pages_of_unclosed_tags_are_not_too_deep():
    rows = "".join(f"<tr><td><font size={n}>Dam {n}<td><p>90 m" for n in range(3000))
    assert len(grid(f"<table>{rows}</table>", ".html")) == 3000


def test_words_merged_under_several_heads_hold_for_each():
    table = """<table><tr><td><th>Peru<th>Spain<th>France<tr><th>Currency<td>Sol<td colspan=2>Euro
    <tr><th>Capital<td>Lima<td>Madrid<td>Paris</table>"""
    assert any("France" in text and "Euro" in text for text in texts(table, ".html"))


def test_a_tall_corner_shows_which_rows_are_heads():
    table = """<table><tr><td rowspan=2>(millions of dollars, unless noted)<td colspan=2>Three Months Ended June 30,
    <tr><td>2025<td>2024<tr><td>Sales<td>79,477<td>89,986</table>"""
    assert [row.startswith("#") for row in grid(table, ".html")] == [True, True, False]
