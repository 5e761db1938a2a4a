"""Notice a value that is in the input, but not as its field's: the subtotal as the total, a symptom that is denied."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache

from corrigo.core.records import Span
from corrigo.jobs.contract.grounding.fields import Entry, Field
from corrigo.jobs.contract.grounding.heads import (
    IS_KEY,
    LEADS,
    NEAR,
    PARTLY,
    Head,
    Label,
    fit,
    head_of,
    is_of_another_kind,
    mentions,
    names_of,
)
from corrigo.jobs.contract.grounding.index import InputIndex
from corrigo.jobs.contract.grounding.lookup import Lookup
from corrigo.jobs.structured import words_of
from corrigo.values.words import NEGATION

# Headings that an answer need have no field for, and that are mistaken for these.
_RIVALS = {
    "total": ("subtotal", "sub total", "tax", "vat", "shipping", "discount", "tip"),
    "due": ("issued", "issue", "dated", "invoice", "sent"),
    "vendor": ("customer", "client", "buyer", "bill", "billed"),
}
_OUTDATED = re.compile(r"(?:^|[.,;(\n] ?)(?:was|previously|formerly|originally):? \Z|\b(?:down|up|moved) from \Z", re.I)
_ISSUED = re.compile(r"\b(?:issued|dated|sent|(?:invoice|issue) date)(?: on)?[:\s]+\Z", re.IGNORECASE)
_LISTS_DENIALS = re.compile("negat|absent|exclu|missing|lack|prohib|forbid|restrict|avoid|limit|reason|cause")
_DENIAL = re.compile(
    rf"{NEGATION.pattern}(?! only\b)|\bden(?:y|ies|ied)\b|\bnegative for\b|\bruled? out\b", re.IGNORECASE
)
_FORMER = re.compile(r"\b(?:earlier|previous|former|prior|old|original)\b", re.IGNORECASE)
_RELATIVE = re.compile(
    r"\b(?:(?:grand)?(?:mother|father|parents?)|sister|brother|aunt|uncle|family (?:history|hx))\b", re.IGNORECASE
)
_SPEAKS = re.compile(r"\b(?:that|reports?|says?|said|states?|notes?|he|she|they|patient|pt)\b", re.IGNORECASE)
_OF_RELATIVES = re.compile("famil|relati")
_MOST_VALUES = 2000
_MOST_FOR_AN_ITEM = 20


def fit_at(entry: Entry, at: Span, index: InputIndex) -> float:
    """How well the input's words at a place name the entry's field. 0 if they name another better."""
    own = fit(names_of(entry.field), _head_for(entry, at, index))
    return 0 if own and _other_fit(entry, at, index) > max(own, PARTLY) else own


def labelled(entry: Entry, places: Sequence[Span], index: InputIndex, least: float = LEADS) -> list[Span]:
    """The places that the input heads with the field's name, the best first."""
    fits = {at: fit_at(entry, at, index) for at in places[:_MOST_VALUES]}
    return sorted((at for at in fits if fits[at] >= least), key=lambda at: -fits[at])


def is_named_in(entry: Entry, at: Span, index: InputIndex) -> bool:
    return mentions(names_of(entry.field), at.of(index.text))


def keyed(entry: Entry, index: InputIndex, least: float = LEADS) -> list[Span]:
    """The values of the keys that name the field. Of a table, only a lone row counts."""
    layout, text = index.layout, entry.value if isinstance(entry.value, str) else ""
    cells = [cell for cell in layout.cells[:_MOST_VALUES] if cell.row is None or len(layout.rows) == 1]
    places = labelled(entry, [cell.at for cell in cells], index, least)
    return [at for at in places if (cell := layout.cell(at)) and not is_of_another_kind(entry.field, cell.key, text)]


def is_certain(entry: Entry, at: Span, peers: Sequence[Span], index: InputIndex) -> bool:
    """Whether a correction may name the value at this place: the input gives it for the field, and gives no other."""
    if entry.row is not None or labelled(entry, peers, index, PARTLY) != [at] or fit_at(entry, at, index) < LEADS:
        return False
    passage = index.layout.passage(at)
    if _DENIAL.search(passage.of(index.text)) or _is_outdated(at, index) or _is_former(entry, at, index):
        return False
    # A value without a heading of its own may put this one right: "Sorry, make that $45."
    return all(other == at or _other_fit(entry, other, index) >= LEADS for other in peers[:_MOST_VALUES])


def weigh_labels(entry: Entry, lookup: Lookup, taken: Collection[int], index: InputIndex) -> Lookup:
    """`taken` are the ends of the places where the answer's values stand."""
    if lookup.unchecked and entry.row is None:
        return _against_key(entry, lookup, index)
    if not lookup.stands or lookup.confirmed:
        return lookup
    if doubt := _disowned(entry, lookup, index):
        return replace(lookup, doubt=doubt, question="misplaced", see=lookup.found[:1])
    others = lookup.others
    if not others and entry.row is None and isinstance(entry.value, str) and ":" in index.text:
        others = index.kept(("keyed", entry.field, entry.value.isalpha()), lambda: keyed(entry, index))
    rivals = [
        at
        for at in others[: _MOST_FOR_AN_ITEM if entry.is_listed else _MOST_VALUES]
        if not any(at.overlaps(own) for own in lookup.found)
    ]
    if not rivals:
        return _alone(entry, lookup, index)
    lookup = replace(lookup, found=sorted(lookup.found, key=lambda at: -fit_at(entry, at, index)))
    return _against_rivals(entry, lookup, rivals, taken, index)


def is_settled(entry: Entry, lookup: Lookup, index: InputIndex) -> bool:
    """Whether the value is all that stands under its field's key, so that there is nothing more to read."""
    at, cell = lookup.found[0], index.layout.cell(lookup.found[0])
    if not cell or fit_at(entry, at, index) < IS_KEY or (entry.row is None and len(keyed(entry, index, IS_KEY)) != 1):
        return False
    rest = index.text[cell.at.start : at.start] + index.text[at.end : cell.at.end]
    return not any(map(str.isalnum, rest))


def may_be_denied(entry: Entry) -> bool:
    """Not for a field such as `negative_findings`, nor a figure: the "no" of "no later than 2 June" denies nothing."""
    is_phrase = isinstance(entry.value, str) and not any(map(str.isdigit, entry.value))
    # A topic or a tag may well be something that is lacking.
    is_phrase = is_phrase and not (entry.field.is_written and entry.is_listed)
    return is_phrase and not _DENIAL.search(name := _full_name(entry)) and not _LISTS_DENIALS.search(name)


def is_denied(places: Sequence[Span], index: InputIndex) -> bool:
    """Whether a word of denial shares a clause with each of the places."""
    clauses = ((at, index.layout.clause(at)) for at in places)
    return all(
        _DENIAL.search(f"{index.text[clause.start : at.start]} {index.text[at.end : clause.end]}")
        for at, clause in clauses
    )


def _against_rivals(
    entry: Entry, lookup: Lookup, rivals: list[Span], taken: Collection[int], index: InputIndex
) -> Lookup:
    """A fault takes a heading on both sides: the field's own on another value, and another field's on this one."""
    here, own = lookup.found[0], fit_at(entry, lookup.found[0], index)
    free = [at for at in rivals if at.end not in taken]
    if free and all(_is_former(entry, at, index) for at in lookup.found):
        doubt = f"the input has {index.quote(here)} as an earlier one"
        return replace(lookup, doubt=doubt, question="misplaced", see=[here, free[0]])
    if own >= LEADS:
        return lookup
    misheaded = not own and all(is_anothers(entry, at, index) for at in lookup.found)
    headed = [at for at in labelled(entry, rivals, index, PARTLY) if fit_at(entry, at, index) > own]
    if headed and fit_at(entry, headed[0], index) >= LEADS and not entry.is_listed:
        cell = index.layout.cell(here)
        if misheaded or (not own and entry.row is not None and cell and cell.row is not None):
            return replace(
                lookup, fault=f"the input has {index.quote(here)} under another heading", see=[here, headed[0]]
            )
        if entry.field.is_money and not any(at.overlaps(found) for at in lookup.others for found in lookup.found):
            return replace(
                lookup, fault=f"the input's {index.quote(here)} is no amount of money", see=[here, headed[0]]
            )
    if headed or (misheaded and free):
        doubt = "the input heads another value with this field's name"
        doubt = doubt if headed else f"the input has {index.quote(here)} under another heading"
        return replace(lookup, doubt=doubt, question="misplaced", see=[here, *headed[:1]])
    if misheaded and not isinstance(entry.value, str) and (named := _named_elsewhere(entry, lookup.found, index)):
        return replace(lookup, doubt=f"the input has {index.quote(here)} under another heading", see=[here, named])
    if own < NEAR and len(entry.steps) == 1 and not lookup.doubt and (rival := _alike(entry, here, free, index)):
        doubt = f"nothing ties {index.quote(here)} to this field, and the input also has {index.quote(rival)}"
        return replace(lookup, doubt=doubt, question="untied")
    return lookup


def _named_elsewhere(entry: Entry, found: Sequence[Span], index: InputIndex) -> Span | None:
    """A number beside the field's name, which is not beside the value: "a deposit of two months' rent"."""
    if entry.row is not None or any(is_named_in(entry, index.layout.passage(at), index) for at in found):
        return None
    places = (one.at for one in index.quantities[:_MOST_VALUES])
    return next((at for at in places if is_named_in(entry, index.layout.passage(at), index)), None)


def _alike(entry: Entry, here: Span, free: Sequence[Span], index: InputIndex) -> Span | None:
    """Another date, an amount in the same unit, or for an identifier of two digits, what looks more like one."""
    if isinstance(entry.value, str):
        is_telling = len(entry.value) > 2 if entry.field.is_quoted else entry.field.nouns == ["date"]
        return next(iter(free), None) if entry.value[:1].isdigit() and not is_telling else None
    units = index.units
    return next((at for at in free if units.get(here) and units.get(at) == units.get(here)), None)


def _against_key(entry: Entry, lookup: Lookup, index: InputIndex) -> Lookup:
    """A value of the model's own is doubtful where the input states one for the field."""
    if isinstance(entry.value, bool) or entry.field.shape.options or entry.is_listed or entry.field.is_worked_out:
        return lookup
    is_number = isinstance(entry.value, int | float)
    stated = labelled(entry, lookup.others, index) if is_number else keyed(entry, index, IS_KEY)
    if not stated or entry.field.is_opinion or entry.field.is_inferred:
        return lookup
    return replace(lookup, doubt="the input gives another value for this field", see=stated[:1], unchecked=None)


def _disowned(entry: Entry, lookup: Lookup, index: InputIndex) -> str | None:
    """The doubt about a phrase that the input has only to deny it, or only of somebody's relative."""
    if not isinstance(entry.value, str) or any(map(str.isdigit, entry.value)):
        return None
    text, name, quote = index.text, _full_name(entry), index.quote(lookup.found[0])
    # Most inputs have no such word, and then their layout need not be read.
    denies, has_relative = index.kept("disowning", lambda: (_DENIAL.search(text), _RELATIVE.search(text)))
    just_before = (" ".join(head_of(at, index).before[-2:]) for at in lookup.found)
    if denies and may_be_denied(entry) and all(map(_DENIAL.search, just_before)):
        return f"the input denies {quote}"
    if not has_relative or _RELATIVE.search(name) or _OF_RELATIVES.search(name):
        return None
    # In "Mother reports that he has a rash", the relative only speaks.
    leads = (_SPEAKS.split(text[index.layout.passage(at).start : at.start])[-1] for at in lookup.found)
    is_phrase = all(text[at.start].islower() for at in lookup.found)
    return f"the input says {quote} of a relative" if is_phrase and all(map(_RELATIVE.search, leads)) else None


def _full_name(entry: Entry) -> str:
    return " ".join([*words_of(entry.field.owner), *entry.field.words])


def _alone(entry: Entry, lookup: Lookup, index: InputIndex) -> Lookup:
    """An invoice's only date may be the day of its issue, from which terms such as "net 30" count."""
    if "due" not in entry.field.nouns or lookup.doubt or not isinstance(entry.value, str):
        return lookup
    if all(_ISSUED.search(index.text[max(0, at.start - 20) : at.start]) for at in lookup.found):
        return replace(lookup, doubt=f"the input gives {index.quote(lookup.found[0])} as the day of issue")
    return lookup


def is_anothers(entry: Entry, at: Span, index: InputIndex) -> bool:
    return _other_fit(entry, at, index) >= LEADS or _is_outdated(at, index)


def _is_outdated(at: Span, index: InputIndex) -> bool:
    return bool(_OUTDATED.search(index.text[max(0, at.start - 30) : at.start]))


def _is_former(entry: Entry, at: Span, index: InputIndex) -> bool:
    return bool(_FORMER.search(" ".join(head_of(at, index).before[-3:]))) and not _FORMER.search(_full_name(entry))


def _other_fit(entry: Entry, at: Span, index: InputIndex) -> float:
    return fit(_other_names(entry.field, entry.neighbours), _head_for(entry, at, index))


def _head_for(entry: Entry, at: Span, index: InputIndex) -> Head:
    """For a value of a list's object, the first cell of a table's row names that object, and no field."""
    head, cell = head_of(at, index), index.layout.cell(at) if entry.row is not None else None
    return Head(head.key) if cell and cell.row is not None else head


@lru_cache(maxsize=1024)
def _other_names(field: Field, neighbours: tuple[Field, ...]) -> list[Label]:
    own = names_of(field)
    listed = [tuple(rival.split()) for word in field.subject for rival in _RIVALS.get(word, ())]
    # A row's name goes by the name of its list, which heads the whole row.
    others = [
        name
        for other in neighbours
        for name in names_of(other)
        if name[:-1] != tuple(words_of(field.owner)) or not field.in_row
    ]
    return [name for name in dict.fromkeys([*others, *listed]) if name not in own and not set(name) <= set(field.words)]
