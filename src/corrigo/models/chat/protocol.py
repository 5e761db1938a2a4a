"""What every chat model takes and gives, and the ways in which a call can fail."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import count
from typing import Any, Literal, Protocol, TypedDict, runtime_checkable

from corrigo.core.errors import ModelError
from corrigo.core.limits import MB, Limit

REPLY_SIZE = Limit(2 * MB, "characters", "Set max_tokens, or check the server.")

Stop = Literal["end", "length", "refusal", "error"]

_STOPS: dict[str, Stop] = {
    **dict.fromkeys(["", "stop", "end_turn", "stop_sequence", "eos", "eos_token", "complete", "completed"], "end"),
    **dict.fromkeys(["length", "max_tokens", "max_output_tokens", "model_length"], "length"),
    "model_context_window_exceeded": "length",
    **dict.fromkeys(["refusal", "content_filter", "content_filtered", "guardrail_intervened"], "refusal"),
    **dict.fromkeys(["safety", "recitation", "blocklist", "prohibited_content", "spii"], "refusal"),
}
_THINKING = re.compile(
    r"\s*(<|\[(?=(?-i:THINK\])))((?:think|thinking|thought|reasoning|scratchpad)[>\]])", re.IGNORECASE
)
# Some chat templates put the opening tag into the prompt, so that the reply holds only the closing one.
_THINKING_ENDS = re.compile(r"</think>(?=[ \t]*(?:\r?\n|$)|[{\[`])")
_TOKEN = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]{1,2}|[^\W\u3040-\u9fff\uac00-\ud7af]+|[^\w\s]+")


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Request:
    messages: Sequence[Message]
    _: KW_ONLY
    schema: Mapping[str, Any] | None = None
    """A JSON Schema that the reply should meet. A model may ignore it, so the prompt has to describe it too."""
    max_tokens: int | None = None

    @property
    def prompt(self) -> str:
        """All messages as one text."""
        return "\n\n".join(message["content"] for message in self.messages)


@dataclass(frozen=True)
class Reply:
    text: str
    _: KW_ONLY
    stop: Stop = "end"
    """Anything but `end` means that `text` is not a whole answer."""
    model: str = ""
    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def answer(self) -> str:
        """The text after any reasoning blocks. Reasoning that never ends leaves no answer."""
        text, start = self.text, 0
        while opening := _THINKING.match(text, start):
            closing = re.compile(re.escape(f"{opening[1]}/{opening[2]}"), re.IGNORECASE).search(text, opening.end())
            start = closing.end() if closing else len(text)
        if not start and not text.startswith(("{", "[")) and (closing := _THINKING_ENDS.search(text)):
            start = closing.end()
        return text[start:].lstrip() if start else text


@runtime_checkable
class ChatModel(Protocol):
    """One request, one attempt. Retries, fallbacks and budgets are `Chat`'s."""

    @property
    def name(self) -> str: ...

    async def complete(self, request: Request) -> Reply: ...


class Transient(ModelError):
    """The same call may succeed later. It is worth `retries` more tries, after `wait` seconds if the server said so."""

    def __init__(self, message: str, *, retries: int, wait: float | None = None) -> None:
        super().__init__(message)
        self.retries, self.wait = retries, wait


class SchemaRefused(ModelError):
    """The server takes no structured output, or not for this schema."""


class Discarded(ModelError):
    """The call gave nothing to use. If a reply came, it is `spent`, and its tokens count."""

    def __init__(self, message: str, *, spent: Reply | None = None) -> None:
        super().__init__(message)
        self.spent = spent


class PromptTooLong(Discarded):
    """The prompt does not fit the model's context, whether the server said so or cut it."""


class Adjusted(Discarded):
    """The model will ask otherwise from now on, so the call is made again at once. No adjustment is made twice."""


def stop_of(reason: object) -> Stop:
    """Any provider's stop reason in our words. One that we do not know is not taken for a whole answer."""
    # Gemini adds its own reason after a colon.
    return _STOPS.get(str(reason or "").lower().partition(":")[0], "error")


def fewest_tokens(text: str) -> int:
    """About the fewest tokens that any tokenizer makes of a text: one for each word or run of punctuation."""
    return len(_TOKEN.findall(text))


def tagged(name: str, text: str) -> str:
    """The text between tags that it cannot close."""
    taken = set(re.findall(rf"</({name}\d*)>", text))
    tag = next(tag for number in count() if (tag := f"{name}{number or ''}") not in taken)
    return f"<{tag}>\n{text}\n</{tag}>"
