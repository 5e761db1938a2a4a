"""The form, the sources, the triage, the queue and signing in."""

import re
from pathlib import Path

import docx
from playwright.sync_api import expect
from support.cli import corrigo
from support.reviewing import decide, downloaded, opened, pick, press, printed_pdf, saved, submitted

from corrigo.service.access import Access

PAGES = """<h1>Dams</h1><p>These are the dams of the valley.</p>
<h2 style="break-before: page">The Harlow Dam</h2><p>It holds back the river. The Harlow Dam opened in 1961.</p>"""
FILLER = "\n\n".join(f"Wall {name} is strong." for name in "abcdefghijklmnopqrstuvwxyz")
LONG = f"It is perhaps tall.\n\n{FILLER}\n\n" + " ".join(
    f"{who} love the vineyards." for who in ("Bees", "Owls", "Cats", "Dogs")
)


def test_the_form_keeps_or_names_every_file_and_an_upload_keeps_its_pages(site, tab, tmp_path):
    word = docx.Document()
    word.add_paragraph("The café has a terrace.")
    word.save(tmp_path / "notes.docx")
    (tmp_path / "bad.pdf").write_bytes(b"%PDF-1.4 and no more")
    (tmp_path / "old.txt").write_bytes("The café has a terrace.\r\nThe Harlow Dam opened in 1971.\r\n".encode("cp1252"))
    for name in "a.md", "b.csv", "late.md":
        (tmp_path / name).write_text("name,kind\nKell,arch\n")
    printed_pdf(tab, tmp_path / "dams.pdf", PAGES)
    names = ["a.md", "bad.pdf", "dams.pdf", "b.csv", "notes.docx"]
    tab.goto(f"{site.url}/new")
    held = []
    tab.route("**/upload/document*", lambda route: held.append(route))
    with tab.expect_request("**/upload/*"):
        tab.set_input_files("[data-role=document]", tmp_path / "old.txt")
    tab.set_input_files("[data-role=source]", [tmp_path / name for name in names[:4]])
    tab.set_input_files("[data-role=source]", tmp_path / names[4])
    tab.get_by_text("Check and fix").click()
    held[0].continue_()
    expect(tab.locator("#new > .alert")).to_contain_text("Not read: bad.pdf")
    assert [field.input_value() for field in tab.get_by_label("Source's name").all()] == names
    tab.locator(".refused").get_by_text("Remove").click()
    submitted(tab)

    tab.go_back()
    expect(tab.get_by_label("Source", exact=True).last).to_have_value("The café has a terrace.")
    assert [field.input_value() for field in tab.get_by_label("Source's name").all()] == [*names[:1], *names[2:]]
    tab.get_by_label("Let me review").uncheck()
    submitted(tab)
    expect(tab.locator(".card.selected figcaption").first).to_have_text("dams.pdf, page 2")
    assert downloaded(tab) == ("old.txt", "The café has a terrace.\r\nThe Harlow Dam opened in 1961.\r\n")

    press(tab, "s")
    expect(tab.locator("#viewer .quoted")).to_have_text("The Harlow Dam opened in 1961.")
    expect(tab.locator("#viewer .passages")).to_contain_text(re.compile("Page 2.*The Harlow Dam.*holds back"))
    tab.keyboard.type("CAFÉ")
    press(tab, "Enter")
    tab.locator(".hits a").click()
    expect(tab.locator("#viewer .row.where")).to_contain_text("notes.docx")


def test_files_that_do_not_fit_in_one_request_go_as_text_if_the_person_agrees(serve, tab, scripted_facts, tmp_path):
    pdf = printed_pdf(tab, tmp_path / "dams.pdf", PAGES)
    tab.goto(f"{serve(Access(most_bytes=pdf.stat().st_size + 100)).url}/new")
    tab.get_by_label("Document", exact=True).fill("The Harlow Dam opened in 1971.")
    tab.set_input_files("[data-role=source]", pdf)
    tab.get_by_text("Check and fix").click()
    expect(tab.locator("#new > .alert")).to_contain_text("send dams.pdf as text")
    submitted(tab)
    expect(tab.locator(".card.selected figcaption").first).to_contain_text("dams.pdf (as text), line")


def test_a_word_file_goes_in_and_comes_back_with_tracked_changes(site, tab, tmp_path):
    word = docx.Document()
    word.add_paragraph("The Harlow Dam opened in 1971.")
    word.save(tmp_path / "report.docx")
    (tmp_path / "cut.docx").write_bytes((tmp_path / "report.docx").read_bytes()[:2000])
    tab.goto(f"{site.url}/new")
    for name in "report.docx", "cut.docx":
        tab.set_input_files("[data-role=document]", tmp_path / name)
        expect(tab.get_by_label("Document", exact=True)).to_have_value(re.compile("1971"))
    expect(tab.locator(".for-document .remark")).to_contain_text("cut.docx is damaged")
    tab.get_by_label("Source", exact=True).fill("The Harlow Dam opened in 1961.")
    submitted(tab)
    decide(tab)
    with tab.expect_download() as download:
        tab.get_by_text("Download file").click()
    assert download.value.suggested_filename == "report.docx"
    assert re.search("<w:ins .*1961", docx.Document(download.value.path()).element.xml, re.S)


def test_a_quotation_is_found_in_a_source_that_has_changed_or_is_said_to_be_gone(site, tab, scripted_facts):
    (run,) = corrigo("check", "report.md", "-s", "dam.md", "--store", site.store, "--format", "json").runs
    tab.goto(f"{site.url}/runs/{run['id']}")
    Path("dam.md").write_text("# History\n\nIt took years.\n\nThe Harlow Dam opened in 1961.\n")
    press(tab, "s")
    expect(tab.locator("#viewer .row.where")).to_contain_text("dam.md, line 5")
    Path("dam.md").unlink()
    press(tab, "Escape", "s")
    expect(tab.locator("#viewer")).to_contain_text(re.compile("dam.md is no longer there.*opened in 1961"))


def test_a_long_report_leads_with_its_errors_and_keeps_its_place(site, tab):
    opened(tab, site, LONG, "The wall is strong and tall.")
    expect(tab.locator(".outcome")).to_contain_text("4 errors")
    press(tab, "j")
    card = tab.locator(".card.selected")
    expect(card).to_contain_text(re.compile("Bees love.*No source was found to say this.*Risk is"))
    expect(card.get_by_role("button", name="Dismiss")).to_be_in_viewport()
    tab.get_by_role("button", name="1 doubtful").click()
    for _ in "as it is chosen", "after a reload":
        expect(tab.locator(".card:visible")).to_have_text([re.compile("perhaps tall")])
        tab.reload()
    pick(tab, "Owls love")
    link = tab.url
    tab.get_by_role("link", name="Record").click()
    tab.reload()
    expect(tab.get_by_role("region", name="Record")).to_be_visible()
    tab.goto("about:blank")
    tab.goto(link)
    expect(tab.locator(".document").get_by_text("Owls love")).to_be_in_viewport()
    expect(card).to_contain_text("Owls love")

    tab.set_viewport_size({"width": 375, "height": 667})
    tab.goto(link.partition("#")[0])
    expect(tab.locator(".card", has_text="Bees love")).to_be_in_viewport()
    tab.locator(".card", has_text="Bees love").click()
    for each in tab.locator(".document").get_by_text("Bees love"), card.get_by_role("button", name="Dismiss"):
        expect(each).to_be_in_viewport()
    assert tab.evaluate("document.documentElement.scrollWidth") <= 375


def test_finished_runs_are_found_by_title_by_who_decided_and_by_status(site, tab):
    for title, approved in ("Äpfel 100%", True), ("Birnen", False):
        id = site.waiting(f"# {title}\n\nIt opened in 1961.", "It opened in 1961.")
        site.api.post(f"/v1/runs/{id}/decision", json={"approved": approved, "by": "Quinn"})
    tab.goto(site.url)
    for words, titles in ("äpfel", ["Äpfel 100%"]), ("0%", ["Äpfel 100%"]), ("quinn", ["Birnen", "Äpfel 100%"]):
        tab.get_by_role("searchbox").fill(words)
        with tab.expect_navigation():
            press(tab, "Enter")
        expect(tab.locator(".entries b")).to_have_text(titles)
    tab.get_by_label("Status").select_option("failed")
    expect(tab.locator(".entries a")).to_have_text([re.compile("Birnen.*rejected by Quinn")])


def test_signing_in_again_loses_nothing_and_signing_out_locks_the_pages(deployed, tab):
    def sign_in(token):
        tab.get_by_label("token").fill(token)
        press(tab, "Enter")

    id = opened(tab, deployed, "It opened in 1971.", "It opened in 1961.")
    sign_in("wrong")
    expect(tab.get_by_text("not accepted")).to_be_visible()
    with tab.expect_navigation():
        sign_in(deployed.token)
    assert [(cookie["secure"], cookie["httpOnly"]) for cookie in tab.context.cookies()] == [(True, True)]
    tab.context.clear_cookies()
    press(tab, "r")
    expect(tab.get_by_text("Your sign-in has ended", exact=True)).to_be_visible()
    sign_in(deployed.token)
    saved(tab)
    assert deployed.api.get(f"/runs/{id}/preview").text == "It opened in 1971."
    tab.get_by_role("button", name="Sign out").click()
    expect(tab.get_by_role("heading", name="Sign in")).to_be_visible()
    assert tab.goto(f"{deployed.url}/runs/{id}").status == 401


def test_a_models_edit_and_outside_evidence_are_reviewed_like_any_other(deployed, tab):
    deployed.wikipedia.articles["Zorn Valley"] = "The Zorn Valley has many old vineyards."
    text = "The dam has tall vineyards. The Zorn Valley has vineyards."
    id = opened(tab, deployed, text, "The dam is tall.")
    tab.get_by_label("token").fill(deployed.token)
    press(tab, "Enter")
    expect(tab.locator(".card", has_text="Soften the claim")).to_have_count(1)
    pick(tab, "The Zorn Valley")
    press(tab, "x", "k", "Enter")
    decide(tab)
    run = deployed.record(id)
    assert (run["status"], run["value"]) == ("passed", "The dam is tall. The Zorn Valley has vineyards.")
    assert run["usage"]["model_calls"] and run["usage"]["tool_calls"]
    assert any("zorn" in seen.query.get("srsearch", "").lower() for seen in deployed.wikipedia.requests)


def test_a_run_of_the_real_model_goes_from_the_queue_to_the_download(serve, tab, tmp_path):
    client = serve()
    tab.goto(client.url)
    expect(tab.get_by_text("Nothing is waiting")).to_be_visible()
    report, source = tmp_path / "report.md", tmp_path / "history.md"
    report.write_bytes("# The dam 🌊\r\n\r\nThe Harlow Dam opened in **1971**. The dam is 90 metres tall.\r\n".encode())
    source.write_text("The Harlow Dam opened in 1961. The dam is 90 metres tall.")
    assert corrigo("fix", report, "-s", source, "--approve").code == 4

    expect(tab.locator(".entries a")).to_contain_text("report.md")
    press(tab, "j", "Enter")
    expect(tab.locator(".card.selected blockquote").first).to_have_text("The Harlow Dam opened in 1961.")
    expect(tab.locator(".document del")).to_have_text("1971")
    press(tab, "a")
    decide(tab)
    assert downloaded(tab) == ("report.md", report.read_bytes().decode().replace("1971", "1961"))
    (run,) = client.get("/v1/runs").json()
    assert client.get(f"/v1/runs/{run['id']}").json()["review"]["decision"]["choices"][0]["action"] == "accept"
