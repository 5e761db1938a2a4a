import io
import zipfile
import zlib
from dataclasses import replace

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corrigo.core.errors import UsageError
from corrigo.documents.formats import read_file, read_text
from corrigo.documents.formats.pdf import unpacking


def read(data, suffix):
    (source,) = read_file(data.encode() if isinstance(data, str) else data, "source", suffix)
    return source


def texts(data, suffix):
    return [passage.text for passage in read(data, suffix).passages]


def topics(data, suffix):
    return [(passage.topic, passage.text) for passage in read(data, suffix).passages]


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
    page = f"<table><tr><td>Menu<td><p>One. Two.{inner}<tr><td>Foot<td>Note</table>"
    assert texts(page, ".html") == ["Menu", "One.", "Two.", "Town: Lyon; Branches: 14", "Foot", "Note"]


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


def pdf(*pages, trailer=""):
    """PDFium finds the objects without a table of their offsets."""
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for index, content in enumerate(pages):
        font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]{font}/Contents {4 + 2 * index} 0 R>>")
        objects.append(f"<</Length {len(content)}>>\nstream\n{content}\nendstream")
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def lines(*rows, top=700, left=50, size=10):
    return "".join(f"BT /F {size} Tf {left} {top - 12 * index} Td ({row}) Tj ET\n" for index, row in enumerate(rows))


PICTURE = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q\n"


def test_pdf_sentences_run_over_lines_and_pages():
    first = lines("Harlow Dam", top=730, size=18) + lines(
        "The dam was the largest piece of con-",
        "struction in the land, designed by Ines",
        "Okafor. It is a well-known sight, well-",
        "known to all, and supplies the town of",
    )
    second = lines("Brill with water. It is 90 metres tall.")
    data = pdf(*(lines("Report", top=780) + body + lines(f"Page {n}", top=30) for n, body in [(1, first), (2, second)]))
    assert [(passage.page, passage.topic, passage.text) for passage in read(data, ".pdf").passages] == [
        (1, "", "Harlow Dam"),
        (1, "Harlow Dam", "The dam was the largest piece of construction in the land, designed by Ines Okafor."),
        (1, "Harlow Dam", "It is a well-known sight, well-known to all, and supplies the town of Brill with water."),
        (2, "Harlow Dam", "It is 90 metres tall."),
        (1, "", "Report"),
    ]


def test_pdf_tables_read_with_their_heads():
    rows = [("Town", "Branches", "Opened"), ("Le Havre", "", "2011"), ("Nantes", "9", "2012")]
    page = "".join(
        lines(cell, top=700 - 12 * y, left=50 + 90 * x) for y, row in enumerate(rows) for x, cell in enumerate(row)
    )
    assert texts(pdf(page), ".txt") == ["Town: Le Havre; Opened: 2011", "Town: Nantes; Branches: 9; Opened: 2012"]


def test_scanned_pages_among_others_are_listed():
    assert read(pdf(lines("It opened in 1961."), PICTURE, ""), ".pdf").unread_pages == [2]


LOCK = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pdf(PICTURE, PICTURE + lines("Scanned by Acme")), "is a scan"),
        (pdf(lines("Secret."), trailer=LOCK), "locked with a password"),
        (b"%PDF-1.4 cut off", "damaged"),
    ],
    ids=["scan", "locked", "damaged"],
)
def test_unreadable_pdfs_are_named_as_such(data, message):
    with pytest.raises(UsageError, match=message):
        read(data, ".pdf")


def test_a_pdf_that_unpacks_to_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(unpacking, "UNPACKED_SIZE", replace(unpacking.UNPACKED_SIZE, most=100_000))
    stream = b"9 0 obj<<%s/Filter/FlateDecode>>\nstream\n" + zlib.compress(b" " * 200_000).replace(b"%", b"%%")
    page = pdf(lines("It opened in 1961."))
    assert texts(page.replace(b"trailer", stream % b"/Subtype/Image" + b"\nendstream\nendobj\ntrailer"), ".pdf")
    with pytest.raises(UsageError, match="when unpacked"):
        read(page + stream % b"", ".pdf")


def test_lines_above_a_tables_heads_are_read():
    table = "<table><tr><td>Audited in 2024.<tr><th>Town<th>Count<tr><td>Lyon<td>14</table>"
    assert texts(table, ".html") == ["Audited in 2024.", "Town: Lyon; Count: 14"]
