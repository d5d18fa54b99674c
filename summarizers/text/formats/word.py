"""A Word file's body, with tracked changes accepted, and without its headers, footnotes and comments."""

import zipfile
from collections.abc import Iterator
from io import BytesIO

import docx
from docx.document import Document
from docx.oxml.ns import qn

from summarizers.errors import InputError
from summarizers.text.files import Extracted, check_bytes, check_characters

_OLE = bytes.fromhex("d0cf11e0")  # the container of encrypted Office files, and of the old .doc
# Fallback holds a copy of each text box, for older versions of Word.
_UNSEEN = (qn("w:moveFrom"), "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback", qn("w:del"))


def read(content: bytes, name: str) -> Extracted:
    if content.startswith(_OLE):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise InputError(f"{name} is locked with a password; save a copy without one.")
        raise InputError(f"{name} is in Word's old .doc format; save it as .docx.")
    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            check_bytes(sum(member.file_size for member in archive.infolist()), f"{name}, once unzipped,")
            archive.testzip()  # in small pieces, so a wrong size can't fill the memory
        paragraphs, size = [], 0
        for paragraph in _paragraphs(docx.Document(BytesIO(content))):
            paragraphs.append(paragraph)
            check_characters(size := size + len(paragraph), name)
    except InputError:
        raise
    except Exception:  # zipfile, zlib, lxml and python-docx each raise several kinds
        raise InputError(f"{name} is damaged, or is not a Word file.") from None
    if not paragraphs:
        raise InputError(f"{name} has no text. Pictures of text need character recognition (OCR) first.")
    return Extracted("\n\n".join(paragraphs))


def _paragraphs(document: Document) -> Iterator[str]:
    """Document.paragraphs would leave out tables, text boxes, form fields and tracked insertions."""
    styles = {style.style_id: style.name or "" for style in document.styles}
    for paragraph in document.element.body.iter(qn("w:p")):
        runs = (run for run in paragraph.iter(qn("w:r")) if next(run.iterancestors(qn("w:p"))) is paragraph)
        if text := "".join(run.text for run in runs if next(run.iterancestors(*_UNSEEN), None) is None).strip():
            style = styles.get(paragraph.style, "")
            numbered = paragraph.pPr is not None and paragraph.pPr.numPr is not None
            is_item = style.startswith("List") or (numbered and not style.startswith("Heading"))
            yield "• " * is_item + text  # without its marker, a short item would pass for a heading
