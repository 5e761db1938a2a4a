import pytest

from corrigo.documents.identifiers import arxiv_id, doi
from corrigo.documents.reference_lists import reference_lists
from corrigo.documents.statements import statements

TITLE = "Aspirin reduces pain"
URL = "https://x.org/a_(b)"


@pytest.mark.parametrize(
    ("written", "label", "title", "url"),
    [
        (f"## References\n[1] [{TITLE}]({URL})", "1", TITLE, URL),
        (f"参考文献：\n[2] {URL} - {TITLE}", "2", TITLE, URL),
        (f"**Sources:**\n- {TITLE} (2022): {URL}", None, TITLE, URL),
        (f"# Works Cited\n3. Smith, J. (2020). {TITLE}. *Lancet*, 3(2). <{URL}>", "3", TITLE, URL),
        (f"# Bibliography\nSmith J, Lee K. {TITLE}. Lancet. 2020;3:1-4.", None, TITLE, None),
        (
            f"References:\n1. (lee2020a pages 1-2): Bo D. Lee, Al J. North. {TITLE}. Cells, 2020.",
            "lee2020a pages 1-2",
            TITLE,
            None,
        ),
        (f'[4] J. Smith, "{TITLE}," Lancet, pp. 1-4, 2020.', "4", TITLE, None),
        (f"[^a]: [{TITLE}]({URL})", "a", TITLE, URL),
        (f"[^a]: {URL}", "a", None, URL),
        (f'[5]: {URL} "{TITLE}"', "5", TITLE, URL),
    ],
)
def test_entry(written, label, title, url):
    draft = f"It is red.\n\n{written}\n"
    (found,) = reference_lists(draft)
    (entry,) = found.entries
    assert (entry.label, entry.title, entry.url) == (label, title, url)
    assert written.endswith(entry.at.of(draft))
    assert [statement.text for statement in statements(draft)] == ["It is red."]


def test_entries_may_share_a_paragraph_and_wrap():
    (found,) = reference_lists("It is red.\nSources:\n[1] A long\ntitle http://a.org\n[2] http://b.org")
    assert [entry.text for entry in found.entries] == ["A long title http://a.org", "http://b.org"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("doi:10.3390/cells10102761. This", "10.3390/cells10102761"),
        ("(see https://doi.org/10.1016/S0140-6736(20)30183-5).", "10.1016/S0140-6736(20)30183-5"),
        (
            "10.1002/(SICI)1097-4571(199806)49:8<693::AID-ASI4>3.0.CO;2-0,",
            "10.1002/(SICI)1097-4571(199806)49:8<693::AID-ASI4>3.0.CO;2-0",
        ),
        ("https://www.frontiersin.org/articles/10.3389/fnins.2020.1/full?x=1", "10.3389/fnins.2020.1"),
        ("https://www.biorxiv.org/content/10.1101/2020.01.01.123v2.full.pdf", "10.1101/2020.01.01.123"),
        ("https://x.org/doi/10.1002%2Flsm.20587", "10.1002/lsm.20587"),
        ("It was 110.2500/day.", None),
    ],
)
def test_doi(text, expected):
    assert doi(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("http://arxiv.org/pdf/2208.05335v1.pdf", "2208.05335"),
        ("arXiv:hep-th/9901001.", "hep-th/9901001"),
        ("10.48550/arXiv.0704.0001", "0704.0001"),
        ("It cost 2208.05335.", None),
    ],
)
def test_arxiv_id(text, expected):
    assert arxiv_id(text) == expected


@pytest.mark.parametrize(
    ("name", "lists", "entries"),
    [
        ("storm-telesystem.md", 0, 0),
        ("gptr-quantum-startups.md", 1, 5),
        ("odr-obesity-arxiv.md", 5, 16),
        ("odr-light-therapy.md", 1, 39),
        ("drb-auctions.md", 1, 10),
        ("robin-hearing-loss.txt", 1, 11),
        ("dagger-flutter-zh.md", 0, 0),
    ],
)
def test_reports(shared, name, lists, entries):
    found = reference_lists((shared / "data/reports" / name).read_text(encoding="utf-8"))
    assert len(found) == lists
    assert len([entry for each in found for entry in each.entries if entry.title]) == entries
