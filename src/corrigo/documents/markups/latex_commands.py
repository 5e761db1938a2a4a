"""What LaTeX's commands and environments are for, as far as reading needs to know."""

import logging
import re
from functools import cache, lru_cache
from typing import Any

HEADINGS = {"title": 1, "part": 2, "chapter": 3, "section": 4, "subsection": 5, "subsubsection": 6}
HEADINGS |= {"frametitle": 6, "paragraph": 7, "subparagraph": 8}
STYLES = re.compile(
    r"emph|text(?:bf|it|sl|sc|sf|tt|rm|up|md|normal)?|math(?:bf|it|rm|sf)|underline|uline|hl|[mf]box|num"
)
STRUCK = ("sout", "st", "xout", "cancel", "deleted")
CITES = re.compile(r"(?!nocite)(?:[a-zA-Z]*[cC]ite(?!style)[a-zA-Z]*)")
CITES_AS_SUBJECT = ("citet", "Citet", "textcite", "Textcite", "citeauthor", "newcite")
INCLUDES = ("input", "include", "subfile", "import", "subimport")
BIBLIOGRAPHIES = ("bibliography", "addbibresource")
DEFINITIONS = re.compile(r"(?:(?:re)?new|provide)(?:command|environment|theorem|columntype)|[gex]?def|let|Declare\w+")
UNREAD = re.compile(
    r"""label | [a-zA-Z]{0,5}ref(?:range)? | index | nocite | includegraphics | [hv]space | [hv]?phantom
    | (?:special)?rule | color | (?:set|addto|new)(?:length|counter) | (?:cell|row|column|define)color
    | usepackage | documentclass | \w+style | \w+setup | author | date | address | affil\w* | institute | email
    | keywords | todo | marginpar | c(?:mid)?(?:rule|line) | addlinespace | addcontentsline | fontsize
    | graphicspath | lstinputlisting | inputminted | footnotemark | vskip""",
    re.VERBOSE,
)
"""Commands whose arguments are not text of the document."""
LAST_IS_TEXT = {"textcolor": 2, "colorbox": 2, "hyperref": 1, "scalebox": 2, "resizebox": 3, "rotatebox": 2}
LAST_IS_TEXT |= {"raisebox": 2, "parbox": 2, "multirow": 3, "multicolumn": 3, "href": 2, "adjustbox": 2}
"""By how many arguments in braces they take."""
SWITCHES = re.compile(
    r"""bf|it|em|sc|tt|rm|sl|sf | \w+(?:series|shape|family|size|skip|page|break|rule|fill?|indent|matter) | tiny
    | small | (?i:large|huge) | centering | ragged\w+ | hline | maketitle | appendix | tableofcontents
    | listof\w+ | print\w+ | protect | relax | xspace | selectfont | q?quad | and
    | end(?:first|last)?(?:head|foot) | sloppy | [hv]fil | else | fi""",
    re.VERBOSE,
)
"""Commands that stand for no words."""

CODE = re.compile(
    r"(?:[vV]erbatim|lstlisting|minted|alltt|equation|align(?:at)?|gather|multline|eqnarray|displaymath|flalign|math"
    r"|tikzpicture|picture|algorithm(?:ic)?|filecontents|CCSXML)\*?"
)
TABULARS = {"tabular": 1, "tabular*": 2, "tabularx": 2, "tabulary": 2, "longtable": 1, "tblr": 1, "NiceTabular": 1}
"""By how many arguments in braces they take."""
LISTS = re.compile(r"itemize|enumerate|description|compact\w+|list")

_SIZES = ("left", "right", "big", "Big", "bigg", "Bigg", "displaystyle", "limits", "cal")
_SIGNS = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_SIGNS |= {"<": r"\textless{}", ">": r"\textgreater{}", **{sign: f"\\{sign}" for sign in "%$&#_{}"}}

# What the library would log on stderr, we pass over.
logging.getLogger("pylatexenc").addHandler(logging.NullHandler())


def escape(words: str) -> str:
    return "".join(_SIGNS.get(character, character) for character in words)


@lru_cache(maxsize=4096)
def as_text(latex: str) -> str:
    """A sign, an accented letter or a short formula. Whole texts are too slow, and lose their offsets."""
    try:
        return "" if latex in "{}" else str(_converter().latex_to_text(latex))
    except Exception:  # A command without its arguments fails in many ways, and has no text of its own.
        return ""


def is_standard(name: str) -> bool:
    return (
        bool(SWITCHES.fullmatch(name)) or name in _SIZES or _converter().latex_context.get_macro_spec(name) is not None
    )


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text  # type: ignore[import-untyped]

    return LatexNodes2Text()
