"""One run: how it ended, the document or result, its rounds, and what it used."""

from collections import Counter
from collections.abc import Iterator, Sequence

from corrigo.core.diffs import as_text
from corrigo.core.proposals import proposals
from corrigo.core.records import Round, Run, SetAside
from corrigo.render import summary
from corrigo.render.html.cards import badge, card
from corrigo.render.html.diagram import diagram
from corrigo.render.html.document import document
from corrigo.render.html.notes import KINDS, Note, notes_of
from corrigo.render.html.rounds import data, findings, rounds
from corrigo.render.html.tags import Content, Html, tag
from corrigo.render.html.values import values
from corrigo.render.positions import Lines
from corrigo.render.style import count, shorten

_LONGEST_SHOWN = 500
_SIGNS = {"passed": "✓", "failed": "✕", "unchecked": "–", "waiting": "◷", "running": "…", "interrupted": "!"}


def status(name: str) -> Html:
    return tag("span", tag("span", _SIGNS[name], aria_hidden="true"), f" {name}", class_=f"status {name}")


def view(run: Run, id: str, *, actions: Content = None, deciding: bool = False) -> Html:
    """`id` is unique in the page. With `deciding`, the edits of a waiting run have buttons."""
    final = run.final
    if final and isinstance(final.draft, str) and isinstance(run.value, str):
        edits = run.review.edits if run.review and run.status == "waiting" else proposals(run)
        notes = notes_of(final, edits, id)
        first, legend = ("Document", _desk(final, notes, deciding)), _legend(notes)
    else:
        first, legend = ("Result", _result(run, id)), None
    views = [first, (f"Rounds ({len(run.rounds)})", rounds(run)), ("Record", _record(run))]
    if final and (aside := summary.worded(final)):
        views.append((f"Set aside ({len(aside):,})", _set_aside(final.draft, aside)))
    title = tag(
        "header",
        tag("h1", run.name or run.job),
        status(run.status),
        tag("div", actions, class_="actions"),
        class_="row",
    )
    tabs = tag("nav", (tag("a", name, href=f"#{id}-{n}") for n, (name, _) in enumerate(views)), class_="tabs")
    head = [title, tag("p", " · ".join(_outcome(run)), class_="outcome"), tag("div", tabs, legend, class_="row bar")]
    sections = (tag("section", body, id=f"{id}-{n}", aria_label=name) for n, (name, body) in enumerate(views))
    return tag("article", head, sections, id=id, class_="run")


def _outcome(run: Run) -> Iterator[str]:
    """What an editor needs at a glance. The record has the rest."""
    if run.kept is None and isinstance(run.original, str) and run.original != run.name and 0 < len(run.original) < 200:
        yield f"“{run.original.strip()}”"
    if tally := summary.tally(run).partition(", ")[2]:
        yield tally
    if claims := run.final and run.final.claims:
        yield f"checked {sum(claim.verdict != 'unchecked' for claim in claims):,} of {count(len(claims), 'claim')}"
    if aside := summary.set_aside_counts(run).total():
        yield f"{aside:,} set aside"
    if run.kept is not None and run.value != run.original:
        yield f"kept {int(run.kept * 100 + 1e-6)}% of the words"
    if decision := run.review and run.review.decision:
        yield ("approved" if decision.approved else "rejected") + (f" by {decision.by}" if decision.by else "")
    # Where claims are marked, a loop that ran out of repairs needs no more words.
    if run.message and run.reason != "rejected" and not (claims and run.reason in ("exhausted", "stalled")):
        yield run.message


def _legend(notes: Sequence[Note]) -> Html:
    kinds = Counter(note.kind for note in notes)
    badges = (badge(kind, f"{kinds[kind]:,} {kind}") for kind in KINDS if kinds[kind])
    return tag("div", badges, class_="legend")


def _desk(final: Round, notes: Sequence[Note], deciding: bool) -> Html:
    cards = (card(note, final.draft, deciding=deciding) for note in notes)
    skipped = [tag("p", badge("unchecked"), " ", each.message, class_="hint") for each in dict.fromkeys(final.skipped)]
    keys = [("j k", "next, previous"), ("J K", "every claim")]
    hint = tag(
        "p",
        "Select a claim to see its evidence.",
        tag(
            "span", (tag("span", [tag("kbd", key) for key in pair.split()], what) for pair, what in keys), class_="keys"
        ),
        class_="hint",
    )
    steps = [("-1", "‹ Previous"), ("1", "Next ›"), ("0", "Close")]
    stepper = tag("div", (tag("button", word, type="button", data_step=step) for step, word in steps), class_="stepper")
    margin = tag("aside", skipped, tag("ol", cards), [hint, stepper] if notes else None, aria_label="Claims and edits")
    return tag(
        "div", tag("div", document(final.draft, notes), class_="document sheet", dir="auto"), margin, class_="desk"
    )


def _set_aside(draft: str, spans: Sequence[SetAside]) -> Html:
    lines = Lines(draft)
    head = tag("tr", (tag("th", name) for name in ("Line", "Set aside as", "Text")))
    rows = (
        tag(
            "tr",
            tag("td", str(lines.position(one.at.start)[0])),
            tag("td", one.reason),
            tag("td", shorten(one.at.of(draft), _LONGEST_SHOWN), dir="auto"),
        )
        for one in spans
    )
    hint = tag("p", "These parts of the text were taken to assert nothing, and were not checked.", class_="aside")
    return tag("div", hint, tag("table", head, rows, class_="data"), class_="sheet")


def _result(run: Run, id: str) -> Html:
    outcome = run.review.outcome if run.review and run.status == "waiting" else run.status
    warning = None if outcome == "passed" else tag("p", badge("warning", "This did not pass. It is the best draft."))
    if run.value is None:
        warning, value = None, tag("p", "The run ended without a result.")
    else:
        value = diagram(run.value, run.final) or tag("div", data(run.value), class_="value")
        if checked := values(run, id):
            value = tag("div", checked, tag("details", tag("summary", "The whole answer"), value))
    return tag("div", warning, value, findings(run.final) if run.final else None, class_="sheet")


def _record(run: Run) -> Html:
    usage, decision = run.usage, run.review and run.review.decision
    facts = {
        "Run": run.id,
        "Job": run.job,
        "Started": run.created,
        "Status": f"{run.status} ({run.reason})" if run.reason else run.status,
        "Summary": "\n".join(summary.details(run)),
        "Scores": ", ".join(f"{each.stage} {each.score:.2f}" for each in run.rounds if each.score is not None),
        "Chat model calls": f"{usage.model_calls:,}",
        "Tokens": f"{usage.input_tokens:,} in, {usage.output_tokens:,} out",
        "Look-ups": f"{usage.tool_calls:,}",
    }
    if decision:
        facts |= {"Decision": "approved" if decision.approved else "rejected", "By": decision.by, "At": decision.at}
        choices = (
            f"{each.action} edit {each.edit}" + (f": {each.text}" if each.text else "") for each in decision.choices
        )
        facts |= {"Choices": "\n".join(choices), "Note": decision.note}
    original = tag("details", tag("summary", "The input"), tag("pre", as_text(run.original), dir="auto"))
    return tag("div", data({name: fact for name, fact in facts.items() if fact}), original, class_="sheet")
