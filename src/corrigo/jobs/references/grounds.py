"""What each claim is to be checked against, and what is lacking for it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from corrigo.core.records import Span
from corrigo.documents.statements import Statement
from corrigo.jobs.references.bibliography import Bibliography, Pointer
from corrigo.jobs.references.rules import describe
from corrigo.jobs.references.works import Work
from corrigo.sources.index import Index, Scope

_BREAK = re.compile(r"(?>\r\n?|\n)[ \t]*[\r\n]")


@dataclass(frozen=True)
class Ground:
    pointers: Sequence[Pointer] = ()
    """Those that name a work, or dangle."""
    given: Scope | None = None
    """The cited works that are among the user's sources."""
    fetched: Scope | None = None
    gap: str = ""
    """Why the silence of the evidence is no fault of the claim."""
    elsewhere: bool = False
    """It cites a work that is surely none of the given sources, and that may know better than they do."""


class Grounds:
    def __init__(
        self,
        book: Bibliography,
        statements: Sequence[Statement],
        own: Index,
        fetched: Index,
        places: Mapping[Work, int],
        why_unread: Callable[[Work], str],
    ) -> None:
        """`places` has the number in `fetched` of each work's text."""
        self.book, self._places, self._why_unread = book, places, why_unread
        self.own = Scope(own) if own.passages else None
        self.fetched = Scope(fetched) if fetched.passages else None
        tied = {number for work in book.works for number in work.sources}
        self.loose = any(number not in tied and book.catalog.is_nameless(number) for number in range(len(own.sources)))
        """Some source does not say which work it is, so it may be one that seems to be lacking."""
        self.untied = self.loose and not tied
        self._cited = {pointer.work for pointer in book.pointers}
        self._only_records = all(source.partial for source in own.sources)
        self._list_gaps: dict[int, str] = {}
        self._grounds: dict[Span, Ground] = {}
        following: tuple[Statement, Ground] | None = None
        for statement in reversed(statements):
            pointers = [pointer for pointer in book.of(statement.citations) if pointer.work or pointer.dangles]
            if following and not _runs_on(book.draft, statement, following[0]):
                following = None
            ground = self._cited_ground(pointers) if pointers else Ground(gap=self._implied(statement, following))
            self._grounds[statement.at] = ground
            following = statement, ground

    def of(self, statement: Statement) -> Ground:
        return self._grounds[statement.at]

    def place(self, work: Work) -> int | None:
        return self._places.get(work)

    def _cited_ground(self, pointers: Sequence[Pointer]) -> Ground:
        works = [pointer.work for pointer in pointers if pointer.work]
        given = tuple(sorted({number for work in works for number in work.sources}))
        fetched = tuple(sorted({place for work in works if (place := self.place(work)) is not None}))
        gaps = [f"It cites {gap}." for work in works if (gap := self._gap(work))]
        # Where there is no list, all that the writer had is here, and a marker too many changes nothing.
        gaps += [f"Its citation {p.key} leads nowhere." for p in pointers if p.dangles and self.book.lists]
        return Ground(
            pointers,
            Scope(self.own.index, given) if self.own and given else None,
            Scope(self.fetched.index, fetched) if self.fetched and fetched else None,
            next(iter(gaps), ""),
            bool(works) and (not self.loose or all(work.is_file for work in works)),
        )

    def _gap(self, work: Work) -> str:
        texts = [self.book.catalog.sources[number] for number in work.sources]
        if self.fetched and (place := self.place(work)) is not None:
            texts.append(self.fetched.index.sources[place])
        if any(not text.partial for text in texts):
            return ""
        if texts:
            return f"{describe(work)}, of which we have only the abstract or a part, and that does not settle it"
        return f"{describe(work)}, {self._why_unread(work)}"

    def _implied(self, statement: Statement, following: tuple[Statement, Ground] | None) -> str:
        """A claim without a marker may rest on the next one in its paragraph, or on a list that no marker cites."""
        if not self.own:
            return "It cites nothing, and no sources were given."
        if self._only_records:
            return "It cites nothing, and the sources hold only titles and abstracts."
        if self.loose:
            return ""
        if following:
            return (
                following[1].gap.replace("It cites ", "Its paragraph cites ", 1)
                if " cites " in following[1].gap
                else ""
            )
        if not (listing := self.book.list_after(statement.at.start)):
            return ""
        if listing.start not in self._list_gaps:
            gaps = [] if self._cited & {*listing.works} else filter(None, map(self._gap, listing.works))
            self._list_gaps[listing.start] = next((f"The list after it names {gap}." for gap in gaps), "")
        return self._list_gaps[listing.start]


def _runs_on(draft: str, one: Statement, next_: Statement) -> bool:
    sentences = one.kind == next_.kind == "sentence" and one.section == next_.section
    return sentences and bool(next_.previous) and not _BREAK.search(draft, one.at.end, next_.at.start)
