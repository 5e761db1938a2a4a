"""Equations written on one line, so that a fraction or a power does not read as more digits."""

import re
import unicodedata
from collections.abc import Iterable

from corrigo.documents.document import Mark

_SIMPLE = re.compile(r"[-−]?\d+(?:[.,]\d+)*|\w+|\([^()]*\)")
_INVISIBLE = re.compile("[\u2061-\u2064\u200b]")
_STYLED_LETTER = re.compile("[\U0001d400-\U0001d7ff]")
_VARIABLES = re.compile(r"[^\W\d]")


def sequence(parts: Iterable[str]) -> str:
    """A whole number and the fraction after it stay apart."""
    joined: list[str] = []
    for part in filter(None, parts):
        is_built = joined and any(sign in joined[-1] + part for sign in "/^_")
        joined.append(" " + part if is_built and joined[-1][-1].isalnum() and part[0].isalnum() else part)
    return "".join(joined)


def fraction(top: str, bottom: str) -> str:
    return f"{_grouped(top)}/{_grouped(bottom)}"


def scripted(base: str, below: str = "", above: str = "") -> str:
    if above in ("∘", "°", "′", "″", "'"):
        return scripted(base, below) + above.replace("∘", "°")
    return base + (f"_{_grouped(below)}" if below else "") + (f"^{_grouped(above)}" if above else "")


def root(inside: str, degree: str = "") -> str:
    return f"{_grouped(inside)}^(1/{_grouped(degree)})" if degree else f"√{_grouped(inside)}"


def finished(equation: str) -> tuple[str, Mark | None]:
    """The text, and its mark. The digits in a formula are seldom figures that a sentence could be given."""
    text = _STYLED_LETTER.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), _INVISIBLE.sub("", equation))
    return " ".join(text.replace("=", " = ").split()), "doubt" if _VARIABLES.search(
        text
    ) or "(" in text or "√" in text else None


def _grouped(text: str) -> str:
    text = text.strip()
    return text if _SIMPLE.fullmatch(text) else f"({text})"
