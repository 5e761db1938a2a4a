"""Free text in an answer, such as a summary, goes through the fact check."""

from corrigo.core.errors import UsageError
from corrigo.core.records import Claim, Span
from corrigo.documents.source import Text
from corrigo.jobs.contract.grounding.fields import Entry
from corrigo.jobs.contract.grounding.index import InputIndex
from corrigo.jobs.contract.grounding.lookup import Lookup
from corrigo.jobs.facts import FactCheck
from corrigo.jobs.structured import shown

_SURE = 0.9
"""A summary is freer than a report, so only a claim that is contradicted with at least this risk is an error."""


async def check_prose(entry: Entry, index: InputIndex) -> Lookup:
    # The input may be private, and is not asked about again, so nothing of it is cached.
    try:
        check = index.kept("fact check", lambda: FactCheck([Text(index.text, "input")], cache=False, max_repairs=0))
        report = await check(entry.value)
    except UsageError as error:
        return Lookup(unchecked=f"The fact check could not read it. {error}")
    faulted = [
        finding.at for finding in report.findings if finding.severity == "error" and isinstance(finding.at, Span)
    ]
    faults = [claim for claim in report.claims if any(map(claim.at.overlaps, faulted))]
    if entry.field.is_opinion:
        faults = [claim for claim in faults if claim.verdict == "contradicted"]

    def places(claims: list[Claim]) -> list[Span]:
        quotes = [quote for claim in claims for quote in claim.evidence[:1]]
        return [Span(one.start, one.end) for one in quotes if index.text[one.start : one.end] == one.text]

    if faults:
        worst = max(faults, key=lambda claim: (claim.verdict == "contradicted", claim.risk or 0))
        if worst.verdict != "contradicted":
            return Lookup(doubt=f"the input does not back {shown(worst.text, 200)}", see=places([worst]))
        message = f"the input contradicts {shown(worst.text, 200)}"
        is_sure = (worst.risk or 0) >= _SURE and not entry.field.is_opinion
        return Lookup(fault=message, see=places([worst])) if is_sure else Lookup(doubt=message, see=places([worst]))
    if report.claims and not report.skipped and all(claim.verdict == "supported" for claim in report.claims):
        return Lookup(places([*report.claims]), confirmed=True)
    return Lookup(unchecked="The fact check could not judge all of it.")
