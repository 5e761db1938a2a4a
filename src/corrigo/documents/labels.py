"""Words that only name or introduce what follows, such as "Key facts" or "The parts are:"."""

import re

from corrigo.documents import grammar
from corrigo.documents.document import Block
from corrigo.documents.prose import Prose

_INCOMPLETE = re.compile(
    r"""\b(?:follow(?:s|ing)?|below|steps|these)\b
    | \b(?:is|are|was|were|be|includes?|included|involves?|to|of|in|on|by|as|for|with|that|from|can|should|must):\Z""",
    re.VERBOSE,
)
_SUBORDINATE = re.compile(r"(?:If|When|While|Although|Though|To|Once|As|Based|Given|For|Since|Because|After|Before)\b")


def is_label(prose: Prose, block: Block, *, listed: bool, final: bool) -> bool:
    """Whether the words assert nothing as they stand. The `final` words of a draft have nothing to introduce."""
    text = prose.text
    words = text.split()
    if text.endswith((":", "：")):
        if grammar.has_verb(text) and re.search(r"\b\d{4}\b", text):
            return False
        complete = len(words) > 5 and grammar.has_verb(text) and not _INCOMPLETE.search(text)
        return not (complete or grammar.has_figure(text))
    if len(words) > 10 or text.endswith((".", "!", "。", "！")) or grammar.asserts(text):
        return False
    # An emoji before a line that stands alone decorates a title, and is no bullet.
    if listed and (block.item or len(block.lines) > 1 or text[0] in "•·-–*"):
        return bool(block.item and block.item.has_list) and ": " not in text and not grammar.has_verb(text)
    if final or ": " in text or grammar.has_verb(text) or re.search(r"\w [A-Z][a-z]+ed [A-Z]", text):
        return False
    at = prose.span(0, len(text))
    bold = prose.markup.draft.endswith(("**", "__"), 0, at.start) and prose.markup.draft.startswith(
        ("**", "__"), at.end
    )
    capitalised = all(not word.islower() or len(word) < 5 for word in words) and not text.islower()
    capitalised |= len(words) < 4 and len(block.lines) == 1 and not text.islower()
    return bold or (capitalised and text.isascii() | (len(words) < 4) and not re.search(r"[\d\u3040-\ud7ff]", text))


def claim_in_lead(lead: Prose) -> Prose:
    """The clause, often none, that a lead-in or question asserts first: "Sales fell last year, for these reasons:"."""
    clause = lead.text.rpartition(", ")[0]
    holds = len(clause.split()) > 3 and grammar.has_verb(clause) and not _SUBORDINATE.match(clause)
    asked = re.match(
        r"(?i)(?:wh|how|(?:is|are|was|were|do|does|did|can|could|would|should|will|ha[sd]|have)\b)", clause
    )
    return lead.cut(0, len(clause) if holds and not asked and not _INCOMPLETE.search(clause) else 0)
