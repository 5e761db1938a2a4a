"""How well some printed figures answer to the words of a claim's figure."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cached_property

from corrigo.jobs.facts.judges.figures.periods import Period
from corrigo.jobs.facts.judges.figures.printed import Printed
from corrigo.jobs.facts.judges.figures.sentences import Figure
from corrigo.jobs.facts.judges.figures.vocabulary import DIRECTIONS, GO_WITHOUT_SAYING, PLAIN, TIME, WHOLE, said

# What a word of the claim is worth, by where the source has it.
_IN_GROUP, _IN_CONTEXT = 0.9, 0.75
# And by what it is in the claim: a word that names no item, or one from another clause or from a heading.
_PLAIN_WORD, _CARRIED_WORD = 0.25, 0.4
# What a word of the heads costs if the claim lacks it. "Online sales" are not "sales".
_UNSAID, _UNSAID_GROUP, _MOST_UNSAID = 0.45, 0.35, 1.1
AS_GOOD = 0.3
"""What scores within this of the best fits the claim's words as well."""
SAYS_NO_MORE = 0.2
"""Heads that say only this much more than the claim, such as "net", name the same thing."""
_UNDATED = 0.35
"""A cell with no period, such as a line of a roll-forward, gives way to one that has one."""


@dataclass(frozen=True)
class Question:
    """A claim's figure, with what the rest of the draft says that it is about."""

    figure: Figure
    subject: frozenset[str]

    @cached_property
    def weights(self) -> dict[str, float]:
        figure = self.figure
        wider = (figure.carried | self.subject) - PLAIN
        weights = dict.fromkeys(wider, _CARRIED_WORD if figure.items else 1.0)
        weights |= dict.fromkeys(frozenset(figure.words) - TIME, _PLAIN_WORD)
        return weights | dict.fromkeys(figure.items, 1.0)

    def also(self, *words: str) -> "Question":
        """The same question with words that it implies, as a margin does "income"."""
        wider = Question(self.figure, self.subject)
        wider.weights.update(dict.fromkeys(words, 1.0))
        return wider

    def score(self, operands: Sequence[Printed]) -> float:
        credit = sum(weight * max(_credit(word, one) for one in operands) for word, weight in self.weights.items())
        is_undated = any(not one.period and (one.table or self.figure.when) for one in operands)
        return float(credit) - self.unsaid(operands) - max(map(self._unsaid_group, operands)) - _UNDATED * is_undated

    def unsaid(self, operands: Sequence[Printed]) -> float:
        """How much the heads say that the claim does not."""
        return max(map(self._unsaid, operands))

    def named(self, one: Printed) -> frozenset[str]:
        """The items of the claim that are in its own heads."""
        return frozenset(word for word in one.heads if word in self.weights and word not in PLAIN) - one.owner

    def is_about(self, one: Printed) -> bool:
        """Whether it shares an item with the claim. A total is named by its caption."""
        items = self.figure.items or self.weights.keys() - PLAIN
        if self.named(one) & items or (self.named(one) and not one.label - PLAIN - self.weights.keys()):
            return True
        return not one.label - PLAIN and (one.is_total or not one.context.isdisjoint(items))

    def _unsaid(self, one: Printed) -> float:
        known: Set[str] = self.weights.keys()
        claimed, given = self.figure.value.unit, one.value.unit
        # "10 GB" says which column is meant, as an amount of money or a share does not.
        if claimed and given and claimed.measures == given.measures and not (given.is_money or one.is_percent):
            known = known | set(said(" ".join(one.column)))
        cost: float = min(_UNSAID * len(one.label - PLAIN - GO_WITHOUT_SAYING - one.owner - known), _MOST_UNSAID)
        return cost + (_PLAIN_WORD / 2 if one.label & GO_WITHOUT_SAYING - known else 0)

    def _unsaid_group(self, one: Printed) -> float:
        """A group's name often goes without saying, as "Current assets" does for "Inventory"."""
        is_unsaid = one.table and not one.is_total and one.group - PLAIN - one.owner - self.weights.keys()
        return _UNSAID_GROUP if is_unsaid and WHOLE.isdisjoint(one.group) else 0


def _credit(word: str, one: Printed) -> float:
    if word in DIRECTIONS and not one.table:
        return 0
    if word in one.label or word in one.owner:
        return 1
    if word in one.heads:
        return _IN_GROUP
    return _IN_CONTEXT if word in one.context and word not in PLAIN else 0


def in_period(one: Printed, period: Period) -> bool:
    return one.period is None or period.admits(one.period) or period.admits(one.period, late_years=True)


def of_length(figure: Figure, one: Printed) -> bool:
    return not figure.months or not one.months or figure.months == one.months
