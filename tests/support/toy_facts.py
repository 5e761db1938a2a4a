"""A fact check without a model: a year is right if the sources have it. Run as a script, this is the CLI with it."""

import asyncio
import os
import re
from pathlib import Path

import pytest

from corrigo import Claim, Edit, Evidence, Finding, Fix, Loop, Report, Skipped, Span
from corrigo.core.context import current
from corrigo.core.errors import ModelError
from corrigo.service.jobs import facts

YEAR = re.compile(r"\b\d{4}\b")
checked = []
"""Every draft that was checked, with its background."""


def build(*, sources=(), max_repairs=2, apply="safe", fail_on="error", threshold=None, **_):
    texts = [(str(s), s.read_text()) if isinstance(s, Path) else (s.name, s.text) for s in sources]

    async def years(draft):
        checked.append((draft, dict(current().background)))
        if "MODEL DOWN" in draft:
            raise ModelError("The model is down.")
        if "CRASH" in draft:
            raise ZeroDivisionError("oops")
        if not texts:
            return Report(skipped=[Skipped("no-evidence", "There are no sources.")])
        sentences = list(re.finditer(r"\S[^.]*\.", draft))
        judged = [await _judge(match, texts, threshold or 0.5) for match in sentences]
        return Report(claims=[claim for claim, _ in judged], findings=[finding for _, finding in judged if finding])

    return Loop([years], max_repairs=max_repairs, apply=apply, fail_on=fail_on, job="facts")


async def _judge(sentence, texts, threshold):
    await asyncio.sleep(float(os.environ.get("TOY_SECONDS", 0)) + 0.05 * ("slowly" in sentence[0]))
    name, text = texts[0]
    whole, year, known = Span(*sentence.span()), YEAR.search(sentence[0]), YEAR.findall(text)
    evidence = [Evidence(name, 0, len(text), text.strip(), line=1)]
    if year and known and year[0] not in known:
        at = Span(whole.start + year.start(), whole.start + year.end())
        fix = Fix([Edit(at, year[0], known[0])], "review" if "about" in sentence[0] else "safe")
        why = f"The source gives {known[0]}."
        finding = Finding("contradicted-claim", why, at=at, evidence=evidence, fix=fix)
        return Claim(sentence[0], whole, "contradicted", 0.95, why, evidence), finding
    if "perhaps" in sentence[0]:
        why = "The sources hardly say so."
        finding = Finding("doubtful-claim", why, at=whole, severity="error" if threshold <= 0.4 else "warning")
        return Claim(sentence[0], whole, "unsubstantiated", 0.4, why), finding
    return Claim(sentence[0], whole, "supported", 0.05, "The source says so.", evidence), None


@pytest.fixture
def toy_facts(monkeypatch, tmp_path):
    """Commands use the toy, in a folder that has a source and a report with one wrong year."""
    monkeypatch.setattr(facts, "build", build)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dam.md").write_text("The Harlow Dam opened in 1961.\n")
    (tmp_path / "report.md").write_text("The dam is tall.\n\nIt opened in 1971.\n")
    checked.clear()
    return checked


if __name__ == "__main__":
    from corrigo.cli.app import main

    facts.build = build
    main()
