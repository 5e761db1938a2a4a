"""What becomes of one figure of a claim, given all the ways in which it could have been arrived at."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from corrigo.jobs.facts.judges.figures import vocabulary
from corrigo.jobs.facts.judges.figures.composed import composed
from corrigo.jobs.facts.judges.figures.fit import AS_GOOD, SAYS_NO_MORE, Question
from corrigo.jobs.facts.judges.figures.guesses import guess
from corrigo.jobs.facts.judges.figures.operations import workings
from corrigo.jobs.facts.judges.figures.printed import Printed, setting_words
from corrigo.jobs.facts.judges.figures.workings import OTHER_SCALE, Working, worked
from corrigo.sources.index import Index
from corrigo.values import Quantity

_FEW_TABLES = 2
"""Where the claim's words lead to no more, every cell that it could mean has been tried."""
_FAR_WORSE = 1.5
"""A working that scores this far below the best is about another item, even if it has the same figure."""
_BESIDE = 2
"""Sentences so near to each other speak of the same business."""
_YEAR = 12
"""Months."""
_LEAST_AMOUNT = 20
"""A smaller bare number more often counts the rows or columns, as in "on 3 of 4 tasks"."""
_TELLING_DIGITS = 3
"""A figure with so many is seldom the result of some sum by chance."""

# The words that an operation accounts for.
_EXPLAINS = {
    "share": vocabulary.SHARE | {vocabulary.MARGIN},
    "change": frozenset({"rate"}),
    "compound": vocabulary.COMPOUND | {"rate"},
    "difference": vocabulary.DIFFERENCE | {vocabulary.MARGIN},
}


@dataclass(frozen=True)
class Outcome:
    question: Question
    state: Literal["tied", "wrong", "unlikely", "not worked out", "open"]
    """An unlikely figure follows neither from the rows that its words name nor, where all could be read, from any.
    For one that is not worked out, the operands were not found in a long source.
    An open one is no sum, and is left to the verifier."""
    working: Working | None = None
    """What it is tied to, what it should be, or the nearest that was found."""
    owner: Working | None = None
    """Of a wrong or misplaced figure: whose it is. Of a tied one: another that the same words would sooner mean."""
    places: Sequence[Working] = ()
    """Of a tied figure: all that it is tied to, since sources repeat themselves."""
    has_rivals: bool = False
    """Of a wrong figure: another row with the same head gives another value, so none can be put in its place."""


def outcome(
    question: Question, printed: Sequence[Printed], index: Index, nearby: frozenset[str], whole: Sequence[Printed] = ()
) -> Outcome:
    """`nearby` holds the words of the sentences around the claim, and `whole` every figure that it could mean, if
    those are few enough to read."""
    found = sorted(workings(question, printed), key=lambda working: (-round(working.score, 1), working.old))
    timely = [working for working in found if working.timely]
    best = [working for working in timely if working.score >= timely[0].score - AS_GOOD]
    plain = [working for working in best if working.unsaid <= SAYS_NO_MORE and is_plain(working, index)]
    fitting = [working for working in found if working.fits and not _is_far_fetched(working)]
    # "Up to $18 million" is true of any smaller amount, and is said of one that is near.
    fitting = [working for working in fitting if working.is_close] or fitting
    others = [working for working in fitting if _is_of_another_item(working, nearby)]
    fitting = [working for working in fitting if working not in others]
    if others and not any(working.timely for working in fitting):
        return wrong_by(question, plain, others, timely) or Outcome(question, "unlikely", owner=others[0])
    if owner := _of_a_narrower_item(fitting, timely, nearby):
        return Outcome(question, "unlikely", owner=owner)
    sound = [working for working in best if working in fitting and _is_no_chance(working)]
    if not sound and (owner := _of_another_row(fitting, printed)):
        return wrong_by(question, plain, fitting, timely) or Outcome(question, "unlikely", owner=owner)
    if sound := sound or _second_best(fitting, best, plain, index, nearby):
        places = [working for working in fitting if working.timely and working.score >= sound[0].score - _FAR_WORSE]
        same = [working for working in places if working.operation == sound[0].operation == "printed"]
        tied = min([*sound, *same], key=lambda working: preference(working, index))
        return Outcome(question, "tied", tied, _sooner_meant(tied, plain, nearby), places)
    if (by_name := composed(question, printed)) and by_name.fits:
        return Outcome(question, "tied", by_name)
    for working in fitting:
        if working.timely and not working.operands[0].table and working.unsaid < 1 and not unexplained(working, index):
            return Outcome(question, "open", working)
    cells = [one for one in printed if one.table]
    has_means = any(vocabulary.MEAN & one.heads and (question.named(one) or not whole) for one in cells)
    if question.figure.takes_two_steps and cells and not has_means:
        if guessed := guess(question, whole or printed, is_whole=bool(whole)):
            return Outcome(question, "tied", guessed)
        return Outcome(question, "unlikely" if whole else "not worked out")
    tables = {working.operands[0].table for working in plain} - {None}
    neighbours = (one for cell in printed if cell.table in tables for one in worked(question, "printed", [cell]))
    owners = [*fitting, *(working for working in neighbours if working.fits)]
    if wrong := wrong_by(question, plain or _named_by_digits(best, fitting, index), owners, timely):
        return wrong
    nearest = next((one for one in plain if one.operands[0].table or one.operation != "printed"), None)
    if nearest and _is_in_reach(nearest):
        return Outcome(question, "unlikely", nearest)
    return _underived(question, printed, whole, [*filter(None, [by_name]), *best], index)


def _underived(
    question: Question, printed: Sequence[Printed], whole: Sequence[Printed], best: Sequence[Working], index: Index
) -> Outcome:
    """A figure that nothing gives. If it is a sum it is kept from the verifier, which would guess."""
    claimed = question.figure.value
    is_small = not claimed.unit and claimed.step == 1 and abs(claimed.amount) < _LEAST_AMOUNT
    if is_small and not claimed.relative and not question.figure.is_multiple:
        return Outcome(question, "open")
    tables = {one.table for one in printed if one.table and one.column and question.is_about(one)}
    is_among_few = len(tables) <= _FEW_TABLES
    # Among many tables, some cell has any figure of two digits.
    is_printed = any(
        _may_state(claimed, one.value)
        and (
            (is_among_few and (one.is_change or question.is_about(one)))
            if one.table
            else is_among_few or question.is_about(one)
        )
        for one in printed
    )
    nearest = next((one for one in best if one.operation != "printed" and one.is_close), None)
    is_named = nearest is not None and not unexplained(nearest, index)
    is_a_sum = question.figure.is_derived and not is_printed
    is_in_tables = bool(tables) or any(one.table and one.period for one in whole)
    if not is_a_sum or not (is_in_tables or is_named):
        return Outcome(question, "open", best[0] if best else None)
    if guessed := guess(question, whole or printed, is_whole=bool(whole)):
        return Outcome(question, "tied", guessed)
    is_plainly_named = nearest and is_named and nearest.sure and nearest.unsaid <= SAYS_NO_MORE
    is_tried = is_among_few and any(one.operation != "printed" or one.operands[0].table for one in best)
    return Outcome(question, "unlikely" if whole or is_tried or is_plainly_named else "not worked out", nearest)


def unexplained(working: Working, index: Index) -> frozenset[str]:
    """The items of the claim that neither the heads, the setting nor the operation account for."""
    first = working.operands[0]
    left = working.question.figure.items - _EXPLAINS.get(working.operation, frozenset()) - first.owner
    for one in working.operands:
        left -= one.heads | one.context
    # Money that is no income or sale was spent, whether or not its row says so.
    is_money = first.value.unit is not None and first.value.unit.is_money
    if is_money and vocabulary.SIGNED.isdisjoint(first.label) and vocabulary.REVENUE not in first.heads | first.context:
        left -= {vocabulary.COST}
    return left - setting_words(index, first.passage) if left else left


def _is_of_another_item(working: Working, nearby: frozenset[str]) -> bool:
    first = working.operands[0]
    known = working.question.weights.keys() | (() if vocabulary.GAAP in working.question.figure.words else nearby)
    unsaid = first.label & vocabulary.ANOTHER_ITEM - known
    return bool(first.table and unsaid) and working.operation == "printed" and working.timely


def _of_another_row(fitting: Sequence[Working], printed: Sequence[Printed]) -> Working | None:
    """The cell that has the figure, if another row of its table is named by more of the claim's words."""
    timely = [working for working in fitting if working.timely and not working.old]
    for working in timely:
        own, question = working.operands[0], working.question
        if working.operation != "printed" or not own.table or digits(working.claimed) < _TELLING_DIGITS:
            continue
        items = question.figure.items
        shared, unsaid = own.label & items, own.label - vocabulary.PLAIN - set(question.figure.words)
        for other in printed:
            # The same row of the group that the claim names.
            if other.table == own.table and other.label == own.label and own.group - other.group - items:
                is_named = other.group and other.group - own.group <= items
                if is_named and all(other.group & items - _named(one) for one in timely):
                    return working
            if other.table == own.table and shared and shared < other.label & items and unsaid - other.heads:
                missing = other.label & items - shared
                if all(missing - _named(one) for one in timely):
                    return working
    return None


def _of_a_narrower_item(
    fitting: Sequence[Working], timely: Sequence[Working], nearby: frozenset[str]
) -> Working | None:
    """The sentence on "net debt" that has the figure, if one beside it gives another for the claim's plain "debt"."""
    own = [working for working in fitting if working.timely]
    for working in own:
        first, question = working.operands[0], working.question
        name, items = vocabulary.said(first.name), question.figure.items - first.owner
        start = next((place for place, word in enumerate(name) if word in items), 0)
        narrowing = _naming(name[max(start - 1, 0) : start]) - first.owner - nearby - question.weights.keys()
        if first.table or working.operation != "printed" or not narrowing:
            return None
        if not any(
            other.operation == "printed"
            and not (other.old or one.table or one.doubt)
            and abs(one.passage - first.passage) <= _BESIDE
            and one.months == first.months
            and _naming(one.label) - one.owner == _naming(question.figure.words) - one.owner
            and other.is_plainly_off
            for other in timely
            for one in other.operands[:1]
        ):
            return None
    return own[0] if own else None


def _naming(words: Iterable[str]) -> frozenset[str]:
    """With "net", which goes without saying only until a source gives the item both with it and without."""
    return frozenset(words) - (vocabulary.PLAIN - {vocabulary.NET})


def _named_by_digits(best: Sequence[Working], fitting: Sequence[Working], index: Index) -> list[Working]:
    """Heads may say more than the claim does. If their row has its very figure for another period, it is meant."""
    exact = [working for working in fitting if digits(working.claimed) >= _TELLING_DIGITS]
    return [one for one in best if is_plain(one, index) and any(_is_sibling(other, one) for other in exact)]


def _second_best(
    fitting: Sequence[Working], best: Sequence[Working], plain: Sequence[Working], index: Index, nearby: frozenset[str]
) -> list[Working]:
    """Workings that the words fit less well, and that are too exact to be chance."""
    rows = {working.operands[0].passage for working in best}
    is_of_another_time = any(not one.timely and best and one.score >= best[0].score - AS_GOOD for one in fitting)
    found = []
    for working in fitting:
        first = working.operands[0]
        if not working.timely or (is_of_another_time and not first.period):
            continue
        # The claim may leave to its neighbours what the heads spell out.
        known = nearby | working.question.weights.keys() | vocabulary.PLAIN
        is_implied = all(one.label <= known for one in working.operands) and not unexplained(working, index)
        # "Its share rose 2%" may be about a column of percentages.
        is_points = working.operation == "difference" and first.is_percent and first.passage in rows
        items = working.question.figure.items - first.owner
        # "Spending on equipment" may be its balance, but a row that has the very figure says that it is not.
        is_implied |= all(
            items - one.operands[0].heads and items & _named(one) - {vocabulary.COST} <= _named(working)
            for one in plain
        )
        is_named = working.operation == "printed" and first.table and len(items) > 1 and items <= first.label
        if is_points or (digits(working.claimed) >= _TELLING_DIGITS and is_implied) or (is_named and not plain):
            found.append(working)
    return found[:1]


def preference(working: Working, index: Index) -> tuple[object, ...]:
    in_doubt = any(one.doubt for one in working.operands)
    is_prose = not working.operands[0].table
    says_more = working.unsaid > SAYS_NO_MORE
    is_derived = working.operation != "printed"
    return working.old, working.lends_scale, len(unexplained(working, index)), in_doubt, says_more, is_prose, is_derived


def _sooner_meant(tied: Working, plain: Sequence[Working], nearby: frozenset[str]) -> Working | None:
    """Reports give the whole before its segments, under the same heads."""
    own = tied.operands[0]
    alike = [
        one
        for one in plain
        if one.operands[0].table and one.operands[0].label - vocabulary.PLAIN == own.label - vocabulary.PLAIN
    ]
    first = min(alike, key=lambda one: one.operands[0].passage, default=tied)
    other = first.operands[0]
    if (
        other.table == own.table
        or not own.table
        or any(one.fits for one in alike if one.operands[0].table == other.table)
    ):
        return None
    is_named = (own.context - other.context) & (nearby | tied.question.weights.keys()) - vocabulary.PLAIN
    # Digits tell the row, and cannot tell the year of a cell that has no date.
    is_undated = bool(tied.question.figure.when) and not own.period
    return None if is_named or (digits(tied.claimed) >= _TELLING_DIGITS and not is_undated) else first


def digits(value: Quantity) -> int:
    if value.hedge in ("over", "under", "nearly") or value.step == 0:
        return 1
    return len(str(int(abs(value.amount) / value.step)).rstrip("0" if value.step >= value.scale else ""))


def _is_far_fetched(working: Working) -> bool:
    """A sum for a period that the claim does not name, over rows that it names only in part."""
    return working.operation != "printed" and working.old and working.unsaid > SAYS_NO_MORE


def _is_no_chance(working: Working) -> bool:
    """The fewer its digits, the better the words must fit."""
    if working.operation == "printed":
        return True
    if working.claimed.hedge in ("over", "under"):
        # Nearly any sum is over something.
        return working.sure and len(working.question.figure.items - _named(working)) < 2
    count, items = digits(working.claimed), working.question.figure.items
    return count >= _TELLING_DIGITS or 2 * len(items & _named(working)) >= len(items) or (count > 1 and working.sure)


def _named(working: Working) -> frozenset[str]:
    return frozenset[str]().union(*(one.heads | one.context | one.owner for one in working.operands))


def is_plain(working: Working, index: Index) -> bool:
    """Whether the claim leaves no doubt that it is about these operands and this operation."""
    figure = working.question.figure
    if not working.sure or working.old or not figure.items:
        return False
    if any(one.doubt or (figure.when and not one.period) for one in working.operands):
        return False
    if figure.is_percent and not working.is_a_ratio and not working.operands[0].is_percent:
        return False
    # A quarter's figure is not told from the year's by a head that names neither.
    if figure.months and figure.months < _YEAR and not all(one.months for one in working.operands):
        return False
    return not unexplained(working, index)


def wrong_by(
    question: Question,
    plain: Sequence[Working],
    fitting: Sequence[Working],
    timely: Sequence[Working],
    *,
    is_anchored: bool = False,
) -> Outcome | None:
    """Wrong, if the plain readings agree on another value, or if the figure is one of theirs for another period."""
    if not plain or not all(working.is_plainly_off for working in plain):
        return None
    ranked = sorted(plain, key=lambda one: (not one.operands[0].table, one.operation != "printed"))
    rivals = _rivals(ranked[0], timely)
    for right in (*ranked, *(one for one in rivals if one.is_plainly_off)):
        if owner := next((other for other in fitting if _is_sibling(other, right)), None):
            return Outcome(question, "wrong", right, owner, has_rivals=bool(_rivals(right, timely)))
    right = ranked[0]
    if flipped := next((working for working in ranked if working.fits_in_size and not working.claimed.hedge), None):
        return Outcome(question, "wrong", flipped)
    owner = next(
        (other for other in fitting if digits(other.claimed) >= _TELLING_DIGITS and other.operation == right.operation),
        None,
    )
    # "Up 2%" of a rate has two readings, and is wrong if neither fits. Neither can be offered in its place.
    agree = all(_agree(one, right) for one in plain)
    is_prose = right.operation == "printed" and not right.operands[0].table
    if not agree or not _is_in_reach(right) or (is_prose and not is_anchored):
        return None
    return Outcome(question, "wrong", right, owner, has_rivals=bool(rivals))


def _agree(one: Working, other: Working) -> bool:
    return abs(abs(one.result) - abs(other.result)) <= one.slack + other.slack + one.claimed.step


def _rivals(right: Working, timely: Sequence[Working]) -> list[Working]:
    """The rows with its head that have as many of the claim's words around them, and give another value."""
    label, items = right.operands[0].label - vocabulary.PLAIN, right.question.figure.items
    return [
        one
        for one in timely
        if one.operation == right.operation
        and one.operands[0].table
        and one.operands[0].label - vocabulary.PLAIN == label
        and items & _named(one) >= items & _named(right)
        and not (one.old or _agree(one, right))
    ]


def _is_in_reach(working: Working) -> bool:
    smaller, larger = sorted((abs(working.result), abs(working.claimed.amount)))
    return working.operation != "printed" or smaller * OTHER_SCALE >= larger


def _is_sibling(other: Working, right: Working) -> bool:
    """Whether it is the same item's figure for another period."""
    one, own = other.operands[0], right.operands[0]
    if other.operation != right.operation or other.claimed.hedge or other.timely or digits(other.claimed) < 2:
        return False
    is_same = one.passage == own.passage if one.table else one.label - vocabulary.PLAIN == own.label - vocabulary.PLAIN
    return one.series == own.series or (is_same and one.months != own.months)


def _may_state(claimed: Quantity, given: Quantity) -> bool:
    return abs(abs(claimed.amount) - abs(given.amount)) <= claimed.step / 2 and claimed.in_unit_of(given) is not None
