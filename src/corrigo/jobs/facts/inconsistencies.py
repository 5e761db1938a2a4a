"""Different values for the same thing in two places of the draft."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice

from corrigo.core.records import Evidence, Finding, Report, Span
from corrigo.documents.statements import Statement
from corrigo.jobs.facts import stance
from corrigo.jobs.facts.outline import EDITION, is_a_heading, unnumbered
from corrigo.jobs.facts.surroundings import in_claim, is_in_a_name
from corrigo.sources.index import Index
from corrigo.values import Date, Quantity, Value, find_values, rivals
from corrigo.values.names import find_names
from corrigo.values.words import terms

_MOST_PAIRS = 50
_PAST = frozenset({"was", "were", "had"})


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
