"""The shipped scores, for one corpus at a time and for all together."""

import streamlit as st

from sumlens.views.measured import scores, tables
from sumlens.views.measured.tables import distinct
from summarizers.evaluation.results import Results, Row
from summarizers.evaluation.tables import OWN, TWO_OR_THREE

_LENGTHS = {TWO_OR_THREE: "2 for CNN, 3 for Daily Mail", OWN: "As many as the model likes"}


def show(results: Results) -> None:
    rows = results.tables["scores"].rows
    with st.container(horizontal=True, gap="medium"):
        corpus = st.selectbox("Corpus", distinct(rows, "corpus"), key="ranked", width=240, persist_state="session")
        lengths = distinct((row for row in rows if row["corpus"] == corpus), "sentences")
        length = st.selectbox(
            "Sentences a summary", lengths, format_func=lambda length: _LENGTHS.get(length, length), width=260,
            key=f"length-{corpus}", disabled=len(lengths) == 1, persist_state="session",
        )  # fmt: skip
        metric = scores.metric_picker()
    tables.say_if_outdated(results)
    if length == OWN:
        st.caption("Only the systems that choose their own length, against Lead at three sentences.")
    scores.ranking([row for row in rows if (row["corpus"], row["sentences"]) == (corpus, length)], metric)

    st.subheader("Every model on every corpus", anchor=False)
    scores.grid(at_usual_length(rows), metric)
    st.caption(
        "Each corpus has its own number of sentences. wordcover trained on all of these corpora, and the other "
        "networks on CNN/DailyMail alone, so elsewhere their scores show how well news training carries over."
    )
    tables.provenance(results)


def at_usual_length(rows: list[Row]) -> list[Row]:
    return [row for row in rows if row["sentences"] not in _LENGTHS]
