"""Puts a claim to the other judges, on its own evidence or on a few sentences made for the purpose."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TypeAlias

from corrigo.documents.source import Passage, Source
from corrigo.documents.statements import Statement
from corrigo.jobs.facts.evidence import SECOND_LOOK, Selection, from_ranking
from corrigo.jobs.facts.judges.protocol import Judgement
from corrigo.sources.index import Index
from corrigo.values.words import terms

Ask: TypeAlias = Callable[[Statement, Selection], Awaitable[Judgement]]

_SURE = 0.99
"""For a judge that gives no risk."""
_EMPTY_WORDS = "able allowed possible enough okay ok fine get have need use still really way something somewhere"


def telling_terms(question: str) -> set[str]:
    """Without the words that an answer need not take up."""
    return set(terms(question)) - set(terms(_EMPTY_WORDS))


def given(claim: Statement, premises: Sequence[str | Passage]) -> Selection:
    """These alone as the evidence, in this order."""
    passages = [Passage(0, len(one), one) if isinstance(one, str) else one for one in premises]
    index = Index.of([Source("premises", "\n".join(passage.text for passage in passages), passages)])
    return from_ranking(claim, index, range(len(passages)), SECOND_LOOK)


def backing(judgement: Judgement) -> float:
    """The chance that the evidence backs the claim."""
    if judgement.risk is not None:
        return 1 - judgement.risk
    return _SURE if judgement.verdict == "supported" else 1 - _SURE


def refuting(judgement: Judgement) -> float:
    """The chance that the evidence says the opposite, and is not merely silent."""
    figures = judgement.assessment
    return (1 - backing(judgement)) * (figures.contradiction if figures else judgement.verdict == "contradicted")
