"""A chat model's reply as JSON that meets a schema. Other jobs ask their questions through it."""

from corrigo.jobs.structured.capability import GROUNDED
from corrigo.jobs.structured.functions import Call, name_of, parameters_of, wrapped
from corrigo.jobs.structured.inputs import Input, text_in
from corrigo.jobs.structured.iso import iso_forms
from corrigo.jobs.structured.loop import SMALL, Editor, ValueCheck, as_step, structured, writer
from corrigo.jobs.structured.reading import Reading, read_json, read_reply, read_value
from corrigo.jobs.structured.shapes import Shape, Steps, label_of, words_of
from corrigo.jobs.structured.syntax import shown
from corrigo.jobs.structured.terms import Contract, not_json

__all__ = [
    "GROUNDED",
    "SMALL",
    "Call",
    "Contract",
    "Editor",
    "Input",
    "Reading",
    "Shape",
    "Steps",
    "ValueCheck",
    "as_step",
    "iso_forms",
    "label_of",
    "name_of",
    "not_json",
    "parameters_of",
    "read_json",
    "read_reply",
    "read_value",
    "shown",
    "structured",
    "text_in",
    "words_of",
    "wrapped",
    "writer",
]
