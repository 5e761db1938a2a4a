import base64
import random
import zlib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.reading import doubts, grid, headings, read, texts

from corrigo.core.errors import UsageError
from corrigo.documents.formats.pdf import unpacking

FONTS = "".join(
    f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}>>"
    for key, name in [("F", "Helvetica"), ("B", "Helvetica-Bold"), ("S", "Symbol"), ("M", "Courier")]
)


def pdf(*pages, trailer="", page="", catalog="", more=()):
    """PDFium finds the objects without a table of their offsets."""
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [f"<</Type/Catalog/Pages 2 0 R{catalog}>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for index, content in enumerate(pages):
        font = f"/Resources<</Font<<{FONTS}>>>>{page}"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]{font}/Contents {4 + 2 * index} 0 R>>")
        objects.append(f"<</Length {len(content)}>>\nstream\n{content}\nendstream")
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate([*objects, *more], 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode("latin-1")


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


def at(x, y, text, size=10, font="F"):
    return f"BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET\n"


def rule(x, y, to_x, to_y):
    return f"0.5 w {x} {y} m {to_x} {to_y} l S\n"


def typed(*rows, top=700, columns=(50, 250, 330, 410, 490), step=13):
    return "".join(
        at(x, top - step * index, cell) for index, row in enumerate(rows) for x, cell in zip(columns, row, strict=False)
    )


def lzw(data):
    table, codes, run = {bytes([code]): code for code in range(256)}, [(256, 9)], b""
    for byte in (bytes([each]) for each in data):
        if run + byte not in table:
            codes.append((table[run], (len(table) + 2).bit_length()))
            table[run + byte], run = len(table) + 2, b""
        run += byte
    bits = "".join(f"{code:0{width}b}" for code, width in [*codes, (table[run], (len(table) + 2).bit_length())])
    return bytes(int(bits[start : start + 8].ljust(8, "0"), 2) for start in range(0, len(bits), 8))


PACKINGS = {
    "/LZWDecode": lzw,
    "/RunLengthDecode": lambda data: (
        b"".join(
            b"\x81 " if (part := data[start : start + 128]) == b" " * 128 else bytes([len(part) - 1]) + part
            for start in range(0, len(data), 128)
        )
        + b"\x80"
    ),
    "[/ASCII85Decode /FlateDecode]": lambda data: base64.a85encode(zlib.compress(data), wrapcol=70) + b"~>",
    "[/AHx/Fl]": lambda data: zlib.compress(data).hex().encode() + b">",
    "[/FlateDecode/FlateDecode]": lambda data: zlib.compress(zlib.compress(data)),
    "/Flate#44ecode": zlib.compress,
    "5 0 R": zlib.compress,
}


@pytest.mark.parametrize("filters", PACKINGS)
def test_every_way_to_pack_a_stream_counts_towards_the_limit(monkeypatch, filters):
    content = PACKINGS[filters](b" " * 200_000 + lines("It opened in 1961.").encode()).decode("latin-1")
    data = pdf(content, more=["/FlateDecode"]).replace(b"<</Length", f"<</Filter {filters}/Length".encode())
    assert texts(data, ".pdf") == ["It opened in 1961."]
    monkeypatch.setattr(unpacking, "UNPACKED_SIZE", replace(unpacking.UNPACKED_SIZE, most=200_000))
    with pytest.raises(UsageError, match="when unpacked"):
        read(data, ".pdf")


@pytest.mark.parametrize(
    ("page", "reading"),
    [
        (
            "BT /F 10 Tf 50 700 Td (It has 1,250) Tj /F 7 Tf 4 Ts (3) Tj /F 10 Tf 0 Ts ( staff.) Tj ET",
            "It has 1,250 staff.",
        ),
        ("BT /F 10 Tf 50 700 Td (It has 1,250) Tj 4 Ts (3) Tj 0 Ts ( staff.) Tj ET", "It has 1,250 staff."),
        (at(110, 704, "-6", 7, "M") + at(50, 700, "Use 3 x 10  g.", font="M"), "Use 3 x 10^-6 g."),
        (
            "BT /F 10 Tf 50 700 Td (It emits CO) Tj /F 7 Tf -2 Ts (2) Tj /F 10 Tf 0 Ts ( daily.) Tj ET",
            "It emits CO2 daily.",
        ),
        ("BT /F 10 Tf 50 700 Td (Take 50 ) Tj /S 10 Tf (m) Tj /F 10 Tf (g.) Tj ET", "Take 50 µg."),
        (
            at(50, 700, "Add 2   cups.", font="M") + at(82, 705, "1", 7) + at(82, 696, "4", 7) + rule(81, 703, 87, 703),
            "Add 2 1/4 cups.",
        ),
        (
            at(50, 688, "T", 28) + at(68, 700, "he dam opened in the spring of") + at(68, 688, "that year."),
            "The dam opened in the spring of that year.",
        ),
        (at(50, 700, "It is bold.") + at(50.3, 700, "It is bold."), "It is bold."),
        (
            "0 1 -1 0 600 0 cm " + lines("It lies on its side and", "goes on.", top=500),
            "It lies on its side and goes on.",
        ),
    ],
    ids=[
        "mark",
        "mark at full size",
        "power stored apart",
        "subscript",
        "symbol",
        "fraction",
        "initial",
        "twice",
        "turned",
    ],
)
def test_type_reads_as_it_looks(page, reading):
    assert texts(pdf(page), ".pdf") == [reading]


PRICE = at(50, 700, "It costs     $95.", font="M")
OLD = at(104, 700, "$80", font="M")


@pytest.mark.parametrize(
    "old",
    [
        OLD + rule(104, 703, 122, 703),
        OLD + "104 702.5 18 0.6 re f ",
        f"q 3 Tr {OLD} Q ",
        f"q 1 g {OLD} Q ",
        f"q 103 696 20 13 re f {OLD} Q ",
        f"{OLD} q 1 g 103 696 20 13 re f Q ",
        at(104, 700, "$80", 0.5),
        at(904, 700, "$80"),
    ],
    ids=["line", "thin box", "unpainted", "white", "black on black", "covered", "tiny", "off the page"],
)
def test_struck_and_unseen_text_is_no_evidence(old):
    assert texts(pdf(old + PRICE), ".pdf") == ["It costs $95."]


@pytest.mark.parametrize(
    "shown",
    [OLD + rule(104, 698.5, 122, 698.5), f"q 103 696 20 13 re f 1 g {OLD} Q "],
    ids=["underlined", "white on black"],
)
def test_marked_text_that_still_counts(shown):
    assert texts(pdf(shown + PRICE), ".pdf") == ["It costs $80 $95."]


def test_a_reviewers_line_strikes_text():
    note = "/Annots[<</Subtype/StrikeOut/Rect[103 697 123 709]/QuadPoints[103 709 123 709 103 697 123 697]>>]"
    assert texts(pdf(OLD + PRICE, page=note), ".pdf") == ["It costs $95."]


def test_a_scans_text_layer_is_read_with_its_figures_in_doubt():
    scan = pdf(PICTURE + "3 Tr " + lines("The dam opened in 1961.", "It supplies the town of Brill."))
    assert texts(scan, ".pdf") == ["The dam opened in 1961.", "It supplies the town of Brill."]
    assert doubts(scan, ".pdf") == ["The dam opened in 1961."]


def test_form_fields():
    fields = [
        "/FT/Btn/T(a)/V/Yes/AS/Yes/AP<</N<</Yes 4 0 R>>>>/Rect[50 698 60 708]",
        "/FT/Btn/T(b)/V/Off/AS/Off/AP<</N<</Yes 4 0 R>>>>/Rect[50 678 60 688]",
        "/FT/Tx/T(c)/V(Lyon)/Rect[80 657 180 670]",
    ]
    data = pdf(
        at(65, 700, "Balcony") + at(65, 680, "Garage") + at(50, 660, "Town"),
        page="/Annots[5 0 R 6 0 R 7 0 R]",
        catalog="/AcroForm<</Fields[5 0 R 6 0 R 7 0 R]>>",
        more=[f"<</Type/Annot/Subtype/Widget{field}>>" for field in fields],
    )
    assert read(data, ".pdf").text.splitlines() == ["☒ Balcony", "☐ Garage", "Town: Lyon"]


def test_drawn_boxes():
    page = "50 699 8 8 re S 50 679 8 8 re S 51 703 m 54 700 l 57 706 l S " + at(65, 700, "Lift") + at(65, 680, "Garage")
    assert read(pdf(page), ".pdf").text.splitlines() == ["☒ Lift", "☐ Garage"]


COLUMNS = [
    [
        "The Harlow Dam stands on the",
        "river Wend. It was opened in",
        "the spring of 1961, and its",
        "wall is 90 metres high.",
    ],
    [
        "The Denby Bridge crosses the",
        "same valley. Its deck dates",
        "from 1974 and carries one",
        "track, which runs on to the",
    ],
    ["town of Brill. The station", "there has two platforms and", "a small waiting room."],
]


@pytest.mark.parametrize("seed", range(5))
def test_columns_are_read_in_order_however_they_are_stored(seed):
    stored = [
        at(30 + 185 * x, 700 - 12 * y, line, font="M")
        for x, column in enumerate(COLUMNS)
        for y, line in enumerate(column)
    ]
    random.Random(seed).shuffle(stored)
    page = "".join(stored) + at(120, 740, "Two landmarks of the valley of the Wend", 18)
    assert texts(pdf(page), ".pdf") == [
        "Two landmarks of the valley of the Wend",
        "The Harlow Dam stands on the river Wend.",
        "It was opened in the spring of 1961, and its wall is 90 metres high.",
        "The Denby Bridge crosses the same valley.",
        "Its deck dates from 1974 and carries one track, which runs on to the town of Brill.",
        "The station there has two platforms and a small waiting room.",
    ]


def test_a_statement_without_rules():
    heads = at(270, 726, "Three months") + at(435, 726, "Nine months")
    table = typed(
        ("", "2024", "2023", "2024", "2023"),
        ("Sales . . . . . . . . . . . .", "912", "870", "2,700", "2,610"),
        ("Gain on the sale of land and",),
        ("buildings", "\\(12\\)", "", "40", "7"),
        top=713,
    )
    assert grid(pdf(heads + table + at(225, 700, "$")), ".pdf") == [
        "# |Three months|Three months|Nine months|Nine months",
        "# |2024|2023|2024|2023",
        "Sales|$ 912|870|2,700|2,610",
        "Gain on the sale of land and buildings|(12)||40|7",
    ]


def test_a_table_goes_on_over_the_page_and_keeps_its_heads_and_scale():
    first = at(50, 730, "\\(in thousands\\)") + typed(
        ("", "2024", "2023"), ("Sales", "912", "870"), ("Costs", "400", "380")
    )
    second = typed(("Taxes", "100", "900"), ("Rent", "200", "210"))
    last = read(pdf(first, second), ".pdf").passages[-1]
    assert last.page == 2
    assert "2023: 210 thousand" in last.text


def test_cells_that_wrap_stay_in_their_rows():
    page = typed(
        ("Plan", "Terms"),
        ("Basic", "Billed each month, and can be"),
        ("", "ended at any time"),
        ("Pro", "Billed each year"),
    )
    assert grid(pdf(page), ".pdf")[1:] == [
        "Basic|Billed each month, and can be ended at any time",
        "Pro|Billed each year",
    ]


def test_missing_rules_merge_cells():
    rules = [rule(40, y, 400, y) for y in (712, 695, 655)] + [rule(240, 675, 400, 675)]
    rules += [rule(x, 712, x, 655) for x in (40, 240, 400)] + [rule(320, 712, 320, 675)]
    page = typed(("Depot", "Vans", "Buses"), ("Brill", "18", "5"), ("", "none"), step=19)
    assert grid(pdf("".join(rules) + page), ".pdf") == ["# Depot|Vans|Buses", "Brill|18|5", "Brill|none|none"]


def test_a_table_that_rules_only_its_columns():
    rules = [rule(40, y, 400, y) for y in (712, 696, 665)] + [rule(x, 712, x, 665) for x in (40, 240, 320, 400)]
    page = typed(("Depot", "Vans", "Buses"), ("Brill", "18", "5"), ("Marlow", "11", "9"), step=14)
    assert grid(pdf("".join(rules) + page), ".pdf") == ["# Depot|Vans|Buses", "Brill|18|5", "Marlow|11|9"]


def test_headings_get_their_levels_from_their_type():
    page = at(50, 760, "Price list", 20) + at(50, 735, "5 March 2024")
    for top, plan in [(700, "Basic"), (600, "Pro")]:
        page += (
            at(50, top, plan, 14)
            + at(50, top - 25, "Storage", font="B")
            + at(50, top - 45, "It has room for all that you own.")
        )
    assert headings(pdf(page), ".pdf") == ["Price list", "Pro", "Storage"]
    setting = read(pdf(page), ".pdf").passages[-1].setting
    assert (setting.title, setting.date) == ("Price list", "5 March 2024")


WORDS = st.sampled_from(
    ["12", "2024", "$", "\\)", "-", "o", ".", "the dam of", "Total", "a long line that runs on and", "1.", "W"]
)
PLACED = st.tuples(st.integers(1, 12), st.integers(0, 25), WORDS, st.sampled_from([7, 10, 10, 10, 24]))
RULES = st.tuples(st.integers(1, 12), st.integers(0, 25), st.integers(1, 12), st.booleans())


@given(st.lists(PLACED, max_size=50), st.lists(RULES, max_size=12))
def test_any_layout_is_read_and_keeps_its_words(placed, rules):
    page = "".join(at(40 * x, 700 - 6 * y, text, size) for x, y, text, size in placed)
    for x, y, length, is_level in rules:
        page += rule(
            40 * x - 5, 702 - 6 * y, 40 * (x + length * is_level) - 5, 702 - 6 * (y + 2 * length * (not is_level))
        )
    assert "Landmark" in read(pdf(page + at(5, 640, "Landmark", 6)), ".pdf").text


def test_a_table_stored_column_by_column_keeps_its_rows():
    labels = lines("Freight and other sales", "Wages and their taxes", "Fuel for all trains", "Rent of all wagons")
    figures = lines("5,843", "1,249", "576", "230", left=300, top=701) + lines("5,638", "1,187", "625", "219", left=380)
    assert grid(pdf(figures + labels), ".pdf")[2] == "Fuel for all trains|576|625"


def test_a_day_that_wraps_is_part_of_its_head():
    page = (
        at(245, 724, "Three months ended March")
        + at(300, 713, "31,")
        + typed(("", "2025", "2024"), ("Sales", "19", "20"))
    )
    assert grid(pdf(page), ".pdf")[:2] == [
        "# |Three months ended March 31,|Three months ended March 31,",
        "# |2025|2024",
    ]


def test_rules_around_the_figures_alone_do_not_part_them_from_their_labels():
    rules = [rule(240, y, 400, y) for y in (696, 683, 670)] + [rule(x, 696, x, 670) for x in (240, 320, 400)]
    page = typed(("Depot", "Vans", "Buses"), ("Brill", "18", "5"), ("Marlow", "11", "9"))
    assert grid(pdf("".join(rules) + page), ".pdf") == ["# Depot|Vans|Buses", "Brill|18|5", "Marlow|11|9"]


def test_a_long_label_and_a_note_do_not_end_a_table():
    label = "Derivatives that are not designated as hedges of any investment"
    page = typed(("", "2025", "2024"), (), ("Swaps", "34", "29"), (label,), ("Options", "78", "11"))
    assert grid(pdf(page + at(272, 687, "\\(in millions\\)")), ".pdf")[1:] == [
        "# |2025|2024",
        "Swaps|34|29",
        f"{label}||",
        "Options|78|11",
    ]


def centred(x, y, text):
    """Placed by the widths that Helvetica has, in thousandths of an em."""
    widths = {" ": 278, "i": 222, "l": 222, "t": 278, "f": 278, "r": 333, "m": 833, "w": 722, "c": 500, "s": 500}
    width = sum(widths.get(letter, 667 if letter.isupper() else 556) for letter in text) / 100
    return at(x - width / 2, y, text)


def test_heads_and_centred_labels_keep_their_second_lines():
    rows = {
        700: ("Pond", "Depth before", "Depth after", "Fish"),
        689: ("", "Dredge 200", "200", ""),
        675: ("Upper Alder", "12", "18", "40"),
        664: ("Reservoir", "", "", ""),
        650: ("Long Meadow Pool", "7", "9", "25"),
    }
    page = "".join(centred(100 + 110 * n, y, text) for y, row in rows.items() for n, text in enumerate(row) if text)
    assert grid(pdf(page), ".pdf") == [
        "# Pond|Depth before Dredge 200|Depth after 200|Fish",
        "Upper Alder Reservoir|12|18|40",
        "Long Meadow Pool|7|9|25",
    ]


def test_paragraphs_of_one_line_stay_apart_where_others_show_the_line_spacing():
    full = "The harbour board dredged the whole of the inner basin in one season"
    alone = ["Berths rose", "Fees fell", "Two cranes came", full, "Payback in three years", "More ferries", "Less silt"]
    page = lines(f"{full} and", "then the quay.") + "".join(at(50, 668 - 20 * n, text) for n, text in enumerate(alone))
    assert texts(pdf(page), ".pdf")[1:] == alone
