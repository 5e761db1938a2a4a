"""One draft's citations on their way through a check."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from corrigo.core.records import Claim, Finding, Report, Skipped, Span
from corrigo.documents.statements import Statement
from corrigo.jobs.references import rules
from corrigo.jobs.references.bibliography import Pointer
from corrigo.jobs.references.grounds import Grounds
from corrigo.jobs.references.tidying import tidy
from corrigo.jobs.references.works import Work
from corrigo.sources.index import Scope

if TYPE_CHECKING:
    from corrigo.jobs.references.lookups import Answer
    from corrigo.sources.web.search import Search


class Audit:
    def __init__(
        self,
        grounds: Grounds,
        statements: Sequence[Statement],
        answers: Mapping[Work, "Answer"],
        faults: Sequence[Finding],
        searches: Sequence["Search"],
    ) -> None:
        """`answers` and `faults` are what the look-ups brought. `searches` are where open claims may be looked up."""
        self.grounds, self._book, self._statements = grounds, grounds.book, statements
        self._answers, self._faults, self.searches = answers, faults, searches

    def scope(self, statement: Statement) -> Scope | str:
        """What a claim is checked against first, or why there is nothing."""
        ground = self.grounds.of(statement)
        return ground.given or ground.fetched or self.grounds.own or self.grounds.fetched or ground.gap

    def has_all_cited(self, statement: Statement) -> bool:
        ground = self.grounds.of(statement)
        return bool(ground.given or ground.fetched) and not ground.gap

    def complete(self, report: Report) -> Report:
        """Add what concerns the citations themselves to the report on the claims."""
        book = self._book
        if not book.pointers and not book.works:
            return report
        findings = [*report.findings, *rules.dangling_citation(book), *rules.unused_reference(book), *self._faults]
        if self.grounds.own:
            findings += rules.unknown_source(book, self.unknown(), loose=self.grounds.untied)
        findings.sort(key=lambda finding: finding.at.start if isinstance(finding.at, Span) else len(book.draft))
        return replace(
            report,
            findings=tidy(book, findings),
            skipped=[*dict.fromkeys([*report.skipped, *self._unanswered()])],
            details={**report.details, **self._coverage(report.claims)},
        )

    def unknown(self) -> list[Work]:
        """The works that are neither among the sources nor settled by a look-up."""
        settled = {work for work, answer in self._answers.items() if answer.state != "unknown"}
        return [work for work in self._book.works if not work.sources and work not in settled]

    def _unanswered(self) -> Iterator[Skipped]:
        failed = {work.identity: (work, answer) for work, answer in self._answers.items() if _is_open(answer)}
        if failed:
            names, (_, first) = rules.name_some([work.name for work, _ in failed.values()]), next(iter(failed.values()))
            count, which = f"{len(failed):,} references", "For the first, "
            if len(failed) == 1:
                count, which = "1 reference", "The reason: "
            yield Skipped("unchecked-references", f"{count} could not be checked: {names}. {which}{first.why}.")

    def _coverage(self, claims: Sequence[Claim]) -> dict[str, Any]:
        judged = {claim.at for claim in claims if claim.verdict != "unchecked"}
        compared = {citation.at for one in self._statements if one.at in judged for citation in one.citations}

        def state(pointer: Pointer) -> str:
            if not (work := pointer.work):
                return "checked" if pointer.dangles else "not_understood"
            has_text = work.sources or self.grounds.place(work) is not None
            # With no claims to judge, a citation is checked once its work is.
            known = has_text and (pointer.citation.at in compared or not self._statements)
            answer = self._answers.get(work)
            settled = answer and (answer.state == "missing" or not (self._statements or _is_open(answer)))
            return "checked" if known or settled else "unchecked"

        states = Counter(map(state, self._book.pointers))
        citations = {"seen": states.total(), **{key: states[key] for key in ("checked", "unchecked", "not_understood")}}
        works = {work.identity: work for work in self._book.works}
        answers = Counter(
            "unchecked" if _is_open(a) else a.state for w in works.values() if (a := self._answers.get(w))
        )
        references = {
            "listed": sum(len(listing.works) for listing in self._book.lists),
            "distinct": len(works),
            "among_sources": sum(bool(work.sources) for work in works.values()),
            **({key: answers[key] for key in ("found", "missing", "unchecked")} if self._answers else {}),
        }
        lines = [_line("citations", citations), _line("references", references)]
        return {"citations": citations, "references": references, "summary": [line for line in lines if line]}


def _is_open(answer: "Answer") -> bool:
    return answer.state != "missing" and bool(answer.why)


def _line(what: str, counts: Mapping[str, int]) -> str:
    parts = [f"{count:,} {key.replace('_', ' ')}" for key, count in counts.items() if count]
    return f"{what}: {', '.join(parts)}" if parts else ""
