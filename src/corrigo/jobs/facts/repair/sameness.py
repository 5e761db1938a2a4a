"""Part 1 of the rule for safe edits: the source speaks of the same subject, attribute and period as the claim."""

import re
from itertools import takewhile

from corrigo.core.records import Span
from corrigo.jobs.facts.outline import sibling_named
from corrigo.jobs.facts.repair.trial import Trial
from corrigo.jobs.facts.surroundings import Surroundings, clauses, is_in_a_name
from corrigo.values import Date, Quantity, agrees, find_values, rivals
from corrigo.values.names import find_names, opens_sentence
from corrigo.values.units import unit_after
from corrigo.values.words import NEGATION, Token, stems, terms

# The small word before a value says what it is the value of: a start, an end, or the thing itself.
_BOUNDS = {"since": "start", "from": "start", "after": "start", "until": "end", "till": "end", "before": "end"}
_BOUNDS |= {"through": "end", "between": "start"}
_NARROWS = frozenset(stems("in at for from among per excluding including before after without within during"))
_CONDITION = re.compile(r"\b(?:if|unless|except|only|when|while|for|during|until|before|after|without|in|on)\b", re.I)
_CIRCUMSTANCE = re.compile(r"(?:with|without|when|whenever|for|under|using|including|excluding)\b", re.I)
_MEASURE_WORDS = frozenset(stems("rate price cost fee amount value number count size"))
"""A head may have one of these where a sentence has a verb."""
_TIME_WORDS = frozenset(stems("time prior previous period"))
_GAPS = frozenset(stems("above below short ahead behind"))
_REPORTS = re.compile(
    r"\b(?:according to|(?:sa(?:ys?|id)|thinks?|thought|wr[io]tes?|(?:claim|believ|insist)e?[sd]?))\b"
)
_SUBJECT_REACH = 12
"""A subject that is named this many passages back may still be the one that "the company" or "he" means."""


def other_matter(trial: Trial) -> tuple[str, int | None] | None:
    checks = (
        _other_section,
        _other_period,
        _other_model,
        _other_subject,
        _other_speaker,
        _other_circumstance,
        _other_role,
        _other_attribute,
    )
    for check in checks:
        if why := check(trial):
            return why, None
    return None


def _other_section(trial: Trial) -> str | None:
    if pair := sibling_named(trial.index, trial.swap.passage, trial.ours):
        return f'the source says that of "{pair[0]}", and this is about "{pair[1]}"'
    return None


def _other_period(trial: Trial) -> str | None:
    ours, theirs = trial.ours, trial.theirs
    written = find_values(ours.text)
    changing = [value for value in written if any(value.at.overlaps(at) for at in trial.changing)]
    period = [date for date in ours.period if date not in changing]
    if not isinstance(trial.swap.old, Date):
        if period and theirs.period and not {date.year for date in period} <= {date.year for date in theirs.period}:
            return f"the source says that of {theirs.period[0].year}"
        if (own := _quarters(ours)) and (other := _quarters(theirs)) and not own & other:
            return "the source says that of another quarter"
    known = theirs.terms | trial.terms_in(trial.near(_SUBJECT_REACH)) | {str(date.year) for date in theirs.period}
    lacking = [date.year for date in period if date in written and str(date.year) not in known]
    return f"the source does not say that it is for {lacking[0]}" if lacking else None


def _quarters(side: Surroundings) -> set[int]:
    """By the nearest words that name any."""
    for values in (side.others, *map(find_values, (side.subject, *reversed(side.labels)))):
        if found := {value.quarter for value in values if isinstance(value, Date) and value.quarter}:
            return found
    return set()


def _other_model(trial: Trial) -> str | None:
    """The figures in "Aero 15" and "the third floor" say which one is meant, and the source must have them too."""
    ours, theirs, old = trial.ours, trial.theirs, trial.swap.old
    if isinstance(old, Quantity) and old.step == 1 and is_in_a_name(ours.text, old):
        return "the figure is part of a name"
    given = [*theirs.others, *(value for text in (theirs.subject, *theirs.labels) for value in find_values(text))]
    for value in ours.others:
        written = value.at.of(ours.text)
        tells_which = is_in_a_name(ours.text, value) or (isinstance(value, Quantity) and value.ordinal)
        # Another name or verb makes a claim about something else unless its figures are the source's.
        tells_which |= not old and isinstance(value, Quantity) and any(rivals(value, other) for other in given)
        is_backed = any(agrees(value, other) for other in given) or set(terms(written)) <= theirs.terms
        if tells_which and not is_backed and not any(map(value.at.overlaps, trial.changing)):
            return f'the source does not say that of "{written}"'
    return None


def _other_subject(trial: Trial) -> str | None:
    """Whom the claim is about, the source names in that clause, or leaves to its setting or an earlier sentence."""
    ours, theirs = trial.ours, trial.theirs
    if trial.swap.kind != "value":
        return None
    before = [at for at in _names(theirs.text, trial) if theirs.clause.contains(at) and at.end <= theirs.at.start]
    strangers = [at.of(theirs.text) for at in before if not set(terms(at.of(theirs.text))) & ours.terms]
    subjects = [at.of(ours.text) for at in _names(ours.text, trial) if at.start <= ours.at.start]
    for name in subjects:
        known = set(terms(name))
        if not known <= ours.terms or known & theirs.terms:
            continue
        if strangers or theirs.heads or not known & trial.terms_in(trial.near(_SUBJECT_REACH)):
            return f"the source does not say that of {name}"
    # A claim that names nobody is about whom its heading or its paragraph names.
    context = f"{ours.subject}. {'. '.join(ours.labels)}. {trial.claim.around}"
    meant = [at.of(context) for at in find_names(context) if all(map(trial.index.occurs, terms(at.of(context))))]
    if strangers and meant and not subjects and not set(terms(" ".join(strangers))) & set(terms(context)):
        return f"the source says that of {strangers[0]}"
    return None


def _names(text: str, trial: Trial) -> list[Span]:
    """A lone capital at the start of a sentence is no sign of a name, unless the sources never write it small."""

    def is_name(at: Span) -> bool:
        word = at.of(text)
        if " " in word or not opens_sentence(text, at.start):
            return True
        texts = [trial.index.passages[number].text for number in trial.related]
        return any(word in other for other in texts) and not any(word.lower() in other for other in (text, *texts))

    return [at for at in find_names(text) if is_name(at)]


def _other_speaker(trial: Trial) -> str | None:
    """What somebody is reported to say is not mended from what the source says in its own voice."""
    before = trial.claim.text[: trial.swap.at.start]
    if not (verb := _REPORTS.search(before.lower())):
        return None
    speaker = set(
        terms(before[verb.end() :].partition(",")[0] if verb[0] == "according to" else before[: verb.start()])
    )
    if speaker and not speaker & (trial.theirs.terms | trial.terms_in(trial.near(_SUBJECT_REACH))):
        return "this reports what someone else says"
    return None


def _other_circumstance(trial: Trial) -> str | None:
    """What holds "with a custom timeout" is not mended from what holds without one."""
    text = trial.claim.text
    opening = clauses(text)[0]
    if opening.overlaps(trial.swap.at) or not _CIRCUMSTANCE.match(text):
        return None
    said = {term for term in terms(opening.of(text)) if term.isalpha()}
    if said <= trial.theirs.terms | set(terms(trial.theirs.text)):
        return None
    return f'the source does not say that of "{opening.of(text)}"'


def _other_role(trial: Trial) -> str | None:
    old, new = trial.swap.old, trial.swap.new
    if old and _bound(trial.ours) != _bound(trial.theirs):
        return "the source gives it as the start or end of something else"
    if not (isinstance(old, Quantity) and isinstance(new, Quantity)):
        return None
    if old.relative != new.relative and not trial.theirs.heads and not trial.passage.record:
        return "one is an amount and the other a change"
    if _is_a_gap(trial.ours) != _is_a_gap(trial.theirs):
        return "one is an amount and the other a difference"
    if old.in_range != new.in_range or (new.hedge in ("over", "under") and old.hedge != new.hedge):
        return "the source gives only a bound"
    if bool(old.period) != bool(new.period) and old.unit and old.unit.is_money and not trial.passage.record:
        return "only one of them is a rate"
    return None


def _is_a_gap(side: Surroundings) -> bool:
    """As in "£1,500 below the estimate"."""
    return any(token.stem in _GAPS for token in side.after[:1])


def _bound(side: Surroundings) -> str | None:
    return _BOUNDS.get(side.before[0].at.of(side.text).lower()) if side.before else None


def _other_attribute(trial: Trial) -> str | None:
    """An amount of "online sales" is none of "sales", and what is not allowed "in summer" may be in winter."""
    ours, theirs, swap = trial.ours, trial.theirs, trial.swap
    names = _opening_names(trial)
    if swap.kind == "words":
        turns = bool(NEGATION.search(swap.given)) != bool(NEGATION.search(swap.at.of(ours.text)))
        narrowed = turns and (_conditions(theirs, ours) or _qualifiers(theirs, ours, names))
        return f'the source says that only of "{narrowed}"' if narrowed else None
    if not isinstance(swap.old, Quantity) or swap.old.ordinal:
        return None
    if extra := _unmatched_head(theirs, ours) or _joined_with(theirs, ours) or _qualifiers(theirs, ours, names):
        return f'the source says that of "{extra}"'
    if extra := _qualifiers(ours, theirs, names | trial.terms_in(trial.near(1))):
        return f'the source does not say that of "{extra}"'
    return None


def _opening_names(trial: Trial) -> set[str]:
    """Names that open either side. "Lisa spends" has a subject, and "Online sales" a qualifier."""
    texts = [trial.claim.around, *(trial.index.passages[number].text for number in trial.related)]
    inner = " ".join(at.of(text) for text in texts for at in find_names(text) if not opens_sentence(text, at.start))
    openings = [at.of(side.text) for side in (trial.ours, trial.theirs) for at in find_names(side.text) if not at.start]
    return {term for name in openings if " " in name or name in inner.split() for term in terms(name)}


def _joined_with(theirs: Surroundings, ours: Surroundings) -> str:
    """An amount of "cash and investments" is none of cash."""
    pair = re.search(r"(\w+) and (\w+)(?: \w+)? (?:of|was|were|totall?ed) $", theirs.text[: theirs.at.start])
    known = [set(terms(word)) <= ours.terms for word in pair.groups()] if pair else []
    return f"{pair[1]} and {pair[2]}" if pair and any(known) and not all(known) else ""


def _unmatched_head(theirs: Surroundings, ours: Surroundings) -> str:
    """A head that the claim has only in part names something else. So do heads of which it has nothing."""
    worded = [(head, found) for head in theirs.heads if (found := _plain_terms(head))]
    partial = (head for head, found in worded if found & ours.terms and not found <= ours.terms)
    if head := next(partial, ""):
        return head
    amounts = [v for v in find_values(theirs.text) if isinstance(v, Quantity) and not is_in_a_name(theirs.text, v)]
    # Among several amounts in a row, only its column's head says which this is.
    if len(amounts) > 1 and theirs.heads and (column := _plain_terms(theirs.heads[-1])) and not column & ours.terms:
        return theirs.heads[-1]
    counted = next((token.stem for token in ours.after[:1] if token.is_term), None)
    if len(amounts) > 1 and theirs.heads and counted and counted not in theirs.terms:
        return theirs.heads[-1]
    has_siblings = len(amounts) > 1 or len(theirs.heads) > 1
    named = (found for found in [*(found for _, found in worded), set(terms(theirs.subject))] if found & ours.terms)
    return worded[-1][0] if worded and has_siblings and not any(named) else ""


def _plain_terms(head: str) -> set[str]:
    """Without its unit, its dates and what stands in brackets."""
    bare = re.sub(r"\([^)]*\)", "", head)
    return {
        term for word in bare.split() if not unit_after(f"1 {word}", 1) for term in terms(word) if term.isalpha()
    } - _MEASURE_WORDS


def _qualifiers(one: Surroundings, other: Surroundings, known: set[str]) -> str:
    """Words of one side that narrow what both speak of, and that the other side lacks."""
    words = [*reversed(one.before), *one.after]
    extra = [t for t in words if t.is_term and t.stem.isalpha() and t.stem not in other.terms | known]
    shared = [token for token in one.before if token.is_term and token.stem in other.own_terms]
    counted = [token for token in takewhile(lambda t: t.is_term, one.after[:3]) if token.stem in other.own_terms][:1]
    # The word before the thing that is measured, as in "online sales", or between a count and what it counts.
    for noun in [*shared[:1], *shared[-1:], *counted]:
        modifier = next((token for token in extra if noun.at.start - token.at.end == 1), None)
        if modifier and _modifies(one, modifier):
            return one.text[modifier.at.start : noun.at.end]
    # A phrase after that thing or after the value: "sales in Europe", "£40 before tax".
    ends = {one.at.end, *(token.at.end for token in (*shared, *counted))}
    for number, token in enumerate(words):
        head = next((word for word in words[number + 1 : number + 4] if word.is_term), None)
        if head and head in extra and token.stem in _NARROWS and token.at.start - 1 in ends:
            is_verb = head.at.of(one.text).endswith("ing") and token.stem in ("after", "befor")
            # "For the prior year" is the period that "a year earlier" also names, and "at any time" narrows nothing.
            is_time = not _TIME_WORDS.isdisjoint(word.stem for word in words[number + 1 : number + 4])
            in_a_value = is_time or any(at.contains(head.at) for at in (value.at for value in one.others))
            if not is_verb and not in_a_value and not token.at.end < one.at.start < head.at.start:
                rest = takewhile(lambda word: word.is_term, words[words.index(head) :][:3])
                return one.text[token.at.start : [*rest][-1].at.end]
    return ""


def _modifies(side: Surroundings, word: Token) -> bool:
    """A verb or a name before a noun does not narrow it: "raised prices", "the Harlow Dam"."""
    written = word.at.of(side.text)
    is_name = written[0].isupper() and not opens_sentence(side.text, word.at.start)
    return not is_name and not written.endswith(("'s", "’s", "ly"))


def _conditions(theirs: Surroundings, ours: Surroundings) -> str:
    for match in _CONDITION.finditer(theirs.text):
        phrase = re.split(r"[,;.]", theirs.text[match.start() :])[0]
        if (said := terms(phrase)[:2]) and not set(said) & ours.terms:
            return phrase
    return ""
