"""CPU time of opening a Word draft and of marking it up, at one size and at ten times that. In step means about 10.

python benchmarks/word_scale.py [--units 200]
"""

import argparse
import io
import re
import time
from collections.abc import Callable

import docx
from docx.document import Document

from corrigo import Edit, Finding, Fix, Loop, Span, open_draft

SENTENCE = "The dam at site {} opened in 1971, and is tall. "


def paragraphs(document: Document, count: int) -> None:
    for number in range(count):
        document.add_paragraph(SENTENCE.format(number))


def one_run(document: Document, count: int) -> None:
    document.add_paragraph("".join(map(SENTENCE.format, range(count))))


def rows(document: Document, count: int) -> None:
    table = document.add_table(0, 2)
    for number in range(count):
        name, text = table.add_row().cells
        name.text, text.text = f"Dam {number}", SENTENCE.format(number)


def check(draft: str) -> list[Finding]:
    """An edit and a comment for each sentence."""
    wrong, odd = ([Span(*each.span()) for each in re.finditer(words, draft)] for words in ("1971(?=,)", "tall"))
    fixed = [Finding("wrong", "Mend it.", at=at, fix=Fix([Edit(at, "1971", "1961")], "safe")) for at in wrong]
    return [*fixed, *(Finding("odd", "Look again.", at=at) for at in odd)]


def seconds(fill: Callable[[Document, int], None], count: int) -> tuple[float, float]:
    fill(document := docx.Document(), count)
    document.save(file := io.BytesIO())
    start = time.process_time()
    draft = open_draft(file.getvalue())
    opening = time.process_time() - start
    run = Loop([check]).run(draft)
    start = time.process_time()
    revision = draft.revised(run)
    assert revision.changes == revision.comments == count
    return opening, time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--units", type=int, default=200)
    units = parser.parse_args().units
    seconds(paragraphs, 1)
    for fill in paragraphs, rows, one_run:
        small, large = seconds(fill, units), seconds(fill, 10 * units)
        for step, before, after in zip(("open", "mark up"), small, large, strict=True):
            print(f"{fill.__name__:12}{step:9}{before:7.3f} s {after:7.3f} s {after / before:6.1f} times")


if __name__ == "__main__":
    main()
