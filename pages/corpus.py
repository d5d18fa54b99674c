"""The benchmarks, on the user's own corpus."""

import streamlit as st

from sumlens.views import navigation, results
from sumlens.views.corpus import report, source
from sumlens.views.measured import tables

navigation.begin_page("Corpus", "Upload your own articles with their summaries, and see which model suits them.")
tables.add_style()
left, right = st.columns(2, gap="large")
with left:
    source.uploader()
with right, st.container(horizontal=True):
    offered = [name for name in results.sources() if name != "lead"]
    names = st.multiselect(
        "Models", offered, [name for name in ("wordcover", "lstm-pointer", "deepchannel") if name in offered],
        key="corpus-models", wrap=True, persist_state="session",
        help="Lead and the oracle are always included.",
    )  # fmt: skip
    length = st.selectbox(
        "Sentences", ["Auto", *range(1, 11)], 3, key="corpus-sentences", width=110, persist_state="session",
        help="On Auto, a model that can choose its own length does; the others take three sentences.",
    )  # fmt: skip

if (work := source.current()) and (found := work.report(names, length if isinstance(length, int) else None)):
    report.show(found)
