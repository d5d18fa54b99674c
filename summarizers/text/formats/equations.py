"""Write Word's equations (Office Math) as one line of text, where that is possible."""

import re

from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement as Element

from summarizers.text.formats.marks import FORMULA, SUPERSCRIPTS

_SUBSCRIPTS = str.maketrans("0123456789+-−()aeijkmnptx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₍₎ₐₑᵢⱼₖₘₙₚₜₓ")
_SEQUENCES = {"oMath", "e", "r", "num", "den", "fName", "sSup", "sSub", "sSubSup", "box", "ins"}
_TERM = re.compile(r"\d+|\w")


def equation_text(equation: Element) -> str:
    """Return the equation on one line, or the FORMULA placeholder if it has a sum, integral, matrix or the like."""
    text = _linear(equation)
    return FORMULA + "." * text.rstrip().endswith(".") if FORMULA in text else text.strip()


def _linear(element: Element) -> str:
    name = element.tag.rpartition("}")[2]
    if name == "t":
        return element.text or ""
    if name.endswith("Pr") or (element.tag.startswith(qn("w:")) and name not in _SEQUENCES):
        return ""  # formatting, a bookmark or a tracked deletion
    children = [child for child in element.iterchildren("*") if not child.tag.endswith("Pr")]
    parts = [_linear(child) for child in children]
    text = "".join(parts)
    if name in _SEQUENCES or (name == "eqArr" and len(parts) == 1) or (name == "deg" and not text):
        return text
    if name in ("sup", "sub"):
        script = SUPERSCRIPTS if name == "sup" else _SUBSCRIPTS
        return text.translate(script) if all(ord(character) in script for character in text) else FORMULA
    if name == "d":
        return (
            _bracket(element, "m:begChr", "(")
            + _bracket(element, "m:sepChr", "|").join(parts)
            + _bracket(element, "m:endChr", ")")
        )
    if name == "func":
        return " ".join(parts)
    if name == "f" and element.find(f"{qn('m:fPr')}/{qn('m:type')}[@{qn('m:val')}='noBar']") is None:
        return f"({'/'.join(map(_grouped, parts))})"
    if name == "rad":
        return "√" + _grouped(text)
    return FORMULA


def _bracket(delimiter: Element, name: str, default: str) -> str:
    found = delimiter.find(f"{qn('m:dPr')}/{qn(name)}")
    return default if found is None else found.get(qn("m:val"), "")


def _grouped(text: str) -> str:
    return text if _TERM.fullmatch(text) else f"({text})"
