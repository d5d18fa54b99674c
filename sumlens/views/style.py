"""Colours, shading and wording that the views share."""

import re
import zlib

from summarizers import Summary

# Okabe and Ito's colour-blind-safe palette, and Tol's. A variant is a darker or paler shade of its base.
_COLOURS = {
    "wordcover": "#0072b2",
    "lstm-seqlab": "#56b4e9",
    "lstm-pointer": "#009e73",
    "lstm-pointer-rl": "#6fcfae",
    "lstm-pointer-bert": "#7766cc",
    "lstm-pointer-bert-rl": "#b3a6f0",
    "transformer-seqlab": "#e69f00",
    "transformer-pointer": "#d55e00",
    "deepchannel": "#cc79a7",
    "deepchannel-nopenalty": "#a8446b",
    "summarunner": "#b07d4f",
    "refresh": "#2a9db0",
    "lead": "#8c8c8c",
    "lexrank": "#999933",
    "oracle": "#aa4499",
}
_SPARE_COLOURS = ("#44aa99", "#cc6677", "#6699cc", "#bb8855")
# Streamlit finds links, emoji, icons and arrows even in escaped text. An empty span at these points stops it.
_MARKUP_BREAKS = re.compile(r"(?<=[:@])(?=\S)|(?<=www)(?=\.)|(?<=[-<>~])(?=[-=>])", re.IGNORECASE)


def colour(model: str) -> str:
    return _COLOURS.get(model) or _SPARE_COLOURS[zlib.crc32(model.encode()) % len(_SPARE_COLOURS)]


def score_range(summary: Summary) -> tuple[float, float]:
    """Return the range of the shading: the lowest and highest score of the sentences that were not skipped."""
    read = [score for index, score in enumerate(summary.scores) if index not in summary.skipped]
    return min(read), max(read)


def literal(text: str) -> str:
    """Escape a user's text for the Streamlit elements that read Markdown. For st.html, use html.escape."""
    pieces = _MARKUP_BREAKS.split(" ".join(text.split()))
    return ":red[]".join(re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", piece) for piece in pieces)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
