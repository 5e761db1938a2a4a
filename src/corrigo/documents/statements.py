"""What a draft asserts: its sentences, list items, table rows and telling headings, each with its context."""

import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Literal

from corrigo.core.limits import Limit
from corrigo.core.records import Edit, Setting, Span
from corrigo.documents import grammar
from corrigo.documents.citations import Citation
from corrigo.documents.document import Block, Document, Item
from corrigo.documents.filler import framing, is_question
from corrigo.documents.labels import claim_in_lead, is_label
from corrigo.documents.language import is_english
from corrigo.documents.lines import is_bulleted, sentences_of
from corrigo.documents.markdown import parse
from corrigo.documents.prose import Prose
from corrigo.documents.reading import Reading, read
from corrigo.documents.reference_lists import separate
from corrigo.documents.removal import remove_block, remove_sentence
from corrigo.documents.rows import cells_of, row_parts

STATEMENTS = Limit(100_000, "sentences, items and rows", "Split it into smaller documents.")

Kind = Literal["sentence", "item", "row", "heading"]


@dataclass(frozen=True)
class Statement:
    """Something that the draft says, and that could be false."""

    prose: Prose
    at: Span
    kind: Kind
    section: int
    """Goes up at each heading."""
    headings: tuple[str, ...]
    """Outermost first."""
    lead_in: str
    """The line that introduces its list or table, or its parent item."""
    previous: str
    """The sentence before it in its paragraph or, if it leans, in the paragraph before."""
    leans: bool
    """Whether it cannot be understood alone."""
    citations: tuple[Citation, ...]
    """Its own markers or, failing those, the ones that introduce or close its list, table or paragraph."""
    removal: Edit | None
    """Deletes it cleanly, with its markers. None where that would orphan a list."""
    english: bool
    _: KW_ONLY
    lead: str = ""
    """Words to read before it, such as whom "he" means. They are not judged. The fact check fills in from here on."""
    hints: str = ""
    """Nearby text, which helps to find evidence."""
    heads: str = ""
    """The words of the text that are a table's column heads. Sources seldom use the same ones."""
    around: str = ""
    """Its neighbours in its section, which help to tell its source among many."""
    softened: bool = False
    """It is marked as unverified."""

    @property
    def text(self) -> str:
        return self.prose.text

    @property
    def setting(self) -> Setting:
        return Setting(headings=self.headings, lead_in=self.lead_in)

    @property
    def alone(self) -> str:
        """What it says, with enough before it to be understood alone."""
        return f"{self.lead} {self.text}".strip()

    @property
    def wording(self) -> tuple[str, ...]:
        """What a verdict rests on. An edit to its neighbours, or a move, is no change to it."""
        return self.text, self.lead, self.hints, self.heads

    def reworded(self, text: str) -> "Statement":
        """Other words in its place, to try them out. No edit can reach them."""
        return replace(self, prose=Prose.join([text], self.prose.markup))


def statements(draft: str) -> list[Statement]:
    """The statements of a Markdown or plain-text draft, in order."""
    page = parse(draft)
    body, _ = separate(page)
    reader = _Reader(page)
    for block in body:
        reader.take(block, last=block is body[-1])
    found = reader.found
    if all(statement.english for statement in found) or is_english(" ".join(statement.text for statement in found)):
        return found
    return [replace(statement, english=is_english(statement.text, default=False)) for statement in found]


def citations(draft: str) -> list[Citation]:
    """Every citation outside the reference lists, whether or not it belongs to a statement."""
    page = parse(draft)
    found: list[Citation] = []
    for block in separate(page)[0]:
        for reading in cells_of(page, block) if block.cells else [read(page, block.lines)]:
            found += reading.citations
    return found


_WORD = re.compile(r"[^\W_]")
_NUMBERING = re.compile(r"(?:\d{1,2}(?:\.\d{1,2})+\.?|\d{1,2}[.)]|[IVX]{1,4}\.)\s")
_ITEM_LABEL = re.compile(r"[^.:]{1,60}: ")
_MAX_CONTEXT = 1000
_MAX_SHARED = 100


class _Reader:
    """Walks the blocks, and remembers what a reader would."""

    def __init__(self, page: Document) -> None:
        self.found: list[Statement] = []
        self._page = page
        self._section = 0
        self._headings: dict[int, str] = {}
        self._previous = ""
        self._lead_in = ""
        self._lead_citations: tuple[Citation, ...] = ()
        self._listing = False
        self._run = 0
        """Where the statements of the latest paragraph, list or table start."""
        self._item_texts: dict[Item, str] = {}

    def take(self, block: Block, *, last: bool) -> None:
        listing = bool(block.item or block.cells)
        if self._listing and not listing:
            self._lead_in, self._lead_citations = "", ()
        count = len(self.found)
        if block.kind == "head" or (listing and not self._listing):
            self._run = count
        self._listing = listing
        if block.table:
            for part in row_parts(self._page, block):
                self._add(part.prose, "row", part.citations, part.removal, lead_in=self._lead_in_of(block.item))
        else:
            reading = read(self._page, block.lines, in_html=block.in_html)
            if block.kind == "heading":
                self._heading(block, reading)
            else:
                self._paragraph(block, reading, last)
        if not listing and (len(self.found) > count or block.kind == "heading"):
            self._run = count

    def _heading(self, block: Block, reading: Reading) -> None:
        self._section += 1
        self._headings = {level: text for level, text in self._headings.items() if level < block.level}
        self._previous = self._lead_in = ""
        self._lead_citations = ()
        prose = reading.prose
        if number := _NUMBERING.match(prose.text):
            prose = prose.cut(number.end(), len(prose.text))
        said = prose.without(framing(prose.text))
        if not is_question(said.text) and (grammar.asserts(said.text) or re.search(r"\w \w+ \w+\.$|。$", said.text)):
            self._add(said, "heading", tuple(reading.citations), remove_block(self._page.text, block))
        self._headings[block.level] = prose.text[:_MAX_CONTEXT]

    def _paragraph(self, block: Block, reading: Reading, last: bool) -> None:
        spans = list(sentences_of(reading))
        STATEMENTS.enforce(len(spans), "The document")
        if not spans:
            self._cite(self._run, reading.citations)
            return
        lead_in = self._lead_in_of(block.item)
        previous, leads = "", False
        for span, cited in zip(spans, reading.share_citations(spans), strict=True):
            whole = reading.prose.cut(span.start, span.end)
            prose = whole.without(framing(whole.text))
            text = prose.text
            if not _WORD.search(text):
                self._cite(len(self.found) - 1 if previous else self._run, cited)
                continue
            listed = block.item is not None or is_bulleted(whole.text)
            leads = text.endswith((":", "："))
            if not listed:
                self._lead_citations = tuple(cited[:_MAX_SHARED]) if leads else ()
            if is_question(whole.text) or is_label(prose, block, listed=listed, final=last and span is spans[-1]):
                lead_in, leads = text, True
                if not (prose := claim_in_lead(prose)).text:
                    continue
            removal = None if leads else self._removal(block, reading.prose, span, alone=len(spans) == 1)
            leans = grammar.leans(prose.text + "." * leads)
            before = previous or (self._previous if leans and not (listed and lead_in) else "")
            kind: Kind = "item" if listed else "sentence"
            own_lead = "" if leads else lead_in
            self._add(prose, kind, tuple(cited), removal, lead_in=own_lead, previous=before, leans=leans)
            previous = prose.text
            lead_in = text if leads else lead_in
        self._previous = previous or self._previous
        if block.item:
            self._item_texts.setdefault(block.item, reading.prose.text)
        else:
            # A lead-in holds for the next list, table or paragraph, and only if nothing came after it.
            self._lead_in = lead_in if leads else ""

    def _cite(self, first: int, cited: Sequence[Citation]) -> None:
        """Markers on a line of their own back the statement before them, and those from `first` on that have none."""
        if not cited:
            return
        for index in range(first, len(self.found)):
            statement = self.found[index]
            if not statement.citations or index == len(self.found) - 1:
                self.found[index] = replace(statement, citations=(*statement.citations, *cited)[:_MAX_SHARED])
        self._run = max(self._run, len(self.found) - 1)

    def _lead_in_of(self, item: Item | None) -> str:
        return self._item_texts.get(item.parent, "") if item and item.parent else self._lead_in

    def _removal(self, block: Block, prose: Prose, span: Span, *, alone: bool) -> Edit | None:
        if alone:
            return remove_block(self._page.text, block)
        # An item's label also belongs to the sentences after this one.
        if block.item and span.start == 0 and (label := _ITEM_LABEL.match(prose.text, 0, span.end)):
            span = Span(label.end(), span.end)
        return remove_sentence(prose, span)

    def _add(
        self,
        prose: Prose,
        kind: Kind,
        cited: tuple[Citation, ...],
        removal: Edit | None,
        *,
        lead_in: str = "",
        previous: str = "",
        leans: bool = False,
    ) -> None:
        STATEMENTS.enforce(len(self.found) + 1, "The document")
        at = prose.markup.balanced(prose.span(0, len(prose.text)))
        headings = tuple(self._headings.values())
        english = is_english(prose.text)
        lead_in = lead_in[:_MAX_CONTEXT]
        if not cited and kind in ("item", "row"):
            cited = self._lead_citations
        self.found.append(
            Statement(prose, at, kind, self._section, headings, lead_in, previous, leans, cited, removal, english)
        )
