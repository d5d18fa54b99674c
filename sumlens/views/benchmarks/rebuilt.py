"""One table of a paper, as we measured it and as it was published."""

from collections.abc import Sequence
from html import escape

import altair as alt
import pandas as pd
import streamlit as st

from sumlens.views.benchmarks import side_by_side
from sumlens.views.measured import scores, tables
from sumlens.views.measured.axes import GREY, HIGH, INTERVAL, LOW, Layers, by_model, estimate, named_rows, tooltips
from sumlens.views.measured.tables import distinct
from sumlens.views.style import counted
from summarizers.evaluation.metrics.rouge import ROUGE_NAMES
from summarizers.evaluation.published import Original
from summarizers.evaluation.results import Results, Row


def show(results: Results, original: Original) -> None:
    keys = {table.title: key for key, table in results.tables.items() if "rouge1_gain" in table.columns}
    with st.container(horizontal=True, gap="medium"):
        metric = scores.metric_picker()
        key = keys[_choice("Score", list(keys), results.name)]
        rows = original.beside(key, results.tables[key].rows)
        corpus = _choice("Corpus", distinct(rows, "corpus"), results.name)
    rows = [row for row in rows if row["corpus"] == corpus]
    drawn = [row for row in rows if row["model"] not in ("lead", "oracle")]
    lead = next(row for row in rows if row["model"] == "lead")
    chart = _by_size if len({row["training"] for row in drawn} - {0}) > 1 else _gains
    title = f"{ROUGE_NAMES[metric]} over Lead"
    data = _frame(drawn, lead, metric, title)
    st.altair_chart(chart(data, title))
    theirs = "◇ as published, over the paper's own Lead" if "Published" in data else "The paper has no such figure"
    st.caption(
        f"● ours, with its 95% interval, on {counted(lead['articles'], 'test article')}  ·  {theirs}. "
        f"The dashed line is Lead. {results.tables[key].method}"
    )
    side_by_side.table({"": [(escape(row["model"]), _cells(row)) for row in rows]})
    tables.download(rows, results.name, chart=True)
    tables.provenance(results)


def _choice(label: str, options: Sequence[str], experiment: str) -> str:
    if len(options) == 1:
        return options[0]
    return st.selectbox(label, options, key=f"{experiment}-{label}", width=240, persist_state="session")


def _frame(rows: Sequence[Row], lead: Row, metric: str, title: str) -> pd.DataFrame:
    """Build the chart's data. It has a Published column only if the paper has a figure for one of the rows."""
    theirs = f"published_{metric}"
    return pd.DataFrame(
        {"Variant": row["model"], "Model": _architecture(row["base"]), "Training articles": row["training"]}
        | estimate(row, f"{metric}_gain", title, "+.2f")
        | ({"Published": round(row[theirs] - lead[theirs], 2)} if row[theirs] and lead[theirs] else {})
        for row in rows
    )


def _architecture(model: str) -> str:
    """Return the model's base architecture, whose colour all its variants share."""
    return "-".join(model.split(",")[0].split("-")[:2])


def _tooltip(data: pd.DataFrame) -> list[alt.Tooltip]:
    return tooltips(*(column for column in ("Variant", INTERVAL, "Published") if column in data))


def _gains(data: pd.DataFrame, title: str) -> Layers:
    base = alt.Chart().encode(named_rows("Variant", data["Variant"].tolist()), tooltip=_tooltip(data))
    ours = base.encode(by_model(data["Model"].unique().tolist()))
    return alt.layer(
        alt.Chart(data[:1]).mark_rule(color=GREY, strokeDash=[4, 3]).encode(x=alt.datum(0)),
        ours.mark_rule(strokeWidth=3).encode(alt.X(f"{LOW}:Q", title=title).axis(tickCount=5), x2=f"{HIGH}:Q"),
        ours.mark_circle(size=110, opacity=1).encode(x=f"{title}:Q"),
        base.mark_point(shape="diamond", size=130, color=GREY, strokeWidth=2, opacity=1).encode(x="Published:Q"),
        data=data,
    ).properties(height=alt.Step(28))


def _by_size(data: pd.DataFrame, title: str) -> Layers:
    """Chart the gain against the training size. The untrained controls are drawn as horizontal lines."""
    controls, data = (data[data["Training articles"].gt(0) == trained] for trained in (False, True))
    level = alt.Chart(controls).encode(y=f"{title}:Q", tooltip=_tooltip(controls))
    sizes = sorted(data["Training articles"].unique().tolist())
    x = alt.X("Training articles:Q").scale(type="log", nice=False, padding=40).axis(values=sizes)
    base = alt.Chart().encode(x, by_model(data["Model"].unique().tolist(), legend=True))
    points = base.encode(tooltip=_tooltip(data))
    return alt.layer(
        alt.Chart(data[:1]).mark_rule(color=GREY, strokeDash=[4, 3]).encode(y=alt.datum(0)),
        level.mark_rule(color=GREY, strokeDash=[1, 3]),
        level.mark_text(color=GREY, dy=-7).encode(text="Variant:N"),
        base.mark_line().encode(alt.Y(f"{title}:Q", title=title).axis(tickCount=8)),
        base.mark_rule(strokeWidth=3).encode(y=f"{LOW}:Q", y2=f"{HIGH}:Q"),
        points.mark_circle(size=110, opacity=1).encode(y=f"{title}:Q"),
        points.mark_point(shape="diamond", size=130, strokeWidth=2, opacity=1).encode(y="Published:Q"),
        data=data,
    ).properties(height=400)


def _cells(row: Row) -> side_by_side.Cells:
    sizes = {("", "Sentences"): row["sentences"], (side_by_side.OURS, "Training articles"): f"{row['training']:,}"}
    return side_by_side.rouge_cells(row) | sizes
