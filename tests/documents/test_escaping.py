import random

from corrigo.documents.markdown import parse
from corrigo.documents.markdown.escaping import escaped
from corrigo.documents.reading import read as read_block


def test_escaped_text_reads_as_it_was_typed():
    pick = random.Random(0)
    marks = [*"\\`*_~=!#<>&{}^$%|()", "**", "~~", "<b>", "</b>", "&amp;", "](x)", "[[", "[^", "<!--", "-->", "---"]
    for _ in range(500):
        text = " ".join("".join(pick.choices([*marks, "dam", "dam", " ", " "], k=8)).split()) + " end"
        page = parse(escaped(text.strip()))
        (block,) = page.blocks
        assert read_block(page, block.lines, citing=False).prose.text == text.strip()
