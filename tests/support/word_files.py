"""Word files for tests: making them from XML, and reading what we wrote without the product's help."""

import io
import re
import zipfile
from xml.sax.saxutils import escape

from lxml import etree

from corrigo import Edit, Finding, Fix, Loop, Span

MAIN = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
W = f"{{{MAIN}}}"
_SPACES = (
    f'xmlns:w="{MAIN}" xmlns:r="{RELATIONS}" xmlns:v="urn:schemas-microsoft-com:vml" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)
_TEXT_PARTS = re.compile(r"word/(document\d*|footnotes|endnotes)\.xml")
THEIRS = 'w:author="Another reader" w:date="2024-05-01T10:00:00Z"'


def run(text, properties=""):
    own = f"<w:rPr>{properties}</w:rPr>" if properties else ""
    return f'<w:r>{own}<w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(*content, properties=""):
    inner = "".join(each if each.startswith("<") else run(each) for each in content)
    return f"<w:p>{f'<w:pPr>{properties}</w:pPr>' if properties else ''}{inner}</w:p>"


def table(*rows):
    def cell(text):
        return text if text.startswith("<w:tc>") else f"<w:tc>{paragraph(text)}</w:tc>"

    grid = '<w:gridCol w:w="2000"/>' * len(rows[-1])
    inner = "".join(f"<w:tr>{''.join(map(cell, row))}</w:tr>" for row in rows)
    return f"<w:tbl><w:tblPr/><w:tblGrid>{grid}</w:tblGrid>{inner}</w:tbl>"


def field(instruction, result):
    mark = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    code = f'<w:r><w:instrText xml:space="preserve"> {escape(instruction)} </w:instrText></w:r>'
    return f"{mark('begin')}{code}{mark('separate')}{result}{mark('end')}"


def note_mark(id_, kind="footnote"):
    return f'<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:{kind}Reference w:id="{id_}"/></w:r>'


def note(id_, *content, kind="footnote"):
    return f'<w:{kind} w:id="{id_}">{paragraph(f"<w:r><w:{kind}Ref/></w:r>", " ", *content)}</w:{kind}>'


def text_box(content):
    box = f"<w:pict><v:shape><v:textbox><w:txbxContent>{content}</w:txbxContent></v:textbox></v:shape></w:pict>"
    both = f'<mc:Choice Requires="v">{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>'
    return f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>"


def word_file(*body, links=(), **others):
    """`others` is the content of further parts, such as `footnotes`. The links get the ids link1, link2 and so on."""
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.{}+xml".format
    relation = f'<Relationship Id="{{}}" Type="{RELATIONS}/{{}}" Target="{{}}"{{}}/>'.format
    relations = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{}</Relationships>'
    own = [relation(name, name, f"{name}.xml", "") for name in others]
    own += [relation(f"link{n}", "hyperlink", escape(url), ' TargetMode="External"') for n, url in enumerate(links, 1)]
    types = {"document": kind("document.main"), **{name: kind(name) for name in others}}
    roots = {"document": f"<w:body>{''.join(body)}</w:body>", **others}
    return packed(
        {
            "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
            '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            + "".join(f'<Override PartName="/word/{name}.xml" ContentType="{types[name]}"/>' for name in types)
            + "</Types>",
            "_rels/.rels": relations.format(relation("main", "officeDocument", "word/document.xml", "")),
            "word/_rels/document.xml.rels": relations.format("".join(own)),
            **{f"word/{name}.xml": f"<w:{name} {_SPACES}>{roots[name]}</w:{name}>" for name in roots},
        }
    )


def packed(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def unpacked(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def text_parts(data):
    parser = etree.XMLParser(remove_comments=True)
    return {name: etree.fromstring(xml, parser) for name, xml in unpacked(data).items() if _TEXT_PARTS.fullmatch(name)}


def own(element, name):
    """An attribute, in the usual namespace or the strict one."""
    return element.get(f"{{{etree.QName(element).namespace}}}{name}")


def ours(data, kind):
    """Our tracked changes of a kind, `ins` or `del`, as their texts. A text box's second copy is left out."""
    found = (each for root in text_parts(data).values() for each in root.iter(f"{{*}}{kind}"))
    shown = (each for each in found if next(each.iterancestors("{*}Fallback"), None) is None)
    return [_text(each) for each in shown if own(each, "author") == "Corrigo" and len(each)]


def comments(data):
    """Each as its author, the words that it is on, and its paragraphs."""
    marked = {}
    for root in text_parts(data).values():
        opened = []
        for each in root.iter("{*}commentRangeStart", "{*}commentRangeEnd", "{*}t"):
            if each.tag.endswith("Start"):
                opened.append(own(each, "id"))
            elif each.tag.endswith("End"):
                opened.remove(own(each, "id"))
            elif next(each.iterancestors("{*}Fallback"), None) is None:
                marked |= {id_: marked.get(id_, "") + (each.text or "") for id_ in opened}
    part = etree.fromstring(unpacked(data).get("word/comments.xml", b"<none/>"))
    return [(own(each, "author"), marked.get(own(each, "id"), ""), [*map(_text, each)]) for each in part]


def without_ours(data):
    """Each part's XML once our changes are rejected and our comments deleted, with runs that look alike joined."""
    part = etree.fromstring(unpacked(data).get("word/comments.xml", b"<none/>"))
    ids = {own(each, "id") for each in part if own(each, "author") == "Corrigo"}
    roots = text_parts(data)
    for root in roots.values():
        for each in [*root.iter("{*}commentRangeStart", "{*}commentRangeEnd", "{*}commentReference")]:
            if own(each, "id") in ids:
                _remove(each.getparent() if each.tag.endswith("Reference") else each)
        for each in [*root.iter("{*}ins", "{*}del")]:
            if own(each, "author") == "Corrigo":
                _reject(each)
    return {name: [*_events(root)] for name, root in roots.items()}


def _reject(change):
    if change.tag.endswith("}del"):
        for each in change.iter("{*}delText", "{*}delInstrText"):
            each.tag = each.tag.replace("delText", "t").replace("delInstrText", "instrText")
        for each in [*change]:
            change.addprevious(each)
    elif change.getparent().tag.endswith("}rPr"):
        first = next(change.iterancestors("{*}p"))
        second = first.getnext()
        start = len(second.findall("{*}pPr"))
        second[start:start] = first[1:]
        _remove(first)
    _remove(change)


def _events(element, around=()):
    """Each character, and each other element, with the formatting and the insertion that it lies in."""
    name = etree.QName(element).localname
    attributes = sorted((key, text) for key, text in element.items() if not (own(element, "author") and "}id" in key))
    if name == "r":
        look = [event for each in element.findall("{*}rPr") for event in _events(each)]
        for each in element:
            if each.tag.endswith("}t"):
                yield from ((character, look, attributes, around) for character in each.text or "")
            elif not each.tag.endswith("}rPr"):
                yield [*_events(each)], look, attributes, around
    elif name in ("ins", "moveTo") and len(element):
        for each in element:
            yield from _events(each, (*around, name, attributes))
    elif (inner := [event for each in element for event in _events(each, around)]) or not name.endswith("Pr"):
        yield from [(name, attributes, (element.text or "").strip()), *inner, "end"]
    elif attributes:
        yield name, attributes


def _text(element):
    return "".join(each.text or "" for each in element.iter("{*}t", "{*}delText"))


def _remove(element):
    element.getparent().remove(element)


def editing(swaps, flags=(), **options):
    """A loop that makes each swap wherever its old words stand, and only flags the `flags`."""

    def check(draft):
        def places(words):
            return [Span(*found.span()) for found in re.finditer(re.escape(words), draft)]

        fixes = [(at, Fix([Edit(at, old, new)], "safe")) for old, new in swaps.items() for at in places(old)]
        flagged = [Finding("odd-words", "Look again.", at=at) for words in flags for at in places(words)]
        return [*(Finding("wrong-words", "Mend it.", at=at, fix=fix) for at, fix in fixes), *flagged]

    return Loop([check], **options)
