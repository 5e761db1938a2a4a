from corrigo import Edit, Evidence, Finding, Fix, Loop, Report, Skipped, Span
from corrigo.render.sarif import log


def wrong_year(draft):
    if (start := draft.find("1971")) < 0:
        return []
    at, evidence = Span(start, start + 4), [Evidence("my notes.md", 0, 4, "1961", line=7)]
    fix = Fix([Edit(at, "1971", "1961")], "safe")
    return [Finding("contradicted-claim", "See [this](x) {0}.", at=at, evidence=evidence, fix=fix)]


def results(run, **options):
    return log([run], **options)["runs"][0]["results"]


def test_a_finding_with_its_place_evidence_and_fix():
    (found,) = results(Loop([wrong_year]).run("Hi.\r\n🌊 In 1971.", name="docs/a b.md"))
    region = {"startLine": 2, "startColumn": 6, "endLine": 2, "endColumn": 10, "snippet": {"text": "1971"}}
    assert found["locations"] == [
        {"physicalLocation": {"artifactLocation": {"uri": "docs/a%20b.md"}, "region": region}}
    ]
    assert found["message"] == {"text": "See [this] (x) {{0}}."}
    assert found["relatedLocations"][0]["physicalLocation"]["region"]["startLine"] == 7
    assert found["fixes"][0]["artifactChanges"][0]["replacements"] == [
        {"deletedRegion": region, "insertedContent": {"text": "1961"}}
    ]


def test_the_log_is_of_the_file_as_it_stands_and_fingerprints_outlive_a_move():
    runs = [Loop([wrong_year]).run(text) for text in ("In 1971.", "New line.\nIn 1971.")]
    assert results(runs[0], written=True) == []
    assert results(runs[0])[0]["partialFingerprints"] == results(runs[1])[0]["partialFingerprints"]


def test_a_run_that_did_not_pass_never_gives_an_empty_log():
    unchecked = Loop([lambda _: Report(skipped=[Skipped("no-evidence", "No sources.")])]).run("x")
    low = Loop([lambda _: Report(score=0.1)], pass_at=0.5).run("x")
    assert [(results(run)[0]["ruleId"], results(run)[0]["level"]) for run in (unchecked, low)] == [
        ("no-evidence", "warning"),
        ("failed", "error"),
    ]


def test_the_log_has_what_github_requires_and_no_web_address_as_a_location():
    evidence = [Evidence("https://a.test/dam", 0, 4, "In 1961."), Evidence("dam.pdf", 0, 4, "1961", page=2)]
    findings = [Finding("contradicted-claim", "No.", at=Span(at, at + 4), evidence=evidence) for at in (0, 5)]
    (entry,) = log([Loop([lambda _: findings]).run("1971 1971", name="https://b.test/report")])["runs"]
    first, second = entry["results"]
    places = [one["physicalLocation"] for one in (*first["locations"], *first["relatedLocations"])]
    assert [place["artifactLocation"]["uri"] for place in places] == ["b.test/report", "dam.pdf"]
    assert 'https://a.test/dam says: "In 1961."' in first["message"]["text"]
    assert len({result["partialFingerprints"]["primaryLocationLineHash"] for result in (first, second)}) == 2
    (rule,) = entry["tool"]["driver"]["rules"]
    assert all(rule[part]["text"] for part in ("shortDescription", "fullDescription", "help"))


def test_paths_are_from_the_repositorys_root_wherever_the_command_ran(tmp_path, monkeypatch):
    docs = tmp_path / "repo" / "docs"
    (docs.parent / ".git").mkdir(parents=True)
    docs.mkdir()
    for file in (docs / "a.md", docs / "my notes.md", docs.parent / "top.md", tmp_path / "outside.md"):
        file.touch()
    monkeypatch.chdir(docs)

    def uris(name):
        (found,) = results(Loop([wrong_year]).run("In 1971.", name=name))
        places = [one["physicalLocation"] for one in (*found["locations"], *found["relatedLocations"])]
        return [place["artifactLocation"]["uri"] for place in (*places, *found["fixes"][0]["artifactChanges"])]

    assert uris("a.md") == uris(str(docs / "a.md")) == ["docs/a.md", "docs/my%20notes.md", "docs/a.md"]
    assert [uris(name)[0] for name in ("../top.md", "../../outside.md", "no file")] == [
        "top.md",
        (tmp_path / "outside.md").resolve().as_uri(),
        "no%20file",
    ]
