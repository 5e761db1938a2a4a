"""What LibreOffice makes of Word files. As a script, this runs in the Python that has LibreOffice's `uno` module."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_UNSHOWN = ("annotation", "tracked-changes", "note-citation", "binary-data", "object", "desc", "title")


def resolved(python, soffice, wanted):
    """For each file's content and `Accept`, `Reject` or `Keep`: its paragraphs, and the texts of its comments.

    A file that LibreOffice cannot open gives None.
    """
    with tempfile.TemporaryDirectory() as folder:
        for number, (data, action) in enumerate(wanted):
            Path(folder, f"{number}.{action}.docx").write_bytes(data)
        subprocess.run([python, "-I", __file__, soffice, folder], check=True, timeout=60 + 10 * len(wanted))
        return [_read(Path(folder, f"{number}.fodt")) for number in range(len(wanted))]


def _read(path):
    from lxml import etree

    if not path.exists():
        return None
    body = etree.parse(path, etree.XMLParser(huge_tree=True)).find("{*}body")
    return [*_paragraphs(body)], [" ".join(_paragraphs(each)) for each in body.iter("{*}annotation")]


def _paragraphs(element):
    for each in element:
        if each.tag in (f"{_TEXT}p", f"{_TEXT}h"):
            yield " ".join("".join(_words(each)).split())
        if each.tag.rpartition("}")[2] not in _UNSHOWN:
            yield from _paragraphs(each)


def _words(element):
    yield element.text or ""
    for each in element:
        name = each.tag.rpartition("}")[2]
        if name in ("s", "tab", "line-break"):
            yield " "
        elif each.tag.startswith(_TEXT) and name != "note":
            yield from _words(each)
        yield each.tail or ""


def _serve(soffice, folder):
    import uno
    from com.sun.star.beans import PropertyValue
    from com.sun.star.connection import NoConnectException

    def setting(**given):
        return tuple(PropertyValue(Name=name, Value=value) for name, value in given.items())

    pipe = f"pipe,name=corrigo-{folder.name};urp;"
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    office = subprocess.Popen([soffice, profile, "--headless", "--norestore", f"--accept={pipe}"])
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    context = None
    while not context and office.poll() is None:
        try:
            context = resolver.resolve(f"uno:{pipe}StarOffice.ComponentContext")
        except NoConnectException:
            time.sleep(0.2)
    make = context.ServiceManager.createInstanceWithContext
    desktop, commands = make("com.sun.star.frame.Desktop", context), make("com.sun.star.frame.DispatchHelper", context)
    try:
        for path in folder.glob("*.docx"):
            number, action, _ = path.name.split(".")
            # An update mode of 0 leaves linked pictures alone.
            document = desktop.loadComponentFromURL(path.as_uri(), "_blank", 0, setting(Hidden=True, UpdateDocMode=0))
            if not document:
                continue
            if action != "Keep":
                commands.executeDispatch(document.CurrentController.Frame, f".uno:{action}AllTrackedChanges", "", 0, ())
            document.storeToURL((folder / f"{number}.fodt").as_uri(), setting(FilterName="OpenDocument Text Flat XML"))
            document.close(True)
    finally:
        desktop.terminate()
        office.wait()


if __name__ == "__main__":
    _serve(sys.argv[1], Path(sys.argv[2]))
