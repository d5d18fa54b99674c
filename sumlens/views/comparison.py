"""Several systems' summaries of one article, together."""

import math
import re
from collections.abc import Sequence
from html import escape

import pandas as pd
import streamlit as st

from sumlens.views import charts, evaluation, written
from sumlens.views.downloads import download_row
from sumlens.views.results import Result
from sumlens.views.style import colour, counted, literal
from sumlens.views.summaries import sentence_list
from sumlens.views.written import Written
from summarizers.corpora.corpus import Article
from summarizers.evaluation.metrics import METRICS, columns_of
from summarizers.evaluation.metrics.rouge import ROUGE_KEYS
from summarizers.evaluation.records import Batch, Record
from summarizers.evaluation.results import Column
from summarizers.evaluation.systems.base import Output
from summarizers.text.document import Document
from summarizers.text.language import looks_english

_MOST_IN_A_ROW = 6
_ROUGE_WORD = re.compile("[a-z0-9]", re.IGNORECASE)  # ROUGE drops every other character
_SIZES = {"Sentences": Column("Sentences"), "Words": Column("Words"), "Time (ms)": Column("Time (ms)", 1)}


def show(document: Document, results: Sequence[Result], others: Sequence[Written], reference: str) -> None:
    for notice in document.notices:
        st.info(literal(notice))
    cards = [*(written.card(one, place) for place, one in enumerate(others)), *map(_card, results)]
    across = math.ceil(len(cards) / math.ceil(len(cards) / _MOST_IN_A_ROW))
    st.html(f'<div class="sl-cards" style="--least: {100 / (across + 1):.1f}%">{"".join(cards)}</div>')
    traces = st.container()  # filled last, since it may wait for a download

    st.subheader("Where they agree", anchor=False)
    note = "Solid cells are picks; paler ones are the model's other scores. Hover or tap to read a sentence."
    if others:
        note += " For a written summary, solid cells are its main sources, and paler ones show how much it copies."
    if len(document.sentences) > charts.MOST_COLUMNS:
        note += f" This text is long, so the chart has only picked sentences, up to {charts.MOST_COLUMNS}."
    st.caption(note)
    strips = [charts.written_strip(document, one.name, one.trace) for one in others]
    charts.show_agreement(document, strips + [charts.picked_strip(result.summary) for result in results])

    records = {one.name: (one.record, one.seconds) for one in others}
    records |= {one.summary.model: (Record.of(Output(one.summary.text, one.summary)), one.seconds) for one in results}
    _show_scores(document, records, reference)
    if others:
        with traces:
            written.show_traces(document, others)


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


def _show_scores(document: Document, records: dict[str, tuple[Record, float | None]], reference: str) -> None:
    st.subheader("Scores", anchor=False)
    metrics = evaluation.metrics(evaluation.metrics_picker("compare-metrics", ["rouge", "coverage"], bool(reference)))
    st.caption(f"{evaluation.explained(metrics)} One article is too little to rank models by.")
    if reference and not (looks_english(reference) and looks_english(document.text)):
        st.warning(
            "The article or the reference doesn't look like English. ROUGE reads only the letters a to z and "
            "digits, so these scores mean little, and are left empty where it has nothing to read."
        )
    texts, columns = tuple(record.text for record, _ in records.values()), columns_of(metrics)
    scores = [_scores(metric.name, document.text, reference, texts, document) for metric in metrics]
    rows = []
    for (name, (record, seconds)), *parts in zip(records.items(), *scores, strict=True):
        found = {key: score for part in parts for key, score in part.items()}
        if not (_ROUGE_WORD.search(record.text) and _ROUGE_WORD.search(reference)):
            found |= dict.fromkeys(ROUGE_KEYS, math.nan)
        sizes = len(record.lengths), record.words, math.nan if seconds is None else 1000 * seconds
        own = {column.label: found[key] for key, column in columns.items()}
        rows.append({"Model": name} | own | dict(zip(_SIZES, sizes, strict=True)))
    table, shown = pd.DataFrame(rows), {column.label: column for column in columns.values()} | _SIZES
    formats = {
        label: st.column_config.NumberColumn(format="%.3f" if column.digits == 3 else "%.1f")
        for label, column in shown.items()
        if column.digits
    }
    st.dataframe(table, hide_index=True, column_config=formats, height="content", placeholder="–")
    download_row(table, "scores", {"Model": Column("Model")} | shown)


@st.cache_resource(max_entries=64, ttl="1h", show_spinner="Scoring…")
def _scores(
    metric: str, text: str, reference: str, summaries: tuple[str, ...], _document: Document
) -> list[dict[str, float]]:
    batch = Batch([Article(1, text, (reference,) if reference else (), None, "")], [_document])
    scored = batch.scored([[Record.of(Output(summary))] for summary in summaries], [METRICS[metric]()])
    return [record.scores for (record,) in scored]
