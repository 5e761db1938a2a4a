"""An answer's values, and what the rules alone make of them."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from corrigo.core.edits import pointer
from corrigo.jobs.contract.grounding.arithmetic import as_number
from corrigo.jobs.contract.grounding.choices import is_choice, look_up_choice
from corrigo.jobs.contract.grounding.dates import look_up_moment
from corrigo.jobs.contract.grounding.fields import Entry, Field, field_of
from corrigo.jobs.contract.grounding.index import InputIndex
from corrigo.jobs.contract.grounding.labels import keyed, weigh_labels
from corrigo.jobs.contract.grounding.lookup import Lookup, Result
from corrigo.jobs.contract.grounding.numbers import look_up_number
from corrigo.jobs.contract.grounding.omissions import Omission, Taken, empty_field, missing_rows
from corrigo.jobs.contract.grounding.overlaps import out_of_order, overlaps
from corrigo.jobs.contract.grounding.rows import Row, crossed, repeated, rows_of, weigh_rows
from corrigo.jobs.contract.grounding.strings import is_currency, look_up_currency, look_up_string
from corrigo.jobs.structured import GROUNDED, Shape, Steps

# A value that is not there costs a search of the whole input, and the answer has failed by then.
_MOST_FAULTS = 200
_MOST_EMPTY = 500
_WORDS_OF_PROSE = 6
_MOST_NEIGHBOURS = 50
_DURATION = re.compile(r"P(?=.*\d)(?:(\d{1,6})D)?(?:T(?:(\d{1,6})H)?(?:(\d{1,6})M)?)?")
_OTHER_DURATION = re.compile(r"PT?(?:\d+[YMWDHS]T?)+")

PROSE = Lookup(unchecked="It is free text, which rules cannot judge.")
_NOT_WANTED = Lookup(unchecked="The contract does not ask for it to be checked.")


@dataclass
class Answer:
    """The steps of the check each revise some of its lookups."""

    index: InputIndex
    results: dict[Steps, Result] = field(default_factory=dict)
    empty: list[Entry] = field(default_factory=list)
    """The fields that are null, empty or left out."""
    rows: dict[Steps, Row] = field(default_factory=dict)
    omissions: list[Omission] = field(default_factory=list)

    def revise(self, results: Iterator[Result] | Sequence[Result]) -> None:
        self.results.update([(entry.steps, (entry, lookup)) for entry, lookup in results])

    def row(self, entry: Entry) -> Row | None:
        return self.rows.get(entry.row) if entry.row is not None else None

    def taken(self) -> Taken:
        return Taken([at for _, lookup in self.results.values() if not lookup.worked_out for at in lookup.found])


def by_rules(
    value: Any, shape: Shape, only: Collection[Steps] | None, broken: Collection[object], index: InputIndex
) -> Answer:
    """`only` are the paths of keys to check, if not all. `broken` are the pointers of values that broke the schema."""
    answer, faults = Answer(index), 0
    walk = _Walk(only)
    entries = list(walk.entries(value, shape, (), {}, None if only is None else False))
    neighbours = tuple(dict.fromkeys(entry.field for entry, _ in entries))[:_MOST_NEIGHBOURS]
    for entry, wanted in entries:
        if broken and pointer(*entry.steps) in broken:
            continue
        entry.neighbours = neighbours
        if entry.value is None or entry.value == [] or (isinstance(entry.value, str) and not entry.value.strip()):
            answer.empty += [entry] if wanted is not False else []
            continue
        if wanted is False or faults >= _MOST_FAULTS:
            lookup = _NOT_WANTED if wanted is False else Lookup(unchecked="Too many other values are wrong.")
        else:
            lookup = _look_up(entry, index)
        faults += bool(lookup.fault)
        answer.results[entry.steps] = entry, lookup
    _weigh(answer)
    return answer


def _weigh(answer: Answer) -> None:
    index = answer.index

    def results() -> list[Result]:
        return [result for result in answer.results.values() if result[1] is not _NOT_WANTED and result[1] is not PROSE]

    answer.rows = rows_of(results(), index)
    answer.revise(weigh_rows(results(), answer.rows, index))
    ends = {at.end for _, lookup in results() if lookup.stands for at in lookup.found}
    # A value of a row without a name could be any row's, so other values are no rivals to it.
    weighed = [(entry, lookup) for entry, lookup in results() if entry.row is None or entry.row in answer.rows]
    answer.revise(
        [
            (entry, weigh_labels(entry, lookup, ends, index))
            for entry, lookup in weighed
            if lookup.question != "misplaced"
        ]
    )
    objects: dict[int, list[Result]] = {}
    for entry, lookup in results():
        if lookup.stands:
            objects.setdefault(id(entry.siblings), []).append((entry, lookup))
    for found in objects.values():
        answer.revise(overlaps(found))
        answer.revise(out_of_order([answer.results[entry.steps] for entry, _ in found]))
    answer.revise(crossed(results(), index))
    answer.revise(repeated(results(), answer.rows))
    taken = answer.taken()
    answer.omissions += missing_rows(results(), answer.rows, index)
    for entry in answer.empty[:_MOST_EMPTY]:
        if omission := empty_field(entry, answer.row(entry), taken, index):
            answer.omissions.append(omission)


def _look_up(entry: Entry, index: InputIndex) -> Lookup:
    lookup = _by_kind(entry, index)
    if (
        (lookup.fault or lookup.doubt)
        and not lookup.found
        and not lookup.see
        and entry.value == entry.field.shape.get("default")
    ):
        return Lookup(unchecked="It is the field's default.")
    return lookup


def _by_kind(entry: Entry, index: InputIndex) -> Lookup:
    value, field, shape = entry.value, entry.field, entry.field.shape
    if isinstance(value, str) and is_currency(field, value):
        return index.kept(("currency", value), lambda: look_up_currency(value, index))
    if is_choice(entry):
        return look_up_choice(entry, keyed(entry, index) if entry.row is None and not entry.is_listed else (), index)
    if isinstance(value, str) and (moment := look_up_moment(entry, index)):
        return _unless_made(field, moment)
    if isinstance(value, str) and (duration := _DURATION.fullmatch(value)):
        minutes = sum(int(part or 0) * size for part, size in zip(duration.groups(), (1440, 60, 1), strict=True))
        in_minutes = field_of(f"{field.name}_minutes", shape, field.forced, field.owner, field.in_row)
        return look_up_number(replace(entry, field=in_minutes), Decimal(minutes), index)
    if isinstance(value, str) and _OTHER_DURATION.fullmatch(value):
        return Lookup(unchecked="It is a duration in units that are not compared.")
    number = as_number(value)
    if number is not None and (not isinstance(value, str) or "number" in shape.types or field.is_money):
        return look_up_number(entry, number, index)
    lookup = look_up_string(field, value.strip(), index)
    is_prose = len(value.split()) >= _WORDS_OF_PROSE and not field.is_quoted
    return PROSE if is_prose and not lookup.found and not lookup.fault else lookup


def _unless_made(field: Field, lookup: Lookup) -> Lookup:
    is_made = lookup.fault and field.is_worked_out
    return Lookup(unchecked="The field asks the model to work it out.") if is_made else lookup


@dataclass(frozen=True)
class _Walk:
    only: Collection[Steps] | None

    def entries(
        self,
        value: Any,
        shape: Shape,
        steps: Steps,
        siblings: dict[str, Any],
        wanted: bool | None,
        required: bool = False,
    ) -> Iterator[tuple[Entry, bool | None]]:
        """Each scalar and each empty field, and whether the contract says that it is to be checked or not."""
        keys = tuple(step for step in steps if isinstance(step, str))
        if self.only is None:
            wanted = shape.get(GROUNDED, wanted)
        elif keys in self.only:
            wanted = True
        if isinstance(value, dict):
            for key in {**value, **shape.fields}:
                own = wanted if key in shape.fields or shape.takes_other_keys else False
                yield from self.entries(value.get(key), shape.at(key), (*steps, key), value, own, key in shape.required)
        elif isinstance(value, list | tuple) and value:
            for place, item in enumerate(value):
                yield from self.entries(item, shape.at(place), (*steps, place), siblings, wanted)
        else:
            name, owner = (("", "", *keys))[-1], (("", "", *keys))[-2]
            in_row = any(isinstance(step, int) for step in steps[:-1])
            field = field_of(name, shape, bool(wanted), owner, in_row)
            yield Entry(field, steps, [] if value == () else value, siblings, required), wanted
