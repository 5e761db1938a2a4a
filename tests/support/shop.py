"""A small shop's knowledge base, and a scripted judge: a claim is wrong if its evidence lacks one of its figures."""

import re

from corrigo import Judgement, ModelError, Span, Text
from corrigo.testing import ScriptedJudge

DOCS = [
    Text("The shop opened in 1961. Returns are free for 30 days.", "about.md"),
    Text("The Team plan has 10 seats. The Business plan has 50 seats.", "plans.md"),
]
RIGHT, WRONG, INVENTED = "The shop opened in 1961.", "The shop opened in 1971.", "The shop sells vineyards."
ASKED = [{"role": "user", "content": "Tell me about the shop."}]
FALLBACK = "I can't confirm that from my sources."


def by_figures(claim, evidence):
    known = re.findall(r"\d+", " ".join(passage.text for passage in evidence))
    if wrong := next((figure for figure in re.finditer(r"\d+", claim.text) if figure[0] not in known), None):
        return Judgement("contradicted", risk=0.95, at=Span(*wrong.span()))
    return Judgement("supported", risk=0.05)


def judge(**more):
    script = {"vineyards": "unsubstantiated", "Kauppa": None, "MODEL DOWN": ModelError("The model is down.")}
    return ScriptedJudge(script | more, otherwise=by_figures)


def tokens(text):
    """As a model sends them: a space starts a token, and a stop is one of its own."""
    return re.findall(r" ?\w{1,5}|\n+| ?[^\w\s]|\s", text)
