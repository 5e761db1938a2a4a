"""Structured output under a contract."""

from corrigo.jobs.contract.decorator import contracted
from corrigo.jobs.contract.job import contract
from corrigo.jobs.contract.standalone import schema_check
from corrigo.jobs.structured import (
    Call,
    Contract,
    Reading,
    as_step,
    name_of,
    parameters_of,
    read_reply,
    text_in,
    wrapped,
)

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
