"""The papers' figures beside ours, under the same sentence count. They are never mixed."""

from collections.abc import Sequence
from html import escape

import altair as alt
import pandas as pd
import streamlit as st

from sumlens.views.measured import scores, tables
from sumlens.views.measured.axes import GREY, by_model, named_rows, tooltips
from sumlens.views.measured.tables import direction, distinct, listed, with_interval
from sumlens.views.style import counted
from summarizers.evaluation.published import beside, published
from summarizers.evaluation.results import Results, Row, Table
from summarizers.evaluation.rouge import METRIC_NAMES, METRICS
from summarizers.evaluation.tables import OWN


def show(results: Results) -> None:
    rows = beside(results)
    metric = scores.metric_picker()
    drawn = [row for row in rows if row["model"] != "oracle"]
    st.markdown(finding(rows, metric))
    st.altair_chart(_chart(drawn, metric))
    st.caption(
        f"● ours, with its 95% interval, on {counted(rows[0]['articles'], 'CNN/DailyMail test article')}  ·  "
        "◇ as published. In brackets: sentences a summary, where “2 or 3” is two for CNN and three for Daily Mail. "
        "The papers use another ROUGE program, so compare the Lead rows to see what that alone does."
    )
    st.html(_table(rows))
    for paper in published():
        st.caption(f"**{paper.name}.** {paper.note}")
    tables.download(rows, "beside-the-papers")
    if (pairs := results.tables["pairs"]).rows:
        _additions(pairs, rows, metric)
    tables.provenance(results)


def finding(rows: Sequence[Row], metric: str) -> str:
    trained = [row for row in rows if row["training"]]
    gaps = [row[metric] - row[f"published_{metric}"] for row in trained]
    if not gaps:
        return ""
    shares = sorted({f"{row['training'] / row['published_training']:.0%}" for row in trained})
    return (
        f"Our small versions of the papers' models differ from the published {METRIC_NAMES[metric]} by "
        f"{min(gaps):+.2f} to {max(gaps):+.2f}, having trained on {listed(shares)} as many articles. They also train "
        "with additions of our own, which docs/models.md lists."
    )


def _name(row: Row) -> str:
    return f"{row['model']} ({'own length' if row['sentences'] == OWN else row['sentences']})"


def _chart(rows: Sequence[Row], metric: str) -> alt.LayerChart | alt.FacetChart:
    data = pd.DataFrame(
        {"name": _name(row), "model": row["model"], "paper": row["paper"], "ours": row[metric]}
        | {"low": row[f"{metric}_low"], "high": row[f"{metric}_high"], "theirs": row[f"published_{metric}"]}
        | {"interval": with_interval(row, metric)}
        for row in rows
    )
    titles = {"name:N": "Model (sentences)", "interval:N": "Ours", "theirs:Q": "Published", "paper:N": "In"}
    base = alt.Chart(data).encode(
        named_rows("name", data["name"].tolist()),
        tooltip=tooltips(titles),
    )
    ours = base.encode(by_model(distinct(rows, "model")))
    x = alt.X("ours:Q", title=METRIC_NAMES[metric]).scale(zero=False).axis(tickCount=8)
    return alt.layer(
        base.mark_rule(color=GREY, strokeDash=[2, 3]).encode(x, x2="theirs:Q"),
        ours.mark_rule(strokeWidth=3).encode(x="low:Q", x2="high:Q"),
        ours.mark_circle(size=110, opacity=1).encode(x),
        base.mark_point(shape="diamond", size=130, color=GREY, strokeWidth=2, opacity=1).encode(x="theirs:Q"),
    ).properties(height=alt.Step(28))


def _table(rows: Sequence[Row]) -> str:
    def side(kind: str, row: Row, prefix: str) -> str:
        training = {None: "", 0: "none"}.get(size := row[f"{prefix}training"], f"{size or 0:,}")
        cells = [*(f"{row[prefix + metric]:.2f}" for metric in METRICS), training]
        return "".join(f'<td class="{kind}">{cell}</td>' for cell in cells)

    def headings(kind: str, last: str) -> str:
        return "".join(f'<th class="{kind}">{name}</th>' for name in ("ROUGE-1", "ROUGE-2", last, "Training articles"))

    body = ""
    for paper in distinct(rows, "paper"):
        body += f'<tr><th class="sl-source" colspan="10">{escape(paper)}</th></tr>' + "".join(
            f"<tr><th>{tables.model_label(row['model'])}</th><td>{row['sentences']}</td>"
            f"{side('sl-ours', row, '')}{side('sl-theirs', row, 'published_')}</tr>"
            for row in rows
            if row["paper"] == paper
        )
    return (
        '<div class="sl-scroll"><table class="sl-table sl-beside"><thead><tr><th colspan="2"></th>'
        '<th class="sl-ours" colspan="4">Measured here</th><th class="sl-theirs" colspan="4">Published</th></tr>'
        f"<tr><th></th><th>Sentences</th>{headings('sl-ours', 'ROUGE-Lsum')}{headings('sl-theirs', 'ROUGE-L')}</tr>"
        f"</thead><tbody>{body}</tbody></table></div>"
    )


def _additions(pairs: Table, rows: Sequence[Row], metric: str) -> None:
    theirs = {row["model"]: row for row in rows}
    body = ""
    for row in pairs.rows:
        model, base = theirs.get(row["model"]), theirs.get(row["against"])
        key = f"published_{metric}"
        comparable = model and base and (model["sentences"] == OWN) == (row["sentences"] == OWN)
        in_paper = f"{model[key] - base[key]:+.2f}" if comparable and model and base else "not reported"
        verdict = {1: "helps", 0: "within noise", -1: "hurts"}[direction(row, metric)]
        body += (
            f"<tr><th>{escape(row['change'])}</th><th>{tables.model_label(row['model'])}</th>"
            f"<td>{row['sentences']}</td><th>{tables.model_label(row['against'])}</th>"
            f'<td class="sl-ours">{with_interval(row, metric, "+.2f")}</td><td class="sl-ours">{verdict}</td>'
            f'<td class="sl-theirs">{in_paper}</td></tr>'
        )
    st.subheader(pairs.title, anchor=False)
    st.caption(
        f"{pairs.method} Brackets hold 95% intervals over articles; each model was trained once. "
        "Zhong et al. take two sentences, not three, from CNN articles."
    )
    st.html(
        '<div class="sl-scroll"><table class="sl-table sl-beside"><thead><tr><th></th><th>Model</th><th>Sentences</th>'
        f'<th>Against</th><th class="sl-ours" colspan="2">{METRIC_NAMES[metric]}, measured here</th>'
        f'<th class="sl-theirs">Published</th></tr></thead><tbody>{body}</tbody></table></div>'
    )
    tables.download(pairs.rows, "additions")
