"""The stand-alone report says what is so."""

import json
import re
from pathlib import Path

import pypdfium2
import pytest
from playwright.sync_api import expect
from support.chat_servers import ChatServer, Say
from support.cli import corrigo

pytestmark = pytest.mark.usefixtures("scripted_facts")
FIX = ("fix", "report.md", "-s", "dam.md")


def show(tab, *arguments):
    Path("page.html").write_bytes(corrigo(*arguments, "--format", "html").raw)
    tab.goto("about:blank")
    tab.goto(Path("page.html").absolute().as_uri())


def test_edits_that_were_not_written_are_not_shown_as_a_pass(tab):
    show(tab, *FIX)
    expect(tab.locator(".run .alert")).to_contain_text("The file is unchanged: report.md")
    expect(tab.locator(".status")).to_have_text("! not written")
    expect(tab.locator(".card.selected")).to_contain_text("edit 1 · not written")
    show(tab, *FIX, "--write")
    expect(tab.locator(".status")).to_have_text("✓ passed")
    expect(tab.locator(".run .alert")).to_have_count(0)


def test_every_document_has_an_entry_and_paper_has_every_finding_by_its_number(tab):
    Path("good.md").write_text("The dam is tall.\n")
    Path("other.md").write_text("It is perhaps old. Bees love the vineyards.\n")
    show(tab, "check", "good.md", "report.md", "missing.md", "other.md", "-s", "dam.md")
    expect(tab.locator(".overall")).to_have_text("4 documents: 1 could not be checked, 2 failed, 1 passed")
    expect(tab.locator(".run:visible")).to_contain_text("missing.md")
    tab.get_by_role("link", name="other.md").click()
    tab.get_by_role("button", name="1 doubtful").click()
    tab.get_by_role("link", name="good.md").click()
    tab.get_by_role("link", name="Rounds").click()
    with pypdfium2.PdfDocument(tab.pdf()) as paper:
        text = " ".join(" ".join(page.get_textpage().get_text_range() for page in paper).split())
    for printed in (
        r"1971\.\s?✕ 1",
        "1 ✕ Contradicted",
        "gives 1961",
        r"old\.\s?! 1",
        r"vineyards\.\s?\? 2",
        r"2 \? Unsub",
    ):
        assert re.search(printed, text), text


def test_a_quotation_has_its_address_its_heading_and_the_lines_around_it(tab):
    Path("firms.md").write_text(
        "# Firms\n\nAlpha Ltd\n\nIt makes lasers.\n\nIt is in Oslo.\n\nFounded: 1961\n\nBeta Ltd\n"
    )
    Path("report.md").write_text("Beta was founded in 1971.\n")
    show(tab, "check", "report.md", "-s", "firms.md", "--no-store")
    quote = tab.locator(".card figure", has=tab.locator("blockquote", has_text="1961"))
    expect(quote.locator(".passages")).to_contain_text(re.compile("Firms.*Alpha.*Oslo.*1961.*Beta"))

    url = "https://dams.test/harlow"
    info = {url: {"url": url, "title": "Harlow", "snippets": ["Beta was founded in 1961. It is tall."]}}
    Path("sources.json").write_text(json.dumps({"url_to_unified_index": {url: 1}, "url_to_info": info}))
    show(tab, "check", "report.md", "-s", "sources.json")
    expect(tab.locator(".card figcaption").first).to_have_text(f"sources.json, {url}")
    expect(tab.locator(".card .passages").first).to_contain_text("It is tall.")


def test_a_passage_that_is_only_the_nearest_is_labelled_so(tab):
    Path("report.md").write_text("Bees love the vineyards. The Harlow Dam has vineyards.\n")
    show(tab, "check", "report.md", "-s", "dam.md")
    expect(tab.locator(".card .nearness")).to_contain_text(["Nearest passage"])
    expect(tab.locator(".card .nearness").last).to_have_text("Nearest passage")
    Path("report.md").write_text("Wild bees and barn owls love the sunny southern vineyards above the dam.\n")
    show(tab, "check", "report.md", "-s", "dam.md")
    expect(tab.locator(".card .nearness")).to_have_text("Nearest passage, probably unrelated")


def test_after_a_review_there_is_one_set_of_counts_and_edits_keep_their_numbers_and_rows(tab):
    rows = "| Dam | Known for |\n|---|---|\n| Kell | vineyards |\n| Brill | herons |\n"
    Path("report.md").write_text(
        f"Bees love the vineyards. It is perhaps old. The Harlow Dam opened in 1971.\n\n{rows}"
    )
    (run,) = corrigo(*FIX, "--approve", "--write", "--format", "json").runs
    fix = next(edit["number"] for edit in run["review"]["edits"] if edit["applied"])
    row = next(edit["number"] for edit in run["review"]["edits"] if "Kell" in edit["old"])
    assert "failed, 2 fixed, 1 error, 1 doubtful" in corrigo("runs", "approve", run["id"], "--accept", row).out
    show(tab, "runs", "show", run["id"])
    counts = ["1 unsubstantiated", "1 doubtful", "2 fixed", "2 supported"]
    expect(tab.locator(".outcome b")).to_contain_text("1 error")
    expect(tab.locator(".legend button")).to_contain_text(counts)
    expect(tab.locator("tr", has_text="Counts").locator("td")).to_have_text(", ".join(counts))
    expect(tab.locator(".edit .aside")).to_have_text([f"edit {fix} · applied", f"edit {row} · accepted"])
    expect(tab.locator(".document tbody tr").first.locator("del")).to_have_text(["Kell", "vineyards"])
    expect(tab.locator(".document tbody tr").last.locator("del")).to_have_count(0)


def test_a_fixed_claim_keeps_its_note(tab):
    Path("report.md").write_text("The Harlow Dam opened in 1971.\n")
    (record,) = corrigo(*FIX, "--format", "json").runs
    note = {"rule": "other", "message": "Mind the date.", "severity": "note", "at": {"start": 0, "end": 9}}
    record["rounds"][-1]["findings"].append(note)

    from corrigo import Run
    from corrigo.render.html import page

    tab.set_content(page([Run.from_dict(record)]))
    expect(tab.locator(".card.fixed")).to_contain_text(re.compile("gives 1961.*Mind the date"))


def test_a_reply_that_was_cut_off_is_compared_as_the_text_that_it_was(tab):
    Path("year.json").write_text('{"type": "object", "properties": {"year": {"type": "integer"}}}')
    with ChatServer(Say('{"year": 19', stop="length"), '{"year": 1961}') as model:
        show(tab, "extract", "dam.md", "--contract", "year.json", "--model", "openai:m", "--base-url", model.url)
    expect(tab.locator(".rounds pre").first).to_have_text('{"year": 19')
    expect(tab.locator(".diff td")).to_have_text('{"year": 191961}')


def test_footnotes_reference_links_and_task_boxes_are_laid_out(tab):
    text = "It is [tall][a] and old.[^n] It opened in 1971.\n\n- [x] It is built\n- [ ] It is painted\n\n"
    Path("report.md").write_text(f"{text}[^n]: It is *very* old.\n\n[a]: https://dams.test/tall\n")
    show(tab, "check", "report.md", "-s", "dam.md")
    expect(tab.locator(".document > p").first).to_have_text(re.compile(r"^It is tall and old\.\W?n\W? It opened"))
    expect(tab.locator(".document .link")).to_have_attribute("title", "https://dams.test/tall")
    expect(tab.locator(".document .task")).to_have_text(["☑", "☐"])
    expect(tab.locator(".document .footnote em")).to_have_text("very")
    expect(tab.locator(".document .fault")).to_have_text("1971")
