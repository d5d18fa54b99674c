"""Quality against speed."""

from collections.abc import Sequence

import altair as alt
import pandas as pd
import streamlit as st

from sumlens.views.benchmarks.rankings import at_usual_length
from sumlens.views.measured import scores, tables
from sumlens.views.measured.axes import GREY, by_model, spread
from sumlens.views.measured.tables import distinct, listed, with_interval
from summarizers.evaluation.results import Results, Row
from summarizers.evaluation.rouge import METRIC_NAMES


def show(results: Results) -> None:
    costs, usual = results.tables["models"], at_usual_length(results.tables["scores"].rows)
    corpus = usual[0]["corpus"]
    quality = {row["model"]: row for row in usual if row["corpus"] == corpus}
    rows = [quality[row["model"]] | row for row in costs.rows]
    metric = scores.metric_picker()
    unbeaten = frontier(rows, metric)
    named = listed(f"{row['model']} ({row[metric]:.2f} in {row['ms']:.0f} ms)" for row in unbeaten)
    st.markdown(f"Up and to the left is better. On {corpus}, no model is both faster and better than {named}.")
    st.altair_chart(_chart(rows, unbeaten, metric))
    st.caption(
        f"{costs.method} It includes splitting the text, which is nearly all of Lead's time. "
        "Upright lines are 95% intervals, and the dashed one joins the unbeaten models."
    )
    tables.download(rows, "quality-and-speed")
    tables.provenance(results)


def frontier(rows: Sequence[Row], metric: str) -> list[Row]:
    """From the fastest on, each model that scores above all faster ones."""
    found: list[Row] = []
    for row in sorted(rows, key=lambda row: row["ms"]):
        if not found or row[metric] > found[-1][metric]:
            found.append(row)
    return found


def _chart(rows: Sequence[Row], unbeaten: Sequence[Row], metric: str) -> alt.LayerChart | alt.FacetChart:
    data = pd.DataFrame(
        {field: row[field] for field in ("model", "ms", "parameters", "training")}
        | {"score": row[metric], "low": row[f"{metric}_low"], "high": row[f"{metric}_high"]}
        | {"interval": with_interval(row, metric), "unbeaten": row in unbeaten}
        for row in rows
    )
    # Models of about one speed get their names in one column beside them, so that no name covers a point.
    ordered = data["ms"].sort_values()
    data["group"] = (ordered / ordered.shift() > 2.5).cumsum()
    groups, gap = data.groupby("group"), (data["high"].max() - data["low"].min()) / 22
    data["label_x"] = 1.25 * groups["ms"].transform("max")
    data["label_y"] = groups["score"].transform(lambda scores: spread(scores.tolist(), gap))
    scale = alt.Scale(type="log", domain=[0.85 * ordered.min(), 2.4 * ordered.max()], nice=False)
    ticks = [step * 10**power for power in range(-1, 5) for step in (1, 2, 5)]
    x = alt.X("ms:Q", title="Milliseconds an article (logarithmic)", scale=scale).axis(values=ticks, format="~g")
    y = alt.Y("score:Q", title=METRIC_NAMES[metric]).scale(zero=False)
    tooltip = [
        alt.Tooltip("model:N", title="Model"),
        alt.Tooltip("interval:N", title=METRIC_NAMES[metric]),
        alt.Tooltip("ms:Q", title="Milliseconds", format=".1f"),
        alt.Tooltip("parameters:Q", title="Trained parameters", format=","),
        alt.Tooltip("training:Q", title="Training articles", format=","),
    ]
    base = alt.Chart(data)
    marks = base.encode(by_model(distinct(rows, "model")), tooltip=tooltip)
    return alt.layer(
        base.transform_filter("datum.unbeaten").mark_line(color=GREY, strokeDash=[5, 4], opacity=0.6).encode(x, y),
        marks.mark_rule(opacity=0.55).encode(x, y, x2="label_x:Q", y2="label_y:Q"),
        marks.mark_rule(strokeWidth=2).encode(x, y="low:Q", y2="high:Q"),
        marks.mark_circle(size=130, opacity=1).encode(x, y),
        base.mark_text(align="left", dx=5, color=GREY, fontSize=13).encode(
            x="label_x:Q", y="label_y:Q", text="model:N"
        ),
    ).properties(height=500)
