"""How long each model's first pick is, its second, and so on."""

from collections.abc import Sequence

import altair as alt
import pandas as pd
import streamlit as st

from sumlens.views.measured import tables
from sumlens.views.measured.axes import HIGH, INTERVAL, LOW, by_model, estimate, tooltips
from sumlens.views.measured.tables import distinct
from summarizers.evaluation.results import Row


def show(rows: Sequence[Row]) -> None:
    """Chart each model's mean pick lengths. The rows must come from one corpus."""
    models = distinct(rows, "model")
    data = pd.DataFrame(
        {"Model": row["model"], "Pick": row["pick"], "Articles": row["articles"]}
        | estimate(row, "words", "Words", ".1f")
        for row in rows
    )
    base = alt.Chart(data).encode(
        alt.X("Pick:O", title="Pick, in the order taken").axis(labelAngle=0).scale(paddingInner=0.6, paddingOuter=0.2),
        alt.XOffset("Model:N").scale(domain=models),
        by_model(models, legend=True),
        tooltip=tooltips("Model", "Pick", INTERVAL, "Articles"),
    )
    words = alt.Y("Words:Q", title="Words in the sentence").scale(zero=False)
    intervals = base.mark_rule(opacity=0.5).encode(y=f"{LOW}:Q", y2=f"{HIGH}:Q")
    st.altair_chart(
        (base.mark_line(point=alt.OverlayMarkDef(size=60)).encode(words) + intervals).properties(height=380)
    )
    st.caption("Upright lines are 95% intervals. A falling curve is a model that starts long and fills up with short.")
    tables.download(rows, "lengths", chart=True)
