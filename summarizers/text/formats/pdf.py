"""A PDF's lines of text, with their places on the page, from PDFium."""

import re
import threading
from contextlib import closing
from ctypes import c_double

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from summarizers.errors import InputError
from summarizers.text.files import Extracted, check_characters
from summarizers.text.formats.reflow import Line, reflow

_PDFIUM = threading.Lock()  # it crashes if two threads call it, even on different files
_MOST_PAGES = 2_000
_STAMP = 40  # characters, such as a scanner's name or a page number on a scan
_LINE = re.compile(r"[^\s\x02][^\r\n\x02]*\x02?")  # \x02 stands for a hyphen and the line break after it
_LIGATURES = dict(zip("ﬀﬁﬂﬃﬄﬅﬆ", ["ff", "fi", "fl", "ffi", "ffl", "st", "st"], strict=True))
_PLAIN = str.maketrans(_LIGATURES | dict.fromkeys("\x02\xad\u2010", "-") | {"\uf0b7": "•", "\0": ""})


def read(content: bytes, name: str) -> Extracted:
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(content)) as document:
            pages, scanned = _pages(document, name)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(f"{name} is locked with a password; save a copy without one.") from None
        raise InputError(f"{name} is damaged, or is not a PDF.") from None
    if scanned == len(pages) or not (text := reflow(pages)):
        raise InputError(f"{name} has no text. If it is a scan, it needs character recognition (OCR) first.")
    notice = f"{name} has only a scan or a picture, which was not read, on {scanned} of its {len(pages)} pages."
    return Extracted(text, (notice,) if scanned else ())


def _pages(document: pdfium.PdfDocument, name: str) -> tuple[list[list[Line]], int]:
    """Each page's lines, and how many pages have a picture and next to no text."""
    if len(document) > _MOST_PAGES:
        raise InputError(f"{name} is past the limit of {_MOST_PAGES:,} pages.")
    texts, scanned, size = [], 0, 0
    for page in document:  # counted before any is read, so that a refusal is quick; they close with the document
        texts.append(page.get_textpage())
        count = texts[-1].count_chars()
        check_characters(size := size + count, name)
        scanned += count < _STAMP and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    return [_lines(text.raw) for text in texts], scanned


def _lines(page: raw.FPDF_TEXTPAGE) -> list[Line]:
    # get_text_range leaves characters out, so its offsets would not find their places.
    codes = (raw.FPDFText_GetUnicode(page, index) for index in range(raw.FPDFText_CountChars(page)))
    characters = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
    lines = []
    for match in _LINE.finditer(characters):
        text = match[0].rstrip()
        middle = len(text[: len(text) // 2 + 1].rstrip()) - 1
        first, centre, last = (_place(page, match.start() + offset) for offset in (0, middle, len(text) - 1))
        # The median, since a line can open or close with a small, raised footnote mark.
        size, baseline = sorted((size, origin.imag) for origin, size in (first, centre, last))[1]
        text = text.translate(_PLAIN).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if text := " ".join(text.split()):
            lines.append(Line(text, first[0].real, last[0].real + size / 2, baseline, size))
    return lines


def _place(page: raw.FPDF_TEXTPAGE, index: int) -> tuple[complex, float]:
    """A character's origin, on the page as turned to read it, and its size."""
    x, y, matrix = c_double(), c_double(), raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(page, index, x, y)
    raw.FPDFText_GetMatrix(page, index, matrix)
    along = complex(matrix.a, matrix.b) or 1
    size = abs(raw.FPDFText_GetFontSize(page, index) * along) or 1
    return complex(x.value, y.value) * abs(along) / along, size
