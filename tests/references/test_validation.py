"""References against stand-ins of the registries and of web sites. No model is needed."""

import pytest
from support.lookup_servers import Answer, Arxiv, page, redirect

from corrigo.core.edits import apply_fixes
from corrigo.jobs.references import check_references

TITLE = "Sediment transport below large dams"
OTHER = "A survey of graph neural networks"
PAPER = f"Lee, A., & Kim, B. (2020). {TITLE}. Water Research, 3(2), 1-9."
TROUBLES = {
    "403": Answer("Forbidden", 403),
    "429": Answer("Slow down", 429, "text/plain"),
    "503": Answer(status=503),
    "malformed": Answer("<html>Welcome to the hotel's network", 200),
    "wrong shape": Answer({"status": "ok", "message": [1]}),
    "empty": Answer(b""),
}


def listing(*entries):
    markers = "".join(f"[{number}]" for number in range(1, len(entries) + 1))
    return f"It is so {markers}.\n\n## References\n\n" + "".join(f"[{n}] {e}\n" for n, e in enumerate(entries, 1))


def check(*entries, **options):
    return check_references(listing(*entries), online=True, **options)


def rules(run):
    return [(finding.rule, finding.severity) for finding in run.final.findings]


@pytest.mark.parametrize(
    ("doi", "written"),
    [
        ("10.1016/0092-8674(94)90302-6", "(doi:10.1016/0092-8674(94)90302-6)."),
        ("10.1016/0092-8674(94)90302-6", "[link](https://doi.org/10.1016/0092-8674%2894%2990302-6)"),
        ("10.1002/(SICI)1097-4571(199806)49:8<693::AID-ASI4>3.0.CO;2-0", "doi:{}."),
        ("10.1000/Ab-12", "URL: https://doi.org/10.1000/AB‐12, doi:10.1000/ab-12."),
        ("10.1002/lsm.20587", "https://p.open.test/doi/pdf/{}?download=true"),
        ("10.3389/fpsyg.2020.01", "https://p.open.test/articles/{}/full"),
        ("10.1093/brain/awz123", "https://p.open.test/article/doi/{}/5512345"),
        ("10.1000/ab12", "doi:{}.Accessed"),
    ],
)
def test_a_real_doi_is_found_however_it_is_written(internet, doi, written):
    internet.crossref.add(doi, TITLE, authors=["Lee"], year=2020)
    run = check(f"{PAPER} {written.format(doi)}")
    assert (run.status, rules(run)) == ("passed", [])


def test_a_doi_is_missing_only_when_doi_org_says_so(internet):
    internet.doi.add("10.5281/zenodo.1", "https://z.open.test/1", TITLE, authors=["Ann Lee"])
    internet.doi.handles["10.5281/bare"] = None
    run = check(f"{PAPER} doi:10.5281/zenodo.1", "doi:10.5281/bare", f"{PAPER} doi:10.1000/invented")
    assert (run.status, rules(run)) == ("failed", [("missing-reference", "error")])
    assert "10.1000/invented" in run.final.findings[0].message
    assert [run.final.details["references"][key] for key in ("found", "missing", "unchecked")] == [2, 1, 0]


def test_an_invented_reference_can_be_removed_with_its_markers(internet):
    internet.crossref.add("10.1000/a")
    text = "It is red [1, 2]. It is big [1] ([Lee, 2020](https://doi.org/10.1000/c)).\n\n## References\n\n"
    text += "[1] doi:10.1000/b\n[2] doi:10.1000/a\n"
    fixes = [finding.fix for finding in check_references(text, online=True).final.findings]
    assert apply_fixes(text, fixes)[0] == "It is red [2]. It is big.\n\n## References\n\n[2] doi:10.1000/a\n"


def test_what_only_looks_like_a_doi_in_a_url_is_settled_by_the_page(internet):
    site = internet.site("p.open.test", {"/v/10.1234/notes": page(TITLE, "It is about dams and their sediment.")})
    assert rules(check(f"{PAPER} {site.url}/v/10.1234/notes")) == []


def test_an_invented_doi_for_a_real_paper_is_offered_the_real_one(internet):
    internet.crossref.add("10.1000/real", TITLE, authors=["Lee"], year=2020)
    internet.crossref.add("10.1000/other", OTHER, authors=["Wu"], year=2019)
    for doi, rule in (("10.1000/invented", "missing-reference"), ("10.1000/other", "mismatched-reference")):
        run = check(f"{PAPER} https://doi.org/{doi}")
        (finding,) = run.final.findings
        assert (finding.rule, finding.severity, finding.fix.safety) == (rule, "error", "review")
        assert apply_fixes(run.original, [finding.fix])[0] == listing(f"{PAPER} https://doi.org/10.1000/real")
    assert TITLE in finding.message and OTHER in finding.message


@pytest.mark.parametrize(
    ("entry", "work"),
    [
        (PAPER, {"title": f"{TITLE.upper()}: a <i>global</i> review of rivers &amp; deltas"}),
        (f"Lee A, Kim B. {TITLE}: a global review of rivers. Water Res. 2020;3:1-9.", {"title": TITLE}),
        (
            "Lee A, Kim B. Water Res Technol. 2020;3:1-9.",
            {"title": TITLE, "container-title": ["Water Research Technology"]},
        ),
        ("Lee et al., 2020,", {"title": TITLE}),
        (
            "[Sediment transport below ...](https://doi.org/10.1000/a)",
            {"title": f"{TITLE} in the alpine rivers of Europe"},
        ),
        (PAPER, {"title": "大坝下游的泥沙输移"}),
        (PAPER, {"title": None}),
        ("", {"title": TITLE}),
    ],
)
def test_a_title_in_another_form_is_no_mismatch(internet, entry, work):
    internet.crossref.add("10.1000/a", authors=["Lee"], **work)
    assert rules(check(f"{entry} doi:10.1000/a")) == []


@pytest.mark.parametrize(
    ("entry", "severity"),
    [
        (f"Lee A, Kim B. {TITLE}. Water Res. 2020;3:1-9.", "error"),
        (f"Lee, A. & Kim, B. {TITLE}. Nature 521, 436-444 (2015).", "error"),
        (f"Lee, A. et al. (2020) {TITLE}.", "error"),
        (f'A. Lee and B. Kim, "{TITLE}," in Proc. ICW, 2016.', "error"),
        (f"{TITLE} (2020).", "error"),
    ],
)
def test_another_papers_doi_is_seen_in_any_style(internet, entry, severity):
    internet.crossref.add("10.1000/a", OTHER, authors=["Wu"])
    run = check(f"{entry} doi:10.1000/a")
    assert rules(run) == [("mismatched-reference", severity)] and f'"{TITLE}"' in run.final.findings[0].message


def test_a_near_title_or_other_authors_are_a_warning(internet):
    internet.crossref.add("10.1000/a", "Nutrient transport below small dams", authors=["Lee"])
    internet.crossref.add("10.1000/b", TITLE, authors=["Okafor"])
    run = check(f"{PAPER} doi:10.1000/a", f"{PAPER} doi:10.1000/b")
    assert rules(run) == [("mismatched-reference", "warning")] * 2 and "Okafor" in run.final.findings[1].message


@pytest.mark.parametrize(
    ("work", "entry", "severity"),
    [
        ({"title": TITLE, "updates": ["correction", "retraction"]}, PAPER, "error"),
        ({"title": f"RETRACTED: {TITLE}"}, PAPER, "error"),
        ({"title": TITLE, "updates": ["expression_of_concern"]}, PAPER, "warning"),
        ({"title": TITLE, "updates": ["retraction"]}, f"{PAPER} (Retracted in 2022.)", "note"),
        ({"title": TITLE, "updates": ["correction"]}, PAPER, None),
        ({"title": TITLE, "update-to": [{"type": "retraction", "DOI": "10.1000/b"}]}, PAPER, None),
    ],
)
def test_retractions(internet, work, entry, severity):
    internet.crossref.add("10.1000/a", authors=["Lee"], **work)
    assert rules(check(f"{entry} doi:10.1000/a")) == ([("retracted-reference", severity)] if severity else [])


def test_a_reference_with_no_identifier_is_searched_for_and_never_called_fake(internet):
    internet.crossref.add("10.1000/review", TITLE, authors=["Critic"], year=2021)
    run = check(PAPER)
    assert (run.status, rules(run)) == ("unchecked", [("unchecked-reference", "note")])
    internet.crossref.add("10.1000/a", TITLE, authors=["Lee"], year=2020, updates=["retraction"])
    assert rules(check(PAPER, cache=False)) == [("retracted-reference", "error")]


def test_a_bibliography_file_is_validated_where_it_is_cited(internet, tmp_path):
    (tmp_path / "refs.bib").write_text("@misc{a, title={Dams}, doi={10.1000/a}}\n@misc{b, doi={10.1000/b}}")
    run = check_references("It is so [@a].", [tmp_path], online=True)
    assert rules(run) == [("missing-reference", "error")] and "10.1000/b" not in str(internet.requests)


def test_arxiv_is_asked_for_all_ids_together_and_read_by_id(internet):
    ids = [f"2101.{number:05}" for number in range(1, 13)]
    for id in [*ids, "math/0309136"]:
        internet.arxiv.add(id, f"{TITLE} {id}")
    entries = [f"{TITLE} {id}: https://arxiv.org/pdf/{id}v1.pdf" for id in ids]
    assert rules(check(*entries, "arXiv:math.GT/0309136", f"https://doi.org/10.48550/arXiv.{ids[0]}")) == []
    assert len(internet.requests) == 1


def test_arxiv_pages_errors_and_gaps(internet):
    internet.arxiv.page_size = 1
    internet.arxiv.add("2101.00001", TITLE, authors=["Lee"])
    internet.arxiv.add("2101.00002", OTHER, authors=["Wu"])
    internet.arxiv.script = [Arxiv.feed([], 2), Answer(status=406), Arxiv.feed([], 0)]
    run = check(*(f"{PAPER} arXiv:{id}" for id in ("2101.00001", "2101.00002", "2101.00003", "2101.0004")))
    assert [(f.rule, f.at.of(run.original)[:3]) for f in run.final.findings] == [
        ("mismatched-reference", "[2]"),
        ("missing-reference", "[3]"),
        ("missing-reference", "[4]"),
    ]


def test_a_paper_may_be_cited_under_its_first_title(internet):
    internet.arxiv.add("2101.00001", OTHER, first_title=TITLE)
    assert rules(check(f"{PAPER} arXiv:2101.00001")) == []


def test_a_paper_that_arxiv_leaves_out_and_doi_org_knows_is_not_missing(internet):
    internet.doi.handles["10.48550/arxiv.2101.00001"] = None
    assert rules(check("arXiv:2101.00001")) == [("unchecked-reference", "note")]


def test_pages(internet):
    text = "Dams hold back the sand that rivers would carry to the sea."
    pages = {
        "/a": page(f"{TITLE} | Water Weekly", text),
        "/moved": redirect("/a", 301),
        "/heading": page("Water Weekly", TITLE, text),
        "/wiki/Dams_Inc.": page(TITLE, text),
        "/picture": Answer(b"\x89PNG\r\n\x1a\n" + bytes(50), type="image/png"),
        "/other": page(OTHER, "Networks learn from the edges of graphs."),
        "/gone": Answer(status=410),
    }
    site = internet.site("w.open.test", pages)
    run = check(*(f"{TITLE}: {site.url}{path}" for path in pages))
    assert rules(run) == [("mismatched-reference", "warning"), ("missing-reference", "error")]


@pytest.mark.parametrize(
    "answer",
    [
        *list(TROUBLES.values())[:3],
        page("Just a moment...", "Checking."),
        page("Page not found", "Sorry."),
        redirect("/"),
    ],
    ids=["403", "429", "503", "wall", "soft 404", "home page"],
)
def test_a_page_that_is_not_shown_is_unchecked(internet, answer):
    site = internet.site("w.open.test", {"/news/a": answer, "/": page(OTHER, "Welcome to our site of many things.")})
    run = check(f"{TITLE}: {site.url}/news/a")
    assert (run.status, rules(run)) == ("unchecked", [("unchecked-reference", "note")])


def test_a_private_or_unknown_host_is_unchecked(internet):
    site = internet.site("inside.test", {"/": page(TITLE, "Dams hold back the sand of rivers.")})
    run = check(site.url, "https://nowhere.test/")
    assert (rules(run), site.connections) == ([("unchecked-reference", "note")] * 2, 0)
    assert "--allow-host" in run.final.findings[0].message
    assert check(site.url, allow_hosts=["inside.test"]).status == "passed"


def test_a_dead_link_to_a_source_that_we_have_is_a_warning(internet):
    url = f"{internet.site('w.open.test').url}/a"
    run = check(url, sources=[f"Source: {url}\nTitle: Dams\nContent: It is so."])
    assert rules(run) == [("missing-reference", "warning")]


@pytest.mark.parametrize("trouble", [*TROUBLES, "404", "closed"])
def test_with_every_registry_down_nothing_is_fake_and_nothing_is_kept(internet, trouble):
    internet.crossref.add("10.1000/a", TITLE, authors=["Lee"])
    internet.arxiv.add("2101.00001", TITLE)
    for server in internet.servers:
        server.always = TROUBLES.get(trouble, Answer("<h1>Not Found</h1>", 404))
    if trouble == "closed":
        internet.close()
    entries = [f"{PAPER} doi:10.1000/a", f"{PAPER} arXiv:2101.00001", PAPER]
    run = check(*entries)
    assert (run.status, rules(run)) == ("unchecked", [("unchecked-reference", "note")] * 3)
    for server in internet.servers:
        server.always = None
    assert trouble == "closed" or check(*entries).status == "passed"


def test_with_only_crossref_down_a_doi_exists_but_has_not_passed(internet):
    internet.crossref.always, internet.doi.handles["10.1000/a"] = Answer(status=500), None
    run = check(f"{PAPER} doi:10.1000/a")
    assert run.status == "unchecked" and "exists" in run.final.findings[0].message


def test_each_reference_is_asked_for_once_and_a_rerun_asks_nothing(internet):
    internet.crossref.add("10.1000/a", TITLE, authors=["Lee"])
    internet.arxiv.add("2101.00001", TITLE)
    site = internet.site("w.open.test", {"/a": page(TITLE, "Dams hold back the sand of rivers.")})
    entries = ["doi:10.1000/a", "https://doi.org/10.1000/A", f"{site.url}/a", f"{site.url}/a#top", "arXiv:2101.00001"]
    assert check(*entries * 3, cache=False).usage.tool_calls == len(internet.requests) == 3
    entries += ["doi:10.1000/invented", "arXiv:2101.00009", f"{site.url}/gone", PAPER]
    first, asked = check(*entries), len(internet.requests)
    assert (check(*entries).final, len(internet.requests)) == (first.final, asked)


def test_with_everything_down_no_real_report_has_a_fake_reference(internet, shared):
    for server in internet.servers:
        server.always = Answer(status=503)
    reports = [path for path in (shared / "data/reports").glob("*-*.*") if ".sources." not in path.name]
    runs = [check_references(path.read_text(encoding="utf-8"), online=True) for path in reports]
    assert [run.status for run in runs] == ["unchecked"] * 7
    found = {finding.rule for run in runs for finding in run.final.findings}
    assert found == {"unchecked-reference", "unused-reference", "dangling-citation"}
