import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.chat_servers import ChatServer, Fail
from support.cli import corrigo

from corrigo import Judgement, Text, UsageError
from corrigo.core.errors import ModelError
from corrigo.jobs.enhance import enhance, enhance_report
from corrigo.jobs.enhance.losses import find_losses
from corrigo.models.chat import chat_model
from corrigo.testing import Reply

FACTS = "The Harlow Dam opened in 1961. The Harlow Dam is 90 metres tall. Ines Okafor led the design of the Harlow Dam."
DAM = [Text(FACTS, "dam.md")]
REPORT = "# Harlow Dam\n\nThe Harlow Dam opened in 1971.\n\n## Size\n\nThe Harlow Dam is in fact 90 metres tall.\n"
GAPS = {"gaps": [{"question": "Who designed the Harlow Dam?", "section": 1}]}
RICH = "It cost $4 million [1] and has two gates ([log](https://a.example/x)).\n\n```sh\nls --all\n```\n\nRun `cd`."


def editor(edit=lambda text: text.replace("basically ", "").replace("in fact ", ""), gaps=GAPS, fill=""):
    def model(prompt):
        if "You supervise" in prompt:
            return gaps
        if "<question>" in prompt:
            return fill or "Ines Okafor led the design of the Harlow Dam. Ines Okafor won a Nobel Prize."
        text = re.search(r"<text>\n(.*)\n</text>", prompt, re.DOTALL)
        return edit(text[1]) if text else "Nothing to say."

    return model


def stages(run):
    return list(dict.fromkeys(round_.stage for round_ in run.rounds))


def test_one_record_covers_all_phases():
    run = enhance_report(REPORT, DAM, model=editor())
    assert stages(run) == ["input", "supervision", "structure", "enhance", "polish", "facts"]
    assert (run.status, run.original) == ("passed", REPORT)
    assert run.value == (
        "# Harlow Dam\n\nThe Harlow Dam opened in 1961.\n\n"
        "Ines Okafor led the design of the Harlow Dam [Source: dam.md].\n\n"
        "## Size\n\nThe Harlow Dam is 90 metres tall.\n"
    )


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"quality": "test"}, ["structure", "enhance", "polish", "facts"]),
        ({"editing": False, "fact_check": False}, ["supervision"]),
        ({"supervision": False, "fact_check": False}, ["structure", "enhance", "polish"]),
        ({"supervision": False, "editing": False, "model": None}, ["facts"]),
    ],
)
def test_phases_can_be_switched_off(options, expected):
    run = enhance_report(REPORT, DAM, **{"model": editor()} | options)
    assert stages(run)[1:] == expected
    assert run.status == ("passed" if "facts" in expected else "unchecked")


@pytest.mark.parametrize("fill", ["NO ANSWER", "The Harlow Dam is 90 metres tall.", "Paul Reyes painted it pink."])
def test_a_gap_stays_open_unless_something_new_verifies(fill):
    run = enhance_report(REPORT, DAM, model=editor(fill=fill), editing=False, fact_check=False)
    assert run.value == REPORT and run.final.findings[0].rule == "open-gap"


def test_a_supervisor_that_rambles_is_reported():
    run = enhance_report(REPORT, DAM, model=editor(gaps="Hmm."), editing=False, fact_check=False)
    assert run.value == REPORT and run.final.findings[0].rule == "skipped-supervision"


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        (" [1]", "", "lost-citation"),
        ("[1]", "[1][2]", "new-citation"),
        ("a.example", "b.example", "lost-citation"),
        ("It cost", "<text>It cost", "new-markup"),
        ("Run `cd`.", "Run `cd`. The gates are old. The gates are old.", "repeated-text"),
        ("$4", "$5", "lost-number"),
        ("million", "billion", "lost-number"),
        ("two gates", "gates", "lost-number"),
        ("--all", "-a", "lost-code"),
        ("`cd`", "cd", "lost-code"),
    ],
)
def test_editing_may_not_lose(old, new, rule):
    assert rule in [finding.rule for finding in find_losses(RICH, RICH.replace(old, new))]
    run = enhance_report(RICH, model=editor(lambda text: text.replace(old, new)), quality="test", fact_check=False)
    assert run.value == RICH and run.final.findings[0].rule == "refused-edit"


def test_a_rewording_loses_nothing():
    assert (
        find_losses("1. It has two gates [1][2].\n2. It is 90 m tall.", "It is 90 m tall, with 2 gates [1, 2].") == []
    )


@pytest.mark.parametrize(
    "reply", [Reply("The dam is rather", stop="length"), "I am sorry, I cannot help with that.", "", "{text}\n\n```"]
)
def test_a_reply_that_is_no_edit_changes_nothing(reply):
    text = "The dam is rather tall and very grey."
    model = editor(lambda text: reply.format(text=text) if isinstance(reply, str) else reply)
    assert enhance_report(text, model=model, quality="test", fact_check=False).value == text


def test_a_refused_edit_is_tried_again_with_the_reason():
    def model(prompt):
        return (
            "Here is the text:\n```markdown\nThe dam is fully 90 m tall.\n```"
            if "Missing: 90" in prompt
            else "The dam is tall."
        )

    run = enhance_report("The dam is 90 m tall.\n", model=model, quality="test", fact_check=False)
    assert run.value == "The dam is fully 90 m tall.\n"


def test_what_lies_between_the_parts_is_kept_byte_for_byte():
    text = (
        "---\r\ntitle: very dull\r\n---\r\n\r\nA very short opening line here.\r\n\r\n## A very good part\r\n\r\n"
        "- It is very tall [1].\r\n- It is very old.\r\n\r\n## References\r\n\r\n[1] A very long book, https://a.example\r\n"
    )
    model = editor(lambda text: text.replace("very ", "").replace("\r", ""))
    expected = text.replace("very short", "short").replace("is very", "is")
    assert enhance_report(text, model=model, quality="test", fact_check=False).value == expected


def test_a_spent_budget_halts_the_run():
    run = enhance_report(many(4), model=chat_model(editor(), call_budget=3), quality="test")
    assert (run.reason, run.value.count("basically")) == ("halted", 1)
    assert "3 of 4" in run.message and "budget" in run.message


def many(count):
    return "".join(f"## Part {n}\n\nGate {n} is basically made of steel.\n\n" for n in range(1, count + 1))


def test_a_model_that_fails_midway_costs_no_finished_work():
    def edit(text):
        if "Gate 3" in text:
            raise ModelError("It is down.")
        return text.replace("basically ", "")

    with pytest.raises(ModelError) as stopped:
        enhance_report(many(4), model=editor(edit), quality="test")
    run = stopped.value.run
    assert run.value == many(4).replace("basically ", "").replace("3 is", "3 is basically")
    assert all(part in run.message for part in ("Stopped in structure", "3 of 4", '"Part 3"', "It is down."))


def test_the_command_resumes_without_asking_again(tmp_path):
    (report := tmp_path / "report.md").write_text(many(4))
    with ChatServer(editor(lambda text: Fail(400) if "Gate 3" in text else text.replace("basically ", ""))) as server:
        model = ["--model", "openai:m", "--base-url", server.url]
        stopped = corrigo("enhance", report, "--only", "editing", "--write", *model)
        assert stopped.code == 2 and "+Gate 4 is made of steel." in stopped.out and report.read_text() == many(4)
        server.script = [editor()]
        corrigo("runs", "resume", re.search(r"runs resume (\w+)", stopped.err)[1])
    assert report.read_text() == many(4).replace("basically ", "")
    assert len(server.requests) == 3 * 4 + 1


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dam.md").write_text(FACTS)
    (tmp_path / "report.md").write_text(REPORT)
    return tmp_path


def test_the_command_saves_the_text_and_shows_each_phase(folder):
    with ChatServer(editor()) as server:
        result = corrigo(
            "enhance", "report.md", "-s", ".", "-o", "new.md", "--model", "openai:m", "--base-url", server.url
        )
    assert result.code == 0 and "Okafor" in (folder / "new.md").read_text()
    assert "supervision, attempt 1: Filled 1 of 1 gaps." in result.err
    assert (folder / "report.md").read_text() == REPORT


def test_without_a_model_only_the_fact_check_runs(folder):
    refused = corrigo("enhance", "report.md", "-s", "dam.md")
    assert refused.code == 2 and "--model" in refused.err
    for flags in (["--only", "fact-check"], ["--quality", "test", "--no-editing"]):
        result = corrigo("enhance", "report.md", "-s", "dam.md", *flags)
        assert result.code == 1 and "+The Harlow Dam opened in 1961." in result.out


def test_the_graph_is_drawn_without_a_model():
    drawn = corrigo("enhance", "--mermaid", "--no-supervision").out
    assert '"polish"' in drawn and '"supervision"' not in drawn


@pytest.mark.parametrize(
    "options", [{"quality": "best"}, {"supervision": False, "editing": False, "fact_check": False}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(UsageError):
        enhance(model=editor(), **options)


KEPT = ["[1]", "[2]", "1961", "4.5 km", "-12", "30%", "`run --now`", "\n\n```py\nx = 7\n```\n\n"]
SPOILT = ["", "[3]", "1916", "45 km", "4.5 m", "12", "30", "`run`", "\n\n```py\nx = 8\n```\n\n"]


@settings(max_examples=30)
@given(st.permutations(KEPT), st.dictionaries(st.integers(0, len(KEPT) - 1), st.sampled_from(SPOILT), max_size=2))
def test_editing_loses_no_citation_number_or_code(kept, spoilt):
    def text(pieces, word):
        return "The dam " + "".join(
            f"{word} has {piece} for part {name}, " for name, piece in zip("bcdefhjk", pieces, strict=True)
        )

    before, after = text(kept, "really"), text([spoilt.get(n, piece) for n, piece in enumerate(kept)], "truly")
    # The text is nonsense, so its meaning is left out of it.
    judges = [lambda claim, evidence: Judgement("supported")]
    run = enhance_report(before, model=lambda prompt: after, supervision=False, fact_check=False, judges=judges)
    assert all(piece in run.value for piece in kept)
    assert ("truly" in run.value) == (not spoilt)


@pytest.mark.parametrize(
    ("before", "after", "rule"),
    [
        ("Plant A makes 50 MW. Plant B makes 50 MW.", "Plant A makes 50 MW. Plant B makes power.", "lost-number"),
        ("Let $x+y$ be the load.", "Let $x-y$ be the load.", "lost-code"),
        pytest.param("The dam is 5 m tall.", "The dam is 5 m tall. " * 1000, "changed-length", id="runs-on"),
    ],
)
def test_a_repeated_figure_inline_maths_and_a_reply_that_runs_on(before, after, rule):
    assert [finding.rule for finding in find_losses(before, after)] == [rule]


def test_a_models_farewell_stays_out_of_the_document():
    reply = "The dam is tall and old.\n\nLet me know if you need anything else!"
    run = enhance_report("The dam is really tall and old.", model=lambda _: reply, supervision=False, fact_check=False)
    assert run.value == "The dam is tall and old."
