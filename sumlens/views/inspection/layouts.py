"""How the inspection charts are laid out: the page's width, the rows that they draw, and a cache of their layouts."""

from collections.abc import Callable, Sequence
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

Layers = alt.LayerChart | alt.FacetChart
MOST_LABELLED = 40
_LONGEST_TOOLTIP = 1500  # characters; only a text without spaces has a longer sentence
_WIDTH_COMPONENT, _WIDTH = "gauge", "screen-width"
_DEFAULT_WIDTH = 1200  # pixels, assumed until the browser reports its width
_WIDTH_SCRIPT = """
export default function ({ data, parentElement, setStateValue }) {
  const observer = new ResizeObserver(([{ contentRect }]) => {
    const width = 25 * Math.floor(contentRect.width / 25); // A small change is not worth drawing again.
    if (width && width !== data.width) setStateValue("width", width);
  });
  observer.observe(parentElement.host);
  return () => observer.disconnect();
}
"""


def draw(layout: Callable[..., Layers], *settings: object, **tables: pd.DataFrame) -> None:
    """Draw a chart from a cached layout, since Altair takes longer to build one than a model takes to run.

    The layout depends on the settings alone, and refers to each table by its keyword, as alt.NamedData.

    The first table is the one that the chart's "Show data" button shows.
    """
    st.vega_lite_chart(spec=_built(layout.__name__, settings, layout) | {"datasets": tables}, width="stretch")


@st.cache_data(max_entries=64, show_spinner=False)
def _built(name: str, settings: tuple[object, ...], _layout: Callable[..., Layers]) -> dict[str, Any]:
    return _layout(*settings).to_dict(validate=False)


def clipped(text: str, most: int = _LONGEST_TOOLTIP) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def choose(indices: Sequence[int], key: str, overviews: dict[str, list[int]]) -> list[int]:
    """Return the sentences to draw: all of a short article, or the overview or part that the user selects."""
    if len(indices) <= MOST_LABELLED:
        return list(indices)
    parts = (list(indices[start : start + MOST_LABELLED]) for start in range(0, len(indices), MOST_LABELLED))
    options = overviews | {f"{part[0] + 1:,} to {part[-1] + 1:,}": part for part in parts}
    return options[st.selectbox("Sentences shown", list(options), key=key, width=300)]


def watch_width() -> None:
    """Runs the page again when its width changes. Call it before any chart that asks for the width."""
    st.session_state[_WIDTH] = st.session_state.get(_WIDTH_COMPONENT, {}).get("width") or width()
    st.components.v2.component(_WIDTH_COMPONENT, js=_WIDTH_SCRIPT)(key=_WIDTH_COMPONENT, data={"width": width()})


def width() -> int:
    """Return the page's width in pixels."""
    return st.session_state.get(_WIDTH, _DEFAULT_WIDTH)
