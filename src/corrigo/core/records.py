"""The record of a run, and its parts. Offsets count code points of that round's draft, end exclusive."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal, TypeAlias, get_args

from corrigo.core import codec
from corrigo.core.diffs import unified
from corrigo.core.errors import CorrigoError, UsageError

FORMAT = 1

Draft: TypeAlias = Any
"""What a loop works on: text, or any other JSON value."""

Severity = Literal["error", "warning", "note"]
Safety = Literal["safe", "review"]
Verdict = Literal["supported", "contradicted", "unsubstantiated", "unchecked"]
Status = Literal["passed", "failed", "unchecked", "waiting"]
Action = Literal["accept", "reject", "reword"]
Overrule = Literal["dismiss", "flag", "rewrite"]
SetAsideReason = Literal[
    "code", "markup", "reference", "reasoning", "label", "question", "courtesy", "framing", "refusal", "advice"
]


def _one_of(name: str, value: str, kind: Any) -> None:
    """A misspelt severity or verdict would let a faulty draft pass."""
    if value not in get_args(kind):
        raise UsageError(f"{name} is {value!r}. Pass one of: {', '.join(get_args(kind))}.")


@dataclass(frozen=True, order=True, slots=True)
class Span:
    """A stretch of text."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def contains(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end


@dataclass(frozen=True)
class Edit:
    """Put `new` in the place of `old`, at a span of text or a JSON Pointer. The pointer "" is the whole draft."""

    at: Span | str
    old: Any
    new: Any


@dataclass(frozen=True)
class Fix:
    """Edits that stand or fall together. A `safe` fix is applied; a `review` fix is offered."""

    edits: Sequence[Edit]
    safety: Safety = "review"
    title: str | None = None
    """What the fix does, in a few words."""

    def __post_init__(self) -> None:
        _one_of("safety", self.safety, Safety)


@dataclass(frozen=True, slots=True)
class Setting:
    """What a reader knows on reaching a piece of text, and the text itself may not say. Drafts and sources alike."""

    title: str = codec.optional("")
    """Of the whole document, page or record."""
    date: str = codec.optional("")
    """When it was written, as the document gives it."""
    headings: tuple[str, ...] = codec.optional(())
    """Outermost first."""
    lead_in: str = codec.optional("")
    """The line that introduces its list or table, or its parent item."""
    caption: str = codec.optional("")
    speaker: str = codec.optional("")

    @property
    def text(self) -> str:
        """All of it on one line, outermost first."""
        parts = (self.title, self.date, *self.headings, self.caption, self.lead_in, self.speaker)
        return " > ".join(dict.fromkeys(filter(None, parts)))


@dataclass(frozen=True)
class Evidence:
    """A quotation. `start` and `end` count in the source's text: a text file itself, else the text read out of it."""

    source: str
    start: int
    end: int
    text: str
    line: int | None = codec.optional()
    page: int | None = codec.optional()
    reading: str | None = codec.optional()
    """The quotation as it was read, where that differs: a row with its column heads, prose without markup."""
    external: bool | None = codec.optional()
    """True for what was looked up outside the user's own sources."""
    url: str | None = codec.optional()
    """The page that it is from, where `source` is a file that holds many."""
    setting: str | None = codec.optional()
    """Where it stands: the title, date, headings and caption that it lies under, outermost first."""
    place: str | None = codec.optional()
    """Where to look, if no line or page says so: `Sales!A4:D4`, `slide 3`, `00:12:40`, a section or a URL."""

    @property
    def where(self) -> str:
        """Its place, page or line in words, or nothing if it has none."""
        return self.place or (f"page {self.page}" if self.page else f"line {self.line}" if self.line else "")


@dataclass(frozen=True)
class Claim:
    """A statement in the draft and what the evidence says of it. `risk` is the chance that it is not supported."""

    text: str
    at: Span
    verdict: Verdict
    risk: float | None
    reasoning: str
    evidence: Sequence[Evidence] = ()

    def __post_init__(self) -> None:
        _one_of("verdict", self.verdict, Verdict)


@dataclass(frozen=True)
class Finding:
    """One fault. `rule` names its kind, and `at` is a span of text or a JSON Pointer."""

    rule: str
    message: str
    _: KW_ONLY
    severity: Severity = "error"
    at: Span | str | None = None
    evidence: Sequence[Evidence] = ()
    fix: Fix | None = None
    alternatives: Sequence[Fix] = codec.optional(())
    """Other fixes that a person may prefer."""

    def __post_init__(self) -> None:
        _one_of("severity", self.severity, Severity)


@dataclass(frozen=True)
class Skipped:
    """Something that a check should have judged and could not. It keeps the run from passing."""

    reason: str
    """A short code, such as `no-evidence`."""
    message: str


@dataclass(frozen=True, slots=True)
class SetAside:
    """A stretch of the draft that was not checked, because it asserts nothing."""

    at: Span
    reason: SetAsideReason


@dataclass(frozen=True, kw_only=True)
class Report:
    """What a check says of a draft."""

    findings: Sequence[Finding] = ()
    score: float | None = None
    """From 0 to 1."""
    claims: Sequence[Claim] = ()
    skipped: Sequence[Skipped] = ()
    set_aside: Sequence[SetAside] = codec.optional(())
    """In order. With the claims, they cover all of the draft that is not blank."""
    details: Mapping[str, Any] = codec.optional_mapping()
    """Plain JSON that a job wants on record."""


@dataclass(frozen=True, kw_only=True)
class Round(Report):
    """A draft and the reports of all checks on it, merged."""

    stage: str
    draft: Draft
    applied: Sequence[Fix] = codec.optional(())
    """The fixes that made this draft out of the best draft before it."""
    dropped: bool = codec.optional(False)
    """The repair made things worse, so the loop went on from an earlier draft."""


@dataclass
class Usage:
    """What a run spent on chat models and look-ups. The local model is free, and is not counted."""

    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    tool_calls: int = 0


@dataclass(frozen=True)
class Proposal:
    """An edit for a person to accept, reject or reword. `at` counts in the draft that was put to them."""

    number: int
    at: Span
    old: str
    new: str
    applied: bool
    """The loop made this edit, so the draft holds `new`. Otherwise it is an offer, and the draft holds `old`."""
    title: str | None = None
    findings: Sequence[Finding] = ()
    """Why, with the evidence. Their own positions count in the drafts that they were found in."""

    @property
    def present(self) -> str:
        return self.new if self.applied else self.old

    def excludes(self, other: "Proposal") -> bool:
        """Whether a person may change only one of the two: they share words, or are two offers for one fault."""
        offers = not self.applied and not other.applied
        return self._words.overlaps(other._words) or (offers and self.findings == other.findings)

    @property
    def _words(self) -> Span:
        """Neighbouring removals take the same space, and that is no clash."""
        start = self.at.end - len(self.present.lstrip())
        return Span(start, start + len(self.present.strip()))


@dataclass(frozen=True)
class Choice:
    """What a person says of the proposal numbered `edit`. To `reword` is to put `text` in its place."""

    edit: int
    action: Action
    text: str | None = None


@dataclass(frozen=True)
class Overruling:
    """What a person says against the checks: that a finding is no fault, or that a passage is wrong or needs new words.

    To `dismiss` takes a `reason` and a `finding`, an `edit`, or the `text` of a claim that the person's own changes
    bring about. To `flag` takes `at`, and to `rewrite` also `text`.
    """

    action: Overrule
    _: KW_ONLY
    finding: int | None = codec.optional()
    """Counted from 1 among the findings in the draft that was put to the person."""
    edit: int | None = codec.optional()
    """An applied edit. It is taken out, and the findings that it answered are dismissed."""
    at: Span | None = None
    """In the draft that was put to the person. For a dismissal the loop fills this in."""
    text: str | None = None
    reason: str | None = None
    verdict: Verdict | None = None
    """What the checks had said of the claim there. The loop fills this in."""

    def __post_init__(self) -> None:
        _one_of("action", self.action, Overrule)


@dataclass(frozen=True)
class Decision:
    """Edits without a choice stay as they are: those that were applied, in; the offers, out."""

    approved: bool
    _: KW_ONLY
    choices: Sequence[Choice] = ()
    by: str | None = None
    note: str | None = None
    at: str | None = None
    """When it was taken. The loop fills this in."""
    overrulings: Sequence[Overruling] = codec.optional(())


@dataclass(frozen=True)
class Review:
    """What was put to a person, and what they decided."""

    outcome: Status
    """The status that the checks had given."""
    stages: Sequence[int]
    """How many rounds each stage has."""
    edits: Sequence[Proposal] = ()
    decision: Decision | None = None


@dataclass(frozen=True, slots=True)
class Place:
    """What a reader calls the part of a file that begins at `start` in the run's original, such as "page 3"."""

    start: int
    name: str


@dataclass(frozen=True)
class Origin:
    """The kind of file that a draft is from, where that is not Markdown or plain text."""

    format: str
    places: Sequence[Place] = codec.optional(())
    """In order. A file that has them was read out as Markdown, so the draft's lines are not its own."""
    unread: Sequence[str] = codec.optional(())
    """A sentence on each part of the file that is not in the draft, and so is not checked."""


@dataclass(frozen=True)
class File:
    """The file that a run's edits are for, and whether they have reached it."""

    path: str
    written: bool = False
    problem: str | None = codec.optional()
    """Why it was not written, or not with all edits, where that had been asked for."""


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass(frozen=True, kw_only=True)
class Start:
    """What a run started from. A store keeps it until nothing is left to do."""

    id: str = field(default_factory=lambda: secrets.token_hex(8))
    created: str = field(default_factory=now)
    job: str
    input: Draft
    name: str | None = None
    background: Mapping[str, str] = field(default_factory=dict)
    approve: bool = False
    write: str | None = None
    """The file that the value is to replace."""
    copy_of: str | None = codec.optional()
    """The file that the input is from, where `write` is another."""
    origin: Origin | None = codec.optional()
    file: str | None = codec.optional()
    """The file that the input is from, where the run edits it and nothing is to be written."""
    recipe: Any = None
    """Plain JSON from which the starter can build the loop again."""


@dataclass(frozen=True, kw_only=True)
class Run:
    """The whole trail: every draft, what was found in it, and why the loop stopped."""

    format: int = FORMAT
    id: str
    job: str
    status: Status
    reason: str | None = None
    """`halted`, `exhausted`, `stalled` or `rejected` for a failed run; what was skipped for an unchecked one."""
    message: str | None = None
    """The reason, as a sentence. A run that passed has one if it has `unreviewed_edits`."""
    original: Draft
    value: Draft
    rounds: Sequence[Round] = ()
    usage: Usage = field(default_factory=Usage)
    kept: float | None = None
    """The share of the original's words that are still in the value, where one was edited into the other."""
    unreviewed_edits: int = codec.optional(0)
    """How many fixes marked `review` the run needed in order to pass, while no person has decided on them."""
    name: str | None = None
    """What the input is called, such as its path."""
    created: str | None = None
    review: Review | None = codec.optional()
    """On a run that waits, or waited, for a person."""
    origin: Origin | None = codec.optional()
    file: File | None = codec.optional()
    """On a run of the command line that edits a file."""
    typed: Any = codec.unrecorded()
    recipe: Any = codec.unrecorded()
    """That of its `Start`, by which the service finds the sources again."""

    def __post_init__(self) -> None:
        if self.kept is not None and not 0 <= self.kept <= 1:
            raise UsageError(f"This is not a Run record. kept is {self.kept}, and a share lies from 0 to 1.")

    @property
    def final(self) -> Round | None:
        """The round whose draft the run carries."""
        return next((round_ for round_ in reversed(self.rounds) if not round_.dropped), None)

    def unwrap(self) -> Any:
        """Return the value of a run that passed, in the caller's type where there is one, or raise `RunFailed`."""
        if self.status != "passed":
            raise RunFailed(self)
        return self.value if self.typed is None else self.typed

    def diff(self) -> str:
        """The change from `original` to `value` as a unified diff, empty if there is none."""
        return unified(self.original, self.value, self.name or "draft")

    def to_dict(self) -> dict[str, Any]:
        record: dict[str, Any] = codec.dump(self)
        return record

    def to_json(self) -> str:
        """The record on one line."""
        return codec.to_line(self.to_dict())

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> "Run":
        """Keys that this version does not know are ignored."""
        if not isinstance(record, Mapping) or "format" not in record:
            raise UsageError("This is not a Run record. Pass the object that to_dict() or --format json gave.")
        if record["format"] != FORMAT:
            raise UsageError(f"This run has format {record['format']!r}, and we read format {FORMAT}. Upgrade Corrigo.")
        return codec.load(cls, record)


class RunFailed(CorrigoError):
    """`Run.unwrap()` was called on a run that did not pass."""

    run: Run

    def __init__(self, run: Run) -> None:
        super().__init__(f"The run is {run.status} ({run.reason}). {run.message or ''}".strip())
        self.run = run
