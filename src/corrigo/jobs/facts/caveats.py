"""Claims that only quoted mail or a scan backs."""

from corrigo.core.records import Finding
from corrigo.documents.statements import Statement
from corrigo.jobs.facts.looks import Look
from corrigo.values.words import terms

_MESSAGES = {
    "quoted": "Only an earlier message, which a later one quotes, backs this. See whether the later one corrects it.",
    "scanned": "Only a scan backs this, and OCR may have misread it. Compare it with the page.",
}


def weakly_backed(claim: Statement, look: Look) -> list[Finding]:
    """For a supported claim: a warning where all that has one of its values, or most of its words, has a caveat."""
    index, chosen = look.selection.sources, look.selection.chosen
    if not any(index.passages[number].caveat for number in chosen):
        return []
    said = set(terms(claim.text))
    shared = {n: len(said & set(terms(f"{index.passages[n].topic} {index.passages[n].text}"))) for n in chosen}
    values = (mention for mention in look.comparison.mentions if mention.value and not mention.figurative)
    groups = [[backer.passage for backer in mention.backers] for mention in values if mention.backers]
    for numbers in groups or [[number for number in chosen if shared[number] == max(shared.values())]]:
        if all(index.passages[number].caveat for number in numbers):
            message, quote = _MESSAGES[index.passages[numbers[0]].caveat], index.quote(numbers[0])
            return [Finding("doubtful-evidence", message, severity="warning", at=claim.at, evidence=[quote])]
    return []
