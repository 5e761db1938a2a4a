"""The main job: check a document against its sources, and fix it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from corrigo.core.loop import Loop
from corrigo.documents.source import Text
from corrigo.jobs.facts.check import FactCheck
from corrigo.jobs.facts.judges.protocol import Judge, Judgement
from corrigo.jobs.facts.judges.verifier import Verifier
from corrigo.jobs.facts.retrieval import Retriever
from corrigo.jobs.facts.turns.conversation import transcript
from corrigo.jobs.facts.turns.relevance import MEASURES, answer_chance, has_the_kind
from corrigo.sources.collect import Given, StrPath
from corrigo.sources.knowledge import KnowledgeBase
from corrigo.sources.web.search import OutsideSearch

if TYPE_CHECKING:
    from corrigo.models.chat import Model

__all__ = [
    "MEASURES",
    "FactCheck",
    "Judge",
    "Judgement",
    "Retriever",
    "Verifier",
    "answer_chance",
    "facts",
    "has_the_kind",
    "transcript",
]


def facts(
    sources: Iterable[Given] = (),
    *,
    max_repairs: int = 2,
    apply: Literal["safe", "all"] = "safe",
    fail_on: Literal["error", "warning"] = "error",
    quality: str = "standard",
    verifier: StrPath | None = None,
    threshold: float | None = None,
    cache: bool = True,
    exclude: Iterable[StrPath | Text] = (),
    online: bool = False,
    allow_hosts: Iterable[str] = (),
    retrievers: Iterable[OutsideSearch] = (),
    model: "Model | None" = None,
    base_url: str | None = None,
    silencing: bool = False,
    judges: Iterable[Judge] = (),
    retriever: Retriever | None = None,
    knowledge_base: KnowledgeBase | None = None,
    calibration: StrPath | None = None,
) -> Loop:
    """A loop that checks text against `sources` (files, folders or text) and repairs it. `max_repairs=0` only checks.

    `quality` is `quick`, `standard` or `comprehensive`. `verifier` is the Hugging Face id or the folder of another
    DeBERTa-v3 entailment model. `threshold` is the risk from which a claim is an error; by default it rises with the
    number of claims. `exclude` names files, or gives texts, that are never evidence, such as the document itself.
    `calibration` is a file from `corrigo eval --fit`, which adapts the verifier to your own labels.

    `online` looks references up, fetches what they cite, and searches for claims that the sources leave open. A URL
    in the text is fetched only from a public address, or from one of `allow_hosts`. `retrievers` are searches of your
    own, which are asked first, online or not: functions from a claim to texts, or LangChain retrievers.

    A chat `model` splits compound sentences, gives a second opinion where the verifier is unsure, and rewrites flagged
    claims. Those sentences and their evidence are sent to it.

    `silencing` honours the text's `<!-- corrigo-ignore -->` comments. Leave it off for text that comes straight from a
    model, which could otherwise excuse itself.

    `judges` are asked about each claim in turn, before our own. `retriever` picks each claim's evidence out of the
    sources' passages, in the place of the search by words.

    A `knowledge_base` is evidence beside `sources`. It is indexed once, however many checks share it.
    """
    check = FactCheck(
        sources,
        quality=quality,
        verifier=verifier,
        calibration=calibration,
        threshold=threshold,
        cache=cache,
        exclude=exclude,
        online=online,
        allow_hosts=allow_hosts,
        retrievers=retrievers,
        model=model,
        base_url=base_url,
        silencing=silencing,
        max_repairs=max_repairs,
        judges=judges,
        retriever=retriever,
        knowledge_base=knowledge_base,
    )
    return Loop([check], max_repairs=max_repairs, apply=apply, fail_on=fail_on, job="facts")
