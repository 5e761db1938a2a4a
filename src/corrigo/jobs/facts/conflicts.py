"""Different values for the same thing: in two sources, or in two places of the draft."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice

from corrigo.core.records import Evidence, Finding, Report, Span
from corrigo.documents.statements import Statement
from corrigo.jobs.facts import stance
from corrigo.jobs.facts.looks import Look
from corrigo.jobs.facts.mentions import Counterpart, Mention
from corrigo.jobs.facts.outline import EDITION, is_a_heading, unnumbered
from corrigo.jobs.facts.repair.safety import answers_the_claim
from corrigo.jobs.facts.surroundings import Surroundings, in_claim, in_passage, is_in_a_name
from corrigo.sources.index import Index
from corrigo.values import Date, Quantity, Time, Value, agrees, find_values, rivals
from corrigo.values.names import find_names
from corrigo.values.words import terms

_LEAST_FIT = 0.45
_SAME_WORDS = 0.75
"""The share of one clause's terms that the other must have, to be about the same thing."""
_MOST_PAIRS = 50
_PAST = frozenset({"was", "were", "had"})


def between_sources(claim: Statement, look: Look) -> list[Finding]:
    """For a claim that one source backs: a warning where another gives a different value for the same thing."""
    index = look.selection.sources
    if len({index.source_of(number) for number in look.selection.candidates}) < 2 or not find_values(claim.text):
        return []
    found = []
    for mention in look.comparison.mentions:
        if mention.value and not mention.figurative and mention.backing >= _LEAST_FIT:
            backer = mention.backers[0]
            if rival := next((one for one in mention.rivals if _disputes(claim, look, mention, one)), None):
                quotes = [index.quote(one.passage) for one in (backer, rival)]
                said = ", and ".join(
                    f"{quote.url or quote.source} gives {one.text}"
                    for quote, one in zip(quotes, (backer, rival), strict=True)
                )
                at = claim.prose.span(mention.at.start, mention.at.end)
                message = f"The sources differ: {said}."
                found.append(Finding("conflicting-sources", message, severity="warning", at=at, evidence=quotes))
    return found


def _disputes(claim: Statement, look: Look, mention: Mention, rival: Counterpart) -> bool:
    index, backer = look.selection.sources, mention.backers[0]
    sources = {index.source_of(one.passage) for one in mention.backers}
    if rival.fit < _LEAST_FIT or index.source_of(rival.passage) in sources:
        return False
    ours, theirs = (in_passage(index, one.passage, one.at) for one in (backer, rival))
    said = in_claim(claim, mention.at)
    names = {term for at in find_names(said.subject) for term in terms(at.of(said.subject))} & ours.terms
    is_another_row = (
        claim.kind == "row" and not set(terms(claim.text.partition(";")[0].rpartition(": ")[2])) <= theirs.terms
    )
    if (
        is_another_row
        or not names <= theirs.terms
        or not _says_the_same(said, theirs)
        or not _says_the_same(theirs, ours)
    ):
        return False
    # Passages for different days or hours are two readings, and not two accounts of one.
    when = [
        [v for v in find_values(side.text) if isinstance(v, Date | Time) and v.at != side.at] for side in (ours, theirs)
    ]
    if all(when) and not all(any(agrees(value, other) for other in when[1]) for value in when[0]):
        return False
    return answers_the_claim(look, mention, rival)


def _says_the_same(one: Surroundings, other: Surroundings) -> bool:
    return len(one.own_terms) > 1 and len(one.own_terms & other.terms) >= _SAME_WORDS * len(one.own_terms)


def within_draft(report: Report, claims: Sequence[Statement], index: Index) -> Report:
    """Adds an error at both places where the draft gives two values for one thing, and no error says so yet."""
    errors = [finding.at for finding in report.findings if finding.severity == "error" and isinstance(finding.at, Span)]
    places: dict[Hashable, list[tuple[int, Value]]] = defaultdict(list)
    for number, claim in enumerate(claims):
        for value, matter in _matters(claim):
            places[matter].append((number, value))
    backing = {
        claim.at: claim.evidence[0] for claim in report.claims if claim.verdict == "supported" and claim.evidence
    }
    found: dict[Span, Finding] = {}
    for group in places.values():
        for (first, one), (second, other) in islice(combinations(group, 2), _MOST_PAIRS):
            pair = claims[first], claims[second]
            differ = first != second and rivals(one, other) and rivals(other, one)
            differ = differ and not _rest_on_two_parts(*(backing.get(claim.at) for claim in pair))
            if differ and _have_one_subject(claims[first : second + 1], index) and not _is_flagged(pair, errors):
                for finding in (_error(pair[0], one, pair[1], other), _error(pair[1], other, pair[0], one)):
                    found.setdefault(_span(finding), finding)
    return replace(report, findings=[*report.findings, *found.values()])


def _matters(claim: Statement) -> Iterator[tuple[Value, Hashable]]:
    """Each value that could have only one right answer, with all the words that say what it is of."""
    # The items of a list, such as the steps of a recipe, often say the same of different things.
    for value in find_values(claim.text) if claim.kind == "sentence" and claim.english else ():
        if isinstance(value, Quantity) and (value.figurative or value.ordinal or value.in_range):
            continue
        around = in_claim(claim, value.at)
        words = [token.at.of(claim.text).lower() for token in around.before]
        # What happened once may have happened again with another amount, unless the sentence says when.
        is_event = any(word in _PAST or word.endswith("ed") for word in words) and not isinstance(value, Date)
        said = around.own_terms | set(terms(around.subject))
        is_plain = len(said) > 1 and not is_in_a_name(claim.text, value) and stance.asserts(claim, value.at)
        if is_plain and not (is_event and not around.period):
            period = tuple((date.year, date.quarter) for date in around.period if date is not value)
            yield value, (frozenset(said), tuple(words[:1]), period, type(value).__name__)


def _have_one_subject(stretch: Sequence[Statement], index: Index) -> bool:
    """Whether the first and the last of these claims speak of the same thing."""
    first, last = stretch[0], stretch[-1]
    names_its_subject = any(at.start or " " in at.of(first.text) for at in find_names(first.text))
    if not names_its_subject:
        # "The company" is another one once a sentence between the two has opened with a name.
        is_changed = any(at.start == 0 for claim in stretch[1:-1] for at in find_names(claim.text))
        return first.section == last.section and not is_changed
    # Under "Basic" and "Pro", or "2023" and "2024", one sentence says two things.
    apart = set(first.setting.headings) ^ set(last.setting.headings)
    return not any(EDITION.search(unnumbered(heading)) or is_a_heading(index, heading) for heading in apart)


def _rest_on_two_parts(one: Evidence | None, other: Evidence | None) -> bool:
    """One source that gives both values, each in its own place, speaks of two things."""
    return bool(one and other and one.source == other.source and (one.start != other.start or one.url != other.url))


def _is_flagged(pair: Sequence[Statement], errors: Sequence[Span]) -> bool:
    return any(claim.at.overlaps(at) for claim in pair for at in errors)


def _error(claim: Statement, value: Value, other: Statement, its: Value) -> Finding:
    draft = other.prose.markup.draft
    line = draft.count("\n", 0, other.at.start) + 1
    message = f"The document gives {value.at.of(claim.text)} here, and {its.at.of(other.text)} on line {line}."
    quote = Evidence("this document", other.at.start, other.at.end, other.at.of(draft), line=line)
    return Finding("inconsistent-claim", message, at=claim.prose.span(value.at.start, value.at.end), evidence=[quote])


def _span(finding: Finding) -> Span:
    assert isinstance(finding.at, Span)
    return finding.at
