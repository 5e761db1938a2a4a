import re

from corrigo import contract
from corrigo.render.html import page

TERMS = {"outputs": {"address": "string", "postcode": "string", "total": "number", "mood": "string"}}
ANSWER = {"address": "2 <b> Lane, LS1 4AB", "postcode": "LS1 4AB", "total": 7, "mood": "<i>calm</i>"}


def report(given):
    return page([contract(TERMS, model=lambda _: ANSWER, rules_only=True).run(given)])


def test_each_value_links_to_its_evidence_in_the_input():
    html = report("<script>Ship to 2 <b> Lane, LS1 4AB\nTotal: $7")
    marked = re.search(r'aria-label="The input">(.*?)</pre>', html, re.DOTALL)[1]
    assert re.sub("<mark[^>]*>", "[", marked).replace("</mark>", "]") == (
        "&lt;script&gt;Ship to [2 &lt;b&gt; Lane, [LS1 4AB]]\nTotal: [$7]"
    )
    links = re.findall(r'href="#([^"]*-input-[^"]*)"', html)
    assert sorted(links) == sorted(re.findall(r'<mark id="([^"]*)"', marked))
    assert "Not checked" in html
    assert "<i>calm" not in html


def test_an_input_of_data_is_shown_as_it_was_searched():
    assert re.search(r"total: <mark[^>]*>7</mark>", report({"address": ANSWER["address"], "total": 7}))
