"""The real fact check with a scripted judge in the model's place. Run as a script, this is the CLI with it.

A claim is wrong if its year is not in its evidence. Some words in a claim, listed in `build`, ask for another answer.
"""

import asyncio
import os
import re
import time
from dataclasses import replace

import pytest

from corrigo import Judgement, ModelError, Span
from corrigo import facts as real_facts
from corrigo.core.context import current
from corrigo.service.jobs import facts
from corrigo.testing import ScriptedJudge

YEAR = re.compile(r"\b\d{4}\b")
asked = []
"""Every claim that was judged, with its run's background."""


def by_year(claim, evidence):
    year, known = YEAR.search(claim.text), YEAR.findall(" ".join(passage.text for passage in evidence))
    if year and known and year[0] not in known:
        return Judgement("contradicted", risk=0.95, at=Span(*year.span()))
    return Judgement("supported", risk=0.05)


def slowly(claim, evidence):
    time.sleep(0.05)
    return by_year(claim, evidence)


async def note(claim, evidence):
    """A judge that passes every claim on."""
    asked.append((claim.text, dict(current().background)))
    await asyncio.sleep(float(os.environ.get("JUDGE_SECONDS", 0)))


async def bug(draft):
    """A judge's exception only leaves its claims unchecked, so a bug in Corrigo is played outside the check."""
    if "CRASH" in draft:
        raise ZeroDivisionError("oops")
    return []


def build(**options):
    script = {
        "MODEL DOWN": ModelError("The model is down."),
        "perhaps": Judgement("supported", risk=0.4),
        "vineyards": "unsubstantiated",
        "slowly": slowly,
    }
    loop = real_facts(**facts.arguments(options), judges=[note, ScriptedJudge(script, otherwise=by_year)])
    return replace(loop, checks=[*loop.checks, bug])


@pytest.fixture
def scripted_facts(monkeypatch, tmp_path):
    """Commands use the scripted judge, in a folder that has a source and a report with one wrong year."""
    monkeypatch.setattr(facts, "build", build)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dam.md").write_text("The Harlow Dam opened in 1961.\n")
    (tmp_path / "report.md").write_text("The dam is tall.\n\nIt opened in 1971.\n")
    asked.clear()
    return asked


if __name__ == "__main__":
    from corrigo.cli.app import main

    facts.build = build
    main()
