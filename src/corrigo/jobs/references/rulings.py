"""What passes between this package and whoever judges claims."""

from collections.abc import Awaitable
from dataclasses import dataclass, replace
from typing import Protocol

from corrigo.core.records import Claim, Finding
from corrigo.documents.statements import Statement
from corrigo.sources.index import Index
from corrigo.values.words import terms

_ON_TOPIC = 0.4
_SAME_MATTER = 0.7


@dataclass(frozen=True)
class Scope:
    """Evidence to judge a claim against: some sources of an index, or all."""

    index: Index
    among: tuple[int, ...] | None = None


@dataclass(frozen=True)
class Ruling:
    claim: Claim
    findings: tuple[Finding, ...] = ()
    corrected: bool = False
    """With a value or name from the evidence in the place of its own, the claim is backed."""

    @property
    def risk(self) -> float:
        return 1 if self.claim.risk is None else self.claim.risk

    @property
    def backed(self) -> bool:
        return self.claim.verdict == "supported"

    @property
    def settled(self) -> bool:
        return self.backed and not self.findings

    @property
    def denied(self) -> bool:
        """The evidence speaks of the same thing, and says otherwise."""
        return self.claim.verdict == "contradicted" and (self.corrected or self._share >= _ON_TOPIC)

    @property
    def refuted(self) -> bool:
        """Denied beyond doubt. Text on something else that is merely alike often reads as a contradiction."""
        return self.denied and self.risk >= 0.75 and self._share >= (0.5 if self.corrected else _SAME_MATTER)

    def saying(self, more: str, *findings: Finding) -> "Ruling":
        claim = replace(self.claim, reasoning=f"{self.claim.reasoning} {more}".strip())
        return replace(self, claim=claim, findings=(*self.findings, *findings))

    def unchecked(self, why: str) -> "Ruling":
        return Ruling(replace(self.claim, verdict="unchecked", risk=None, reasoning=why, evidence=()))

    @property
    def _share(self) -> float:
        """Of the claim's words, figures aside, how many are in its evidence."""
        said = set(filter(str.isalpha, terms(self.claim.text)))
        quoted = {term for quote in self.claim.evidence for term in terms(quote.reading or quote.text)}
        return len(said & quoted) / len(said) if said else 0


class Judge(Protocol):
    def __call__(self, scope: Scope, *, mend: bool = False) -> Awaitable[Ruling]:
        """Rule on one claim. With `mend`, also look for a correction, which takes longer."""


@dataclass(frozen=True)
class Case:
    """A claim, the ruling that it got from the scope that `Audit.scope` chose, and a way to get others."""

    statement: Statement
    ruling: Ruling
    judge: Judge
    query: str
    """The claim with enough before it to be understood alone."""
