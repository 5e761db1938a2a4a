"""How many figures in a page's tables keep their row's label and column's heads when it is printed and read as a PDF.

python benchmarks/pdf_tables.py FILING.html...

Chromium prints each page. The page's own reading is the reference, so a fault on either side counts as a miss.
"""

import argparse
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import sync_playwright

from corrigo.documents.document import Document
from corrigo.documents.formats import READERS
from corrigo.documents.formats.grids import is_amount

LEAST_DIGITS = 3
"""A shorter figure is found in some other table by chance."""
SCALE_OR_PUNCTUATION = re.compile(r"\([^()]*in (?:thousands|millions|billions)[^()]*\)|\W")
"""A note on the scale may be read as a head or as a title, which comes to the same."""


def bare(text: str) -> str:
    return SCALE_OR_PUNCTUATION.sub("", text.lower())


def figures(document: Document) -> Iterator[tuple[str, str, str]]:
    """Each with its label and its heads."""
    table, heads = None, []
    for block in document.blocks:
        if block.table is not table:
            table, heads = block.table, []
        cells = [" ".join(cell.at.of(document.text).split()) for cell in block.cells]
        if block.kind == "head":
            heads += [cells] if len(set(cells)) > 1 else []
            continue
        for column, text in enumerate(cells[1:], 1):
            if is_amount(text) and len(bare(text)) >= LEAST_DIGITS and block.cells[column] != block.cells[column - 1]:
                over = dict.fromkeys(row[column] for row in heads if column < len(row))
                yield bare(text), bare(cells[0]), bare(" ".join(over))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="+", type=Path)
    paths = parser.parse_args().pages
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_context(java_script_enabled=False, offline=True).new_page()
        for path in paths:
            tab.goto(path.resolve().as_uri())
            wanted = list(figures(READERS[".html"](path.read_bytes(), path.name)[0]))
            found = set(figures(READERS[".pdf"](tab.pdf(), path.name)[0]))
            labelled = {figure[:2] for figure in found}
            with_label, with_both = sum(each[:2] in labelled for each in wanted), sum(each in found for each in wanted)
            print(
                f"{path.name}: {len(wanted)} figures, {with_label} with their label, {with_both} with their heads too"
            )


if __name__ == "__main__":
    main()
