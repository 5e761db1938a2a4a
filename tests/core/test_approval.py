import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corrigo import Edit, Finding, Fix, Loop, Report, Run, RunFailed, Skipped, Span, UsageError, chain
from corrigo.core.journal import AlreadyDecided
from corrigo.core.records import Choice, Decision

SWAPS = {"TBD": ("May", "safe"), "soon": ("TBD at noon", "safe"), "maybe ": ("", "review")}


def vague(draft):
    for match in re.finditer("|".join(SWAPS), draft):
        at, (new, safety) = Span(*match.span()), SWAPS[match[0]]
        other = [Fix([Edit(at, match[0], "surely ")])] if safety == "review" else []
        yield Finding("vague", match[0], at=at, fix=Fix([Edit(at, match[0], new)], safety), alternatives=other)


LOOP = Loop([lambda draft: list(vague(draft))], approve=True, to_typed=str.split)
TEXT = "Due soon, maybe late, or TBD."


def approve(run, *choices, loop=LOOP):
    return loop.decide(run, Decision(True, choices=[Choice(*choice) for choice in choices], by="me"))


@pytest.mark.parametrize(("text", "outcome"), [("Fine.", "passed"), ("maybe so", "failed")])
def test_a_run_waits_whatever_its_outcome(text, outcome):
    run = LOOP.run(text)
    assert (run.status, run.review.outcome) == ("waiting", outcome)
    with pytest.raises(RunFailed):
        run.unwrap()
    approved = approve(Run.from_dict(run.to_dict()))
    assert (approved.status, len(approved.rounds), approved.review.decision.by) == (outcome, 1, "me")
    rejected = LOOP.decide(run, Decision(False, note="No."))
    assert (rejected.status, rejected.reason, rejected.review.decision.note) == ("failed", "rejected", "No.")
    with pytest.raises(AlreadyDecided, match="approved by me"):
        approve(approved)


def test_edits_of_several_rounds_are_one_proposal():
    run = LOOP.run(TEXT)
    assert [(edit.old, edit.new, edit.applied, len(edit.findings)) for edit in run.review.edits] == [
        ("soon", "May at noon", True, 2),
        ("maybe ", "", False, 1),
        ("maybe ", "surely ", False, 1),
        ("TBD", "May", True, 1),
    ]
    assert all(edit.at.of(run.value) == edit.present for edit in run.review.edits)


def test_each_edit_is_accepted_rejected_or_reworded_and_the_result_is_checked():
    run = LOOP.run(TEXT)
    good = approve(run, (1, "reword", "in June"), (2, "accept"))
    assert (good.unwrap(), len(good.rounds)) == (["Due", "in", "June,", "late,", "or", "May."], 4)
    bad = approve(run, (3, "accept"), (4, "reject"))
    assert (bad.status, bad.reason, bad.value) == ("failed", "exhausted", "Due May at noon, surely late, or TBD.")
    assert Run.from_dict(bad.to_dict()).review.decision.choices == [Choice(3, "accept"), Choice(4, "reject")]


@pytest.mark.parametrize(
    ("choices", "complaint"),
    [
        ([(2, "accept"), (3, "accept")], "same words"),
        ([(1, "accept"), (1, "reject")], "two choices"),
        ([(1, "reword")], "unclear"),
        ([(1, "reject", "text")], "unclear"),
        ([(0, "accept")], "no edit 0"),
    ],
)
def test_unclear_choices_are_refused(choices, complaint):
    with pytest.raises(UsageError, match=complaint):
        approve(LOOP.run(TEXT), *choices)


def test_two_offers_for_one_fault_exclude_each_other_even_apart():
    fixes = [Fix([Edit(Span(0, 5), "Tall.", "")]), Fix([Edit(Span(5, 5), "", " (unverified)")])]
    loop = Loop([lambda draft: [Finding("vague", "No.", fix=fixes[0], alternatives=fixes[1:])]], approve=True)
    with pytest.raises(UsageError, match="same words"):
        approve(loop.run("Tall."), (1, "accept"), (2, "accept"), loop=loop)


def test_a_person_cannot_pass_what_was_not_checked():
    skipping = Loop([lambda draft: Report(skipped=[Skipped("no-judge", "Down.")])])
    for loop, reason in ((chain(skipping, LOOP), "no-judge"), (chain(LOOP, skipping), "stages-left")):
        run = approve(loop.run("maybe so"), (1, "accept"), loop=loop)
        assert (run.status, run.reason, run.value) == ("unchecked", reason, "so")


TEXTS = st.text("ab .\n", max_size=25)


@given(TEXTS, st.data())
def test_rejecting_every_edit_gives_the_original_back(text, data):
    steps = data.draw(st.lists(TEXTS | st.lists(st.tuples(st.integers(0, 25), st.integers(0, 4), TEXTS)), max_size=3))

    def repair(draft, findings, history):
        if isinstance(step := steps[len(history) - 1], str):
            return step
        spans = [(Span(start, start + size), new[:4]) for start, size, new in step]
        return [Fix([Edit(at, at.of(draft), new)], "safe") for at, new in spans]

    loop = Loop([lambda draft: [Finding("never", "No.")]], repair=repair, max_repairs=len(steps), approve=True)
    run = loop.run(text)
    assert approve(run, *((edit.number, "reject") for edit in run.review.edits), loop=loop).value == text
