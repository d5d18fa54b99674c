"""Positional bias in the shipped results: where the best sentences lie, and what that leaves for a model to gain."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st
from scipy.stats import spearmanr

from sumlens.views.measured import positions, scores, tables
from sumlens.views.measured.axes import GREY, by_model, spread, tooltips
from sumlens.views.measured.tables import distinct, listed, with_interval
from summarizers.evaluation.position import BINS
from summarizers.evaluation.results import Row
from summarizers.evaluation.rouge import METRIC_NAMES

_FIRST_SHOWN = ("wordcover", "lstm-pointer", "deepchannel", "lexrank")
_CHANCE = 0.05  # a rank correlation that chance would reach more often than this is called noise


def where_picks_lie() -> None:
    results = tables.shipped("position-bias")
    corpora, rows = results.tables["corpora"], results.tables["positions"].rows
    by_bias = sorted(corpora.rows, key=lambda row: row["pos_bias"])
    opening = {row["corpus"]: sum(row["shares"][: BINS // 5]) for row in rows if row["model"] == "oracle"}
    low, high = by_bias[0]["corpus"], by_bias[-1]["corpus"]
    st.markdown(
        f"The best sentences are most bunched in **{low}**, where {opening[low]:.0%} of the oracle's picks lie in the "
        f"first fifth of the text, and most evenly spread in **{high}**, where {opening[high]:.0%} do. "
        "A line that follows the bars is a model that looks in the right places."
    )
    positions.panels(rows, "Corpus", "position")
    st.subheader(corpora.title, anchor=False)
    st.caption(f"Test splits. {corpora.method} Zhong et al. report 1.8 to 3.0 for other news sources.")
    tables.show(corpora, "corpora")
    tables.provenance(results)


def gain_against_bias() -> None:
    results = tables.shipped("main")
    corpora = {row["corpus"]: row for row in tables.shipped("position-bias").tables["corpora"].rows}
    rows = [
        row | {"pos_bias": corpus["pos_bias"]}
        for row in results.tables["scores"].rows
        if (corpus := corpora.get(row["corpus"])) and row["sentences"] == corpus["sentences"] and row["model"] != "lead"
    ]
    st.markdown(
        "Lead just takes the first sentences. The further right a corpus lies, the less position says about where its "
        "best sentence is, and the more a model that reads the words should gain."
    )
    models = distinct(rows, "model")
    with st.container(horizontal=True, gap="medium"):
        metric = scores.metric_picker()
        default = [model for model in _FIRST_SHOWN if model in models]
        chosen = st.multiselect("Models", models, default, key="gain-models", persist_state="session")
    if not chosen:
        st.info("Choose at least one model.")
        return
    st.altair_chart(_scatter([row for row in rows if row["model"] in chosen], chosen, metric))
    st.caption(f"Upright lines are 95% intervals, and dashed ones each model's trend. {positions.POS_BIAS}")
    st.markdown(trends(rows, chosen, metric))
    st.caption("The papers' models here saw only CNN/DailyMail. wordcover trained on every corpus shown.")
    tables.download(rows, "gain-against-bias")
    tables.provenance(results)


def trends(rows: Sequence[Row], models: Sequence[str], metric: str) -> str:
    found: dict[str, list[str]] = {}
    for model in models:
        own = [row for row in rows if row["model"] == model]
        trend, correlation = _trend([row["pos_bias"] for row in own], [row[f"{metric}_gain"] for row in own])
        found.setdefault(trend, []).append(f"{model} ({correlation:+.2f})")
    parts = "; it ".join(f"{trend} for {listed(names)}" for trend, names in found.items())
    return f"**Our data.** As PosBias rises, the gain over Lead {parts}. In brackets are rank correlations."


def _trend(bias: Sequence[float], gains: Sequence[float]) -> tuple[str, float]:
    correlation, chance = spearmanr(bias, gains)
    return ("grows" if correlation > 0 else "shrinks") if chance < _CHANCE else "shows no clear trend", correlation


def _scatter(rows: Sequence[Row], models: Sequence[str], metric: str) -> alt.LayerChart | alt.FacetChart:
    key, title = f"{metric}_gain", f"{METRIC_NAMES[metric]} over Lead"
    data = pd.DataFrame(
        {field: row[field] for field in ("model", "corpus", "pos_bias")}
        | {"gain": row[key], "low": row[f"{key}_low"], "high": row[f"{key}_high"]}
        | {"interval": with_interval(row, key, "+.2f")}
        for row in rows
    )
    x, backdrop = bias_axis(data)
    y = alt.Y("gain:Q", title=title).axis(tickCount=6)
    titles = {"model:N": "Model", "corpus:N": "Corpus", "interval:N": title, "pos_bias:Q": "PosBias"}
    marks = alt.Chart(data).encode(x, by_model(models, legend=True))
    return alt.layer(
        *backdrop,
        marks.transform_regression("pos_bias", "gain", groupby=["model"])
        .mark_line(strokeDash=[5, 4], opacity=0.6)
        .encode(y),
        marks.mark_rule(strokeWidth=2, opacity=0.6).encode(y="low:Q", y2="high:Q"),
        marks.mark_circle(size=90, opacity=1).encode(y, tooltip=tooltips(titles)),
    ).properties(height=540)


def bias_axis(data: pd.DataFrame) -> tuple[alt.X, list[alt.Chart]]:
    """The PosBias axis, and layers that name each corpus on it and draw zero."""
    names = data[["corpus", "pos_bias"]].drop_duplicates()
    gap = (np.ptp(names["pos_bias"]) or 1) / 36
    names["label"] = spread(names["pos_bias"].tolist(), gap)
    scale = alt.Scale(domain=[names["label"].min() - gap, names["label"].max() + 2 * gap], nice=False, zero=False)
    x = alt.X("pos_bias:Q", title="PosBias (higher means more evenly spread)", scale=scale).axis(
        tickCount=8, grid=False
    )
    labels = alt.Chart(names)
    return x, [
        labels.mark_rule(color=GREY, opacity=0.25).encode(x),
        labels.mark_text(color=GREY, align="left", angle=320, y=-6, fontSize=12).encode(x="label:Q", text="corpus:N"),
        alt.Chart(names[:1]).mark_rule(color=GREY).encode(y=alt.datum(0)),
    ]
