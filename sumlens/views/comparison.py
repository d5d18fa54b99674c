"""Several models' results together."""

import math
import re
from collections.abc import Sequence
from html import escape

import pandas as pd
import streamlit as st

from sumlens.views import charts
from sumlens.views.results import Result
from sumlens.views.style import colour, counted, literal
from sumlens.views.summaries import sentence_list
from summarizers.evaluation.rouge import METRIC_NAMES, rouge
from summarizers.text.language import looks_english

_MOST_IN_A_ROW = 6
_ROUGE_WORD = re.compile("[a-z0-9]", re.IGNORECASE)  # ROUGE drops every other character


def show(results: Sequence[Result], reference: str) -> None:
    for notice in results[0].summary.document.notices:
        st.info(literal(notice))
    across = math.ceil(len(results) / math.ceil(len(results) / _MOST_IN_A_ROW))
    cards = "".join(map(_card, results))
    st.html(f'<div class="sl-cards" style="--least: {100 / (across + 1):.1f}%">{cards}</div>')

    st.subheader("Where they agree", anchor=False)
    note = "Solid cells are picks; paler ones are the model's other scores. Hover or tap to read a sentence."
    if len(results[0].summary.scores) > charts.MOST_COLUMNS:
        note += f" This text is long, so the chart has only picked sentences, up to {charts.MOST_COLUMNS}."
    st.caption(note)
    charts.show_agreement(results)

    st.subheader("Scores" if reference else "Length and time", anchor=False)
    if reference:
        st.caption("ROUGE F1 against the reference, from 0 to 100. One article is too little to rank models by.")
        if not (looks_english(reference) and looks_english(results[0].summary.document.text)):
            st.warning(
                "The article or the reference doesn't look like English. ROUGE reads only the letters a to z and "
                "digits, so these scores mean little, and are left empty where it has nothing to read."
            )
    table = pd.DataFrame([_measures(result, reference) for result in results])
    formats = {name: st.column_config.NumberColumn(format="%.1f") for name in ("Time (ms)", *METRIC_NAMES.values())}
    st.dataframe(table, hide_index=True, column_config=formats, height="content", placeholder="–")


def _card(result: Result) -> str:
    summary = result.summary
    facts = f"{counted(len(summary.text.split()), 'word')} · {1000 * result.seconds:,.0f} ms"
    own = [notice for notice in summary.notices if notice not in summary.document.notices]
    notices = "".join(f'<p class="sl-note">{escape(notice)}</p>' for notice in own)
    return (
        f'<section class="sl-card" style="--model: {colour(result.summary.model)}">'
        f'<div class="sl-name">{escape(result.summary.model)}</div>'
        f'<p class="sl-note">{facts}</p>{sentence_list(summary)}{notices}</section>'
    )


def _measures(result: Result, reference: str) -> dict[str, object]:
    text = result.summary.text
    scores = dict.fromkeys(METRIC_NAMES.values(), math.nan) if reference else {}
    if _ROUGE_WORD.search(text) and _ROUGE_WORD.search(reference):
        scores = dict(zip(METRIC_NAMES.values(), rouge(text, [reference]), strict=True))
    sizes = {"Sentences": len(result.summary.indices), "Words": len(text.split())}
    return {"Model": result.summary.model, **scores, **sizes, "Time (ms)": 1000 * result.seconds}
