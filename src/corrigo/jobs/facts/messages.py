"""Says in a sentence what is wrong with a claim."""

from corrigo.core.records import Span, Verdict
from corrigo.jobs.facts import stance
from corrigo.jobs.facts.faults import fault_in, is_wrong, missing_phrase
from corrigo.jobs.facts.looks import Look
from corrigo.jobs.facts.mentions import Mention
from corrigo.jobs.facts.presets import DOUBT
from corrigo.jobs.facts.repair.correct import Correction
from corrigo.jobs.facts.repair.safety import answers_the_claim
from corrigo.jobs.facts.repair.swaps import Swap
from corrigo.values import Date, Quantity, Value
from corrigo.values.words import NEGATION, terms, tokens

_PLAIN_RIVAL = 0.5
"""How well a value of the source must fit the claim's place to be named as the right one."""
_MOST_NAMED = 3
_MOST_QUOTED = 10
"""Words."""
_DIRECTIONS = {"up": "a rise", "down": "a fall"}


def reasoning(look: Look, verdict: Verdict, correction: Correction | None) -> str:
    if verdict == "supported":
        return "The evidence backs it." if look.risk < DOUBT else "The evidence seems to back it, but not plainly."
    if correction:
        return _corrected(look, correction)
    text = look.claim.text
    wrong = [m for m in look.comparison.mentions if is_wrong(m, look) and stance.asserts(look.claim, m.at)]
    if verdict == "contradicted":
        passages = look.selection.sources.passages
        pairs = [
            _instead(mention.value, text, rival.value, passages[rival.passage].text)
            for mention in wrong
            if mention.value and mention.rivalry >= _PLAIN_RIVAL and (rival := mention.rivals[0]).value
            if answers_the_claim(look, mention, rival)
        ]
        return f"The source gives {', and '.join(pairs)}." if pairs else "The source says otherwise."
    missing = [_with_its_noun(text, mention) for mention in wrong if not mention.backers] or missing_phrase(look)
    quoted = [f'"{at.of(text)}"' for at in missing[:_MOST_NAMED]]
    return f"The evidence does not back {' or '.join(quoted)}." if quoted else "No passage was found that says this."


def doubt(look: Look) -> str:
    """For a claim that is too little at risk to be an error: which of its words to look at."""
    text, at = look.claim.text, fault_in(look)
    words = at.of(text)
    absent = [term for term in terms(words) if not look.selection.sources.occurs(term)]
    if len(words.split()) > _MOST_QUOTED:
        words = f"{' '.join(words.split()[:_MOST_QUOTED])} ..."
    if absent and len(absent) == len(terms(at.of(text))):
        return f'The sources do not use the words "{words}". Check that they mean the same.'
    return f'The evidence does not plainly back "{words}".'


def _corrected(look: Look, correction: Correction) -> str:
    swaps, objection = sorted(correction.swaps, key=lambda swap: swap.at), correction.objection
    said = ", and ".join(_difference(look, swap) for swap in swaps)
    if objection and objection.ground == "other matter":
        own = " or ".join(f'"{swap.at.of(look.claim.text)}"' for swap in swaps)
        return f"The evidence does not back {own}. The nearest passage {said}, but {objection.reason}."
    if objection and (objection.needs_a_person or objection.passage is not None):
        return f"One passage {said}, but {objection.reason}."
    return f"The source {said}.".replace(", and gives ", ", and ")


def _difference(look: Look, swap: Swap) -> str:
    text, source = look.claim.text, look.selection.sources.passages[swap.passage].text
    if swap.old and swap.new:
        return f"gives {_instead(swap.old, text, swap.new, source)}"
    if swap.is_name:
        return f"gives {swap.given}, not {swap.at.of(text)}"
    ours = NEGATION.search(swap.at.of(text)) if swap.changes[0][0].start < swap.changes[0][0].end else None
    theirs = NEGATION.search(swap.given)
    if bool(ours) != bool(theirs):
        return f'denies this, with "{theirs[0]}"' if theirs else "affirms what this denies"
    return f'says "{swap.given}" where this says "{swap.at.of(text)}"'


def _instead(old: Value, text: str, new: Value | None, source: str) -> str:
    """With the words that make the difference, where the figures themselves are the same."""
    assert new
    if not (isinstance(old, Quantity) and isinstance(new, Quantity)):
        return f"{new.at.of(source)}, not {old.at.of(text)}"
    ours, theirs = old.at.of(text), new.at.of(source)
    if abs(old.amount) != abs(new.amount) or old.unit != new.unit:
        return f"{theirs}, not {ours}"
    if old.direction and new.direction and old.direction != new.direction:
        return f"{_DIRECTIONS[new.direction]} of {theirs}, not {_DIRECTIONS[old.direction]}"
    if old.hedge != new.hedge:
        return f"{new.hedge or 'exactly'} {theirs}, not {old.hedge or 'exactly'} {ours}"
    if old.direction and new.amount < 0:
        return f"{theirs}, not {_DIRECTIONS[old.direction]} of {ours}"
    if old.amount == new.amount and old.same_rate(new):
        return f"{theirs} for something else"
    return f"{(new.phrase or new.at).of(source)}, not {(old.phrase or old.at).of(text)}"


def _with_its_noun(text: str, mention: Mention) -> Span:
    """A bare figure says little: "12 workers", "24/7 hotline"."""
    is_bare = mention.value and not isinstance(mention.value, Date) and not getattr(mention.value, "unit", None)
    following = next((token for token in tokens(text) if token.at.start == mention.at.end + 1), None)
    return Span(mention.at.start, following.at.end) if is_bare and following and following.is_term else mention.at
