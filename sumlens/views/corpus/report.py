"""The benchmarks' charts, for the user's corpus."""

from dataclasses import replace
from functools import partial

import streamlit as st

from sumlens.views import navigation
from sumlens.views.corpus import differences
from sumlens.views.corpus.work import WHOLE, Report
from sumlens.views.measured import lengths, positions, scores
from sumlens.views.measured.tables import show as show_table
from summarizers.evaluation import tables
from summarizers.evaluation.results import Column


def show(report: Report) -> None:
    if report.domains > max(1, shown := len(report.runs) - 1):
        st.caption(f"The corpus has {report.domains:,} domains; the {shown} largest are also shown apart.")
    if max(record.sentences for record in report.whole.records["lead"]) == 1:
        st.info(
            "Every article here has only one sentence to pick, so all models give the same summary and there is "
            "nothing to compare. If the articles are longer than that, check which column is read as the article."
        )
        return
    views = {"Scores": _scores, "Position": _positions, "Length": _lengths, "Where models differ": _differences}
    navigation.tabs({title: partial(view, report) for title, view in views.items()}, "corpus-tab")


def _domain(report: Report) -> str:
    if len(report.runs) == 1:
        return WHOLE
    return st.selectbox("Domain", list(report.runs), key="corpus-domain", width=260, persist_state="session")


def _scores(report: Report) -> None:
    with st.container(horizontal=True, gap="medium"):
        domain, metric = _domain(report), scores.metric_picker()
    scores.ranking(report.rows(tables.scores, domain), metric)
    if len(report.runs) > 1:
        st.subheader("Every model on every domain", anchor=False)
        scores.grid(report.table(tables.scores).rows, metric)


def _positions(report: Report) -> None:
    positions.panels(report.table(tables.positions).rows, "Domain", "corpus")
    sizes = report.table(tables.corpora)
    st.caption(sizes.method)
    show_table(replace(sizes, columns=sizes.columns | {"corpus": Column("Domain")}), "domains")


def _lengths(report: Report) -> None:
    lengths.show(report.rows(tables.lengths, _domain(report)))


def _differences(report: Report) -> None:
    controls = st.container(horizontal=True, gap="medium")
    with controls:
        run = report.runs[_domain(report)]
    differences.show(run, controls)
