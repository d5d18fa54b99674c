"""How the PDF, Word and HTML readers write superscripts, formulas, headings and table rows in plain text."""

import re
from collections.abc import Iterable

from summarizers.text.boilerplate import FORMULA_GAP

FORMULA = FORMULA_GAP
SUPERSCRIPTS = str.maketrans("0123456789+-−()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾ⁿⁱ")
_NUMBERS = re.compile(r"\d{1,3}(?:[,–-] ?\d{1,3})*")
_TAKES_A_NOTE = re.compile(r"""(?:[^\W\d_]{3}|[.,;:!?"”’%]|\w\w\))$""")
_EXPONENT = re.compile(r"[-−+]?\d+")
_LONGEST_HEADING, _LONGEST_WITH_FULL_STOP = 30, 15  # words


def raised(text: str, before: str) -> str:
    """Write a superscript as a footnote or citation mark after a word (wall[1]), or else as an exponent (10⁶, km²)."""
    if _NUMBERS.fullmatch(text) and _TAKES_A_NOTE.search(before[-3:]):
        return "".join(f"[{number}]" for number in re.findall(r"\d+", text))
    return text.translate(SUPERSCRIPTS) if _EXPONENT.fullmatch(text) else text


def can_be_heading(text: str) -> bool:
    """Whether text in a heading's style is one. People also give that style to a standfirst, for its look."""
    return len(text.split()) <= (_LONGEST_WITH_FULL_STOP if text.rstrip().endswith(".") else _LONGEST_HEADING)


def table_row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
