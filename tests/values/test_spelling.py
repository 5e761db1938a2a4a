import random
from decimal import Decimal

import pytest

from corrigo.values import agrees, find_values
from corrigo.values.spelling import relabel, respell


def respelled(text, source, change=respell):
    changes = change(find_values(text)[0], text, find_values(source)[0], source)
    for at, written in sorted(changes, reverse=True):
        text = text[: at.start] + written + text[at.end :]
    return text if changes else None


@pytest.mark.parametrize(
    ("old", "source", "new"),
    [
        ("$198.5 million", "$188,462 thousand", "$188.5 million"),
        ("$198.5 million", "$188,004 thousand", "$188.0 million"),
        ("$198.5 million", "$190 million", "$190 million"),
        ("$950 million", "$1.2bn", "$1,200 million"),
        ("$5.1 million", "4,200,000 dollars", "$4.2 million"),
        ("$3 million", "$1,400,000", "$1.4 million"),
        ("$5,100,000", "$4.2 million", "$4,200,000"),
        ("$25", "$5,000", "$5,000"),
        ("$25", "$19.99", "$19.99"),
        ("$39.00", "$42", "$42.00"),
        ("25 mg", "12.5 mg", "12.5 mg"),
        ("15%", "12 percent", "12%"),
        ("fell 7%", "-5%", "fell 5%"),
        ("$(900)", "-$1,200", "$(1,200)"),
        ("5 °C", "-5 °C", "-5 °C"),
        ("Nine", "14", "Fourteen"),
        ("9", "fourteen", "14"),
        ("4,5 km", "3.2 km", "3,2 km"),
        ("90 feet", "90 metres", "295 feet"),
        ("within one day", "within 3 days", "within three days"),
        ("2nd", "third", "3rd"),
        ("Python 3.9", "Python 3.10", "Python 3.10"),
        ("v2.2.3", "2.10.0", "v2.10.0"),
        ("Mar. 3rd, 2024", "2025-04-21", "Apr. 21st, 2025"),
        ("2024-03-13", "1 April 2024", "2024-04-01"),
        ("1971", "5 May 1961", "1961"),
        ("9 PM", "21:30", "9:30 PM"),
    ],
)
def test_a_value_is_replaced_in_the_documents_spelling(old, source, new):
    assert respelled(old, source) == new


@pytest.mark.parametrize(
    ("old", "source"),
    [
        ("£42", "€42"),
        ("5%", "7 percentage points"),
        ("$2,000", "March 2001"),
        ("$302.0 million", "301,958"),
        ("$5.1 million", "$2.5bn"),
        ("50 µg", "50 g"),
        ("$301,958 thousand", "$302.0 million"),
        ("grew 7%", "-5%"),
        ("$10 per month", "$100 per year"),
        ("$500", "$300 more"),
        ("15 days", "10-20 days"),
        ("more than 10,000", "9,870"),
        ("120", "more than 100"),
        ("900 kg", "1.250 kg"),
        ("900", "10³"),
        ("3 March 2024", "01/02/2024"),
        ("3 March 2024", "2025"),
    ],
)
def test_what_cannot_be_kept_gets_no_change(old, source):
    assert respelled(old, source) is None


@pytest.mark.parametrize(
    ("old", "source", "new"),
    [
        ("2.7 billion", "2.7 million", "2.7 million"),
        ("$5.1 million", "$5.1bn", "$5.1 billion"),
        ("14 miles", "14 kilometres", "14 kilometres"),
        ("$50", "€50", "€50"),
        ("5%", "5 percentage points", "5 percentage points"),
        ("15 miles", "14 kilometres", None),
        ("$302 million", "302", None),
    ],
)
def test_the_same_figure_can_take_the_sources_unit(old, source, new):
    assert respelled(old, source, relabel) == new


FRAMES = ["${}", "{} dollars", "€{}", "{}", "{}%", "{} km", "{} miles", "{} days", "fell {}%", "-{}%", "about {} kg"]
SCALES = {"": 1, " thousand": 10**3, " million": 10**6, "bn": 10**9}


def spelled(rng, frame, size):
    word, scale = rng.choice([(word, scale) for word, scale in SCALES.items() if scale <= size * 10])
    figure = Decimal(size * rng.uniform(0.5, 2) / scale)
    return frame.format(f"{figure:{rng.choice([',', ''])}.{rng.randrange(3)}f}{word}")


def test_a_new_spelling_agrees_with_the_source_and_keeps_unit_and_scale():
    rng, changed = random.Random(12), 0
    for _ in range(3000):
        frame, size = rng.choice(FRAMES), 10 ** rng.randrange(11)
        old, source = spelled(rng, frame, size), spelled(rng, rng.choice([frame, rng.choice(FRAMES)]), size)
        if new := respelled(old, source):
            (before,), (after,), (given,) = map(find_values, (old, new, source))
            assert agrees(after, given), (old, source, new)
            assert type(after) is type(before), (old, source, new)
            for kept in ("unit", "scale", "direction"):
                assert getattr(after, kept, None) == getattr(before, kept, None), (old, source, new)
            changed += 1
    assert changed > 1500
