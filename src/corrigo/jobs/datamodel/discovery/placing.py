"""Put each column under the coarsest key that decides it. Names and neighbours settle what the rows leave open."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from corrigo.jobs.datamodel import lexicon, words
from corrigo.jobs.datamodel.data.dependencies import Key
from corrigo.jobs.datamodel.discovery.keys import are_copies
from corrigo.jobs.datamodel.discovery.survey import Survey

_MARGIN = 6
"""The bits by which one key must beat another before the rows have spoken."""
_MOST = 0.7
_FEW_REPEATS = 0.05
"""A key that repeats in less than this share of its rows seems to decide much that it does not."""


def place(survey: Survey, keys: Sequence[Key], row: Key) -> dict[str, Key]:
    """The key that each column belongs under. `row` takes what no other does."""
    homes: dict[str, Key] = {key[0]: key for key in (row, *keys) if len(key) == 1}
    options = {name: _options(survey, name, keys, row) for name in survey.names if name not in homes}
    for key in keys:
        options |= {part: [key] for part in key if options.get(part) == [row]}
    _keep_series_together(survey, options, row)
    homes |= {name: found[0] for name, found in options.items() if len(found) == 1}
    families = _families(survey, homes, keys)
    in_order = _is_in_order(survey, homes, keys)
    for name, home in list(homes.items()):
        neighbours = _neighbours(survey, name, homes, keys) if in_order else []
        amid = neighbours[0] if len(neighbours) == 1 and row not in neighbours else None
        if (usual := families.get(name, amid)) is not None and _may_follow(survey, name, home, usual, row):
            homes[name] = usual
    for name in [name for name in survey.names if name not in homes]:
        found = options[name]
        hints = [families.get(name), *(key for key in found if key != row and _is_about(name, key))]
        addressed = _addressed(homes) if words.mentions(name, lexicon.ADDRESS) else None
        neighbours = _neighbours(survey, name, homes, keys) if in_order else []
        # A country between a customer's segment and an order's city goes with the city.
        is_bare = lexicon.ADDRESS.issuperset(words.words(name))
        hints += [addressed if is_bare and addressed in neighbours else None, *neighbours, addressed, found[0]]
        homes[name] = next(key for key in hints if key is not None and key in found)
    _keep_prices_paid(survey, homes, row)
    return {name: homes[name] for name in survey.names}


def _families(survey: Survey, homes: Mapping[str, Key], keys: Sequence[Key]) -> dict[str, Key]:
    """For the columns whose names start alike, such as `o_status` and `o_date`, the home that most of them have."""
    families: dict[tuple[str, ...], list[str]] = {}
    for name in survey.names:
        if (name,) not in keys and len(words.words(name)) > 1:
            families.setdefault(words.words(name)[:1], []).append(name)
    usual: dict[str, Key] = {}
    # If all columns start alike, the start says nothing.
    for names in (names for names in families.values() if len(names) < _MOST * (len(survey.names) - len(keys))):
        votes = Counter(homes[name] for name in names if name in homes)
        for home, count in votes.most_common(1):
            usual |= dict.fromkeys(names, home) if count >= max(3, _MOST * votes.total()) else {}
    return usual


def _may_follow(survey: Survey, name: str, home: Key, usual: Key, row: Key) -> bool:
    """Whether a column can go with its family or its neighbours, though another key happens to decide it."""
    if home == usual or name in home or any(words.echoes(name, part) for part in home):
        return False
    if home == row:
        # Few rows prove little. It is enough that none speaks against it, unless its name does.
        found = survey.of(usual, name)
        is_the_rows = words.is_measure(name) or _affinity(name, row)
        return not (found.strict.strays or found.orphans or is_the_rows)
    is_label = survey.of((name,), home).firm
    return not is_label and (usual == row or survey.of(usual, name).holds)


def _keep_prices_paid(survey: Survey, homes: dict[str, Key], row: Key) -> None:
    """The unit price beside a quantity is what was charged that time, even if it has not yet changed."""
    if any(homes[name] == row and words.words(name) == ("quantity",) for name in survey.names):
        homes |= {name: row for name in survey.names if words.words(name) == ("unit", "price")}


def _is_in_order(survey: Survey, homes: Mapping[str, Key], keys: Sequence[Key]) -> bool:
    """Whether each entity's columns stand together, as after a join. Keys stand anywhere, and do not count."""
    placed = [homes[name] for name in survey.names if name in homes and (name,) not in keys]
    breaks, fewest = sum(a != b for a, b in pairwise(placed)), len(set(placed)) - 1
    by_chance = len(placed) - sum(count**2 for count in Counter(placed).values()) / max(len(placed), 1)
    return breaks - fewest <= (by_chance - fewest) / 2


def _neighbours(survey: Survey, name: str, homes: Mapping[str, Key], keys: Sequence[Key]) -> list[Key | None]:
    """The homes of the nearest placed columns, the likeliest first. A key may start its entity's columns."""
    index = survey.names.index(name)
    sides = (reversed(survey.names[:index]), survey.names[index + 1 :])
    before, after = (next((homes[n] for n in side if n in homes and (n,) not in keys), None) for side in sides)
    last = homes.get(survey.names[index - 1]) if index else None
    return [before] if before == after else [last, before, after] if last == after else [before, last, after]


def _addressed(homes: Mapping[str, Key]) -> Key | None:
    """The entity that has a plain `city` or `state`, if there is just one."""
    found = {key for name, key in homes.items() if words.words(name) in (("city",), ("state",), ("street",))}
    return found.pop() if len(found) == 1 else None


def _options(survey: Survey, name: str, keys: Sequence[Key], row: Key) -> list[Key]:
    """The keys that the column could equally well belong under, the likeliest first."""
    for key in (row, *keys):
        if len(key) == 1 and survey.is_id(name) and are_copies(survey, key[0], name) and survey.of(key, name).holds:
            return [key]
    proven = _proven(survey, name, keys)
    named = _named(survey, name, keys, row, proven)
    if not proven:
        free = _unopposed(survey, name, keys)
        return named or [row, *free]
    least = min(survey.of(key, name).cost for key in proven)
    best = [key for key in proven if survey.of(key, name).cost <= least + _MARGIN]
    best.sort(key=lambda key: (-survey.groups(key).count, not _is_about(name, key), survey.names.index(key[0])))
    if agreed := [key for key in named if key in best]:
        return agreed
    # `ship_city` stays with the order, although each customer has so far had one.
    if named and not any(_affinity(name, key) for key in best) and _is_headed_by(name, named[0], proven):
        return named
    return best


def _is_delivery(name: str) -> bool:
    return not lexicon.DELIVERY.isdisjoint(words.words(name)[:1])


def _is_headed_by(name: str, key: Key, proven: Sequence[Key]) -> bool:
    return _is_delivery(name) or (key in proven and words.words(name)[0] in words.words(key[0]))


def _proven(survey: Survey, name: str, keys: Sequence[Key]) -> list[Key]:
    found = [key for key in keys if survey.decides(key, name) and survey.of(key, name).attached]
    found = [key for key in found if _affinity(name, key) or not survey.has_true_exceptions(key, name)]
    found = [key for key in found if not _is_anothers(survey, name, key, keys)]
    found = [key for key in found if not any(_fits_far_better(survey, other, key, name) for other in found)]
    found = [key for key in found if survey.of(key, name).strict.firm] or found
    found = [key for key in found if not any(survey.explains(other, key, name) for other in found if other != key)]
    goods = [key for key in found if len(key) == 1 and lexicon.GOODS.intersection(words.stem(key[0]))]
    if "price" in words.words(name) and goods and not any(_affinity(name, key) for key in found):
        # A genre has no price, even if all its tracks cost the same.
        return [max(goods, key=lambda key: survey.groups(key).count)]
    return [key for key in found if survey.of(key, name).mirrored] or found


def _is_anothers(survey: Survey, name: str, key: Key, keys: Sequence[Key]) -> bool:
    """An `employer_city` is not the person's, just because the few people with two rows did not move."""
    groups = survey.groups(key)
    is_untested = groups.repeats < _FEW_REPEATS * groups.filled
    return is_untested and not _affinity(name, key) and any(_affinity(name, other) for other in keys)


def _fits_far_better(survey: Survey, key: Key, other: Key, name: str) -> bool:
    """A typo spoils every key alike. Exceptions that one key has, and one tested as hard has not, are facts."""
    ours, theirs = survey.of(key, name).loose, survey.of(other, name).loose
    return theirs.strays >= 5 * (ours.strays + 1) and 2 * ours.repeats >= theirs.repeats


def _named(survey: Survey, name: str, keys: Sequence[Key], row: Key, proven: Sequence[Key]) -> list[Key]:
    """The keys that the column's name points to most plainly, among those that the rows allow."""
    scores = {key: _affinity(name, key) for key in (row, *keys)}
    allowed = [key for key, score in scores.items() if score and (key == row or survey.of(key, name).holds)]
    if any(key in proven for key in allowed):
        allowed = [key for key in allowed if key in proven]
    return [key for key in allowed if scores[key] == max(map(scores.__getitem__, allowed))]


def _unopposed(survey: Survey, name: str, keys: Sequence[Key]) -> list[Key]:
    """The keys that the rows neither favour nor refute. A measure stays with the row."""
    if words.is_measure(name) and survey.is_constant(name):
        return []
    free = [key for key in keys if survey.is_constant(name) or not survey.groups(key).repeats]
    return [key for key in free if survey.of(key, name).holds]


def _affinity(name: str, key: Key) -> float:
    if len(key) != 1:
        return 0
    delivery = _is_delivery(name) and words.mentions(key[0], lexicon.TRANSACTIONS)
    return words.affinity(name, key[0]) or 0.5 * bool(delivery)


def _is_about(name: str, key: Key) -> bool:
    """Whether a column is the kind of thing that one says of this entity."""
    if words.mentions(key[0], lexicon.PEOPLE):
        return words.mentions(name, lexicon.PERSONAL)
    if words.mentions(key[0], frozenset({"address", "location"})):
        return words.mentions(name, lexicon.ADDRESS | {"district"})
    return words.mentions(key[0], lexicon.TRANSACTIONS | {"payment"}) and "amount" in words.words(name)


def _keep_series_together(survey: Survey, options: dict[str, list[Key]], row: Key) -> None:
    """`Code 1`, `Code 2` and `Code 3` are one list. If some of it varies by row, all of it belongs to the row."""
    series: dict[tuple[str, ...], list[str]] = {}
    for name in options:
        *start, last = words.words(name) or ("",)
        if last.isdecimal() and start:
            series.setdefault(tuple(start), []).append(name)
    for names in series.values():
        # In a table whose columns are all called `col 1`, `col 2`, the numbers mean nothing.
        unproven = any(not survey.decides(options[name][0], name) for name in names if options[name][0] != row)
        varies = any(options[name][0] == row for name in names) or (unproven and len(names) > 2)
        if 1 < len(names) <= len(survey.names) / 3 and varies:
            options.update({name: [row] for name in names})
