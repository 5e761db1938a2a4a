"""What offices have, through the whole check."""

import io
import zipfile
from pathlib import Path

import docx
import pytest
from support.cli import corrigo
from support.lookup_servers import Answer, internet, page  # noqa: F401
from support.office_files import deck, mail, rezipped, workbook
from support.reading import placed, read
from support.scripted_facts import scripted_facts  # noqa: F401

from corrigo import facts
from corrigo.core.errors import UsageError
from corrigo.sources.collect import collect
from corrigo.sources.library import Library

TITLE = "Harlow Cycles in 2023"
LINES = ["Harlow Cycles was founded in 1987.", "Its factory is in Leeds."]
NOTE = "The company employs 240 people."
TABLE = [["Region", "Revenue", "Growth"], ["North", "$1,250,000", "12.5%"], ["South", "$830,000", "4.0%"]]
CLAIMS = {
    "Harlow Cycles was founded in 1987.": "supported",
    "The company employs 240 people.": "supported",
    "Revenue in the North region was $1,250,000.": "supported",
    "Growth in the South region was 4%.": "supported",
    "Revenue in the South region was $930,000.": "contradicted",
    "Its factory is in Bristol.": "contradicted",
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("office")
    rows = "\n".join(f"| {' | '.join(row)} |" for row in [TABLE[0], ["---"] * 3, *TABLE[1:]])
    (folder / "facts.md").write_text("\n\n".join([f"# {TITLE}", *LINES, rows, NOTE]))

    word = docx.Document()
    word.add_heading(TITLE)
    for line in LINES:
        word.add_paragraph(line)
    table = word.add_table(0, 3)
    for row in TABLE:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    word.add_paragraph(NOTE)
    word.save(folder / "facts.docx")

    figures = [["North", (1250000, '"$"#,##0'), (0.125, "0.0%")], ["South", (830000, '"$"#,##0'), (0.04, "0.0%")]]
    sheet = [[f"*{TITLE}*"], *([line] for line in LINES), [], TABLE[0], *figures, [], [NOTE]]
    (folder / "facts.xlsx").write_bytes(workbook(Sheet1=sheet))

    slides = [
        {"title": TITLE, "points": LINES},
        {"title": "Old", "points": ["It was founded in 1999."], "hidden": True},
    ]
    deck(folder, *slides, {"title": TITLE, "table": TABLE, "notes": NOTE}).rename(folder / "facts.pptx")

    cells = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in TABLE)
    html = f"<p>{'</p><p>'.join(LINES)}</p><table>{cells}</table><p>{NOTE}</p>"
    (folder / "facts.eml").write_bytes(bytes(mail("See the HTML.", html=html, Subject=TITLE)))
    return folder


@pytest.mark.parametrize(
    ("suffix", "where"),
    [
        ("md", "line 10"),
        ("docx", "line 6"),
        ("xlsx", "Sheet1!A7:C7"),
        ("pptx", "slide 3"),
        ("eml", "from Zoë Adler, 2024-03-04"),
    ],
)
def test_the_same_facts_give_the_same_verdicts_in_every_format(files, suffix, where):
    run = facts([files / f"facts.{suffix}"], max_repairs=0).run("\n\n".join(CLAIMS))
    assert {claim.text: claim.verdict for claim in run.final.claims} == CLAIMS
    assert run.final.claims[4].evidence[0].where == where


def test_slides_are_read_with_their_tables_and_notes(files):
    data = (files / "facts.pptx").read_bytes()
    assert placed(data, ".pptx") == [
        *(("slide 1", text) for text in (TITLE, *LINES)),
        ("slide 3", TITLE),
        ("slide 3", "Region: North; Revenue: $1,250,000; Growth: 12.5%"),
        ("slide 3", "Region: South; Revenue: $830,000; Growth: 4.0%"),
        ("slide 3, notes", NOTE),
    ]
    assert read(data, ".pptx").passages[-1].setting.headings == (TITLE,)
    assert [each.reason for each in read(data, "").unread] == ["These slides are hidden, and were not read: 2."]


def test_damaged_and_endless_slides_get_one_line(files):
    data = (files / "facts.pptx").read_bytes()
    with pytest.raises(UsageError, match="is damaged, or is not a PowerPoint file"):
        read(data[:2000], ".pptx")
    many = rezipped(data, presentation=lambda xml: xml.replace("<p:sldIdLst>", "<p:sldIdLst>" + "<p:sldId/>" * 5000))
    with pytest.raises(UsageError, match="more than 5,000 slides"):
        read(many, ".pptx")


def test_a_real_deck_gives_its_charts_data(shared):
    found = placed((shared / "data/documents/markitdown.pptx").read_bytes(), ".pptx")
    assert ("slide 4", "2000; Series 1: 2000") in found


def test_places_and_what_was_left_out_come_back_from_the_cache(files):
    first, second = (Library([files / "facts.pptx"]).open() for _ in range(2))
    assert (first.index.passages, first.omissions) == (second.index.passages, second.omissions)
    assert second.omissions[0].partly


@pytest.mark.usefixtures("scripted_facts")
class TestCommandLine:
    def test_evidence_names_the_sheet_and_cell(self):
        Path("dams.xlsx").write_bytes(workbook(**{"Our dams": [["Dam", "Opened"], ["Harlow Dam", 1961]]}))
        Path("report.md").write_text("The Harlow Dam opened in 1971.\n")
        assert "dams.xlsx, 'Our dams'!A2:B2" in corrigo("check", "report.md", "-s", "dams.xlsx").out

    def test_a_glob_takes_what_matches_but_never_the_document(self):
        for name in "notes/a/one.md", "notes/two.log", "notes/node_modules/three.md", "notes/[x].md":
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text("It opened in 1961.")

        def found(pattern):
            return [Path(entry.name).as_posix() for entry in collect([pattern], exclude=["report.md"]).entries]

        assert found("**/*.md") == ["dam.md", "notes/[x].md", "notes/a/one.md"]
        assert found("notes/*.log") == ["notes/two.log"]
        assert found("notes/*") == ["notes/[x].md", "notes/a/one.md"]
        assert found("notes/[x].md") == ["notes/[x].md"]
        assert "dam.md:1" in corrigo("check", "report.md", "-s", "d*.md").out
        assert "No file matches the source *.pdf" in corrigo("check", "report.md", "-s", "*.pdf").err

    def test_a_url_is_fetched_only_with_online(self, internet):  # noqa: F811
        book = Answer(workbook(Dams=[["Dam", "Opened"], ["Harlow Dam", 1961]]), type="application/octet-stream")
        site = internet.site("dams.open.test", {"/harlow/": page("Harlow", "It opened in 1961."), "/all": book})
        result = corrigo("check", "report.md", "-s", f"{site.url}/harlow/")
        assert (result.code, site.requests) == (2, [])
        assert "--online" in result.err
        for path, where in ("/harlow/", ":1"), ("/all", ", Dams!A2:B2"):
            assert f"{site.url}{path}{where}" in corrigo("check", "report.md", "-s", site.url + path, "--online").out
        result = corrigo("check", "report.md", "-s", site.url.replace("//", "//ann:hush@"), "--online")
        assert (result.code, "hush" in result.err + result.out) == (2, False)
        result = corrigo("check", "report.md", "-s", f"{site.url}/gone", "--online")
        assert (result.code, "answered 404" in result.err) == (2, True)

    @pytest.mark.parametrize(
        ("source", "problem"), [("https://dams.test/a", "takes no address"), ("**/*.jsonl", "would be evidence")]
    )
    def test_a_knowledge_base_takes_no_url_and_no_glob_of_its_own_rows(self, source, problem):
        Path("rows.jsonl").write_text('{"text": "It opened in 1961."}')
        assert problem in corrigo("batch", "rows.jsonl", "--out", "out.jsonl", "-s", source).err

    @pytest.mark.parametrize("sources", [[], ["-s", "dam.md"]])
    def test_a_draft_with_only_links_is_told_of_online(self, sources):
        Path("report.md").write_text("The lake is 31 m deep ([survey](https://lakes.test/verne)).\n")
        assert "--online" in corrigo("check", "report.md", *sources).out


def test_a_file_that_embeds_another_is_known_by_its_own_parts():
    file = io.BytesIO(workbook(Sheet1=[["Rent", 5]]))
    word = io.BytesIO()
    docx.Document().save(word)
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("xl/embeddings/memo.docx", word.getvalue())
    assert placed(file.getvalue(), "") == [("Sheet1!A1:B1", "Rent: 5")]
