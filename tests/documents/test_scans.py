import io
import socket

import pytest
from PIL import Image, ImageDraw, ImageFont
from support.reading import placed, read

from corrigo import facts
from corrigo.core.errors import UsageError
from corrigo.documents.formats import ocr
from corrigo.sources.collect import collect

ROWS = [("Dam", "Height (m)", "Gates"), ("Harlow", "90", "4"), ("Kessel", "75", "6"), ("Verne", "118", "12")]


def scan(kind, *, turned=0):
    picture = Image.new("RGB", (900, 760), "white")
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(26)
    draw.text((60, 80), "The Harlow Dam was built by the county and", "black", font)
    draw.text((60, 114), "opened in 1961.", "black", font)
    for row, cells in enumerate(ROWS):
        for column, cell in enumerate(cells):
            draw.text((60 + 300 * column, 230 + 40 * row), cell, "black", font)
    file = io.BytesIO()
    picture.rotate(turned, Image.Resampling.BICUBIC, expand=True, fillcolor="white").save(file, kind)
    return file.getvalue()


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("OCR needs no network."))
    monkeypatch.setattr(ocr, "LONGEST_SIDE", 900)


@pytest.mark.parametrize(("kind", "turned"), [("PDF", 2), ("PNG", 90)])
def test_a_scan_is_read_upright_with_its_table_and_in_doubt(kind, turned):
    source = read(scan(kind, turned=turned), "")
    assert [passage.text for passage in source.passages] == [
        "The Harlow Dam was built by the county and opened in 1961.",
        *(f"Dam: {dam}; Height (m): {height} m; Gates: {gates}" for dam, height, gates in ROWS[1:]),
    ]
    assert all(passage.doubt and passage.page == 1 for passage in source.passages)


def test_a_scan_shows_a_fault_and_backs_no_safe_edit(tmp_path):
    (tmp_path / "scan.jpg").write_bytes(scan("JPEG"))
    run = facts([tmp_path]).run(draft := "The Harlow Dam opened in 1971.")
    assert (run.status, run.value) == ("failed", draft)
    assert "1961" in run.final.findings[0].evidence[0].text


@pytest.mark.parametrize("kind", ["PDF", "PNG"])
def test_without_the_extra_the_message_gives_the_install_line(kind, monkeypatch, tmp_path):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    with pytest.raises(UsageError, match=r"add the ocr extra: .*pip install"):
        placed(scan(kind), "")
    (tmp_path / "scan.png").write_bytes(b"")
    assert "ocr extra" in collect([tmp_path]).ignored[0].reason


def test_damaged_and_huge_pictures_get_one_line():
    with pytest.raises(UsageError, match="is damaged, or is not a picture"):
        read(scan("PNG")[:2000], ".png")
    file = io.BytesIO()
    Image.new("1", (10_000, 9_000)).save(file, "PNG")
    with pytest.raises(UsageError, match="more than 80,000,000 pixels"):
        read(file.getvalue(), ".png")
