"""HTML, read as a browser shows it. Menus are kept: a guess at boilerplate would sooner or later drop the evidence."""

from corrigo.documents.document import Document
from corrigo.documents.formats.outline import Paragraph, build
from corrigo.documents.formats.web_pages.body import read_body
from corrigo.documents.formats.web_pages.identity import identify
from corrigo.documents.formats.web_pages.parsing import parse


def read(text: str, name: str) -> list[Document]:
    tree = parse(text, name)
    identity = identify(tree, text)
    body = read_body(tree, 1 + text.count("\n") + text.count("\r"), name)
    if identity.title and not any(isinstance(part, Paragraph) and part.content == [identity.title] for part in body):
        body.insert(0, Paragraph(identity.title, line=1))
    return [build(name, body, identity)]
