"""A note as a card: the verdict, why, the evidence, and the edits."""

import re
from collections.abc import Iterator, Sequence

from corrigo.core.records import Evidence, Finding, Proposal
from corrigo.render.html.notes import KINDS, Note
from corrigo.render.html.tags import Content, Html, tag
from corrigo.render.style import shorten

_ACTIONS = (("accept", "Accept", "a"), ("reject", "Reject", "r"), ("reword", "Reword", "e"))


def badge(kind: str, word: str | None = None) -> Html:
    sign, own = KINDS[kind]
    return tag("span", tag("span", sign, class_="sign", aria_hidden="true"), word or own, class_=f"badge {kind}")


def card(note: Note, draft: str, *, deciding: bool) -> Html:
    claim = note.claim
    subject = claim.text if claim else note.at.of(draft) if note.at else ""
    subject = subject or next((edit.old for edit in note.edits), "")
    subject = subject or next((finding.message for finding in note.findings), "")
    risk = tag("span", f"risk {_percent(claim.risk)}", class_="aside") if claim and claim.risk is not None else None
    head = tag(
        "a",
        tag("span", badge(note.kind), tag("span", class_="choice"), risk, class_="row"),
        tag("span", shorten(subject, 400), class_="subject"),
        href=f"#{note.id}",
        data_note=note.id,
    )
    body = tag(
        "div",
        (tag("p", reason) for reason in _reasons(note) if reason != subject),
        quotes(_evidence(note), [edit.new for edit in note.edits]),
        (_edit(edit, deciding) for edit in note.edits),
        class_="body",
    )
    return tag("li", head, body, id=note.id, class_=f"card {note.kind}{' quiet' * note.is_quiet}")


def quotes(evidence: Sequence[Evidence], telling: Sequence[str] = ()) -> Iterator[Html]:
    """`telling` are words to point out in them, such as the value that an edit takes from the source."""
    words = "|".join(re.escape(word.strip()) for word in telling if 0 < len(word.strip()) < 80)
    for quote in {(each.source, each.start, each.text): each for each in evidence}.values():
        text = shorten(quote.reading or quote.text, 1200)
        pieces = re.split(rf"(?<!\w)({words})(?!\w)", text) if words else [text]
        place = f", {quote.where}" if quote.where else ""
        place += f" · {shorten(quote.setting, 160)}" if quote.setting else ""
        outside = " · outside your sources" if quote.external else None
        yield tag(
            "figure",
            tag("blockquote", (tag("mark", piece) if n % 2 else piece for n, piece in enumerate(pieces)), dir="auto"),
            tag("figcaption", _brief(quote.source), place, outside, title=quote.source),
        )


def finding_row(finding: Finding, place: Content = None) -> Html:
    head = tag(
        "div", badge(finding.severity), tag("code", finding.rule), tag("span", place, class_="aside"), class_="row"
    )
    return tag("li", head, tag("p", finding.message), quotes(finding.evidence[:2]))


def _brief(source: str) -> str:
    """Of a long path, the file's name tells most. Of an address, the host does, so it stays whole."""
    return re.sub(r"^.{12,}[/\\]", "…/", source) if len(source) > 44 and "://" not in source else source


def _percent(risk: float) -> str:
    """No verdict is certain, so none is shown as certain."""
    return "under 1%" if risk < 0.01 else "over 99%" if risk > 0.99 else f"{risk:.0%}"


def _reasons(note: Note) -> list[str]:
    earlier = [finding.message for edit in note.edits if edit.applied for finding in edit.findings]
    messages = [finding.message for finding in note.findings]
    if note.claim and note.kind != "fixed" and not any(note.claim.reasoning in message for message in messages):
        messages.insert(0, note.claim.reasoning)
    if note.kind == "fixed":
        return [" ".join([*dict.fromkeys(earlier), "With the edit, the claim is supported."])]
    return [*dict.fromkeys(filter(None, [*(f"Before the edit: {message}" for message in earlier), *messages]))]


def _evidence(note: Note) -> list[Evidence]:
    findings = [*(finding for edit in note.edits for finding in edit.findings), *note.findings]
    return [
        *(quote for finding in findings for quote in finding.evidence),
        *(note.claim.evidence if note.claim else ()),
    ]


def _edit(edit: Proposal, deciding: bool) -> Html:
    state = "applied" if edit.applied else "offered"
    change = [tag(name, text) for name, text in (("del", edit.old), ("ins", edit.new)) if text]
    buttons = (
        tag("button", word, tag("kbd", key), type="button", data_action=action, aria_pressed="false")
        for action, word, key in _ACTIONS
    )
    # The offers of one finding are alternatives to each other.
    group = None if edit.applied or not edit.findings else f"{edit.findings[0].rule} {edit.findings[0].at}"
    return tag(
        "div",
        tag(
            "div",
            tag("b", edit.title or "Edit"),
            tag("span", f"edit {edit.number} · {state}", class_="aside"),
            class_="row",
        ),
        tag("p", change, class_="change", dir="auto"),
        tag("div", buttons, class_="actions") if deciding else None,
        class_=f"edit {state}",
        data_edit=edit.number,
        data_start=edit.at.start,
        data_end=edit.at.end,
        data_group=group,
    )
