"""LaTeX, reStructuredText and HTML, fixed in place, and PDF and PowerPoint, checked by page."""

import random
import re
from dataclasses import replace
from pathlib import Path

import pytest
from support.cli import corrigo
from support.office_files import deck, resaved
from support.reading import texts
from support.scripted_facts import scripted_facts  # noqa: F401

from corrigo.core.context import current, entered
from corrigo.core.edits import spliced
from corrigo.core.errors import UsageError
from corrigo.core.records import Origin
from corrigo.documents.statements import read_draft, statements
from corrigo.mcp.calls import gather
from corrigo.service.folders import Folders

LATEX = r"""\documentclass{article}
\usepackage{natbib} % Loaded in 1999.
\newcommand{\dam}{Harlow Dam}
\title{Dams of the North}
\begin{document}
\maketitle
\section{History}\label{sec:1850}
The \dam{} opened
in \textbf{1971}~\cite{lee2020}. % It opened in 1850.
It holds $12.5\%$ of the caf\'e's water\footnote{The lake is 31 m deep.} (see Table~\ref{t}).
\begin{equation} x = 1999 \end{equation}
\begin{itemize}
  \item It cost \$4 million.
  \item It is \SI{90}{\metre} tall.
\end{itemize}
\iffalse It fell in 1850. \fi
\begin{table}[h]\centering
\begin{tabular}{lrr} \toprule
 & \multicolumn{2}{c}{Gates} \\
Dam & Open & Shut \\ \midrule
Kessel & 4 & {\bf 6} \\ \bottomrule
\end{tabular}
\caption{Gates}\label{t}
\end{table}
\bibliography{refs}
\end{document}
It was drained in 1850.
"""
RST = """\
:Date: 1850

Dams of the North
=================

.. It opened in 1850.

The |dam| opened
in **1971** [1]_. It holds ``12.5%`` of the `lake <https://lakes.test/verne>`_.

.. note:: It cost $4 million.

- It is 90 m tall::

    height = 1999

.. code-block:: python
   :caption: From 1850

   opened = 1850

====== ==== ====
Dam    Open Shut
====== ==== ====
Kessel 4    6
====== ==== ====

.. list-table::
   :header-rows: 1

   * - Dam
     - Gates
   * - Verne
     - 12

.. |dam| replace:: Harlow Dam
.. [1] Lee, A. (2020). Dams.
"""
HTML = """<!doctype html>
<html><head><title>Dam notes</title>
<style>p { width: 1850px }</style><script>if (a<b) { year = 1850 }</script></head>
<body><nav><a href="/">Since 1850</a></nav>
    <h1>Dams of the North</h1>
    <p>The Harlow Dam opened

       in <b>1971</b>. <!-- It opened in 1850. --> It holds 2 * 3 * 4 tanks &amp; a <a href="https://l.test/a_b">lake</a>.</p>
    <p hidden>It fell in 1850.</p>
    <table><tr><th>Dam</th><th>Gates</th></tr><tr><td>Verne</td><td>12</td></tr></table>
</body></html>
"""
DRAFTS = {"latex": LATEX, "rst": RST, "html": HTML}
SUFFIXES = {"latex": "tex", "rst": "rst", "html": "html"}


def account(text, markup):
    with entered(replace(current(), origin=Origin(markup))):
        return read_draft(text)


def claims(text, markup):
    return [one.text for one in account(text, markup).statements if not one.may_be_label]


def edited(text, markup, old, new):
    for one in account(text, markup).statements:
        if (at := one.text.find(old)) >= 0:
            for edit in one.prose.replace(at, at + len(old), new):
                text = text[: edit.at.start] + edit.new + text[edit.at.end :]
            return text
    raise AssertionError(f"{old} is in no claim")


def test_only_the_words_of_latex_are_claims():
    assert claims(LATEX, "latex") == [
        "The Harlow Dam opened in 1971.",
        "It holds 12.5% of the café's water (see Table).",
        "The lake is 31 m deep.",
        "It cost $4 million.",
        "It is 90 metre tall.",
        "Dam: Kessel; Gates Open: 4; Gates Shut: 6",
    ]


def test_only_the_words_of_rst_are_claims():
    assert claims(RST, "rst") == [
        "The Harlow Dam opened in 1971.",
        "It holds 12.5% of the lake.",
        "It cost $4 million.",
        "It is 90 m tall:",
        "Dam: Kessel; Open: 4; Shut: 6",
        "Dam: Verne; Gates: 12",
    ]


def test_only_the_words_of_html_are_claims():
    assert claims(HTML, "html") == [
        "The Harlow Dam opened in 1971.",
        "It holds 2 * 3 * 4 tanks & a lake.",
        "Dam: Verne; Gates: 12",
    ]


@pytest.mark.parametrize(
    ("markup", "cited"),
    [("latex", ["lee2020"]), ("rst", ["1", "https://lakes.test/verne"]), ("html", ["https://l.test/a_b"])],
)
def test_citations_are_found(markup, cited):
    found = account(DRAFTS[markup], markup).statements
    assert [each.url or each.keys[0] for one in found for each in one.citations] == cited


@pytest.mark.parametrize("markup", ["latex", "html"])
def test_a_whole_document_needs_no_suffix(markup):
    assert read_draft(DRAFTS[markup]).statements == account(DRAFTS[markup], markup).statements


@pytest.mark.parametrize(("suffix", "text"), [(".tex", LATEX), (".rst", RST)])
def test_as_sources_they_are_read_without_markup_too(suffix, text):
    found = texts(text, suffix)
    assert "The Harlow Dam opened in 1971." in found
    assert not any("1850" in each for each in found if "opened =" not in each)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("markup", DRAFTS)
@pytest.mark.usefixtures("scripted_facts")
def test_a_fix_changes_the_year_and_no_other_byte(markup, line_end):
    path, text = Path(f"report.{SUFFIXES[markup]}"), DRAFTS[markup].replace("\n", line_end)
    path.write_bytes(text.replace(r"~\cite{lee2020}", "").replace(" [1]_", "").encode())
    before = path.read_bytes()
    corrigo("fix", path, "-s", "dam.md", "--write")
    assert path.read_bytes() == before.replace(b"1971", b"1961")


@pytest.mark.parametrize(
    ("markup", "text", "old", "new", "result"),
    [
        ("latex", r"It rose 5\% in May.", "5%", "7% & $2", r"It rose 7\% \& \$2 in May."),
        ("latex", r"It rose \emph{very} far.", "very far", "5 m", r"It rose \emph{5 m}."),
        ("latex", r"It is \textbf{90 m} tall.", "m tall", "feet", r"It is \textbf{90 feet}."),
        ("latex", r"It is \hedge{90 m or so} tall.", "90 m or so tall", "red", r"It is \hedge{red}."),
        ("latex", "It is 90 % So they say.\nm tall.", "90 m", "80 ft", "It is 80 ft% So they say.\n tall."),
        ("latex", r"It is $x^2$ tall.", "x²", "y", r"It is $x^2$ tall."),
        ("rst", "It is *very* tall.", "very", "2*3 m", r"It is *2\*3 m* tall."),
        ("rst", "It is 90 m tall\n===============", "90", "80", "It is 80 m tall\n==============="),
        ("rst", "It is 90 m tall\n===============", "90", "110", "It is 90 m tall\n==============="),
        ("html", "<p>It is <i>very</i> tall.</p>", "very", "<9 m_", "<p>It is <i>&lt;9 m_</i> tall.</p>"),
    ],
)
def test_an_edit_leaves_the_markup_whole(markup, text, old, new, result):
    assert edited(text, markup, old, new) == result


@pytest.mark.parametrize("markup", DRAFTS)
def test_any_edit_or_removal_keeps_pairs_comments_and_the_preamble(markup):
    text, chance = DRAFTS[markup], random.Random(1)
    edits = []
    for one in account(text, markup).statements:
        words = [*re.finditer(r"\S+", one.text)]
        for _ in range(20):
            first, last = sorted(chance.choices(words, k=2), key=re.Match.start)
            edits += one.prose.replace(first.start(), last.end(), chance.choice(["", "5% {b"]))
        edits += filter(None, [one.removal])
    assert len(edits) > 40
    for edit in edits:
        new = re.sub(r"\\[{$]", "", text[: edit.at.start] + edit.new + text[edit.at.end :])
        assert new.count("1850") == text.count("1850"), edit
        assert (new.count("**") % 2, new.count("<b>"), new.count("<a ")) == (0, new.count("</b>"), new.count("</a>"))
        if markup == "latex":
            assert (new.count("{"), new.count("$") % 2) == (new.count("}"), 0), edit
            assert r"\item" in new


def test_unclosed_latex_is_still_read():
    found = account("It is {red.\n\n\\begin{equation}\n\nIt cost $4 million.", "latex")
    assert [one.text for one in found.statements] == ["It is red.", "It cost $4 million."]
    assert [warning.rule for warning in found.warnings] == ["unclosed-markup"]


def test_too_much_latex_is_refused():
    with pytest.raises(UsageError, match="more than 1,000,000 commands"):
        account("{" * 1_000_001, "latex")


@pytest.mark.usefixtures("scripted_facts")
class TestCommandLine:
    def rules(self, name, text, *more):
        Path(name).write_text(text)
        (run,) = corrigo("check", name, "--format", "json", *more).runs
        return [finding["rule"] for finding in run["rounds"][-1]["findings"]]

    def test_a_cite_leads_to_the_bib_beside_the_document(self):
        Path("refs.bib").write_text("@book{lee, title={Dams}, abstract={The Harlow Dam opened in 1961.}}")
        cited = "The Harlow Dam opened in %s~\\citep[p.~4]{%s}.\n\\bibliography{refs}"
        assert self.rules("a.tex", cited % (1961, "lee")) == []
        assert "contradicted-claim" in self.rules("a.tex", cited % (1971, "lee"))
        assert "dangling-citation" in self.rules("a.tex", cited % (1961, "kim"))

    def test_a_bibitem_is_a_reference_and_no_claim(self):
        text = "It opened in 1961 \\cite{%s}.\n\\begin{thebibliography}{9}\n\\bibitem{lee} A. Lee. Dams fell in 1850."
        assert "dangling-citation" in self.rules("a.tex", text % "kim", "-s", "dam.md")
        assert not {"dangling-citation", "contradicted-claim"} & {*self.rules("a.tex", text % "lee", "-s", "dam.md")}

    @pytest.mark.parametrize(("name", "markup"), [("a.tex", r"\input{dam.md}"), ("a.rst", ".. include:: dam.md")])
    def test_an_included_file_is_named_and_not_opened(self, name, markup):
        assert self.rules(name, f"It opened in 1961.\n\n{markup}\n", "-s", "dam.md") == ["unchecked-part"]

    @pytest.mark.parametrize(("name", "comment"), [("a.tex", "% "), ("a.rst", ".. "), ("a.html", "")])
    def test_a_comment_silences_a_finding(self, name, comment):
        text = f"{comment}<!-- corrigo-ignore -->\n\nIt opened in 1971.\n"
        assert self.rules(name, text, "-s", "dam.md") == ["silenced-finding"]

    def test_slides_and_their_pdf_are_checked_and_never_written(self, tmp_path):
        slides = [{"title": "Dams", "points": ["The dam is *tall*."]}, {"title": "Old", "hidden": True}]
        slides = deck(tmp_path, *slides, {"title": "History", "points": ["The Harlow Dam opened in 1971."]})
        for path, place in (slides, "slide 3"), (resaved(slides, "pdf"), "page 2"):
            before, result = path.read_bytes(), corrigo("fix", path, "-s", "dam.md")
            assert place in result.out + result.err
            assert "1961" in result.out + result.err
            assert "Make the edits" in result.out + result.err
            refused = corrigo("fix", path, "-s", "dam.md", "--write")
            assert (refused.code, path.read_bytes()) == (2, before)
        assert "hidden, and were not read: 2" in corrigo("check", slides, "-s", "dam.md").out


@pytest.mark.parametrize(
    ("kind", "written", "old", "new", "fixed"),
    [
        ("latex", r"\$1{,}250{,}000", "1,250,000", "980,000", r"\$980{,}000"),
        ("latex", r"$12{,}500$", "12,500", "1,014,500", r"$1{,}014{,}500$"),
        ("latex", r"12\,500", "12 500", "14 500", r"14\,500"),
        ("html", "12&nbsp;500", "12 500", "14 500", "14&nbsp;500"),
    ],
)
def test_a_new_figure_is_written_with_the_separators_of_the_old(kind, written, old, new, fixed):
    draft = f"The roof cost {written} in all.\n"
    with entered(replace(current(), origin=Origin(kind))):
        prose = statements(draft)[0].prose
    start = prose.text.index(old)
    assert spliced(draft, prose.replace(start, start + len(old), new)) == f"The roof cost {fixed} in all.\n"


def test_the_mcp_tools_add_the_bibliography_of_a_draft_given_by_path(tmp_path):
    (tmp_path / "paper.tex").write_text(LATEX)
    (tmp_path / "refs.bib").write_text("@book{lee2020, title={Dams}}")
    given = gather(Folders([tmp_path]), None, str(tmp_path / "paper.tex"), (), ())
    assert [path.name for path in given.sources] == ["refs.bib"]
