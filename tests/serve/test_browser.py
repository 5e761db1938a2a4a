from pathlib import Path

import docx
from playwright.sync_api import expect
from support.chat_servers import ChatServer
from support.cli import corrigo

from corrigo.service.access import Access

HOSTILE = (
    "<img class=x src=x onerror=alert(1)><script class=x>alert(2)</script></textarea></title>\"'><b class=x> "
    "[a](javascript:alert(3)) ![b](/picture)"
)


def downloaded(tab):
    with tab.expect_download() as download:
        tab.keyboard.press("d")
    return download.value.suggested_filename, Path(download.value.path()).read_bytes().decode()


def decide(tab, key):
    tab.keyboard.press(key)
    tab.keyboard.press("Enter")
    expect(tab.get_by_text("Save this page")).to_be_visible(timeout=60_000)
    tab.wait_for_load_state()


def paste(tab, url, text, source, name=""):
    tab.goto(f"{url}/new")
    for label, value in {"Document": text, "Source": source, "Document's name": name, "Source's name": name}.items():
        tab.get_by_label(label, exact=True).fill(value)
    tab.get_by_text("Check and fix").click()
    tab.wait_for_selector(".desk")
    tab.wait_for_load_state()


def test_a_real_run_goes_from_the_queue_to_the_download(serve, tab, tmp_path):
    client = serve()
    tab.goto(client.url)
    expect(tab.get_by_text("Nothing is waiting")).to_be_visible()
    report, source = tmp_path / "report.md", tmp_path / "history.md"
    report.write_bytes("# The dam 🌊\r\n\r\nThe Harlow Dam opened in **1971**. The dam is 90 metres tall.\r\n".encode())
    source.write_text("The Harlow Dam opened in 1961. The dam is 90 metres tall.")
    assert corrigo("fix", report, "-s", source, "--approve").code == 4

    expect(tab.locator(".entries a")).to_contain_text("report.md")
    tab.keyboard.press("j")
    tab.keyboard.press("Enter")
    expect(tab.locator(".card.selected blockquote").first).to_have_text("The Harlow Dam opened in 1961.")
    expect(tab.locator(".document del")).to_have_text("1971")
    tab.keyboard.press("a")
    expect(tab.locator(".card:not(.quiet) .choice")).to_have_text("accepted")
    decide(tab, "A")

    expect(tab.locator(".run .status")).to_contain_text("passed")
    assert downloaded(tab) == ("report.md", report.read_bytes().decode().replace("1971", "1961"))
    (run,) = client.get("/v1/runs").json()
    assert client.get(f"/v1/runs/{run['id']}").json()["review"]["decision"]["choices"][0]["action"] == "accept"
    assert all(url.startswith(client.url) for url in tab.requests)


def test_each_edit_is_accepted_rejected_or_reworded_by_keyboard(serve, tab, scripted_facts):
    dams = {"Harlow": 1961, "Kell": 1932, "Brill": 1984}
    source = "\n\n".join(f"The {name} Dam opened in {year}." for name, year in dams.items())
    wrong = " ".join(f"The {name} Dam opened in {year + 10}." for name, year in dams.items())
    paste(tab, serve().url, f"{wrong} Tourists adore the vineyards. Birds nest in the vineyards.", source)
    for key in "are":
        tab.keyboard.press(key)
    tab.keyboard.type("a rainy 1984")
    for key in "Enter", "a":
        tab.keyboard.press(key)
    tab.reload()
    expect(tab.locator(".choice")).to_have_text(["accepted", "rejected", "reworded", "accepted", ""])
    expect(tab.locator(".document ins:visible")).to_have_text(["a rainy 1984", " (unverified)"])
    decide(tab, "A")
    assert downloaded(tab) == (
        "document.txt",
        "The Harlow Dam opened in 1961. The Kell Dam opened in 1942. The Brill Dam opened in a rainy 1984. "
        "Tourists adore the vineyards (unverified). Birds nest in the vineyards.",
    )
    expect(tab.locator(".run .status")).to_contain_text("failed")


def test_a_run_can_be_rejected_and_a_late_decision_is_told_so(serve, tab, scripted_facts):
    client = serve()
    for _ in "12":
        paste(tab, client.url, "It opened in 1971.", "It opened in 1961.")
    decide(tab, "R")
    expect(tab.get_by_text("Download text")).to_have_count(0)
    tab.keyboard.press("n")
    tab.get_by_role("button", name="Approve").click()
    client.post(f"/v1/runs/{tab.url.rpartition('/')[2]}/decision", json={"approved": False, "by": "another"})
    tab.keyboard.press("Enter")
    expect(tab.locator("dialog .alert")).to_contain_text("already rejected by another")


def test_a_document_a_source_and_a_reply_full_of_markup_stay_text(serve, tab, scripted_facts):
    def is_inert():
        assert HOSTILE[:60] in tab.locator("body").text_content()
        assert tab.locator(".x, img, [href^=javascript]").count() == 0

    with ChatServer(HOSTILE, {HOSTILE: HOSTILE}) as model:
        client = serve(model="openai:m", base_url=model.url)
        extracted = client.post("/v1/extract", json={"text": HOSTILE, "contract": {"type": "object"}}).json()
    paste(tab, client.url, f"It opened in 1971.\n\n{HOSTILE}", f"It opened in 1961.\n\nSee `{HOSTILE}`.", name=HOSTILE)
    is_inert()
    tab.keyboard.press("e")
    tab.keyboard.insert_text(HOSTILE)
    tab.keyboard.press("Enter")
    expect(tab.locator(".document ins")).to_have_text(HOSTILE)
    tab.keyboard.press("A")
    tab.get_by_label("Your name").fill(HOSTILE)
    decide(tab, "Shift")
    is_inert()
    for path in "/", f"/runs/{extracted['id']}":
        tab.goto(client.url + path)
        is_inert()
    assert not [url for url in tab.requests if url.endswith(("/x", "/picture"))]


def test_signing_in_and_checking_files(serve, tab, scripted_facts, tmp_path):
    tab.goto(f"{serve(Access(token='a-long-and-random-token')).url}/new")
    for token in "wrong", "a-long-and-random-token":
        tab.get_by_label("token").fill(token)
        tab.keyboard.press("Enter")
        expect(tab.get_by_text("not accepted" if token == "wrong" else "Check and fix")).to_be_visible()
    word = docx.Document()
    word.add_paragraph("The café opened in 1961.")
    word.save(tmp_path / "notes.docx")
    (tmp_path / "old.txt").write_bytes("The café\r\nopened in 1971.\r\n".encode("cp1252"))
    (tmp_path / "cut.docx").write_bytes((tmp_path / "notes.docx").read_bytes()[:2000])
    tab.set_input_files("[data-role=document]", tmp_path / "cut.docx")
    expect(tab.locator(".alert")).to_contain_text("cut.docx is damaged")
    tab.set_input_files("[data-role=document]", tmp_path / "old.txt")
    expect(tab.get_by_label("Document's name")).to_have_value("old.txt")
    tab.set_input_files("[data-role=source]", tmp_path / "notes.docx")
    expect(tab.get_by_label("Source", exact=True)).to_have_value("The café opened in 1961.")
    tab.get_by_label("Let me review").uncheck()
    tab.get_by_text("Check and fix").click()
    tab.wait_for_selector(".desk")
    tab.wait_for_load_state()
    assert downloaded(tab) == ("old.txt", "The café\r\nopened in 1961.\r\n")
