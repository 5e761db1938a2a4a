"""Judges one claim against an index."""

import json
import math
from collections.abc import Callable, Collection
from dataclasses import astuple, dataclass, replace
from functools import cache as once
from functools import cached_property
from pathlib import Path

from corrigo.core import cache
from corrigo.jobs.facts import head
from corrigo.jobs.facts.assessment import Assessment, plain, verbatim, with_rules
from corrigo.jobs.facts.evidence import FIRST_LOOK, Selection, select, widen
from corrigo.jobs.facts.presets import DOUBT, Preset, glance_threshold
from corrigo.jobs.facts.queries import Query
from corrigo.jobs.facts.signals import Case, prepare
from corrigo.models.nli import model
from corrigo.models.nli.convert import DEFAULT, converted, identity
from corrigo.sources.index import Index


@dataclass(frozen=True)
class Judgement:
    query: Query
    selection: Selection
    assessment: Assessment

    @classmethod
    def of(cls, case: Case, assessment: Assessment) -> "Judgement":
        judgement = cls(case.query, case.selection, assessment)
        vars(judgement)["case"] = case
        return judgement

    @cached_property
    def case(self) -> Case:
        """For a judgement from the cache, this is worked out only if there is a fault to explain."""
        return prepare(self.query, self.selection)

    @property
    def risk(self) -> float:
        return self.assessment.risk


class Verifier:
    """Its methods block, and may be called from many threads.

    It caches twice. A whole look is kept while the claim and all sources stay the same. The model's answer is kept by
    the claim and its evidence, and so outlives changes to other sources.
    """

    def __init__(self, name: str | None, preset: Preset, *, cached: bool) -> None:
        self.name, self.preset, self.cached = name or DEFAULT, preset, cached
        self.head = head.shipped() if self.name == DEFAULT else None
        self.identity = f"{identity(self.name)} {self.head.version if self.head else 'plain'}"

    def fetch(self) -> None:
        """Download and convert the model if need be. It is loaded only when there is something new to read."""
        converted(self.name)

    def load(self) -> model.Model:
        return model.load(self.name)

    def first_look(
        self, query: Query, index: Index, among: Collection[int] | None = None, claims: int = 1
    ) -> Judgement:
        """`claims` is how many the draft has."""
        clear = glance_threshold(claims) if self.preset.glances else 0

        def look() -> Judgement:
            case = prepare(query, select(query, index, FIRST_LOOK, among))
            return Judgement.of(
                case, verbatim(case) or self._glance(case, clear) or with_rules(case, self._assess(case))
            )

        return self._kept(f"first {clear}", query, index, among, look)

    def second_look(self, first: Judgement, among: Collection[int] | None = None) -> Judgement:
        """Judge again with more evidence. The two looks err differently, so both count."""

        def look() -> Judgement:
            if not (selection := widen(first.query, first.selection, among)):
                return first
            case = prepare(first.query, selection)
            second = self._assess(case)
            risk, safety = math.sqrt(first.risk * second.risk), math.sqrt((1 - first.risk) * (1 - second.risk))
            return Judgement.of(case, with_rules(case, replace(second, risk=risk / (risk + safety))))

        return self._kept(f"second {first.risk}", first.query, first.selection.index, among, look)

    def _kept(
        self, kind: str, query: Query, index: Index, among: Collection[int] | None, look: Callable[[], Judgement]
    ) -> Judgement:
        if not self.cached:
            return look()
        store = cache.open_cache()
        key = cache.key("look", kind, self.identity, _code(), index.digest, repr((query, among and sorted(among))))
        if known := store.get(key):
            (chosen, candidates, telling, covered), assessment = json.loads(known)
            selection = Selection(index, chosen, candidates, telling, frozenset(covered))
            return Judgement(query, selection, Assessment(*assessment))
        judgement = look()
        made = judgement.selection
        parts = [made.chosen, made.candidates, made.telling, sorted(made.covered)]
        store.put(key, json.dumps([parts, astuple(judgement.assessment)]).encode())
        return judgement

    def _glance(self, case: Case, clear: float) -> Assessment | None:
        """Cheap signals may clear a claim. They never condemn one."""
        if not (clear and self.head):
            return None
        assessment = with_rules(case, self.head.assess(case))
        # In a long text the signals overstate the risk, so what they clear would still earn a warning.
        return replace(assessment, risk=assessment.risk * min(DOUBT / clear, 1)) if assessment.risk < clear else None

    def _assess(self, case: Case) -> Assessment:
        evidence, store = case.selection.reading(), cache.open_cache(enabled=self.cached)
        key = cache.key("verdict", self.identity, " ".join(evidence), " ".join(case.claim), case.signals.tobytes())
        if known := store.get(key):
            return Assessment(*json.loads(known))
        reading = self.load().read(evidence, case.claim)
        assessment = self.head.assess(case, reading) if self.head else plain(case, reading)
        store.put(key, json.dumps(astuple(assessment)).encode())
        return assessment


@once
def _code() -> str:
    """Changes with the code that reads sources, picks evidence and compares values, so that no look outlives it."""
    package = Path(__file__).parents[2]
    files = sorted(
        file for part in ("values", "documents", "sources", "jobs/facts") for file in (package / part).rglob("*.py")
    )
    return cache.key(*(file.read_bytes() for file in files))
