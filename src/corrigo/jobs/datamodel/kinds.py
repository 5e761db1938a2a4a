"""What kind of thing a column or an entity stands for, by its noun or else by the meaning of its name and cells."""

from collections.abc import Sequence
from typing import Literal

from corrigo.jobs.datamodel import lexicon, meaning, words

Kind = Literal["person", "organization", "place", "category", "event", "thing", "quality", ""]

_EXAMPLES: dict[str, Kind] = {
    "person, author, director": "person",
    "company, organization, team, agency": "organization",
    "country, city, state, region, location": "place",
    "category, genre, topic, subject": "category",
    "event, match, tournament, election, visit": "event",
    "product, species, sport, language, model": "thing",
    "status, result, outcome": "quality",
    "rating, level, size, grade": "quality",
    "gender, race, colour, age": "quality",
    "description, reason, notes": "quality",
    "type, method, mode, format": "quality",
    "time, period, phase": "quality",
    "weight, capacity, resolution, price": "quality",
}
"""A name is of the kind whose examples it is nearest in meaning. A quality is said of things, and is none itself."""
_NEAR_WITH_CELLS, _NEAR = 0.375, 0.56
"""The least cosine: the mean of the name's and the cells', or the name's alone."""
_NOUNS: dict[Kind, frozenset[str]] = {
    "category": lexicon.CATEGORIES,
    "quality": lexicon.KINDS,
    "event": lexicon.TRANSACTIONS,
    "person": lexicon.PEOPLE,
    "organization": lexicon.ORGANIZATIONS,
    "place": lexicon.PLACES | lexicon.ADDRESS,
    "thing": lexicon.GOODS,
}


def kind(name: str, cells: Sequence[str] = ()) -> Kind:
    """Nothing if neither tells."""
    said = " ".join(words.words(name))
    # A `type_of_subject` is a type.
    noun = words.noun(said.partition(" of ")[0])
    for known, nouns in _NOUNS.items():
        if noun in nouns:
            return known
    # Single letters mean nothing by themselves.
    if cells and max(map(len, cells)) == 1:
        return ""
    texts = [said, *([", ".join(cells)] if cells else [])]
    examples = meaning.nearest_examples(texts, tuple(_EXAMPLES), _NEAR_WITH_CELLS if cells else _NEAR)
    return _EXAMPLES[examples] if examples else ""
