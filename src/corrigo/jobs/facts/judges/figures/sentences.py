"""Reads what a sentence says of each of its figures. Claims and the prose of sources are read alike."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise

from corrigo.core.records import Span
from corrigo.documents.patterns import lazy
from corrigo.jobs.facts.judges.figures import vocabulary
from corrigo.jobs.facts.judges.figures.amounts import ADDS_UP, MULTIPLE, PASSED, TIMES, amounts_in
from corrigo.jobs.facts.judges.figures.periods import Period, months_in, periods_in, years_back
from corrigo.jobs.facts.judges.figures.recipes import Recipe, recipes_in
from corrigo.jobs.facts.judges.figures.vocabulary import CHANGE, DIRECTIONS, PLAIN, said
from corrigo.jobs.facts.surroundings import is_in_a_name
from corrigo.values import Code, Date, Quantity, find_values
from corrigo.values.quantities import Direction
from corrigo.values.words import stems, tokens

_OPERATIONS = vocabulary.MEAN | vocabulary.SUM | vocabulary.RATIO | vocabulary.DIFFERENCE
_SHARES = vocabulary.SHARE | {vocabulary.MARGIN}
_RECKONED = lazy(
    r"\b(?:works? out|worked out|impl(?:y|ies|ied|ying)|equates?|leaving|equivalent (?:to|of)|translat\w+ (?:in)?to"
    r"|over the (?:past|last) \w+ (?:years|quarters))\b",
    re.I,
)

# Where one figure's words end and the next one's begin, the surest first. Of commas it is the first, else the last.
_JOINTS = (
    (r"; ", 0),
    (r",? (?=(?:while|whereas|but|compared|versus|vs|against|after|with|including|minus)\b)", 0),
    (r", (?=and )", -1),
    (r", | [-–—] |—", 0),
    (r" (?=and )", -1),
    (r" (?=\(|(?:from|to|or|(?:out )?of) )", 0),
    (r" (?=(?:in|at|for|on|across|by) )", -1),
)
_HEDGED = r"(?: (?:an?|just|only|about|around|roughly|approximately|nearly|almost|over|under|record|\w+ than))* \Z"
_TO = lazy(rf"\b(?:to|at|reach\w*){_HEDGED}", re.I)
_OF = lazy(rf" of{_HEDGED}")
_FROM = lazy(rf"\bfrom{_HEDGED}", re.I)
_BY = lazy(rf"\bby{_HEDGED}")
_OF_A_NAME = lazy(r" (?:for|at|in) (?:the )?(?!FY)[A-Z]")
"""As in "against $8 million for Marlow", which is no earlier level."""
_BEFORE_A_BASE = lazy(r" (?:as \w+ as |(?!(?:in|to|from|at|on|for|as|by|over|since|during|across|and|with)\b))")
"""What follows a multiple and leads to what it is a multiple of."""
_A_STEP = lazy(r" improvement\b")
_COMPARES = lazy(r"\W*(?:(?:up|down|as) )?(?:from|compared|versus|vs|against|after)\b", re.I)
_EARLIER = lazy(r"\b(?:earlier|ago|prior|previous(?:ly)?|year before)\b", re.I)
_SINCE_EARLIER = lazy(r"\b(?:from|than|compared|versus|against|over|on)\b.{1,24}(?:earlier|ago|prior|previous)")
_SINCE = lazy(
    r"\b(?:from|since|than(?: in)?|versus|vs\.?|against|(?<!year[ -])over|(?<=% )on|compared (?:with|to)"
    r"|times|twice|double|above|below)(?: (?:the|that|of|in|its|their|same|end|fiscal|financial|year))* (?:FY ?)?\Z",
    re.I,
)
_HEDGE_WITH_THAN = lazy(r"\b(?:(?:more|less) than|over) \Z")
_THAN = lazy(r"\b(?:than|above|below|versus|vs|over|compared|between)\b")
_IN_A_LIST = lazy(r"(?:,? and|,) (?:fiscal )?")
_DATED_BRACKET = lazy(r" \([^:()]*\d{2}: ")
"""As in "£52 million (2023: £43 million)"."""
_RANGE = lazy(r" ?(?:[-–—]|to|through) ?(?:fiscal )?(?:year )?(?:FY ?)?", re.I)
_ASIDE = lazy(
    r"(?:, | [-–—] |—| (?=(?:driven|due|because|thanks|owing|reflecting|amid|despite|helped|led by|mainly|primarily"
    r"|largely|mostly|after|when|following"
    r"|(?<!much )(?<!many )as(?! of| at| an? | \w+ as |$)|on (?:higher|lower|strong|weak))\b))(?=.*\w)"
)


@dataclass(frozen=True)
class Figure:
    value: Quantity
    part: Span
    """The words that go with it, less the aside."""
    aside: Span
    """What follows them: a cause or a comment. It may be empty."""
    words: tuple[str, ...]
    """What it is a figure of. One with no item of its own has that of the figure before it."""
    carried: frozenset[str] = frozenset()
    """The words of the figures before it, which may name its subject."""
    when: tuple[Period, ...] = ()
    since: tuple[Period, ...] = ()
    """What it is compared with."""
    months: int | None = None
    years: int | None = None
    """Of a change, a sum or a mean: over how many, if the claim says."""
    spans_years: bool = False
    """Its periods are the ends of a range."""
    is_earlier: bool = False
    """It is the old level, as in "from $9 million" and "$9 million a year ago"."""
    is_change: bool = False
    is_multiple: bool = False
    is_loss: bool = False
    side: str | None = None
    """Whether its words name money that comes in or goes out."""
    place: int = 0
    """How many of the words come before it."""
    compares: bool = False
    """Its words may set one item against another."""
    trend: Direction | None = None
    """Which way it is said to have moved."""
    is_part: bool = False
    """The words after it name a whole, as in "16% of sales"."""
    recipes: tuple[Recipe, ...] = ()
    is_reckoned: bool = False
    """The writer says that it was worked out, and not how."""
    base: frozenset[str] = frozenset()
    """What it is a multiple of, as in "twice its earnings"."""

    @property
    def is_of_another_item(self) -> bool:
        """Whether it is a multiple of an item other than its subject, and so no change over time."""
        subject = (self.carried | frozenset(self.words[: self.place])) - PLAIN
        return bool(subject and self.base - subject)

    @property
    def items(self) -> frozenset[str]:
        return frozenset(self.words) - PLAIN

    @property
    def is_derived(self) -> bool:
        """Whether its words name an operation."""
        is_in_words = self.value.in_words and not self.value.unit_at
        is_share = self.is_percent and (is_in_words or self.is_part or not _SHARES.isdisjoint(self.words))
        is_composed = self.is_reckoned or any(recipe.operation != "sum" for recipe in self.recipes)
        return self.is_change or self.is_multiple or is_share or is_composed or not _OPERATIONS.isdisjoint(self.words)

    @property
    def takes_two_steps(self) -> bool:
        """As the change between two averages does."""
        is_a_difference = self.is_change or not vocabulary.DIFFERENCE.isdisjoint(self.words)
        return is_a_difference and not vocabulary.MEAN.isdisjoint(self.words)

    @property
    def is_percent(self) -> bool:
        return self.value.unit is not None and self.value.unit.measures in ("share", "points")


@lru_cache(maxsize=4096)
def figures_in(text: str, in_heads: tuple[Span, ...] = ()) -> tuple[Figure, ...]:
    """The values at `in_heads` only name an item, as "90 days" does in "debts over 90 days were $5 million"."""
    values = sorted((value for value in amounts_in(text) if value.at not in in_heads), key=lambda value: value.at)
    reach = years_back(text)
    is_over_years = not (vocabulary.MEAN | vocabulary.SUM).isdisjoint(stems(text))
    if reach and _trend(text) is None and not MULTIPLE.search(text) and not is_over_years:
        reach = None
    values = [value for value in values if not (reach and value.at == reach.at)]
    if not values:
        return ()
    cuts = [0, *(_cut(text, one.at.end, other.at.start) for one, other in pairwise(values)), len(text)]
    figures = [_alone(text, value, Span(*part)) for value, part in zip(values, pairwise(cuts), strict=True)]
    if reach:
        figures = [replace(one, years=int(reach.amount)) if _may_span_years(one) else one for one in figures]
    for at in in_heads:
        figures = [
            replace(one, words=(*one.words, *said(at.of(text)))) if one.part.contains(at) else one for one in figures
        ]
    if "respectively" in text or _are_listed_by_date(text, values):
        return _respectively(text, figures)
    return tuple(_dated(_with_items(text, figures)))


def _may_span_years(figure: Figure) -> bool:
    return figure.is_change or figure.is_multiple or not (vocabulary.MEAN | vocabulary.SUM).isdisjoint(figure.words)


def movement_in(text: str) -> Figure | None:
    """A sentence that only says which way something went is read as a change of more than nothing."""
    verbs = [token.at for token in tokens(text) if token.stem in DIRECTIONS or token.stem in vocabulary.MERITS]
    if len(verbs) != 1:
        return None
    at = verbs[0]
    figure = _alone(text, Quantity(at, Decimal(0), at, hedge="over"), Span(0, len(text)))
    trend = DIRECTIONS.get(stems(at.of(text))[0]) or _trend(vocabulary.with_plain_verb(text))
    return replace(figure, is_change=True, is_earlier=False, trend=trend) if trend else None


def _cut(text: str, start: int, end: int) -> int:
    inside = [value.at for value in find_values(text) if isinstance(value, Date)]
    for joint, which in _JOINTS:
        places = [match.start() for match in re.compile(joint).finditer(text, start, end + 1)]
        if places := [at for at in places if not any(date.start <= at < date.end for date in inside)]:
            return _before_its_name(text, start, places[which], end)
    return end


def _before_its_name(text: str, start: int, cut: int, end: int) -> int:
    """In "earned $4 million on sales of $20 million", the words before "of" go with the second figure."""
    if not _OF.fullmatch(text, cut, end) or text.startswith((" of ", " out "), start) or text.endswith(" out", 0, cut):
        return cut
    last = [match.start() for match in re.compile(_JOINTS[-1][0]).finditer(text, start, cut)]
    return last[-1] if last else start


def _alone(text: str, value: Quantity, part: Span) -> Figure:
    dates = [(at, period) for at, period in periods_in(text) if part.contains(at)]
    asides = (m.start() for m in _ASIDE.finditer(text, value.at.end, part.end))
    end = next((at for at in asides if not any(date.start <= at < date.end for date, _ in dates)), part.end)
    before, own = text[part.start : value.at.start], text[part.start : end]
    times = TIMES.match(text, value.at.end, end)
    rest = without_values(text, Span(part.start, end), Span(value.at.start, times.end()) if times else value.at)
    rest = vocabulary.with_plain_verb(vocabulary.RANK.sub(_unranked, rest))
    since = [period for at, period in dates if _SINCE.search(text, part.start, at.start)]
    when = [period for at, period in dates if at.end <= end and period not in since]
    is_old = bool(_FROM.search(before) or (part.start and (_COMPARES.match(before) or _DATED_BRACKET.match(before))))
    named = _OF_A_NAME.match(text, value.at.end, end)
    if named and not _FROM.search(before) and not any(at.start < named.end() for at, _ in dates if at > value.at):
        is_old = False
    is_level = is_old or bool(_TO.search(before))
    is_multiple = bool(MULTIPLE.fullmatch(value.at.of(text)) or times)
    trend = value.direction if value.relative else _trend(rest)
    moved = bool(trend and value.unit and value.unit.measures in ("share", "points")) or "added" in ADDS_UP.sub(
        "", before
    )
    if is_a_step := bool(_A_STEP.match(text, value.at.end, end)):
        rest = rest.replace("improvement", "")
    names_a_change = is_a_step or vocabulary.names_a_change(rest)
    is_margin = bool(_BY.search(before)) and not (vocabulary.BETTER | vocabulary.DIFFERENCE).isdisjoint(stems(before))
    is_margin &= trend is None or vocabulary.MERITS.keys().isdisjoint(stems(before))
    is_margin |= bool(_BY.search(before) and PASSED.search(before))
    moved |= bool(_BY.search(before)) and (trend is not None or not vocabulary.MERITS.keys().isdisjoint(stems(before)))
    is_change = value.relative or is_margin or (not is_level and not is_multiple and (moved or names_a_change))
    return Figure(
        value,
        Span(part.start, end),
        Span(end, part.end),
        said(rest),
        when=tuple(when),
        since=tuple(since),
        months=months_in(f"{before} {text[value.at.end : end]}"),
        spans_years=any(_is_range(text, one, other) for (one, _), (other, _) in pairwise(dates)),
        is_earlier=not is_change
        and not is_multiple
        and (is_old or bool(_EARLIER.search(own) and not _SINCE_EARLIER.search(own))),
        is_change=is_change,
        is_multiple=is_multiple,
        is_loss=vocabulary.is_loss(own),
        side=vocabulary.side_of(own),
        place=len(said(without_values(text, Span(part.start, value.at.start)))),
        compares=(is_multiple and not value.at.of(text).endswith("ed"))
        or is_margin
        or bool(_THAN.search(_HEDGE_WITH_THAN.sub("", before) + text[value.at.start : end]))
        or not vocabulary.DIFFERENCE.isdisjoint(stems(rest)),
        trend=trend,
        is_part=text.startswith(" of ", value.at.end),
        recipes=() if is_change or is_multiple else tuple(recipes_in(rest)),
        is_reckoned=bool(_RECKONED.search(before) or (" of every " in own and value.unit)),
        base=_base(text, value, Span(times.end() if times else value.at.end, end)) if is_multiple else frozenset(),
    )


def _base(text: str, multiple: Quantity, after: Span) -> frozenset[str]:
    """A verb has none: "doubled its sales" is a change. So is "twice last year's sales"."""
    is_a_verb = multiple.at.of(text).endswith(("ed", "es", "ing")) or text.endswith(" to ", 0, multiple.at.start)
    is_dated = _EARLIER.search(after.of(text)) or "last" in stems(after.of(text))
    is_dated = is_dated or any(_SINCE.search(text, 0, at.start) for at, _ in periods_in(text) if after.contains(at))
    if is_a_verb or is_dated or not _BEFORE_A_BASE.match(text, after.start, after.end):
        return frozenset()
    return frozenset(said(without_values(text, after))) - PLAIN


def _unranked(rank: re.Match[str]) -> str:
    """Of "largest revenue stream", only "revenue" says what the figure is of."""
    return (
        rank.string[rank.end("rank") : rank.start("kind")]
        if rank["kind"] not in (None, "margin")
        else rank[0][len(rank["rank"]) :]
    )


def without_values(text: str, part: Span, own: Span | None = None) -> str:
    """The words of a part, with blanks for its dates and figures. The 14 of "Store 14" is a word."""
    kept = list(part.of(text))
    values = (value for value in find_values(text) if not isinstance(value, Code) and not is_in_a_name(text, value))
    for at in [*(value.at for value in values), *filter(None, [own])]:
        if part.contains(at):
            kept[at.start - part.start : at.end - part.start] = " " * (at.end - at.start)
    return "".join(kept)


def _is_range(text: str, one: Span, other: Span) -> bool:
    return bool(_RANGE.fullmatch(text, one.end, other.start)) or text[: one.start].endswith("between ")


def _trend(text: str) -> Direction | None:
    """That of its verbs of change, if they all agree. "Up" and "down" also end verbs that tell of none."""
    found = set()
    text = ADDS_UP.sub("", text).replace("falling due", "")
    for before, stem in pairwise(["", *stems(text)]):
        is_particle = stem in ("up", "down") and before in ("made", "make", "took", "take", "shut", "set")
        if stem in DIRECTIONS and not is_particle:
            found.add(DIRECTIONS[stem])
    return found.pop() if len(found) == 1 else None


def _with_items(text: str, figures: Sequence[Figure]) -> list[Figure]:
    done: list[Figure] = []
    for figure in figures:
        if done:
            last = done[-1]
            carried = last.carried | frozenset(last.words)
            # In "$44 million, or $0.89 a share, against $52 million" it goes with the first.
            alike = (one for one in reversed(done) if figure.items <= one.items and _is_alike(one.value, figure.value))
            if figure.is_earlier or (figure.is_change and not figure.is_percent and not last.is_change):
                last = next(alike, last)
            if not figure.items or (figure.is_earlier and figure.items <= last.items):
                inherited = tuple(word for word in last.words if word not in CHANGE)
                figure = replace(
                    figure,
                    words=(*inherited, *figure.words),
                    place=figure.place + len(inherited),
                    is_loss=figure.is_loss or last.is_loss,
                )
            elif figure.part.of(text).startswith(" to "):
                # "Sales rose 5% to $9 million in Europe" is all about one thing.
                figure = replace(figure, words=(*(word for word in last.words if word not in CHANGE), *figure.words))
                done[-1] = replace(last, words=(*last.words, *figure.items - last.items))
            elif whole := _same_whole(text, last, figure):
                figure, carried = replace(figure, words=(*figure.words, *whole)), frozenset(whole)
            elif figure.is_earlier and not _EARLIER.search(figure.part.of(text)):
                figure = replace(figure, is_earlier=False)
            if figure.part.of(text).startswith((", or ", " (")):
                figure = _restated(figure, done[-1])
            figure = replace(figure, carried=carried)
        done.append(figure)
    if len(done) > 1 and not done[0].items:
        done[0] = replace(done[0], words=(*done[0].words, *done[1].items))
    return done


def _same_whole(text: str, last: Figure, figure: Figure) -> tuple[str, ...]:
    """What "the North made 60% of sales and the South 30%" leaves unsaid of the second share."""
    if not all(one.is_percent and not one.is_change and not one.is_earlier for one in (last, figure)):
        return ()
    is_named = text.startswith(" of ", last.value.at.end) or bool(last.carried and last.carried <= set(last.words))
    return last.words[last.place :] if is_named and not figure.words[figure.place :] else ()


def _restated(figure: Figure, before: Figure) -> Figure:
    """As in "fell 14%, or $417 million", and "from $52 million, or $1.05 a share"."""
    if before.is_change and figure.items == before.items and figure.is_percent != before.is_percent:
        return replace(figure, is_change=True, trend=before.trend)
    return replace(figure, is_earlier=figure.is_earlier or before.is_earlier, is_loss=figure.is_loss or before.is_loss)


def _is_alike(one: Quantity, other: Quantity) -> bool:
    return (one.unit, one.scale > 1) == (other.unit, other.scale > 1) and not one.relative


def _dated(figures: Sequence[Figure]) -> Iterator[Figure]:
    """A figure with no date has the nearest one before it, or else after it. Old levels are dated apart."""
    for number, figure in enumerate(figures):
        nearest = [figure, *reversed(figures[:number]), *figures[number + 1 :]]
        new = next((one.when for one in nearest if one.when and not one.is_earlier), ())
        same_item = [one for one in nearest if one.items == figure.items]
        old = next((when for one in same_item if (when := one.when if one.is_earlier else one.since)), ())
        months = next((one.months for one in nearest if one.months), None)
        dates = sorted({date for one in same_item for date in one.when}, key=lambda date: date.order)
        if figure.is_change and not (figure.when or figure.since) and len(dates) == 2:
            # As in a table's row: "2024: 250; 2023: 262; Change: -4.5%".
            new, old = (dates[1],), (dates[0],)
        if not figure.is_earlier:
            yield replace(figure, when=new, since=figure.since or old, months=months)
            continue
        following = figures[number + 1 : number + 2]
        own = figure.when or old or next((one.when for one in following if one.is_earlier), ())
        # For an old level, `since` is the period of the new one.
        yield replace(figure, when=own, since=() if own else new, months=months)


def _are_listed_by_date(text: str, values: Sequence[Quantity]) -> bool:
    """As in "was $58 billion and $53 billion in 2023 and 2024", which leaves "respectively" unsaid."""
    lists = [value.at for value in values], [at for at, _ in periods_in(text)]
    return len(lists[0]) == len(lists[1]) > 1 and all(
        _IN_A_LIST.fullmatch(text, one.end, other.start) for places in lists for one, other in pairwise(places)
    )


def _respectively(text: str, figures: Sequence[Figure]) -> tuple[Figure, ...]:
    """Figures that take the dates in turn. Where they take items in turn, none is read."""
    dates = [period for _, period in periods_in(text)]
    words = said(without_values(text, Span(0, len(text))))
    if len(dates) != len(figures):
        return ()
    months, is_change = next((one.months for one in figures if one.months), None), figures[0].is_change
    return tuple(
        replace(figure, words=words, when=(date,), since=(), months=months, spans_years=False, is_change=is_change)
        for figure, date in zip(figures, dates, strict=True)
    )
