"""Finds a part of a sentence that holds the words at fault, and can go without breaking the rest.

With no parser, a cut keeps to the sentence's own joints: brackets, dashes, commas and a few conjunctions. Where those
leave its shape in doubt, there is no cut.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from corrigo.core.records import Span
from corrigo.documents.grammar import has_verb
from corrigo.documents.patterns import lazy
from corrigo.values import Quantity, find_values
from corrigo.values.spelling import Change
from corrigo.values.words import STOP, words

_RELATIVES = "which|who|whom|whose|where"
_SUBORDINATORS = "although|though|while|whereas|because|if|unless|when|whenever|once|since|as|after|before|until"
_PREPOSITIONS = "in|on|at|for|with|under|despite|during|following|including|such as|according to|along with"
_PARTICIPLE = r"[a-z]{2,}ing (?=(?:the|an?|its?|their|his|her|them|to|that)\b|[\d$€£])|[a-z]{2,}ed (?=in|by|on|as|at)\b"

_BRACKETS = lazy(r" \([^()]+\)")
_QUOTED = lazy(r"\"[^\"]*\"|“[^”]*”|`[^`]*`")
_JOINT = lazy(r"[,;] |—| [—–] ")
_ADDS = lazy(rf"(?:{_RELATIVES}|{_SUBORDINATORS}|{_PREPOSITIONS}|but|yet|so|especially|particularly)\b|{_PARTICIPLE}")
_LEADS = lazy(rf"(?:{_SUBORDINATORS}|{_PREPOSITIONS}|to)\b|[a-z]{{2,}}(?:ed|ing)\b", re.I)
_OPENS_A_CLAUSE = lazy(rf"(?:{_SUBORDINATORS})\b", re.I)
_APPOSITION = lazy(r"(?:an?|aged) |\d+$")
_AND = lazy(r"(?:^| )(?:and|or) ")
_AND_A_VERB = lazy(r" (?:and|but) (?=(?:is|are|was|were|has|have|had|will|can|would|also|won|took|[a-z]+ed) \w)")
_REASON = lazy(r" (?:because|due to|thanks to|despite|although|while|in order to|according to|after|following) ")
_PLACE_OR_TIME = lazy(r" (?:in|on|at|near|during) (?:the )?[A-Z\d][\w'’-]*(?:(?: |, (?=\d))[A-Z\d][\w'’-]*)*$")
_WAITS_FOR_MORE = lazy(r"(?:ly|located|based|born|held|situated|founded|lives?|lived)$")
_PAIRED = lazy(r"\b(?:both|either|neither|between|not only|than)\b")
_PARTICLES = {"up", "down", "off", "out"}
_LEAST_WORDS = 3
_LONGEST_ITEM = 6
"""In words. A longer piece is likelier a clause than an item of a list."""


def trim(text: str, fault: Span) -> Change | None:
    """The shortest cut that takes `fault` with it, and what to put in its place."""
    sentence = _Sentence.of(text)
    cuts = [(at, new) for at, new in sentence.cuts(fault) if at.contains(fault) and sentence.stands(at, new)]
    return min(cuts, key=lambda cut: cut[0].end - cut[0].start - len(cut[1]), default=None)


@dataclass(frozen=True)
class _Sentence:
    text: str
    pieces: list[Span]
    """What lies between its joints, up to its last stop."""
    whole: list[Span]
    """Values, brackets and quotations, which no cut may part."""

    @classmethod
    def of(cls, text: str) -> "_Sentence":
        whole = [value.at for value in find_values(text)]
        whole += [Span(*match.span()) for pattern in (_BRACKETS, _QUOTED) for match in pattern.finditer(text)]
        joints = [Span(*match.span()) for match in _JOINT.finditer(text)]
        end = len(text.rstrip(".!? "))
        edges = [
            Span(0, 0),
            *(at for at in joints if at.end < end and not any(map(at.overlaps, whole))),
            Span(end, end),
        ]
        return cls(text, [Span(before.end, after.start) for before, after in pairwise(edges)], whole)

    def cuts(self, fault: Span) -> Iterator[Change]:
        yield from ((Span(*match.span()), "") for match in _BRACKETS.finditer(self.text))
        yield from self._lead()
        for number in range(1, len(self.pieces)):
            yield from self._item(number, fault) if self._is_listed(number) else self._clause(number)
        yield from self._tails()

    def stands(self, cut: Span, new: str) -> bool:
        if any(at.start < edge < at.end for at in self.whole for edge in (cut.start, cut.end)):
            return False
        rest = self.text[: cut.start] + new + self.text[cut.end :]
        if len(rest.split()) < _LEAST_WORDS or (has_verb(self.text) and not has_verb(rest)):
            return False
        # What is left of "If the firm failed, a fund would step in" is no sentence.
        only_a_lead = cut.start <= self.pieces[0].end and cut.end >= self.pieces[-1].end and _LEADS.match(self.text)
        return not (only_a_lead and len(self.pieces) > 1)

    def _piece(self, number: int) -> str:
        return self.pieces[number].of(self.text)

    def _joint(self, number: int) -> str:
        """The mark before a piece."""
        return self.text[self.pieces[number - 1].end : self.pieces[number].start].strip()

    def _lead(self) -> Iterator[Change]:
        """As in "After a long strike, the dam opened"."""
        if len(self.pieces) < 2 or self._joint(1) != "," or not _LEADS.match(self.text):
            return
        rest = self._piece(1)
        is_a_clause_itself = has_verb(self._piece(0)) and not _OPENS_A_CLAUSE.match(self.text)
        if has_verb(rest) and not (is_a_clause_itself or _ADDS.match(rest) or _AND.match(rest)):
            first = rest[0] if rest.split()[0].islower() else ""
            yield Span(0, self.pieces[1].start + len(first)), first.upper()

    def _is_listed(self, number: int) -> bool:
        """Whether a piece is an item of a list, or holds its last two: short ones lead from it to an "and"."""
        # After a lead comes the main clause.
        if _ADDS.match(self._piece(number)) or (number == 1 and _LEADS.match(self.text)):
            return False
        for other in range(number, len(self.pieces)):
            piece = self._piece(other)
            joined = _AND.search(piece)
            item = piece[: joined.start()] if joined else piece
            if self._joint(other) != "," or has_verb(f"it {item}") or len(item.split()) > _LONGEST_ITEM:
                return False
            if joined:
                return bool(item) or not has_verb(piece)
        return False

    def _item(self, number: int, fault: Span) -> Iterator[Change]:
        piece, before = self.pieces[number], self.pieces[number - 1]
        if not (joined := _AND.search(piece.of(self.text))):
            follows_one = number > 1 and self._is_listed(number - 1)
            last_follows = _AND.match(self._piece(number + 1))
            # A list of two has no comma.
            comma = len(",") if last_follows and not follows_one else 0
            yield Span(before.end, piece.end + comma), ""
            return
        item, last = Span(piece.start, piece.start + joined.start()), Span(piece.start + joined.end(), piece.end)
        if item.contains(fault):
            yield Span(before.end, item.end), ""
        ends_here = number == len(self.pieces) - 1 and len(last.of(self.text).split()) <= _LONGEST_ITEM
        if not ends_here or has_verb(f"it {last.of(self.text)}") or not last.contains(fault):
            return
        if item.start == item.end:
            if number == 1 or not self._is_listed(number - 1):
                return
            item, before = before, self.pieces[number - 2]
        yield Span(before.end, piece.end), f" {joined[0].strip()} {item.of(self.text)}"

    def _clause(self, number: int) -> Iterator[Change]:
        piece, joint, start = self._piece(number), self._joint(number), self.pieces[number - 1].end
        later = range(number + 1, len(self.pieces))
        adds = _ADDS.match(piece) or _APPOSITION.match(piece)
        is_an_aside = later and self._joint(number + 1) == joint != ";" and (adds or joint != ",")
        if is_an_aside and not (self._only_adds(number + 1, start) or _AND.match(self._piece(number + 1))):
            yield Span(start, self.pieces[number + 1].start), " "
        # The sentence's own verb may come after an aside: "The firm, with its rivals, adds pressure".
        goes_on = not all(self._only_adds(other, start) for other in later)
        is_a_sentence = joint != "," or (_AND.match(piece) and has_verb(f"it {piece}"))
        if (adds or is_a_sentence) and not goes_on and not _PAIRED.search(self.text, 0, start):
            yield Span(start, self.pieces[-1].end), ""

    def _only_adds(self, number: int, after: int) -> bool:
        """A piece such as "opened in 1961" adds to a sentence with a verb before `after`, or is its verb."""
        piece = self._piece(number)
        is_the_verb = has_verb(f"it {piece.partition(' ')[0]}") and not has_verb(self.text[:after])
        return bool(_ADDS.match(piece) and not is_the_verb) or self._is_listed(number)

    def _tails(self) -> Iterator[Change]:
        """Where the last piece goes on with no comma: "and won a prize", "because of cheap credit", "in Leeds"."""
        last = self.pieces[-1]
        for pattern in _AND_A_VERB, _REASON, _PLACE_OR_TIME:
            for match in pattern.finditer(self.text, last.start, last.end):
                before = self.text[last.start : match.start()]
                if has_verb(f"it {before}") and not _PAIRED.search(before) and not _waits_for(match[0], before):
                    yield Span(match.start(), last.end), ""


def _waits_for(tail: str, text: str) -> bool:
    """As "mainly" does for its "because", "two months" for "after", and "is based" for "in"."""
    word = ["", *words(text)][-1]
    last = next((value for value in find_values(text) if value.at.end == len(text)), None)
    is_a_length_of_time = isinstance(last, Quantity) and last.unit is not None and last.unit.measures == "time"
    if is_a_length_of_time and tail.strip() in ("after", "following"):
        return True
    return word in STOP - _PARTICLES or bool(_WAITS_FOR_MORE.search(word))
