"""Scores: the models ranked on one corpus, and every model on every corpus."""

from collections.abc import Sequence
from html import escape

import pandas as pd
import streamlit as st

from sumlens.views.evaluation import COLUMNS, explained
from sumlens.views.measured import tables
from sumlens.views.measured.axes import Layers, by_model, estimate, interval_rows
from sumlens.views.measured.tables import direction, distinct, interval, listed, with_interval
from sumlens.views.style import counted, literal
from summarizers.evaluation.metrics import METRICS, columns_of
from summarizers.evaluation.metrics.base import Metric
from summarizers.evaluation.metrics.rouge import Rouge
from summarizers.evaluation.results import Column, Row
from summarizers.evaluation.tables import MODEL

_FULL_SHADE_GAIN = 20  # the difference from Lead at which a cell's shade is full
_MOST_BUTTONS = 3


def metric_picker(metrics: Sequence[Metric | type[Metric]] = (Rouge,), key: str = "metric") -> str:
    """Draw a picker of the metrics' columns, and return the chosen column's key."""
    keys = {column.label: key for key, column in columns_of(metrics).items()}
    if len(keys) <= _MOST_BUTTONS:
        label = st.segmented_control(
            "Measure", list(keys), default=next(iter(keys)), required=True, key=key, help=explained(metrics),
            persist_state="session",
        )  # fmt: skip
    else:
        label = st.selectbox(
            "Measure", list(keys), key=f"{key}-list", width=240, help=explained(metrics), persist_state="session"
        )
    return keys[label]


def ranking(rows: Sequence[Row], metric: str) -> None:
    """Rank the models on one corpus at one length. The oracle is not charted, since it would compress the scale."""
    ranked = sorted((row for row in rows if row["model"] != "oracle"), key=lambda row: -row[metric])
    label, digits = COLUMNS[metric].label, _digits(metric)
    st.markdown(literal(verdict(rows, metric)))
    left, right = st.container(key="ranking").columns(2, gap="large")
    left.altair_chart(_intervals(ranked, metric, label, f".{digits}f"))
    right.altair_chart(_intervals(ranked, f"{metric}_gain", f"{label} over Lead", f"+.{digits}f"))
    st.caption(
        "Lines and brackets are 95% intervals. Judge by the second chart: comparing article by article cancels how "
        "hard each one is. A line that misses zero is a clear difference from Lead, which takes the first sentences."
    )
    tables.download(rows, "ranking", _export_columns(rows[0], metric), chart=True)


def _digits(metric: str) -> int:
    return COLUMNS[metric].digits or 0


def _export_columns(row: Row, metric: str) -> dict[str, Column]:
    """Return the columns to export: each metric's main ones, and the chosen measure with its difference from Lead."""
    main = {key: column for key, column in columns_of(METRICS.values(), main=True).items() if key in row}
    gain = Column(f"{COLUMNS[metric].label} over Lead", _digits(metric), signed=True)
    return MODEL | main | {metric: COLUMNS[metric], f"{metric}_gain": gain, "words": Column("Words", 0)}


def verdict(rows: Sequence[Row], metric: str) -> str:
    found = {row["model"]: row for row in sorted(rows, key=lambda row: -row[metric])}
    oracle = found.pop("oracle", None)
    digits = _digits(metric)
    top, articles = round(max(row[metric] for row in found.values()), digits), rows[0]["articles"]
    if not top:
        return f"On {counted(articles, 'article')}, every model scores 0, so there is nothing to rank."
    best = [name for name, row in found.items() if round(row[metric], digits) == top]
    place = "scores highest" if len(best) == 1 else "tie for the highest score"
    parts = [f"On {counted(articles, 'article')}, {listed(best)} {place}, with {top:.{digits}f}."]
    del found["lead"]
    if articles < tables.FEWEST_TO_JUDGE:
        parts.append("That is too few articles to rank models by, whatever the intervals suggest.")
    else:
        for side, label in ((1, "Clearly above Lead"), (0, "Within noise of Lead"), (-1, "Clearly below Lead")):
            if names := [name for name, row in found.items() if direction(row, f"{metric}_gain") == side]:
                parts.append(f"{label}: {listed(names) if len(names) <= 3 else counted(len(names), 'model')}.")
    if oracle:
        parts.append(f"The oracle, which picks with the reference in hand, reaches {oracle[metric]:.{digits}f}.")
    return " ".join(parts + [kind.caveat for kind in METRICS.values() if kind.caveat and metric in kind.columns])


def _intervals(rows: Sequence[Row], key: str, title: str, form: str) -> Layers:
    data = pd.DataFrame(
        {"Model": row["model"], "Words a summary": round(row["words"])} | estimate(row, key, title, form)
        for row in rows
    )
    return interval_rows(data, title, by_model(distinct(rows, "model")), "Words a summary", zero=key.endswith("_gain"))


def grid(rows: Sequence[Row], metric: str) -> None:
    """Draw a table of models by corpora. The rows must have one length for each corpus."""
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
        f"Each cell has {COLUMNS[metric].label}, and under it the difference from Lead, with the 95% interval of that. "
        f"Blue is clearly above Lead, orange clearly below, and grey within noise or on under "
        f"{tables.FEWEST_TO_JUDGE} articles. A column's best is bold, leaving the oracle aside."
    )
    st.html(
        f'<div class="sl-scroll"><table class="sl-table sl-grid"><thead><tr><th></th>{head}</tr></thead>'
        f"<tbody>{body}</tbody></table></div>"
    )
    tables.download(rows, "every-model", {"corpus": Column("Corpus")} | _export_columns(rows[0], metric))


def _cell(row: Row, metric: str, best: float) -> str:
    key, exact, short = f"{metric}_gain", f".{_digits(metric)}f", f".{max(1, _digits(metric) - 1)}f"
    kind = {1: "sl-above", 0: "", -1: "sl-below"}[direction(row, key)] + " sl-best" * (row[metric] == best)
    title = (
        f"{row['model']} on {row['corpus']}, sentences: {row['sentences']}\n"
        f"{COLUMNS[metric].label}: {with_interval(row, metric, exact)}\n"
        f"Over Lead: {with_interval(row, key, '+' + exact)}"
    )
    gain = (
        "" if row["model"] == "lead" else f"<small>{row[key]:+z{short}}<br>{interval(row, key, '+z' + short)}</small>"
    )
    shade = min(1, abs(row[key]) / _FULL_SHADE_GAIN) ** 0.5
    return f'<td class="{kind}" style="--shade: {shade:.2f}" title="{escape(title)}">{row[metric]:{short}}{gain}</td>'
