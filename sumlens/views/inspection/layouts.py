"""Altair charts whose layout is built once, since Altair takes longer to build one than a model takes to run."""

from collections.abc import Callable, Sequence
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

Layers = alt.LayerChart | alt.FacetChart


def draw(layout: Callable[[Sequence[str]], Layers], names: Sequence[str], **tables: pd.DataFrame) -> None:
    """The layout depends on the names alone, and refers to each table by its keyword, as alt.NamedData."""
    st.vega_lite_chart(spec=_built(layout.__name__, names, layout) | {"datasets": tables}, width="stretch")


@st.cache_data(max_entries=64, show_spinner=False)
def _built(name: str, names: Sequence[str], _layout: Callable[[Sequence[str]], Layers]) -> dict[str, Any]:
    return _layout(names).to_dict(validate=False)
