"""Two summaries of one article, ranked by salience, as in Table 1 of Shi et al."""

from collections.abc import Sequence
from html import escape

import pandas as pd
import streamlit as st

from sumlens.views.downloads import download_row
from sumlens.views.inspection import layouts
from sumlens.views.inspection.weighing import weigh
from sumlens.views.results import Request
from sumlens.views.style import colour, counted
from summarizers import Summary
from summarizers.models.salience import Salience

_DECIMALS = 3


@st.fragment
def show(request: Request, own: Summary, weighed: Sequence[int]) -> None:
    st.subheader("Rank two summaries", anchor=False)
    st.caption(
        "Type two summaries in any words, and the model says which accounts for more of the article. "
        "Until you do, the article's first and last sentences stand in."
    )
    found: dict[str, Salience] = {}
    for column, letter, index in zip(st.columns(2), "AB", (weighed[0], weighed[-1]), strict=True):
        stand_in = own.document.sentences[index]
        with column:
            typed = st.text_area(
                f"Summary {letter}", key=f"ranked-{letter}", placeholder=layouts.clipped(stand_in.line),
                persist_state="session",
            )  # fmt: skip
            if salience := weigh(own.model, request, own.document, typed.strip() or [stand_in]):
                found[letter] = salience
                st.html(_meter(own.model, salience))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Rank them")  # clicking takes the focus from the text box, which submits its text
        if len(found) < 2:
            return
        st.markdown(_verdict(found["A"], found["B"]))
    st.caption(
        "Salience compares summaries of one article only. It tends to rise with more sentences and with the "
        "article's own wording, and does not check that a summary is true."
    )
    table = pd.DataFrame(
        {"Summary": letter, "Text": " ".join(one.summary), "Salience": one.score, "log P(D | S)": one.total}
        for letter, one in found.items()
    )
    download_row(table, "salience")


def _meter(model: str, salience: Salience) -> str:
    return (
        f'<div class="sl-meter" style="--model: {colour(model)}; --filled: {salience.score:.1%}"></div>'
        f'<p class="sl-salience"><b>Salience {salience.score:.{_DECIMALS}f}</b> by {escape(model)} · '
        f"{counted(len(salience.summary), 'sentence')}</p>"
    )


def _verdict(a: Salience, b: Salience) -> str:
    if round(a.score, _DECIMALS) == round(b.score, _DECIMALS):
        return "**The two are equally salient.**"
    letter, better, worse = ("A", a, b) if a.score > b.score else ("B", b, a)
    covered = int((better.covered > worse.covered).sum())
    return f"**Summary {letter} is more salient.** It covers {covered:,} of the {len(a.indices):,} sentences better."
