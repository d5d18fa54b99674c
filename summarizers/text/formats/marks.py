"""How the PDF, Word and HTML readers write superscripts, formulas and table rows in plain text."""

import re
from collections.abc import Iterable

from summarizers.text.boilerplate import FORMULA_GAP

FORMULA = FORMULA_GAP
SUPERSCRIPTS = str.maketrans("0123456789+-−()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾ⁿⁱ")
_NUMBERS = re.compile(r"\d{1,3}(?:[,–-] ?\d{1,3})*")
_TAKES_A_NOTE = re.compile(r"""(?:[^\W\d_]{3}|[.,;:!?"”’%]|\w\w\))$""")
_EXPONENT = re.compile(r"[-−+]?\d+")


def raised(text: str, before: str) -> str:
    """Write a superscript as a footnote or citation mark after a word (wall[1]), or else as an exponent (10⁶, km²)."""
    if _NUMBERS.fullmatch(text) and _TAKES_A_NOTE.search(before[-3:]):
        return "".join(f"[{number}]" for number in re.findall(r"\d+", text))
    return text.translate(SUPERSCRIPTS) if _EXPONENT.fullmatch(text) else text


def table_row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
