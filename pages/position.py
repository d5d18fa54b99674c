"""The Position page: where the best sentences lie, and how much the models rely on position."""

import streamlit as st

from sumlens.views import navigation
from sumlens.views.measured import tables
from sumlens.views.position import article, corpora, decoders, mixing, reordering


def probes() -> None:
    subject, names = article.inputs()
    if subject and names:
        reordering.show(subject, names)
        mixing.show(subject, names)
    elif subject:
        st.info("Choose at least one model.")


navigation.begin_page(
    "Position",
    "News puts its main point first, and other writing may not. Does a model read the words, or count on that?",
)
tables.add_style()
views = {
    "Where the best sentences lie": corpora.where_picks_lie,
    "Gain against bias": corpora.gain_against_bias,
    "Pointer against SeqLab": decoders.show,
    "Probe your article": probes,
}
navigation.tabs(views, "position-tab")
