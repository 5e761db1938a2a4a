"""CPU time of reading a document and each kind of source, at one size and at ten times that. In step means about 10.

python benchmarks/reading_scale.py [--units 300]
"""

import argparse
import gc
import io
import time
import zipfile
from collections.abc import Callable
from functools import partial

from corrigo.documents.formats import read_file
from corrigo.documents.statements import statements
from corrigo.jobs.references import check_references

SENTENCE = "The dam at site {n} opened in 1961, and is 90 metres tall. "
PDF_ROW = "(Dam {n}) Tj 200 0 Td (90.5) Tj 80 0 Td (1,2{n}) Tj 80 0 Td (47) Tj -360 -12 Td "


def repeated(unit: str, count: int) -> str:
    return "".join(unit.replace("{n}", str(number)) for number in range(1, count + 1))


def docx(count: int) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f"<body>{repeated(f'<p><r><t>{SENTENCE}</t></r></p>', count)}</body>")
    return file.getvalue()


def pdf(count: int, line: str = f"({SENTENCE}) Tj 0 -12 Td ") -> bytes:
    text = repeated(line, 30)
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    pages = count // 30
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {pages}/Kids[{' '.join(f'{4 + page} 0 R' for page in range(pages))}]>>",
        f"<<>>\nstream\nBT /F 10 Tf 50 700 Td {text} ET\nendstream",
        *[f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]{font}/Contents 3 0 R>>"] * pages,
    ]
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


def cited(count: int) -> str:
    entries = repeated("[{n}] Lee, A. (2020). The dam at site {n}. https://a.test/{n}\n", count)
    return f"{repeated('It is red [{n}]. ', count)}\n\n# References\n\n{entries}"


def document(unit: str, head: str = "") -> Callable[[int], Callable[[], object]]:
    return lambda count: partial(statements, head + repeated(unit, count))


def source(suffix: str, unit: str, head: str = "") -> Callable[[int], Callable[[], object]]:
    return lambda count: partial(read_file, (head + repeated(unit, count)).encode(), "source", suffix)


SHAPES: dict[str, Callable[[int], Callable[[], object]]] = {
    "document: paragraphs": document(f"{SENTENCE}\n\n"),
    "document: one paragraph": document(SENTENCE),
    "document: one table": document("| Dam {n} | 90 m |\n", "| Name | Height |\n|-|-|\n"),
    "document: open brackets": document("[([*a " * 10),
    "document: short quotes": document("> # Dam\nIt is red.\n"),
    "citations and their list": lambda count: partial(check_references, cited(count)),
    "Markdown: paragraphs": source(".md", f"{SENTENCE}\n\n" * 5),
    "Markdown: one line": source(".md", SENTENCE * 5),
    "HTML: one table": source(".html", "<tr><td>Dam {n}<td>90 m" * 5, "<table><tr><th>Name<th>Height"),
    "CSV": source(".csv", "Dam {n};90,5\n" * 5, "name;height\n"),
    "JSON Lines": source(".jsonl", '{"name": "Dam {n}", "height": 90.5}\n' * 5),
    "BibTeX": source(".bib", f"@book{{k{{n}}, author={{Lee, Ann}}, title={{{SENTENCE}}}}}\n"),
    "DOCX": lambda count: partial(read_file, docx(5 * count), "source", ".docx"),
    "PDF: text": lambda count: partial(read_file, pdf(count), "source", ".pdf"),
    "PDF: one table": lambda count: partial(read_file, pdf(count, PDF_ROW), "source", ".pdf"),
}


def seconds(work: Callable[[], object]) -> float:
    gc.collect()
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--units", type=int, default=300, help="sentences or rows at the smaller size")
    units = parser.parse_args().units
    for name, prepare in SHAPES.items():
        prepare(30)()  # Imports are paid here.
        small, large = seconds(prepare(units)), seconds(prepare(10 * units))
        print(f"{name:<26} {small:6.3f} s {large:7.3f} s {large / small:5.1f} times", flush=True)


if __name__ == "__main__":
    main()
