"""Structured output under a contract."""

from corrigo.jobs.contract.decorator import contracted
from corrigo.jobs.contract.functions import Call, name_of, parameters_of, wrapped
from corrigo.jobs.contract.inputs import text_in
from corrigo.jobs.contract.job import as_step, contract
from corrigo.jobs.contract.reading import Reading, read_reply
from corrigo.jobs.contract.standalone import schema_check
from corrigo.jobs.contract.terms import Contract

__all__ = [
    "Call",
    "Contract",
    "Reading",
    "as_step",
    "contract",
    "contracted",
    "name_of",
    "parameters_of",
    "read_reply",
    "schema_check",
    "text_in",
    "wrapped",
]
