"""Columns of names that decide little or nothing, and are still sets of nodes, since the names come up again."""

from collections.abc import Sequence

from corrigo.jobs.datamodel import lexicon, words
from corrigo.jobs.datamodel.data.dependencies import Key
from corrigo.jobs.datamodel.discovery.keys import MANY, are_twins, saves_enough
from corrigo.jobs.datamodel.discovery.survey import Survey

_THINGS = (lexicon.NOUNS - lexicon.KINDS) - lexicon.ADDRESS
_QUALITIES = (lexicon.ADDRESS | lexicon.PERSONAL | lexicon.KINDS | {"description"}) - {"category", "genre"}
_VERY_MANY, _OFTEN = 20, 0.6
"""With no help from its name, a column needs this many values, and this share of the rows must repeat one."""


def named_things(survey: Survey, own: Sequence[str], row: Key) -> dict[str, list[str]]:
    """Among the row's `own` columns, each such one with those that go with it."""
    found: dict[str, list[str]] = {}
    left = sorted(own, key=survey.distinct, reverse=True)
    for name in list(left):
        if name in left and (name,) != row and _is_named_thing(survey, name, row):
            shorter = [other for other in left if other not in (name, *row) and _goes_with(survey, other, name)]
            found[name] = [name, *shorter]
            left = [other for other in left if other not in found[name]]
    return found


def _is_named_thing(survey: Survey, name: str, row: Key) -> bool:
    """People, firms, places and goods are. So is what the rows are kept by, and any long list of much-used names."""
    shape, groups = survey.shapes[name], survey.groups((name,))
    if shape not in ("text", "code", "prose") or survey.detail(name) or survey.is_time(name):
        return False
    if survey.variety(name) < MANY or not saves_enough(survey, (name,), 1):
        return False
    if name in row or (shape != "prose" and (words.deed(name) or words.noun(name) in _THINGS)):
        return True
    if any(survey.shapes[other] == "time" and are_twins(survey, name, other) for other in survey.names):
        return False
    cells = survey.table.columns[name].sample(50)
    is_words = shape == "text" and sum(cell[0].isalpha() for cell in cells) >= 0.9 * len(cells)
    # Platforms, currencies and languages go by abbreviations.
    is_words |= shape == "code" and words.noun(name) in lexicon.TOPICS
    is_used = survey.variety(name) >= _VERY_MANY and groups.repeats >= _OFTEN * groups.filled
    return is_words and is_used and not words.mentions(name, _QUALITIES)


def _goes_with(survey: Survey, other: str, name: str) -> bool:
    found = survey.of((name,), other) if survey.decides((name,), other) else None
    return bool(found and found.holds and not found.strict.strays)
