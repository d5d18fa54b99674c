"""Zhong et al.'s Figure 1b: the pointer's edge over SeqLab against each domain's positional bias."""

from collections.abc import Collection

import altair as alt
import pandas as pd
import streamlit as st

from sumlens.views.measured import positions, scores, tables
from sumlens.views.measured.axes import GREY, HIGH, INTERVAL, LOW, Layers, draw_wide, estimate, tooltips
from sumlens.views.measured.tables import with_interval
from sumlens.views.position import caveats
from sumlens.views.position.corpora import bias_axis
from sumlens.views.style import colour
from summarizers.evaluation.metrics.rouge import ROUGE_NAMES
from summarizers.evaluation.results import Table


def show() -> None:
    results = tables.shipped("domains")
    edges = results.tables["edges"]
    claim = next(row for row in results.tables["claims"].rows if row["claim"] == "pos-bias")
    st.markdown(
        "Zhong et al. found that the pointer gains more over SeqLab where position says less, so their points rise to "
        "the right. Here all four architectures were trained anew in each domain, and a point above the line is one "
        "where the pointers did better."
    )
    metric = scores.metric_picker()
    tables.say_if_outdated(results)
    shown = tables.distinct(edges.rows, "corpus")
    sizes = tables.shipped("position-bias").tables["corpora"].rows
    marked = caveats.by_corpus(row for row in sizes if row["corpus"] in shown)
    draw_wide(_chart(edges, metric, marked))
    st.caption(
        "Upright lines are 95% intervals over test articles. They leave out the luck of training, which is large "
        f"where there is little to train on. {positions.POS_BIAS}"
    )
    caveats.explain(marked)
    st.markdown(
        f"**Our data.** The edge in the half of the domains with the higher PosBias, less that in the lower half, is "
        f"{with_interval(claim, 'difference', '+.2f')} ROUGE-1, against a seed spread of {claim['spread']:.2f}. "
        f"Verdict on the paper's claim: **{claim['verdict']}**."
    )
    tables.download(edges.rows, "pointer-against-seqlab", chart=True)
    tables.provenance(results)


def _chart(edges: Table, metric: str, marked: Collection[str]) -> Layers:
    title = f"Pointer less SeqLab in {ROUGE_NAMES[metric]}"
    data = pd.DataFrame(
        {"Corpus": row["corpus"], "PosBias": row["pos_bias"]} | estimate(row, metric, title, "+.2f")
        for row in edges.rows
    )
    x, backdrop = bias_axis(data, marked)
    y, ink = alt.Y(f"{title}:Q", title=title).axis(tickCount=6), colour("lstm-pointer")
    marks = alt.Chart().encode(x)
    return alt.layer(
        *backdrop,
        marks.transform_regression("PosBias", title).mark_line(color=GREY, strokeDash=[5, 4]).encode(y),
        marks.mark_rule(color=ink, strokeWidth=2, opacity=0.6).encode(y=f"{LOW}:Q", y2=f"{HIGH}:Q"),
        marks.mark_circle(color=ink, size=110, opacity=1).encode(y, tooltip=tooltips("Corpus", INTERVAL, "PosBias")),
        data=data,
    ).properties(height=500)
