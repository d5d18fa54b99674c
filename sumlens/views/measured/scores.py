"""ROUGE: the models ranked on one corpus, and every model on every corpus."""

from collections.abc import Sequence
from html import escape

import altair as alt
import pandas as pd
import streamlit as st

from sumlens.views.measured import tables
from sumlens.views.measured.axes import GREY, HIGH, INK, INTERVAL, LOW, Layers, by_model, estimate, named_rows, tooltips
from sumlens.views.measured.tables import direction, distinct, interval, listed, with_interval
from sumlens.views.style import counted, literal
from summarizers.evaluation.results import Row
from summarizers.evaluation.rouge import METRIC_NAMES, METRICS

_DEEPEST = 20  # the difference from Lead at which a cell's shade is full


def metric_picker() -> str:
    names = list(METRIC_NAMES.values())
    name = st.segmented_control(
        "Measure", names, default=names[0], required=True, key="metric",
        help="ROUGE counts what a summary shares with one that a person wrote, from 0 to 100: single words (1), "
        "pairs of words (2), or longest sequences of words (Lsum).",
        persist_state="session",
    )  # fmt: skip
    return METRICS[names.index(name)]


def ranking(rows: Sequence[Row], metric: str) -> None:
    """Rows of one corpus at one length. The oracle, which would squeeze the rest together, is only named."""
    ranked = sorted((row for row in rows if row["model"] != "oracle"), key=lambda row: -row[metric])
    st.markdown(literal(verdict(rows, metric)))
    left, right = st.container(key="ranking").columns(2, gap="large")
    left.altair_chart(_intervals(ranked, metric, METRIC_NAMES[metric]))
    right.altair_chart(_intervals(ranked, f"{metric}_gain", f"{METRIC_NAMES[metric]} over Lead"))
    st.caption(
        "Lines and brackets are 95% intervals. Judge by the second chart: comparing article by article cancels how "
        "hard each one is. A line that misses zero is a clear difference from Lead, which takes the first sentences."
    )
    tables.download(rows, "ranking")


def verdict(rows: Sequence[Row], metric: str) -> str:
    found = {row["model"]: row for row in sorted(rows, key=lambda row: -row[metric])}
    oracle = found.pop("oracle", None)
    top, articles = round(max(row[metric] for row in found.values()), 2), rows[0]["articles"]
    if not top:
        return f"On {counted(articles, 'article')}, every model scores 0, so there is nothing to rank."
    best = [name for name, row in found.items() if round(row[metric], 2) == top]
    place = "scores highest" if len(best) == 1 else "tie for the highest score"
    parts = [f"On {counted(articles, 'article')}, {listed(best)} {place}, with {top:.2f}."]
    del found["lead"]
    if articles < tables.FEWEST_TO_JUDGE:
        parts.append("That is too few articles to rank models by, whatever the intervals suggest.")
    else:
        for side, label in ((1, "Clearly above Lead"), (0, "Within noise of Lead"), (-1, "Clearly below Lead")):
            if names := [name for name, row in found.items() if direction(row, f"{metric}_gain") == side]:
                parts.append(f"{label}: {listed(names) if len(names) <= 3 else counted(len(names), 'model')}.")
    if oracle:
        parts.append(f"The oracle, which picks with the reference in hand, reaches {oracle[metric]:.2f}.")
    return " ".join(parts)


def _intervals(rows: Sequence[Row], key: str, title: str) -> Layers:
    gain = key.endswith("_gain")
    data = pd.DataFrame(
        {"Model": row["model"], "Words a summary": round(row["words"])}
        | estimate(row, key, title, "+.2f" if gain else ".2f")
        for row in rows
    )
    low, high = data[LOW].min(), data[HIGH].max()
    room = high - low or 1
    x = alt.X(f"{LOW}:Q", title=title).scale(domain=[low - room / 30, high + room / 30], nice=False, zero=False)
    models = distinct(rows, "model")
    base = alt.Chart().encode(named_rows("Model", models), tooltip=tooltips("Model", INTERVAL, "Words a summary"))
    two_lines = base.transform_calculate(lines=f"split(replace(datum['{INTERVAL}'], ' ', '|'), '|')")
    layers = [
        base.mark_rule(strokeWidth=3).encode(x.axis(tickCount=4), by_model(models), x2=f"{HIGH}:Q"),
        base.mark_circle(size=110, opacity=1).encode(by_model(models), x=f"{title}:Q"),
        two_lines.mark_text(x="width", dx=88, dy=-6, align="right", color=INK, fontSize=12).encode(text="lines:N"),
    ]
    zero = [alt.Chart().mark_rule(color=GREY, strokeDash=[4, 3]).encode(x=alt.datum(0))] if gain else []
    return alt.layer(*layers, *zero, data=data).properties(height=alt.Step(36))


def grid(rows: Sequence[Row], metric: str) -> None:
    """Rows of several corpora, each at one length."""
    cells = {(row["model"], row["corpus"]): row for row in rows}
    corpora = distinct(rows, "corpus")
    models = sorted(distinct(rows, "model"), key=lambda model: -cells[model, corpora[0]][metric])
    best = {name: max(cells[model, name][metric] for model in models if model != "oracle") for name in corpora}
    head = "".join(
        f"<th>{escape(corpus).replace('/', '/<wbr>')}"
        f"<small>{counted(cells['lead', corpus]['articles'], 'article')}</small></th>"
        for corpus in corpora
    )
    body = "".join(
        f"<tr><th>{tables.model_label(model)}</th>"
        f"{''.join(_cell(cells[model, corpus], metric, best[corpus]) for corpus in corpora)}</tr>"
        for model in models
    )
    st.caption(
        f"Each cell has {METRIC_NAMES[metric]}, and under it the difference from Lead, with the 95% interval of that. "
        f"Blue is clearly above Lead, orange clearly below, and grey within noise or on under "
        f"{tables.FEWEST_TO_JUDGE} articles. A column's best is bold, leaving the oracle aside."
    )
    st.html(
        f'<div class="sl-scroll"><table class="sl-table sl-grid"><thead><tr><th></th>{head}</tr></thead>'
        f"<tbody>{body}</tbody></table></div>"
    )
    tables.download(rows, "every-model")


def _cell(row: Row, metric: str, best: float) -> str:
    key = f"{metric}_gain"
    kind = {1: "sl-above", 0: "", -1: "sl-below"}[direction(row, key)] + " sl-best" * (row[metric] == best)
    title = (
        f"{row['model']} on {row['corpus']}, sentences: {row['sentences']}\n"
        f"{METRIC_NAMES[metric]}: {with_interval(row, metric)}\nOver Lead: {with_interval(row, key, '+.2f')}"
    )
    gain = "" if row["model"] == "lead" else f"<small>{row[key]:+z.1f}<br>{interval(row, key, '+z.1f')}</small>"
    shade = min(1, abs(row[key]) / _DEEPEST) ** 0.5
    return f'<td class="{kind}" style="--shade: {shade:.2f}" title="{escape(title)}">{row[metric]:.1f}{gain}</td>'
