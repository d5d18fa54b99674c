"""Split HTML into the blocks that a browser shows, each written in light Markdown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import lxml.html
from lxml import etree
from lxml.html import HtmlElement

from summarizers.errors import InputError
from summarizers.text.files import check_characters
from summarizers.text.formats.html_formulas import write_out_formulas
from summarizers.text.formats.marks import FORMULA, can_be_heading, raised, table_row

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")

_MOST_ELEMENTS = 50_000  # finding the article takes more than linear time
_BLOCKS = {
    *HEADINGS, "address", "article", "aside", "blockquote", "body", "br", "caption", "center", "dd", "details", "div",
    "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "li", "main", "nav", "ol", "p",
    "pre", "section", "summary", "table", "td", "th", "tr", "ul",
}  # fmt: skip
_NOT_PROSE = (*HEADINGS, "pre", "tr")
_NOT_TEXT = ("audio", "iframe", "noscript", "rp", "rt", "script", "select", "style", "svg", "textarea", "video")
_HIDDEN_STYLE = re.compile(r"display:\s*none|visibility:\s*hidden", re.IGNORECASE)
_HIDDEN_CLASS = re.compile(r"(?<!\S)(hidden|sr-only|screen-reader-text|visually-?hidden|noprint|mw-editsection)(?!\S)")
_END = re.compile(r"</(body|html)\s*>", re.IGNORECASE)
_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # lxml refuses to set a text that has one
_MARK = re.compile(r"[\[(]?((?:note )?\d{1,3}(?:[,–-] ?\d{1,3})*|[a-z*†‡])[\])]?")
_LONGEST_CELL = 30  # words; a table that has a longer cell and no header is there for layout
_KIND = "data-sumlens"  # set on a data table's rows and on footnotes, which are each read as one block


@dataclass
class Block:
    element: HtmlElement  # the nearest block-level element around the text
    pieces: list[tuple[HtmlElement, str]] = field(default_factory=list)  # (element, "text" or "tail") for each piece
    text: str = ""
    prefix: str = ""  # the Markdown marker of a heading, list item or footnote

    @property
    def markdown(self) -> str:
        return f"```\n{self.text}\n```" if self.element.tag == "pre" else self.prefix + self.text


def parse(html: str, name: str) -> HtmlElement:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    html = _END.sub("", html)  # a browser shows what comes after these tags, and lxml would not
    try:
        page = lxml.html.document_fromstring(html.encode(errors="replace"), parser, ensure_head_body=True)
    except etree.ParserError:
        raise InputError(f"{name} is damaged, or is not a web page.") from None
    if parser.error_log.filter_from_fatals():
        raise InputError(f"{name} is damaged, or its elements are nested too deeply to read to its end.")
    if page.xpath("count(//*)") > _MOST_ELEMENTS:
        raise InputError(f"{name} is past the limit of {_MOST_ELEMENTS:,} HTML elements.")
    # Where <body> is left unwritten, lxml takes newer tags such as <main> for part of the head.
    page.body[:0] = page.xpath("head/*[not(self::title or self::meta or self::link or self::template)]")
    shown = page.xpath("//body//text()[not(parent::script or parent::style)]", smart_strings=False)
    check_characters(sum(len(text.strip()) for text in shown), name)
    for element in page.iter():
        element.text, element.tail = (part and _UNSTORABLE.sub(" ", part) for part in (element.text, element.tail))
    return page


def read_blocks(page: HtmlElement) -> list[Block]:
    """Return every block of the page, menus included. This modifies the page in place."""
    write_out_formulas(page)
    etree.strip_elements(page.body, *_NOT_TEXT, with_tail=False)
    _mark_footnotes(page.body)
    _drop_inline_clutter(page.body)
    _mark_rows(page.body)
    blocks = [block for block in _split(page.body) if block.text]
    _add_prefixes(blocks)
    return _join_displayed_formulas(blocks)


def is_hidden(element: HtmlElement) -> bool:
    style, classes = element.get("style", ""), element.get("class", "")
    return "hidden" in element.attrib or bool(_HIDDEN_STYLE.search(style) or _HIDDEN_CLASS.search(classes))


def _mark_footnotes(body: HtmlElement) -> None:
    """Write each footnote mark as [1], and find the note that it links to. Other raised numbers are exponents."""
    targets = {key: element for element in body.iter() for key in (element.get("name"), element.get("id")) if key}
    for link in body.xpath(".//a[contains(@href, '#')]"):
        text = link.text_content().strip()
        mark = _MARK.fullmatch(text)
        if link.xpath(f"ancestor::*[@{_KIND}]"):
            if mark or not any(map(str.isalnum, text)):  # the note's link back to its mark
                _set_text(link, "")
        elif mark and (text[0] == "[" or link.xpath("ancestor::sup or .//sup or contains(@class, 'note')")):
            _set_text(link, f"[{mark[1]}]")
            target = targets.get(link.get("href").partition("#")[2])
            note = None if target is None else next(e for e in (target, *target.iterancestors()) if e.tag in _BLOCKS)
            if note is not None and note.tag in ("aside", "div", "li", "p") and note not in link.iterancestors():
                note.set(_KIND, f"[^{mark[1].removeprefix('note ')}]: ")
    for element in list(body.iter("sup")):
        text = element.text_content().strip()
        if "[" in text or text.startswith(":"):  # Wikipedia puts the page after a mark, as in [1]:207
            _set_text(element, "".join(re.findall(r"\[[^\[\]]*\]", text)))
        elif text:
            previous = element.getprevious()
            before = (element.getparent().text if previous is None else previous.tail or previous.text) or ""
            _set_text(element, raised(text, before))


def _set_text(element: HtmlElement, text: str) -> None:
    del element[:]
    element.tag, element.text = "span", text


def _drop_inline_clutter(body: HtmlElement) -> None:
    """Drop hidden inline text, permalinks and pop-up cards of links. Hidden blocks stay: they may be the article."""
    for element in reversed(body.xpath(".//span | .//a | .//button")):
        if next(element.iterdescendants(*_BLOCKS), None) is not None:
            continue
        is_permalink = element.tag == "a" and element.text_content().strip() in ("¶", "#", "§", "🔗")
        is_card = len(element.findall("a")) >= 3 and not element.xpath("text()[normalize-space()]")
        if is_hidden(element) or is_permalink or (is_card and element.xpath("ancestor::p")):
            element.drop_tree()
    for quotation in body.iter("q"):
        quotation.text, quotation.tail = f"“{quotation.text or ''}", f"”{quotation.tail or ''}"


def _mark_rows(body: HtmlElement) -> None:
    for table in body.xpath(".//table[not(.//table or @role='presentation' or @role='none')][.//tr[*[2]]]"):
        rows = table.findall(".//tr")
        has_header = len(rows) > 1 and table.find(".//th") is not None
        if has_header or all(len(cell.text_content().split()) <= _LONGEST_CELL for cell in table.iter("td", "th")):
            for row in rows:
                row.set(_KIND, "")


def _split(body: HtmlElement) -> Iterator[Block]:
    around = [body]  # the open block-level elements
    whole = None  # the open heading, row, footnote or code, inside which nothing starts a new block
    block, parts = Block(body), list[str]()
    for event, element in etree.iterwalk(body, ("start", "end")):
        if element.tag in _BLOCKS and (whole is None or element is whole):
            yield _with_text(block, "".join(parts))
            is_whole = event == "start" and (element.tag in (*HEADINGS, "pre") or _KIND in element.attrib)
            whole = element if is_whole else None
            if event == "start":
                around.append(element)
            else:
                around.pop()
            block, parts = Block(around[-1]), []
        elif element.tag in ("td", "th") and event == "end":
            parts.append("\0")
        elif element.tag in _BLOCKS and event == "start":
            parts.append("\n")
        side = "text" if event == "start" else "tail"
        if text := getattr(element, side):
            parts.append(text)
            block.pieces.append((element, side))
    yield _with_text(block, "".join(parts))


def _with_text(block: Block, text: str) -> Block:
    """Set the block's text from the raw `text`, in which a NUL ends each table cell, and return the block."""
    if block.element.tag == "pre":
        block.text = text.replace("\0", " ").rstrip().lstrip("\r\n")
        return block
    cells = [" ".join(cell.replace("\xad", "").split()) for cell in text.split("\0")]
    is_row = block.element.tag == "tr" and len(cells) > 1 and any(cells)
    block.text = table_row(cells[:-1]) if is_row else " ".join(filter(None, cells))
    return block


def _join_displayed_formulas(blocks: list[Block]) -> list[Block]:
    """Join a formula on a line of its own to the sentence that leads up to it or continues after it."""
    joined: list[Block] = []
    after_formula = False
    for block in blocks:
        formulas = [element.text for element, side in block.pieces if (element.tag, side) == ("formula", "text")]
        is_formula = block.text.startswith((FORMULA, *formulas))
        goes_on = not block.prefix and (is_formula or (after_formula and block.text[0].islower()))
        if goes_on and joined and joined[-1].element.tag not in _NOT_PROSE and joined[-1].text[-1] not in ".!?":
            joined[-1].text += f" {block.text}"
            joined[-1].pieces += block.pieces
        else:
            joined.append(block)
        after_formula = is_formula
    return joined


def _add_prefixes(blocks: list[Block]) -> None:
    numbers: dict[HtmlElement, int] = {}  # the last item number used in each list
    opened: set[HtmlElement] = set()
    for block in blocks:
        element = block.element
        item = element if element.tag == "li" else next(element.iterancestors("li"), None)
        if element.tag in HEADINGS and can_be_heading(block.text):
            block.prefix = "#" * max(2, int(element.tag[1])) + " "
        elif _KIND in element.attrib:
            block.prefix = element.get(_KIND)
        elif item is not None and item not in opened:
            holder = item.getparent()
            start = holder.get("start", "")
            numbers[holder] = numbers.get(holder, int(start[:9]) - 1 if start.isdecimal() else 0) + 1
            block.prefix = f"{numbers[holder]}. " if holder.tag == "ol" else "• "
        opened.add(item)
