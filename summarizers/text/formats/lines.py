"""Group a PDF page's words into printed lines, with their superscripts, inline formulas, table cells and drop caps."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from summarizers.text.formats.hyphens import join_initial
from summarizers.text.formats.marks import FORMULA, raised

# Bold and math fonts are recognized by name, since PDFium's weights are guesses and few files set the flags.
_BOLD = re.compile(r"bold|black|heavy|demi|-medi(?!um)|-bd|cmbx|cmb10|sfbx|cmssbx|lin(?:libertine|biolinum)[ot]b", re.I)
_TEX_MATH = re.compile(r"cmmi|cmb?sy|cmex|ms[ab]m", re.I)
_MATH = re.compile(rf"{_TEX_MATH.pattern}|math|mtmi|mtsy|txmi|txsy", re.I)
_NOT_IN_TEX_MATH = re.compile(r"""[!"#$%&'()*+]""")  # in those fonts, these are codes of symbols with no Unicode value
_CONTROL = re.compile(r"[\x00-\x1f]")
_FORMULAS = re.compile(rf"{re.escape(FORMULA)}(?:[ ,]*{re.escape(FORMULA)})+")
_NOTE_MARK = re.compile(r"\d{1,3}|[*∗†‡§]{1,2}")
# The label that opens a list item, a numbered paragraph or a section.
_LABEL = re.compile(r"\W|[(\[]?(?:\d{1,3}(?:\.\d+)*|\w|[ivxIVX]+)[.)\]]?")
_INITIAL = re.compile(r"""["“‘]?[^\W\d_]""")
_LOWERCASE_WORD = re.compile(r"[^\W\d_A-Z]{2,}[-,.;:]?")
_PROSE_WORD = re.compile(r"(?!min|max|arg|log|exp|sup|inf)[^\W\d_]{3}")
_NUMBERED_EQUATION = re.compile(r"=.*\(\d+\)$")
_CELL_GAP, WIDE_GAP = 0.8, 2.5  # ems; justified text can have gaps of _CELL_GAP, but not of WIDE_GAP
_DROP_CAP = 1.8  # times the size of the text beside it
_MOST_DROP_CAPS = 12  # on a page


class Font(NamedTuple):
    name: str
    is_bold: bool
    is_math: bool

    @staticmethod
    def named(name: str) -> "Font":
        name = name.rpartition("+")[2]  # a subset's name opens with six random letters
        return Font(name, bool(_BOLD.search(name)), bool(_MATH.search(name)))


class Span(NamedTuple):
    """A word, or the part of a word that is in one font and size."""

    text: str
    space: str  # the white space before it
    left: float
    right: float
    baseline: float
    size: float
    font: Font
    direction: complex


@dataclass(frozen=True)
class Line:
    cells: tuple[str, ...]  # its text, cut at gaps that are wider than spaces
    widest_gap: float  # ems
    left: float
    right: float
    baseline: float  # up from the foot of the page
    size: float
    note_mark: str  # the superscript that opens the line, as in a footnote, or ""
    is_bold: bool
    is_monospaced: bool
    is_math: bool
    is_sideways: bool
    is_run_in: bool = False  # a heading whose paragraph starts on the same printed line

    @property
    def text(self) -> str:
        return " ".join(self.cells)

    @property
    def width(self) -> float:
        return self.right - self.left


def is_wordy(text: str) -> bool:
    """Whether text reads as a piece of prose, and not as labels, numbers or code."""
    words = text.split()
    return sum(bool(_LOWERCASE_WORD.fullmatch(word)) for word in words) >= max(3, 0.4 * len(words))


def assemble(spans: Sequence[Span]) -> list[Line]:
    """Group spans into lines. The spans must be in the order that the file stores them."""
    if not spans:
        return []
    groups, largest = [[spans[0]]], spans[0]
    for span in spans[1:]:
        if _continues(groups[-1], largest, span):
            groups[-1].append(span)
            largest = span if span.size > 1.1 * largest.size or largest.font.is_math > span.font.is_math else largest
        else:
            groups.append([largest := span])
    upright = Counter(span.direction for span in spans).most_common(1)[0][0]
    monospaced = _monospaced_fonts(spans)
    lines = []
    for group in filter(_is_legible, groups):
        if cut := _run_in_length(group):
            lines.append(replace(_line(group[:cut], upright, monospaced), is_run_in=True))
        lines.append(_line(group[cut:], upright, monospaced))
    return _with_drop_caps([line for line in lines if line.text])


def _monospaced_fonts(spans: Sequence[Span]) -> set[Font]:
    """Return the fonts in which several words all have the same width per letter, narrower than Chinese characters."""
    pitches: dict[Font, dict[str, float]] = {}
    for span in spans:
        if len(span.text) > 2 and span.text.isalpha():
            pitches.setdefault(span.font, {})[span.text] = (span.right - span.left) / span.size / len(span.text)
    return {
        font
        for font, words in pitches.items()
        if len(words) > 2 and max(words.values()) < min(1.02 * min(words.values()), 0.7)
    }


def _is_legible(line: list[Span]) -> bool:
    """Whether the line is readable. A font with no Unicode values gives control codes for most of its letters."""
    text = "".join(span.text for span in line if not span.font.is_math)
    return 3 * len(_CONTROL.findall(text)) <= len(text)


def _continues(line: list[Span], largest: Span, span: Span) -> bool:
    """Whether the span continues the line. PDFium's line breaks are right except around superscripts and subscripts."""
    last, em = line[-1], max(largest.size, span.size)
    if len(line) == 1 and _INITIAL.fullmatch(last.text) and last.size > _DROP_CAP * span.size and span.text[1:]:
        return False
    gap, rise = (span.left - last.right) / em, abs(span.baseline - largest.baseline) / em
    if "\n" in span.space:
        return -1.5 < gap < 1.5 and rise < 0.85
    return gap > -3 or rise < 0.5


def _run_in_length(line: list[Span]) -> int:
    """Return how many spans make a run-in heading (bold words with no stop, a wide gap, then a sentence), or 0."""
    cut = next((index for index, span in enumerate(line) if not span.font.is_bold), 0)
    last, first = line[cut - 1], line[cut]
    is_apart = cut and _CELL_GAP < (first.left - last.right) / first.size < WIDE_GAP
    opens_sentence = first.text[:1].isupper() and not first.text[1:].isupper()
    return cut if is_apart and opens_sentence and last.text[-1:].isalpha() and len(last.text) > 1 else 0


def _line(spans: list[Span], upright: complex, monospaced: set[Font]) -> Line:
    words = [span for span in spans if not span.font.is_math] or spans
    sizes: Counter[float] = Counter()
    for span in words:
        sizes[round(span.size, 1)] += len(span.text)
    plain = "".join(span.text for span in spans)
    size = max(sizes) if plain.isupper() else sizes.most_common(1)[0][0]  # small capitals count as their large ones
    size = max(size, 0.1)
    baseline = median(span.baseline for span in words if span.size > size - 0.1)
    has_mark = spans[1:] and _NOTE_MARK.fullmatch(spans[0].text) and _is_raised(spans[0], size, baseline)
    cells, widest_gap = _cells(spans, size, baseline)
    length = sum(sizes.values())
    has_math = any(span.font.is_math for span in spans) or _NUMBERED_EQUATION.search(plain[-200:])
    prose = [span for span in spans if not span.font.is_math and _PROSE_WORD.match(span.text)]
    return Line(
        cells=cells,
        widest_gap=widest_gap,
        left=min(span.left for span in spans),
        right=max(span.right for span in spans),
        baseline=baseline,
        size=size,
        note_mark=spans[0].text if has_mark else "",
        is_bold=sum(len(span.text) for span in words if span.font.is_bold) > 0.8 * length,
        is_monospaced=all(span.font in monospaced for span in words),
        is_math=bool(has_math) and len(prose) < 3 and sum(len(span.text) for span in prose) < 0.4 * len(plain),
        is_sideways=abs(spans[0].direction - upright) > 0.5,
    )


def _is_raised(span: Span, size: float, baseline: float) -> bool:
    return span.size < 0.9 * size and span.baseline > baseline + 0.15 * size


def _cells(spans: list[Span], size: float, baseline: float) -> tuple[tuple[str, ...], float]:
    """Return the line's text split at its wide gaps, and the width of the widest such gap in ems."""
    words = [[spans[0]]]
    for before, span in pairwise(spans):
        gap = (span.left - before.right) / size
        if gap > (0.15 if "\n" in span.space else _CELL_GAP) or span.space.strip("\r\n") or (span.space and gap < -1.5):
            words.append([])
        words[-1].append(span)
    texts = [_word(word, size, baseline) for word in words]
    gaps = [(right[0].left - left[-1].right) / size for left, right in pairwise(words)]
    is_prose = is_wordy(" ".join(texts))
    narrowest = max(_CELL_GAP, 3 * median(gaps)) if is_prose else _CELL_GAP  # justifying widens every space alike
    cells, widest = [texts[:1]], 0.0
    for index, gap in enumerate(gaps):
        is_label = index == 0 and _LABEL.fullmatch(texts[0])
        if gap > narrowest and not is_label and not texts[index].endswith(tuple(",:;." if is_prose else ",:;")):
            cells.append([])
            widest = max(widest, gap)
        cells[-1].append(texts[index + 1])
    joined = (_FORMULAS.sub(FORMULA, " ".join(filter(None, cell))) for cell in cells)
    return tuple(filter(None, joined)), widest


def _word(spans: list[Span], size: float, baseline: float) -> str:
    if any(map(_is_unreadable, spans)):
        return FORMULA + spans[-1].text[-1:] * spans[-1].text.endswith((".", ",", ";", ":"))
    text, has_math = "", any(span.font.is_math for span in spans)
    for is_raised, group in groupby(spans, lambda span: _is_raised(span, size, baseline)):
        part = "".join(span.text for span in group)
        text += raised(part, "" if has_math and not text.endswith((".", ",")) else text) if is_raised else part
    if len(text) < 3 and _CONTROL.search(text):  # a bullet or a dingbat with no Unicode value
        return "•"
    return _CONTROL.sub("", text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _is_unreadable(span: Span) -> bool:
    """Whether it is a mathematical symbol that would come out as some other character."""
    if not span.font.is_math:
        return False
    is_miscoded = _TEX_MATH.search(span.font.name) and _NOT_IN_TEX_MATH.search(span.text)
    return bool(is_miscoded or _CONTROL.search(span.text)) or "CMEX" in span.font.name


def _with_drop_caps(lines: list[Line]) -> list[Line]:
    """Put each large initial letter back at the start of the top line beside it, wherever the file stores it."""
    usual = median([line.size for line in lines] or [0])
    initials = [line for line in lines if line.size > _DROP_CAP * usual and _INITIAL.fullmatch(line.text)]
    for initial in initials[:_MOST_DROP_CAPS]:
        beside = [
            line
            for line in lines
            if initial.size > _DROP_CAP * line.size
            and abs(line.left - initial.right) < 1.5 * line.size
            and -0.7 * line.size < line.baseline - initial.baseline < 0.8 * initial.size
        ]
        if beside:
            top = max(beside, key=lambda line: line.baseline)
            moved = {line: replace(line, left=initial.left) for line in beside}
            moved[top] = replace(moved[top], cells=(join_initial(initial.text, top.text),))
            lines = [moved.get(line, line) for line in lines if line is not initial]
    return lines
