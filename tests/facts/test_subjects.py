"""What stands under one heading backs no claim about its sibling."""

import pytest

import corrigo
from corrigo import Text

VENDORS = """# Couriers

## Skylark

Founded in 2014. It flies medical supplies for hospitals. Its fleet is electric.

## Tern

Founded in 2019. It flies groceries for supermarkets. Its fleet runs on petrol.
"""
PLANS = "# Basic\n\nThe plan includes 10 GB of storage.\n\n# Pro\n\n- 100 GB\n- Phone support\n"
TIERS = (
    "# Solo\n\nThe plan costs $5. It has email support.\n\n# Team\n\nThe plan costs $9. It has everything in Solo.\n"
)
CHANGES = "# Changes\n\n## 4.1.0 (2024-05-02)\n\n- Added dark mode.\n\n## 4.0.0 (2023-11-20)\n\n- Added offline maps.\n"
TOPICS = "# History\n\nThe dam opened in 1961.\n\n# Design\n\nInes Okafor led the work. The dam is 90 metres tall.\n"
TOOLS = (
    "## Lumen\n\nWe watch our systems through Lumen.\n\n## Warden\n\nWarden keeps work laptops securely configured.\n"
)
NOTES = (
    "# Segments\n\nThe firm has two segments. Net sales grew. Online sales grew.\n\n"
    "# Markets\n\nThe firm sold boats in Chile. Net sales there grew. Online sales there fell.\n"
)
PAGES = {
    "skylark.md": "# Skylark\n\nThe company is based in Porto. It sells drones.",
    "tern.md": "# Tern\n\nThe company is based in Oslo. It sells boats.",
}


def check(text, sources):
    named = sources if isinstance(sources, dict) else {"source.md": sources}
    return corrigo.facts([Text(body, name) for name, body in named.items()], max_repairs=0).run(text)


@pytest.mark.parametrize(
    ("sources", "text", "status"),
    [
        (VENDORS, "## Tern\n\nIts fleet is electric.", "failed"),
        (VENDORS, "## Skylark\n\nIts fleet is electric.", "passed"),
        (VENDORS, "- **Tern:** flies medical supplies for hospitals.", "failed"),
        (VENDORS, "| Firm | Founded |\n|---|---|\n| Skylark | 2019 |\n", "failed"),
        (VENDORS, "Skylark flies medical supplies, and Tern flies groceries.", "passed"),
        (PLANS, "# Pro\n\nThe plan includes 10 GB of storage.", "failed"),
        ("The survey covered New Mexico. It counted 41 clinics.", "The survey counted 41 clinics in Mexico.", "failed"),
        (CHANGES, "Version 4.0.0 added dark mode.", "failed"),
        (CHANGES, "## 4.1.0\n\n- Added dark mode.", "passed"),
        (TOOLS, "- **Lumen** keeps work laptops securely configured.", "failed"),
        (NOTES, "# Segments\n\nThe firm sold boats in Chile.", "passed"),
        (TOPICS, "# History\n\nThe dam is 90 metres tall.", "passed"),
        (PAGES, "# Tern\n\nThe company is based in Porto.", "failed"),
        (PAGES, "# Tern\n\nThe company is based in Oslo.", "passed"),
    ],
)
def test_a_claim_is_backed_only_under_its_own_subject(sources, text, status):
    assert check(text, sources).status == status


def test_a_section_that_takes_in_its_sibling_keeps_that_evidence():
    (claim,) = check("# Team\n\nIt has email support.", TIERS).final.claims
    assert "It has email support." in [quote.text for quote in claim.evidence]
    assert "stands under" not in claim.reasoning


def test_the_finding_says_whose_fact_it_is():
    (finding,) = check("## Tern\n\n- Founded in 2014", VENDORS).final.findings
    assert 'stands under "Skylark"' in finding.message
    assert "Founded in 2014." in [quote.text for quote in finding.evidence]


def test_a_row_that_has_another_value_of_the_claim_is_the_right_row():
    plan = "| Wave | Start Date |\n|---|---|\n| Wave 2 | 2026-01-19 |\n| Wave 4 | 2026-02-02 |\n"
    assert corrigo.facts([corrigo.Text(plan)]).run("Wave 4 starts on 2 February 2026.").status == "passed"
