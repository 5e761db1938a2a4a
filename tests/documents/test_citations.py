import pytest

from corrigo.documents.statements import citations, statements

URL = "https://x.org/a_(b)"


@pytest.mark.parametrize(
    ("marker", "style", "keys"),
    [
        ("[1]", "number", ["1"]),
        (" \\[12\\]", "number", ["12"]),
        (" [1,2, 4–6]", "number", ["1", "2", "4", "5", "6"]),
        (f" [[3]]({URL})", "number", ["3"]),
        ("<sup>[1]</sup>", "number", ["1"]),
        ("[^note]", "footnote", ["note"]),
        (f" ([Name, 2025]({URL}))", "link", ["Name, 2025"]),
        (f" (source: {URL})", "url", [URL]),
        (" (doi:10.1016/S0140-6736(20)30183-5)", "identifier", ["10.1016/S0140-6736(20)30183-5"]),
        (" (arXiv:2101.00001v2)", "identifier", ["2101.00001"]),
        (" (Smith, 2020; van Lee et al., 2019a, p. 3)", "author-year", ["Smith 2020", "van Lee et al. 2019a"]),
        (" (Smith & Lee 2020)", "author-year", ["Smith & Lee 2020"]),
        (" [see @smith2020, p. 3; @lee]", "pandoc", ["smith2020", "lee"]),
        (" (ege2024the pages 2-3, liu2022mol pages 1-3)", "paperqa", ["ege2024the pages 2-3", "liu2022mol pages 1-3"]),
        (" [cite: 12, 13]", "gemini", ["12", "13"]),
        ("【5†L678-L686】", "dagger", ["5"]),
        ("【F:src/a_b.py†L1-L9】", "dagger", ["src/a_b.py"]),
        (" \ue200cite\ue202turn3search1\ue202turn0news2\ue201", "chatgpt", ["turn3search1", "turn0news2"]),
        (" (Passages 1 and 2)", "source", ["1", "2"]),
        (" [doc2]", "source", ["2"]),
    ],
)
@pytest.mark.parametrize("shape", ["It is red{}. It is big.", "It is red.{} It is big."])
def test_a_marker_is_found_and_not_read(marker, style, keys, shape):
    draft = shape.format(marker)
    first, second = statements(draft)
    assert (first.text, second.text, second.citations) == ("It is red.", "It is big.", ())
    (citation,) = first.citations
    assert (citation.style, list(citation.keys)) == (style, keys)
    assert citation.at.of(draft) in marker
    assert citation.url == (URL if URL in marker else None)
    assert first.removal.old.strip() == draft.removesuffix(" It is big.")


@pytest.mark.parametrize(
    ("draft", "text", "key"),
    [
        ("Smith et al. (2020) found it.", "Smith et al. found it.", "Smith et al. 2020"),
        ("According to Smith (2020), it is red.", "According to Smith, it is red.", "Smith 2020"),
        (f"The [Harlow Dam]({URL}) is red.", "The Harlow Dam is red.", "Harlow Dam"),
        (f"It is red ([up 12%]({URL})).", "It is red (up 12%).", "up 12%"),
        (f"Lyon has [14]({URL}) branches.", "Lyon has 14 branches.", "14"),
    ],
)
def test_a_citation_may_be_words_of_the_sentence(draft, text, key):
    (statement,) = statements(draft)
    assert (statement.text, statement.citations[0].keys) == (text, (key,))


@pytest.mark.parametrize(
    "draft",
    [
        "Titanic (1997) won.",
        "It opened (March 2020) for the games (Tokyo 2020).",
        "They met at the games (Paris, 2024) and the fair (Lyon, France, 2019).",
        "It lies in [0, 1] or the range [1, 5].",
        "It reads `a[1]` and x[2] in [2020].",
        "Write to [tom@x.org].",
    ],
)
def test_no_citation(draft):
    assert citations(draft) == []
    assert statements(draft)[0].text == draft.replace("`", "")


@pytest.mark.parametrize(
    "draft", ["The parts are [1]:\n\n- 3 gates\n- 2 locks", "| a | b |\n|-|-|\n| c | 1 |\n| d | 2 |\n\nSource: [1]"]
)
def test_a_list_or_table_shares_a_marker(draft):
    assert [[c.keys for c in statement.citations] for statement in statements(draft)] == [[("1",)], [("1",)]]


@pytest.mark.parametrize(
    ("name", "style", "count", "distinct"),
    [
        ("storm-telesystem.md", "number", 68, 12),
        ("gptr-quantum-startups.md", "link", 16, 4),
        ("odr-light-therapy.md", "footnote", 168, 37),
        ("drb-auctions.md", "number", 20, 10),
        ("robin-hearing-loss.txt", "paperqa", 12, 11),
        ("dagger-flutter-zh.md", "dagger", 32, 11),  # Two are in square brackets.
    ],
)
def test_reports(shared, name, style, count, distinct):
    draft = (shared / "data/reports" / name).read_text(encoding="utf-8")
    cited = [c.url or key for c in citations(draft) if c.style == style for key in c.keys]
    assert (len(cited), len(set(cited))) == (count, distinct)
    assert {c for statement in statements(draft) for c in statement.citations} == set(citations(draft))
