"""True or false, and one of an enum's options: values that the input seldom has in the same words."""

import re
from collections.abc import Sequence

from corrigo.core.records import Span
from corrigo.jobs.contract.grounding.fields import Entry
from corrigo.jobs.contract.grounding.index import InputIndex
from corrigo.jobs.contract.grounding.lookup import Lookup
from corrigo.jobs.contract.grounding.phrases import tokens_of
from corrigo.jobs.structured import shown

_ANSWERS = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False, "none": False}
_TICKED = re.compile(r"(?:[☒☑]|\[[xX]\]) ?([^☐☒☑\[]+)")


def is_choice(entry: Entry) -> bool:
    return isinstance(entry.value, bool) or (entry.value in entry.field.shape.options and not entry.field.forced)


def look_up_choice(entry: Entry, places: Sequence[Span], index: InputIndex) -> Lookup:
    """`places` are the values under the field's own key or column head."""
    stated = [(at, choice) for at in places if (choice := _choice_at(entry, at, index)) is not None]
    if found := [at for at, choice in stated if choice == entry.value]:
        return Lookup(found, confirmed=True)
    if stated:
        return Lookup(fault=f"the input does not give {shown(entry.value)} for this field", see=[stated[0][0]])
    if len(entry.field.shape.options) == 1:
        return Lookup(unchecked="The contract allows no other value.")
    return Lookup(unchecked="The input does not say so in as many words.", question="absent")


def _choice_at(entry: Entry, at: Span, index: InputIndex) -> object:
    text = at.of(index.text)
    tokens = tokens_of(ticked[1] if (ticked := _TICKED.search(text)) else text)
    if isinstance(entry.value, bool):
        return _ANSWERS.get(" ".join(tokens))
    return next((option for option in entry.field.shape.options if tokens == tokens_of(str(option))), None)
