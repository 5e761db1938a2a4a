"""Which words give a unit or a scale to a table's figures, and to which of them."""

import re
from functools import lru_cache
from typing import Literal

from corrigo.documents.patterns import lazy
from corrigo.values.heads import Measure, read_head
from corrigo.values.units import CURRENCY

NO_MEASURE = Measure()

_SCALE_WORD = r"(?:thousand|[mb]illion|trillion|lakh|crore)s?"
_ASIDE = lazy(r"\s?[(\[]([^()\[\]]{1,200}+)[)\]]")
_ONLY_SCALE = lazy(
    rf"""(?:\W|\b(?:amounts|figures|in|of|u\.?s|dollars|euros|{_SCALE_WORD}|(?:{CURRENCY})?(?:1,000|000s?|k|mm?|mn|bn)?)\b)*+
    (?:except\b.*)?""",
    re.VERBOSE | re.IGNORECASE,
)
_IN_A_SENTENCE = lazy(
    rf"""(?:\bin\s|(?=[$€£¥₹]))\S{{0,4}}\s?(?:{_SCALE_WORD}|['’]?000s?|(?<=[$€£¥₹])(?:m|bn))\b
    (?P<what>(?:\s(?!except|unless|and\b)[\w.$€£]*[\w$€£]){{0,4}}) (?:,?\sexcept[^.;:)]*+)?""",
    re.VERBOSE | re.IGNORECASE,
)
_IN_PER_CENT = lazy(r"(?i)\bin (?:%|per ?cent)(?=\s*(?:[.,:)]|$))")
_SHARES_EXCEPTED = lazy(r"(?i)\bexcept\b.*(?<!per[ -])\bshares?\b")
_SHARES_IN = lazy(rf"(?i)(?<!per[ -])\bshares?\b[^.;()]{{0,40}}?\b(in {_SCALE_WORD})")
_COUNT_AND_SHARE = lazy(r"(?i)\b(?:n|no\.?|number)\s?\(%\)")
_MOST_WORDS_IN_A_NOTE = 8

Kind = Literal["shares", "each", "count", "rate"]
_KINDS: dict[Kind, re.Pattern[str]] = {
    "shares": lazy(r"(?i)\b(?:shares|options|units)\b(?!.*\bper[- ]\w+\W*$)|\bshares used\b"),
    "each": lazy(r"(?i)\bper[- ](?!cent)\w|\bEPS\b|\b(?:share|exercise|average|unit) price\b"),
    "count": lazy(r"(?i)\b(?:number|no\.) of\b|\b(?:head)?count\b|^(?:total )?(?:employees|staff|stores)$"),
    "rate": lazy(r"(?i)\b(?:margin|rate|ratio|yield|growth|multiple|days|life|age)s?\b(?! [a-z])|\breturn on\b"),
}
_LARGE_OR_MONEY = lazy(r"[$€£¥₹]|(?<![\d.])\d[\d,]{2}")


@lru_cache(maxsize=4096)
def of_column(head: str) -> Measure:
    is_variable = len(head) == 1 and head.isalpha()
    return NO_MEASURE if is_variable or _COUNT_AND_SHARE.search(head) else read_head(head)


@lru_cache(maxsize=4096)
def of_row(head: str) -> Measure:
    """A row that is only named "USD" or "Miles" may be about that, and not counted in it."""
    return of_column(head) if re.search(r"[(\[,%]|\bin |(?i:per ?cent|illions|thousands)|\s[$€£]", head) else NO_MEASURE


@lru_cache(maxsize=256)
def of_table(text: str) -> Measure:
    """From a caption, or from a sentence near the table. "Millions of people came" gives none."""
    for aside in _ASIDE.finditer(text):
        measure = read_head(aside[0])
        is_short = aside[1].lower().partition("except")[0].count(" ") < _MOST_WORDS_IN_A_NOTE
        ends_text = not text[aside.end() :].strip(".: ")
        if is_short and (measure.scale > 1 or (measure and ends_text and _is_for_figures(aside[1], measure))):
            return measure
    for phrase in _IN_A_SENTENCE.finditer(text):
        measure = read_head(phrase[0])
        if measure.scale > 1 and (measure.unit or not phrase["what"]):
            return measure
    if _ONLY_SCALE.fullmatch(text):
        return read_head(text)
    return read_head("(%)") if _IN_PER_CENT.search(text) else NO_MEASURE


def _is_for_figures(aside: str, measure: Measure) -> bool:
    """Not the "(m)" of a footnote, or the "(% of respondents who…)" of one column."""
    return aside.startswith("in ") or aside == "%" or bool(measure.unit and measure.unit.is_money and len(aside) < 5)


@lru_cache(maxsize=4096)
def without_scale(head: str) -> str:
    """The figures now carry the scale, and a head that repeats it would seem to apply it twice."""
    if read_head(head).scale == 1:
        return head
    if _ONLY_SCALE.fullmatch(head):
        return ""
    return _ASIDE.sub(lambda aside: "" if _ONLY_SCALE.fullmatch(aside[1]) else aside[0], head).strip()


@lru_cache(maxsize=256)
def _scale_of_shares(note: str, usual: int) -> int | None:
    if own := _SHARES_IN.search(note):
        return read_head(own[1]).scale
    return None if _SHARES_EXCEPTED.search(note) else usual


@lru_cache(maxsize=4096)
def kind_of(heads: str) -> Kind | None:
    """What the figures under these heads are, if not the amounts that a table's scale is meant for."""
    return next((kind for kind, pattern in _KINDS.items() if pattern.search(heads)), None)


def narrowed(measure: Measure, kind: Kind | None, cell: str, note: str) -> Measure | None:
    """What holds of a scale for many rows or columns in a cell of this kind. None if that cannot be told."""
    if measure.scale == 1 or kind is None or (kind == "rate" and _LARGE_OR_MONEY.search(cell)):
        return measure
    if kind == "each":
        return measure._replace(scale=1)
    if kind == "shares" and "$" in cell:
        return measure
    if kind == "shares" and (scale := _scale_of_shares(note, measure.scale)):
        return Measure(scale=scale)
    return None
