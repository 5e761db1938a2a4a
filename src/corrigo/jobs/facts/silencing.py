"""Turns the findings that the author has set aside into notes."""

from collections.abc import Sequence

from corrigo.core.records import Finding, Span
from corrigo.documents.silencing import Silencer


def silence(findings: Sequence[Finding], silencers: Sequence[Silencer]) -> list[Finding]:
    """Each comment takes one finding, the gravest. It stays on record, without its fixes."""
    result = list(findings)
    for silencer in silencers:
        own = [number for number, finding in enumerate(result) if _covers(silencer, finding)]
        if not own:
            why = "This comment silences nothing. Remove it, or check its place and its rule."
            result.append(Finding("unused-ignore", why, severity="note", at=silencer.at))
            continue
        number = min(own, key=lambda number: result[number].severity != "error")
        finding, why = result[number], f" ({silencer.why})" if silencer.why else ""
        message = f"A comment silences {finding.rule}{why}: {finding.message}"
        result[number] = Finding("silenced-finding", message, severity="note", at=finding.at, evidence=finding.evidence)
    return result


def _covers(silencer: Silencer, finding: Finding) -> bool:
    named = not silencer.rules or finding.rule in silencer.rules
    return (
        named and finding.severity != "note" and isinstance(finding.at, Span) and finding.at.overlaps(silencer.target)
    )
