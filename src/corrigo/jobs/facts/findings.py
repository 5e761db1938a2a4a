"""A judgement as it goes on record: the claim with its verdict and reasons, and a finding with its fixes."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from corrigo.core.edits import cover
from corrigo.core.records import Claim, Edit, Finding, Fix, Severity, Span, Verdict
from corrigo.jobs.facts.correct import Correction
from corrigo.jobs.facts.mentions import Mention
from corrigo.jobs.facts.presets import DOUBT
from corrigo.jobs.facts.queries import SOFTENER, Asked
from corrigo.jobs.facts.trims import trim
from corrigo.jobs.facts.verifier import Judgement
from corrigo.values.spelling import Change
from corrigo.values.words import terms

_QUOTED = 4
_BLAMED = 0.4
_PLAIN_RIVAL = 0.5


def unchecked(asked: Asked, why: str) -> Claim:
    return Claim(asked.statement.text, asked.statement.at, "unchecked", None, why)


def record(
    asked: Asked, judgement: Judgement, threshold: float, correction: Correction | None = None
) -> tuple[Claim, Finding | None]:
    """`threshold` is the risk from which the claim is an error."""
    verdict = _verdict(judgement, threshold, correction)
    first = [swap.passage for swap in correction.swaps] if correction else []
    evidence = [*map(judgement.selection.index.quote, _telling(judgement, first))]
    reasoning = _reasoning(judgement, verdict, correction)
    claim = Claim(asked.statement.text, asked.statement.at, verdict, round(judgement.risk, 4), reasoning, evidence)
    if judgement.risk < min(DOUBT, threshold):
        return claim, None
    fault = cover(swap.at for swap in correction.swaps) if correction else _fault(judgement)
    severity: Severity = "warning"
    if judgement.risk < threshold:
        rule, message = "doubtful-claim", "The evidence does not plainly back this."
    elif asked.softened and verdict != "contradicted":
        rule, message = "softened-claim", f"This is marked as unverified. {reasoning}"
    else:
        rule, severity, message = f"{verdict}-claim", "error", reasoning
    fixes = [fix for fix in _fixes(asked, judgement, verdict, correction) if fix.edits]
    whole = fault.end - fault.start > 0.7 * len(asked.query.text) and not correction
    at = asked.statement.at if whole else asked.statement.prose.span(fault.start, fault.end)
    finding = Finding(
        rule,
        message,
        severity=severity,
        at=at if at.start < at.end else asked.statement.at,
        evidence=evidence,
        fix=next(iter(fixes), None),
        alternatives=fixes[1:],
    )
    return claim, finding


def _verdict(judgement: Judgement, threshold: float, correction: Correction | None) -> Verdict:
    if judgement.risk < min(0.5, threshold):
        return "supported"
    says_otherwise = judgement.assessment.contradiction >= 0.5 or (correction and correction.safe)
    return "contradicted" if says_otherwise else "unsubstantiated"


def _telling(judgement: Judgement, first: Sequence[int]) -> list[int]:
    """The passages worth quoting: the model reads some only to fill its budget."""
    return list(dict.fromkeys([*first, *judgement.selection.telling]))[:_QUOTED]


def _reasoning(judgement: Judgement, verdict: Verdict, correction: Correction | None) -> str:
    if verdict == "supported":
        return "The evidence backs it." if judgement.risk < DOUBT else "The evidence seems to back it, but not plainly."
    if why := _particulars(judgement, correction, contradicted=verdict == "contradicted"):
        return why
    return "The source says otherwise." if verdict == "contradicted" else "No passage was found that says this."


def _particulars(judgement: Judgement, correction: Correction | None, *, contradicted: bool) -> str:
    text = judgement.query.text
    swaps = sorted(correction.swaps, key=lambda swap: swap.at) if correction else []
    if swaps and all(swap.given for swap in swaps):
        return f"The source gives {_listed(f'{s.given}, not {s.at.of(text)}' for s in swaps)}."
    wrong = [mention for mention in judgement.case.mentions if _is_wrong(mention, judgement)]
    if contradicted and (rivalled := [m for m in wrong if m.value and m.rivalry >= _PLAIN_RIVAL]):
        return f"The source gives {_listed(f'{m.rivals[0].text}, not {m.at.of(text)}' for m in rivalled)}."
    if contradicted:
        return ""
    missing = [mention.at for mention in wrong if not mention.backers] or _missing(judgement)
    quoted = [f'"{at.of(text)}"' for at in missing[:3]]
    return f"The evidence does not back {' or '.join(quoted)}." if quoted else ""


def _is_wrong(mention: Mention, judgement: Judgement) -> bool:
    if mention.value is None:
        query, index = judgement.query, judgement.selection.index
        name = mention.at.of(query.text)
        return not mention.backers and name not in query.heads and not all(map(index.occurs, terms(name)))
    return not mention.figurative and (not mention.backers or mention.rivalry > mention.backing + 0.15)


def _missing(judgement: Judgement) -> list[Span]:
    """The most blamed phrase that the evidence lacks. One word is too little to name: it may have a synonym."""
    case, risks = judgement.case, judgement.assessment.words
    absent = case.signal("not_in_evidence")
    # A word of the evidence in wholly new company, as "design" is in "national design prize", ends no phrase.
    backed = case.signal("term") > np.maximum(absent, case.signal("new_pair_before") * case.signal("new_pair_after"))
    runs = (list(run) for is_backed, run in groupby(range(len(risks)), backed.item) if not is_backed)
    phrases = [own for run in runs if len(own := [i for i in run if absent[i]]) > 1]
    worst = max(phrases, key=lambda own: max(risks[i] for i in own), default=None)
    if case.query.heads or not worst or max(risks[i] for i in worst) < _BLAMED * max(risks):
        return []
    return [_bare(case.query.text, cover(case.words[i] for i in worst))]


def _fault(judgement: Judgement) -> Span:
    """From the first to the last word that takes much of the blame, or the whole claim if none stands out."""
    case, risks = judgement.case, judgement.assessment.words
    # Blame spills over onto little words, and onto words that the evidence has. Those count only if no others do.
    blamed = (np.array(risks) >= _BLAMED * max(risks)) * np.maximum(case.signal("term"), case.signal("negation"))
    new = blamed * np.maximum(case.signal("not_in_evidence"), case.signal("negation_dropped"))
    words = [case.words[i] for i in np.flatnonzero(new if new.any() else blamed).tolist()]
    values = [mention.at for mention in case.mentions if mention.value and _is_wrong(mention, judgement)]
    parts = [*words, *(values or _missing(judgement))]
    return _bare(case.query.text, cover(parts)) if parts else Span(0, len(case.query.text))


def _fixes(asked: Asked, judgement: Judgement, verdict: Verdict, correction: Correction | None) -> list[Fix]:
    """The gentlest first."""
    text, fixes = asked.query.text, []
    if correction:
        changes = sorted(change for swap in correction.swaps for change in swap.changes)
        title = "Use the source's " + ("wording" if correction.swaps[0].kind == "words" else correction.swaps[0].kind)
        fixes.append(Fix(_edits(asked, changes), "safe" if correction.safe else "review", title))
    if cut := trim(text, _fault(judgement)):
        fixes.append(Fix(_edits(asked, [cut]), "review", "Trim the clause"))
    if verdict != "contradicted" and not asked.softened:
        end = len(text.rstrip(".!;:, "))
        fixes.append(Fix(_edits(asked, [(Span(end, end), SOFTENER)]), "review", "Mark it as unverified"))
    if asked.statement.removal:
        fixes.append(Fix([asked.statement.removal], "review", "Remove the claim"))
    return fixes


def _edits(asked: Asked, changes: Sequence[Change]) -> list[Edit]:
    """All of the changes, or none if the draft cannot take one of them."""
    edits = [asked.statement.prose.replace(at.start, at.end, new) for at, new in changes]
    return [edit for group in edits for edit in group] if all(edits) else []


def _listed(items: Iterable[str]) -> str:
    return ", and ".join(items)


def _bare(text: str, at: Span) -> Span:
    """Without the punctuation at its ends."""
    inner = re.search(r"[\w$€£¥].*[\w%]|\w", at.of(text))
    return Span(at.start + inner.start(), at.start + inner.end()) if inner else at
