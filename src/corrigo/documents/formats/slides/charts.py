"""A chart as the table that it draws, from the values that are saved in it. Its workbook is never opened."""

from corrigo.documents.builder import GridCell, GridRow
from corrigo.documents.formats.archives import Element
from corrigo.documents.formats.flow import TABLE_CELLS
from corrigo.documents.formats.outline import Grid, Paragraph, Part
from corrigo.documents.formats.workbooks.number_formats import shown


def read(root: Element, where: str) -> list[Part]:
    title = _title(root.find("{*}chart/{*}title"))
    unit = " ".join(map(_title, root.iterfind(".//{*}valAx/{*}title")))
    caption = f"{title} ({unit})" if title and unit else title or unit
    labels: dict[int, str] = {}
    columns: list[tuple[str, dict[int, str]]] = []
    for series in root.iterfind(".//{*}ser"):
        labels = _points(next(series.iterchildren("{*}cat", "{*}xVal"), None)) | labels
        name = " ".join(value.text or "" for value in series.iterfind("{*}tx//{*}v"))
        own_format = series.find("{*}dLbls/{*}numFmt[@sourceLinked='0']")
        code = "" if own_format is None else own_format.get("formatCode", "")
        columns.append((name, _points(next(series.iterchildren("{*}val", "{*}yVal"), None), code)))
    TABLE_CELLS.enforce(len(labels) * len(columns), where)
    heads = GridRow([GridCell(name, head=True) for name in ("", *(name for name, _ in columns))])
    rows = [
        GridRow([GridCell(label), *(GridCell(values.get(index, "")) for _, values in columns)])
        for index, label in sorted(labels.items())
    ]
    return [*([Paragraph(caption)] if caption else []), *([Grid([heads, *rows], caption)] if rows else [])]


def _title(element: Element | None) -> str:
    lines = () if element is None else element.iter("{*}p", "{*}strCache")
    return " ".join("".join(text.text or "" for text in line.iter("{*}t", "{*}v")) for line in lines).strip()


def _points(element: Element | None, code: str = "") -> dict[int, str]:
    if element is None:
        return {}
    code = code or element.findtext(".//{*}formatCode") or ""
    is_numeric = next(element.iter("{*}numCache", "{*}numLit"), None) is not None
    points: dict[int, str] = {}
    for point in element.iter("{*}pt"):
        text = point.findtext("{*}v") or ""
        # Categories may have several levels, the innermost first.
        points.setdefault(int(point.get("idx", "0")), _shown(text, code) if is_numeric else text)
    return points


def _shown(value: str, code: str) -> str:
    try:
        return shown(float(value), code)
    except ValueError:
        return value
