"""Show which models change their picks when the same sentences come in another order."""

import random
from collections.abc import Mapping, Sequence

import altair as alt
import pandas as pd
import streamlit as st

from sumlens.views.downloads import download_row
from sumlens.views.measured import cards
from sumlens.views.measured.axes import Layers, by_model, draw_wide, named_rows, tooltips
from sumlens.views.measured.tables import listed
from sumlens.views.position.article import Subject
from sumlens.views.style import counted, literal

_SEED = "shuffles"


@st.fragment
def show(subject: Subject, names: Sequence[str]) -> None:
    st.subheader("Change the order", anchor=False)
    st.caption(
        f"Each model picks {counted(subject.picks, 'sentence')} from the article as written, then from the same "
        "sentences in another order. One that goes by the words keeps its picks; one that goes by position drops them."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        kind = st.segmented_control(
            "Order", ["Reversed", "Shuffled"], default="Reversed", required=True, key="order",
            label_visibility="collapsed", persist_state="session",
        )  # fmt: skip
        if kind == "Shuffled" and st.button("Shuffle again", icon=":material/shuffle:"):
            st.session_state[_SEED] = st.session_state.get(_SEED, 0) + 1
    order = subject.order[::-1] if kind == "Reversed" else shuffled(subject.order, st.session_state.get(_SEED, 0))
    before = {name: subject.probe(name).picks for name in names}
    after = {name: subject.probe(name, order).picks for name in names}
    kept = {name: len(set(before[name]) & set(after[name])) for name in names}
    kept = dict(sorted(kept.items(), key=lambda item: -item[1]))

    st.markdown(literal(finding(kept, subject.picks)))
    table = pd.DataFrame(
        {"Model": name, "Sentence": index + 1, "Moved to place": order.index(index) + 1, "Text": subject.text(index)}
        | {"Picked as written": index in before[name], "Picked when moved": index in after[name]}
        for name in kept
        for index in sorted({*before[name], *after[name]})
    )
    draw_wide(_chart(table, subject, kept))
    st.caption(
        f"◯ picked as written  ·  ● picked when {kind.lower()}  ·  ◉ picked both times. Sentences keep their "
        "original numbers. Hover over a mark, or tap it, to read its sentence."
    )
    name = st.selectbox("Read the picks of", names, key="probe-read", width=260, persist_state="session")
    first = cards.card("As written", name, name, subject.document, before[name])
    st.html(cards.side_by_side(first, cards.card(kind, name, name, subject.document, after[name])))
    download_row(table, "reordering", chart=True)


def shuffled(order: Sequence[int], seed: int) -> list[int]:
    """Return a random permutation that differs from the given order."""
    chance, moved = random.Random(seed), list(order)
    while moved == list(order):
        chance.shuffle(moved)
    return moved


def finding(kept: Mapping[str, int], picks: int) -> str:
    groups = {"Kept every pick": range(picks, picks + 1), "Changed some": range(1, picks), "Changed all": range(1)}
    found = {label: [name for name, count in kept.items() if count in counts] for label, counts in groups.items()}
    return " ".join(f"{label}: {listed(names)}." for label, names in found.items() if names)


def _chart(table: pd.DataFrame, subject: Subject, kept: Mapping[str, int]) -> Layers:
    labels = {name: f"{name} · kept {count} of {subject.picks}" for name, count in kept.items()}
    x = alt.X("Sentence:O").scale(domain=[index + 1 for index in subject.order])
    base = alt.Chart(table.assign(Result=table["Model"].map(labels))).encode(
        x.axis(labelAngle=0, labelOverlap=True, orient="top"),
        named_rows("Result", list(labels.values())),
        by_model(list(kept)),
        tooltip=tooltips("Model", "Sentence", "Moved to place", "Text"),
    )
    return alt.layer(
        base.transform_filter("datum['Picked as written']").mark_point(size=400, strokeWidth=2, opacity=1),
        base.transform_filter("datum['Picked when moved']").mark_circle(size=140, opacity=1),
    ).properties(height=alt.Step(32))
