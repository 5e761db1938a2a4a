import pytest

import corrigo
from corrigo import Text
from corrigo.documents.silencing import silencers
from corrigo.documents.statements import statements
from corrigo.testing import assert_grounded

DAM = Text("The Harlow Dam opened in 1961. It is 90 metres tall. Ines Okafor led its design.", "dam.md")
IGNORE = "<!-- corrigo-ignore -->"


def targets(draft):
    found = silencers(draft, [statement.at for statement in statements(draft)])
    return [one.target.of(draft).replace(IGNORE, "").strip(" |") for one in found]


@pytest.mark.parametrize(
    ("draft", "expected"),
    [
        (f"It is old. {IGNORE} It is tall.", ["It is old."]),
        (f"It is old. It is tall.[1] {IGNORE}\nIt is wet.", ["It is tall.[1]"]),
        (f"It is old. It is\r\nvery tall. {IGNORE}", ["It is\r\nvery tall."]),
        (f"It is old.\n\n{IGNORE}\nIt is tall. It is wet.", ["It is tall."]),
        (f"- It is old.\n- {IGNORE} It is tall.", ["It is tall."]),
        (f"| Year | Output |\n|---|---|\n| 2023 | 38 GWh {IGNORE} |\n| 2024 | 41 GWh |", ["2023 | 38 GWh"]),
        (f"It is old. Write `{IGNORE}` to silence it.", []),
        (f"```\n{IGNORE}\n```\n\nIt is old.", []),
        (f"It is old.\n\n{IGNORE}\n", [""]),
    ],
)
def test_what_a_comment_is_about(draft, expected):
    assert targets(draft) == expected


def test_a_comment_silences_one_finding_and_keeps_it_on_record():
    draft = "The dam opened in 1971. <!-- corrigo-ignore[contradicted-claim] second opening --> It is 95 metres tall."
    run = corrigo.facts([DAM], silencing=True).run(draft)
    assert (run.status, run.value) == ("passed", draft.replace("95", "90"))
    (note,) = run.final.findings
    assert (note.rule, note.severity, note.fix) == ("silenced-finding", "note", None)
    assert "contradicted-claim (second opening)" in note.message
    assert run.final.claims[0].verdict == "contradicted"


def test_a_comment_for_another_rule_is_reported_as_unused():
    draft = "The dam opened in 1971. <!-- corrigo-ignore[doubtful-claim] -->"
    run = corrigo.facts([DAM], silencing=True, max_repairs=0).run(draft)
    assert (run.status, [f.rule for f in run.final.findings]) == ("failed", ["contradicted-claim", "unused-ignore"])


def test_a_comment_does_not_pass_what_was_not_checked():
    run = corrigo.facts([DAM], silencing=True).run(f"Pato valmistui keväällä vuonna 1971. {IGNORE}")
    assert run.status == "unchecked"


def test_a_model_cannot_excuse_itself_by_default():
    assert corrigo.facts([DAM], max_repairs=0).run(f"The dam opened in 1971. {IGNORE}").status == "failed"


def test_assert_grounded_shows_the_fault_and_its_evidence():
    assert assert_grounded("The dam opened in 1961.", [DAM], question="When did it open?").status == "passed"
    with pytest.raises(AssertionError, match=r"(?s)gives 1961, not 1971.*dam\.md:1: The Harlow Dam opened"):
        assert_grounded("The dam opened in 1971.", [DAM])


@pytest.mark.parametrize(("text", "sources"), [("The dam opened in 1961.", []), ("", [DAM])])
def test_assert_grounded_fails_what_it_could_not_check(text, sources):
    with pytest.raises(AssertionError, match="unchecked"):
        assert_grounded(text, sources)
