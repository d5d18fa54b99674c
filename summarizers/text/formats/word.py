"""A Word file's body as light Markdown, with tracked changes accepted, and without hidden text, headers and notes."""

import re
import zipfile
from collections.abc import Iterator
from io import BytesIO
from itertools import groupby

import docx
from docx.document import Document
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement as Element

from summarizers.errors import InputError
from summarizers.text.files import Extracted, check_bytes, check_characters
from summarizers.text.formats.equations import equation_text
from summarizers.text.formats.marks import FORMULA, can_be_heading, raised, table_row
from summarizers.text.layout import is_finished

_OLE = bytes.fromhex("d0cf11e0")  # the container of encrypted Office files, and of the old .doc
_STRICT_NAMESPACE = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
# Fallback holds a copy of each text box, for older versions of Word.
_UNSEEN = (qn("w:moveFrom"), "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback", qn("w:del"))
_PARAGRAPH, _RUN, _TABLE, _ROW, _CELL = map(qn, ("w:p", "w:r", "w:tbl", "w:tr", "w:tc"))
_EQUATION = qn("m:oMath")
_TITLE_STYLE = re.compile(r"(?:(?:article|document|paper) ?)?title")
_HEADING_STYLE = re.compile(r"heading ([1-9])|toc heading")
_DEEPEST_STYLE = 20  # the longest chain of inherited styles to follow, since a damaged file's can form a loop
_SHORTEST_PROSE = 8  # words, in a table's cell


def read(content: bytes, name: str) -> Extracted:
    if content.startswith(_OLE):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise InputError(f"{name} is locked with a password; save a copy without one.")
        raise InputError(f"{name} is in Word's old .doc format; save it as .docx.")
    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            check_bytes(sum(member.file_size for member in archive.infolist()), f"{name}, once unzipped,")
            archive.testzip()  # reads in small chunks, so a falsely declared size can't fill the memory
            is_strict = _STRICT_NAMESPACE.search(archive.read("_rels/.rels"))
            document = docx.Document(_transitional(archive) if is_strict else BytesIO(content))
        blocks, size = [], 0
        for block in _Reader(document).blocks(document.element.body):
            blocks.append(block)
            check_characters(size := size + len(block), name)
    except InputError:
        raise
    except Exception:  # zipfile, zlib, lxml and python-docx each raise several kinds
        raise InputError(f"{name} is damaged, or is not a Word file.") from None
    if not blocks:
        raise InputError(f"{name} has no text. Pictures of text need character recognition (OCR) first.")
    return Extracted("\n\n".join(_with_title_first(_with_formulas_joined(blocks))))


def _transitional(archive: zipfile.ZipFile) -> BytesIO:
    """Convert a Strict Open XML file to the Transitional namespaces, the only ones that python-docx knows."""
    stream = BytesIO()
    with zipfile.ZipFile(stream, "w") as copy:
        for member in archive.namelist():
            copy.writestr(
                member, _STRICT_NAMESPACE.sub(rb"http://schemas.openxmlformats.org/\1/2006/", archive.read(member))
            )
    return stream


def _with_title_first(blocks: list[str]) -> list[str]:
    """Put the title first. It is the first block in the Title style, or else a lone Heading 1 that opens the file."""
    titles = [index for index, block in enumerate(blocks) if block.startswith("# ")]
    if not titles:
        is_title = blocks[0].startswith("## ") and not any(block.startswith("## ") for block in blocks[1:])
        return [block[1:] if is_title and re.match("##+ ", block) else block for block in blocks]
    rest = ["#" * block.startswith("# ") + block for index, block in enumerate(blocks) if index != titles[0]]
    return [blocks[titles[0]], *rest]


def _with_formulas_joined(blocks: list[str]) -> list[str]:
    """Join a displayed formula to the sentence that leads up to it or continues after it."""
    joined = [[blocks[0]]]
    for block in blocks[1:]:
        before = joined[-1][-1]
        leads_up = block.startswith(FORMULA) and before[0] not in "#|" and not is_finished(before.rstrip(":"))
        if leads_up or (before.endswith((FORMULA, FORMULA + ",")) and block[0].islower()):
            joined[-1].append(block)
        else:
            joined.append([block])
    return [" ".join(parts) for parts in joined]


def _children(element: Element, *tags: str) -> Iterator[Element]:
    """The nearest descendants with those tags, through content controls, links, text boxes and tracked insertions."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSEEN:
            yield from _children(child, *tags)


def _value(element: Element, path: str) -> str | None:
    """Return the value of a property such as "w:rPr/w:vanish". One that is present without a value gives "1" (on)."""
    found = element.find("/".join(map(qn, path.split("/"))))
    return None if found is None else found.get(qn("w:val"), "1")


def _inherited(elements: list[Element], path: str) -> str | None:
    """A property's value in the first of the elements that sets it."""
    return next((value for element in elements if (value := _value(element, path)) is not None), None)


class _Reader:
    """Reads what Document.paragraphs would leave out: tables, text boxes, form fields, equations and insertions."""

    def __init__(self, document: Document) -> None:
        self._styles = {style.style_id: style.element for style in document.styles}

    def blocks(self, parent: Element) -> Iterator[str]:
        for child in _children(parent, _PARAGRAPH, _TABLE):
            if child.tag == _TABLE:
                yield from self._table(child)
                continue
            styles = self._based_on(_value(child, "w:pPr/w:pStyle"))
            parts = [
                part
                for part in _children(child, _RUN, _EQUATION)
                if self._run_property(part, styles, "w:vanish") not in ("1", "true", "on")
            ]
            if text := self._text(parts, styles):
                yield _with_markdown_marker(child, styles, text)
            for part in parts:
                yield from self.blocks(part)  # a text box

    def _table(self, table: Element) -> Iterator[str]:
        """Yield a table's rows, or the paragraphs of a layout table (one column, a heading, or mostly prose)."""
        rows = [[list(self.blocks(cell)) for cell in _children(row, _CELL)] for row in _children(table, _ROW)]
        blocks = [block for row in rows for cell in row for block in cell]
        prose = [block for block in blocks if is_finished(block) and len(block.split()) >= _SHORTEST_PROSE]
        is_layout = all(len(row) < 2 for row in rows) or any(re.match(r"#+ |\| ", block) for block in blocks)
        if is_layout or 2 * sum(map(len, prose)) > sum(map(len, blocks)):
            yield from blocks
        elif blocks:
            yield "\n".join(table_row(" ".join(" ".join(cell).split()) for cell in row) for row in rows if any(row))

    def _text(self, parts: list[Element], styles: list[Element]) -> str:
        pieces = [""]
        for position, group in groupby(parts, lambda part: self._run_property(part, styles, "w:vertAlign")):
            text = "".join(map(_part_text, group))
            pieces.append(raised(text, pieces[-1]) if position == "superscript" else text)
        return "".join(pieces).strip()

    def _run_property(self, run: Element, paragraph_styles: list[Element], name: str) -> str | None:
        """Return a property as the run sets it, or else its character style, or else its paragraph's style."""
        return _inherited([run, *self._based_on(_value(run, "w:rPr/w:rStyle")), *paragraph_styles], f"w:rPr/{name}")

    def _based_on(self, style_id: str | None) -> list[Element]:
        """A style, and those that it inherits from."""
        found: list[Element] = []
        while style_id and style_id in self._styles and len(found) < _DEEPEST_STYLE:
            found.append(self._styles[style_id])
            style_id = _value(found[-1], "w:basedOn")
        return found


def _part_text(part: Element) -> str:
    if part.tag == _EQUATION:
        return equation_text(part)
    # Equation Editor and MathType leave an embedded object, which has no text.
    is_equation = any(found.get("ProgID", "").startswith("Equation") for found in part.iterfind("*/{*}OLEObject"))
    return FORMULA if is_equation else part.text


def _with_markdown_marker(paragraph: Element, styles: list[Element], text: str) -> str:
    """The text with the mark of a title, a heading, a contents line or a list item, if it is one."""
    name = (_inherited(styles[:1], "w:name") or "").lower()
    words = text.split()
    if can_be_heading(text) and (level := _markdown_level(paragraph, styles, name)):
        return " ".join(["#" * min(level, 6), *words])
    if name.startswith(("toc ", "table of figures")) and "\t" in text:
        return " ".join([*words[:-1], ". . . . .", words[-1]])
    numbering = _inherited([paragraph, *styles], "w:pPr/w:numPr/w:numId")
    is_item = name.startswith("list") if numbering is None else numbering != "0"
    return "• " * is_item + text  # without its marker, a short item would pass for a heading


def _markdown_level(paragraph: Element, styles: list[Element], name: str) -> int:
    """Return the heading level: 1 for the title, 2 for Heading 1 or the top outline level, and 0 for body text."""
    if _TITLE_STYLE.fullmatch(name):
        return 1
    if named := _HEADING_STYLE.fullmatch(name):
        return 1 + int(named[1] or 1)
    outline = _inherited([paragraph, *styles], "w:pPr/w:outlineLvl")
    return 2 + int(outline) if outline and outline in "012345678" else 0
