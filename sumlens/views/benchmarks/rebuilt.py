"""One table of a paper, as we measured it and as it was published."""

from collections.abc import Sequence
from html import escape

import altair as alt
import pandas as pd
import streamlit as st

from sumlens.views.measured import scores, tables
from sumlens.views.measured.axes import GREY, by_model, named_rows, tooltips
from sumlens.views.measured.tables import distinct, with_interval
from sumlens.views.style import counted
from summarizers.evaluation.published import Original
from summarizers.evaluation.results import Results, Row
from summarizers.evaluation.rouge import METRIC_NAMES, METRICS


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
    chart = _by_size if len({row["training"] for row in drawn}) > 1 else _gains
    st.altair_chart(chart(_frame(drawn, lead, metric), f"{METRIC_NAMES[metric]} over Lead"))
    st.caption(
        f"● ours, with its 95% interval, on {counted(lead['articles'], 'test article')}  ·  ◇ as published, over the "
        f"paper's own Lead, where it has this corpus. The dashed line is Lead. {results.tables[key].method}"
    )
    st.html(_table(rows))
    tables.download(rows, results.name)
    tables.provenance(results)


def _choice(label: str, options: Sequence[str], experiment: str) -> str:
    return st.selectbox(label, options, key=f"{experiment}-{label}", width=240) if len(options) > 1 else options[0]


def _frame(rows: Sequence[Row], lead: Row, metric: str) -> pd.DataFrame:
    gain, theirs = f"{metric}_gain", f"published_{metric}"
    return pd.DataFrame(
        {"name": row["model"], "model": _architecture(row["base"]), "training": row["training"], "gain": row[gain]}
        | {"low": row[f"{gain}_low"], "high": row[f"{gain}_high"], "interval": with_interval(row, gain, "+.2f")}
        | {"theirs": round(row[theirs] - lead[theirs], 2) if row[theirs] and lead[theirs] else None}
        for row in rows
    ).astype({"theirs": float})


def _architecture(model: str) -> str:
    """Variants take its colour."""
    return "-".join(model.split("-")[:2])


def _gains(data: pd.DataFrame, title: str) -> alt.LayerChart | alt.FacetChart:
    tooltip = tooltips({"name:N": "Model", "interval:N": "Ours", "theirs:Q": "Published"})
    base = alt.Chart(data).encode(named_rows("name", data["name"].tolist()), tooltip=tooltip)
    ours = base.encode(by_model(data["model"].unique().tolist()))
    return alt.layer(
        alt.Chart(data[:1]).mark_rule(color=GREY, strokeDash=[4, 3]).encode(x=alt.datum(0)),
        ours.mark_rule(strokeWidth=3).encode(alt.X("low:Q", title=title).axis(tickCount=8), x2="high:Q"),
        ours.mark_circle(size=110, opacity=1).encode(x="gain:Q"),
        base.mark_point(shape="diamond", size=130, color=GREY, strokeWidth=2, opacity=1).encode(x="theirs:Q"),
    ).properties(height=alt.Step(28))


def _by_size(data: pd.DataFrame, title: str) -> alt.LayerChart | alt.FacetChart:
    sizes = sorted(data["training"].unique().tolist())
    x = alt.X("training:Q", title="Training articles").scale(type="log", nice=False, padding=40).axis(values=sizes)
    tooltip = tooltips({"name:N": "Model", "interval:N": "Ours", "theirs:Q": "Published"})
    base = alt.Chart(data).encode(x, by_model(data["model"].unique().tolist(), legend=True))
    return alt.layer(
        alt.Chart(data[:1]).mark_rule(color=GREY, strokeDash=[4, 3]).encode(y=alt.datum(0)),
        base.mark_line().encode(alt.Y("gain:Q", title=title).axis(tickCount=8)),
        base.mark_rule(strokeWidth=3).encode(y="low:Q", y2="high:Q"),
        base.mark_circle(size=110, opacity=1).encode(y="gain:Q", tooltip=tooltip),
        base.mark_point(shape="diamond", size=130, strokeWidth=2, opacity=1).encode(y="theirs:Q", tooltip=tooltip),
    ).properties(height=400)


def _table(rows: Sequence[Row]) -> str:
    def side(kind: str, row: Row, prefix: str) -> str:
        values = (row[prefix + metric] for metric in METRICS)
        return "".join(f'<td class="{kind}">{"" if value is None else f"{value:.2f}"}</td>' for value in values)

    body = "".join(
        f"<tr><th>{escape(row['model'])}</th><td>{row['sentences']}</td><td>{row['training']:,}</td>"
        f"{side('sl-ours', row, '')}{side('sl-theirs', row, 'published_')}</tr>"
        for row in rows
    )
    ours, theirs = (
        "".join(f'<th class="{kind}">{name}</th>' for name in ("ROUGE-1", "ROUGE-2", last))
        for kind, last in (("sl-ours", "ROUGE-Lsum"), ("sl-theirs", "ROUGE-L"))
    )
    return (
        '<div class="sl-scroll"><table class="sl-table sl-beside"><thead><tr><th colspan="3"></th>'
        '<th class="sl-ours" colspan="3">Measured here</th><th class="sl-theirs" colspan="3">Published</th></tr>'
        f"<tr><th></th><th>Sentences</th><th>Our training articles</th>{ours}{theirs}</tr></thead>"
        f"<tbody>{body}</tbody></table></div>"
    )
