"""What a fact check is asked to do, as plain data. Python, the command line, the servers and batches all build this."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal

from corrigo.core.errors import UsageError
from corrigo.documents.source import Text
from corrigo.jobs.facts.presets import PRESETS
from corrigo.sources.collect import StrPath, as_list

_CHOICES = {"quality": tuple(PRESETS), "apply": ("safe", "all"), "fail_on": ("error", "warning")}


@dataclass(frozen=True, kw_only=True)
class FactOptions:
    """`facts()` describes the fields. What cannot be stored, such as a model object or a retriever, stays beside it."""

    sources: Iterable[StrPath | Text] = ()
    exclude: Iterable[StrPath | Text] = ()
    max_repairs: int = 2
    apply: Literal["safe", "all"] = "safe"
    fail_on: Literal["error", "warning"] = "error"
    quality: str = "standard"
    verifier: str | None = None
    calibration: str | None = None
    threshold: float | None = None
    cache: bool = True
    online: bool = False
    allow_hosts: Iterable[str] = ()
    model: str | None = None
    """A chat model's name."""
    base_url: str | None = None
    silencing: bool = False
    knowledge_base: Iterable[StrPath] = ()
    """The files and folders of one. A process indexes them once for each `knowledge_digest`."""
    knowledge_digest: str | None = None

    def __post_init__(self) -> None:
        # Each becomes a tuple: an iterator can be read only once, and one item may come without a list around it.
        for name in "sources", "exclude", "allow_hosts", "knowledge_base":
            object.__setattr__(self, name, tuple(as_list(getattr(self, name))))
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise UsageError(f"{name} is {getattr(self, name)!r}. Pass one of: {', '.join(choices)}.")
        if not isinstance(self.max_repairs, int) or self.max_repairs < 0:
            raise UsageError(f"max_repairs is {self.max_repairs!r}. Pass a whole number, 0 or more.")
        if self.calibration and self.verifier:
            raise UsageError("A calibration adapts the default verifier, so it goes with no other. Leave one out.")
        if self.threshold is not None and not (hasattr(self.threshold, "__float__") and 0 < self.threshold <= 1):
            raise UsageError(f"threshold is {self.threshold!r}. Pass a risk above 0 and at most 1.")

    def keywords(self, *names: str) -> dict[str, Any]:
        """The options that are not at their default, as keywords for `facts()`. With `names`, only those among them.

        This is also the form that a store keeps, so a request that uses no new option can go to an older worker.
        """
        chosen = (field for field in fields(self) if not names or field.name in names)
        return {field.name: value for field in chosen if (value := getattr(self, field.name)) != field.default}

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> "FactOptions":
        """An unknown option is refused, since a check without it would not be the one that was asked for."""
        if unknown := keywords.keys() - {field.name for field in fields(cls)}:
            raise UsageError(f"There is no option {min(unknown)}. Upgrade Corrigo if a newer one started this run.")
        return cls(**keywords)
