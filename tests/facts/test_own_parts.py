"""A user's own judges and retriever in the real pipeline."""

import pytest

import corrigo
from corrigo import Judgement, Span, Text, UsageError
from corrigo.jobs.facts.judges.protocol import Caution
from corrigo.jobs.facts.judges.verifier import Verifier
from corrigo.testing import ScriptedJudge

DAM = Text("# Harlow\n\nThe Harlow Dam opened in 1961. It is 90 metres tall. Ines Okafor led its design.", "dam.md")


@pytest.fixture
def no_model(monkeypatch):
    monkeypatch.setattr(Verifier, "fetch", pytest.fail)


def test_a_scripted_judge_needs_no_model_and_gets_the_real_repair(no_model):
    judge = ScriptedJudge({"1971": "contradicted"})
    run = corrigo.facts([DAM], judges=[judge]).run("The dam opened in 1971. It is tall.")
    assert (run.status, run.value) == ("passed", "The dam opened in 1961. It is tall.")
    assert run.rounds[0].findings[0].message == "The source gives 1961, not 1971."
    assert "The dam opened in 1961." in judge.claims


def test_judges_are_asked_in_order_and_the_verifier_last():
    first = ScriptedJudge({"tall": Judgement("unsubstantiated", "House rule.")}, otherwise=None)
    second = ScriptedJudge({"tall": "supported", "Okafor": "unchecked"}, otherwise=None)
    text = "The dam is tall. Okafor designed it. The dam opened in 1971."
    claims = corrigo.facts([DAM], judges=[first, second], max_repairs=0).run(text).final.claims
    assert [claim.verdict for claim in claims] == ["unsubstantiated", "unchecked", "contradicted"]
    assert (claims[0].reasoning, "The dam is tall." in second.claims) == ("House rule.", False)


def test_an_async_judge_sees_the_setting_and_names_its_evidence_and_the_fault(no_model):
    async def judge(claim, evidence):
        height = [passage for passage in evidence if "metres" in passage.text]
        return Judgement("contradicted", f"{claim.setting.text}: no.", evidence=height, at=Span(11, 15))

    text = "# Size\n\nThe dam is tiny."
    (finding,) = corrigo.facts([DAM], judges=[judge], max_repairs=0).run(text).final.findings
    assert (finding.message, finding.at.of(text)) == ("Size: no.", "tiny")
    assert [quote.text for quote in finding.evidence] == ["It is 90 metres tall."]


def test_a_judge_offers_its_own_words_for_review_and_shows_its_working(no_model):
    judgement = Judgement("contradicted", "Too old.", at=Span(11, 13), instead="65", working="2026 - 1961 = 65")
    judge = ScriptedJudge({"75": judgement})
    run = corrigo.facts([DAM], judges=[judge]).run("The dam is 75 years old.")
    (finding,) = run.final.findings
    assert (run.value, finding.message) == (run.original, "Too old. 2026 - 1961 = 65")
    assert (finding.fix.safety, [edit.new for edit in finding.fix.edits]) == ("review", ["65"])


def test_a_judge_warns_with_evidence_from_anywhere(no_model):
    far = Text("# Lisk\n\n" + "Barges carry grain to many towns along the canal. " * 40 + "Its lock leaks.", "canal.md")

    def judge(claim, evidence):
        lock = evidence.sources.passages[-1]
        return Judgement("supported", cautions=[Caution("leak", "See the lock.", evidence=[lock], at=Span(4, 7))])

    run = corrigo.facts([DAM, far], judges=[judge]).run("The dam opened in 1961.")
    (finding,) = run.final.findings
    assert (run.status, finding.rule, finding.severity, finding.at) == ("passed", "leak", "warning", Span(4, 7))
    assert [quote.text for quote in finding.evidence] == ["Its lock leaks."]


def test_a_retriever_takes_the_place_of_the_search_by_words():
    def only_the_height(claim, passages):
        return [passage for passage in passages if "tall" in passage.text]

    text = "The dam is 90 metres tall. Ines Okafor led its design."
    claims = corrigo.facts([DAM], retriever=only_the_height, max_repairs=0).run(text).final.claims
    assert [claim.verdict == "supported" for claim in claims] == [True, False]


def test_a_retriever_that_finds_nothing_backs_nothing(no_model):
    run = corrigo.facts([DAM], retriever=lambda claim, passages: []).run("The Harlow Dam opened in 1961.")
    assert (run.status, run.final.claims[0].verdict, run.value) == ("failed", "unsubstantiated", run.original)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"judges": ["strict"]}, "no function"),
        ({"retriever": "bm25"}, "no function"),
        ({"judges": [lambda claim, evidence: True]}, "Return a Judgement"),
        ({"judges": [lambda claim, evidence: Judgement("true")]}, "Pass one of"),
        ({"judges": [lambda claim, evidence: Judgement("contradicted", risk=0.1)]}, "does not go with"),
        ({"retriever": lambda claim, passages: ["It opened in 1961."]}, "passages that it was given"),
    ],
)
def test_a_mistake_is_named(options, message):
    with pytest.raises(UsageError, match=message):
        corrigo.facts([DAM], **options).run("The dam opened in 1961.")
