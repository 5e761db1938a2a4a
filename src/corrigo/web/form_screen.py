"""The form that starts a run."""

from typing import get_args

from corrigo.render.html.cards import button
from corrigo.render.html.tags import Content, Html, tag
from corrigo.service.fields import NAME
from corrigo.service.settings import Quality
from corrigo.web.frame import alert


def form(quality: str, most_bytes: int, *, can_wait: bool, needs_sources: bool) -> Content:
    """`most_bytes` is the size of the largest request that the server takes."""
    qualities = (tag("option", each, selected=each == quality) for each in get_args(Quality))
    source = _field("source", "Source", "Paste what the document was written from.", button("Remove", data_remove=True))
    adding = [
        button("Add a source", id="add"),
        _file("source", "Add files"),
        tag("span", "PDF, Word, workbooks, slides, mail, web pages or text", class_="aside"),
    ]
    hint = "Paste the text to check, or open a Word, PDF or text file."
    fields = [
        _field("document", "Document", hint, [_file("document", "Open a file"), button("Clear", data_remove=True)]),
        tag("div", tag("div", id="sources"), tag("div", adding, class_="actions")),
    ]
    review = tag("input", type="checkbox", name="approve", checked=can_wait, disabled=not can_wait)
    settings = [
        tag("button", "Check and fix", class_="primary"),
        tag("label", review, " Let me review the edits"),
        tag("label", "Quality ", tag("select", qualities, name="quality")),
    ]
    body = [
        tag("h1", "Check a document"),
        tag("div", fields, class_="fields"),
        alert(),
        tag("div", settings, class_="submit row"),
    ]
    given = {"data_most_bytes": most_bytes, "data_needs_sources": needs_sources}
    return [
        tag("form", body, id="new", autocomplete="off", novalidate=True, **given),
        tag("template", source, id="source"),
    ]


def _field(role: str, title: str, hint: str, action: Content) -> Html:
    name = tag("input", placeholder="Name (optional)", aria_label=f"{title}'s name", maxlength=NAME.most)
    text = tag("textarea", placeholder=hint, aria_label=title, dir="auto")
    head = tag("div", tag("h2", title), name, action, class_="row")
    return tag("div", head, tag("p", class_="remark", aria_live="polite"), text, class_=f"field for-{role}")


def _file(role: str, title: str) -> Html:
    return tag("label", title, tag("input", type="file", data_role=role, multiple=role == "source"), class_="button")
