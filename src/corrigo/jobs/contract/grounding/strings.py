"""Names, identifiers, addresses and currencies against the input."""

import re

from corrigo.core.records import Span
from corrigo.jobs.contract.grounding.fields import Field
from corrigo.jobs.contract.grounding.index import InputIndex
from corrigo.jobs.contract.grounding.lookup import MOST_PLACES, Lookup
from corrigo.jobs.contract.grounding.phrases import tokens_of
from corrigo.jobs.structured import shown
from corrigo.values import find_values
from corrigo.values.calendar import CALENDAR_WORDS
from corrigo.values.currencies import SHARED_SIGNS
from corrigo.values.names import find_names, same_name
from corrigo.values.words import STOP, stem, terms

_EMAIL = re.compile(r"(?<![\w.+%-])\w[\w.+%'-]{0,64}@[\w-]+(?:\.[\w-]+)+")
_URL_START = re.compile(r"^(?:https?://)?(?:www\.)?", re.IGNORECASE)
_PHONE = re.compile(r"\+?[\d\s().-]{7,24}")
_NOTHING = re.compile(r"n/?a|none|null|unknown|not (?:\w+ed|given|available|found|known)|tb[dc]|string|\W+", re.I)
_NO_PARTY = re.compile(r"invoice|receipt|order|total|from|to|dear|hi|hello|thanks|(?:best|kind)? ?regards", re.I)
_HEADING = re.compile(r"(?:invoice|receipt|order|bill|billed|sold|ship) (?:from|to|by)\b:? |(?:from|to): ", re.I)
_GOES_ON = re.compile(r"[.@-]?\w|[\u0300-\u036f]")
_NAME_GOES_ON = re.compile(r" ([A-Z][a-z]+)\b(?!:)")
_CAME_BEFORE = re.compile(r"(?<=\w)|(?<=\w[.@+-])")
# In a longer text, a scan for each value would cost more than the index.
_SCANNED = 20_000
_SIGNS = {re.compile(sign, re.IGNORECASE): codes for sign, codes in SHARED_SIGNS.items()}
_SURE_SIGN = re.compile(r"[$€£¥₹₩]|\d ?(?:dollars|euros|yen|yuan|rupees|francs)\b", re.IGNORECASE)
_CODES = {code for codes in _SIGNS.values() for code in codes}
_IDENTIFIER = re.compile(r"(?<![\w.,/-])(?:[A-Z]{1,8}-?\d{2,}[\w-]*|\d{3,}(?:-\d{3,})+|\d{5,})\b(?![.,]\d)")
_MOST_NAMES = 2000
_OWN_WORDS = "The field asks for the model's own words."
_KNOWLEDGE = "It takes knowledge that the input does not give."
_CODE = re.compile(rf"(?<![A-Za-z])(?:{'|'.join(sorted(_CODES))})(?![A-Za-z])")


def is_currency(field: Field, text: str) -> bool:
    options = field.shape.options
    return text in _CODES and ("currency" in field.nouns or (len(options) > 1 and _CODES.issuperset(map(str, options))))


def look_up_currency(code: str, index: InputIndex) -> Lookup:
    """A currency follows from a sign, so it is wrong only where the input shows another and not this one."""
    text = index.text
    named = {match[0]: match for match in _CODE.finditer(text)}
    if code in named:
        return Lookup([Span(*named[code].span())], confirmed=True)
    sign, sharing = next((sign, codes) for sign, codes in _SIGNS.items() if code in codes)
    # "$42 CAD" is not USD.
    if named.keys().isdisjoint(sharing) and (own := sign.search(text) or re.search(rf"\b{code.lower()}\b", text)):
        return Lookup([Span(*own.span())], confirmed=True)
    other = next(iter(named.values()), None) or _SURE_SIGN.search(text)
    if not other:
        return Lookup(unchecked="The input names no currency.")
    return Lookup(fault=f"the input has {shown(other[0].lstrip('0123456789 '))}, which is not {code}")


def look_up_string(field: Field, text: str, index: InputIndex) -> Lookup:
    if not any(map(str.isalnum, text)):
        return _absent(field, text, index) if field.is_quoted else Lookup(unchecked="It has no words.")
    if field.is_party and (_NO_PARTY.fullmatch(text) or text.lower() in field.words):
        return Lookup(fault=f"{shown(text)} is a word of the document, not a name; give the name")
    if field.is_party and (heading := _HEADING.match(text)):
        return Lookup(fault=f"takes in the words {shown(heading[0].strip())}; give the name alone")
    if found := places_of(text, index):
        rest = [_NAME_GOES_ON.match(index.text, at.end) for at in found] if field.is_party else [None]
        if rest[0] and all(more and more[1].lower() not in STOP | CALENDAR_WORDS for more in rest):
            return Lookup(found, doubt=f"{shown(text)} may be only a part of {shown(text + rest[0][0])}")
        is_identifier = field.is_quoted and " " not in text and any(map(str.isdigit, text))
        return Lookup(found, others=texts_like(text, index) if is_identifier else ())
    # Spelt out, an identifier or a party's name would be a guess.
    is_exact = field.is_quoted and (field.forced or _is_name(text) or "@" in text) and field.nouns != ["name"]
    if not is_exact and (found := index.phrases.find_reworded(tokens_of(text))):
        return Lookup(found)
    if field.is_party and (found := _by_initials(text, index)):
        return Lookup(found)
    return _absent(field, text, index)


def _by_initials(text: str, index: InputIndex) -> list[Span]:
    """ "IBM" for "International Business Machines", and the other way round."""
    names = index.kept("all names", lambda: find_names(index.text))[:_MOST_NAMES]
    short = [at for at in names if " " in text and at.of(index.text).isupper() and at.end - at.start > 2]
    long = [at for at in names if text.isupper() and len(text) > 2 and " " in at.of(index.text)]
    return [
        at
        for at in (*short, *long)
        if text not in at.of(index.text) and at.of(index.text) not in text and same_name(text, at.of(index.text))
    ]


def places_of(text: str, index: InputIndex) -> list[Span]:
    tokens = tokens_of(text)
    return _verbatim(text, index.text) or (_places(text, tokens, index) if tokens else [])


def texts_like(text: str, index: InputIndex) -> list[Span]:
    """The input's addresses, identifiers or names, whichever this text is."""
    if "@" in text:
        return index.kept("addresses", lambda: [Span(*match.span()) for match in _EMAIL.finditer(index.text)])
    if " " not in text and any(map(str.isdigit, text)):
        return index.kept("identifiers", lambda: [Span(*match.span()) for match in _IDENTIFIER.finditer(index.text)])
    return index.kept("names", lambda: _names(index)) if text[:1].isupper() else []


def _names(index: InputIndex) -> list[Span]:
    """A lone capital that opens a sentence, or a key, makes no name."""
    text = index.text
    return [
        at
        for at in find_names(text)
        if text[at.end : at.end + 1] != ":"
        and (" " in at.of(text) or re.match(r"[a-z,] ", text[at.start - 2 : at.start]))
    ]


def _absent(field: Field, text: str, index: InputIndex) -> Lookup:
    absent, words = f"{shown(text)} is not in the input", set(terms(text))
    if field.is_quoted and _NOTHING.fullmatch(text):
        return Lookup(fault=f"{absent}; give the real value, or leave the field out if the contract allows that")
    if _names_a_standard(field, text, index):
        return Lookup(unchecked=_KNOWLEDGE)
    if field.is_written or field.is_inferred:
        return Lookup(unchecked=_OWN_WORDS if field.is_written else _KNOWLEDGE, question="absent")
    shared = words & index.phrases.stems
    reworded = Lookup(unchecked="It is not in the input in these words.", question="absent")
    if not field.is_quoted and words and shared == words and (field.is_thing or not _is_name(text)):
        return reworded
    is_close = field.may_be_written or (field.is_thing and bool(shared)) or _is_abbreviated(text, field, index)
    # Other words may be a paraphrase. Other figures are not.
    is_close = is_close and not (field.is_thing and any(word[0].isdigit() for word in words - shared))
    # The name of a drug or a diagnosis in a list is a common noun, for which there are other words.
    is_quoted = field.is_quoted and not (field.nouns == ["name"] and field.owner and not _is_name(text))
    if not is_close and (is_quoted or field.is_thing or _is_name(text)):
        # A place or a skill has other names, which a reader may know. A party or an identifier has none.
        is_exact = field.forced or field.is_party or (field.is_quoted and not re.fullmatch(r"[^\d@/]+", text))
        return Lookup(fault=f"{absent}; copy it as the input writes it", question=None if is_exact else "absent")
    return Lookup(doubt=absent, question="absent") if is_close or len(text.split()) <= 2 or field.in_row else reworded


def _names_a_standard(field: Field, text: str, index: InputIndex) -> bool:
    """Whether the value is a code from a list such as ICD-10, which the field names and the input does not."""
    if " " in text or text.lower() != text.upper() != text or field.is_quoted:
        return False
    from corrigo.documents.classifier import is_common_word

    named = [*field.words, *map(str.lower, re.findall(r"\b[A-Z]{3,}\b", str(field.shape.get("description", ""))))]
    rare = [word for word in named if word.isalpha() and not is_common_word(word)]
    return bool(rare) and index.phrases.stems.isdisjoint(map(stem, rare))


def _is_abbreviated(text: str, field: Field, index: InputIndex) -> bool:
    """Whether the input has a place's initials, as "NYC" for "New York". A party's name is never spelled out for it."""
    initials = "".join(word[0] for word in text.split() if word[0].isupper())
    is_place = field.is_thing or field.nouns[-1:] == ["city"]
    return is_place and len(initials) > 1 and bool(re.search(rf"\b{initials}[A-Z]?\b", index.text))


def _verbatim(text: str, source: str) -> list[Span]:
    """Most values are copied exactly, and finding those takes no index."""
    found: list[Span] = []
    at = source.find(text) if len(source) < _SCANNED else -1
    while at >= 0 and len(found) < MOST_PLACES:
        if not (_GOES_ON.match(source, at + len(text)) or _CAME_BEFORE.match(source, at)):
            found.append(Span(at, at + len(text)))
        at = source.find(text, at + 1)
    return found


def _places(text: str, tokens: list[str], index: InputIndex) -> list[Span]:
    phrases = index.phrases
    if _EMAIL.fullmatch(text):
        # A name and a domain in the input do not make an address.
        known = index.kept("emails", lambda: {m[0].lower(): [Span(*m.span())] for m in _EMAIL.finditer(index.text)})
        return known.get(text.lower(), [])
    if found := phrases.find(tokens_of(_URL_START.sub("", text)) or tokens):
        return found
    if _PHONE.fullmatch(text) and text.startswith("+"):
        # The country code may have been added, and the trunk zero dropped.
        digits = "".join(tokens)
        forms = (f"{zero}{digits[cut:]}" for cut in (1, 2, 3) for zero in ("", "0", f"{digits[:cut]}0"))
        return next(filter(None, (phrases.find_joined(form) for form in forms if len(form) >= 7)), [])
    if len(text) < 40 and (values := find_values(text)) and " ".join(one.at.of(text) for one in values) == text:
        # "Q3 2026" is two values, and so is "the third quarter of 2026".
        runs = (index.values[start : start + len(values)] for start in range(len(index.values) - len(values) + 1))
        return [Span(run[0].at.start, run[-1].at.end) for run in runs if all(map(_exactly, values, run))]
    if " " not in text:
        return []
    parts = [tokens_of(part) for part in re.split(r"[,\n]", text)]
    if len(parts) > 1 and all(places := [phrases.find(part) for part in parts if part]):
        return places[0]
    return [at for at in phrases.find_near(tokens) if _is_rearranged(at.of(index.text), tokens)]


def _is_rearranged(written: str, tokens: list[str]) -> bool:
    """Only initials and small words may be left out, and only a comma or a slash turns a name round."""
    kept = [token for token in tokens_of(written) if token in tokens or (len(token) > 1 and token not in STOP)]
    return kept == tokens or (not {",", "/"}.isdisjoint(written) and sorted(kept) == sorted(tokens))


def _exactly(a: object, b: object) -> bool:
    parts = ("amount", "unit", "year", "month", "day", "quarter", "minutes")
    return type(a) is type(b) and all(getattr(a, part, None) in (None, getattr(b, part, None)) for part in parts)


def _is_name(text: str) -> bool:
    """Whether text looks like a name or a code, and not like a phrase of the model's own."""
    words = text.split()
    if len(words) == 1:
        return any(map(str.isdigit, text)) or "@" in text or "://" in text
    carrying = [word for word in words if word.lower() not in STOP and word[0].isalnum()]
    return 1 < len(carrying) <= 8 and not any(word[0].islower() for word in carrying)
