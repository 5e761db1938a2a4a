import pytest

from corrigo.documents import language, sentences
from corrigo.documents.language import language_of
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
        "Plan: Team; Seats: 10",
        "Name: José Álvarez; City: São Paulo",
        "kubectl rollout undo deployment",
        "Metformin inhibits hepatic gluconeogenesis.",
    ],
)
def test_english(text):
    assert language_of(text) == "en"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("大桥于2008年通车。", "zh"),
        ("Flutter 官方範例採用 BSD License", "zh"),
        ("その橋は2008年に開通しました。", "ja"),
        ("Плотина открылась в 1961 году.", "ru"),
        ("Der Damm wurde 1961 eröffnet.", "de"),
        ("Die Brücke öffnete 2008.", "de"),
        ("Le barrage a ouvert en 1961.", "fr"),
        ("La presa se inauguró en 1961.", "es"),
        ("A barragem abriu em 1961.", "pt"),
        ("La diga fu inaugurata nel 1961.", "it"),
        ("De dam werd in 1961 geopend.", "nl"),
        ("Zapora została otwarta w 1961 roku.", "pl"),
        ("Pato valmistui keväällä 1961.", "fi"),
    ],
)
def test_other_languages(text, code):
    assert language_of(text) == code


def test_a_fragment_follows_its_document():
    assert [s.language for s in statements("Der Damm ist alt.\n\n- 90 m")] == ["de", "de"]
    mixed = "The dam is old and it is big. Der Damm ist alt.\n\n- 90 m"
    assert [s.language for s in statements(mixed)] == ["en", "de", "en"]


def test_plain_english_does_not_load_the_library(monkeypatch):
    monkeypatch.setattr(language, "_identifier", pytest.fail)
    draft = "# Tolvik dam\n\nThe spillway was refurbished in 1987.\n\n| Name | Height |\n|---|---|\n| Río Seco | 12 m |"
    found = statements(draft)
    assert found and all(one.english for one in found)


@pytest.mark.parametrize(
    "parts",
    [
        ["Der Umsatz stieg am 3. Mai auf 4,2 Mio. Euro, z. B. durch neue Kunden. ", "Das war zu wenig."],
        ["La Sra. Ruiz firmó el contrato el lunes. ", "¿Quién pagó la fianza?"],
        ["大桥于2008年通车。", "它长90米！", "造价是多少？"],
        ["橋は2008年に開通した。", "長さは90メートルだ。"],
        ["The count rose to 12. ", "Others followed."],
    ],
)
def test_sentences_end_as_their_language_has_it(parts):
    text = "".join(parts)
    assert [at.of(text) for at in sentences.split(text)] == [part.strip() for part in parts]
