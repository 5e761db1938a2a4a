"""Documents and folders as people have them, from the command line to the real verifier and back to the disk."""

import json
import os
import unicodedata
from pathlib import Path

import docx
import pytest
from support.cli import corrigo

from corrigo import facts

SOURCE = "The Harlow Dam in Zürich opened in 1961. Its design was led by Inés Okafor.\n"
DRAFT = "# Café\n\nThe Harlow Dam in Zürich\nopened in 1971.\n"
UNBACKED = """# Harlow Dam

The Harlow Dam opened in 1961. It won a national prize for its design, and thousands of visitors walk along its crest
each summer. A ferry crosses the reservoir twice a day, and an old mill stands at the northern end of the valley.
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("dam.md").write_text(SOURCE, encoding="utf-8")


def check(*arguments):
    return corrigo("check", *arguments, "--format", "json", "--no-store").runs[0]["rounds"][0]


@pytest.mark.parametrize(
    ("encoding", "end", "form"),
    [("utf-8-sig", "\r\n", "NFC"), ("utf-16", "\n", "NFD"), ("utf-16-le", "\r", "NFC"), ("cp1252", "\r\n", "NFC")],
)
def test_fix_changes_the_figure_and_no_other_byte(encoding, end, form):
    draft = unicodedata.normalize(form, DRAFT).replace("\n", end)
    path = Path(unicodedata.normalize(form, "My résumé.MD"))
    path.write_bytes(draft.encode(encoding))
    assert corrigo("fix", "My résumé.MD", "-s", "dam.md", "--write", "--no-store").code == 0
    assert path.read_bytes() == draft.replace("1971", "1961").encode(encoding)


def test_a_table_with_decimal_commas_gives_the_verdicts_of_the_clean_one():
    Path("clean.csv").write_text("dam,length (km),staff\nHarlow,1.375,1200\nKell,0.5,45\n")
    Path("saved.CSV").write_bytes(
        "Dams;;\r\ndam;length (km);staff\r\n;;\r\nHarlow;1,375;1.200\r\nKell;0,5;45".encode("utf-16")
    )
    Path("report.md").write_text("Harlow is 1.375 km long.\n\nHarlow has 1,200 staff.\n\nHarlow is 1,375 km long.\n")
    for table in ("clean.csv", "saved.CSV"):
        claims = check("report.md", "-s", table)["claims"]
        assert [claim["verdict"] == "supported" for claim in claims] == [True, True, False]


def test_nothing_that_repeats_the_document_backs_it():
    Path("report.md").write_text(UNBACKED)
    alone = check("report.md", "-s", "dam.md")
    for name, form in [("last.json", "json"), ("last.html", "html"), ("last.txt", "text")]:
        Path(name).write_bytes(corrigo("check", "report.md", "-s", "dam.md", "--format", form, "--no-store").raw)
    for name in ("report.md~", ".git/report.md", "backup/saved.md"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(UNBACKED)
    Path("report - Copy (2).txt").write_text(UNBACKED.replace("1961", "1971"), encoding="utf-16")
    export = docx.Document()
    export.add_paragraph(UNBACKED.removeprefix("# "))
    export.save("report.docx")
    os.link("report.md", "linked.md")
    among = check("backup/../report.md", "-s", Path.cwd())
    assert [claim["verdict"] for claim in among["claims"]] == [claim["verdict"] for claim in alone["claims"]]
    assert {Path(quote["source"]).name for claim in among["claims"] for quote in claim["evidence"]} == {"dam.md"}
    notes = json.dumps(among["findings"])
    assert (notes.count("a copy of the document"), notes.count("a result that Corrigo wrote")) == (3, 3)


def test_no_saved_result_backs_the_document_however_it_was_saved_or_passed():
    Path("report.md").write_text(f"{UNBACKED}\n\nThe Harlow Dam opened in 1971.\n")

    def printed(command, *more):
        return corrigo(command, "report.md", "-s", "dam.md", "--no-store", *more).out

    record, diff = json.loads(printed("check", "--format", "json")), printed("fix")
    saved = {
        "scan.sarif.json": printed("check", "--format", "sarif").encode(),
        "sorted.json": json.dumps(record, indent=2, sort_keys=True).encode(),
        "rows.jsonl": json.dumps({"id": 1, "run": record}).encode(),
        "changes.txt": diff.encode("utf-16"),
        "renamed.md": diff.replace("report.md", "other.md").encode(),
        "ci.txt": ("Installing a package\n" * 500 + printed("check").replace("error", "\x1b[31merror\x1b[0m")).encode(),
    }
    for name, content in saved.items():
        Path(name).write_bytes(content)
    for passed in ["-s", "."], [part for name in ["dam.md", *saved] for part in ("-s", name)]:
        run = check("report.md", *passed)
        assert {quote["source"] for claim in run["claims"] for quote in claim["evidence"]} == {"dam.md"}
        notes = " ".join(each["message"] for each in run["findings"] if each["rule"] == "skipped-source")
        assert [name for name in saved if name not in notes] == []


def test_a_diff_of_another_file_is_evidence():
    Path("report.md").write_text("The Kell Dam opened in 1984.")
    Path("change.txt").write_text("--- a/kell.md\n+++ b/kell.md\n@@ -0,0 +1 @@\n+In 1984, the Kell Dam opened.\n")
    assert check("report.md", "-s", "change.txt")["claims"][0]["evidence"][0]["source"] == "change.txt"


def test_documents_in_one_command_do_not_back_each_other():
    Path("one.md").write_text("The Harlow Dam cost 40 million dollars.")
    Path("two.md").write_text("It is tall. The Harlow Dam cost 40 million dollars.")
    for sources in ["-s", "."], ["-s", "dam.md", "-s", "two.md"]:
        result = corrigo("check", "one.md", "two.md", *sources, "--no-store", "--format", "json")
        assert [run["status"] for run in result.runs] == ["failed", "failed"]


def test_a_run_lists_its_folders_once(monkeypatch):
    Path("report.md").write_text("The Harlow Dam opened in 1971 [1].")
    listed, iterdir, here = [], Path.iterdir, Path()
    monkeypatch.setattr(Path, "iterdir", lambda folder: listed.append(folder) or iterdir(folder))
    corrigo("fix", "report.md", "-s", ".", "--no-store")
    assert listed.count(here) == 1


def test_a_piped_document_is_not_its_own_evidence():
    Path("report.md").write_text(UNBACKED)
    assert corrigo("check", "-", "-s", ".", "--no-store", stdin=UNBACKED).code == 1


def test_a_comment_silences_a_finding_in_a_document_but_not_in_a_batch():
    text = "The Harlow Dam opened in 1971. <!-- corrigo-ignore -->"
    Path("report.md").write_text(text)
    result = corrigo("check", "report.md", "-s", "dam.md", "--no-store")
    assert (result.code, "passed, 1 silenced" in result.out) == (0, True)
    row = corrigo("batch", "-", "--out", "-", "--no-store", stdin=json.dumps({"text": text, "sources": [SOURCE]}))
    assert json.loads(row.out)["run"]["status"] == "failed"


def test_a_dict_of_paths_is_still_a_collection_of_sources():
    Path("report.md").write_text(UNBACKED)
    loop = facts(dict.fromkeys([Path()]), exclude=dict.fromkeys([Path("report.md")]), max_repairs=0)
    assert loop.run(UNBACKED).status == "failed"
