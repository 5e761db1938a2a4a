"""Quotations, conflicts and code. The judge passes every claim, so each finding comes from an exact check."""

import pytest

import corrigo
from corrigo import Text
from corrigo.core.edits import apply_fixes
from corrigo.jobs.facts.judges.protocol import Judgement
from corrigo.jobs.facts.judges.verifier import Entailment

SPEECH = (
    '"It was a good year, but we have a lot of work ahead," said Ines Okafor. '
    'She added: "We will raise the dividend, provided fuel prices stay stable. '
    "I don't think we will close the plant.\" "
    '"Our people," she said, "deserve the credit for this result." The report is called "A Year of Quiet Change".'
)
MANUAL = """# Kiln

Kiln builds sites. Call `kiln.build(source, out_dir="site")` to build one.

Set `KILN_CACHE_DIR` to move the cache. The `--watch` flag rebuilds on every change.

```sh
kiln serve --port 8000 --open
```
"""


@pytest.fixture(autouse=True)
def lenient_verifier(monkeypatch):
    async def supported(self, claim, evidence):
        return Judgement("supported")

    monkeypatch.setattr(Entailment, "__call__", supported)


def findings(text, *sources):
    run = corrigo.facts(
        [Text(source, f"{name}.md") for name, source in zip("abc", sources, strict=False)], max_repairs=0
    ).run(text)
    assert not run.final.skipped
    return run.final.findings


@pytest.mark.parametrize(
    "text",
    [
        "“IT WAS A GOOD YEAR,” said Ines Okafor.",
        'Okafor said it was "a good year ... [with] a lot of work ahead".',
        'Okafor said: "Our people deserve the credit for this result."',
        'Okafor said "we will raise the dividend" if fuel prices stay stable.',
        "Okafor said: “I don’t think we will close the plant.”",
        'Okafor said the report, "A Year Of Big Change", is out.',
        'The so-called "good years to come" are far off, Okafor said.',
        'The firm had a "pretty decent run" this time.',
        'Her aims include "a lot of work ahead".',
        'It was hardly "a good month" for the firm.',
    ],
)
def test_faithful_quotations_titles_and_scare_quotes_pass(text):
    assert findings(text, SPEECH) == []


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        (
            '"It was a great year, but we have some work ahead," said Ines Okafor.',
            '"It was a good year, but we have a lot of work ahead," said Ines Okafor.',
        ),
        (
            'Okafor promised: "We will raise the dividend."',
            'Okafor promised: "We will raise the dividend, provided fuel prices stay stable."',
        ),
        ('Okafor said "we will close the plant".', 'Okafor said "I don\'t think we will close the plant".'),
        (
            'She said: "It was a good year. Our staff deserve the credit for this result."',
            'She said: "It was a good year. Our people deserve the credit for this result."',
        ),
    ],
)
def test_an_altered_or_cut_quotation_gets_the_real_words(text, fixed):
    (finding,) = findings(text, SPEECH)
    assert (finding.severity, apply_fixes(text, [finding.fix])[0]) == ("error", fixed)


def test_an_altered_quotation_needs_no_verb_of_speech():
    (finding,) = findings('Okafor lists staff who "deserve the blame for this result".', SPEECH)
    assert (finding.severity, finding.message) == ("error", 'The source has "deserve the credit for this result".')


def test_a_quotation_that_only_drops_an_article_is_a_warning():
    (finding,) = findings('Okafor said: "We will raise dividend, provided fuel prices stay stable."', SPEECH)
    assert (finding.rule, finding.severity) == ("loose-quotation", "warning")


def test_an_invented_quotation_is_unsubstantiated():
    (finding,) = findings('Okafor said: "Nothing can stop this great company from growing now."', SPEECH)
    assert finding.rule == "unsubstantiated-claim"


def test_sources_that_differ_make_a_warning_that_shows_both():
    (finding,) = findings("Acme employs 310 people.", "Acme employs 310 people.", "Acme employs 340 people.")
    assert (finding.rule, finding.severity) == ("conflicting-sources", "warning")
    assert [quote.source for quote in finding.evidence] == ["a.md", "b.md"]


@pytest.mark.parametrize(
    "other", ["Tern employs 340 people.", "In 2019, Acme employed 340 people.", "Acme employs 340 people in Leeds."]
)
def test_a_value_for_something_else_is_no_conflict(other):
    assert findings("In 2024, Acme employed 310 people.", "In 2024, Acme employed 310 people.", other) == []


def test_sources_may_differ_on_two_values_of_one_sentence():
    said = "The plant cost ${} million to build and employs {} people."
    found = findings(said.format(84, 310), said.format(84, 310), said.format(92, 280))
    assert [finding.rule for finding in found] == ["conflicting-sources"] * 2


def test_a_draft_that_differs_from_itself_has_an_error_at_both_places():
    text = "# Summary\n\nThe Harlow Dam opened in 1961.\n\n# Details\n\nThe Harlow Dam opened in 1963."
    found = findings(text, "The dam is old.")
    assert [(f.rule, f.at.of(text)) for f in found] == [("inconsistent-claim", "1961"), ("inconsistent-claim", "1963")]
    assert found[0].message == "The document gives 1961 here, and 1963 on line 7."


@pytest.mark.parametrize(
    "text",
    [
        "# Basic\n\nThe plan costs $5.\n\n# Pro\n\nThe plan costs $9.",
        "Acme is small. The company employs 310 people. Tern is larger. The company employs 340 people.",
        "1. Bake the dough for 10 minutes.\n2. Bake the dough for 20 minutes.",
        "Okafor scored 2 goals. Okafor scored 3 goals.",
        "Acme employs about 300 people. Acme employs 310 people.",
    ],
)
def test_like_sentences_on_different_things_are_consistent(text):
    assert findings(text, "The dam is old.") == []


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("```python\nimport os, kiln\nkiln.build(os.getcwd(), out_dir='x')\nrows.append(1)\n```", []),
        ("```sh\npip install --upgrade kiln\nkiln serve --port 9000\n```", []),
        ("```python\nkiln.deploy('x')\n```", [("unknown-code", "deploy", None)]),
        ("```python\nkiln.build('x', output_dir='y')\n```", [("wrong-code", "output_dir", "out_dir")]),
        ("```sh\nkiln serve --hostname x\n```", [("unknown-code", "--hostname", None)]),
        ("The `--live` flag rebuilds on every change.", [("wrong-code", "--live", "--watch")]),
        ("Set `KILN_CACHE_PATH` to move the cache.", [("wrong-code", "KILN_CACHE_PATH", "KILN_CACHE_DIR")]),
        ("Put the pages in `docs/index.md` and `my_site.toml`.", []),
    ],
)
def test_code_is_held_against_the_library_that_the_sources_document(code, expected):
    text = f"Kiln builds sites.\n\n{code}\n"
    assert [(f.rule, f.at.of(text), f.fix and f.fix.edits[0].new) for f in findings(text, MANUAL)] == expected


def test_two_values_that_one_source_gives_for_two_things_are_consistent():
    source = "# Intel\n\nThe Linux runner costs $0.042.\n\n# Arm\n\nThe Linux runner costs $0.026."
    assert (
        findings("# On x64\n\nThe Linux runner costs $0.042.\n\n# On ARM64\n\nThe Linux runner costs $0.026.", source)
        == []
    )
