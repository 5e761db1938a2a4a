"""Account for what is left of a draft once its sentences have been read."""

from collections.abc import Iterable, Iterator, Sequence

from corrigo.core.records import SetAside, Span


def complete(
    draft: str, claims: Iterable[Span], read: Sequence[SetAside], unread: Iterable[SetAside]
) -> list[SetAside]:
    """All that is set aside, in order, so that it and the claims leave only blanks.

    `read` are words that were read and assert nothing. `unread` are code, references and the like, which yield to
    what was read within them. The rest is what a reader never sees, such as bullets, tags and the targets of links.
    """
    taken = [*claims, *(one.at for one in read)]
    found = list(read)
    gaps = _gaps(Span(0, len(draft)), sorted(taken))
    zones = iter(sorted(unread, key=lambda one: one.at))
    zone = next(zones, None)
    for gap in gaps:
        done = gap.start
        while zone and zone.at.start < gap.end:
            start, end = max(done, zone.at.start), min(gap.end, zone.at.end)
            if start < end:
                found += [SetAside(Span(done, start), "markup"), SetAside(Span(start, end), zone.reason)]
                done = end
            if zone.at.end > gap.end:
                break
            zone = next(zones, None)
        found.append(SetAside(Span(done, gap.end), "markup"))
    return _tidied(draft, found)


def _gaps(whole: Span, taken: Iterable[Span]) -> Iterator[Span]:
    done = whole.start
    for span in (*taken, Span(whole.end, whole.end)):
        if done < span.start:
            yield Span(done, span.start)
        done = max(done, span.end)


def _tidied(draft: str, found: Iterable[SetAside]) -> list[SetAside]:
    """Trimmed, and with markup that only blanks divide as one span."""
    tidy: list[SetAside] = []
    for one in sorted(found, key=lambda one: one.at):
        text = one.at.of(draft)
        if not text.strip():
            continue
        start, end = one.at.end - len(text.lstrip()), one.at.start + len(text.rstrip())
        if tidy and one.reason == tidy[-1].reason == "markup" and not draft[tidy[-1].at.end : start].strip():
            start = tidy.pop().at.start
        tidy.append(SetAside(Span(start, end), one.reason))
    return tidy
