"""Printed lines back to paragraphs, across columns and pages, and without running heads and page numbers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median, median_high

from summarizers.text.formats.hyphens import join_lines
from summarizers.text.layout import LIST_MARKER, is_finished

_PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:#|[ivx]{1,5})(?: ?(?:of|/) ?#)?\W*")
_MARGIN_LINES = 3  # at the top of a page, and at its foot
_SHORTEST_FULL_LINE = 12  # ems
_MOST_BETWEEN = 8  # footnotes and captions that can part a paragraph's halves


@dataclass(frozen=True)
class Line:
    text: str
    left: float
    right: float
    baseline: float  # up from the foot of the page
    size: float

    @property
    def width(self) -> float:
        return self.right - self.left


@dataclass
class _Paragraph:
    lines: list[Line]
    fills_last_line: bool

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


def reflow(pages: Sequence[Sequence[Line]]) -> str:
    """Lines are in reading order. Paragraphs come back with a blank line between them."""
    steps = [(above.baseline - below.baseline) / above.size for page in pages for above, below in pairwise(page)]
    leading = median([step for step in steps if 0.8 < step < 3] or [1.2])
    paragraphs: list[_Paragraph] = []
    for page in _without_margins(pages, leading):
        for run in _runs(page, leading):
            for index, paragraph in enumerate(_paragraphs(run)):
                if index == 0 and (opening := _first_half(paragraphs, paragraph)):
                    opening.lines += paragraph.lines
                    opening.fills_last_line = paragraph.fills_last_line
                else:
                    paragraphs.append(paragraph)
    return "\n\n".join(join_lines([[line.text for line in paragraph.lines] for paragraph in paragraphs]))


def _without_margins(pages: Sequence[Sequence[Line]], leading: float) -> list[list[Line]]:
    """Drop what stands apart at a page's top or foot, if it is a number or if another page has it there too."""

    def key(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "#", line.text.lower()), round(line.baseline / 4)

    margins = [_margins(page, leading) for page in pages]
    counts = Counter(found for margin in margins for found in set(map(key, margin)))
    dropped = [
        {line for line in margin if counts[key(line)] > 1 or _PAGE_NUMBER.fullmatch(key(line)[0])} for margin in margins
    ]
    return [[line for line in page if line not in gone] for page, gone in zip(pages, dropped, strict=True)]


def _margins(page: Sequence[Line], leading: float) -> list[Line]:
    ordered = sorted(page, key=lambda line: line.baseline)
    found = []
    for inwards in (ordered, ordered[::-1]):
        edge = inwards[: _MARGIN_LINES + 1]
        gaps = [abs(a.baseline - b.baseline) > 1.25 * leading * min(a.size, b.size) for a, b in pairwise(edge)]
        found += edge[: max((index + 1 for index, gap in enumerate(gaps) if gap), default=1)]
    return found


def _runs(page: Sequence[Line], leading: float) -> list[list[Line]]:
    """Lines of about one size, evenly spaced down one column."""
    runs = [[line] for line in page[:1]]
    for above, below in pairwise(page):
        step = (above.baseline - below.baseline) / max(above.size, below.size)
        if -0.5 < step < 1.25 * leading and abs(above.size - below.size) < 0.15 * above.size:  # code is set smaller
            runs[-1].append(below)
        else:
            runs.append([below])
    return runs


def _paragraphs(run: list[Line]) -> Iterator[_Paragraph]:
    edge = max(line.right for line in run)

    def is_full(line: Line, next_word: int) -> bool:
        """Whether a word of that many letters might not have fitted."""
        wide = line.width > _SHORTEST_FULL_LINE * line.size
        return wide and line.right + 0.6 * line.size * (next_word + 3) > edge

    lines = run[:1]
    for above, below in pairwise(run):
        wrapped = is_full(above, len(below.text.split()[0]))
        if is_finished(above.text):
            wrapped &= below.left < above.left + above.size / 2 and not LIST_MARKER.match(below.text)
        elif LIST_MARKER.match(below.text):
            wrapped &= not LIST_MARKER.match(lines[0].text)
        else:
            wrapped |= below.text[0].islower() or above.text.endswith("-")
        if not wrapped:
            yield _Paragraph(lines, False)
            lines = []
        lines.append(below)
    yield _Paragraph(lines, is_full(run[-1], 10))


def _first_half(earlier: list[_Paragraph], paragraph: _Paragraph) -> _Paragraph | None:
    """The paragraph that this one finishes, after a new column or page, a footnote or a figure."""
    first = paragraph.lines[0]
    runs_on = first.text[0].islower()
    if LIST_MARKER.match(first.text) or not (runs_on or paragraph.is_prose):
        return None
    alike = [found for found in reversed(earlier[-_MOST_BETWEEN:]) if abs(found.size / paragraph.size - 1) < 0.04]
    if runs_on:  # sure enough to pass over a caption or a running head in the body's own type
        return next((found for found in sorted(alike[:3], key=lambda one: len(one.lines) == 1) if found.is_cut), None)
    for found in alike:
        last = found.lines[-1]
        lower = last.baseline < first.baseline
        if found.is_prose or (lower and last.width > 0.75 * first.width):  # or a first line, alone at a column's foot
            return found if lower and found.is_cut else None
    return None
