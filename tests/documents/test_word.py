import io
import zipfile

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from support.reading import doubts, grid, headings, read, texts, topics

from corrigo.core.errors import UsageError
from corrigo.documents.formats.word.package import child, open_package
from corrigo.documents.formats.word.runs import Runs
from corrigo.documents.formats.word.styles import Styles


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def test_word_headings_paragraphs_tables_and_footers():
    document = docx.Document()
    document.add_heading("Branches")
    document.add_paragraph("Lyon leads. It opened in 19").add_run("61.").bold = True
    table = document.add_table(3, 3)
    for row, values in zip(
        table.rows, [("Land", "Town", "Count"), ("France", "Lyon", "14"), ("", "Nantes", "9")], strict=True
    ):
        for cell, value in zip(row.cells, values, strict=True):
            cell.text = value
    table.cell(1, 0).merge(table.cell(2, 0))
    document.sections[0].footer.add_paragraph("Audited in 2024.")
    document.save(file := io.BytesIO())
    assert topics(file.getvalue(), ".docx") == [
        ("", "Branches"),
        ("Branches", "Lyon leads."),
        ("Branches", "It opened in 1961."),
        ("Branches", "Land: France; Town: Lyon; Count: 14"),
        ("Branches", "Land: France; Town: Nantes; Count: 9"),
        ("", "Audited in 2024."),
    ]


def packed(*chunks, part="word/document.xml"):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive, archive.open(part, "w") as xml:
        for chunk in chunks:
            xml.write(chunk)
    return file.getvalue()


def test_word_reads_tracked_changes_as_accepted():
    body = b"""<w:document xmlns:w="w"><w:sdt><w:p><w:r><w:t>It opened in </w:t></w:r>
    <w:del><w:r><w:delText>1971</w:delText></w:r></w:del><w:ins><w:r><w:t>1961</w:t></w:r></w:ins>
    <w:r><w:instrText>PAGE</w:instrText></w:r></w:p></w:sdt></w:document>"""
    assert texts(packed(body), "") == ["It opened in 1961"]


@pytest.mark.parametrize(
    ("chunks", "message"),
    [
        ([b" " * 1_000_000] * 101, "when unpacked"),
        ([b"<a>" * 2000], "levels of nesting"),
        ([b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'], "damaged"),
        ([b"<a><b></a>"], "damaged"),
    ],
)
def test_word_bombs_and_wrecks_are_refused(chunks, message):
    with pytest.raises(UsageError, match=message):
        read(packed(*chunks), ".docx")


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"\xd0\xcf\x11\xe0\xa1\xb1", "locked"), (b"plain text", "damaged"), (packed(b"", part="x"), "not a Word")],
    ids=["locked", "text", "zip"],
)
def test_other_files_called_docx(data, message):
    with pytest.raises(UsageError, match=message):
        read(data, ".docx")


def body(xml):
    return packed(f'<document xmlns="w"><body>{xml}</body></document>'.encode())


def run(text, properties=""):
    return f"<r><rPr>{properties}</rPr><t>{text}</t></r>"


def field(data, result=""):
    return (
        f'<r><fldChar fldCharType="begin"><ffData>{data}</ffData></fldChar></r><r><instrText>X</instrText></r>'
        f'{run("9")}<r><fldChar fldCharType="separate"/></r>{result}<r><fldChar fldCharType="end"/></r>'
    )


@pytest.mark.parametrize(
    "old",
    [
        run("$80", "<strike/>"),
        run("$80", "<dstrike/>"),
        run("$80", "<vanish/>"),
        run("$80", '<color val="FFFFFF"/>'),
        f"<del>{run('$80')}</del>",
        f"<moveFrom>{run('$80')}</moveFrom>",
        f"<sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent>{run('Enter a price')}</sdtContent></sdt>",
    ],
)
def test_struck_and_hidden_text_is_no_evidence(old):
    assert texts(body(f"<p>{run('It costs ')}{old}{run(' $95.')}</p>"), ".docx") == ["It costs $95."]


def test_styles_strike_and_hide_through_the_styles_they_are_based_on():
    document = docx.Document()
    document.styles.add_style("Gone", WD_STYLE_TYPE.PARAGRAPH).font.strike = True
    document.styles.add_style("Repealed", WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles["Gone"]
    document.styles.add_style("Note", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    document.add_paragraph("Dogs are allowed. ", "Repealed").add_run("Cats are allowed.").font.strike = False
    document.add_paragraph("It is open.").add_run(" It is shut.", "Note")
    assert texts(saved(document), ".docx") == ["Cats are allowed.", "It is open."]


def test_deleted_rows_and_paragraph_marks():
    cell = "<tc><p>{}</p></tc>".format
    rows = [("", "Town", "Count"), ("<del/>", "Lyon", "14"), ("", "Nantes", "9")]
    table = "".join(f"<tr><trPr>{mark}</trPr>{cell(run(a))}{cell(run(b))}</tr>" for mark, a, b in rows)
    joined = f"<p><pPr><rPr><del/></rPr></pPr>{run('It is not ')}</p><p>{run('open.')}</p>"
    assert texts(body(f"<tbl>{table}</tbl>{joined}"), ".docx") == ["Town: Nantes; Count: 9", "It is not open."]


@pytest.mark.parametrize(
    ("xml", "shown"),
    [
        ('<r><sym font="Symbol" char="F06D"/></r>' + run("g"), "µg"),
        (run("\uf0b3 5 m", '<rFonts ascii="Symbol"/>'), "≥ 5 µ"),
        (run("5 m", '<rFonts ascii="Segoe UI Symbol"/>'), "5 m"),
        ('<r><sym font="Wingdings" char="F0FE"/></r>' + run(" Lift"), "☑ Lift"),
        (run("£", '<rFonts ascii="Wingdings 2"/>') + run(" Lift"), "☐ Lift"),
        (field('<checkBox><default val="1"/><checked val="0"/></checkBox>') + run("Lift"), "☐ Lift"),
        (field('<checkBox><default val="1"/></checkBox>') + run("Lift"), "☒ Lift"),
        (f'<sdt><sdtPr><checkbox><checked val="1"/></checkbox></sdtPr>{run("a")}</sdt>{run("Lift")}', "☒ Lift"),
        (field('<ddList><result val="1"/><listEntry val="Lyon"/><listEntry val="Oslo"/></ddList>'), "Oslo"),
        (field("", run("May 2020")), "May 2020"),
        (f"<oMath>{run('2')}<f><num>{run('1')}</num><den>{run('4')}</den></f></oMath>", "2 1/4"),
        (f"<oMath><sSup><e>{run('10')}</e><sup>{run('-6')}</sup></sSup></oMath>", "10^-6"),
        (f"<oMath><f><num>{run('a+b')}</num><den><rad><deg/><e>{run('2')}</e></rad></den></f></oMath>", "(a+b)/(√2)"),
    ],
)
def test_symbols_boxes_fields_and_equations(xml, shown):
    assert read(body(f"<p>{xml}</p>"), ".docx").text == shown


@pytest.mark.parametrize("properties", ['<vertAlign val="superscript"/>', '<position val="8"/>'])
def test_a_raised_mark_is_no_digit(properties):
    assert texts(body(f"<p>{run('It has 1,250')}{run('3', properties)}{run(' staff.')}</p>"), ".docx") == [
        "It has 1,250 staff."
    ]


def test_a_symbol_of_an_unknown_font_is_in_doubt():
    assert doubts(body(f'<p>{run("Take 50 ")}<r><sym font="Other" char="F041"/></r>{run("g.")}</p>'), ".docx")


def test_title_date_and_levels():
    document = docx.Document()
    document.add_heading("Price list", 0)
    document.add_paragraph("5 March 2024")
    for text, level in [("Plans", 1), ("Basic", 2), ("Pro", 2)]:
        document.add_heading(text, level)
    document.add_paragraph().add_run("Storage").bold = True
    document.add_paragraph("It has 100 GB, and more can be bought.")
    setting = read(saved(document), ".docx").passages[-1].setting
    assert (setting.title, setting.date) == ("Price list", "5 March 2024")
    assert headings(saved(document), ".docx") == ["Price list", "Plans", "Pro", "Storage"]


def test_a_table_typed_with_tabs():
    document = docx.Document()
    for line in ["\t2024\t2023", "Sales\t\t912\t870", "Staff\t40\t38", "1.\tThe first note.", "2.\tThe second."]:
        document.add_paragraph(line)
    assert grid(saved(document), ".docx") == ["# |2024|2023", "Sales|912|870", "Staff|40|38"]


def test_each_piece_of_text_leads_back_to_its_element():
    package = open_package(body(f"<p>{run('It opened in 19')}<del>{run('5')}</del><ins>{run('61')}</ins></p>"), "x")
    styles = Styles(None)
    pieces = Runs(styles).pieces(child(package.document, "body", "p"), styles.of_paragraph(None), on_white=True)
    assert [(piece.text, piece.element.text) for piece in pieces] == [("It opened in 19",) * 2, ("61", "61")]
