"""Advice takes its amounts for granted: "Be sure to claim your $80 allowance".

An entailment model reads such a sentence as asserting little, and lets an invented amount through.
"""

from corrigo.core.records import Span
from corrigo.documents.classifier import classify
from corrigo.documents.imperatives import is_imperative
from corrigo.documents.statements import Statement
from corrigo.jobs.facts.evidence import Selection
from corrigo.jobs.facts.mentions import mentions
from corrigo.jobs.facts.turns.own_words import OwnWords, is_about_the_user
from corrigo.jobs.facts.turns.sums import may_be_worked_out
from corrigo.values import Quantity, agrees, find_values


def invented_amount(claim: Statement, evidence: Selection, own: OwnWords) -> Span | None:
    """In advice, the first value with a unit that no passage has or leads to, and that the user did not give."""
    text = claim.text
    amounts = [one for one in find_values(text) if isinstance(one, Quantity) and one.unit and not one.figurative]
    if not amounts or not (is_imperative(text) or (is_about_the_user(text) and classify(text)[1] == "advice")):
        return None
    backed = {mention.at for mention in mentions(claim, evidence) if mention.backers}
    for amount in amounts:
        is_given = amount.at in backed or any(agrees(amount, figure.value) for figure in own.figures)
        if not is_given and not may_be_worked_out(amount, text, evidence, own):
            return amount.at
    return None
