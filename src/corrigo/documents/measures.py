"""The unit and scale that a table gives once for many figures, and each figure spelled with them."""

import re
from functools import lru_cache
from typing import NamedTuple

from corrigo.values import Quantity, find_values

_SCALES = {
    "thousand": r"thousands?|['’]?000['’]?s?|k|tsd\.?|1,000s?",
    "million": r"millions?|mi[lo]\.?|mln|mn|mm?",
    "billion": r"billions?|bln|bn?|mrd\.?",
    "trillion": r"trillions?|trn|tn",
    "lakh": r"lakhs?",
    "crore": r"crores?",
}
_SCALE_WORD = r"(?:thousand|[mb]illion|trillion|lakh|crore)"
_ANY_SCALE = "|".join(_SCALES.values())
_NAMED_CURRENCIES = {"dollar": "$", "usd": "$", "us$": "$", "euro": "€", "eur": "€", "gbp": "£", "sterling": "£"}
_NAMED_CURRENCIES |= {"yen": "¥", "jpy": "¥", "rupee": "₹", "inr": "₹", "rmb": "CNY "}
_SIGN = r"(?:(?-i:US|A|C|HK|NZ|S|NT|R)?\$|[€£¥₹])"
_CODE = r"\b(?-i:USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|RMB|INR|SEK|NOK|DKK|PLN|BRL|ZAR|KRW|SGD|HKD|MXN)"
_CURRENCY = rf"(?:{_SIGN}|{_CODE}|\b(?:U\.?S\.?\s)?dollars\b|\beuros?\b|\b(?:pounds\s)?sterling\b|\byen\b|\brupees\b)"
_CURRENCY_ALONE = re.compile(rf"{_CURRENCY}(?!\w|\s?\d)", re.IGNORECASE)
# Short forms count only beside a currency, since "m" is also a metre.
_SCALE = re.compile(
    rf"""(?: (?:(?:amounts|figures|all\s\w+)\s)?(?:in\s)?(?P<first>{_CURRENCY})\s?(?:,?\s?in\s)?(?P<short>{_ANY_SCALE})
      | (?<![\d.,])(?<!\d\s)(?<!per\s)(?<!\w)(?:(?:amounts|figures)\s)?(?P<in>in\s)?
        (?P<long>{_SCALE_WORD}s?|['’]000s?|000['’]?s|(?<=\()000|mn|bn|(?:m|mio\.?)(?=\s?{_CURRENCY}))
        (?:\s?(?:of\s)?(?P<last>{_CURRENCY}))? )(?!\w|[.,]\d)""",
    re.VERBOSE | re.IGNORECASE,
)
_ENDS_NOTE = re.compile(r"\s*+(?:[.,;:)\]]|$|except|unless|and\b|[-–—(])", re.IGNORECASE)
_PERCENT = re.compile(
    r"(?<![\d%])(?<!\d\s)%(?!\s?p(?:oin)?ts?\b)|(?<!\d\s)\b(?:per\s?cent|percentages?)\b(?!\spoint)", re.I
)
_PERCENT_NOTE = re.compile(r"\((?:in\s)?(?:%|per\s?cent)\)|\bin (?:%|per\s?cent(?:ages)?\b)(?=\s*(?:[.,:)]|$))", re.I)
_BRACKETED = re.compile(r"[(\[](?:in\s)?([^()\[\]]{1,30})[)\]]\s*$")
_COUNT_AND_SHARE = re.compile(r"(?i)\b(?:n|no\.?|number)\s?\(%\)")
_LEFT_OVER = re.compile(r"[(\[][\s,]*+(?:except[^()]*+)?[)\]]|[\s,]+(?=[)\]]|$)|(?<=[(\[])[\s,]+")

_NUMBER = r"\d[\d,]*+(?:\.\d++)?|\.\d++"
_FIGURE = re.compile(
    rf"""(?P<lead>(?P<outer>[-−–—+(])?\s?(?P<currency>{_SIGN})?\s?(?P<inner>[-−–(])?\s?)
    (?P<digits>{_NUMBER}) (?P<tail>\s?(?P<percent>%)?\s?(?P<close>\))?\s?(?P<late>%)?)""",
    re.VERBOSE,
)

_PER_SHARE = re.compile(r"(?i)\bper[- ](?!cent)\w|\bEPS\b|\bprice\b")
_SHARES = re.compile(r"(?i)\b(?:shares|options|units)\b")
_RATE = re.compile(r"(?i)\b(?:margin|rate|ratio|yield|growth|return on|multiple|days|years|life|age)\b")
_COUNT = re.compile(r"(?i)\b(?:number|no\.) of\b|\b(?:headcount|count)\b|^(?:total )?(?:employees|staff|stores)$")
_LARGEST_RATE = 100


class Measure(NamedTuple):
    currency: str = ""
    scale: str = ""
    unit: str = ""
    """What follows the figure: "%", or a unit such as "kg"."""
    excepts_shares: bool = False
    doubt: bool = False


NO_MEASURE = Measure()


class Spelling(NamedTuple):
    """A cell reads `before`, then its own text from `start` to `end`, then `after`."""

    before: str
    start: int
    end: int
    after: str
    doubt: bool = False


@lru_cache(maxsize=4096)
def read_head(head: str) -> tuple[str, Measure]:
    """The measure that a column's or row's head gives, and the head without its scale, which the figures now carry."""
    if scale := _SCALE.search(head):
        rest, unit = head[scale.end() :], ""
        if (words := re.match(r"\s(?:of\s)?([^(),;]{1,30})", rest)) and _is_unit(words[1].strip()):
            unit, rest = words[1].strip(), rest[words.end() :]
        if scale["first"] or scale["in"] or unit or scale["last"] or _is_aside(head, scale):
            measure = _scaled(scale, head)._replace(unit=unit)
            return " ".join(_LEFT_OVER.sub("", head[: scale.start()] + rest).split()), measure
    if _PERCENT.search(head) and not _COUNT_AND_SHARE.search(head):
        return head, Measure(unit="%")
    note = found[1].strip() if (found := _BRACKETED.search(head)) else head.rpartition(" ")[2]
    if currency := _CURRENCY_ALONE.fullmatch(note):
        return head, Measure(currency=_sign(currency[0]))
    return head, Measure(unit=note) if found and _is_unit(note) else NO_MEASURE


@lru_cache(maxsize=256)
def read_note(text: str) -> Measure:
    """The measure that a caption or a sentence gives for a whole table. "Millions of people" gives none."""
    for scale in _SCALE.finditer(text):
        closed = _ENDS_NOTE.match(text, scale.end())
        if scale["first"] or (closed and (scale["in"] or scale["last"] or _is_aside(text, scale))):
            return _scaled(scale, text)
        if not closed and (_is_aside(text, scale) or scale["in"]) and (own := read_head(text.rstrip(".:"))[1]).unit:
            return own
    return Measure(unit="%") if _PERCENT_NOTE.search(text) else NO_MEASURE


def is_bare(cell: str) -> bool:
    return _FIGURE.fullmatch(cell) is not None


def currency_of(cell: str) -> str:
    return (figure["currency"] or "") if (figure := _FIGURE.fullmatch(cell)) else ""


def narrowed(measure: Measure, labels: str, cell: str) -> Measure:
    """What holds of a wider measure under these heads: an amount per share, for one, has no scale."""
    if not measure.scale:
        return measure
    kind = _kind_of(labels)
    if kind == "shares":
        return Measure(doubt=True) if measure.excepts_shares else measure._replace(currency="")
    if kind == "each":
        return Measure(currency=measure.currency)
    if kind == "count" or (kind == "rate" and not currency_of(cell) and _size(cell) < _LARGEST_RATE):
        return Measure(doubt=True)
    return measure


def spell(cell: str, measure: Measure) -> Spelling | None:
    """How a cell that is only a figure reads with its sign, currency, scale and unit. None if it reads as it is."""
    if not (figure := _FIGURE.fullmatch(cell)):
        return None
    signs = (figure["outer"] or "") + (figure["inner"] or "")
    if len(signs) > 1 or (signs == "(") != bool(figure["close"]):
        return None
    sign = signs if signs in ("", "+") else "-"
    if figure["percent"] or figure["late"]:
        measure = Measure(unit="%")
    elif figure["currency"] and measure.unit:
        measure = NO_MEASURE
    if measure == NO_MEASURE and sign == signs:
        return None
    before = sign + ("" if measure.unit else figure["currency"] or measure.currency)
    after = "%" if measure.unit == "%" else "".join(f" {word}" for word in (measure.scale, measure.unit) if word)
    start, end = figure.span("digits")
    # What the cell itself says stays its own, so that an edit can reach it.
    if before.endswith(figure["lead"]):
        before, start = before.removesuffix(figure["lead"]), 0
    if after == figure["tail"]:
        after, end = "", len(cell)
    return Spelling(before, start, end, after, measure.doubt)


@lru_cache(maxsize=4096)
def _kind_of(labels: str) -> str:
    for kind, pattern in (("shares", _SHARES), ("each", _PER_SHARE), ("count", _COUNT), ("rate", _RATE)):
        if pattern.search(labels):
            return kind
    return ""


def _size(cell: str) -> float:
    figure = _FIGURE.fullmatch(cell)
    return float(figure["digits"].replace(",", "")) if figure else 0


def _is_aside(text: str, scale: re.Match[str]) -> bool:
    """Whether a scale stands apart, in brackets or after a comma, and is no word of a name such as "Thousand Oaks"."""
    before = text[: scale.start()].rstrip()
    return (
        before.endswith(("(", "[", ",")) or ("0" in scale[0] and "'" in scale[0].replace("’", "'")) or scale[0] == text
    )


def _scaled(scale: re.Match[str], text: str) -> Measure:
    word = scale["short"] or scale["long"]
    name = next(name for name, pattern in _SCALES.items() if re.fullmatch(pattern, word, re.IGNORECASE))
    exception = text[scale.end() :].lower().partition("except")[2].replace("per share", "").replace("per-share", "")
    return Measure(_sign(scale["first"] or scale["last"] or ""), name, excepts_shares="share" in exception)


def _sign(currency: str) -> str:
    last = currency.lower().rpartition(" ")[2]
    named = _NAMED_CURRENCIES.get(last) or _NAMED_CURRENCIES.get(last.removesuffix("s"))
    return named or (f"{currency} " if currency.isalpha() else currency)


def _is_unit(words: str) -> bool:
    """Whether the one parser of values reads these words as a unit."""
    if len(words) < 1 or words[0].isdigit() or words in ("s", "M", "K", "B"):
        return False  # "Author(s)", and letters that may be a scale.
    text = f"2 {words}"
    values = find_values(text)
    return (
        len(values) == 1 and isinstance(value := values[0], Quantity) and bool(value.unit) and value.at.end == len(text)
    )
