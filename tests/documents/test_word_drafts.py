"""What a Word draft is read as, and what goes back into it."""

import io
import re
import zipfile
from dataclasses import replace

import docx
import pytest
from lxml import etree
from support import word_files as files
from support.scripted_facts import build
from support.word_files import THEIRS, comments, editing, field, note, note_mark, ours, paragraph, run, table, word_file

from corrigo import (
    Choice,
    Decision,
    Edit,
    Evidence,
    Finding,
    Fix,
    Loop,
    Overruling,
    Skipped,
    Span,
    Text,
    UsageError,
    open_draft,
)
from corrigo.core.origins import Places
from corrigo.core.records import Report
from corrigo.documents.statements import statements

BOLD, RAISED = "<w:b/>", '<w:vertAlign w:val="superscript"/>'
DAM = Text("The Harlow Dam opened in 1961.", "dam.md")
ZOTERO = 'ADDIN ZOTERO_ITEM CSL_CITATION {"citationID": "a"}'
ITEM = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>'
BRACKETED = (
    '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/>'
    '<w:lvlText w:val="[%1]"/></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
)


def edited(data, swaps, flags=()):
    draft = open_draft(data, name="report.docx")
    revision = draft.revised(editing(swaps, flags).run(draft))
    assert files.without_ours(revision.data) == files.without_ours(data)
    return revision


def accepted(revision):
    return open_draft(revision.data).text.strip()


def looks(data):
    """The properties of each run that we inserted."""
    root = files.text_parts(data)["word/document.xml"]
    inserted = (each for each in root.iterfind(".//{*}ins/{*}r") if files.own(each.getparent(), "author") == "Corrigo")
    return [[etree.QName(one).localname for one in each.iterfind("{*}rPr/*")] for each in inserted]


def test_every_part_of_the_text_is_checked_and_has_a_name():
    data = word_file(
        paragraph("Harlow", properties='<w:outlineLvl w:val="0"/>'),
        paragraph("The dam opened in 1971.", note_mark(7), files.text_box(paragraph("The lake filled in 1972."))),
        table(["Town", "Founded"], ["Lyon", "1973"], ["Oslo", "1974"]),
        paragraph("Figure 1: The spillway was rebuilt in 1975.", note_mark(2, "endnote")),
        footnotes=note(7, "The road was closed in 1976."),
        endnotes=note(2, "The bridge was opened in 1977.", kind="endnote"),
    )
    draft = open_draft(data)
    result = build(sources=[DAM], max_repairs=0).run(draft)
    places = Places(result, result.final)
    assert [(claim.text, places.name(claim.at.start)) for claim in result.final.claims] == [
        ("The dam opened in 1971.", 'paragraph 1 under "Harlow"'),
        ("The lake filled in 1972.", "text box 1"),
        ("Town: Lyon; Founded: 1973", "table 1, row 2"),
        ("Town: Oslo; Founded: 1974", "table 1, row 3"),
        ("Figure 1: The spillway was rebuilt in 1975.", 'paragraph 2 under "Harlow"'),
        ("The road was closed in 1976.", "footnote 1"),
        ("The bridge was opened in 1977.", "endnote 1"),
    ]
    revision = edited(data, {f"197{n}": f"196{n}" for n in range(1, 8)})
    assert sorted(ours(revision.data, "ins")) == [f"196{n}" for n in range(1, 8)]
    assert files.unpacked(revision.data)["word/document.xml"].count(b">1962<") == 2, "a text box's second copy"


def test_what_is_not_read_is_named():
    document = docx.Document()
    document.add_paragraph("The dam opened in 1961.")._p.append(etree.Element("{urn:charts}chart"))
    document.sections[0].header.add_paragraph("Harlow Dam, page 3")
    names = []
    for footer in "Draft", "All of the dams in this report were inspected by the county in 1999. None failed.":
        document.sections[0].footer.add_paragraph(footer)
        document.save(file := io.BytesIO())
        findings = build(sources=[DAM]).run(open_draft(file.getvalue())).final.findings
        names.append(
            [re.search("chart|footers", each.message)[0] for each in findings if each.rule == "unchecked-part"]
        )
    assert names == [["chart"], ["chart", "footers"]]


def test_a_row_whose_label_others_share_is_not_removed():
    label = f'<w:tc><w:tcPr><w:vMerge w:val="restart"/></w:tcPr>{paragraph("France")}</w:tc>'
    rows = ["Land", "Town", "Count"], [label, "Lyon", "14"], ["<w:tc><w:tcPr><w:vMerge/></w:tcPr></w:tc>", "Nice", "9"]
    first, second = (
        edited(word_file(table(*rows)), {f"| France | {row} |\n": ""}) for row in ("Lyon | 14", "Nice | 9")
    )
    assert [(each.changes, len(each.unwritten)) for each in (first, second)] == [(0, 1), (1, 0)]


def test_merged_heads_and_labels_reach_each_cell():
    merged = "<w:tc><w:tcPr>{}</w:tcPr>{}</w:tc>".format
    top, below = '<w:vMerge w:val="restart"/>', merged("<w:vMerge/>", "<w:p/>")
    rows = [
        [merged(top, paragraph("Town")), merged('<w:gridSpan w:val="2"/>', paragraph("Sales"))],
        [below, "2023", "2024"],
        ["Lyon", "14", "15"],
        ["Oslo", "9", "3"],
    ]
    assert statements(open_draft(word_file(table(*rows))).text)[0].text == "Town: Lyon; Sales 2023: 14; Sales 2024: 15"


@pytest.mark.parametrize(
    ("citation", "found"),
    [
        (note_mark(5), ("footnote", ("f1",), None)),
        (field("NOTEREF _Ref1 \\h", run("1", RAISED)), ("footnote", ("f1",), None)),
        (run(" (") + f'<w:hyperlink r:id="link1">{run("Atlas")}</w:hyperlink>' + run(")"), ("link", ("Atlas",), "a")),
        (run(" (") + field('HYPERLINK "https://a.test/a"', run("Atlas")) + run(")"), ("link", ("Atlas",), "a")),
        (field(ZOTERO, run("1,2", RAISED)), ("number", ("1", "2"), None)),
        (run(" ") + field("ADDIN EN.CITE", run("(3)")), ("number", ("3",), None)),
        (run(" ") + field(ZOTERO, run("(Roe, 2020)")), ("author-year", ("Roe 2020",), None)),
        (run(" ") + f'<w:fldSimple w:instr="REF _Ref2 \\r">{run("[4]")}</w:fldSimple>', ("number", ("4",), None)),
    ],
    ids=["note", "note again", "link", "link field", "raised", "EndNote", "Zotero", "cross-reference"],
)
def test_citations_are_followed(citation, found):
    first = f'<w:bookmarkStart w:id="1" w:name="_Ref1"/>{note_mark(5)}<w:bookmarkEnd w:id="1"/>'
    body = paragraph("It is tall.", first), paragraph("The dam opened in spring", citation, ".")
    data = word_file(*body, links=["https://a.test/a"], footnotes=note(5, "Atlas, https://a.test/a"))
    claim = statements(open_draft(data).text)[1]
    assert claim.text == "The dam opened in spring."
    assert [(each.style, each.keys, each.url and each.url[-1]) for each in claim.citations] == [found]


def test_a_citation_gets_the_verdict_that_it_gets_in_markdown():
    sources = [Text("The Harlow Dam opened in 1961.", "dam.md"), Text("Trout swim in the lake.", "fish.md")]
    entries = [paragraph(name, properties=ITEM) for name in ("dam.md", "fish.md")]
    data = word_file(paragraph("The dam opened in 1961 [3]."), paragraph("References"), *entries, numbering=BRACKETED)
    markdown = "The dam opened in 1961 [3].\n\nReferences\n\n[1] dam.md\n\n[2] fish.md\n\n"
    word, text = (build(sources=sources, max_repairs=0).run(each).final for each in (open_draft(data), markdown))
    assert "dangling-citation" in [finding.rule for finding in word.findings]
    assert (word.findings, word.claims) == (text.findings, text.claims)


def test_a_note_is_read_under_its_own_heading_and_is_no_entry_of_the_bibliography():
    first, second = (paragraph(text, properties='<w:outlineLvl w:val="0"/>') for text in ("The dam", "References"))
    body = first, paragraph("It opened in 1961.", note_mark(1)), second, paragraph("fish.md", properties=ITEM)
    draft = open_draft(word_file(*body, numbering=BRACKETED, footnotes=note(1, "It was planned to open in 1961.")))
    assert [claim.headings for claim in statements(draft.text)] == [("The dam",)] * 2
    sources = [DAM, Text("Trout came in 1999.", "fish.md")]
    assert "[^1]" not in draft.text
    assert build(sources=sources).run(draft).rounds[0].findings == []


def test_new_words_look_like_those_that_they_replace():
    data = word_file(paragraph("It cost ", run("$4", BOLD), run(".2", BOLD), " mil", run("l", "<w:i/>"), "ion in all."))
    revision = edited(data, {"$4.2 million": "$4.8 billion"})
    assert (ours(revision.data, "del"), ours(revision.data, "ins")) == (["4.2", "million"], ["4.8", "billion"])
    assert looks(revision.data) == [["b"], []]


def test_a_phrase_is_one_change():
    revision = edited(word_file(paragraph("It opened in late ", "Ma", "y 1971.")), {"late May 1971": "early June 1961"})
    assert (ours(revision.data, "del"), ours(revision.data, "ins")) == (["late May 1971"], ["early June 1961"])


def test_added_words_are_no_part_of_the_link_or_mark_before_them():
    link = f'<w:hyperlink r:id="link1">{run("the dam", "<w:u/>")}</w:hyperlink>'
    data = word_file(paragraph("See ", link), paragraph("It is 9 m", run("2", RAISED)), links=["https://a.test/a"])
    draft = open_draft(data)
    ends = [Span(found.start(), found.start()) for found in re.finditer("\n\n", draft.text)]
    fix = Fix([Edit(at, "", " [unverified]") for at in ends], "safe")
    result = Loop([lambda text: [] if "unverified" in text else [Finding("odd", "Look.", fix=fix)]]).run(draft)
    revision = draft.revised(result)
    assert (open_draft(revision.data).text, looks(revision.data)) == (result.value, [[], []])


def test_a_removed_sentence_takes_its_citation_and_its_note():
    cited = paragraph("It is tall. It is old ", field(ZOTERO, run("(Roe, 2020)")), ".", note_mark(1), " It is wide.")
    revision = edited(word_file(cited, footnotes=note(1, "Roe says so.")), {"It is old (Roe, 2020).[^f1] ": ""})
    assert accepted(revision) == "It is tall. It is wide."
    root = files.text_parts(revision.data)["word/document.xml"]
    assert [len(root.findall(f".//{{*}}del//{{*}}{name}")) for name in ("fldChar", "delInstrText")] == [3, 1]
    assert " Roe says so." in "".join(ours(revision.data, "del"))


def test_a_removed_item_or_row_leaves_no_empty_one_and_a_picture_stays():
    items = paragraph("It is old.", properties=ITEM), paragraph("It is low.", "<w:r><w:drawing/></w:r>")
    data = word_file(*items, paragraph("Towns"), table(["Town", "Count"], ["Lyon", "14"], ["Oslo", "9"]))
    revision = edited(data, {"- It is old.\n\n": "", "It is low.\n\n": "", "| Lyon | 14 |\n": ""})
    root = files.text_parts(revision.data)["word/document.xml"]
    assert [each.find("{*}pPr/{*}rPr/{*}del") is not None for each in root.findall("{*}body/{*}p")] == [
        True,
        False,
        False,
    ]
    assert [each.find("{*}trPr/{*}del") is not None for each in root.iter("{*}tr")] == [False, True, False]
    assert root.find(".//{*}del//{*}drawing") is None


def test_new_words_stay_out_of_a_removed_paragraph_before_them():
    data = word_file(paragraph("Old news"), paragraph("It is low. That dam is tall."))
    revision = edited(data, {"Old news\n\n": "", "It is low. ": "", "That dam": "The weir"})
    assert accepted(revision) == "The weir is tall."


def test_a_new_entry_is_a_new_item_and_a_new_target_a_new_link():
    link = f'<w:hyperlink r:id="link1">{run("Atlas", "<w:u/>")}</w:hyperlink>'
    body = paragraph("See ", link, " here."), paragraph("Dams.", properties=ITEM)
    data = word_file(*body, links=["https://a.test/a"], numbering=BRACKETED)
    draft = open_draft(data)
    result = editing({"a.test/a": "b.test/b", "Dams.": "Dams!\n\n[2] Lakes."}).run(draft)
    revision = draft.revised(result)
    assert (
        open_draft(revision.data).text
        == result.value
        == "See [Atlas](https://b.test/b) here.\n\n[1] Dams!\n\n[2] Lakes.\n\n"
    )
    assert files.without_ours(revision.data) == files.without_ours(data)


def test_an_edit_within_someone_s_insertion_is_not_part_of_it():
    data = word_file(paragraph("It opened", f'<w:ins w:id="1" {THEIRS}>{run(" in 1971 at last")}</w:ins>', "."))
    root = files.text_parts(edited(data, {"1971": "1961"}).data)["word/document.xml"]
    changes = [(files.own(each, "author"), "".join(each.itertext())) for each in root.iterfind(".//{*}p/{*}ins")]
    assert changes == [("Another reader", " in 1971"), ("Corrigo", "1961"), ("Another reader", " at last")]


@pytest.mark.parametrize(
    ("inner", "why"),
    [
        ("<m:oMath><m:r><m:t>x=1971</m:t></m:r></m:oMath>", "an equation"),
        (f"<w:sdt><w:sdtPr><w:dataBinding/></w:sdtPr><w:sdtContent>{run('1971')}</w:sdtContent></w:sdt>", "Word fills"),
    ],
)
def test_an_edit_that_cannot_be_tracked_is_a_comment(inner, why):
    revision = edited(word_file(paragraph("It opened in ", inner, " at noon.")), {"1971": "1961", "noon": "dawn"})
    ((_, _, said),) = comments(revision.data)
    assert (ours(revision.data, "ins"), len(revision.unwritten)) == (["dawn"], 1)
    assert said[0] == "To do by hand: replace “1971” with “1961”"
    assert why in said[1]


def test_a_comment_has_the_verdict_the_evidence_and_its_place():
    draft = open_draft(word_file(paragraph("The dam opened in 19", run("71", BOLD), ".")))
    revision = draft.revised(build(sources=[DAM], max_repairs=0).run(draft))
    assert comments(revision.data) == [
        (
            "Corrigo",
            "1971",
            [
                "Contradicted claim: “1971”",
                "The source gives 1961, not 1971.",
                "dam.md, line 1: “The Harlow Dam opened in 1961.”",
                "Suggestion: replace “1971” with “1961”.",
            ],
        )
    ]
    assert ours(revision.data, "ins") == []


def test_a_file_that_was_not_checked_says_so():
    draft = open_draft(word_file(paragraph("It is tall.")))
    result = Loop([lambda _: Report(skipped=[Skipped("no-evidence", "There are no sources.")])]).run(draft)
    assert [said for _, _, said in comments(draft.revised(result).data)] == [["Not checked", "There are no sources."]]


def test_a_second_run_adds_only_what_is_new():
    data = word_file(
        paragraph("It is odd, and odd again."), paragraph("It is big.", note_mark(1)), footnotes=note(1, "So odd.")
    )
    first = edited(data, {"big": "small"}, ["odd"])
    again = edited(first.data, {"big": "small"}, ["odd"])
    assert (first.comments, again.comments, again.data) == (3, 0, first.data)
    assert [words for _, words, _ in comments(edited(first.data, {}, ["odd", "small"]).data)] == [
        "odd",
        "odd",
        "",
        "small",
    ]


def test_all_else_in_the_file_keeps_its_bytes(tmp_path):
    document = docx.Document()
    document.add_comment(document.add_paragraph().add_run("It opened in 1971."), "Is it so?", author="Another reader")
    document.save(tmp_path / "report.docx")
    before = files.unpacked((tmp_path / "report.docx").read_bytes()) | {"word/vbaProject.bin": b"\0\1"}
    revision = edited(files.packed(before), {"1971": "1961"}, ["opened"])
    after = files.unpacked(revision.data)
    assert [*after] == [*before]
    assert {name for name in after if after[name] != before[name]} == {"word/document.xml", "word/comments.xml"}
    assert [each[:2] for each in comments(revision.data)] == [
        ("Another reader", "It opened in 1961."),
        ("Corrigo", "opened"),
    ]


def test_text_in_a_comment_or_a_rewording_stays_text():
    hostile = '</w:t><w:fldSimple w:instr="INCLUDETEXT x"/> &amp; <b>a</b> *b* \x00\x1b'
    draft = open_draft(word_file(paragraph("It is old.")))
    at, evidence = Span(6, 9), [Evidence("/home/me/<i>.md", 0, 1, hostile)]
    offer = Finding("odd", hostile, at=at, evidence=evidence, fix=Fix([Edit(at, "old", "new")]))
    loop = Loop([lambda _: [offer]], approve=True)
    result = loop.decide(loop.run(draft), Decision(True, choices=[Choice(1, "reword", hostile)]))
    data, shown = draft.revised(result).data, hostile[:-2] + "\ufffd\ufffd"
    assert ours(data, "ins") == [shown]
    assert comments(data)[0][2][1:3] == [shown, f"<i>.md: “{shown}”"]
    assert not any(b"<w:fldSimple" in xml for xml in files.unpacked(data).values())


def with_part(name, content):
    return files.packed(files.unpacked(word_file(paragraph("It is old."))) | {name: content})


def claiming(size):
    """A file whose picture claims this size, which is all that is looked at."""
    data = bytearray(with_part("word/media/a.png", b"x"))
    entry = data.rindex(zipfile.stringCentralDir)
    data[entry + 24 : entry + 28] = size.to_bytes(4, "little")
    return bytes(data)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1", "locked with a password"),
        (lambda: b"", "damaged"),
        (lambda: word_file(paragraph("It is old."))[:-30], "damaged"),
        (lambda: with_part("word/comments.xml", "<a><b></a>"), "damaged"),
        (lambda: with_part("word/numbering.xml", '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'), "damaged"),
        (lambda: files.packed({"word/document.xml": "<a/>"}), "no list of its parts"),
        (lambda: files.packed({f"word/{number}": "" for number in range(10_001)}), "10,000 parts"),
        (lambda: claiming(1_000_000_001), "1,000,000,000 bytes when unpacked"),
        (
            lambda: word_file(table(*[['<w:tc><w:tcPr><w:gridSpan w:val="999"/></w:tcPr></w:tc>', "a", "b"]] * 201)),
            "cells",
        ),
    ],
)
def test_a_file_that_cannot_be_read_gets_one_clear_line(make, message):
    with pytest.raises(UsageError, match=rf"\Areport\.docx [^\n]*{message}[^\n]*\Z"):
        open_draft(make(), name="report.docx")


def protected(edit):
    setting = f'<w:documentProtection w:edit="{edit}" w:enforcement="1"/>'
    return word_file(paragraph("It is old."), settings=setting)


@pytest.mark.parametrize(
    ("data", "message"),
    [(protected("readOnly"), "Restrict Editing"), (with_part("_xmlsignatures/sig1.xml", "<a/>"), "signed")],
    ids=["restricted", "signed"],
)
def test_a_protected_file_is_checked_and_not_written(data, message):
    draft = open_draft(data)
    result = editing({"old": "new"}).run(draft)
    assert result.value == "It is new.\n\n"
    with pytest.raises(UsageError, match=message):
        draft.revised(result)


def test_a_file_that_allows_only_comments_gets_only_those():
    revision = edited(protected("comments"), {"old": "new"})
    assert (revision.changes, revision.comments, len(revision.unwritten)) == (0, 1, 1)


def test_a_run_of_another_text_is_refused():
    with pytest.raises(UsageError, match="did not start from"):
        open_draft(word_file(paragraph("It is old."))).revised(editing({}).run("It is new."))


def test_a_footnote_that_a_person_empties_goes_with_its_mark():
    draft = open_draft(
        word_file(paragraph("It is old.", note_mark(1), " It is wide."), footnotes=note(1, "It is grey."))
    )
    loop = replace(build(sources=[Text("It is old.", "dam.md")], cache=False), approve=True)
    waiting = loop.run(draft.text)
    at = next(each.at for each in (*waiting.final.claims, *waiting.final.set_aside) if "grey" in each.at.of(draft.text))
    result = loop.decide(waiting, Decision(True, overrulings=[Overruling("rewrite", at=at, text="")]))
    assert result.value.strip() == "It is old. It is wide."
    revision = draft.revised(result)
    assert (accepted(revision), "It is grey." in "".join(ours(revision.data, "del"))) == (
        "It is old. It is wide.",
        True,
    )
    assert "To do by hand" not in str(comments(revision.data))
