"""Columns of names that decide little or nothing, and are still sets of nodes, since the names come up again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from corrigo.jobs.datamodel import lexicon, words
from corrigo.jobs.datamodel.data.dependencies import Key
from corrigo.jobs.datamodel.discovery.keys import MANY, are_twins, is_name_beside_id, looks_like_key, saves_enough
from corrigo.jobs.datamodel.discovery.survey import Survey

_QUALITIES = lexicon.PERSONAL | lexicon.KINDS | {"description"}
_SOME, _VERY_MANY = 3, 20
"""The values that a column needs if it is known what kind of thing they are, and if it is not."""
_OFTEN = 0.6
"""The share of an entity's nodes that must repeat a value, for that to be something that they have in common."""
_SOMETIMES = 0.33
"""The same for where the rows took place. There are always many small towns with one row each."""
_NAMESAKES = 1.25
"""Towns of one name in several states make at most this many pairs for each name. More is no containment."""


@dataclass(frozen=True)
class NamedThings:
    homes: Mapping[str, Key]
    """New ones, for each such column and for those that go with it."""
    owners: Mapping[Key, Key]
    """For what several nodes of an entity have in common: that entity's key, which is empty for the row."""


def named_things(survey: Survey, homes: Mapping[str, Key], keys: Sequence[Key], row: Key) -> NamedThings:
    """`row` is the key of the rows."""
    # Whoever gave ids to several kinds of thing has said what the things are, and that the rest are attributes.
    filled = [key for key in keys if sum(home == key for home in homes.values()) > 1]
    is_join = sum(len(key) == 1 and looks_like_key(survey, key[0]) for key in filled) > 1
    moved: dict[str, Key] = {}
    owners: dict[Key, Key] = {}
    for name in sorted(survey.names, key=survey.distinct, reverse=True):
        home = moved.get(name, homes[name])
        is_the_rows = name not in moved and home not in keys
        if (name,) in (home, row) or not _is_a_name(survey, name) or is_name_beside_id(survey, name, keys):
            continue
        beside = [other for other in survey.names if moved.get(other, homes[other]) == home and other != name]
        if is_the_rows and _is_the_rows_thing(survey, name, row):
            key: Key = (name,)
        elif _is_shared(survey, name, () if is_the_rows else home, beside, is_join):
            key = _with_container(survey, name, beside)
            owners[key] = () if is_the_rows else home
        else:
            continue
        free = [other for other in beside if other not in (row if is_the_rows else home)]
        free = [other for other in free if not _is_in_a_series(survey, other)]
        moved |= dict.fromkeys([*key, *(other for other in free if _goes_with(survey, other, key))], key)
    return NamedThings(moved, owners)


def _is_a_name(survey: Survey, name: str) -> bool:
    return survey.shapes[name] in ("text", "code", "prose") and not (survey.detail(name) or survey.is_time(name))


def _is_the_rows_thing(survey: Survey, name: str, row: Key) -> bool:
    """People, firms and goods are. So is what the rows are kept by, and any long list of much-used names."""
    shape = survey.shapes[name]
    if survey.variety(name) < MANY or not saves_enough(survey, (name,), 1):
        return False
    if len(row) == 1 and words.stem(row[0]) == (words.noun(name),):
        # Two restaurants with ids of their own may have one name.
        return False
    is_noun = words.noun(name) in lexicon.NOUNS - lexicon.KINDS - lexicon.ADDRESS
    # Whatever has a name is a thing.
    is_noun |= words.words(name)[1:][-1:] == ("name",) and survey.kind(name) not in ("quality", "place")
    if name in row or (shape != "prose" and (words.deed(name) or is_noun)):
        return True
    if any(survey.shapes[other] == "time" and are_twins(survey, name, other) for other in survey.names):
        return False
    cells = survey.table.columns[name].sample(50)
    is_words = shape == "text" and sum(cell[0].isalpha() for cell in cells) >= 0.9 * len(cells)
    # Platforms, currencies and languages go by abbreviations.
    is_words |= shape == "code" and words.noun(name) in lexicon.TOPICS
    is_used = survey.variety(name) >= _VERY_MANY and _repeats(survey, name, ())
    return (
        is_words and is_used and not words.mentions(name, _QUALITIES) and survey.kind(name) not in ("quality", "place")
    )


def _is_shared(survey: Survey, name: str, owner: Key, beside: Sequence[str], is_join: bool) -> bool:
    """Whether many of the owner's nodes have one place, category or other thing in common."""
    is_scene = not (owner or is_join) and words.noun(name) in lexicon.ADDRESS
    if survey.shapes[name] == "prose" or not _repeats(survey, name, owner, _SOMETIMES if is_scene else _OFTEN):
        return False
    kind = survey.kind(name)
    if kind != "quality" and _is_in_a_series(survey, name):
        return True
    if survey.variety(name) < _SOME:
        return False
    if kind == "place":
        is_plain = not is_join or words.noun(name) in lexicon.ADDRESS
        return is_plain and not ((owner or is_join) and _is_in_an_address(survey, name, owner, beside))
    return kind == "category" or (kind not in ("quality", "") and not is_join and not words.mentions(name, _QUALITIES))


def _is_in_a_series(survey: Survey, name: str) -> bool:
    """`judge1`, `judge2` and `judge3` are a list in columns, if they have names in common."""
    start = _numbered(name)
    series = [column for each, column in survey.table.columns.items() if _numbered(each) == start] if start else []
    # Where most columns are numbered, they are questions or have no names.
    if not 1 < len(series) <= len(survey.names) / 2 or survey.shapes[name] != "text":
        return False
    values = [value for each in series for value in each.sample()]
    return MANY <= len(set(values)) < len(values)


def _numbered(name: str) -> str:
    said = words.words(name)
    return said[0] if len(said) == 2 and said[1].isdecimal() else ""


def _repeats(survey: Survey, name: str, owner: Key, least: float = _OFTEN) -> bool:
    nodes = survey.groups((*owner, name)).count if owner else survey.groups((name,)).filled
    return survey.distinct(name) <= (1 - least) * nodes


def _is_in_an_address(survey: Survey, name: str, owner: Key, beside: Sequence[str]) -> bool:
    """An address stays whole. It has a street, or a town that few others are in, or it is where something is sent."""
    streets = (other for other in beside if words.mentions(other, frozenset({"address", "street"})))
    towns = (other for other in beside if words.noun(other) in ("city", "town") and other not in owner)
    is_own_town = any(not _repeats(survey, town, owner) for town in towns)
    return any(streets) or is_own_town or words.mentions(name, lexicon.DELIVERY)


def _with_container(survey: Survey, name: str, beside: Sequence[str]) -> Key:
    """Two towns of one name are told apart by their states."""
    others = [other for other in beside if _is_a_name(survey, other) and survey.distinct(other) < survey.distinct(name)]
    for other in sorted(others, key=survey.distinct, reverse=True) if survey.kind(name) == "place" else ():
        pairs, alone = survey.groups((name, other)), survey.groups((name,))
        if pairs.filled == alone.filled and pairs.count <= _NAMESAKES * alone.count and survey.kind(other) == "place":
            return (name, other) if pairs.count > alone.count else (name,)
    return (name,)


def _goes_with(survey: Survey, other: str, key: Key) -> bool:
    is_around = survey.is_constant(other) and words.noun(other) in lexicon.ADDRESS and survey.kind(key[0]) == "place"
    found = survey.of(key, other) if is_around or survey.decides(key, other) else None
    return bool(found and found.holds and not (found.strict.strays or found.orphans))
