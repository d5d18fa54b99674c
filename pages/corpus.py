"""The Corpus page: the benchmarks, run on the user's own corpus."""

import streamlit as st

from sumlens.views import evaluation, navigation, results
from sumlens.views.corpus import report, source
from sumlens.views.measured import tables
from summarizers.evaluation.metrics import WITHOUT_REFERENCES

navigation.begin_page(
    "Corpus", "Upload your own articles, and see which model suits them, or how your own system does."
)
tables.add_style()
left, right = st.columns(2, gap="large")
with left:
    source.uploader()
with right, st.container(horizontal=True):
    offered = [name for name in results.sources() if name != "lead"] + evaluation.offered_systems()
    names = st.multiselect(
        "Models", offered, [name for name in ("wordcover", "lstm-pointer", "deepchannel") if name in offered],
        key="corpus-models", wrap=True, persist_state="session",
        help="Lead is always included, and so is the oracle if the file has summaries.",
    )  # fmt: skip
    length = st.selectbox(
        "Sentences", ["Auto", *range(1, 11)], 3, key="corpus-sentences", width=110, persist_state="session",
        help="On Auto, a model that can choose its own length does; the others take three sentences.",
    )  # fmt: skip

if work := source.current():
    with right:
        usual = ["rouge"] if work.has_references else WITHOUT_REFERENCES
        metrics = evaluation.metrics_picker("corpus-metrics", usual, work.has_references)
    if not metrics:
        st.info("Choose at least one measure to score by.")
    elif found := work.report(names, length if isinstance(length, int) else None, metrics):
        report.show(found)
