"""One source out of the stretches of a file that holds many."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from corrigo.documents.source import Passage, Source


class Stretch(NamedTuple):
    start: int
    end: int
    passages: Sequence[Passage]
    """Their offsets count from `start`."""


def excerpt(file: Source, stretches: Iterable[Stretch], **identity: Any) -> Source:
    """The source keeps only its own text, or a file of a thousand sources would be cached a thousand times."""
    pieces: list[str] = []
    passages: list[Passage] = []
    origins: list[tuple[int, int, int]] = []
    length = 0
    for start, end, own in stretches:
        block = passages[-1].block + 1 if passages else 0
        passages += [p._replace(start=p.start + length, end=p.end + length, block=p.block + block) for p in own]
        origins.append((length, start, file.line_at(start)))
        pieces.append(file.text[start:end])
        length += end - start
    return Source(file.name, "".join(pieces), passages, origins=origins, **identity)
