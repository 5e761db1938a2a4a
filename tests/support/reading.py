"""What a file's reader reports, in forms that are short to compare."""

from corrigo.documents.formats import READERS, read_file


def _bytes(data):
    return data.encode() if isinstance(data, str) else data


def read(data, suffix):
    (source,) = read_file(_bytes(data), "source", suffix)
    return source


def texts(data, suffix):
    return [passage.text for passage in read(data, suffix).passages]


def topics(data, suffix):
    return [(passage.topic, passage.text) for passage in read(data, suffix).passages]


def doubts(data, suffix):
    return [passage.text for passage in read(data, suffix).passages if passage.doubt]


def headings(data, suffix):
    """Of the last passage."""
    return list(read(data, suffix).passages[-1].setting.headings)


def grid(data, suffix):
    """The rows of all tables, as their cells' texts between bars. A row of heads starts with "#"."""
    (document,) = READERS[suffix](_bytes(data), "source")
    return [
        "# " * (block.kind == "head") + "|".join(" ".join(cell.at.of(document.text).split()) for cell in block.cells)
        for block in document.blocks
        if block.cells
    ]


def placed(data, suffix):
    """Each passage's text, by where its evidence says that it is."""
    source = read(data, suffix)
    return [(source.quote(passage).where, passage.text) for passage in source.passages]
