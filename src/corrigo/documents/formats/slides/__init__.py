"""PowerPoint's .pptx: each slide that is shown, with its tables, the data of its charts, and its speaker's notes."""

from corrigo.core.errors import UsageError
from corrigo.core.limits import Limit
from corrigo.documents.decoding import OFFICE, binary_kind, is_locked
from corrigo.documents.document import Document, Identity, Unread
from corrigo.documents.formats import archives
from corrigo.documents.formats.archives import attribute, local_name
from corrigo.documents.formats.flow import Flow
from corrigo.documents.formats.outline import build
from corrigo.documents.formats.slides.shapes import Deck

SLIDES = Limit(5_000, "slides", "Split it into smaller files.")

_KIND = "a PowerPoint file"


def read(data: bytes, name: str) -> list[Document]:
    if is_locked(data):
        raise archives.locked(name)
    if binary_kind(data) == OFFICE:
        raise UsageError(f"{name} is in the old .ppt format. Save it as .pptx, and pass that.")
    with archives.opened(data, name, _KIND) as archive:
        main = archive.main_part("ppt/presentation.xml")
        root, links = archive.tree(main), archive.links(main)
        if local_name(root) != "presentation":
            raise archives.damaged(name, _KIND)
        entries = root.findall("{*}sldIdLst/{*}sldId")
        SLIDES.enforce(len(entries), name)
        deck = Deck(archive, Flow(name))
        for number, entry in enumerate(entries, 1):
            deck.add(links[attribute(entry, "id")].part, number)
    document = build(name, deck.flow.finish(), Identity(deck.title or None))
    if deck.hidden:
        numbers = ", ".join(map(str, deck.hidden))
        document.unread = [Unread(f"These slides are hidden, and were not read: {numbers}.", expected=True)]
    return [document]
