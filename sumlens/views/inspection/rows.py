"""Charts with a row for each sentence: their labels, and which rows of a long article they draw."""

from collections.abc import Sequence

import streamlit as st

MOST_LABELLED = 40
_LONGEST_TOOLTIP = 1500  # characters; only a text without spaces has a longer sentence


def clipped(text: str, most: int = _LONGEST_TOOLTIP) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def choose(indices: Sequence[int], key: str, overviews: dict[str, list[int]]) -> list[int]:
    """All of a short article's sentences. Of a long one's, the named overview or the part that the user chooses."""
    if len(indices) <= MOST_LABELLED:
        return list(indices)
    parts = (list(indices[start : start + MOST_LABELLED]) for start in range(0, len(indices), MOST_LABELLED))
    options = overviews | {f"{part[0] + 1:,} to {part[-1] + 1:,}": part for part in parts}
    return options[st.selectbox("Sentences shown", list(options), key=key, width=300)]
