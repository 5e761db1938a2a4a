"""Scanned pages and pictures, as pages of words like any other."""

import io
import warnings
from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING

import pypdfium2 as pdfium

from corrigo.core.errors import UsageError
from corrigo.core.limits import Limit
from corrigo.documents.formats import ocr
from corrigo.documents.formats.pdf.geometry import Box, Word
from corrigo.documents.formats.pdf.pages import Layer, Page
from corrigo.documents.formats.pdf.phrases import without_leaders

if TYPE_CHECKING:
    from corrigo.documents.formats.ocr import Picture

PIXELS = Limit(80_000_000, "pixels", "Scan it at 300 dots to the inch.")

_PAGE_HEIGHT = 842
"""In points, of A4. The layout's few lengths that are not in ems expect about that."""


def scanned_page(document: pdfium.PdfDocument, number: int) -> Page:
    with closing(document[number - 1]) as page:
        scale = ocr.LONGEST_SIDE / max(*page.get_size(), 1)
        with closing(page.render(scale=scale)) as bitmap:
            return _page(bitmap.to_numpy()[:, :, :3].copy(), number)


def picture_pages(data: bytes, name: str) -> Iterator[Page]:
    """One page, or each of a TIFF's."""
    for number, picture in enumerate(_pictures(data, name), 1):
        yield _page(picture, number)


def _pictures(data: bytes, name: str) -> Iterator["Picture"]:
    import numpy as np
    from PIL import Image, ImageOps

    try:
        with warnings.catch_warnings(action="ignore"):
            file = Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "TIFF", "WEBP", "GIF"])
        count = getattr(file, "n_frames", 1) if file.format == "TIFF" else 1
        ocr.PAGES.enforce(count, name)
        for index in range(count):
            file.seek(index)
            PIXELS.enforce(file.width * file.height, name)
            shown = ImageOps.exif_transpose(file).convert("RGBA")
            shown.thumbnail((ocr.LONGEST_SIDE, ocr.LONGEST_SIDE))
            on_paper = Image.alpha_composite(Image.new("RGBA", shown.size, "white"), shown)
            yield np.asarray(on_paper)[:, :, 2::-1]
    except UsageError:
        raise
    except Image.DecompressionBombError:
        PIXELS.enforce(PIXELS.most + 1, name)
    except (OSError, ValueError, SyntaxError, EOFError, TypeError) as error:
        raise UsageError(f"{name} is damaged, or is not a picture. Save it again as PNG or JPEG.") from error


def _page(picture: "Picture", number: int) -> Page:
    scale = _PAGE_HEIGHT / max(picture.shape[:2])
    words = [
        Word(text, left * scale, right * scale, base * scale, size * scale, order=order)
        for order, (text, left, right, base, size) in enumerate(ocr.words_in(picture))
    ]
    paper = Box(0, 0, picture.shape[1] * scale, picture.shape[0] * scale)
    return Page(number, [Layer(without_leaders(words), [], paper)], "", is_picture=not words, is_scan=bool(words))
