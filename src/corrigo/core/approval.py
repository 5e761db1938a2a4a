"""A person's decision on a waiting run.

A waiting run is a finished record, so that any process can decide on it from the record alone.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from corrigo.core import decide, tracing
from corrigo.core.config import PipelineConfig
from corrigo.core.context import Event, RunContext, entered
from corrigo.core.decide import Outcome
from corrigo.core.edits import spliced
from corrigo.core.errors import Halt, UsageError
from corrigo.core.journal import AlreadyDecided, RunStore
from corrigo.core.records import Choice, Decision, Edit, Fix, Proposal, Review, Run, Start, now
from corrigo.core.steps import examine
from corrigo.core.trail import Trail
from corrigo.core.waiting import call


async def decide_stored(
    build: Callable[[Start], PipelineConfig],
    id: str,
    decision: Decision,
    store: RunStore,
    on_event: Callable[[Event], None] | None = None,
) -> Run:
    """Of several decisions at once, each may check its text, and the store takes one."""
    stored = await call(store.load, id)
    if not stored.run:
        raise UsageError(f"Run {stored.id} has not ended, so there is nothing to decide. Resume it first.")
    start = stored.start
    run = await apply(stored.run, decision, lambda: build(start), start.background if start else {}, on_event)
    await call(store.settle, run, start if decision.approved and start.write else None)
    return run


async def apply(
    run: Run,
    decision: Decision,
    build: Callable[[], PipelineConfig],
    background: Mapping[str, str],
    on_event: Callable[[Event], None] | None = None,
) -> Run:
    """The run once decided. The loop is built only if the person changed the text, to check it again."""
    if run.status != "waiting" or not run.review:
        raise AlreadyDecided(run.id, run.review.decision if run.review else None)
    review = replace(run.review, decision=replace(decision, at=now()))
    run = _reviewed(run)
    if not decision.approved:
        if decision.choices:
            raise UsageError(
                "A rejection takes no choices of edits. Approve the run, and reject the edits you dislike."
            )
        return replace(run, status="failed", reason="rejected", message="A person rejected the run.", review=review)
    if not (edits := chosen_edits(review, decision)):
        return replace(run, status=review.outcome, review=review)
    with tracing.span(f"corrigo.decision {run.job}", {"corrigo.run.id": run.id}):
        context = RunContext(run.original, run.original, background=background, usage=replace(run.usage))
        context.on_event, context.origin = on_event, run.origin
        trail = Trail(await call(build), context, run.name, run.id, run.created or now())
        checked = await _check_again(trail, run, review, edits)
    return replace(_reviewed(checked), review=replace(review, stages=[len(stage) for stage in trail.rounds]))


def _reviewed(run: Run) -> Run:
    return replace(run, unreviewed_edits=0, message=None) if run.unreviewed_edits else run


def chosen_edits(review: Review, decision: Decision) -> list[Edit]:
    """What a decision changes in the final draft. Unless it says otherwise, applied edits stay and offers do not."""
    proposals = {proposal.number: proposal for proposal in review.edits}
    for number, times in Counter(choice.edit for choice in decision.choices).items():
        if number not in proposals:
            raise UsageError(f"The run has no edit {number}. It has {len(proposals)}, numbered from 1.")
        if times > 1:
            raise UsageError(f"Edit {number} has two choices. Give each edit one.")
    texts = {choice.edit: _text(proposals[choice.edit], choice) for choice in decision.choices}
    changed = [proposals[number] for number in sorted(texts) if texts[number] != proposals[number].present]
    for one, other in _rivals(changed):
        if one.excludes(other):
            raise UsageError(f"Edits {one.number} and {other.number} change the same words. Choose one of them.")
    return [Edit(proposal.at, proposal.present, texts[proposal.number]) for proposal in changed]


def _rivals(proposals: Sequence[Proposal]) -> Iterator[tuple[Proposal, Proposal]]:
    """If any two exclude each other, so do two neighbours in the text, or two offers for one fault."""
    yield from pairwise(proposals)
    yield from pairwise(sorted((each for each in proposals if not each.applied), key=lambda each: repr(each.findings)))


def _text(proposal: Proposal, choice: Choice) -> str:
    texts = {"accept": proposal.new, "reject": proposal.old, "reword": choice.text}
    if not isinstance(text := texts.get(choice.action), str) or (choice.text is not None and text is not choice.text):
        raise UsageError(
            f"The choice for edit {choice.edit} is unclear. Accept it, reject it, or reword it with a text."
        )
    return _spaced_like(proposal.old, text) if choice.action == "reword" and text and not proposal.new else text


def _spaced_like(removed: str, text: str) -> str:
    """A removal takes the space beside a sentence with it. Words that take the sentence's place need that space."""
    before, _, after = removed.partition(removed.strip()) if removed.strip() else ("", "", "")
    return f"{'' if text[0].isspace() else before}{text}{'' if text[-1].isspace() else after}"


async def _check_again(trail: Trail, run: Run, review: Review, edits: list[Edit]) -> Run:
    assert run.final
    # A stage that stopped before its first check has no round, and the draft is that of the stage before it.
    stages = [rounds for rounds in review.stages if rounds]
    trail.restore(run.rounds, stages, [])
    for loop, rounds in zip(trail.pipeline.stages, trail.rounds[:-1], strict=False):
        trail.outcomes.append(decide.judge(loop, decide.best_of(rounds)))
    fixes = [Fix([edit], "review", "Chosen by a person") for edit in edits]
    try:
        with entered(trail.context):
            round_ = await examine(trail, spliced(run.final.draft, edits), fixes)
    except Halt as halt:
        raise UsageError(f"The edited text could not be checked, so the run is still waiting. {halt}") from halt
    # A person's draft stands even if it is worse, and nothing repairs it behind their back.
    trail.rounds[-1].append(round_)
    outcome = decide.judge(trail.loop, round_)
    if outcome.status == "failed" and not outcome.reason:
        outcome = outcome.stopped("exhausted", "No repair follows a person's decision.")
    if trail.end_stage(outcome):
        trail.end_stage(Outcome("unchecked", "stages-left", "The run had stopped early, so later stages did not run."))
    return trail.to_run()
