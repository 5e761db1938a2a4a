"""Which columns identify things. Many columns decide others, as a city does its country; few are keys."""

from collections import Counter
from collections.abc import Sequence
from math import log2

import numpy as np

from corrigo.jobs.datamodel import lexicon, words
from corrigo.jobs.datamodel.data.dependencies import Key
from corrigo.jobs.datamodel.data.table import overlap
from corrigo.jobs.datamodel.discovery import details
from corrigo.jobs.datamodel.discovery.survey import Survey

_PROOF = 30
"""The bits of evidence that a column needs when its name does not speak for it."""
_LEAST_REPEATS, _LEAST_SAVED = 0.05, 0.15
"""As shares of the rows: those that must repeat such a key, and the cells that its entity must save."""
_LEAST_SPARE = 0.2
"""To leave the entity that it is an attribute of, a column must have this share fewer values than that has nodes."""
_SAME_KIND = 0.5
"""The share of their values that two columns have in common if they name one kind of thing."""
_ONE_TO_ONE = 0.8
"""A name stands for the same things as an id if it has this many values for each pair of the two."""
_FIGURES = ("serial", "integer", "decimal")
MANY = 8
"""With fewer values than this, a column is a kind or a state rather than a set of things."""


def row_id(survey: Survey) -> str | None:
    """The column that numbers the rows. Rows that are in the table twice do not count against it."""
    ids = [name for name in survey.names if _tells_rows_apart(survey, name)]
    ids = [name for name in ids if survey.is_id(name) or survey.shapes[name] in ("serial", "code")]
    ids = [name for name in ids if not survey.detail(name) or survey.is_time(name)]
    subject = set(words.title(survey.table.name))

    def rank(name: str) -> tuple[bool, ...]:
        stem = set(words.stem(name))
        is_subject = bool(stem) and stem <= subject
        return (
            survey.is_id(name),
            is_subject,
            not stem,
            bool(stem & lexicon.LINES),
            bool(stem & subject),
            words.is_strong_id(name),
        )

    return max(ids, key=rank, default=None)


def _tells_rows_apart(survey: Survey, name: str) -> bool:
    groups, rows = survey.groups((name,)), len(survey.table)
    if groups.filled < rows or groups.count < 0.5 * rows or not survey.can_be_key(name):
        return False
    if not groups.repeats:
        return True
    copies = not survey.disagreement((name,), survey.names).any()
    return copies and not any(survey.of((name,), other).strict.strays for other in survey.names)


def candidates(survey: Survey, row: str | None) -> list[str]:
    """One column for each set of columns that tell the same things apart, the finest first."""
    chosen: list[str] = []
    for name in sorted(filter(survey.can_be_key, survey.names), key=survey.keyness, reverse=True):
        if name == row or survey.detail(name) or not (survey.groups((name,)).repeats or survey.is_id(name)):
            continue
        twin = next(
            (each for each in chosen if are_twins(survey, each, name) and not _name_two_things(survey, each, name)),
            None,
        )
        if twin is None:
            chosen.append(name)
        elif _would_merge(survey, twin, name) or _would_lose(survey, twin, name):
            chosen[chosen.index(twin)] = name
    return sorted(chosen, key=survey.distinct, reverse=True)


def _would_merge(survey: Survey, key: str, name: str) -> bool:
    """Whether a code is shared by two things that their names tell apart. An id is trusted: its thing was renamed."""
    shared = survey.of((key,), name).loose.clustered and not survey.of((name,), key).loose.strays
    return bool(shared) and not words.is_strong_id(key) and words.noun(name) in lexicon.NOUNS


def _would_lose(survey: Survey, key: str, name: str) -> bool:
    """Whether some things have a name and no id. Keyed by the id, their rows would lead nowhere."""
    lost, back = survey.of((key,), name).orphans, survey.of((name,), key)
    return survey.shapes[name] == "text" and back.holds and not back.orphans and lost > back.loose.strays


def are_twins(survey: Survey, a: str, b: str) -> bool:
    return b in survey.suspects((a,)) and survey.decides((b,), a) and survey.decides((a,), b)


def are_copies(survey: Survey, a: str, b: str) -> bool:
    """Whether two columns hold the same cells, as the two sides of a join do."""
    one, other = survey.table.columns[a], survey.table.columns[b]
    if not 0.5 * one.distinct <= other.distinct <= 2 * one.distinct:
        return False
    ours, theirs = (each.values.take(each.codes[:: len(each.codes) // 100 + 1]) for each in (one, other))
    return sum(map(str.__ne__, ours, theirs)) <= 0.03 * len(ours)


def are_roles(survey: Survey, a: str, b: str) -> bool:
    """Two ids of one kind that seldom differ. The team that scores is nearly always the scorer's, but not by a slip."""
    found, columns = survey.of((a,), b).loose, survey.table.columns
    differ = survey.is_id(a) and words.is_strong_id(b) and found.strays > found.typos
    return differ and overlap(columns[a], columns[b]) >= _SAME_KIND


def _name_two_things(survey: Survey, a: str, b: str) -> bool:
    """`customer_id` and `address_id` may go one to one, and yet they are the keys of two entities."""
    first, second = set(words.stem(a)), set(words.stem(b))
    if are_roles(survey, a, b):
        return True
    if not (survey.is_id(a) and words.is_strong_id(b) and first and second) or first <= second or second <= first:
        return False
    return len(first) == len(second) == 1 or not are_copies(survey, a, b)


def looks_like_key(survey: Survey, name: str) -> bool:
    return survey.is_id(name) or survey.shapes[name] in ("serial", "code")


def accept(survey: Survey, names: Sequence[str], keys: Sequence[Key]) -> list[Key]:
    """The keys so far, and those of the candidates that stand for an entity."""
    accepted = [*keys, *((name,) for name in names if survey.is_id(name) and (name,) not in keys)]
    for name in names:
        if not any(name in key for key in accepted if len(key) == 1) and _is_entity(survey, name, accepted):
            accepted.append((name,))
    return accepted


def _is_entity(survey: Survey, name: str, keys: Sequence[Key]) -> bool:
    if is_name_beside_id(survey, name, keys):
        return False
    owners = [key for key in keys if survey.decides(key, name) and survey.of(key, name).attached]
    owned = [other for other in survey.suspects((name,)) if _would_own(survey, name, other, keys, owners)]
    twins = [other for other in owned if survey.decides((other,), name) and not are_copies(survey, name, other)]
    if not owners:
        # Nothing else can hold what it decides, which would otherwise be repeated row after row.
        news = [other for other in owned if not _is_read_off(survey, name, other)]
        if not saves_enough(survey, (name,), len(news)):
            return False
        plain = survey.shapes[name] in ("serial", "code", "text") and not survey.is_time(name)
        spells_a_date = twins and survey.shapes[name] == "text" and all(map(survey.is_time, news))
        if spells_a_date or _are_amounts(survey, [name, *news]):
            return False
        if survey.shapes[name] == "text" and _is_a_grade(survey, name, twins, news):
            return False
        is_labelled = bool(twins) and any(_may_name_things(each) for each in (name, *twins))
        return len(news) >= 2 or (plain and (is_labelled or survey.variety(name) >= MANY))
    # It is an attribute already, and leaves its owner only if it is plainly a thing of its own. Its owner's rows all
    # repeat one fact, so the evidence is in the owners that share a value, and not in the rows that do.
    nodes = min(survey.groups(key).count for key in owners)
    spare = nodes - survey.variety(name)
    if survey.variety(name) < 3 or spare * log2(survey.variety(name)) < 10 or survey.is_time(name):
        return False
    if spare < _LEAST_SPARE * nodes:
        return False
    namesakes = [other for other in owned if words.echoes(other, name)]
    if words.mentions(name, lexicon.ADDRESS) and not namesakes:
        return False
    labels = [other for other in twins if {survey.shapes[name], survey.shapes[other]} & {"text", "prose", "code"}]
    if any(not survey.explains(key, (other,), name) for other in labels for key in owners):
        return True
    # Among a repository's columns, `org_login` and `org_plan` are about something else.
    first = words.words(name)[:1]
    is_foreign = lexicon.NOUNS.intersection(first) and not any(first[0] in words.words(n) for k in owners for n in k)
    if is_foreign and survey.shapes[name] in ("text", "code") and any(words.words(n)[:1] == first for n in owned):
        return True
    return len(owned) >= 2 and (_was_handed_out(survey, name) or len(namesakes) >= 2)


def _is_a_grade(survey: Survey, name: str, twins: Sequence[str], decided: Sequence[str]) -> bool:
    """A degree of damage decides a cost of nought, and a rating's colour its word. Neither is a thing."""
    if not twins and survey.variety(name) < MANY and all(map(words.is_measure, decided)):
        return True
    return all(survey.kind(each) == "quality" for each in (name, *twins))


def is_name_beside_id(survey: Survey, name: str, keys: Sequence[Key]) -> bool:
    """`Product Name` is no second kind of product, even where a few ids have two names and a few names two ids."""
    stem = [word for word in words.stem(name) if word not in lexicon.LABELS]
    ids = [each for each in survey.names if (each,) in keys and survey.is_id(each) and list(words.stem(each)) == stem]
    pairs = (survey.groups((each, name)) for each in ids if stem)
    return any(survey.distinct(name) >= _ONE_TO_ONE * both.count > 0 and both.repeats for both in pairs)


def _are_amounts(survey: Survey, names: Sequence[str]) -> bool:
    """Figures that follow from a figure were worked out from it."""
    return survey.shapes[names[0]] == "integer" and all(survey.shapes[name] in _FIGURES for name in names)


def _may_name_things(name: str) -> bool:
    """Three branches are things, and three frequencies are not. A name in unknown words may be either."""
    said = words.words(name)
    is_noun = words.noun(name) in lexicon.NOUNS - lexicon.KINDS or words.noun(name) == "category"
    return is_noun or words.mentions(name, lexicon.LABELS) or not any(len(w) > 2 and words.is_known(w) for w in said)


def saves_enough(rows: Survey, key: Key, columns: int) -> bool:
    """Whether an entity with this key, and so many other columns, removes enough repetition to be worth its nodes."""
    groups = rows.groups(key)
    return groups.repeats >= _LEAST_REPEATS * groups.filled and groups.repeats * columns >= _LEAST_SAVED * groups.filled


def _is_read_off(survey: Survey, name: str, other: str) -> bool:
    """Whether one column only repeats a part of another, as a year does of a date."""
    if survey.shapes[name] == "time" or survey.is_time(name):
        return survey.is_time(other) or details.is_date_part(other) or survey.detail(other) == "a flag"
    whole, part = (survey.table.columns[each] for each in (name, other))
    rows = np.flatnonzero(part.codes)[:: part.filled // 100 + 1]
    pairs = zip(part.values.take(part.codes[rows]), whole.values.take(whole.codes[rows]), strict=True)
    return all(small in large for small, large in pairs)


def full_names(survey: Survey, keys: Sequence[Key]) -> list[Key]:
    """First and last names that together identify people whom no column does alone."""
    firsts, lasts = ([name for name in survey.names if details.name_part(name) == part] for part in ("first", "last"))
    found: list[Key] = []
    for key in zip(firsts, lasts, strict=False):
        if not any(survey.decides(other, key[0]) and survey.decides(other, key[1]) for other in keys):
            owned = [name for name in survey.suspects(key) if survey.decides(key, name, _PROOF)]
            if owned and saves_enough(survey, key, len(owned)):
                found.append(key)
    return found


def _was_handed_out(survey: Survey, name: str) -> bool:
    """Whether the values are numbers in a row, or codes of one length."""
    lengths = Counter(map(len, survey.table.columns[name].sample()))
    is_even = max(lengths.values()) >= 0.9 * lengths.total()
    return survey.shapes[name] == "serial" or (survey.shapes[name] == "code" and is_even)


def _would_own(survey: Survey, name: str, other: str, keys: Sequence[Key], owners: Sequence[Key]) -> bool:
    if (other,) in keys or not survey.decides((name,), other, _PROOF) or not survey.of((name,), other).attached:
        return False
    if survey.has_true_exceptions((name,), other):
        return False
    cost = survey.of((name,), other).cost
    if any(survey.decides(key, other) and survey.of(key, other).cost <= cost for key in keys):
        return False
    return not any(survey.explains(key, (name,), other) for key in owners)
