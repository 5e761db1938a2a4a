import pytest
from hypothesis import given
from hypothesis import strategies as st

from corrigo.documents.sentences import split

CASES = [
    "The dam opened in 1961.| It is 90.5 m tall.",
    "Dr. Okafor met J. K. Rowling in St. Louis on Jan. 5.| They talked.",
    "The U.S. Army left the U.S.| It came back at 5 p.m. on Monday.",
    "Acme Inc. CEO Tom Berg joined Sollid Ltd.| He left in 2004.",
    "See Fig. 2 and No. 5, e.g. The Times.| The answer was no.| Nobody came.",
    "Smith et al. (2020) found E. coli in it.| mRNA levels rose.| p53 did not.",
    "They lacked vitamin D.| The trial ended.",
    "It took 30 ms.| Latency fell for Ms. Lee.",
    'He said "It is fine. We go."| Then he left (at 5. Really).| It rained.',
    '"Why?" she asked.| Yahoo! bought it!| Did it?| Yes.',
    "He posted a video .| Kutcher claims it was Mr . Smith .| it was not .",
    "the dam opened.| it is big.| mr. smith saw the u.s. army.",
    "The war ended.|The troops used ASP.Net and System.Console.Write for it.",
    "大桥于2008年通车。|它长36公里！|好。",
    "It opened\nin 1961.|\r\nIt is tall",
    "1. Add 2 tbsp. of oil.| 40 people came.",
    "Well... it works.| It is at example.com.| Go.",
]


@pytest.mark.parametrize("case", CASES)
def test_splits_at_the_bars(case):
    text = case.replace("|", "")
    assert [span.of(text) for span in split(text)] == [part.strip() for part in case.split("|")]


@given(st.text(alphabet="aB1 .!?\"()\n。\u00a0'", max_size=60))
def test_sentences_are_trimmed_and_lose_nothing(text):
    sentences = [span.of(text) for span in split(text)]
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)
    assert "".join("".join(sentences).split()) == "".join(text.split())
