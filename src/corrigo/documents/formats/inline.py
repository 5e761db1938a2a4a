"""Markdown's inline markup. One bounded pattern and no parser, since a source may be tens of megabytes."""

import html
import re

from corrigo.documents.characters import COLOUR
from corrigo.documents.formats.rewriting import Rewritten

_TAGS = "a|abbr|b|br|center|cite|code|details|div|em|font|i|img|li|mark|ol|p|small|span|strong|sub|summary|sup|u|ul"
_MARKUP = re.compile(
    rf"""
    (?=[!\[\]*_`<&\\\u00ad\u200b\ufeff\x1b])
    (?: (?<![^\W\d])\[\^?\d{{1,3}}\](?!\()                                  # a citation marker
      | !?\[(?=[^\[\]]{{0,500}}+\]\()                                       # the start of a link
      | \]\((?:[^()\s\[\]]|\([^()\s]{{0,200}}+\)){{0,2000}}+(?:\s"[^"]{{0,300}}+")?\)  # its target
      | (?<![\w*])[*_]{{1,3}}(?=[^\s*_]) | (?<=[^\s*_])[*_]{{1,3}}(?![\w*]) # emphasis
      | `+ | [\u00ad\u200b\ufeff] | {COLOUR}
      | (?P<tag></?(?:{_TAGS})(?:\s[\w-]{{1,30}}=[^<>]{{0,1000}}+|\s?/)?>)
      | (?P<entity>&(?:[a-zA-Z]{{2,8}}|\#\d{{1,6}}|\#x[\da-fA-F]{{1,5}});)
      | \\(?P<escaped>[!-/:-@\[-`{{-~])
    )""",
    re.VERBOSE,
)
_BREAKS = re.compile(r"</?(?:br|p|div|li)\b")


def without_markup(text: str) -> Rewritten:
    return Rewritten(text, _MARKUP, _reading)


def _reading(match: re.Match[str]) -> str:
    if match["entity"]:
        return html.unescape(match["entity"])
    if match["tag"]:
        if match["tag"] == "<sup>" and match.string[match.start() - 1 : match.start()].isdigit():
            return "^"
        return " " if _BREAKS.match(match["tag"]) else ""
    return match["escaped"] or ""
