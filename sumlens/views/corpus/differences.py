"""List the articles on which two systems differ most, or one does worst, and open any of them in Compare."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from sumlens.views import session, tracing, workspace
from sumlens.views.downloads import download_row
from sumlens.views.evaluation import COLUMNS
from sumlens.views.measured import cards, scores
from summarizers.corpora.corpus import Article
from summarizers.evaluation.metrics.base import Metric
from summarizers.evaluation.metrics.rouge import Rouge
from summarizers.evaluation.records import Record
from summarizers.evaluation.tables import OWN, Run
from summarizers.evaluation.tracing import Tracer
from summarizers.text.document import Document

_OPENING = 160  # characters
_KEPT_ROW = "corpus-kept-row"
_WIDEST, _LOWEST, _HIGHEST = "Widest gap", "Lowest score", "Highest score"


def show(run: Run, metrics: Sequence[Metric], controls: DeltaGenerator) -> None:
    names = list(run.records)
    if len(names) == 1:
        st.info("Choose a model, or add saved summaries, to set against Lead.")
        return
    with controls:
        first = st.selectbox("This model", names, key="corpus-first", width=230, persist_state="session")
        others = [name for name in names if name != first]
        second = st.selectbox("Against", others, key="corpus-second", width=230, persist_state="session")
        measure = scores.metric_picker(metrics, "corpus-metric")
        order = st.selectbox(
            "First", [_WIDEST, _LOWEST, _HIGHEST], key="corpus-order", width=160, persist_state="session"
        )
    table, label = ranked(run, first, second, measure, order), COLUMNS[measure].label
    by = f"the gap in {label}" if order == _WIDEST else f"this model's {label}"
    st.caption(
        f"Articles by {by}, {order.split()[0].lower()} first. Choose one at the left of its row to read both summaries."
    )
    formats = {first: f"%{_form(measure)}", second: f"%{_form(measure)}", "Difference": f"%+{_form(measure)}"}
    key = f"corpus-rows-{hash((id(run), first, second, measure, order))}"
    kept = st.session_state.get(_KEPT_ROW, {})  # a table forgets its selection while the user is on another page
    chosen = st.dataframe(
        table, hide_index=True, height=250 if len(table) > 6 else "content", on_select="rerun", key=key,
        selection_mode="single-row-required", selection_default={"selection": {"rows": [kept.get(key, 0)]}},
        column_config={name: st.column_config.NumberColumn(format=form) for name, form in formats.items()},
    )  # fmt: skip
    row = next(iter(chosen.selection.rows), 0)
    st.session_state[_KEPT_ROW] = {key: row}
    _read(run, table.index[row], [first, second], next(one for one in metrics if measure in one.columns), measure)
    download_row(table, "differences")


def _form(measure: str) -> str:
    return f".{3 if COLUMNS[measure].digits == 3 else 1}f"


def _read(run: Run, index: int, names: list[str], metric: Metric, measure: str) -> None:
    """Show each system's summary of one article, and the references that they were scored against."""
    article, records = run.articles[index], {name: run.records[name][index] for name in names}
    document, count = Document.from_text(article.text), len(article.references)
    shown, matched = [], []
    for name, record in records.items():
        note = f"{COLUMNS[measure].label} {record.scores[measure]:{_form(measure)}} on article {article.id}"
        if count:
            matched.append(_best_reference(article, document, record.text, metric, measure))
            note += f", against reference {matched[-1] + 1}" if count > 1 and metric.needs_reference else ""
        if record.picks:
            shown.append(cards.card(name, note, name, document, record.picks))
        else:
            trace = tracing.Trace(Tracer(document), record.text)
            support = tracing.support(metric, document, [trace])
            shown.append(cards.framed(name, note, name, trace.summary_html(support=support)))
    for place in sorted(set(matched)):
        title = f"Reference {place + 1} of {count}" if count > 1 else "Reference"
        shown.append(cards.reference(title, article.references[place]))
    if st.button("Open in Compare", type="primary"):
        _open_in_compare(article, article.references[matched[0]] if count else "", records, run.sentences)
    if count > 1:
        st.caption(
            f"This article has {count} references, and a score is against the one that suits the summary best. Compare "
            f"takes one, and gets reference {matched[0] + 1}; its other scores, and its oracle's picks, can differ."
        )
    st.html(cards.side_by_side(*shown))
    if not all(record.picks for record in records.values()):
        st.html(tracing.KEY)


def _best_reference(article: Article, document: Document, summary: str, metric: Metric, measure: str) -> int:
    """Return the index of the summary's best reference: by `measure`, or by ROUGE-1 if that uses no reference."""
    if len(article.references) == 1:
        return 0
    metric, column = (metric, list(metric.columns).index(measure)) if metric.needs_reference else (Rouge(), 0)
    alone = (replace(article, references=(reference,)) for reference in article.references)
    found = [metric.score(one, document, [summary])[0][column] for one in alone]
    return found.index(max(found))


def ranked(run: Run, first: str, second: str, measure: str, order: str = _WIDEST) -> pd.DataFrame:
    """Return both systems' scores of each article, sorted by `order` and indexed by the article's place in the run."""
    table = pd.DataFrame(
        {"Article": str(article.id), "Domain": article.domain}
        | {first: one.scores[measure], second: other.scores[measure]}
        | {"Difference": one.scores[measure] - other.scores[measure]}
        | {"Shared picks": len({*one.picks} & {*other.picks}) if one.picks and other.picks else None}
        | {"Opening": " ".join(article.text[:_OPENING].split())}
        for article, one, other in zip(run.articles, run.records[first], run.records[second], strict=True)
    ).dropna(axis=1, how="all")
    if order == _WIDEST:
        return table.sort_values("Difference", key=abs, ascending=False, kind="stable")
    return table.sort_values(first, ascending=order == _LOWEST, kind="stable")


def _open_in_compare(article: Article, reference: str, records: dict[str, Record], sentences: str) -> None:
    """Open the article in Compare with this page's settings, so the picks match. Compare adds the oracle itself."""
    length = {"unit": "Auto"} if sentences == OWN else {"unit": "Sentences", "sentences": int(sentences)}
    models = [name for name, record in records.items() if record.picks and name != "oracle"]
    written = workspace.BETWEEN_SUMMARIES.join(record.text for record in records.values() if not record.picks)
    opened = workspace.Article(article.text, reference, written=written)
    session.current().open(opened, models=models, skip=True, block=False, **length)
    st.switch_page("pages/compare.py")
