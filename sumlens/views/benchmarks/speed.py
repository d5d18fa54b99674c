"""Quality against speed."""

from collections.abc import Sequence
from dataclasses import replace

import altair as alt
import pandas as pd
import streamlit as st

from sumlens.views.benchmarks.rankings import at_usual_length
from sumlens.views.measured import scores, tables
from sumlens.views.measured.axes import (
    GREY,
    HIGH,
    INK,
    INTERVAL,
    LOW,
    Layers,
    by_model,
    draw_wide,
    estimate,
    spread,
    tooltips,
)
from sumlens.views.measured.tables import distinct, listed
from summarizers.evaluation.metrics.rouge import ROUGE_NAMES
from summarizers.evaluation.results import Results, Row


def show(results: Results) -> None:
    costs, usual = results.tables["models"], at_usual_length(results.tables["scores"].rows)
    corpus = usual[0]["corpus"]
    quality = {row["model"]: row for row in usual if row["corpus"] == corpus}
    rows = [quality[row["model"]] | row for row in costs.rows]
    metric = scores.metric_picker()
    tables.say_if_outdated(results)
    unbeaten = frontier(rows, metric)
    named = listed(f"{row['model']} ({row[metric]:.2f} in {row['ms']:.0f} ms)" for row in unbeaten)
    st.markdown(f"Up and to the left is better. On {corpus}, no model is both faster and better than {named}.")
    draw_wide(_chart(rows, unbeaten, metric))
    st.caption(
        f"{costs.method} It includes splitting the text, which is nearly all of Lead's time. "
        "Upright lines are 95% intervals, and the dashed one joins the unbeaten models."
    )
    columns = {"model": costs.columns["model"], metric: results.tables["scores"].columns[metric]} | costs.columns
    tables.show(replace(costs, columns=columns, rows=rows), "quality-and-speed", chart=True)
    tables.provenance(results)


def frontier(rows: Sequence[Row], metric: str) -> list[Row]:
    """Return the Pareto frontier, fastest first: the models that score above every faster one."""
    found: list[Row] = []
    for row in sorted(rows, key=lambda row: row["ms"]):
        if not found or row[metric] > found[-1][metric]:
            found.append(row)
    return found


def _chart(rows: Sequence[Row], unbeaten: Sequence[Row], metric: str) -> Layers:
    title = ROUGE_NAMES[metric]
    data = pd.DataFrame(
        {"Model": row["model"], "Milliseconds": row["ms"]}
        | estimate(row, metric, title)
        | {"Unbeaten": row in unbeaten}
        for row in rows
    )
    # Models of about one speed get their names in one column beside them, so that no name covers a point.
    ordered = data["Milliseconds"].sort_values()
    groups, gap = data.groupby((ordered / ordered.shift() > 2.5).cumsum()), (data[HIGH].max() - data[LOW].min()) / 22
    places = data.assign(
        label_x=1.25 * groups["Milliseconds"].transform("max"),
        label_y=groups[title].transform(lambda scores: spread(scores.tolist(), gap)),
    )
    scale = alt.Scale(type="log", domain=[0.85 * ordered.min(), 5 * ordered.max()], nice=False)
    ticks = [step * 10**power for power in range(-1, 5) for step in (1, 2, 5)]
    x = alt.X("Milliseconds:Q", title="Milliseconds an article (logarithmic)", scale=scale)
    x, y = x.axis(values=ticks, format="~g"), alt.Y(f"{title}:Q", title=title).scale(zero=False)
    colours, labels = by_model(distinct(rows, "model")), alt.Chart(places)
    marks = alt.Chart().encode(x, colours, tooltip=tooltips("Model", INTERVAL, "Milliseconds"))
    best = alt.Chart().transform_filter("datum.Unbeaten")
    return alt.layer(
        best.mark_line(color=GREY, strokeDash=[5, 4], opacity=0.6).encode(x, y),
        labels.mark_rule(opacity=0.55).encode(x, y, colours, x2="label_x:Q", y2="label_y:Q"),
        marks.mark_rule(strokeWidth=2).encode(y=f"{LOW}:Q", y2=f"{HIGH}:Q"),
        marks.mark_circle(size=130, opacity=1).encode(y),
        labels.mark_text(align="left", dx=5, color=INK, fontSize=13).encode(
            x="label_x:Q", y="label_y:Q", text="Model:N"
        ),
        data=data,
    ).properties(height=500)
