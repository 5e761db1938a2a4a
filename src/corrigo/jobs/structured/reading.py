"""A reply or a value, read under a contract. No model is called here."""

from dataclasses import dataclass, replace
from typing import Any

from corrigo.core import codec
from corrigo.core.edits import pointer
from corrigo.core.records import Finding, Report
from corrigo.jobs.structured.mends import given_twice, mend, names_a_field
from corrigo.jobs.structured.replies import find_answer, is_schema
from corrigo.jobs.structured.shapes import label_of
from corrigo.jobs.structured.syntax import Unreadable, parse
from corrigo.jobs.structured.terms import Contract, not_json
from corrigo.jobs.structured.violations import Violation
from corrigo.models.chat.protocol import REPLY_SIZE, Reply

_LONGEST_REASON = 300
_UNFINISHED = {
    "length": ("cut-off-reply", "was cut off at the length limit; send the whole JSON, as short as it can be"),
    "refusal": ("refused-reply", "is a refusal; reply with the JSON"),
    "error": ("cut-off-reply", "did not come to its end; send the whole JSON"),
}


@dataclass(frozen=True, kw_only=True)
class Reading(Report):
    """A report with the value that was read. It is true only if nothing is wrong."""

    value: Any = codec.unrecorded()
    """Plain JSON, with any mends made. None if there was nothing to read."""

    @property
    def violations(self) -> list[str]:
        """A line for each fault, such as `due_date: is missing`."""
        return [finding.message for finding in self.findings if finding.severity == "error"]

    @property
    def ok(self) -> bool:
        return not self.violations

    def __bool__(self) -> bool:
        return self.ok

    def joined(self, report: Report) -> "Reading":
        findings, details = [*self.findings, *report.findings], {**self.details, **report.details}
        return _scored(replace(self, findings=findings, details=details))


def read_reply(contract: Contract, reply: Reply | str) -> Reading:
    """Find the answer in a model's reply, mend what has one reading only, and validate it."""
    reply = Reply(reply) if isinstance(reply, str) else reply
    if reply.stop == "refusal" and (reason := " ".join(reply.answer[:_LONGEST_REASON].split())):
        return _unread("refused-reply", f'is a refusal ("{reason}"); reply with the JSON')
    if reply.stop != "end":
        return _unread(*_UNFINISHED[reply.stop])
    if len(reply.text) > REPLY_SIZE.most:
        return _unread("unreadable-reply", f"has more than {REPLY_SIZE.most:,} characters; send less")
    try:
        value, slips = find_answer(reply.text, contract.shape)
    except Unreadable as error:
        return _unread("unreadable-reply", str(error))
    if is_schema(value, contract.shape):
        return _unread("unreadable-reply", "repeats the schema; give the values themselves")
    return _mended(contract, value, slips)


def read_json(contract: Contract, text: str) -> Reading:
    """Validate JSON text as it stands."""
    if not text.strip():
        return _unread("unreadable-reply", "is empty")
    try:
        value, slips = parse(text)
    except Unreadable as error:
        line = len(text[: error.at + 1].splitlines())
        return _unread("unreadable-reply", f"{error} (line {line})")
    if slips:
        return _unread("unreadable-reply", f"is not valid JSON; mending would have {', '.join(slips)}")
    return read_value(contract, value, mending=False)


def read_value(contract: Contract, value: Any, *, mending: bool) -> Reading:
    if faults := not_json(value):
        return Reading(findings=[fault.finding() for fault in faults], score=0.0)
    return _mended(contract, value, []) if mending else _reading(contract, value, [], contract.violations(value))


def _mended(contract: Contract, value: Any, slips: list[str]) -> Reading:
    shape = contract.shape
    value, notes, violations = mend(value, shape, contract.violations)
    violations += given_twice(value, shape, ())
    if not violations and value and shape.types == {"object"} and not shape.takes_other_keys:
        # {"error": "..."} meets any contract whose fields are all optional.
        fields = ", ".join(list(shape.fields)[:20])
        violations = [] if names_a_field(value, shape) else [Violation((), f"has none of the fields {fields}")]
    mends = [Finding("mended", f"answer: {slip}", severity="note") for slip in slips]
    mends += [Finding("mended", f"{label_of(at)}: {note}", severity="note", at=pointer(*at)) for at, note in notes]
    return _reading(contract, value, mends, violations)


def _reading(contract: Contract, value: Any, mends: list[Finding], violations: list[Violation]) -> Reading:
    if contract.python_type:
        violations = violations + contract.python_type.violations(value, violations)
    findings = [violation.finding() for violation in violations] + mends
    return _scored(Reading(value=value, findings=findings, details={"value": value} if mends else {}))


def _unread(rule: str, complaint: str) -> Reading:
    return Reading(findings=[Finding(rule, f"answer: {complaint}")], score=0.0)


def _scored(reading: Reading) -> Reading:
    """The score only ranks drafts, so that a failed run carries a near miss rather than a reply without JSON."""
    return replace(reading, score=round(1 / (1 + len(reading.violations)), 4))
