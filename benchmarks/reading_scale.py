"""CPU time of reading a document and each kind of source, at one size and at ten times that. In step means about 10.

python benchmarks/reading_scale.py [--units 300] [--only XLSX]
"""

import argparse
import gc
import io
import re
import time
import zipfile
from collections.abc import Callable
from functools import partial

from openpyxl import Workbook

from corrigo.documents.formats import read_file
from corrigo.documents.statements import statements
from corrigo.jobs.references import check_references

SENTENCE = "The dam at site {n} opened in 1961, and is 90 metres tall. "
LATEX = r"\documentclass{article}\begin{document}"
XML_RECORD = '<dam name="Dam {n}"><height>90.5</height></dam>'
PDF_ROW = "(Dam {n}) Tj 200 0 Td (90.5) Tj 80 0 Td (1,2{n}) Tj 80 0 Td (47) Tj -360 -12 Td "


def repeated(unit: str, count: int) -> str:
    return "".join(unit.replace("{n}", str(number)) for number in range(1, count + 1))


def docx(count: int) -> bytes:
    return zipped({"word/document.xml": f"<body>{repeated(f'<p><r><t>{SENTENCE}</t></r></p>', count)}</body>"})


def zipped(parts: dict[str, str]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def xlsx(count: int, rows_in_table: int) -> bytes:
    book, file = Workbook(), io.BytesIO()
    for number in range(count):
        if number % rows_in_table == 0:
            book.active.append([])
            book.active.append(["Name", "Height", "Full"])
        book.active.append([f"Dam {number}", 90.5 + number, 0.47])
        book.active.cell(book.active._current_row, 3).number_format = "0.0%"
    book.save(file)
    return file.getvalue()


def ods(count: int) -> bytes:
    cells = '<t:table-cell><t:p>Dam {n}</t:p></t:table-cell><t:table-cell t:value-type="float" t:value="90.5"/>'
    rows = repeated(f"<t:table-row>{cells}</t:table-row>", count)
    return zipped({"content.xml": f'<t:table xmlns:t="t" t:name="Dams">{rows}</t:table>'})


def pptx(count: int) -> bytes:
    slide = f"<sld><cSld><spTree><sp>{repeated(f'<p><r><t>{SENTENCE}</t></r></p>', 5)}</sp></spTree></cSld></sld>"
    listed, links = repeated('<sldId r:id="{n}"/>', count), repeated('<link Id="{n}" Target="{n}.xml"/>', count)
    main = f'<presentation xmlns:r="r"><sldIdLst>{listed}</sldIdLst></presentation>'
    parts = {"ppt/presentation.xml": main, "ppt/_rels/presentation.xml.rels": f"<links>{links}</links>"}
    return zipped(parts | {f"ppt/{number}.xml": slide for number in range(1, count + 1)})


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
    "document: LaTeX": document(f"\\emph{{Dam}} {SENTENCE}\\cite{{k}} % Old.\n\n", LATEX),
    "document: LaTeX, one table": document("Dam {n} & 90 m \\\\\n", LATEX + r"\begin{tabular}{ll}"),
    "document: HTML": document(f"<p><b>Dam</b> {SENTENCE}</p><!-- Old. -->", "<html>"),
    "citations and their list": lambda count: partial(check_references, cited(count)),
    "Markdown: paragraphs": source(".md", f"{SENTENCE}\n\n" * 5),
    "Markdown: one line": source(".md", SENTENCE * 5),
    "HTML: one table": source(".html", "<tr><td>Dam {n}<td>90 m" * 5, "<table><tr><th>Name<th>Height"),
    "CSV": source(".csv", "Dam {n};90,5\n" * 5, "name;height\n"),
    "JSON Lines": source(".jsonl", '{"name": "Dam {n}", "height": 90.5}\n' * 5),
    "BibTeX": source(".bib", f"@book{{k{{n}}, author={{Lee, Ann}}, title={{{SENTENCE}}}}}\n"),
    "DOCX": lambda count: partial(read_file, docx(5 * count), "source", ".docx"),
    "XLSX: one table": lambda count: partial(read_file, xlsx(5 * count, 5 * count), "source", ".xlsx"),
    "XLSX: many tables": lambda count: partial(read_file, xlsx(3 * count, 5), "source", ".xlsx"),
    "ODS": lambda count: partial(read_file, ods(5 * count), "source", ".ods"),
    "PPTX": lambda count: partial(read_file, pptx(count), "source", ".pptx"),
    "mailbox": source(".mbox", f"From a 09:30\nFrom: Ann <a@a.test>\nSubject: Dam {{n}}\n\n{SENTENCE}\n\n"),
    "mail: one thread": source(".eml", f"> {SENTENCE}\n>\n" * 3, "Subject: Dams\n\n"),
    "subtitles": source(".vtt", "00:01.000 --> 00:02.000\n<v Ann>The dam {n}\nis red.\n\n" * 5),
    "YAML": source(".yaml", "- {name: Dam {n}, height: 90.5}\n" * 5),
    "TOML": source(".toml", '[[dams]]\nname = "Dam {n}"\nheight = 90.5\n' * 3),
    "XML": lambda count: partial(read_file, f"<a>{repeated(XML_RECORD, 5 * count)}</a>".encode(), "source", ".xml"),
    "source code": source(".py", f"# {SENTENCE}\ndef dam{{n}}():\n    return 90\n" * 3),
    "reStructuredText": source(".rst", f"- *Dam* {SENTENCE} [1]_\n\n" * 3),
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
    parser.add_argument("--only", default="", help="a regular expression for the names of the shapes to time")
    arguments = parser.parse_args()
    units = arguments.units
    for name, prepare in SHAPES.items():
        if not re.search(arguments.only, name):
            continue
        prepare(30)()  # Imports are paid here.
        small, large = seconds(prepare(units)), seconds(prepare(10 * units))
        print(f"{name:<26} {small:6.3f} s {large:7.3f} s {large / small:5.1f} times", flush=True)


if __name__ == "__main__":
    main()
