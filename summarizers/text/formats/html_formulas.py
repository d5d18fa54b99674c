"""A web page's formulas as text: MathML, TeX, what MathJax and KaTeX draw, and pictures with alt text."""

import re

from lxml.html import HtmlElement

from summarizers.text.formats.marks import FORMULA, SUPERSCRIPTS

_LONGEST = 60  # characters of a formula that is written out
_MOST_PARTS = 200  # MathML elements; a formula with more is not worth trying
_DRAWN = re.compile(r"(?<!\S)(katex|MathJax\w*|mwe-math-element|mathjax|math)(?!\S)")  # classes around a drawn formula
_PICTURE = re.compile(r"(?<![a-z])(latex|tex|math|equation|formula)(?![a-z])", re.IGNORECASE)
_TEX = re.compile(
    r"""  \\\( ((?:(?!\\\().)+?) \\\)
        | \\\[ ((?:(?!\\\[).)+?) \\\]
        | \$\$ (?=[^$]*[\\^_=]) ([^$]+) \$\$
        | (?<![\w$]) \$ (?=\S) ([^$]{1,200}) (?<=\S) \$ (?![\w$])  # with no space inside either sign, unlike two prices
        | (\\begin\{(\w+\*?)\} .{1,1000}? \\end\{\6\})""",
    re.DOTALL | re.VERBOSE,
)
_SYMBOLS = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "theta": "θ", "lambda": "λ", "mu": "μ",
    "pi": "π", "rho": "ρ", "sigma": "σ", "tau": "τ", "phi": "φ", "omega": "ω", "Delta": "Δ", "times": "×", "cdot": "·",
    "pm": "±", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "neq": "≠", "approx": "≈", "in": "∈",
    "to": "→", "infty": "∞", "%": "%", ",": " ", "displaystyle": "",
}  # fmt: skip
_SPACED = frozenset("=≠<>≤≥≈→∈+−×±")


def write_out_formulas(page: HtmlElement) -> None:
    """Replace each formula's element with a <formula> of text, and convert any raw TeX in the page's text too."""
    for piece in page.xpath("//body//text()[not(ancestor::pre or ancestor::code or parent::script or parent::style)]"):
        text = _TEX.sub(lambda match: _from_tex(match[match.lastindex or 0]), piece)
        setattr(piece.getparent(), "tail" if piece.is_tail else "text", text)
    for element in reversed(page.xpath("//math | //script[starts-with(@type, 'math/tex')] | //img[@alt]")):
        if element.tag == "math":
            text = _or_placeholder(_from_mathml(element)) if element.xpath("count(.//*)") < _MOST_PARTS else FORMULA
        elif element.tag == "script":
            text = _from_tex(element.text or "")
        elif _PICTURE.search(element.get("class", "")) or re.search(r"\\[a-z]{2}", element.get("alt")):
            text = _from_tex(element.get("alt"))
        else:
            continue
        element.clear(keep_tail=True)
        element.tag, element.text = "formula", text
    for drawing in page.xpath("//span[@class] | //div[starts-with(@class, 'MathJax')] | //mjx-container"):
        if drawing.tag == "mjx-container" or _DRAWN.search(drawing.get("class")):
            _replace_drawing(drawing)


def _replace_drawing(drawing: HtmlElement) -> None:
    """Replace a rendered formula's glyphs with its source, which is inside it or, in MathJax 2, just after it."""
    source = drawing.find(".//formula")
    if drawing.get("class", "").startswith("MathJax") and _precedes_source(drawing):
        text = ""
    elif source is not None:
        text = source.text
    elif drawing.tag == "mjx-container" or drawing.find(".//span") is not None:
        text = FORMULA
    else:
        return
    drawing.clear(keep_tail=True)
    drawing.tag, drawing.text = "formula", text


def _precedes_source(drawing: HtmlElement) -> bool:
    """Whether the formula's source follows. MathJax 2 writes a preview, the drawing and the source, back to back."""
    for _ in range(2):
        if (drawing.tail or "").strip() or (drawing := drawing.getnext()) is None:
            break
        if drawing.tag == "formula":
            return True
    return False


def _from_tex(source: str) -> str:
    text = re.sub(r"\\([A-Za-z]+|.)", lambda match: _SYMBOLS.get(match[1], FORMULA), source.strip("$ "))
    text = re.sub(r"\^(?:\{([-+]?\w+)\}|(\w))", lambda match: _exponent(match[1] or match[2]), text)
    text = re.sub(r"_\{(\w+)\}", r"_\1", text).strip()
    text = re.sub(r"^\{([^{}]*)\}$", r"\1", text)
    return FORMULA if "{" in text else _or_placeholder(text)


def _from_mathml(element: HtmlElement) -> str:
    """Write MathML on one line. Fractions, roots, matrices and the like become the FORMULA placeholder."""
    if element.tag in ("mi", "mn", "mo", "mtext"):
        text = re.sub("[\u2061-\u2064]", "", element.text_content()).strip()  # invisible operators
        is_word = element.tag != "mn" and len(text) > 1
        return f" {text} " if is_word or (text in _SPACED and element.getprevious() is not None) else text
    parts = [_from_mathml(child) for child in element]
    if element.tag in ("math", "mrow", "mstyle", "mpadded", "mspace"):
        return "".join(parts) if parts else element.text or ""
    if element.tag == "semantics":
        return "".join(parts[:1])  # the rest are annotations
    if element.tag in ("msup", "msub") and len(parts) == 2 and re.fullmatch(r"[-−]?\w+", parts[1]):
        return parts[0] + (_exponent(parts[1]) if element.tag == "msup" else f"_{parts[1]}")
    return FORMULA


def _exponent(text: str) -> str:
    return text.translate(SUPERSCRIPTS) if all(ord(character) in SUPERSCRIPTS for character in text) else f"^{text}"


def _or_placeholder(text: str) -> str:
    text = " ".join(text.split())
    return FORMULA if FORMULA in text or not 0 < len(text) <= _LONGEST else text
