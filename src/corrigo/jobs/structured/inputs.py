"""The input of a run: checked before any call is paid for, and written out for the model."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from corrigo.core.errors import UsageError
from corrigo.core.limits import MB, Limit
from corrigo.documents.decoding import binary_kind, decode, read_bytes
from corrigo.jobs.structured.shapes import Shape
from corrigo.jobs.structured.syntax import data_in
from corrigo.jobs.structured.terms import Contract, not_json

INPUT_SIZE = Limit(4_000_000, "characters", "No model reads that much at once. Split it, and extract from each part.")
INPUT_FILE_SIZE = Limit(50 * MB, "bytes", "Split it into smaller files.")

_WEB_PAGES = (".html", ".htm", ".xhtml")
_NOT_PLAIN_TEXT = (".pdf", ".docx", ".html", ".htm", ".xhtml", ".eml", ".mbox", ".xls")


@dataclass(frozen=True)
class Input:
    shown: str
    """As the model sees it."""
    searched: str
    """As values are looked up in it: data without JSON's quotes and escapes."""


def text_in(path: Path) -> str:
    """A text file as it stands, or the words of a file in another format, such as a PDF, a mail or a web page."""
    data, suffix = read_bytes(path, INPUT_FILE_SIZE), path.suffix.lower()
    if suffix not in _NOT_PLAIN_TEXT and not binary_kind(data):
        return decode(data, str(path)).text
    from corrigo.documents.formats import read_file

    text = "\n\n".join(source.text for source in read_file(data, str(path), suffix))
    # The blocks that share a line of a web page's file are read out with tabs between them.
    return text.replace("\t", "\n") if suffix in _WEB_PAGES else text


def admit(contract: Contract, given: Any) -> Input:
    if isinstance(given, PathLike | bytes):
        raise UsageError(f"The input is a {type(given).__name__}. Read it, and pass its text.")
    if isinstance(given, str):
        INPUT_SIZE.enforce(len(given), "The input")
        given = given.encode(errors="replace").decode()
    violations = not_json(given)
    if contract.inputs and not violations:
        violations = contract.inputs.violations(_as_fields(given, contract.inputs.shape))
    if violations:
        lines = "".join(f"\n- {violation.line('input')}" for violation in violations[:20])
        raise UsageError(f"The input does not meet the contract, so no model was called.{lines}")
    if given is None or (isinstance(given, str) and not given.strip()):
        raise UsageError("The input is empty, so no model was called. Pass the text to read.")
    if isinstance(given, str):
        # JSON's escapes and exponents would hide its values from the look-up.
        data = data_in(given) if re.search(r"\\|\d[eE][-+]?\d", given) else None
        return Input(given, given if data is None else "\n".join(_lines(data, "")))
    shown = json.dumps(given, ensure_ascii=False, indent=1)
    INPUT_SIZE.enforce(len(shown), "The input")
    return Input(shown, "\n".join(_lines(given, "")))


def _as_fields(given: Any, shape: Shape) -> Any:
    """Text is either the inputs written as JSON, or the value of the one input that it can be."""
    if not isinstance(given, str):
        return given
    data = data_in(given)
    if (isinstance(data, dict) and data.keys() & shape.fields.keys()) or (data and not shape.fields):
        return data
    needed = [name for name in shape.fields if name in shape.required] or list(shape.fields)
    if len(needed) == 1 and (data is None or shape.at(needed[0]).types <= {"string"}):
        return {needed[0]: given}
    if len(needed) == 1:
        return {needed[0]: data}
    raise UsageError(
        f"The contract takes the inputs {', '.join(shape.fields)}. Pass them as a JSON object, not as text."
    )


def _lines(data: Any, key: str) -> Iterator[str]:
    if isinstance(data, dict):
        for name, item in data.items():
            yield from _lines(item, name) if isinstance(item, str | int | float) else (name, *_lines(item, name))
    elif isinstance(data, list | tuple):
        for item in data:
            yield from _lines(item, key)
            # A blank line keeps one record's values apart from the next one's.
            yield from [""] if isinstance(item, dict) else []
    elif data is not None:
        yield f"{key.replace('_', ' ')}: {data}" if key else str(data)
