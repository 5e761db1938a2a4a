import pytest

from corrigo.documents.statements import statements


@pytest.mark.parametrize(
    "draft",
    [
        "Sure! Here is a summary in 120 words:",
        "Here’s a short, objective overview of 805 Deli based on the provided structured data.",
        "Based on the given passages, here are the steps to cook a steak:",
        "Great question! I hope this helps. Let me know if you need more.",
        "If you have any other questions, feel free to ask!",
        "I'll research methods for solving auctions.",
        "I could not find anything on this.",
        "I'm sorry, but I cannot answer that.",
        "Unable to answer based on given passages.",
        "However, the passages do not mention the 1961 opening.",
        "Its height is not explicitly stated in the provided context.",
        "(Word count: 98)",
    ],
)
def test_filler_is_no_statement(draft):
    assert statements(draft) == []


@pytest.mark.parametrize(
    ("draft", "said"),
    [
        ("Based on the provided passages, the dam is red.", "the dam is red."),
        ("According to passage 2, it is red (Passage 2).", "it is red."),
        ("Additionally, passage 3 states that it is red.", "it is red."),
        ("It is red, as mentioned in passage 2.", "It is red."),
        ("- Aloe: Passage 3 suggests that it soothes gums.", "Aloe: it soothes gums."),
        ("Sure, it opened in 1850.", "it opened in 1850."),
        ("Here is a summary: the dam leaks.", "the dam leaks."),
        ("Here is a summary of the dam which opened in 1850.", "which opened in 1850."),
        ("I hope this helps you see that it opened in 1850.", "it opened in 1850."),
        ("Let me know if you want more; the dam leaks.", "the dam leaks."),
        ("The passages do not mention its age, but the dam leaks.", "the dam leaks."),
        ("Did you know that it opened in 1850?", "it opened in 1850?"),
    ],
)
def test_framing_is_dropped_and_the_claim_stays(draft, said):
    assert [statement.text for statement in statements(draft)] == [said]


@pytest.mark.parametrize(
    "draft",
    [
        "Here is the tallest dam in Europe.",
        "Here is a summary of the $4 million deal.",
        "As an AI researcher, Tom Berg founded Sollid.",
        "Unable to find water, the settlers left this valley.",
        "The data does not show an effect.",
        "The document does not have a signature.",
        "According to McKinsey, sales rose.",
        "The passage of the bill took a year.",
        "Thank you for your order of 14 chairs.",
        "WiFi is not provided.",
    ],
)
def test_a_claim_that_sounds_like_filler_is_kept_whole(draft):
    assert [statement.text for statement in statements(draft)] == [draft]
