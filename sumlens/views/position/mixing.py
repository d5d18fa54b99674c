"""A Transformer's input is alpha x the sentence + beta x its position (Zhong et al. 2019, Table 4)."""

from collections.abc import Sequence

import altair as alt
import pandas as pd
import streamlit as st

from sumlens.views import results
from sumlens.views.downloads import download_row
from sumlens.views.measured import cards
from sumlens.views.measured.axes import GREY, Layers
from sumlens.views.position.article import Subject
from sumlens.views.style import colour

_WEIGHTS = (0.0, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)


@st.fragment
def show(subject: Subject, names: Sequence[str]) -> None:
    st.subheader("Turn position up or down", anchor=False)
    st.caption(
        "A Transformer reads α × a sentence's words + β × its position. At β = 0 it can't tell the order, and at α = 0 "
        "it sees nothing else. The paper trains anew for each mix; these sliders change only what the model is shown."
    )
    if not (able := [name for name in names if "alpha" in results.model(name).options]):
        st.info("Add a Transformer to the models above to try this.")
        return
    left, right = st.columns([3, 2], gap="large")
    with left:
        name = st.selectbox("Transformer", able, width=260, key="mixed", persist_state="session")
        alpha, beta = (
            column.select_slider(label, _WEIGHTS, 1.0, format_func="{:g}".format, key=key, persist_state="session")
            for column, key, label in zip(
                st.columns(2), ("alpha", "beta"), ("α, the words", "β, position"), strict=True
            )
        )
        trained, mixed = subject.probe(name), subject.probe(name, alpha=alpha, beta=beta)
        table = pd.DataFrame(
            {"Sentence": index + 1, "Score": mixed.scores[index], "Picked": index in mixed.picks}
            | {"Score as trained": trained.scores[index], "Text": subject.text(index)}
            for index in subject.order
        )
        st.altair_chart(_chart(table, name))
        st.caption("Bars are the scores at this mix, and solid ones are the picks. Dashes mark the scores as trained.")
        download_row(table.assign(Model=name, Alpha=alpha, Beta=beta), "alpha-and-beta", chart=True)
    note = f"{name} keeps {len(set(mixed.picks) & set(trained.picks))} of the {subject.picks} that it picks as trained."
    if mixed == trained:
        note = "This is how it was trained. Move a slider to see what changes."
    right.html(cards.card(f"At α = {alpha:g} and β = {beta:g}", note, name, subject.document, mixed.picks))


def _chart(table: pd.DataFrame, name: str) -> Layers:
    base = alt.Chart(table).encode(
        alt.X("Sentence:O").axis(labelAngle=0, labelOverlap=True),
        tooltip=[
            alt.Tooltip("Sentence:O"),
            alt.Tooltip("Score:Q", format=".3f"),
            alt.Tooltip("Score as trained:Q", format=".3f"),
            alt.Tooltip("Text:N"),
        ],
    )
    solid = alt.when("datum.Picked").then(alt.value(1)).otherwise(alt.value(0.35))
    return alt.layer(
        base.mark_bar(color=colour(name)).encode(alt.Y("Score:Q", title="Score"), opacity=solid),
        base.mark_tick(color=GREY, thickness=2, opacity=1).encode(y="Score as trained:Q"),
    ).properties(height=260)
