"""Positional bias in the shipped results: where the best sentences lie, and what that leaves for a model to gain."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st
from scipy.stats import spearmanr

from sumlens.views.measured import positions, scores, tables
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
from sumlens.views.position import caveats
from summarizers.evaluation.metrics.rouge import ROUGE_NAMES
from summarizers.evaluation.position import first_fifth
from summarizers.evaluation.results import Column, Row

_FIRST_SHOWN = ("wordcover", "lstm-pointer", "deepchannel", "lexrank")
_SIGNIFICANCE = 0.05  # a rank correlation with a higher p-value is reported as no clear trend


def where_picks_lie() -> None:
    measured = tables.shipped("position-bias"), tables.shipped("position-genres")
    sizes, rows = ([row for one in measured for row in one.tables[key].rows] for key in ("corpora", "positions"))
    opening = {row["corpus"]: first_fifth(row["shares"]) for row in rows if row["model"] == "oracle"}
    sizes.sort(key=lambda row: -opening[row["corpus"]])
    marked = caveats.by_corpus(sizes)
    high, *_, low = (row["corpus"] for row in sizes if row["corpus"] not in marked)
    st.markdown(
        "If position said nothing, 20% of the oracle's picks would lie in the first fifth of a text. Among the corpora "
        f"without a caveat, the share is highest in **{high}**, at {opening[high]:.0%}, and lowest in **{low}**, at "
        f"{opening[low]:.0%}. A line that follows the bars is a model that looks in the right places; a panel has none "
        "where only the baselines were run."
    )
    caveats.explain(marked)
    tables.say_if_outdated(*measured)
    positions.panels(rows, "Corpus", "position", marked)

    table = measured[-1].tables["corpora"]
    st.subheader(table.title, anchor=False)
    st.caption(f"Test splits. {table.method} Zhong et al. report 1.8 to 3.0 for other news sources.")
    columns = {
        "corpus": table.columns["corpus"],
        "first_fifth": Column("First fifth (%)", 0),
        "caveat": Column("Caveat"),
    }
    sizes = [
        row | {"first_fifth": 100 * opening[row["corpus"]], "caveat": ", ".join(marked.get(row["corpus"], []))}
        for row in sizes
    ]
    tables.show(replace(table, columns=columns | table.columns, rows=sizes), "corpora")
    for results in measured:
        tables.provenance(results)


def gain_against_bias() -> None:
    results = tables.shipped("main")
    biases = tables.shipped("position-bias")
    corpora = {row["corpus"]: row for row in biases.tables["corpora"].rows}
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
        chosen = st.multiselect("Models", models, default, key="gain-models", wrap=True, persist_state="session")
    if not chosen:
        st.info("Choose at least one model.")
        return
    tables.say_if_outdated(results, biases, models=chosen)
    marked = caveats.by_corpus(corpora.values())
    draw_wide(_scatter([row for row in rows if row["model"] in chosen], chosen, metric, marked))
    st.caption(f"Upright lines are 95% intervals, and dashed ones each model's trend. {positions.POS_BIAS}")
    caveats.explain(marked)
    st.markdown(trends(rows, chosen, metric))
    st.caption("The papers' models here saw only CNN/DailyMail. wordcover trained on every corpus shown.")
    tables.download(rows, "gain-against-bias", chart=True)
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
    return (
        "grows" if correlation > 0 else "shrinks"
    ) if chance < _SIGNIFICANCE else "shows no clear trend", correlation


def _scatter(rows: Sequence[Row], models: Sequence[str], metric: str, marked: Collection[str]) -> Layers:
    title = f"{ROUGE_NAMES[metric]} over Lead"
    data = pd.DataFrame(
        {"Model": row["model"], "Corpus": row["corpus"], "PosBias": row["pos_bias"]}
        | estimate(row, f"{metric}_gain", title, "+.2f")
        for row in rows
    )
    x, backdrop = bias_axis(data, marked)
    y = alt.Y(f"{title}:Q", title=title).axis(tickCount=6)
    marks = alt.Chart().encode(x, by_model(models, legend=True))
    trend = marks.transform_regression("PosBias", title, groupby=["Model"])
    return alt.layer(
        *backdrop,
        trend.mark_line(strokeDash=[5, 4], opacity=0.6).encode(y),
        marks.mark_rule(strokeWidth=2, opacity=0.6).encode(y=f"{LOW}:Q", y2=f"{HIGH}:Q"),
        marks.mark_circle(size=90, opacity=1).encode(y, tooltip=tooltips("Model", "Corpus", INTERVAL, "PosBias")),
        data=data,
    ).properties(height=600)


def bias_axis(data: pd.DataFrame, marked: Collection[str]) -> tuple[alt.X, list[alt.Chart]]:
    """Return the PosBias axis, and layers that label each corpus and draw zero. Corpora in `marked` get an asterisk."""
    names = data[["Corpus", "PosBias"]].drop_duplicates()
    names["Corpus"] = [f"{corpus} *" if corpus in marked else corpus for corpus in names["Corpus"]]
    gap = (np.ptp(names["PosBias"]) or 1) / 24
    names["label"] = spread(names["PosBias"].tolist(), gap)
    scale = alt.Scale(domain=[names["label"].min() - gap, names["label"].max() + 2 * gap], nice=False, zero=False)
    x = alt.X("PosBias:Q", title="PosBias (higher means more evenly spread)", scale=scale).axis(tickCount=8, grid=False)
    labels = alt.Chart(names)
    return x, [
        labels.mark_rule(color=GREY, opacity=0.25).encode(x),
        labels.mark_rule(color=GREY, opacity=0.5).encode(x, x2="label:Q", y=alt.value(0), y2=alt.value(-14)),
        labels.mark_text(color=INK, align="left", angle=315, y=-18, fontSize=12).encode(x="label:Q", text="Corpus:N"),
        alt.Chart(names[:1]).mark_rule(color=GREY).encode(y=alt.datum(0)),
    ]
