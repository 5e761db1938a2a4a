"""Evidence from cited pages, abstracts and searches, with the real verifier and stand-ins for the web."""

import json

import pytest
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from support.cli import corrigo as cli
from support.lookup_servers import Answer, Perplexity, page

import corrigo

DAM, WRONG = "The Harlow Dam opened in 1961.", "The Harlow Dam opened in 1971."
BRIDGE, TUNNEL = "The Kell Bridge carries six lanes of traffic.", "The Sable Tunnel was dug by Welsh miners."


def check(text, sources=(), **options):
    return corrigo.facts(sources, **{"max_repairs": 0, "online": True, **options}).run(text)


def verdicts(run):
    return [claim.verdict for claim in run.final.claims]


def rules(run):
    return [finding.rule for finding in run.final.findings]


def test_a_report_is_checked_and_fixed_with_no_sources_but_what_it_cites(internet, tmp_path):
    site = internet.site("w.open.test", {"/dam": page("Harlow", DAM), "/bridge": page("Kell", BRIDGE)})
    right = f"{DAM[:-1]} [1]. {BRIDGE[:-1]} [2].\n\n## References\n\n[1] {site.url}/dam\n[2] {site.url}/bridge\n"
    (path := tmp_path / "report.md").write_text(right.replace("1961", "1971").replace("traffic [2]", "traffic [1]"))
    result = cli("check", path, "--online", "--format", "json")
    (round_,) = result.runs[0]["rounds"]
    assert result.code == 1 and {"contradicted-claim", "miscited-claim"} <= {f["rule"] for f in round_["findings"]}
    assert {(q["source"], q["external"]) for q in round_["claims"][0]["evidence"]} == {(f"{site.url}/dam", True)}
    assert f"{site.url}/dam (outside):" in cli("check", path, "--online").out
    assert (cli("fix", path, "--online", "--write").code, path.read_text()) == (0, right)
    assert len(site.requests) == 2


def test_a_private_host_is_read_only_when_allowed(internet, tmp_path):
    site = internet.site("inside.test", {"/dam": page("Harlow", DAM)})
    (path := tmp_path / "report.md").write_text(f"{DAM[:-1]} ({site.url}/dam).")
    assert (cli("check", path, "--online").code, site.connections) == (3, 0)
    assert cli("check", path, "--online", "--allow-host", "inside.test").code == 0
    assert cli("check", path, "--online", "--allow-host", site.url).code == 2


@pytest.mark.parametrize("marker", ["(doi:10.1000/a)", "(arXiv:2101.00001)"])
def test_an_abstract_backs_and_contradicts_but_its_silence_is_no_fault(internet, marker):
    internet.crossref.add("10.1000/a", "Northern dams", abstract=DAM)
    internet.arxiv.add("2101.00001", "Northern dams", DAM)
    run = check(" ".join(f"{claim[:-1]} {marker}." for claim in (DAM, WRONG, TUNNEL)))
    assert (verdicts(run), rules(run)) == (["supported", "contradicted", "unchecked"], ["contradicted-claim"])
    assert "abstract" in run.final.claims[2].reasoning


def test_a_doi_with_no_abstract_is_followed_to_its_page(internet):
    site = internet.site("p.open.test", {"/a": page("Northern dams", DAM)})
    internet.crossref.add("10.1000/a", "Northern dams")
    internet.doi.handles["10.1000/a"] = f"{site.url}/a"
    run = check(f"{DAM[:-1]} (doi:10.1000/a). {TUNNEL[:-1]} (doi:10.1000/a).")
    assert verdicts(run) == ["supported", "unchecked"]


def test_the_silence_of_a_whole_page_is_a_fault_and_that_of_a_paywall_is_not(internet):
    teaser = page("Harlow", *[DAM] * 12, "Subscribe to continue reading.")
    site = internet.site("w.open.test", {"/whole": page("Harlow", DAM), "/teaser": teaser})
    assert [check(f"{TUNNEL[:-1]} ({site.url}/{path}).").status for path in ("whole", "teaser")] == [
        "failed",
        "unchecked",
    ]


def test_the_abstract_of_another_paper_is_no_evidence(internet):
    internet.crossref.add("10.1000/a", "A survey of graph neural networks", authors=["Wu"], abstract=DAM)
    run = check(f"{DAM[:-1]} [1].\n\n## References\n\n[1] Lee, A. (2020). Sediment below dams. Water. doi:10.1000/a\n")
    assert (verdicts(run), rules(run)) == (["unchecked"], ["mismatched-reference"])


def test_wikipedia_is_asked_only_about_what_the_sources_leave_open(internet):
    internet.wikipedia.articles["Sable Tunnel"] = f"It lies in Kent.\n\n== History ==\n{TUNNEL}"
    run = check(f"{DAM} {TUNNEL} {BRIDGE}", [DAM])
    own, outside, open_ = run.final.claims
    assert (own.verdict, outside.verdict) == ("supported", "supported") and open_.verdict != "supported"
    assert not own.evidence[0].external and outside.evidence[0].external
    assert outside.evidence[0].source.endswith("/wiki/Sable_Tunnel") and "Wikipedia" in open_.reasoning
    assert "harlow" not in str(internet.wikipedia.requests).lower()


def test_with_no_sources_a_search_that_finds_nothing_leaves_a_claim_unchecked(internet):
    internet.wikipedia.articles["Harlow Dam"] = DAM
    run = check(f"{WRONG} {BRIDGE}", max_repairs=2)
    assert (verdicts(run), run.value) == (["contradicted", "unchecked"], f"{WRONG} {BRIDGE}")
    assert run.final.findings[0].fix.safety == "review"


def test_the_users_sources_win_and_the_disagreement_shows(internet):
    internet.wikipedia.articles["Harlow Dam"] = f"{WRONG} The Harlow Dam has three steel gates."
    denied = check(WRONG, [DAM])
    assert (verdicts(denied), sorted(rules(denied))) == (
        ["contradicted"],
        ["conflicting-evidence", "contradicted-claim"],
    )
    backed = check(f"{DAM} The Harlow Dam has three steel gates.", [DAM])
    assert (backed.status, verdicts(backed), rules(backed)) == ("passed", ["supported"] * 2, ["conflicting-evidence"])
    assert {bool(quote.external) for quote in backed.final.findings[0].evidence} == {False, True}


def test_they_win_over_the_cited_page_too(internet):
    site = internet.site("w.open.test", {"/": page("Harlow", WRONG)})
    run = check(f"{WRONG[:-1]} ({site.url}/).", [DAM])
    assert verdicts(run) == ["contradicted"] and "conflicting-evidence" in rules(run)


@pytest.mark.parametrize(("quality", "asked"), [("quick", 0), ("standard", 1), ("comprehensive", 1)])
def test_perplexity_needs_a_key_and_is_never_quick(internet, monkeypatch, quality, asked):
    internet.perplexity.results = [{"title": "Sable", "url": "https://s.test/", "snippet": TUNNEL}, {"url": None}]
    check(TUNNEL, [DAM], quality=quality)
    assert not internet.perplexity.requests
    monkeypatch.setenv("PERPLEXITY_API_KEY", Perplexity.KEY)
    run = check(TUNNEL, [DAM], quality=quality)
    assert (len(internet.perplexity.requests), run.status == "passed") == (asked, bool(asked))
    assert Perplexity.KEY not in run.to_json()


def test_after_a_bad_key_wikipedia_is_still_asked(internet, monkeypatch):
    monkeypatch.setenv("PERPLEXITY_API_KEY", "wrong-key")
    internet.wikipedia.articles["Sable Tunnel"] = TUNNEL
    run = check(f"{TUNNEL} {BRIDGE}")
    assert verdicts(run) == ["supported", "unchecked"] and "PERPLEXITY_API_KEY" in run.final.claims[1].reasoning


def test_look_ups_count_against_each_sections_budget():
    asked = []
    section = " ".join(f"Tunnel {name}x was dug by miners." for name in "ABCDEFG")
    text = f"# One\n\n{section}\n\n# Two\n\n{section.replace('Tunnel', 'Canal')}"
    run = check(text, online=False, retrievers=[asked.append], quality="quick")
    assert len(asked) == run.usage.tool_calls == 2 * 5
    assert sum("No look-up was left" in claim.reasoning for claim in run.final.claims) == 2 * 2


def test_without_a_contact_wikipedia_gets_ten_requests_a_minute(internet):
    internet.keep_real_pace()
    run = check(" ".join(f"Tunnel {name}x was dug by miners." for name in "ABCDEFGHIJKL"))
    assert len(internet.wikipedia.requests) == 10 and "CORRIGO_CONTACT" in run.message


class Shelf(BaseRetriever):
    def _get_relevant_documents(self, query, *, run_manager):
        return [Document(TUNNEL, metadata={"source": "wiki/42"})]


async def later(query):
    return [corrigo.Text(TUNNEL, "wiki/42")]


@pytest.mark.parametrize(
    ("retriever", "name"), [(Shelf(), "wiki/42"), (later, "wiki/42"), (lambda _: TUNNEL, "<lambda>")]
)
def test_users_own_retrievers_come_first(internet, retriever, name):
    (claim,) = check(TUNNEL, [DAM], retrievers=[retriever]).final.claims
    assert (claim.verdict, claim.evidence[0].source, claim.evidence[0].external) == ("supported", name, True)
    assert not internet.requests


def test_a_retriever_that_fails_or_is_none():
    def broken(query):
        raise ConnectionError("postgres://ada:secret@db")

    run = check(TUNNEL, online=False, retrievers=[broken])
    assert (run.status, run.reason) == ("unchecked", "lookup-failed") and "secret" not in run.to_json()
    for retrievers in (["notes/"], [lambda _: [7]], broken):
        with pytest.raises(corrigo.UsageError):
            check(TUNNEL, online=False, retrievers=retrievers)


@pytest.mark.parametrize(
    "trouble",
    [
        Answer(status=503),
        Answer("No.", 403),
        Answer({"error": {"code": "maxlag"}}),
        Answer("{", type="application/json"),
    ],
    ids=["503", "403", "error", "cut off"],
)
def test_with_everything_down_the_run_ends_unchecked(internet, monkeypatch, trouble):
    monkeypatch.setenv("PERPLEXITY_API_KEY", Perplexity.KEY)
    site = internet.site("w.open.test")
    for server in internet.servers:
        server.always = trouble
    site.always = Answer(status=502)
    cited = f"{DAM[:-1]} (doi:10.1000/a). {BRIDGE[:-1]} ({site.url}/a). {TUNNEL[:-1]} (arXiv:2101.00001)."
    run = check(f"{cited} The mill burned down in 1902.")
    assert (run.status, set(verdicts(run)), set(rules(run))) == ("unchecked", {"unchecked"}, {"unchecked-reference"})


def test_batch_goes_online_too(internet, tmp_path):
    internet.wikipedia.articles["Sable Tunnel"] = TUNNEL
    (tmp_path / "in.jsonl").write_text(json.dumps({"id": "a", "text": TUNNEL, "sources": [DAM]}))
    assert cli("batch", tmp_path / "in.jsonl", "--out", "-", "--online").runs[0]["run"]["status"] == "passed"
