"""What `comprehensive` asks of the large model. The first test runs the real one."""

import numpy as np
import pytest

import corrigo
from corrigo.core.errors import ModelError
from corrigo.jobs.facts import large
from corrigo.jobs.facts.judges.protocol import Assessment
from corrigo.jobs.facts.judges.verifier import Verifier

SOURCES = ["Ines Okafor led the design of the dam. Nobody was hurt while it was built."]


def unsure_of_everything(monkeypatch):
    monkeypatch.setattr(Verifier, "_read", lambda self, pair: Assessment(0.48, 0.5, [0.1] * len(pair.words)))


def verdicts(text, quality):
    return [claim.verdict for claim in corrigo.facts(SOURCES, quality=quality, max_repairs=0).run(text).final.claims]


def test_it_settles_what_the_verifier_is_unsure_of(monkeypatch):
    unsure_of_everything(monkeypatch)
    text = "The dam was built without injuries. Many workers were hurt while the dam was built."
    assert verdicts(text, "standard") == ["supported", "supported"]
    assert verdicts(text, "comprehensive") == ["supported", "contradicted"]


@pytest.mark.parametrize(("backs_the_draft", "safety"), [(False, "safe"), (True, "review")])
def test_an_edit_is_safe_only_if_it_agrees(backs_the_draft, safety, monkeypatch):
    def read(self, look):
        return np.array([1, 0, 0] if backs_the_draft or "Okafor" in look.claim.text else [0, 0, 1], np.float32)

    monkeypatch.setattr(large, "converted", lambda name: None)
    monkeypatch.setattr(large.LargeModel, "_read", read)
    run = corrigo.facts(SOURCES, quality="comprehensive", max_repairs=0).run("Paul Reyes led the design of the dam.")
    assert run.final.findings[0].fix.safety == safety


def test_without_it_the_check_goes_on_and_says_so(monkeypatch):
    def refuse(name):
        raise ModelError("Could not download it.")

    unsure_of_everything(monkeypatch)
    monkeypatch.setattr(large, "converted", refuse)
    run = corrigo.facts(SOURCES, quality="comprehensive").run("The dam was built without injuries.")
    assert run.status == "passed"
    assert "no-large-model" in [finding.rule for finding in run.final.findings]
