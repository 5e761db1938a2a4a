"""PDF, read as it looks. The file marks no paragraph, column or table, so all of them come from the layout.

`pages` gives each page's visible words, `layout` its columns and tables, and `paragraphs` joins what is left.
"""

from corrigo.core.errors import UsageError
from corrigo.documents.builder import NewPage
from corrigo.documents.document import Document, Identity
from corrigo.documents.formats.outline import Paragraph, Part, build, shown_title
from corrigo.documents.formats.pdf.joining import Joiner
from corrigo.documents.formats.pdf.layout import lay_out
from corrigo.documents.formats.pdf.margins import Margins
from corrigo.documents.formats.pdf.pages import Page, opened, read_pages
from corrigo.documents.formats.pdf.paragraphs import Body

_PAGES_AHEAD = 20
"""Running heads and spellings are learned from so many pages ahead. To hold all pages' words would take gigabytes."""


def read(data: bytes, name: str) -> list[Document]:
    reader = _Reader()
    with opened(data, name) as file:
        title = file.get_metadata_value("Title")
        ahead: list[Page] = []
        for page in read_pages(file, name):
            reader.learn(page)
            ahead.append(page)
            if len(ahead) > _PAGES_AHEAD:
                reader.add(ahead.pop(0))
    for page in ahead:
        reader.add(page)
    if reader.pictures and not reader.has_text:
        raise UsageError(f"{name} is a scan: its pages are pictures without text. Run OCR on it, as with ocrmypdf.")
    body = reader.body.parts
    return [build(name, body, Identity(shown_title(title, body)), list(reader.apart.values()), reader.pictures)]


class _Reader:
    def __init__(self) -> None:
        self._joiner, self._margins = Joiner(), Margins()
        self.body = Body(self._joiner)
        self.apart: dict[str, Part] = {}
        self.pictures: list[int] = []
        self.has_text = False

    def learn(self, page: Page) -> None:
        self._joiner.learn(page.layers[0].words)
        self._margins.learn(page.layers[0], page.number)

    def add(self, page: Page) -> None:
        main, *others = page.layers
        if page.is_picture:
            self.pictures.append(page.number)
        else:
            self.has_text |= bool(main.words)
        for line in self._margins.take(main, page.number):
            self.apart.setdefault(line.text, Paragraph([NewPage(page.number), *line.content]))
        for piece in lay_out(main, self._joiner):
            self.body.add(piece, page.number)
        # Text on its side, such as a stamp in the margin or the label of an axis, is no part of the page's own.
        aside = Body(self._joiner)
        for layer in others:
            for piece in lay_out(layer, self._joiner):
                aside.add(piece, page.number)
        for index, part in enumerate(aside.parts):
            self.apart[f"{page.number} {index}"] = part
        if page.slanted:
            self.apart.setdefault(page.slanted, Paragraph([NewPage(page.number), page.slanted]))
