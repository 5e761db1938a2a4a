import pytest

import corrigo
from corrigo import ModelError, Text
from corrigo.jobs.facts.judges.verifier import Verifier
from corrigo.jobs.facts.languages import judge, meaning
from corrigo.testing import ScriptedJudge

GERMAN = Text(
    "Die Talsperre wurde am 3. Mai 1961 eröffnet. Der Bau kostete 4,2 Mio. Euro.\n\n"
    "Im See darf nicht gebadet werden. Die Mauer ist 1.250 Meter lang.",
    "talsperre.md",
)
ENGLISH = Text("The visitor centre is open from April to October.", "centre.md")
COURTESY = "Ich hoffe, das hilft Ihnen weiter!"
FINNISH = Text("Pato valmistui keväällä 1961, ja se on yhdeksänkymmentä metriä korkea.", "pato.md")


@pytest.fixture
def no_model(monkeypatch):
    def fail(name):
        raise ModelError("Could not download it.")

    monkeypatch.setattr(judge, "converted", fail)
    monkeypatch.setattr(meaning.ENCODER_LOADER, "get", lambda: fail("encoder"))


def verdicts(run):
    return [claim.verdict for claim in run.final.claims]


def test_the_real_model_judges_within_and_across_languages_and_makes_no_safe_edit():
    claims = {
        "Swimming in the lake is forbidden.": "supported",
        "The wall is 1,250 metres long.": "supported",
        "The visitor centre is open from April to October.": "supported",
        "La construction a coûté 4,2 millions d'euros.": "supported",
        "水坝于1961年5月3日启用。": "supported",
        "Im See darf man jederzeit baden.": "contradicted",
        "Die Mauer ist 1.520 Meter lang.": "contradicted",
        "Construction cost 7.5 million euros.": "contradicted",
    }
    draft = "\n\n".join([*claims, COURTESY])
    run = corrigo.facts([GERMAN, ENGLISH]).run(draft)
    assert dict(zip(claims, verdicts(run), strict=True)) == claims
    assert (run.status, run.final.draft) == ("failed", draft)
    fixes = [finding.fix for finding in run.final.findings if finding.fix]
    assert {fix.safety for fix in fixes} == {"review"}
    assert {"1.250", "4.2 million"} <= {edit.new for fix in fixes for edit in fix.edits}
    assert [(one.at.of(draft), one.reason) for one in run.final.set_aside] == [(COURTESY, "courtesy")]
    assert run.final.claims[0].evidence[0].text == "Im See darf nicht gebadet werden."


@pytest.mark.parametrize(
    ("draft", "why"),
    [("The dam opened in 1971.", "Its sources are not in"), ("Die Mauer ist sehr kurz.", "It is not in")],
)
def test_without_the_model_nothing_that_reads_english_rules(no_model, monkeypatch, draft, why):
    monkeypatch.setattr(Verifier, "assess", pytest.fail)
    run = corrigo.facts([GERMAN]).run(draft)
    assert (run.status, verdicts(run), run.final.findings) == ("unchecked", ["unchecked"], [])
    assert why in run.message and "Could not download it." in run.message


@pytest.mark.parametrize(("source", "draft"), [(FINNISH, "The dam opened in 1961."), (ENGLISH, FINNISH.text)])
def test_an_unknown_language_is_unchecked_and_fetches_nothing(monkeypatch, source, draft):
    monkeypatch.setattr(judge, "converted", pytest.fail)
    run = corrigo.facts([source]).run(draft)
    assert (run.status, verdicts(run)) == ("unchecked", ["unchecked"])
    assert '"fi"' in run.message


def test_beside_a_source_that_cannot_be_read_english_is_checked_and_not_edited(no_model):
    draft = "The visitor centre is open from April to October.\n\nThe museum opened in 1971."
    run = corrigo.facts([ENGLISH, Text("The museum opened in 1961.", "museum.md"), GERMAN]).run(draft)
    assert (verdicts(run), run.final.draft) == (["supported", "contradicted"], draft)
    assert [finding.rule for finding in run.final.findings] == ["contradicted-claim", "skipped-source"]


def test_a_users_judge_comes_first_and_its_fault_gets_no_safe_edit(no_model):
    draft = "Die Mauer ist 1.520 Meter lang."
    run = corrigo.facts([GERMAN], judges=[ScriptedJudge({"Mauer": "contradicted"})]).run(draft)
    assert (verdicts(run), run.final.draft) == (["contradicted"], draft)


def test_too_much_in_other_languages_is_unchecked(monkeypatch):
    monkeypatch.setattr(meaning, "MOST_PASSAGES", 3)
    run = corrigo.facts([GERMAN]).run("The dam opened in 1961.")
    assert (run.status, "Pass only those" in run.message) == ("unchecked", True)
