"""The figures that the sources print, each with its item and period. Only passages that match a claim are read."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from weakref import WeakKeyDictionary

from corrigo.core.records import Span
from corrigo.documents.patterns import lazy
from corrigo.documents.source import RowCell
from corrigo.jobs.facts.judges.figures.periods import Period, is_a_length, months_in, period_of, periods_in
from corrigo.jobs.facts.judges.figures.sentences import Figure, figures_in, without_values
from corrigo.jobs.facts.judges.figures.vocabulary import (
    CHANGE,
    DIRECTIONS,
    PLAIN,
    TIME,
    TOTAL,
    UNREAL,
    is_loss,
    names_a_change,
    said,
)
from corrigo.jobs.facts.surroundings import antecedent, passage_labels
from corrigo.sources.index import Index
from corrigo.values import Date, Quantity, find_values
from corrigo.values.cells import read_number
from corrigo.values.words import NEGATION, stems

_MOST_REMEMBERED = 20_000
_NEAREST_LABELS = _OPENING_WORDS = 3
_COVER, _COVER_OF_A_LONG_SOURCE, _LONG = 40, 120, 1000
"""The passages that open a source, and may say whose report it is."""
_COMPANY = lazy(
    r"^((?:[A-Z][\w&.'’-]*,? ){1,4})(?i:inc|incorporated|corp|corporation|company|co|plc|ltd|limited|ag|s\.?a)\b"
)
_BRACKETED = lazy(r"\([^()]*\)")
_NOTE_MARK = lazy(r"\((?:\d{1,2}|[a-h])\)")
_REMARK = lazy(r"\([^()]*\)|, (?:net of|less|including|at cost) [^;]*")
_OF_THE_ROW_ABOVE = lazy(
    r"(?:as an? )?(?:%|percent(?:age)?) (?:of\b|change|growth)|(?:[\w-]+ )?(?:growth|change)(?: %)?\Z", re.I
)
_NOTHING = lazy(r"[$€£]?\s?[-–—]+\s?%?")


@dataclass(frozen=True, eq=False)
class Printed:
    value: Quantity
    passage: int
    name: str
    """Its heads, or the words of its sentence, for the reader."""
    label: frozenset[str]
    """What it is a figure of: the terms of its own row and column."""
    group: frozenset[str]
    """Those of its group of rows, or of the earlier clauses of its sentence."""
    remarks: frozenset[str]
    """Those that a claim may well leave out: what the heads have in brackets, or after "net of"."""
    context: frozenset[str]
    """Those of its caption and nearest headings."""
    owner: frozenset[str]
    """The name of the company whose report it is."""
    period: Period | None
    months: int | None
    series: Hashable
    """The same for one item in different periods."""
    table: Hashable = None
    """None for prose."""
    row: str = ""
    column: tuple[str, ...] = ()
    is_earlier: bool = False
    is_change: bool = False
    is_loss: bool = False
    doubt: bool = False
    is_total_row: bool = False
    """Its row says so or, as a subtotal's often does, says nothing."""
    heads: frozenset[str] = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "heads", self.label | self.group | self.remarks)

    @property
    def is_total(self) -> bool:
        return TOTAL in self.label or self.is_total_row

    @property
    def is_percent(self) -> bool:
        return self.value.unit is not None and self.value.unit.measures in ("share", "points")

    @property
    def order(self) -> tuple[tuple[int, int, int], bool]:
        return self.period.order if self.period else (0, 0, 0), not self.is_earlier


_read: WeakKeyDictionary[Index, dict[int, list[Printed]]] = WeakKeyDictionary()
_owners: WeakKeyDictionary[Index, dict[int, frozenset[str]]] = WeakKeyDictionary()


def printed_in(index: Index, number: int) -> list[Printed]:
    known = _read.setdefault(index, {})
    if (found := known.get(number)) is None:
        if len(known) > _MOST_REMEMBERED:
            known.clear()
        found = known[number] = [*(_in_row if index.passages[number].cells else _in_prose)(index, number)]
    return found


def setting_words(index: Index, number: int) -> frozenset[str]:
    """All that a reader knows of whose figures these are."""
    return frozenset(word for text in passage_labels(index, number) for word in said(text))


def owner_of(index: Index, source: int) -> frozenset[str]:
    known = _owners.setdefault(index, {})
    if source not in known:
        extent = index.extent(source)
        cover = extent[: _COVER_OF_A_LONG_SOURCE if len(extent) > _LONG else _COVER]
        names = (_COMPANY.search(index.passages[number].text) for number in cover)
        name = next(filter(None, names), None)
        known[source] = frozenset(said(name[1])) - {"the"} if name else frozenset()
    return known[source]


def _in_row(index: Index, number: int) -> Iterator[Printed]:
    passage, cells = index.passages[number], [*index.passages[number].cells]
    labels = passage_labels(index, number)[-_NEAREST_LABELS:]
    # The head over the rows' names says what they are: plans, regions.
    around = " ".join([*labels, *(cells[0].column_heads if cells and not _value_of(passage.text, cells[0]) else ())])
    context, table = frozenset(said(around)), (index.source_of(number), passage.setting)
    years = {period.year for _, period in periods_in(labels[-1])} if labels else set()
    in_caption = period_of(labels[-1]) if len(years) == 1 else None
    by_column = [period_of(_joined(cell.column_heads)) for cell in cells]
    lengths = {months_in(" ".join(cell.column_heads)) for cell in cells} - {None}
    usual_length = lengths.pop() if len(lengths) == 1 else months_in(labels[-1]) if in_caption else None
    months, above = None, _row_above(index, number)
    for place, cell in enumerate(cells):
        if not (value := _value_of(passage.text, cell)):
            continue
        column, row = " ".join(cell.column_heads), " ".join(cell.row_heads)
        section = cell.row_heads[0] if len(cell.row_heads) > 1 else ""
        own = " ".join([*cell.row_heads[bool(section) :], ";", column])
        label, group = _terms(_REMARK.sub(" ", own)), _terms(section) | above
        # "Adjusted for price changes" is no change, and "Sales growth" and "Net increase in cash" are.
        named = said(cell.row_heads[-1])[:_OPENING_WORDS] if cell.row_heads else ()
        is_change = names_a_change(column) or (not CHANGE.isdisjoint(named) and names_a_change(cell.row_heads[-1]))
        ways = {DIRECTIONS.get(word) for word in CHANGE.intersection([*named, *said(column)])}
        if is_change and ways == {"down"} and value.amount > 0:
            value = replace(value, direction="down")
        period = by_column[place] or (_period_of_change(cells, by_column, place) if is_change else None)
        months = months_in(column) or months_in(row) or usual_length or (months if is_change else None)
        is_percent = value.unit is not None and value.unit.measures == "share"
        heads_of_column = _terms(_NOTE_MARK.sub("", column)) - TIME, months, is_percent
        if period and period.year:
            series: Hashable = (table, passage.block, heads_of_column)
        else:
            in_row = period_of(_joined(cell.row_heads))
            series = (
                table if in_row or period else table[0],
                passage.block if period else 0,
                label,
                group,
                heads_of_column,
            )
            outer = in_row or in_caption
            period = replace(period, year=outer.year) if period and outer else period or outer
        yield Printed(
            value,
            number,
            ", ".join(filter(None, [*cell.row_heads, column])),
            label,
            group - label,
            _terms(own) - label,
            context,
            owner_of(index, index.source_of(number)),
            period,
            months,
            series,
            table,
            row,
            cell.column_heads,
            is_change=is_change,
            is_loss=is_loss(row),
            doubt=passage.doubt or value.ambiguous,
            is_total_row=TOTAL in said(cell.row_heads[-1]) if cell.row_heads else bool(by_column[place]),
        )


def _row_above(index: Index, number: int) -> frozenset[str]:
    """The item of a row such as "Percentage of revenue", which has none of its own."""
    rows = [index.passages[one] for one in (number, number - 1)]
    if not number or not rows[1].cells or rows[0].setting != rows[1].setting:
        return frozenset()
    own, other = ("".join([*row.cells][-1].row_heads[-1:]) for row in rows)
    return _terms(other) if _OF_THE_ROW_ABOVE.match(own) and not _OF_THE_ROW_ABOVE.match(other) else frozenset()


def _joined(heads: Sequence[str]) -> str:
    """So that "June 30," over "2024" is a date, and "2024" over "%" is no percentage."""
    return ", ".join(head.rstrip(",: ") for head in heads).replace(" %", ", %")


def _terms(head: str) -> frozenset[str]:
    """Less its dates, and the length of its period."""
    head = head.replace(" %", ", %")
    dated = (value for value in find_values(head) if isinstance(value, Date) or is_a_length(head, value))
    return frozenset(said(head)).difference(*(said(value.at.of(head)) for value in dated))


def _value_of(text: str, cell: RowCell) -> Quantity | None:
    """The figure of a cell that holds nothing else, but for a note in brackets."""
    written = text[cell.start : cell.end]
    if _NOTHING.fullmatch(written):
        at = Span(cell.start, cell.end)
        return None if "%" in written else Quantity(at, Decimal(0), at, ambiguous=True)
    values = find_values(written)
    if values and not isinstance(values[0], Quantity) and read_number(written) and cell.row_heads:
        values = find_values(f"{written}.0")  # Under a head, "2000" is no year.
    if not values or not isinstance(value := values[0], Quantity) or value.ordinal or value.in_range:
        return None
    rest = _BRACKETED.sub("", written[(value.phrase or value.at).end :]).partition("±")[0]
    if value.at.start > 1 or any(map(str.isalnum, rest)):
        return None
    return replace(
        value, at=Span(cell.start + value.at.start, min(cell.start + value.at.end, cell.end)), after_name=False
    )


def _period_of_change(cells: Sequence[RowCell], by_column: Sequence[Period | None], place: int) -> Period | None:
    """The first column of changes is for the latest period, and the next with that head for the one before."""
    periods = sorted(filter(None, by_column), key=lambda period: period.order, reverse=True)
    if len(set(periods)) < len(periods):
        # Quarters and nine months side by side, each with its own change.
        return max([*filter(None, by_column[:place])][-2:], key=lambda period: period.order, default=None)
    earlier = sum(cell.column_heads == cells[place].column_heads for cell in cells[:place])
    return periods[earlier] if earlier < len(periods) else None


def _name_in(text: str, figure: Figure, figures: Sequence[Figure]) -> str:
    """Its own words or, for a figure in a list, those that open the list, with its year."""
    own = figure.part.of(text).strip(" ,;.")
    first = next(one for one in figures if one.items == figure.items)
    if first is figure or set(said(without_values(text, figure.part))) - PLAIN:
        return own
    year = f" ({figure.when[0].year})" if figure.when and figure.when[0].year else ""
    return f"{text[first.part.start : first.value.at.start].strip(' ,;')} … {figure.value.at.of(text)}{year}"


def _in_prose(index: Index, number: int) -> Iterator[Printed]:
    passage = index.passages[number]
    text = passage.text
    if not (figures := figures_in(text)):
        return
    context = frozenset(said(" ".join([*passage_labels(index, number)[-_NEAREST_LABELS:], antecedent(index, number)])))
    in_doubt = passage.doubt or bool(NEGATION.search(text) or UNREAL.search(text))
    for figure in figures:
        value = figure.value
        if figure.is_multiple or value.in_range:
            continue
        if figure.is_change and figure.trend:
            value = replace(value, direction=figure.trend)
        named = frozenset(stems(figure.part.of(text)))
        yield Printed(
            value,
            number,
            _name_in(text, figure, figures),
            frozenset(figure.words),
            figure.carried - frozenset(figure.words),
            frozenset(said(figure.aside.of(text))) - named,
            context,
            owner_of(index, index.source_of(number)),
            max(figure.when, key=lambda period: period.order, default=None),
            figure.months,
            (
                index.source_of(number),
                figure.items,
                figure.months,
                value.unit and value.unit.measures,
                figure.is_change,
            ),
            is_earlier=figure.is_earlier or (figure is not figures[-1] and " now " in text[figure.part.end :]),
            is_change=figure.is_change,
            is_loss=figure.is_loss,
            doubt=in_doubt or value.ambiguous or value.hedge in ("over", "under"),
        )
