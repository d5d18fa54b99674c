"""Where a model's picks lie against the oracle's, in a panel for each corpus or for each model."""

from collections.abc import Sequence
from functools import lru_cache
from html import escape
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st

from sumlens.views.measured import tables
from sumlens.views.measured.axes import GREY
from sumlens.views.measured.tables import distinct, with_interval
from sumlens.views.style import colour
from summarizers.evaluation.position import BINS, EVEN
from summarizers.evaluation.results import Row

POS_BIAS = f"PosBias runs from 0 to {EVEN:.2f}, and higher means more evenly spread."
_PICKS = {"All picks": "shares", "First pick": "first_shares"}
_HEADROOM = 1.3  # above the oracle's tallest bar


def panels(rows: Sequence[Row], unit: str, key: str) -> None:
    """`unit` is what the page calls the rows' corpora."""
    found = {(row["corpus"], row["model"]): row for row in rows}
    corpora, models = distinct(rows, "corpus"), [model for model in distinct(rows, "model") if model != "oracle"]
    with st.container(horizontal=True, gap="medium"):
        each = "Model"
        if len(corpora) > 1:
            each = st.segmented_control("A panel for each", [unit, each], default=unit, required=True, key=f"{key}-by")
        if each == unit:
            model = st.selectbox("Model", models, key=f"{key}-model", width=260)
            by_bias = sorted(corpora, key=lambda corpus: found[corpus, "oracle"]["pos_bias"])
            shown = [(corpus, found[corpus, "oracle"], found[corpus, model]) for corpus in by_bias]
        else:
            corpus = st.selectbox(unit, corpora, key=f"{key}-corpus", width=260)
            shown = [(model, found[corpus, "oracle"], found[corpus, model]) for model in models]
        picks = st.segmented_control("Count", list(_PICKS), default="All picks", required=True, key=f"{key}-picks")

    field = _PICKS[picks]
    top = round(_HEADROOM * max(max(oracle[field]) for _, oracle, _ in shown), 2)
    line = (model, colour(model)) if each == unit else ("each model", "currentColor")
    st.html(
        f'<div class="sl-key"><span><i style="--model: {GREY}70; height: 0.9em"></i>the oracle: the sentences that '
        f'best match a person’s summary</span><span><i style="--model: {line[1]}; height: 3px"></i>'
        f"{escape(line[0])}</span></div>"
    )
    with st.container(horizontal=True, gap="medium"):
        for title, oracle, own in shown:
            with st.container(width=274, gap=None):
                bias = with_interval(oracle if each == unit else own, "pos_bias")
                st.html(f'<div class="sl-panel"><b>{escape(title)}</b><small>PosBias {bias}</small></div>')
                st.vega_lite_chart(_parts(oracle, own, field), _panel(top, colour(own["model"])))
    whose = "the oracle's" if each == unit else "that model's"
    st.caption(
        f"Each article is cut into {BINS} equal parts, and a sentence is shared among the parts that it spans. "
        f"A line is cut off at the top of its panel; hover for its value. {POS_BIAS} Here it is the entropy of "
        f"{whose} first pick, the one taken first, with its 95% interval."
    )
    tables.download(rows, "positions")


def _parts(oracle: Row, own: Row, field: str) -> pd.DataFrame:
    edges = np.linspace(0, 1, BINS + 1)
    where = {"part": np.arange(1, BINS + 1), "start": edges[:-1], "end": edges[1:], "middle": edges[:-1] + 0.5 / BINS}
    return pd.DataFrame(
        where | {"corpus": own["corpus"], "model": own["model"]} | {"oracle": oracle[field], "own": own[field]}
    )


@lru_cache(maxsize=64)  # Altair takes far longer to make a chart's description than Streamlit to fill it with data
def _panel(top: float, line_colour: str) -> dict[str, Any]:
    places = "datum.value == 0 ? 'start' : datum.value == 1 ? 'end' : 'middle'"
    x_axis = alt.Axis(values=[0, 0.5, 1], labelExpr=places, labelFlush=True, grid=False)
    x = alt.X("start:Q", title=None, axis=x_axis).scale(domain=[0, 1])
    y = alt.Y("oracle:Q", title=None).scale(domain=[0, top], nice=False).axis(format=".0%", tickCount=3)
    tooltip = [
        alt.Tooltip("corpus:N", title="In"),
        alt.Tooltip("part:Q", title=f"Part, of {BINS}"),
        alt.Tooltip("oracle:Q", title="The oracle's picks", format=".1%"),
        alt.Tooltip("model:N", title="Model"),
        alt.Tooltip("own:Q", title="Its picks", format=".1%"),
    ]
    base = alt.Chart()
    chart = alt.layer(
        base.mark_rect(color=GREY, opacity=0.45, x2Offset=-1).encode(x, y, x2="end:Q", y2=alt.datum(0)),
        base.mark_line(color=line_colour, strokeWidth=2.2, clip=True).encode(x="middle:Q", y="own:Q"),
        base.mark_rect(opacity=0).encode(x, x2="end:Q", tooltip=tooltip),
        data=alt.NamedData("parts"),
    )
    spec = chart.properties(height=165).to_dict()
    return {part: spec[part] for part in ("layer", "height")}
