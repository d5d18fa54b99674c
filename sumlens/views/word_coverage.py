"""Show why wordcover chose its sentences: the words that it expects in a summary, and the runner-up sets."""

from html import escape

import streamlit as st

from sumlens.views.style import colour
from summarizers import Summary
from summarizers.summary import Word


def show(summary: Summary) -> None:
    covered, missed = summary.key_words()
    st.subheader("Why these sentences", anchor=False)
    st.caption(
        "The model gives each word a chance of being in a person's summary, then picks the set of sentences "
        "that covers the most likely words for its length."
    )
    st.html(_chips(summary, "Key words covered", "sl-covered", covered))
    st.html(_chips(summary, "Key words missed", "sl-missed", missed))
    if not summary.sets:  # the parts of an outline, and several documents, are each searched on their own
        return
    rows = [
        {"Sentences": ", ".join(str(index + 1) for index in found.indices), "Score": f"{100 * found.score:.1f}"}
        for found in summary.sets
    ]
    note = "Expected ROUGE, plus a gain for the main point, less costs for what reads badly alone. The first won."
    st.html(f'<div class="sl-name">Best sets</div><p class="sl-note">{note}</p>')
    st.table(rows, border="horizontal", hide_index=True)


def _chips(summary: Summary, title: str, kind: str, words: list[Word]) -> str:
    text = summary.document.text
    chips = "".join(
        f'<span class="sl-chip">{escape(text[word.start : word.end])} <small>{word.chance:.0%}</small></span>'
        for word in words
    )
    return (
        f'<div class="sl-name">{title}</div>'
        f'<div class="sl-chips {kind}" style="--model: {colour(summary.model)}">{chips or "None"}</div>'
    )
