import pytest

from corrigo.documents.language import is_english
from corrigo.documents.statements import statements


@pytest.mark.parametrize(
    "text",
    [
        "60 metres tall",
        "Leonardo da Vinci painted Mona Lisa.",
        "Los Angeles, Rio de Janeiro",
        "Café serves crème brûlée.",
        "Pour 2 cups water",
        "Area: 50 ha; site: harlow.com",
        "I've seen Smith et al.",
        "IL-1β binds NF-κB",
        "The Great Wall (长城) is long.",
    ],
)
def test_english(text):
    assert is_english(text)


@pytest.mark.parametrize(
    "text",
    [
        "大桥于2008年通车。",
        "Flutter 官方範例採用 BSD License",
        "Плотина открылась в 1961 году.",
        "Der Damm wurde 1961 eröffnet.",
        "Die Brücke öffnete 2008.",
        "Le barrage a ouvert en 1961.",
        "La presa se inauguró en 1961.",
        "A barragem abriu em 1961.",
        "La diga fu inaugurata nel 1961.",
        "De dam werd in 1961 geopend.",
        "Zapora została otwarta w 1961 roku.",
    ],
)
def test_not_english(text):
    assert not is_english(text)


def test_a_fragment_follows_its_document():
    assert [s.english for s in statements("Der Damm ist alt.\n\n- 90 m")] == [False, False]
    mixed = "The dam is old and it is big. Der Damm ist alt.\n\n- 90 m"
    assert [s.english for s in statements(mixed)] == [True, False, True]
