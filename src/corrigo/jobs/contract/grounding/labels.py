"""Notice a value that is in the input, but under another heading: the subtotal given as the total."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from corrigo.core.records import Span
from corrigo.jobs.contract.grounding.fields import Entry
from corrigo.jobs.contract.grounding.material import Lookup, Material
from corrigo.jobs.structured import words_of
from corrigo.values.words import stem

_GENERIC = {"date", "time", "amount", "value", "name", "number", "no", "cents", "at", "on", "in", "usd", "eur", "gbp"}
_FILLERS = _GENERIC | {"is", "was", "are", "of", "by", "the", "to", "comes", "be", "will", "from", "for", "a", "an"}
_FILLERS |= {"now", "only", "just", "currently", "about"}
_OUTDATED = re.compile(r"(?:^|[.,;(\n] ?)(?:was|previously|formerly|originally):? \Z|\b(?:down|up|moved) from \Z", re.I)
_ISSUED = re.compile(r"\b(?:issued|dated|sent|(?:invoice|issue) date)(?: on)?[:\s]+\Z", re.IGNORECASE)
_LABEL = re.compile(r"(?:(?![.!?] )[^\d,;|\n])*(?::\s*)?\Z")
_HEADED_LINE = re.compile(r"^[^:\n]{1,40}:[ \t]*(\S.*)", re.MULTILINE)
_SAME = {
    "total": ("amount due", "balance due", "payable"),
    "due": ("payable", "pay", "deadline"),
    "vendor": ("seller", "supplier"),
    "customer": ("client", "buyer", "bill", "billed"),
}
_RIVALS = {
    "total": ("subtotal", "sub total", "tax", "vat", "shipping", "discount", "tip"),
    "due": ("issued", "issue", "dated", "invoice", "sent"),
    "vendor": ("customer", "client", "buyer", "bill", "billed"),
}
_MOST_VALUES = 2000

_Label = tuple[str, ...]


def labelled(entry: Entry, places: Sequence[Span], material: Material) -> list[Span]:
    """The places that the input heads with the field's name, or with another word for it."""
    own, rivals = _labels_of(entry)
    headings = ((at, _before(at, material)) for at in places[:_MOST_VALUES])
    return [at for at, heading in headings if _longest(heading, own) > _longest(heading, rivals)]


def weigh_labels(entry: Entry, lookup: Lookup, material: Material) -> Lookup:
    """A fault takes a heading on both sides: the field's own on another value, and another field's on this one."""
    if len(entry.steps) != 1 or not lookup.found:
        return lookup
    others = lookup.others or (_lines(material) if isinstance(entry.value, str) else [])
    if set(others) <= set(lookup.found):
        return _alone(entry, lookup, material)
    if labelled(entry, lookup.found, material):
        return lookup
    headed = labelled(entry, others, material)
    if not headed or any(at.overlaps(found) for at in headed for found in lookup.found):
        return lookup
    says = f"the input gives {material.quote(headed[-1])} for this field"
    if all(_longest(_before(at, material), _labels_of(entry)[1]) or _is_outdated(at, material) for at in lookup.found):
        return replace(lookup, fault=f"the input has {material.quote(lookup.found[0])} under another heading; {says}")
    if entry.field.is_money and not any(at.overlaps(found) for at in others for found in lookup.found):
        return replace(lookup, fault=f"the input's {material.quote(lookup.found[0])} is no amount of money; {says}")
    return replace(lookup, doubt=lookup.doubt or says)


def _alone(entry: Entry, lookup: Lookup, material: Material) -> Lookup:
    """An invoice's only date may be the day of its issue, from which terms such as "net 30" count."""
    if "due" not in entry.field.nouns or lookup.doubt or not isinstance(entry.value, str):
        return lookup
    if all(_ISSUED.search(material.text[max(0, at.start - 20) : at.start]) for at in lookup.found):
        return replace(lookup, doubt=f"the input gives {material.quote(lookup.found[0])} as the day of issue")
    return lookup


def is_named_near(entry: Entry, places: Sequence[Span], material: Material) -> bool:
    """Whether any word of the field's name stands among the few words before or after one of the places."""
    own = {word for label in _labels_of(entry)[0] for word in label}
    after = (_label(re.split(r"[\d,;.\n]", material.text[at.end : at.end + 30])[0]) for at in places)
    return any(not own.isdisjoint(words) for words in (*(_before(at, material) for at in places), *after))


def _is_outdated(at: Span, material: Material) -> bool:
    return bool(_OUTDATED.search(material.text[max(0, at.start - 30) : at.start]))


def _lines(material: Material) -> list[Span]:
    return [Span(*match.span(1)) for match in _HEADED_LINE.finditer(material.text)]


def _label(name: str) -> _Label:
    return tuple(stem(word) for word in words_of(name) if word not in _FILLERS)


def _labels_of(entry: Entry) -> tuple[list[_Label], list[_Label]]:
    return _own_and_rivals(entry.field.name, tuple(entry.siblings)[:50])


@lru_cache(maxsize=1024)
def _own_and_rivals(name: str, siblings: tuple[str, ...]) -> tuple[list[_Label], list[_Label]]:
    def listed(table: dict[str, tuple[str, ...]]) -> list[str]:
        return [word for key, words in table.items() if _label(key) == _label(name) for word in words]

    own = [_label(word) for word in (name, *listed(_SAME))]
    return own, [rival for word in (*siblings, *listed(_RIVALS)) if (rival := _label(word)) not in own]


def _before(at: Span, material: Material) -> _Label:
    # A note in brackets, such as "(20%)", may stand between a heading and its value.
    text = re.sub(r"\([^()]*\)", "", material.text[max(0, at.start - 60) : at.start])
    return _label(match[0]) if (match := _LABEL.search(text)) else ()


def _longest(heading: _Label, labels: Sequence[_Label]) -> int:
    """The length of the longest label that the heading ends in."""
    return max((len(label) for label in labels if label and heading[-len(label) :] == label), default=0)
