"""Several models' results together."""

import math
from collections.abc import Sequence
from html import escape

import pandas as pd
import streamlit as st

from sumlens.views import charts
from sumlens.views.results import Result
from sumlens.views.style import colour, counted
from sumlens.views.summaries import sentence_list
from summarizers.evaluation.rouge import METRIC_NAMES, rouge

_MOST_IN_A_ROW = 6


def show(results: Sequence[Result], reference: str) -> None:
    st.subheader("Summaries", anchor=False)
    across = math.ceil(len(results) / math.ceil(len(results) / _MOST_IN_A_ROW))
    cards = "".join(map(_card, results))
    st.html(f'<div class="sl-cards" style="--least: {100 / (across + 1):.1f}%">{cards}</div>')

    st.subheader("Where they agree", anchor=False)
    note = "Solid cells are picks; paler ones are the model's other scores. Hover over a cell to read its sentence."
    if len(results[0].summary.scores) > charts.MOST_COLUMNS:
        note += f" This text is long, so the chart has only picked sentences, up to {charts.MOST_COLUMNS}."
    st.caption(note)
    st.altair_chart(charts.agreement(results))

    st.subheader("Scores" if reference else "Length and time", anchor=False)
    if reference:
        st.caption("ROUGE F1 against the reference, from 0 to 100. One article is too little to rank models by.")
    table = pd.DataFrame([_measures(result, reference) for result in results])
    formats = {name: st.column_config.NumberColumn(format="%.1f") for name in ("Time (ms)", *METRIC_NAMES.values())}
    st.dataframe(table, hide_index=True, column_config=formats, height="content")


def _card(result: Result) -> str:
    summary = result.summary
    facts = f"{counted(len(summary.text.split()), 'word')} · {1000 * result.seconds:,.0f} ms"
    notices = "".join(f'<p class="sl-note">{escape(notice)}</p>' for notice in summary.notices)
    return (
        f'<section class="sl-card" style="--model: {colour(result.summary.model)}">'
        f'<div class="sl-name">{escape(result.summary.model)}</div>'
        f'<p class="sl-note">{facts}</p>{sentence_list(summary)}{notices}</section>'
    )


def _measures(result: Result, reference: str) -> dict[str, object]:
    text = result.summary.text
    scores = dict(zip(METRIC_NAMES.values(), rouge(text, [reference]), strict=True)) if reference else {}
    sizes = {"Sentences": len(result.summary.indices), "Words": len(text.split())}
    return {"Model": result.summary.model, **scores, **sizes, "Time (ms)": 1000 * result.seconds}
