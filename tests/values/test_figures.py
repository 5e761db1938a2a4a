from decimal import Decimal

import pytest

from corrigo.values.figures import backs, find_figures, is_same, respelled, with_marks_of
from corrigo.values.words import terms


def one(text, language):
    (figure,) = find_figures(text, language)
    return figure


@pytest.mark.parametrize(
    ("text", "language", "amounts"),
    [
        ("1.650 €", "de", ["1650"]),
        ("1,650 kg", "de", ["1.65"]),
        ("3,5 Milliarden Euro", "de", ["3.5e9"]),
        ("2 Billionen", "de", ["2e12"]),
        ("12 Milchkühe", "de", ["12"]),
        ("42 310,50 €", "fr", ["42310.5"]),
        ("1.250 pesos", "es", ["1.25", "1250"]),
        ("4 mil millones", "es", ["4e9"]),
        ("收入为350万元", "zh", ["3.5e6"]),
        ("1亿2000万人", "zh", ["1.2e8"]),
        ("长5千米", "zh", ["5"]),
        ("約１２０人", "ja", ["120"]),
    ],
)
def test_a_number_is_read_in_its_locale(text, language, amounts):
    assert sorted(one(text, language).amounts) == [*map(Decimal, amounts)]


@pytest.mark.parametrize(
    ("text", "language", "english", "other"),
    [
        ("am 03.11.2024", "de", "November 3, 2024", "March 11, 2024"),
        ("le 03/11/2024", "fr", "3 November 2024", "11 March 2024"),
        ("el 11 de marzo", "es", "11 March", "11 May"),
        ("于2024年3月11日举行", "zh", "March 11, 2024", "March 11, 2023"),
        ("à 19 h 30", "fr", "7:30 pm", "7:45 pm"),
        ("4.186亿美元", "zh", "$418.6 million", "$4.186 million"),
    ],
)
def test_a_figure_is_the_same_in_two_languages(text, language, english, other):
    given = one(text, language)
    assert is_same(one(english, "en"), given)
    assert not backs(given, one(other, "en"))


def test_rounding_is_backed_and_a_near_miss_is_not():
    given = one("8.412", "de")
    assert [backs(given, one(text, "en")) for text in ("8,400", "8,500", "8,421", "8.412")] == [True, *[False] * 3]


def test_a_number_takes_the_spelling_of_the_one_that_it_replaces():
    assert respelled(one("1500万", "zh"), "51 million", "en") == "15 million"
    assert respelled(one("$2,400.5", "en"), "1.650", "de") == "2.400,5"
    assert respelled(one("11 March", "en"), "3. Mai", "de") is None


def test_a_number_takes_the_marks_of_another_language():
    assert [with_marks_of("en", number, "de") for number in ("1.140", "4,2 Mio", "4.5")] == ["1,140", "4.2 Mio", "4.5"]


def test_chinese_is_matched_without_spaces():
    assert set(terms("大桥2008")) < set(terms("这座大桥于2008年通车，由BSD资助"))
