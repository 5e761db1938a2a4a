import re
from dataclasses import replace

import pytest

from corrigo import Choice, Decision, Text, chain, enhance, enhance_report
from corrigo.testing import ScriptedJudge

POLICY = "You can return most items by post. Gift cards cannot be returned. Refunds go to your card, and they are free."


def editor(edit=lambda text: text, order=None):
    def model(prompt):
        text = re.search(r"<text>\n(.*)\n</text>", prompt, re.DOTALL)
        return edit(text[1]) if text else {"order": order}

    return model


@pytest.mark.parametrize(
    ("old", "new", "is_kept"),
    [
        (" Gift cards cannot be returned.", "", False),
        ("cannot", "can", False),
        (", and they are free", "", False),
        ("Gift cards cannot be returned", "You cannot return gift cards", True),
        (", and they are free", " at no charge", True),
    ],
)
def test_an_edit_must_keep_every_claim(old, new, is_kept):
    edited = POLICY.replace(old, new)
    run = enhance_report(POLICY, model=editor(lambda text: edited), supervision=False, fact_check=False)
    assert run.value == (edited if is_kept else POLICY)
    assert any("Missing or changed" in finding.message for finding in run.final.findings) != is_kept


USE, ABOUT = "## Use\n\nTurn the dial.\n\n### Care\n\nKeep it dry.", "## About\n\nIt is a lamp [1]."
REFERENCES = "## References\n\n[1] Lamp manual, lamp.md\n"
GUIDE, MOVED = (f"# Lamp\n\n{one}\n\n{other}\n\n{REFERENCES}" for one, other in ((USE, ABOUT), (ABOUT, USE)))


def reordering(order=(2, 1), **options):
    sources = [Text("It is a lamp. Turn the dial. Keep it dry.", "lamp.md")]
    return enhance(sources, model=editor(order=order), supervision=False, judges=[ScriptedJudge()], **options)


@pytest.mark.parametrize("fact_check", [True, False])
def test_a_move_is_offered_for_review_and_a_person_can_take_it(fact_check):
    *earlier, last = reordering(fact_check=fact_check).stages
    loop = chain(*earlier, replace(last, approve=True))
    run = loop.run(GUIDE)
    [finding] = [finding for finding in run.final.findings if finding.rule == "section-order"]
    assert (run.value, finding.fix.safety) == (GUIDE, "review")
    assert loop.decide(run, Decision(True, choices=[Choice(1, "accept")])).value == MOVED


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_apply_all_moves_sections_with_their_subsections(newline):
    run = reordering(apply="all").run(GUIDE.replace("\n", newline))
    assert run.value == MOVED.replace("\n", newline) and not run.final.findings


@pytest.mark.parametrize(
    ("text", "order"), [(GUIDE, [2, 2]), (GUIDE, [1, 2]), (GUIDE.replace("## Use", "## 1. Use"), [2, 1])]
)
def test_sections_stay_if_they_are_numbered_or_the_reply_is_no_new_order(text, order):
    assert reordering(order, apply="all").run(text).value == text
