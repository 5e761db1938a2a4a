"""Workbooks, slides and mail for tests. LibreOffice saves them, so that they are not only our idea of a format."""

import io
import subprocess
import zipfile
from email.message import EmailMessage
from html import escape

from openpyxl import Workbook
from openpyxl.styles import Font
from support.programs import program

_SPACES = ("office", "drawing", "presentation", "table", "text", "style")
_NAMESPACES = " ".join(
    f'xmlns:{"draw" if name == "drawing" else name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in _SPACES
)


def resaved(path, kind):
    """The file as LibreOffice saves it in another format, in a folder beside it."""
    folder = path.parent / "resaved"
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    command = [program("soffice"), profile, "--headless", "--convert-to", kind, "--outdir", folder, path]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    return folder / f"{path.stem}.{kind.partition(':')[0]}"


def workbook(change=None, **sheets):
    """Each sheet is rows of values. `(value, format)` sets a number format, and text between stars is bold."""
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row, values in enumerate(rows, 1):
            for column, value in enumerate(values, 1):
                cell = sheet.cell(row, column)
                if isinstance(value, tuple):
                    value, cell.number_format = value
                if isinstance(value, str) and value.startswith("*"):
                    value, cell.font = value.strip("*"), Font(bold=True)
                cell.value = value
    if change:
        change(book)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def deck(folder, *slides):
    """A .pptx. Each slide is a dictionary with a `title`, and any of `points`, `table`, `notes` and `hidden`."""
    path = folder / "deck.fodp"
    path.write_text(
        f'<?xml version="1.0" encoding="UTF-8"?><office:document {_NAMESPACES} '
        'xmlns:svg="urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0" office:version="1.3" '
        'office:mimetype="application/vnd.oasis.opendocument.presentation"><office:automatic-styles>'
        '<style:style style:name="hidden" style:family="drawing-page">'
        '<style:drawing-page-properties presentation:visibility="hidden"/></style:style>'
        '<style:style style:name="own" style:family="presentation"/></office:automatic-styles>'
        f"<office:body><office:presentation>{''.join(_slide(**slide) for slide in slides)}"
        "</office:presentation></office:body></office:document>",
        "utf-8",
    )
    return resaved(path, "pptx")


def _slide(title, points=(), table=(), notes="", hidden=False):
    def frame(content, kind=""):
        role = f'presentation:style-name="own" presentation:class="{kind}"' if kind else ""
        return f'<draw:frame {role} svg:x="1cm" svg:y="1cm" svg:width="20cm" svg:height="4cm">{content}</draw:frame>'

    def line(text):
        return f"<text:p>{escape(text)}</text:p>"

    parts = [frame(f"<draw:text-box>{line(title)}</draw:text-box>", "title")]
    if points:
        items = "".join(f"<text:list-item>{line(point)}</text:list-item>" for point in points)
        parts.append(frame(f"<draw:text-box><text:list>{items}</text:list></draw:text-box>", "outline"))
    if table:
        rows = ("".join(f"<table:table-cell>{line(cell)}</table:table-cell>" for cell in row) for row in table)
        rows = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
        parts.append(frame(f"<table:table>{'<table:table-column/>' * len(table[0])}{rows}</table:table>"))
    if notes:
        said = frame(f"<draw:text-box>{line(notes)}</draw:text-box>", "notes")
        parts.append(f"<presentation:notes>{said}</presentation:notes>")
    style = 'draw:style-name="hidden"' if hidden else ""
    return f"<draw:page {style}>{''.join(parts)}</draw:page>"


def mail(text, *, html=None, encoding="base64", attachments=(), **headers):
    message = EmailMessage()
    usual = {"From": "Zoë Adler <zoe@dams.test>", "Date": "Mon, 04 Mar 2024 09:30:00 +0100", "Subject": "Harlow Dam"}
    for name, value in (usual | headers).items():
        message[name] = value
    message.set_content(text, cte=encoding)
    if html:
        message.add_alternative(html, subtype="html", cte=encoding)
    for name, content in attachments:
        if isinstance(content, EmailMessage):
            message.add_attachment(content)
        else:
            message.add_attachment(content, maintype="application", subtype="octet-stream", filename=name)
    return message


def rezipped(data, **changes):
    """With parts changed by functions of their text. A keyword is the end of a part's name, without `.xml`."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            change = changes.get(name.rpartition("/")[2].removesuffix(".xml"))
            new.writestr(name, change(old.read(name).decode()) if change else old.read(name))
    return file.getvalue()
