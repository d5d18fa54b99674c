"""Find a PDF's title, headings, footnotes and tables from fonts and positions, and write them as light Markdown."""

import re
from collections.abc import Sequence
from itertools import groupby

from summarizers.text.formats.hyphens import join_lines
from summarizers.text.formats.lines import Line, is_wordy
from summarizers.text.formats.marks import FORMULA, table_row
from summarizers.text.formats.reflow import (
    LARGE,
    SECTION_NUMBER,
    SMALL,
    Body,
    Kind,
    Paragraph,
    has_cells,
    paragraphs,
    rejoin,
    runs,
    without_margins,
)
from summarizers.text.layout import LIST_MARKER, is_finished

_NAMED_SECTION = re.compile(
    r"abstract|introduction|references|bibliography|acknowledge?ments?|(?:table of )?contents|(?:appendix|chapter)\b.*",
    re.IGNORECASE,
)
_NUMBERED_NOTE = re.compile(r"(\d{1,3})\.? (?=\D)")
_FORMULAS = re.compile(rf"(?:{re.escape(FORMULA)}\.? )+(?={re.escape(FORMULA)})")
_LONGEST_TITLE, _LONGEST_HEADING = 40, 20  # words
_LONGEST_ASIDE = 3  # lines of small type, in a table's cell or in a note with no mark


def to_markdown(pages: Sequence[Sequence[Line]]) -> str:
    """Write the pages as Markdown. Each page's lines must be in reading order."""
    if not any(pages):
        return ""
    body = Body.of(pages)
    parts = [_page_paragraphs(page, body) for page in without_margins(pages, body) if page]
    if not parts:
        return ""
    _mark_title(parts, body)
    for page in parts:
        _confirm_headings(page, body)
        _mark_tables(page, body)
    found = rejoin(paragraph for page in parts for paragraph in page)
    return _write_markdown(sorted(found, key=lambda paragraph: paragraph.kind is not Kind.TITLE))


def _page_paragraphs(page: Sequence[Line], body: Body) -> list[Paragraph]:
    """Return a page's paragraphs, with the footnotes last wherever the file stores them."""
    found: list[Paragraph] = []
    notes: list[Paragraph] = []
    # foot[column]: the lowest baseline of body text in each one-em column. Smaller text below it may be a footnote.
    foot: dict[int, float] = {}
    for line in page:
        if line.size > SMALL * body.size and not line.is_sideways and (is_wordy(line.text) or line.is_bold):
            for column in _columns(line, body):
                foot[column] = min(foot.get(column, line.baseline), line.baseline)
    cited = {number for line in page for number in re.findall(r"(?<=\S)\[(\d+)\]", line.text)}
    for run in runs(page, body):
        parts = list(paragraphs(run, body))
        above = [foot[column] for column in _columns(run[0], body) if column in foot]
        is_low = bool(above) and run[0].baseline < min(above)
        # A reference list is small and low too, but it follows its heading or more type of its own size.
        goes_on = bool(found) and (found[-1].kind is Kind.HEADING or abs(found[-1].size - run[0].size) < 0.2)
        if _is_footnote(run, parts, is_low and not goes_on, cited, body):
            notes += _footnotes(run)
            continue
        for part in parts:
            if part.kind is Kind.TEXT and _may_be_heading(part, len(parts) == 1, body):
                part.kind = Kind.HEADING
        found += parts
    return found + notes


def _columns(line: Line, body: Body) -> range:
    first = int(line.left / body.size)
    return range(first, first + min(int(line.width / body.size), 100) + 1)


def _is_footnote(run: list[Line], parts: list[Paragraph], is_low: bool, cited: set[str], body: Body) -> bool:
    is_small = run[0].size < SMALL * body.size
    if run[0].note_mark and parts[0].kind is not Kind.FORMULA:
        return is_small or run[0].note_mark in cited  # verses and clauses open with raised numbers too
    if not (is_small and is_low) or parts[0].kind is not Kind.TEXT:
        return False
    if any(line.note_mark for line in run) or _NUMBERED_NOTE.match(run[0].text):
        return True
    return len(run) <= _LONGEST_ASIDE and run[0].width > 12 * run[0].size


def _footnotes(run: list[Line]) -> list[Paragraph]:
    notes: list[Paragraph] = []
    for line in run:
        if not notes or line.note_mark or (_NUMBERED_NOTE.match(line.text) and is_finished(notes[-1].lines[-1].text)):
            notes.append(Paragraph([], Kind.FOOTNOTE))
        notes[-1].lines.append(line)
    notes[-1].fills_last_line = len(run) > 1 and run[-1].right > max(line.right for line in run) - 3 * run[-1].size
    return notes


def _may_be_heading(paragraph: Paragraph, stands_alone: bool, body: Body) -> bool:
    text = paragraph.text
    if len(text.split()) > _LONGEST_TITLE or sum(map(str.isalpha, text)) < 3 or text[0] in "•–-":
        return False
    if _NAMED_SECTION.fullmatch(text) and len(text.split()) < 3 and text[0].isupper() and not is_finished(text):
        return True
    number = SECTION_NUMBER.match(text)
    if all(map(body.stands_out, paragraph.lines)):
        is_sentence = text.endswith((".", ",", ";")) and not number  # a warning in bold, or a standfirst
        return not is_sentence and paragraph.size > SMALL * body.size
    is_set_apart = stands_alone and len(paragraph.lines) < 3 and paragraph.size > SMALL * body.size
    return is_set_apart and not is_finished(text) and bool(number and (number["parts"] or text.isupper()))


def _mark_title(pages: list[list[Paragraph]], body: Body) -> None:
    """Mark the first page's largest heading as the title, and what lies between it and the abstract as plain text."""
    page = pages[0]
    title = max((part for part in page if part.kind is Kind.HEADING), key=lambda part: part.size, default=None)
    if title is None or _NAMED_SECTION.fullmatch(title.text):
        return
    start = page.index(title)
    peers = [part for other in pages for part in other if part.kind is Kind.HEADING and part.size > title.size - 0.5]
    is_a_section = len(peers) > 1 and SECTION_NUMBER.match(title.text)
    follows_text = any(part.kind is Kind.TEXT and _is_sentence(part, body) for part in page[:start])
    if is_a_section or (follows_text and (len(peers) > 1 or title.size < LARGE * body.size)):
        return
    end = next((index for index, part in enumerate(page) if part.text.lower().startswith("abstract")), start)
    for part in page[start if follows_text else 0 : end]:
        if part.kind in (Kind.HEADING, Kind.TABLE, Kind.CODE, Kind.FORMULA):
            part.kind = Kind.TEXT
    title.kind = Kind.TITLE


def _is_sentence(paragraph: Paragraph, body: Body) -> bool:
    """Whether it is running text, and not a label, a name or a table's cell."""
    text = paragraph.text
    is_wrapped = len(paragraph.lines) > 1 or (paragraph.fills_last_line and paragraph.size > SMALL * body.size)
    is_uncased = text.lower() == text.upper() and text[0].isalpha()  # as Chinese is
    return is_finished(text) or (
        is_wrapped and not body.stands_out(paragraph.lines[0]) and (is_wordy(text) or is_uncased)
    )


def _confirm_headings(page: list[Paragraph], body: Body) -> None:
    """Demote false headings, such as bold names and labels, to text.

    A real heading has a number, a usual name, or text or a smaller heading under it.
    """
    below = None
    for part in reversed(page):
        if part.kind is Kind.HEADING and not _opens_section(part, below, body):
            part.kind = Kind.TEXT
        if part.kind is not Kind.FOOTNOTE:
            below = part


def _opens_section(heading: Paragraph, below: Paragraph | None, body: Body) -> bool:
    if len(heading.text.split()) > _LONGEST_HEADING:
        return False
    if SECTION_NUMBER.match(heading.text) or _NAMED_SECTION.fullmatch(heading.text):
        return True
    if below is None or below.kind is Kind.TITLE:
        return False
    if below.kind is Kind.HEADING:
        return below.size < heading.size - 0.5
    if below.kind is Kind.TEXT and (_is_sentence(below, body) or LIST_MARKER.match(below.text)):
        return True
    is_plain = below.size > SMALL * body.size and not body.stands_out(below.lines[0])
    is_indented = below.lines[0].left > heading.lines[0].left + body.size  # as in a list whose bullets are graphics
    return is_plain and (is_indented or heading.size > LARGE * body.size)


def _mark_tables(page: list[Paragraph], body: Body) -> None:
    """Mark text fragments as part of a table or figure if they are tiny, lie among rows or are next to a caption."""

    def is_row(part: Paragraph) -> bool:
        return len(part.lines) == 1 and has_cells(part.lines[0], body)

    def is_fragment(part: Paragraph) -> bool:
        if part.kind is not Kind.TEXT:
            return part.kind in (Kind.TABLE, Kind.CAPTION, Kind.FORMULA)
        if is_row(part) or (part.size < SMALL * body.size and len(part.lines) <= _LONGEST_ASIDE):
            return True
        return not _is_sentence(part, body) and not LIST_MARKER.match(part.text)

    for are_fragments, group in groupby(page, is_fragment):
        parts = list(group)
        kinds = {part.kind for part in parts}
        is_table = (
            kinds & {Kind.TABLE, Kind.CAPTION} or sum(is_row(part) for part in parts if part.kind is Kind.TEXT) > 1
        )
        for part in parts if are_fragments else []:
            if part.kind is Kind.CAPTION:
                continue
            if is_table:
                part.kind = Kind.TABLE
            elif Kind.FORMULA in kinds and not any(len(word) > 3 and word.isalpha() for word in part.text.split()):
                part.kind = Kind.FORMULA
            elif part.kind is Kind.TEXT and part.size < 0.7 * body.size and not _is_sentence(part, body):
                part.kind = Kind.TABLE


def _levels(headings: list[Paragraph]) -> dict[Paragraph, int]:
    """Return each heading's level: 1 for a section, 2 for a subsection, and so on."""
    levels = {}
    above: list[Paragraph] = []
    for heading in headings:
        while above and not _is_under(heading, above[-1]):
            above.pop()
        above.append(heading)
        levels[heading] = len(above)
    return levels


def _is_under(heading: Paragraph, other: Paragraph) -> bool:
    """Whether `heading` ranks below `other`: by number if both have one, else by size. Run-in headings rank lowest."""
    if heading.lines[0].is_run_in or other.lines[0].is_run_in:
        return not other.lines[0].is_run_in
    number, others = SECTION_NUMBER.match(heading.text), SECTION_NUMBER.match(other.text)
    if number and others:
        return number["parts"].count(".") > others["parts"].count(".")
    return heading.size < other.size - 0.5 and not _NAMED_SECTION.fullmatch(heading.text)


def _write_markdown(found: list[Paragraph]) -> str:
    levels = _levels([paragraph for paragraph in found if paragraph.kind is Kind.HEADING])
    texts = join_lines([[line.text for line in paragraph.lines] for paragraph in found])
    blocks = []
    for kind, group in groupby(zip(found, texts, strict=True), lambda pair: pair[0].kind):
        pairs = list(group)
        lines = [line for paragraph, _ in pairs for line in paragraph.lines]
        if kind is Kind.TABLE:
            blocks.append("\n".join(table_row(line.cells) for line in lines))
        elif kind is Kind.CODE:
            blocks.append("\n".join(["```", *(line.text for line in lines), "```"]))
        elif kind is Kind.CONTENTS:
            blocks += [line.text for line in lines]
        elif kind is Kind.FOOTNOTE:
            blocks += [_footnote(paragraph.lines[0].note_mark, text) for paragraph, text in pairs]
        elif kind in (Kind.TITLE, Kind.HEADING):
            blocks += [f"{'#' * min(1 + levels.get(paragraph, 0), 6)} {text}" for paragraph, text in pairs]
        else:
            blocks += [_FORMULAS.sub("", text) for _, text in pairs]
    return "\n\n".join(blocks)


def _footnote(mark: str, text: str) -> str:
    """Write a footnote in Markdown. A footnote without a number gets the number 0."""
    text = text[len(mark) :].lstrip()
    if not mark and (number := _NUMBERED_NOTE.match(text)):
        mark, text = number[1], text[number.end() :]
    return f"[^{mark if mark.isdecimal() else 0}]: {text}"
