"""A table's numbers and dates, respelled so that they can be read in only one way.

Alone, "1,250" and "05/03/1961" may each mean two things. The other cells of their column mostly tell which.
"""

import re
import unicodedata
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple, TypeVar

from corrigo.core.errors import UsageError
from corrigo.documents.delimited import Row

T = TypeVar("T")

_AMOUNT = re.compile(
    r"""(?!\d+(?:\.\d+){3}$)  # an IP address
    (?P<before>(?:[A-Z]{3}\ )?[^\w.,]{0,3}) (?P<figures>\d(?:[\d.,'’\ ]{0,40}\d)?) (?P<after>[eE][-+]\d+|\D{0,30})""",
    re.VERBOSE,
)
_FORMS = {
    ",": re.compile(r"(?:[1-9]\d{0,2}(?:[.'’ ]\d{3})+|\d+)(?:,\d+)?"),
    ".": re.compile(r"(?:[1-9]\d{0,2}(?:[,'’ ]\d{3})+|\d+)(?:\.\d+)?"),
}
_SWAPS = {",": str.maketrans(",.'’ ", ".,,,,"), ".": str.maketrans("'’ ", ",,,")}
_EITHER = re.compile(r"[^\w.,]{0,3}[1-9]\d{0,2}[.,]\d{3}\D{0,30}")
_FULL_WIDTH = re.compile("[０-９][０-９．，]*")
_DATE = re.compile(r"(\d\d?)([-/.])(\d\d?)\2([12]\d{3})\b")


class Notation(NamedTuple):
    """Of one column. What is not known is None, and then stays as it was typed."""

    decimal_mark: str | None
    day_first: bool | None

    def respell(self, cell: str) -> str:
        if not cell.isascii():
            cell = _FULL_WIDTH.sub(lambda figures: unicodedata.normalize("NFKC", figures[0]), cell)
        if self.day_first is not None and (date := _DATE.match(cell)):
            day, month = map(int, date.group(1, 3) if self.day_first else date.group(3, 1))
            return f"{date[4]}-{month:02}-{day:02}{cell[date.end() :]}" if month <= 12 and day <= 31 else cell
        mark = self.decimal_mark
        if mark and (amount := _AMOUNT.fullmatch(cell)) and _FORMS[mark].fullmatch(amount["figures"]):
            return amount["before"] + amount["figures"].translate(_SWAPS[mark]) + amount["after"]
        return cell


def notations(rows: Sequence[Row], width: int, separator: str, where: str) -> list[Notation]:
    """For each column, from a sample of the rows. A column that gives no sign follows the others."""
    columns = [*zip_longest(*([" ".join(cell.split()) for cell in row.cells[:width]] for row in rows), fillvalue="")]
    marks = [{mark for cell in column if (mark := _decimal_mark(cell))} for column in columns]
    orders = [{first for cell in column if (first := _is_day_first(cell)) is not None} for column in columns]
    all_marks, all_orders = set[str]().union(*marks), set[bool]().union(*orders)
    if separator == ",":
        all_marks = set()  # "1,2" may be a list, and must not turn another column's thousands into fractions.
    elif separator == ";" and "," in all_marks:
        all_marks = {","}
    elif separator == ";" and not all_marks:
        _refuse_ambiguous(rows, where)
    return [
        Notation(_sole(own_marks or all_marks), _sole(own_orders or all_orders))
        for own_marks, own_orders in zip(marks, orders, strict=True)
    ]


def _sole(signs: set[T]) -> T | None:
    return next(iter(signs)) if len(signs) == 1 else None


def _decimal_mark(cell: str) -> str | None:
    amount = _AMOUNT.fullmatch(cell)
    fitting = [mark for mark, form in _FORMS.items() if amount and form.fullmatch(amount["figures"])]
    return fitting[0] if len(fitting) == 1 else None


def _is_day_first(cell: str) -> bool | None:
    if not (date := _DATE.match(cell)):
        return None
    return False if int(date[3]) > 12 else True if int(date[1]) > 12 or date[2] == "." else None


def _refuse_ambiguous(rows: Sequence[Row], where: str) -> None:
    """Semicolons hint at decimal commas, and a wrong guess would have a fix put a figure out by a thousand."""
    for row in rows:
        if cell := next(filter(_EITHER.fullmatch, row.cells), None):
            raise UsageError(
                f"{where} has {cell} on line {row.line}, and no other cell tells whether that is a fraction or "
                "thousands. Save it without thousands separators, or with four decimals."
            )
