"""The papers' figures beside ours, under the same sentence count. They are never mixed."""

from collections.abc import Sequence
from html import escape

import altair as alt
import pandas as pd
import streamlit as st

from sumlens.views.benchmarks import side_by_side
from sumlens.views.benchmarks.side_by_side import OURS, THEIRS, Cells
from sumlens.views.measured import scores, tables
from sumlens.views.measured.axes import GREY, HIGH, INTERVAL, LOW, Layers, by_model, estimate, named_rows, tooltips
from sumlens.views.measured.tables import direction, distinct, listed, with_interval
from sumlens.views.style import counted
from summarizers.evaluation.metrics.rouge import ROUGE_NAMES
from summarizers.evaluation.published import beside, published
from summarizers.evaluation.results import Results, Row, Table
from summarizers.evaluation.tables import OWN


def show(results: Results) -> None:
    rows = beside(results)
    metric = scores.metric_picker()
    drawn = [row for row in rows if row["model"] != "oracle"]
    tables.say_if_outdated(results, models=distinct(rows, "model"))
    st.markdown(finding(rows, metric))
    st.altair_chart(_chart(drawn, metric))
    st.caption(
        f"● ours, with its 95% interval, on {counted(rows[0]['articles'], 'CNN/DailyMail test article')}  ·  "
        "◇ as published. In brackets: sentences a summary, where “2 or 3” is two for CNN and three for Daily Mail. "
        "The papers use another ROUGE program, so compare the Lead rows to see what that alone does."
    )
    side_by_side.table(
        {
            paper: [(tables.model_label(row["model"]), _cells(row)) for row in rows if row["paper"] == paper]
            for paper in distinct(rows, "paper")
        }
    )
    for paper in published():
        st.caption(f"**{paper.name}.** {paper.note}")
    tables.download(rows, "beside-the-papers", chart=True)
    if (pairs := results.tables["pairs"]).rows:
        _additions(pairs, rows, metric)
    tables.provenance(results)


def finding(rows: Sequence[Row], metric: str) -> str:
    trained = [row for row in rows if row["training"]]
    gaps = [row[metric] - row[f"published_{metric}"] for row in trained]
    if not gaps:
        return ""
    shares = sorted(
        {f"{row['training'] / row['published_training']:.0%}" for row in trained if row["published_training"]}
    )
    return (
        f"Our small versions of the papers' models differ from the published {ROUGE_NAMES[metric]} by "
        f"{min(gaps):+.2f} to {max(gaps):+.2f}, having trained on {listed(shares)} as many articles. They also train "
        "with additions of our own, which docs/models.md lists."
    )


def _name(row: Row) -> str:
    return f"{row['model']} ({'own length' if row['sentences'] == OWN else row['sentences']})"


def _chart(rows: Sequence[Row], metric: str) -> Layers:
    title = ROUGE_NAMES[metric]
    data = pd.DataFrame(
        {"Model": row["model"], "With its length": _name(row)}
        | estimate(row, metric, title)
        | {"Published": row[f"published_{metric}"], "Paper": row["paper"]}
        for row in rows
    )
    base = alt.Chart(data).encode(
        named_rows("With its length", list(map(_name, rows))), tooltip=tooltips("Model", INTERVAL, "Published", "Paper")
    )
    ours = base.encode(by_model(distinct(rows, "model")))
    x = alt.X(f"{title}:Q", title=title).scale(zero=False).axis(tickCount=5)
    return alt.layer(
        base.mark_rule(color=GREY, strokeDash=[2, 3]).encode(x, x2="Published:Q"),
        ours.mark_rule(strokeWidth=3).encode(x=f"{LOW}:Q", x2=f"{HIGH}:Q"),
        ours.mark_circle(size=110, opacity=1).encode(x),
        base.mark_point(shape="diamond", size=130, color=GREY, strokeWidth=2, opacity=1).encode(x="Published:Q"),
    ).properties(height=alt.Step(28))


def _cells(row: Row) -> Cells:
    sizes = {OURS: row["training"], THEIRS: row["published_training"]}
    training = {
        (side, "Training articles"): {None: "", 0: "none"}.get(size, f"{size or 0:,}") for side, size in sizes.items()
    }
    return {("", "Sentences"): row["sentences"]} | side_by_side.rouge_cells(row) | training


def _additions(pairs: Table, rows: Sequence[Row], metric: str) -> None:
    theirs, key, lines = {row["model"]: row for row in rows}, f"published_{metric}", []
    for row in pairs.rows:
        model, base = theirs.get(row["model"]), theirs.get(row["against"])
        in_paper = ""
        if model and base and (model["sentences"] == OWN) == (row["sentences"] == OWN):
            in_paper = f"{model[key] - base[key]:+.2f}"
        cells = {
            ("", "Model"): tables.model_label(row["model"]),
            ("", "Sentences"): row["sentences"],
            ("", "Against"): tables.model_label(row["against"]),
            (OURS, ROUGE_NAMES[metric]): with_interval(row, metric, "+.2f"),
            (OURS, "Verdict"): {1: "helps", 0: "within noise", -1: "hurts"}[direction(row, metric)],
            (THEIRS, "Difference"): in_paper,
        }
        lines.append((escape(row["change"]), cells))
    st.subheader(pairs.title, anchor=False)
    st.caption(
        f"{pairs.method} Brackets hold 95% intervals over articles; each model was trained once. "
        "Zhong et al. take two sentences, not three, from CNN articles."
    )
    side_by_side.table({"": lines})
    tables.download(pairs.rows, "additions", pairs.columns)
