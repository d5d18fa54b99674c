"""The benchmarks' charts, for the user's corpus."""

from dataclasses import replace
from functools import partial

import streamlit as st

from sumlens.views import navigation
from sumlens.views.corpus import differences
from sumlens.views.corpus.work import WHOLE, Report
from sumlens.views.measured import lengths, positions, scores
from sumlens.views.measured.tables import show as show_table
from sumlens.views.style import counted, literal
from summarizers.evaluation import tables
from summarizers.evaluation.results import Column

_TAB, _KEPT_TAB = "corpus-tab", "corpus-kept-tab"


def show(report: Report) -> None:
    if report.domains > max(1, shown := len(report.runs) - 1):
        st.caption(f"The corpus has {report.domains:,} domains; the {shown} largest are also shown apart.")
    if max(record.sentences for record in report.whole.records["lead"]) == 1:
        st.info(
            "Every article here has only one sentence to pick, so all models give the same summary and there is "
            "nothing to compare. If the articles are longer than that, check which column is read as the article."
        )
        return
    has_references = "oracle" in report.whole.records
    if has_references and not _references_fit(report):
        return
    for name, records in report.whole.records.items():
        if cut := sum(record.words_read is not None for record in records):
            st.warning(literal(f"{name} could read only the start of {cut:,} of {counted(len(records), 'article')}."))
    views = {"Scores": _scores, "Position": _positions, "Length": _lengths, "Where models differ": _differences}
    if not has_references:  # positions are drawn against the oracle's
        del views["Position"]
    # Tabs have no persist_state, so the open one is kept under a second key while the user is on another page.
    st.session_state.setdefault(_TAB, st.session_state.get(_KEPT_TAB, "Scores"))
    if st.session_state[_TAB] not in views:
        st.session_state[_TAB] = "Scores"
    st.session_state[_KEPT_TAB] = st.session_state[_TAB]
    navigation.tabs({title: partial(view, report) for title, view in views.items()}, _TAB)


def _references_fit(report: Report) -> bool:
    """Warn of references that share no word with their articles. Return False if most share none."""
    scores = [record.scores["rouge1"] for record in report.whole.records["oracle"]]
    unmatched = scores.count(0)
    fit = 2 * unmatched <= len(scores)
    finding = f"In {unmatched:,} of {counted(len(scores), 'article')}, the summary shares no word with the article"
    if not fit:
        st.error(
            f"{finding}, so the models can't be compared. ROUGE reads only the letters a to z and digits. "
            "Check that the summaries are in English, and which column is read as the summary."
        )
    elif unmatched:
        st.warning(f"{finding}, so every model scores 0 there.")
    return fit


def _domain(report: Report) -> str:
    if len(report.runs) == 1:
        return WHOLE
    return st.selectbox("Domain", list(report.runs), key="corpus-domain", width=260, persist_state="session")


def _scores(report: Report) -> None:
    with st.container(horizontal=True, gap="medium"):
        domain, metric = _domain(report), scores.metric_picker(report.metrics, "corpus-metric")
    scores.ranking(report.rows(report.scores, domain), metric)
    if len(report.runs) > 1:
        st.subheader("Every model on every domain", anchor=False)
        scores.grid(report.table(report.scores).rows, metric)


def _positions(report: Report) -> None:
    positions.panels(report.table(tables.positions).rows, "Domain", "corpus", caveats={})
    sizes = report.table(tables.corpora)
    st.caption(sizes.method)
    show_table(replace(sizes, columns=sizes.columns | {"corpus": Column("Domain")}), "domains")


def _lengths(report: Report) -> None:
    lengths.show(report.rows(tables.lengths, _domain(report)))


def _differences(report: Report) -> None:
    controls = st.container(horizontal=True, gap="medium")
    with controls:
        run = report.runs[_domain(report)]
    differences.show(run, report.metrics, controls)
