"""Zhong et al.'s Figure 1b: the pointer's edge over SeqLab against each domain's positional bias."""

import altair as alt
import pandas as pd
import streamlit as st

from sumlens.views.measured import positions, scores, tables
from sumlens.views.measured.axes import GREY, tooltips
from sumlens.views.measured.tables import with_interval
from sumlens.views.position.corpora import bias_axis
from sumlens.views.style import colour
from summarizers.evaluation.results import Table
from summarizers.evaluation.rouge import METRIC_NAMES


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
    st.altair_chart(_chart(edges, metric))
    st.caption(
        "Upright lines are 95% intervals over test articles. They leave out the luck of training, which is large "
        f"where there is little to train on. {positions.POS_BIAS}"
    )
    st.markdown(
        f"**Our data.** The edge in the half of the domains with the higher PosBias, less that in the lower half, is "
        f"{with_interval(claim, 'difference', '+.2f')} ROUGE-1, against a seed spread of {claim['spread']:.2f}. "
        f"Verdict on the paper's claim: **{claim['verdict']}**."
    )
    tables.download(edges.rows, "pointer-against-seqlab")
    tables.provenance(results)


def _chart(edges: Table, metric: str) -> alt.LayerChart | alt.FacetChart:
    title = f"{METRIC_NAMES[metric]}: pointer less SeqLab"
    data = pd.DataFrame(
        {"corpus": row["corpus"], "pos_bias": row["pos_bias"], "interval": with_interval(row, metric, "+.2f")}
        | {"edge": row[metric], "low": row[f"{metric}_low"], "high": row[f"{metric}_high"]}
        for row in edges.rows
    )
    x, backdrop = bias_axis(data)
    y, ink = alt.Y("edge:Q", title=title).axis(tickCount=6), colour("lstm-pointer")
    marks = alt.Chart(data).encode(x)
    tooltip = tooltips({"corpus:N": "Corpus", "interval:N": title, "pos_bias:Q": "PosBias"})
    return alt.layer(
        *backdrop,
        marks.transform_regression("pos_bias", "edge").mark_line(color=GREY, strokeDash=[5, 4]).encode(y),
        marks.mark_rule(color=ink, strokeWidth=2, opacity=0.6).encode(y="low:Q", y2="high:Q"),
        marks.mark_circle(color=ink, size=110, opacity=1).encode(y, tooltip=tooltip),
    ).properties(height=480)
