"""A judgement as it goes on record: the claim with its verdict and reasons, and a finding with its fixes."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from corrigo.core.edits import cover
from corrigo.core.records import Claim, Edit, Finding, Fix, Severity, Span, Verdict
from corrigo.documents.statements import Statement
from corrigo.jobs.facts.claims import SOFTENER
from corrigo.jobs.facts.looks import Look
from corrigo.jobs.facts.mentions import Mention
from corrigo.jobs.facts.presets import DOUBT
from corrigo.jobs.facts.repair.correct import Correction
from corrigo.jobs.facts.repair.trims import trim
from corrigo.jobs.facts.rulings import Ruling
from corrigo.values.spelling import Change
from corrigo.values.words import terms

_QUOTED = 4
_BLAMED = 0.4
_PLAIN_RIVAL = 0.5


def ruling(claim: Statement, look: Look, threshold: float, correction: Correction | None = None) -> Ruling:
    """`threshold` is the risk from which the claim is an error."""
    verdict = _verdict(look, threshold, correction)
    first = [swap.passage for swap in correction.swaps] if correction else []
    evidence = [*map(look.selection.sources.quote, _telling(look, first))]
    reasoning = look.judgement.reasoning or _reasoning(look, verdict, correction)
    record = Claim(claim.text, claim.at, verdict, round(look.risk, 4), reasoning, evidence)
    if look.risk < min(DOUBT, threshold):
        return Ruling(claim, record)
    fault = cover(swap.at for swap in correction.swaps) if correction else _fault(look)
    severity: Severity = "warning"
    if look.risk < threshold:
        rule, message = "doubtful-claim", look.judgement.reasoning or "The evidence does not plainly back this."
    elif claim.softened and verdict != "contradicted":
        rule, message = "softened-claim", f"This is marked as unverified. {reasoning}"
    else:
        rule, severity, message = f"{verdict}-claim", "error", reasoning
    fixes = [fix for fix in _fixes(claim, look, verdict, correction) if fix.edits]
    whole = fault.end - fault.start > 0.7 * len(claim.text) and not correction
    at = claim.at if whole else claim.prose.span(fault.start, fault.end)
    finding = Finding(
        rule,
        message,
        severity=severity,
        at=at if at.start < at.end else claim.at,
        evidence=evidence,
        fix=next(iter(fixes), None),
        alternatives=fixes[1:],
    )
    return Ruling(claim, record, (finding,), corrected=correction is not None)


def _verdict(look: Look, threshold: float, correction: Correction | None) -> Verdict:
    if look.risk < min(0.5, threshold):
        return "supported"
    says_otherwise = look.assessment.contradiction >= 0.5 or (correction and correction.safe)
    return "contradicted" if says_otherwise else "unsubstantiated"


def _telling(look: Look, first: Sequence[int]) -> list[int]:
    """The passages worth quoting: the model reads some only to fill its budget."""
    selection = look.selection
    named = [number for number in selection.chosen if selection.sources.passages[number] in look.judgement.evidence]
    return list(dict.fromkeys([*first, *(named or selection.telling)]))[:_QUOTED]


def _reasoning(look: Look, verdict: Verdict, correction: Correction | None) -> str:
    if verdict == "supported":
        return "The evidence backs it." if look.risk < DOUBT else "The evidence seems to back it, but not plainly."
    if why := _particulars(look, correction, contradicted=verdict == "contradicted"):
        return why
    return "The source says otherwise." if verdict == "contradicted" else "No passage was found that says this."


def _particulars(look: Look, correction: Correction | None, *, contradicted: bool) -> str:
    text = look.claim.text
    swaps = sorted(correction.swaps, key=lambda swap: swap.at) if correction else []
    if swaps and all(swap.given for swap in swaps):
        return f"The source gives {_listed(f'{s.given}, not {s.at.of(text)}' for s in swaps)}."
    wrong = [mention for mention in look.comparison.mentions if _is_wrong(mention, look)]
    if contradicted and (rivalled := [m for m in wrong if m.value and m.rivalry >= _PLAIN_RIVAL]):
        return f"The source gives {_listed(f'{m.rivals[0].text}, not {m.at.of(text)}' for m in rivalled)}."
    if contradicted:
        return ""
    missing = [mention.at for mention in wrong if not mention.backers] or _missing(look)
    quoted = [f'"{at.of(text)}"' for at in missing[:3]]
    return f"The evidence does not back {' or '.join(quoted)}." if quoted else ""


def _is_wrong(mention: Mention, look: Look) -> bool:
    if mention.value is None:
        claim, index = look.claim, look.selection.sources
        name = mention.at.of(claim.text)
        return not mention.backers and name not in claim.heads and not all(map(index.occurs, terms(name)))
    return not mention.figurative and (not mention.backers or mention.rivalry > mention.backing + 0.15)


def _missing(look: Look) -> list[Span]:
    """The most blamed phrase that the evidence lacks. One word is too little to name: it may have a synonym."""
    pair, risks = look.comparison, look.assessment.words
    absent = pair.signal("not_in_evidence")
    # A word of the evidence in wholly new company, as "design" is in "national design prize", ends no phrase.
    backed = pair.signal("term") > np.maximum(absent, pair.signal("new_pair_before") * pair.signal("new_pair_after"))
    runs = (list(run) for is_backed, run in groupby(range(len(risks)), backed.item) if not is_backed)
    phrases = [own for run in runs if len(own := [i for i in run if absent[i]]) > 1]
    worst = max(phrases, key=lambda own: max(risks[i] for i in own), default=None)
    if pair.statement.heads or not worst or max(risks[i] for i in worst) < _BLAMED * max(risks):
        return []
    return [_bare(pair.statement.text, cover(pair.words[i] for i in worst))]


def _fault(look: Look) -> Span:
    """From the first to the last word that takes much of the blame, or the whole claim if none stands out."""
    if not look.judgement.assessment:
        return look.judgement.at or Span(0, len(look.claim.text))
    pair, risks = look.comparison, look.assessment.words
    # Blame spills over onto little words, and onto words that the evidence has. Those count only if no others do.
    blamed = (np.array(risks) >= _BLAMED * max(risks)) * np.maximum(pair.signal("term"), pair.signal("negation"))
    new = blamed * np.maximum(pair.signal("not_in_evidence"), pair.signal("negation_dropped"))
    words = [pair.words[i] for i in np.flatnonzero(new if new.any() else blamed).tolist()]
    values = [mention.at for mention in pair.mentions if mention.value and _is_wrong(mention, look)]
    parts = [*words, *(values or _missing(look))]
    return _bare(pair.statement.text, cover(parts)) if parts else Span(0, len(pair.statement.text))


def _fixes(claim: Statement, look: Look, verdict: Verdict, correction: Correction | None) -> list[Fix]:
    """The gentlest first."""
    text, fixes = claim.text, []
    if correction:
        changes = sorted(change for swap in correction.swaps for change in swap.changes)
        title = "Use the source's " + ("wording" if correction.swaps[0].kind == "words" else correction.swaps[0].kind)
        fixes.append(Fix(_edits(claim, changes), "safe" if correction.safe else "review", title))
    if cut := trim(text, _fault(look)):
        fixes.append(Fix(_edits(claim, [cut]), "review", "Trim the clause"))
    if verdict != "contradicted" and not claim.softened:
        end = len(text.rstrip(".!;:, "))
        fixes.append(Fix(_edits(claim, [(Span(end, end), SOFTENER)]), "review", "Mark it as unverified"))
    if claim.removal:
        fixes.append(Fix([claim.removal], "review", "Remove the claim"))
    return fixes


def _edits(claim: Statement, changes: Sequence[Change]) -> list[Edit]:
    """All of the changes, or none if the draft cannot take one of them."""
    edits = [claim.prose.replace(at.start, at.end, new) for at, new in changes]
    return [edit for group in edits for edit in group] if all(edits) else []


def _listed(items: Iterable[str]) -> str:
    return ", and ".join(items)


def _bare(text: str, at: Span) -> Span:
    """Without the punctuation at its ends."""
    inner = re.search(r"[\w$€£¥].*[\w%]|\w", at.of(text))
    return Span(at.start + inner.start(), at.start + inner.end()) if inner else at
