"""Tie each object of a list to its stretch of the input, and notice a value that was taken from another's."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations

from corrigo.core.records import Span
from corrigo.jobs.contract.grounding.arithmetic import as_number, follows_from_answer
from corrigo.jobs.contract.grounding.choices import is_choice, look_up_choice
from corrigo.jobs.contract.grounding.fields import Entry
from corrigo.jobs.contract.grounding.index import InputIndex
from corrigo.jobs.contract.grounding.labels import labelled
from corrigo.jobs.contract.grounding.layout import APART, SAME_CLAUSE, Cell
from corrigo.jobs.contract.grounding.lookup import MOST_PLACES, Lookup, Result
from corrigo.jobs.contract.grounding.strings import places_of, texts_like
from corrigo.jobs.structured import Steps, label_of

_SAMPLED_ROWS = 20
_MOST_CROSSED = 100
_MOST_NAMINGS = 3
_MOST_NEAR = 16
"""On either side of a row's name."""


@dataclass(frozen=True, eq=False)
class Row:
    """An object of a list, known by the value that names it."""

    name: Entry
    places: Sequence[Span]
    index: InputIndex

    @cached_property
    def scopes(self) -> set[tuple[int, object]]:
        return {scope for at in self.places for scope in enumerate(self.index.layout.scopes(at))}

    @cached_property
    def cells(self) -> list[Cell]:
        """Of the table's rows that name it."""
        rows = self.index.layout.rows
        numbers = [cell.row for at in self.places if (cell := self.index.layout.cell(at)) and cell.row is not None]
        return [cell for number in dict.fromkeys(numbers) for cell in rows[number]]

    def distance(self, at: Span) -> int:
        """How small a piece of the input holds both the place and the row's name."""
        return next((scope[0] for scope in enumerate(self.index.layout.scopes(at)) if scope in self.scopes), APART)


def rows_of(results: Sequence[Result], index: InputIndex) -> dict[Steps, Row]:
    """Those whose name is in the input."""
    rows: dict[Steps, Row] = {}
    for columns in _lists(results).values():
        named = [column for column in columns.values() if _may_name(column)]
        if named:
            best = max(named, key=lambda column: _cohesion(column, columns, index))
            rows |= {steps: Row(entry, lookup.found, index) for steps, (entry, lookup) in best.items() if lookup.stands}
    return rows


def weigh_rows(results: Sequence[Result], rows: dict[Steps, Row], index: InputIndex) -> Iterator[Result]:
    """New lookups for the values of rows. Their places and rivals are narrowed to those of their own row."""
    for columns in _lists(results).values():
        own = {steps: rows[steps] for column in columns.values() for steps in column if steps in rows}
        named = Counter(scope for row in own.values() for scope in row.scopes)
        for name, column in columns.items():
            narrowed = {}
            for steps, (entry, lookup) in column.items():
                if (row := own.get(steps)) and entry is not row.name:
                    beside = [other[steps][1] for key, other in columns.items() if key != name and steps in other]
                    narrowed[steps] = entry, _in_row(entry, lookup, row, named, column, beside)
            yield from _by_column(narrowed, own, index)


_Column = dict[Steps, Result]


def _lists(results: Sequence[Result]) -> dict[Steps, dict[Steps, _Column]]:
    """By list, by field, and by row."""
    lists: dict[Steps, dict[Steps, _Column]] = defaultdict(lambda: defaultdict(dict))
    for entry, lookup in results:
        if (row := entry.row) is not None:
            lists[row[:-1]][entry.steps[len(row) :]][row] = entry, lookup
    return lists


def _may_name(column: _Column) -> bool:
    entries = [entry for entry, lookup in column.values() if lookup.stands and not entry.is_listed]
    return bool(entries) and all(isinstance(one.value, str) and not is_choice(one) for one in entries)


def _cohesion(column: _Column, columns: dict[Steps, _Column], index: InputIndex) -> tuple[int, bool, bool, int]:
    """A row's name differs from the others', is no other field's value and no figure, and has the row close by."""
    standing = {steps: result for steps, result in column.items() if result[1].stands}
    distance = 0
    for steps, (entry, lookup) in list(standing.items())[:_SAMPLED_ROWS]:
        row = Row(entry, lookup.found, index)
        others = [other[steps][1] for other in columns.values() if steps in other and other is not column]
        distance += sum(min(map(row.distance, one.found)) if one.stands else APART for one in others)
    has_words = all(any(map(str.isalpha, entry.value)) for entry, _ in standing.values())
    names = {entry.value for entry, _ in standing.values()}
    is_its_own = names.isdisjoint(
        one.value for other in columns.values() if other is not column for one, _ in other.values()
    )
    return len(names), is_its_own, has_words, -distance


def _in_row(
    entry: Entry,
    lookup: Lookup,
    row: Row,
    named: Counter[tuple[int, object]],
    column: _Column,
    beside: Sequence[Lookup],
) -> Lookup:
    """`named` counts the rows that each piece of the input names, and `beside` are the row's other values."""
    index = row.index
    if is_choice(entry) and lookup.question:
        return look_up_choice(entry, labelled(entry, [cell.at for cell in row.cells], index), index)
    if lookup.worked_out and (stated := labelled(entry, [cell.at for cell in row.cells], index)) and lookup.doubt:
        return Lookup(fault=f"{entry.value} is not the value in this row", see=stated[:1])
    if not lookup.stands or lookup.confirmed:
        return replace(lookup, others=_near(row, lookup.others)) if lookup.fault else lookup

    def from_others(at: Span) -> int:
        scopes = enumerate(index.layout.scopes(at))
        return next((scope[0] for scope in scopes if named[scope] > (scope in row.scopes)), APART)

    places = sorted(_with_short_forms(entry, lookup, index), key=lambda at: (row.distance(at), -from_others(at)))
    nearest, near = row.distance(places[0]), _near(row, lookup.others)
    here = [at for at in places if row.distance(at) == nearest]
    if nearest < APART and nearest <= from_others(places[0]):
        others = [at for at in near if row.distance(at) <= from_others(at)]
        return replace(lookup, found=here, others=others, confirmed=False)
    elsewhere = [at for at in places if from_others(at) < row.distance(at)]
    # Any number times 1 is that number, so a 1 follows from too much.
    number = as_number(entry.value)
    if number and number > 1 and follows_from_answer(entry, number, index) and not labelled(entry, near, index):
        return Lookup(worked_out=True)
    if len(lookup.found) >= MOST_PLACES:
        return replace(lookup, others=())
    if isinstance(entry.value, str) and len(column) <= _SAMPLED_ROWS:
        near += [at for one, other in column.values() if other.stands for at in _with_short_forms(one, other, index)]
    near += _cells_under(places, row)
    if isinstance(entry.value, str) and not lookup.others:
        near += _near(row, texts_like(entry.value, index))
    used = [at for other in beside if other.stands for at in other.found]
    free = [at for at in near if row.distance(at) < from_others(at) and not any(map(at.overlaps, [*used, *places]))]
    kind = _kind(places[0], index)
    free = [at for at in free if _kind(at, index) == kind]
    in_table = all((cell := index.layout.cell(at)) and cell.row is not None for at in places)
    if not free or not (elsewhere or in_table):
        return replace(lookup, found=here, others=free)
    wrong = (elsewhere or places)[0]
    message = f"the input has {index.quote(wrong)} for something other than {index.quote(row.places[0])}"
    if in_table and row.cells:
        return replace(lookup, found=[wrong], fault=message, see=[wrong, free[0]])
    return replace(lookup, found=[wrong], doubt=message, question="misplaced", others=free, see=[wrong, free[0]])


def _near(row: Row, places: Sequence[Span]) -> list[Span]:
    """Those of the input's values that share a table's row or a paragraph with the row's name."""
    layout = row.index.layout

    def by_scope() -> tuple[Sequence[Span], dict[object, list[Span]]]:
        grouped = defaultdict(list)
        for at in sorted(places):
            grouped[layout.scopes(at)[-1]].append(at)
        # Keeping `places` keeps its id from being used again.
        return places, grouped

    grouped = row.index.kept(("by scope", id(places)), by_scope)[1]
    near = []
    for name in row.places[:_MOST_NAMINGS]:
        group = grouped.get(layout.scopes(name)[-1], [])
        middle = bisect_left(group, name)
        near += group[max(0, middle - _MOST_NEAR) : middle + _MOST_NEAR]
    return sorted(dict.fromkeys(near), key=row.distance)


def _cells_under(places: Sequence[Span], row: Row) -> list[Span]:
    """The row's own cells in the columns of these places."""
    keys = {cell.key for at in places if (cell := row.index.layout.cell(at))}
    return [cell.at for cell in row.cells if cell.key in keys]


def _kind(at: Span, index: InputIndex) -> str | None:
    return unit.measures if (unit := index.units.get(at)) else None


def _with_short_forms(entry: Entry, lookup: Lookup, index: InputIndex) -> list[Span]:
    """A person who is named in full once is then called by one name."""
    words = entry.value.split() if isinstance(entry.value, str) else []
    if len(words) != 2 or not all(word.istitle() for word in words) or not entry.field.is_quoted:
        return [*lookup.found]
    short = [at for word in words for at in index.kept(("places", word), lambda: places_of(word, index))]  # noqa: B023
    return [*lookup.found, *(at for at in short if not any(map(at.overlaps, lookup.found)))]


def _by_column(column: _Column, rows: dict[Steps, Row], index: InputIndex) -> Iterator[Result]:
    """A field's values come from one column of a table, whatever its head."""
    keys = {
        steps: {cell.key for at in lookup.found if (cell := index.layout.cell(at)) in rows[steps].cells and cell}
        for steps, (_, lookup) in column.items()
        if lookup.stands
    }
    usual, count = next(iter(Counter(key for found in keys.values() for key in found).most_common(1)), ("", 0))
    for steps, (entry, lookup) in column.items():
        own = [cell.at for cell in rows[steps].cells if cell.key == usual]
        if keys.get(steps) and usual not in keys[steps] and own and count > 1 and 2 * count > len(keys):
            doubt = f'{index.quote(lookup.found[0])} is not in the column "{usual}", as the other rows\' values are'
            lookup = replace(lookup, doubt=doubt, see=own[:1])
        yield entry, lookup


def repeated(results: Sequence[Result], rows: dict[Steps, Row]) -> Iterator[Result]:
    """A row that the answer has more often than the input names it."""
    values: dict[Steps, list[object]] = defaultdict(list)
    for entry, _ in results:
        if entry.row in rows:
            values[entry.row].append((entry.steps[len(entry.row) :], entry.value))
    lookups = {entry.steps: lookup for entry, lookup in results}
    copies: dict[object, list[Steps]] = defaultdict(list)
    for steps, row in rows.items():
        same = copies[steps[:-1], frozenset(values[steps])]
        same.append(steps)
        if len(row.places) < min(len(same), MOST_PLACES):
            doubt = f"this row repeats {label_of(same[0])}, which the input has only {len(row.places)} of"
            yield row.name, replace(lookups[row.name.steps], doubt=doubt, see=row.places[:1])


def crossed(results: Sequence[Result], index: InputIndex) -> Iterator[Result]:
    """Doubts about `home_goals` and `away_goals`, or two parties' addresses, if each stands with the other's name."""
    parties: dict[str, dict[tuple[str, ...], Result]] = defaultdict(dict)
    for entry, lookup in results[:_MOST_CROSSED]:
        party, *rest = [*([entry.field.owner] if entry.field.owner else []), *entry.field.words] or [""]
        if lookup.stands and entry.row is None and not entry.is_listed:
            parties[party][tuple(rest)] = entry, lookup
    for mine, theirs in permutations([fields for fields in parties.values() if len(fields) > 1], 2):
        shared = [key for key in mine if key in theirs]
        name = next((key for key in shared if str(mine[key][0].value)[:1].isupper()), None)
        if name is None:
            continue
        own, other = (Row(fields[name][0], fields[name][1].found, index) for fields in (mine, theirs))
        for key in shared:
            (entry, lookup), twin = mine[key], theirs[key][1]
            if key != name and _is_nearer(other, own, lookup) and _is_nearer(own, other, twin):
                doubt = f"the input has {index.quote(lookup.found[0])} beside {index.quote(other.places[0])}"
                yield entry, replace(lookup, doubt=doubt, question=None, see=[lookup.found[0], twin.found[0]])


def _is_nearer(row: Row, than: Row, lookup: Lookup) -> bool:
    return all(row.distance(at) < than.distance(at) for at in lookup.found)


def is_in_table(row: Row, at: Span) -> bool:
    return bool(row.cells) and row.distance(at) == SAME_CLAUSE and row.index.layout.cell(at) in row.cells
