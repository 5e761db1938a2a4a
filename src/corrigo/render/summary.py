"""How a run ended, in a few lines."""

from collections import Counter
from collections.abc import Iterator
from typing import get_args

from corrigo.core.records import Decision, Finding, Round, Run, SetAside, SetAsideReason, Verdict
from corrigo.render import history
from corrigo.render.style import count

SET_ASIDE: dict[SetAsideReason, tuple[str, str]] = {
    "code": ("code block", "code blocks"),
    "markup": ("piece of markup", "pieces of markup"),
    "reference": ("reference", "references"),
    "reasoning": ("reasoning block", "reasoning blocks"),
    "label": ("label", "labels"),
    "question": ("question", "questions"),
    "courtesy": ("courtesy", "courtesies"),
    "framing": ("framing remark", "framing remarks"),
    "refusal": ("refusal", "refusals"),
    "advice": ("piece of advice", "pieces of advice"),
}
"""What to call one span, and several."""


def tally(run: Run) -> str:
    """The status and what was found, such as "passed, 3 doubtful"."""
    findings = [finding for round_ in history.standing(run) for finding in round_.findings]
    kinds = Counter(_kind(finding) for finding in sorted(findings, key=lambda finding: finding.severity != "error"))
    fixes = sum(1 for _ in history.fixed(run))
    parts = [count(amount, *kind) for kind, amount in kinds.items()]
    checks = [f"checks: {run.review.outcome}"] if run.review and run.status == "waiting" else []
    checks += [f"only through {count(run.unreviewed_edits, 'review edit')}"] if run.unreviewed_edits else []
    return ", ".join([run.status, *checks, *([f"{fixes:,} fixed"] if fixes else []), *parts])


def details(run: Run) -> Iterator[str]:
    rounds = history.standing(run)
    for round_, tries in zip(rounds, history.stages(run), strict=False):
        if round_.score is not None and (len(rounds) > 1 or not round_.claims):
            yield f"{round_.stage}: score {round_.score:.2f} after {count(len(tries), 'check')}"
    if verdicts := Counter(claim.verdict for claim in (run.final.claims if run.final else ())):
        total, checked = verdicts.total(), verdicts.total() - verdicts["unchecked"]
        shares = ", ".join(f"{verdicts[verdict]:,} {verdict}" for verdict in get_args(Verdict) if verdicts[verdict])
        yield f"checked {checked:,} of {count(total, 'claim')}: {shares}"
    if line := set_aside(run):
        yield line
    if run.kept is not None and run.value != run.original:
        # Rounded down, so that no change reads as 100%.
        yield f"kept {int(run.kept * 1000 + 1e-6) / 10:g}% of the words"
    for own in (round_.details.get("summary") for round_ in rounds):
        yield from (line for line in (own if isinstance(own, list | tuple) else [own]) if isinstance(line, str))
    yield from _reasons(run)
    if run.review and run.review.decision:
        yield _decision(run.review.decision)
    if spent := _usage(run):
        yield f"used {spent}"


def set_aside(run: Run) -> str:
    """Such as "set aside: 3 labels, 1 courtesy", or nothing."""
    parts = [count(amount, *SET_ASIDE[reason]) for reason, amount in set_aside_counts(run).items()]
    return f"set aside: {', '.join(parts)}" if parts else ""


def set_aside_counts(run: Run) -> Counter[SetAsideReason]:
    return Counter(one.reason for one in (worded(run.final) if run.final else ()))


def worded(round_: Round) -> list[SetAside]:
    """What was set aside and holds words. Bullets, table rules and numbered markers are on record, and no more."""
    draft = round_.draft if isinstance(round_.draft, str) else ""
    return [one for one in round_.set_aside if any(map(str.isalpha, one.at.of(draft)))]


def _reasons(run: Run) -> Iterator[str]:
    skipped = [skipped.message for round_ in history.standing(run) for skipped in round_.skipped]
    return iter(dict.fromkeys(filter(None, [*skipped, _why_it_stopped(run)])))


def _why_it_stopped(run: Run) -> str | None:
    """The run's own message, unless that would only repeat a finding or a decision that is shown."""
    if run.reason == "rejected":
        return None
    explained = run.final is not None and any(finding.severity != "note" for finding in run.final.findings)
    if run.reason not in ("exhausted", "stalled") or not explained:
        return run.message
    if run.review and run.review.decision:
        return None
    tries = len(history.stages(run)[-1])
    if run.reason == "stalled":
        return f"stalled after {count(tries, 'check')}: no repair that may be applied is left"
    return f"exhausted after {count(tries - 1, 'repair')}" if tries > 1 else None


def _decision(decision: Decision) -> str:
    words = {"accept": "accepted", "reject": "rejected", "reword": "reworded"}
    actions = Counter(words[choice.action] for choice in decision.choices)
    edits = ", ".join(f"{count(amount, 'edit')} {action}" for action, amount in actions.items())
    parts = ["approved" if decision.approved else "rejected", decision.by and f"by {decision.by}", f"at {decision.at}"]
    return (
        " ".join(filter(None, parts))
        + (f" ({edits})" if edits else "")
        + (f": {decision.note}" if decision.note else "")
    )


def _kind(finding: Finding) -> tuple[str, str | None]:
    """What to count a finding as: rules are named for their fault, as in `doubtful-claim` and `skipped-source`."""
    fault, _, subject = finding.rule.rpartition("-")
    if fault == "silenced" or (finding.severity == "warning" and fault and subject == "claim"):
        return fault, fault
    return (f"skipped {subject}" if fault == "skipped" else finding.severity), None


def _usage(run: Run) -> str:
    usage, parts = run.usage, []
    if usage.model_calls:
        tokens = f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"
        parts.append(f"{count(usage.model_calls, 'model call')} ({tokens})")
    if usage.tool_calls:
        parts.append(count(usage.tool_calls, "look-up"))
    return " and ".join(parts)
