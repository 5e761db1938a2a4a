"""The figures of one sentence speak of one thing, so one that is tied says where to look for the others."""

from collections.abc import Sequence
from dataclasses import replace

from corrigo.jobs.facts.judges.figures import vocabulary
from corrigo.jobs.facts.judges.figures.fit import SAYS_NO_MORE
from corrigo.jobs.facts.judges.figures.operations import workings
from corrigo.jobs.facts.judges.figures.outcomes import Outcome, digits, is_plain, preference, wrong_by
from corrigo.jobs.facts.judges.figures.printed import Printed
from corrigo.jobs.facts.judges.figures.series import coincide
from corrigo.jobs.facts.judges.figures.workings import worked
from corrigo.sources.index import Index


def anchored(own: Outcome, outcomes: Sequence[Outcome], printed: Sequence[Printed], index: Index) -> Outcome:
    of_an_amount = _as_a_share(own, outcomes, printed) or _as_a_multiple(own, outcomes, printed)
    return of_an_amount or _in_one_row(own, outcomes, printed, index)


def _as_a_multiple(own: Outcome, outcomes: Sequence[Outcome], printed: Sequence[Printed]) -> Outcome | None:
    """In "$9 million in dividends, twice its earnings", the amount before it may be in another table than the base."""
    question, place = own.question, outcomes.index(own)
    figure, before = question.figure, outcomes[place - 1]
    if not place or own.state == "tied" or before.state != "tied" or not figure.is_of_another_item:
        return None
    if not vocabulary.PLAIN.issuperset(figure.words[: figure.place]):
        return None
    bases = [one for one in printed if one.label - vocabulary.PLAIN == figure.base and not one.is_change]
    for amount in (one.operands[0] for one in before.places if one.operation == "printed"):
        # A payment is printed in brackets.
        size = replace(amount, value=replace(amount.value, amount=abs(amount.value.amount)))
        # Reports give the whole before its segments.
        alike = (one for one in bases if one.period and coincide(amount, one) and not one.is_percent)
        base = min(alike, key=lambda one: (not one.table, one.passage), default=None)
        for working in worked(question, "ratio", [size, base]) if base and base.value.amount > 0 else ():
            if working.fits:
                return Outcome(question, "tied", working)
    return None


def _as_a_share(own: Outcome, outcomes: Sequence[Outcome], printed: Sequence[Printed]) -> Outcome | None:
    """In "$5 billion, or 40% of the total", the part is the amount before it."""
    question, place = own.question, outcomes.index(own)
    figure, before = question.figure, outcomes[place - 1]
    if not place or own.state == "tied" or before.state != "tied" or not (figure.is_percent and figure.is_part):
        return None
    if not before.question.figure.items.issuperset(set(figure.words[: figure.place]) - vocabulary.PLAIN):
        return None
    for part in (one.operands[0] for one in before.places if one.operation == "printed"):
        for whole in printed:
            is_in_line = whole.passage == part.passage or (whole.table == part.table and whole.column == part.column)
            is_its_total = (
                part.table and is_in_line and (whole.is_total or not vocabulary.WHOLE.isdisjoint(whole.label))
            )
            is_named = question.named(whole) & figure.items and question.unsaid([whole]) <= SAYS_NO_MORE
            if (is_its_total or is_named) and not whole.is_percent and whole is not part and coincide(part, whole):
                for working in worked(question, "share", [part, whole]):
                    if working.fits and figure.value.hedge not in ("over", "under"):
                        return Outcome(question, "tied", working)
    return None


def _in_one_row(own: Outcome, outcomes: Sequence[Outcome], printed: Sequence[Printed], index: Index) -> Outcome:
    """The figures of "fell 12% to $13.0 billion" must come from one row. The most exact one says which."""
    figure = own.question.figure
    anchors = [
        other
        for other in outcomes
        if other.state == "tied"
        and other.question.figure.items == figure.items
        and not other.question.figure.is_multiple
    ]
    anchor = max(anchors, key=_exactness, default=own)
    if anchor is own or not anchor.working or anchor.working.operation not in ("printed", "change", "difference"):
        return own
    if not figure.items or not any(
        one.is_change or one.is_earlier or one.is_multiple for one in (figure, anchor.question.figure)
    ):
        return own
    operands = [one for working in anchor.places for one in working.operands]
    series, rows = {one.series for one in operands}, {one.passage for one in operands}
    same = [
        one
        for one in printed
        if one.series in series or (one.passage in rows and one.is_change != operands[0].is_change)
    ]
    question, period = own.question, anchor.working.operands[0].period
    if not (figure.when or figure.is_earlier or anchor.question.figure.is_earlier) and period and anchor.working.old:
        question = replace(question, figure=replace(figure, when=(period,)))
    found = workings(question, same)
    timely = sorted((one for one in found if one.timely and one.sure), key=lambda one: preference(one, index))
    if tied := next((working for working in timely if working.fits and not working.old), None):
        return Outcome(question, "tied", tied)
    if own.state == "tied" and (not timely or any(working.operands[0].passage in rows for working in own.places)):
        return own
    plain = [working for working in timely if is_plain(working, index)]
    # A sentence may give the change in other terms as well, such as at constant currency.
    if own.working and own.working.fits and not own.working.operands[0].table and own.working.unsaid < 1:
        return own
    fitting = [working for working in found if working.fits]
    if wrong := wrong_by(question, plain, fitting, timely, is_anchored=True):
        return wrong
    is_of_another_row = own.working and own.working.operands[0].series not in series
    return Outcome(question, "not worked out") if own.state == "unlikely" and is_of_another_row and not timely else own


def _exactness(one: Outcome) -> tuple[int, bool]:
    """Of two with as many digits, an amount is the rarer."""
    return digits(one.question.figure.value), not one.question.figure.is_percent
