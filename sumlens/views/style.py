"""Colours, and the two safe ways to show a user's text."""

import html
import re
import zlib

# Okabe and Ito's colour-blind-safe palette, and two of Tol's.
_COLOURS = {
    "wordcover": "#0072b2",
    "lstm-seqlab": "#56b4e9",
    "lstm-pointer": "#009e73",
    "transformer-seqlab": "#e69f00",
    "transformer-pointer": "#d55e00",
    "deepchannel": "#cc79a7",
    "lead": "#8c8c8c",
    "lexrank": "#999933",
    "oracle": "#aa4499",
}
_SPARE_COLOURS = ("#44aa99", "#cc6677", "#7766cc", "#bb8855")


def colour(model: str) -> str:
    return _COLOURS.get(model) or _SPARE_COLOURS[zlib.crc32(model.encode()) % len(_SPARE_COLOURS)]


def escape(text: str) -> str:
    """For st.html."""
    return html.escape(text)


def literal(text: str) -> str:
    """For the Streamlit elements that read Markdown."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
