"""The check that compares a draft's claims with its sources."""

import logging
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, Any

from corrigo.core import cache, codec, decide
from corrigo.core.context import current
from corrigo.core.errors import CorrigoError, UsageError
from corrigo.core.limits import MB, Limit
from corrigo.core.loop import Loop
from corrigo.core.records import Finding, Report, Round, Skipped, Status
from corrigo.core.waiting import call
from corrigo.documents.silencing import silencers
from corrigo.documents.source import Text
from corrigo.documents.statements import statements
from corrigo.jobs.facts import findings
from corrigo.jobs.facts.options import FactOptions
from corrigo.jobs.facts.presets import error_threshold, preset
from corrigo.jobs.facts.queries import Asked, queries
from corrigo.jobs.facts.section import Examiner
from corrigo.jobs.facts.silencing import silence
from corrigo.jobs.facts.verifier import Verifier
from corrigo.jobs.references import Audit, Auditor
from corrigo.sources.collect import StrPath
from corrigo.sources.library import Library, Omission, Shelf
from corrigo.sources.web.search import Retriever

if TYPE_CHECKING:
    from corrigo.jobs.facts.chat import Consultant
    from corrigo.models.chat import Model

DRAFT_SIZE = Limit(5 * MB, "characters", "Split it into smaller documents.")

log = logging.getLogger("corrigo")


class FactCheck:
    """A check for any `Loop`. `facts()` describes the arguments."""

    def __init__(
        self,
        sources: Iterable[StrPath | Text] = (),
        *,
        quality: str = "standard",
        verifier: StrPath | None = None,
        threshold: float | None = None,
        cache: bool = True,
        exclude: Iterable[StrPath | Text] = (),
        online: bool = False,
        allow_hosts: Iterable[str] = (),
        retrievers: Iterable[Retriever] = (),
        model: "Model | None" = None,
        base_url: str | None = None,
        silencing: bool = False,
        max_repairs: int = 2,
    ) -> None:
        self.options = options = FactOptions(
            sources=sources,
            exclude=exclude,
            max_repairs=max_repairs,
            quality=quality,
            verifier=str(verifier) if verifier else None,
            threshold=threshold,
            cache=cache,
            online=online,
            allow_hosts=allow_hosts,
            model=model if isinstance(model, str) else None,
            base_url=base_url,
            silencing=silencing,
        )
        self._library = Library(options.sources, exclude=options.exclude, cached=cache)
        self._verifier = Verifier(options.verifier, preset(quality), cached=cache)
        self._threshold, self._silencing = threshold, silencing
        self._auditor = Auditor(
            [*options.sources],
            exclude=[*options.exclude],
            online=online,
            allow_hosts=options.allow_hosts,
            retrievers=retrievers,
            paid=quality != "quick",
            cached=cache,
        )
        self._consultant: Consultant | None = None
        if model is not None:
            from corrigo.jobs.facts import chat

            self._consultant = chat.Consultant(model, base_url, max_repairs)

    def local(self) -> "FactCheck":
        """The same check with the local verifier alone. Within a run the two share what they have read and judged."""
        local = copy(self)
        local._consultant = None
        return local

    async def __call__(self, draft: str) -> Report:
        from corrigo.core.graphs import invoke
        from corrigo.jobs.facts.graph import shared

        report: Report = (await invoke(shared(), {"draft": draft, "check": self}))["report"]
        return report

    def graph(self) -> Any:
        """The check as a compiled LangGraph, to run or to embed.

        It reads `draft`, and writes `status`, `claims`, `findings`, `edits` and `errors` as plain JSON.
        """
        from corrigo.jobs.facts.graph import standalone

        return standalone(self)

    def status(self, report: Report) -> Status:
        return decide.judge(Loop([self]), Round(stage="facts", draft="", **vars(report))).status

    async def gate(self, draft: str) -> "Plan":
        if not isinstance(draft, str):
            raise UsageError(f"The draft is a {type(draft).__name__}. Facts are checked in text, so pass a string.")
        DRAFT_SIZE.enforce(len(draft), "The document")
        context = current()
        # Every round of a run sees the same sources.
        if self._library not in context.memo:
            context.memo[self._library] = await call(self._library.open), {}
        shelf, memo = context.memo[self._library]
        examiner = Examiner(self._verifier, shelf.index, self._threshold or 0, context, 0, memo=memo)
        return Plan(draft, shelf, examiner, self._auditor, self._consultant, silencing=self._silencing)


class Plan:
    """One draft on its way through the graph."""

    def __init__(
        self,
        draft: str,
        shelf: Shelf,
        examiner: Examiner,
        auditor: Auditor,
        consultant: "Consultant | None",
        *,
        silencing: bool,
    ) -> None:
        self.draft, self.shelf, self.examiner, self._auditor = draft, shelf, examiner, auditor
        self._silencing = silencing
        self._examine = consultant.for_draft(self.examiner) if consultant else self.examiner.examine
        kind = "section with a model" if consultant else "section"
        self._key = cache.key(kind, draft, shelf.digest, examiner.verifier.identity)
        self.sections: list[list[Asked]] = []
        self.stop = None if shelf.index.passages or auditor.looks_outside else _no_evidence(shelf)
        self.cites = self.stop is not None and auditor.may_cite(draft)
        """Whether there are citations to follow, or searches to make. Even with no evidence, a marker can dangle."""
        self._audit: Audit | None = None

    async def screen(self) -> None:
        """Keep the sections that have claims, and fetch the model only if there is one that it can judge."""
        examiner = self.examiner
        asked = await call(lambda: [*queries(statements(self.draft), self.shelf.index, examiner.context.background)])
        self.sections = [[*group] for _, group in groupby(asked, lambda one: one.statement.section)]
        examiner.total, examiner.threshold = len(asked), examiner.threshold or error_threshold(len(asked))
        self.cites = self._auditor.is_needed(self.draft, [one.statement for one in asked])
        if not asked:
            self.stop = Skipped("no-claims", "The text has no claims to check.")
        elif any(one.statement.english for one in asked):
            await call(examiner.verifier.fetch)

    async def follow_citations(self) -> None:
        """Every reference is looked up here, once, before the sections' workers need it."""
        claimed = [one.statement for section in self.sections for one in section]
        self.examiner.audit = self._audit = await self._auditor.audit(self.draft, claimed, self.shelf.index)

    async def examine(self, number: int) -> Report:
        """A failure here leaves this section's claims unchecked, and costs the others nothing."""
        section = self.sections[number]

        async def work() -> Any:
            return codec.dump(await self._examine(section))

        try:
            key = cache.key(self._key, str(number))
            return codec.load(Report, await self.examiner.context.once(key, work))
        except CorrigoError:
            raise
        except Exception as error:
            log.debug("Section %d could not be checked.", number + 1, exc_info=True)
            why = f"The check of this section failed ({type(error).__name__}: {error})."
            return Report(
                claims=[findings.unchecked(one, why) for one in section], skipped=[Skipped("check-failed", why)]
            )

    def assemble(self, reports: Sequence[Report]) -> Report:
        claims = [claim for report in reports for claim in report.claims]
        judged = [claim.verdict == "supported" for claim in claims if claim.verdict != "unchecked"]
        whole = Report(
            claims=claims,
            findings=[*(f for report in reports for f in report.findings), *map(_omitted, self.shelf.omissions)],
            score=round(sum(judged) / len(judged), 4) if judged else None,
            skipped=[self.stop] if self.stop else [skipped for report in reports for skipped in report.skipped],
        )
        whole = self._audit.complete(whole) if self._audit else whole
        if not self._silencing or self.stop:
            return whole
        comments = silencers(self.draft, [one.statement.at for section in self.sections for one in section])
        return replace(whole, findings=silence(whole.findings, comments))


def _no_evidence(shelf: Shelf) -> Skipped:
    why = "The sources hold no text" if shelf.omissions else "There are no sources"
    return Skipped("no-evidence", f"{why}, so nothing was checked. Pass the files that the text was written from.")


def _omitted(omission: Omission) -> Finding:
    name, why = omission.name, omission.reason
    message = f"A source was skipped. {why}" if name in why else f"Skipped {name}: {why}"
    return Finding("skipped-source", message, severity="note" if omission.expected else "warning")
