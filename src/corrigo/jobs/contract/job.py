"""The contract job: the model writes, the contract edits, and its violations are the next prompt."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from corrigo.core.config import Check
from corrigo.core.context import current
from corrigo.core.driver import within
from corrigo.core.edits import apply_fixes
from corrigo.core.errors import Halt, UsageError
from corrigo.core.loop import Loop
from corrigo.core.records import Draft, Finding, Report, Round, Run
from corrigo.core.waiting import call
from corrigo.jobs.contract import prompts
from corrigo.jobs.contract.functions import name_of
from corrigo.jobs.contract.grounding import Grounding, Material
from corrigo.jobs.contract.inputs import Input, admit
from corrigo.jobs.contract.reading import Reading, read_reply
from corrigo.jobs.contract.terms import Contract
from corrigo.models.chat import Model, Reply, chat_model

ValueCheck: TypeAlias = Callable[[Any], Any]
"""Gets the typed value. It objects with a line, lines, findings, a `Report`, False or a `ValueError`."""

Write: TypeAlias = Callable[[Input, str | None], Awaitable[Reply]]
"""From the input and, after the first attempt, a correction to the next reply."""

# Above this many characters, reading takes long enough to be kept off the event loop.
_SMALL = 20_000
_SENT_WITHIN = 0.005


async def as_step(loop: Loop, given: Draft) -> Run:
    """Run a loop within the run in progress. What halts it, such as a spent budget, halts that run too."""
    run = await within(loop, given)
    if run.reason == "halted":
        raise Halt((run.message or "").partition(": ")[2])
    return run


def contract(
    terms: Any,
    *,
    model: Model,
    base_url: str | None = None,
    instructions: str | None = None,
    grounded: bool | Sequence[str] = True,
    checks: Sequence[ValueCheck] = (),
    max_repairs: int = 2,
    fail_on: Literal["error", "warning"] = "error",
) -> Loop:
    """A loop from an input to a value that meets `terms`: a type, a JSON Schema or the path of a contract file.

    `grounded` looks values up in the input: True for the fields that quote it by nature, or a list of exactly the
    fields to look up, or False where the model is to write and not to extract. `checks` run on a value that has met
    the schema, and what they find goes into the next prompt.
    """
    agreed, chat = Contract.of(terms), chat_model(model, base_url=base_url)
    system = prompts.briefing(agreed.schema, instructions, grounded=bool(grounded))
    schema = agreed.schema if isinstance(agreed.schema, dict) else None

    async def write(given: Input, correction: str | None) -> Reply:
        prompt = prompts.question(given.shown) + (f"\n\n{correction}" if correction else "")
        return await chat.aask(prompt, system=system, schema=schema)

    editor = Editor(agreed, write, Grounding.of(agreed.shape, grounded), instructions or "")
    return editor.loop(checks, max_repairs=max_repairs, fail_on=fail_on)


@dataclass(frozen=True, eq=False)
class Editor:
    """The parts of a contract's loop. A draft is the reply's text, or `{text, stop}` for one that did not end."""

    terms: Contract
    write: Write
    grounding: Grounding | None
    instructions: str = ""

    def loop(self, checks: Sequence[ValueCheck], **settings: Any) -> Loop:
        if callable(checks) or not all(map(callable, checks)):
            raise UsageError("checks must be a list of functions, each of the extracted value.")
        return Loop(
            [self.check, *map(self._on_value, checks)],
            produce=self.produce,
            repair=self.repair,
            to_value=lambda draft: self._read(draft).value,
            to_typed=self.terms.typed,
            job="extract",
            **settings,
        )

    async def produce(self, given: Draft) -> Draft:
        admitted = self._input()
        if not self.grounding or len(admitted.searched) >= _SMALL:
            return _to_draft(await self.write(admitted, None))
        # Once the request is out, the input is indexed while the model writes.
        indexing = asyncio.get_running_loop().call_later(_SENT_WITHIN, self._material().index)
        try:
            return _to_draft(await self.write(admitted, None))
        finally:
            indexing.cancel()

    async def check(self, draft: Draft) -> Report:
        if len(_to_reply(draft).text) + len(self._input().searched) < _SMALL:
            return self._check(draft)
        return await asyncio.to_thread(self._check, draft)

    async def repair(self, best: Draft, faults: Sequence[Finding], history: Sequence[Round]) -> Draft:
        # The last answer, even if an earlier one was better: the same prompt again would get the same reply.
        last = history[-1]
        faults = [one for one in last.findings if one.severity in {"error", *(fault.severity for fault in faults)}]
        if all(fault.fix and fault.fix.safety == "safe" for fault in faults):
            fixed, applied = apply_fixes(self._read(last.draft).value, [fault.fix for fault in faults if fault.fix])
            if applied:
                return json.dumps(fixed, ensure_ascii=False)
        return _to_draft(await self.write(self._input(), prompts.correction(_to_reply(last.draft).answer, faults)))

    def _check(self, draft: Draft) -> Reading:
        reading = self._read(draft)
        if self.grounding and reading.score:
            reading = reading.joined(self.grounding.check(reading, self._material()))
        version = self.terms.version
        return reading.joined(Report(details={"contract_version": version})) if version and reading.score else reading

    def _on_value(self, check: ValueCheck) -> Check:
        name = name_of(check)

        async def on_value(draft: Draft) -> Any:
            if not (reading := self._read(draft)):
                return []
            try:
                found = await call(check, self.terms.typed(json.loads(json.dumps(reading.value))))
            except (ValueError, AssertionError) as error:
                found = str(error) or False
            return _as_findings(found, name)

        on_value.__name__ = name
        return on_value

    def _input(self) -> Input:
        given = current().input
        # Keeping `given` keeps its id from being used again.
        admitted: Input = self._kept(("input", id(given)), lambda: (admit(self.terms, given), given))[0]
        return admitted

    def _material(self) -> Material:
        text = self._input().searched
        material: Material = self._kept(("material", text), lambda: Material(text, self.instructions))
        return material

    def _read(self, draft: Draft) -> Reading:
        reading: Reading = self._kept(_to_reply(draft), lambda: read_reply(self.terms, _to_reply(draft)))
        return reading

    def _kept(self, key: Any, make: Callable[[], Any]) -> Any:
        memo = current().memo
        if (self, key) not in memo:
            memo[self, key] = make()
        return memo[self, key]


def _to_draft(reply: Reply) -> Draft:
    return reply.text.strip() if reply.stop == "end" else {"text": reply.text, "stop": reply.stop}


def _to_reply(draft: Draft) -> Reply:
    return Reply(draft) if isinstance(draft, str) else Reply(draft["text"], stop=draft["stop"])


def _as_findings(found: Any, name: str) -> Any:
    if found is None or found is True:
        return []
    if found is False:
        return [Finding("failed-check", f"answer: fails the check {name}")]
    found = [found] if isinstance(found, str | Finding) else found
    if isinstance(found, list | tuple):
        return [Finding("failed-check", one) if isinstance(one, str) else one for one in found if one]
    return found
