"""Read a PDF's words, with their positions and fonts, through PDFium, and detect the pages that are only scans."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from ctypes import addressof, c_double, create_string_buffer
from itertools import groupby

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from summarizers.errors import InputError
from summarizers.text.files import Extracted, check_characters
from summarizers.text.formats.lines import Font, Line, Span, assemble
from summarizers.text.formats.pdf_structure import to_markdown

_PDFIUM = threading.Lock()  # PDFium crashes if two threads call it, even on different files
_MOST_PAGES = 2_000
_WORD = re.compile(r"(\s*)([^\s\x02]+\x02?)")  # \x02 stands for a hyphen and the line break after it
_LIGATURES = dict(zip("ﬀﬁﬂﬃﬄﬅﬆ", ["ff", "fi", "fl", "ffi", "ffl", "st", "st"], strict=True))
_PLAIN = str.maketrans(_LIGATURES | dict.fromkeys("\x02\xad\u2010", "-") | {"\uf0b7": "•", "\0": ""})

_SCAN_SHARE = 0.25  # the share of a page that pictures must cover for it to count as a scan with a stamp
_MARGIN_SHARE = 0.08  # of a page's height, at its top and at its foot
# Limits in characters. A stamp is the little text that a scanned page may carry.
_SHORT_STAMP = 40  # a page with less text is a scan if it has a picture of any size
_LONGEST_STAMP = 120  # for the text outside the margins
_ALL_STAMPS = 500  # for all the text of a page, margins included
_LONGEST_COVER_SHEET = 1_500
_COVER_SHEET = re.compile(
    r"\b(?:author(?:s|\(s\))?|source|url|doi|citation|pages):|terms (?:of use|and conditions)|downloaded|digiti[sz]ed",
    re.IGNORECASE,
)


def read(content: bytes, name: str) -> Extracted:
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(content)) as document:
            pages = _pages(document, name)
            scans = _scans(document, pages)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(f"{name} is locked with a password; save a copy without one.") from None
        raise InputError(f"{name} is damaged, or is not a PDF.") from None
    pages = [[] if number in scans else lines for number, lines in enumerate(pages)]
    if scans and not any(pages[1:]) and (not pages[0] or _is_cover_sheet(pages[0])):
        raise InputError(f"{name} is a scan, so it needs character recognition (OCR) first.")
    if not (text := to_markdown(pages)):
        raise InputError(f"{name} has no text. If it is a scan, it needs character recognition (OCR) first.")
    notice = f"{name} has only a scan or a picture, which was not read, on {len(scans)} of its {len(pages)} pages."
    return Extracted(text, (notice,) if scans else ())


def _pages(document: pdfium.PdfDocument, name: str) -> list[list[Line]]:
    if len(document) > _MOST_PAGES:
        raise InputError(f"{name} is past the limit of {_MOST_PAGES:,} pages.")
    texts, size = [], 0
    for page in document:  # count characters first, so a refusal is quick; text pages close with the document
        texts.append(page.get_textpage())
        check_characters(size := size + texts[-1].count_chars(), name)
    return [assemble(list(_spans(text.raw))) for text in texts]


def _spans(page: raw.FPDF_TEXTPAGE) -> Iterator[Span]:
    """Yield the page's words, each split wherever its font or size may change."""

    def text_object(index: int) -> int:
        found = raw.FPDFText_GetTextObject(page, index)
        return addressof(found.contents) if found else 0

    # get_text_range omits some characters, so its offsets would not match PDFium's character indices.
    codes = (raw.FPDFText_GetUnicode(page, index) for index in range(raw.FPDFText_CountChars(page)))
    characters = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes).rstrip()
    styles: dict[int, tuple[Font, float, complex]] = {}
    x, y, box = c_double(), c_double(), raw.FS_RECTF()
    for word in _WORD.finditer(characters):
        space = "\n" if characters[word.start() - 1] == "\x02" else word[1]
        for key, group in groupby(range(*word.span(2)), text_object):
            indices = list(group)
            first, last = indices[0], indices[-1]
            if key not in styles:
                styles[key] = _style(page, first)
            font, size, direction = styles[key]
            raw.FPDFText_GetCharOrigin(page, first, x, y)
            raw.FPDFText_GetLooseCharBox(page, last, box)
            origin = complex(x.value, y.value) / direction  # rotated so that the text runs left to right
            right = max(
                (complex(*corner) / direction).real for corner in ((box.left, box.bottom), (box.right, box.top))
            )
            text = characters[first : last + 1].translate(_PLAIN)
            yield Span(text, space, origin.real, right, origin.imag, size, font, direction)
            space = ""


def _style(page: raw.FPDF_TEXTPAGE, index: int) -> tuple[Font, float, complex]:
    """A character's font, its size, and the direction that it is written in."""
    matrix, name = raw.FS_MATRIX(), create_string_buffer(128)
    raw.FPDFText_GetMatrix(page, index, matrix)
    raw.FPDFText_GetFontInfo(page, index, name, len(name), None)
    along = complex(matrix.a, matrix.b) or 1
    height = (matrix.a * matrix.d - matrix.b * matrix.c) / abs(along)  # not the width, which OCR layers stretch
    size = abs(raw.FPDFText_GetFontSize(page, index) * height) or 1
    return Font.named(name.value.decode("latin-1")), size, along / abs(along)


def _scans(document: pdfium.PdfDocument, pages: list[list[Line]]) -> set[int]:
    """The pages that have a picture, and no text but a stamp: a few words, or lines in the margin or on most pages."""
    repeats = Counter(text for lines in pages for text in {line.text for line in lines})
    found = set()
    for number, lines in enumerate(pages):
        page = document[number]
        left, foot, right, top = page.get_bbox()
        margin = _MARGIN_SHARE * (top - foot)
        own = [
            line.text
            for line in lines
            if not (foot < line.baseline < foot + margin or top - margin < line.baseline < top)
            and repeats[line.text] <= max(1, len(pages) / 2)
        ]
        length = sum(len(line.text) for line in lines)
        is_stamp = length < _ALL_STAMPS and (len(own) < 2 or sum(map(len, own)) < _LONGEST_STAMP)
        if is_stamp and (areas := list(_picture_areas(page))):
            is_covered = sum(areas) > _SCAN_SHARE * (right - left) * (top - foot)
            if is_covered or length < _SHORT_STAMP:
                found.add(number)
    return found


def _picture_areas(page: pdfium.PdfPage) -> Iterator[float]:
    for drawn in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        area = 1.0  # a picture is a unit square, scaled by its own matrix and by those of the forms around it
        while drawn is not None:
            matrix = drawn.get_matrix()
            area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
            drawn = drawn.container
        yield area


def _is_cover_sheet(page: list[Line]) -> bool:
    """Whether this is the page that an archive puts before a scan."""
    text = " ".join(line.text for line in page)
    return len(text) < _LONGEST_COVER_SHEET and bool(_COVER_SHEET.search(text))
