"""Altair charts whose layout is built once, since Altair takes longer to build one than a model takes to run."""

from collections.abc import Callable
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

Layers = alt.LayerChart | alt.FacetChart


def draw(layout: Callable[..., Layers], *settings: object, **tables: pd.DataFrame) -> None:
    """The layout depends on the settings alone, and refers to each table by its keyword, as alt.NamedData.

    The first table is the one that the chart's "Show data" button shows.
    """
    st.vega_lite_chart(spec=_built(layout.__name__, settings, layout) | {"datasets": tables}, width="stretch")


@st.cache_data(max_entries=64, show_spinner=False)
def _built(name: str, settings: tuple[object, ...], _layout: Callable[..., Layers]) -> dict[str, Any]:
    return _layout(*settings).to_dict(validate=False)
