"""One output through a gate, with no retry."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from corrigo.core.loop import Loop, Pipeline
from corrigo.core.records import Report
from corrigo.documents.source import Text
from corrigo.jobs.facts import FactCheck
from corrigo.jobs.gates import Gate


def build(
    *, query: str, sources: Sequence[Path | Text], facts: dict[str, Any], exclude: Any = (), **options: Any
) -> Pipeline:
    # The server's model is there for every call, so it alone does not ask for a judge.
    options["strategy"] = options.get("strategy") or ("llm_judge" if options.get("rubric") else "rule_based")
    gate = Gate(sources=FactCheck(sources, exclude=exclude, **facts) if sources else None, **options)

    async def score(output: str) -> Report:
        return await gate.ascore(output, query)

    return Loop([score], max_repairs=0, pass_at=gate.pass_at, halt_below=gate.halt_below, job="score")
