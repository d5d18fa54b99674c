"""Join printed lines into paragraphs, across columns and pages, and drop running heads and page numbers."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import groupby, pairwise
from statistics import median, median_high

from summarizers.text.formats.lines import WIDE_GAP, Line, is_wordy
from summarizers.text.formats.marks import FORMULA
from summarizers.text.layout import LIST_MARKER, is_finished

SMALL, LARGE = 0.93, 1.18  # times the body's size
SECTION_NUMBER = re.compile(r"(?:\d{1,2}|(?:[A-Z]|[IVX]{2,4})(?=\.))(?P<parts>(?:\.\d{1,2})*)\.? (?=\w)")
_CAPTION = re.compile(
    r"(?:Table|Figure|Fig\.|TABLE|FIGURE|Algorithm|Listing|Example(?= \d+-)) "
    r"[A-Z]?[\dIVX]+(?:[.-]\d+)*(?:[.:]? [A-Z]|:|\.?$)"
)
_LEADERS = re.compile(r"(?:\. ?){5}\s*\w{1,5}$")
# A page number, or what a browser prints: the date and time, or an address and "1/3".
_PAGE_LABEL = re.compile(
    r"\W*(?:page )?(?:#|[ivx]{1,5})(?: ?(?:of|/) ?#)?\W*|#/#/#, #:#.*|(?:https?|file|about):\S+ #/#"
)
_MARGIN_LINES = 3  # at the top of a page, and at its foot
_SHORTEST_FULL_LINE = 12  # ems
_LONGEST_CELL = 8  # words; a longer cell in the body's type is prose that was laid out in columns
_MOST_BETWEEN = 8  # the most paragraphs in another font size that can lie between a paragraph's halves


class Kind(Enum):
    TEXT = auto()
    TITLE = auto()
    HEADING = auto()
    CAPTION = auto()
    FOOTNOTE = auto()
    TABLE = auto()  # or the labels of a figure
    FORMULA = auto()
    CODE = auto()
    CONTENTS = auto()


@dataclass(frozen=True)
class Body:
    """The font size, spacing and style of a document's body text."""

    size: float
    leading: float  # ems from one baseline to the next
    is_bold: bool
    is_monospaced: bool

    @classmethod
    def of(cls, pages: Sequence[Sequence[Line]]) -> "Body":
        steps = [(above.baseline - below.baseline) / above.size for page in pages for above, below in pairwise(page)]
        lines = [line for page in pages for line in page]
        prose = [line for line in lines if is_wordy(line.text)] or lines
        sizes: Counter[float] = Counter()
        for line in prose:
            sizes[line.size] += len(line.text)
        return cls(
            size=sizes.most_common(1)[0][0],
            leading=median([step for step in steps if 0.8 < step < 3] or [1.2]),
            is_bold=2 * sum(line.is_bold for line in prose) > len(prose),
            is_monospaced=2 * sum(line.is_monospaced for line in prose) > len(prose),
        )

    def stands_out(self, line: Line) -> bool:
        return line.size > LARGE * self.size or (line.is_bold and not self.is_bold)


@dataclass(eq=False)
class Paragraph:
    lines: list[Line]
    kind: Kind = Kind.TEXT
    fills_last_line: bool = False

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def size(self) -> float:
        return median_high(line.size for line in self.lines[-5:])

    @property
    def is_prose(self) -> bool:
        return len(self.lines) > 1 or is_finished(self.lines[0].text)

    @property
    def is_cut(self) -> bool:
        last = self.lines[-1].text
        return last.endswith("-") or (self.fills_last_line and not is_finished(last))


def without_margins(pages: Sequence[Sequence[Line]], body: Body) -> list[list[Line]]:
    """Drop running heads and page numbers: lines set apart at a page's top or foot that are numbers or repeat."""

    def key(line: Line) -> tuple[str, int]:
        is_heading = line.size > LARGE * body.size and not line.text.isdecimal()  # Chapter 2 doesn't repeat Chapter 1
        return line.text if is_heading else re.sub(r"\d+", "#", line.text.lower()), round(line.baseline / 4)

    margins = [set(_margins(page, body)) for page in pages]
    counts = Counter(found for margin in margins for found in set(map(key, margin)))
    heads = {found for found, count in counts.items() if count > 1 or _PAGE_LABEL.fullmatch(found[0])}
    # A short chapter's running head is printed once, but at the height of the other chapters' heads.
    votes: Counter[int] = Counter()
    for found, count in counts.items():
        votes[found[1]] += count if found in heads else -count
    heads |= {found for found in counts if votes[found[1]] > 1}
    return [
        [line for line in page if key(line) not in heads or not (line in margin or counts[key(line)] > 2)]
        for page, margin in zip(pages, margins, strict=True)
    ]


def _margins(page: Sequence[Line], body: Body) -> list[Line]:
    ordered = sorted((line for line in page if not line.is_sideways), key=lambda line: line.baseline)
    found = []
    for inwards in (ordered, ordered[::-1]):
        edge = inwards[: _MARGIN_LINES + 1]
        gaps = [abs(a.baseline - b.baseline) > 1.25 * body.leading * min(a.size, b.size) for a, b in pairwise(edge)]
        found += edge[: max((index + 1 for index, gap in enumerate(gaps) if gap), default=1)]
    return [line for line in found if not line.note_mark]


def runs(page: Sequence[Line], body: Body) -> list[list[Line]]:
    """Group a page's lines into runs: lines of about one size, evenly spaced down one column."""
    found = [[line] for line in page[:1]]
    for above, below in pairwise(page):
        step = (above.baseline - below.baseline) / max(above.size, below.size)
        tolerance = 0.05 if below.note_mark else 0.15  # code is set smaller than its text, a footnote only slightly
        alike = abs(above.size - below.size) < tolerance * above.size
        if -0.5 < step < 1.25 * body.leading and alike:
            found[-1].append(below)
        else:
            found.append([below])
    return found


def paragraphs(run: list[Line], body: Body) -> Iterator[Paragraph]:
    """Cut a run into paragraphs of text, captions, tables, formulas, code and contents lines."""
    edge = max(line.right for line in run)
    kinds = _kinds(run, body)
    for kind, group in groupby(zip(kinds, run, strict=True), lambda pair: pair[0]):
        lines = [line for _, line in group]
        if kind is not Kind.TEXT:
            yield Paragraph(lines, kind)
            continue
        for paragraph in _join_wrapped_lines(lines, edge, body):
            if _CAPTION.match(paragraph.lines[0].text):
                paragraph.kind = Kind.CAPTION
            yield paragraph


def _kinds(run: list[Line], body: Body) -> list[Kind]:
    """Classify each line of a run, judging from the line and its neighbours."""
    in_cells = [has_cells(line, body) for line in run]
    is_code = not body.is_monospaced and all(line.is_monospaced for line in run) and not _reads_as_prose(run)
    kinds: list[Kind] = []
    for index, line in enumerate(run):
        above = run[index - 1]
        is_wrapped = kinds[-1:] == [Kind.TEXT] and line.left < above.left + line.size / 2
        is_header = line.is_bold and line.size < SMALL * body.size
        is_surely_a_row = line.widest_gap > WIDE_GAP or is_header or sum(in_cells[max(index - 1, 0) : index + 2]) > 1
        if _LEADERS.search(line.text[-30:]):
            kinds.append(Kind.CONTENTS)
        elif is_code:
            kinds.append(Kind.CODE)
        elif line.is_math and not is_wrapped and not _CAPTION.match(line.text):
            kinds.append(Kind.FORMULA)
        elif line.is_sideways or (in_cells[index] and is_surely_a_row):
            kinds.append(Kind.TABLE)
        else:
            kinds.append(Kind.TEXT)
    return kinds


def _reads_as_prose(run: list[Line]) -> bool:
    text = " ".join(line.text for line in run)
    return is_wordy(text) and is_finished(text)


def has_cells(line: Line, body: Body) -> bool:
    holds_prose = line.size > SMALL * body.size and any(len(cell.split()) >= _LONGEST_CELL for cell in line.cells)
    return len(line.cells) > 1 and not holds_prose and not _CAPTION.match(line.text)


def _join_wrapped_lines(lines: list[Line], edge: float, body: Body) -> Iterator[Paragraph]:
    def is_full(line: Line, next_word: int) -> bool:
        """Whether the line is full, so that a next word of `next_word` letters might not have fitted."""
        wide = line.width > _SHORTEST_FULL_LINE * line.size
        return wide and line.right + 0.6 * line.size * (next_word + 3) > edge

    found = lines[:1]
    for above, below in pairwise(lines):
        wrapped = is_full(above, len(below.text.split()[0]))
        if body.stands_out(above) and body.stands_out(below) and not is_finished(above.text.rstrip(":?")):
            wrapped = abs(above.size - below.size) < 0.5 and not SECTION_NUMBER.match(below.text)  # a long heading
        elif is_finished(above.text):
            wrapped &= below.left < above.left + above.size / 2 and not LIST_MARKER.match(below.text)
            wrapped &= not _CAPTION.match(below.text) and body.stands_out(below) <= body.stands_out(above)
        elif LIST_MARKER.match(below.text):
            wrapped &= not LIST_MARKER.match(found[0].text)
        else:
            wrapped &= not body.stands_out(above) and (is_wordy(above.text) or not _CAPTION.match(below.text))
            wrapped |= _runs_on(below) or above.text.endswith("-")
        if not wrapped or below.is_run_in:
            yield Paragraph(found)
            found = []
        found.append(below)
    yield Paragraph(found, fills_last_line=is_full(lines[-1], 10))


def _runs_on(line: Line) -> bool:
    """Whether the line continues a sentence: it opens in lower case, or inside a formula."""
    return line.text[0].islower() or line.text[0] in "√∑=≤≥" or FORMULA in line.text[:12]


def rejoin(parts: Iterable[Paragraph]) -> list[Paragraph]:
    """Join the halves of split paragraphs. Whatever stood between the halves is placed after the joined paragraph."""
    joined: list[Paragraph] = []
    texts: list[Paragraph] = []  # the text paragraphs since the last heading
    asides: list[Paragraph] = []  # footnotes and captions, which can be cut too
    for part in parts:
        opening = None
        if part.kind is Kind.FORMULA:
            part = _formula_mark(part, texts[-1] if texts else part)
            opening = texts[-1] if texts and not is_finished(texts[-1].lines[-1].text.rstrip(":")) else None
        elif part.kind is Kind.HEADING:
            texts = []
        elif part.kind is Kind.TEXT:
            opening = _first_half(texts, part) or _first_half(asides[-1:], part)
        if opening:
            opening.lines += part.lines
            opening.fills_last_line = part.fills_last_line
        else:
            joined.append(part)
            if part.kind is Kind.TEXT:
                texts.append(part)
            elif part.kind in (Kind.FOOTNOTE, Kind.CAPTION) and len(part.lines) > 1:
                asides.append(part)
        if part.kind is Kind.TEXT and asides and asides[-1].kind is Kind.CAPTION:
            asides.pop()
    return joined


def _formula_mark(formula: Paragraph, before: Paragraph) -> Paragraph:
    """Replace a displayed formula with the FORMULA placeholder, followed by a stop if the formula ends its sentence."""
    ends = any(re.search(r"(?<!\. )\.(?: \(\d+\w?\))?$", line.text) for line in formula.lines)
    return Paragraph([replace(before.lines[-1], cells=(FORMULA + "." * ends,))], fills_last_line=True)


def _first_half(earlier: list[Paragraph], paragraph: Paragraph) -> Paragraph | None:
    """Return the paragraph that this one continues after a column or page break, footnote, figure or formula."""
    first = paragraph.lines[0]
    runs_on = _runs_on(first)
    if LIST_MARKER.match(first.text) or not (runs_on or paragraph.is_prose):
        return None
    alike = [found for found in reversed(earlier[-_MOST_BETWEEN:]) if abs(found.size / paragraph.size - 1) < 0.04]
    if runs_on:  # strong enough evidence to skip over a running head in the body's font
        return next((found for found in sorted(alike[:3], key=lambda one: len(one.lines) == 1) if found.is_cut), None)
    for found in alike:
        last = found.lines[-1]
        lower = last.baseline < first.baseline
        if found.is_prose or (lower and last.width > 0.75 * first.width):  # or a first line, alone at a column's foot
            return found if lower and found.is_cut else None
    return None
