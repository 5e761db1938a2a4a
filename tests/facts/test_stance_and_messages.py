"""Sentences that deny, and what a finding says, with the real verifier."""

import pytest

import corrigo
from corrigo import Text

DAM = "The Harlow Dam opened in 1961. Swimming is not allowed in the reservoir."


def check(text, source=DAM):
    return corrigo.facts([Text(source)], max_repairs=0).run(text)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("**Myth:** The Harlow Dam opened in 1971.", "passed"),
        ("It is a common misconception that the Harlow Dam opened in 1971.", "passed"),
        ("The claim that the Harlow Dam opened in 1971 is false.", "passed"),
        ("The Harlow Dam didn't open in 1971.", "passed"),
        ("The Harlow Dam opened in 1961, not 1971.", "passed"),
        ("# Myths\n\n- The Harlow Dam opened in 1971.", "passed"),
        ("**Myth:** The Harlow Dam opened in 1961.", "failed"),
        ("It is not true that the Harlow Dam opened in 1961.", "failed"),
        ("The Harlow Dam did not open in 1961.", "failed"),
        ("The Harlow Dam opened in 1971, not 1961.", "failed"),
        ("It is not true that the Harlow Dam won a prize.", "failed"),
    ],
)
def test_a_denial_is_judged_by_what_it_denies(text, status):
    assert check(text).status == status


@pytest.mark.parametrize(
    ("source", "text", "message"),
    [
        (
            "Online sales increased 1.1 percent.",
            "Online sales declined 1.1%.",
            "a rise of 1.1 percent, not a fall",
        ),
        (
            "Tickets will not be refunded after the show.",
            "Tickets will be refunded after the show.",
            'denies this, with "not"',
        ),
        ("The plan costs $10 per month.", "The plan costs $10 per year.", "month"),
        ("Support is available by email.", "Support is available by email and a 24/7 hotline.", '"24/7 hotline"'),
    ],
)
def test_a_message_names_the_real_fault(source, text, message):
    (finding,) = check(text, source).final.findings
    assert message in finding.message


def test_a_lead_in_that_counts_is_a_claim():
    source = "There are four types of timeouts. The pool timeout limits the wait for a connection."
    assert check("There are three types of timeouts:\n\n- The pool timeout limits the wait.", source).status == "failed"
