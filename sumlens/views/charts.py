"""The chart of which sentences each system picked."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import altair as alt
import pandas as pd
import streamlit as st

from sumlens.views.downloads import download_row
from sumlens.views.style import colour, score_range
from sumlens.views.tracing import Trace
from summarizers import Summary
from summarizers.text.document import Document
from summarizers.text.tokens import words

MOST_COLUMNS = 80
_LONGEST_TOOLTIP = 400  # characters
_LABEL_WIDTH, _LEAST_CELL_WIDTH = 120, 14  # pixels
_VOTES = "Picked by"


class Strip(NamedTuple):
    """One system's row of the chart."""

    name: str
    scores: Sequence[float]  # of each sentence
    palest: float  # the scores that get the palest and the deepest shade
    deepest: float
    picks: set[int]
    status: Mapping[int, str]  # the tooltip's "Picked" value, by sentence; "no" if absent


def picked_strip(summary: Summary) -> Strip:
    picks = set(summary.indices)
    status = {index: f"skipped: {why}" for index, why in summary.skipped.items()} | dict.fromkeys(picks, "yes")
    return Strip(summary.model, summary.scores, *score_range(summary), picks, status)


def written_strip(document: Document, name: str, trace: Trace) -> Strip:
    """Build a written summary's row. A sentence's score is the share of its words that the summary copies."""
    scores = [0.0] * len(document.sentences)
    for index, copied in trace.copied.items():
        scores[index] = len(copied) / len(words(document.sentences[index].tokens))
    return Strip(name, scores, 0, 1, trace.main_sources, dict.fromkeys(trace.main_sources, "a main source"))


def show_agreement(document: Document, strips: Sequence[Strip]) -> None:
    """Draw a cell for each sentence and system, and a last row that counts the systems that picked each sentence."""
    sentences = document.sentences
    votes = Counter(index for strip in strips for index in sorted(strip.picks))
    shown = range(len(sentences)) if len(sentences) <= MOST_COLUMNS else sorted(dict(votes.most_common(MOST_COLUMNS)))
    if not shown:
        return
    table = pd.DataFrame(
        {
            "Model": strip.name,
            "Sentence": index + 1,
            "Text": _opening(sentences[index].line),
            "Score": round(strip.scores[index], 3),
            "Picked": strip.status.get(index, "no"),
            "Models that picked it": votes[index],
            "Shade": _shade(strip, index),
        }
        for strip in strips
        for index in shown
    )
    names = [strip.name for strip in strips]
    x = alt.X("Sentence:O", axis=alt.Axis(labelAngle=0, labelOverlap=True, orient="top"))
    y = alt.Y(
        "Model:N",
        title=None,
        scale=alt.Scale(domain=[*names, _VOTES], paddingInner=0.12),
        axis=alt.Axis(labelLimit=220),
    )
    base = alt.Chart(table).encode(x.scale(paddingInner=0.08), y)
    grid = base.mark_rect(cornerRadius=3).encode(
        alt.Color("Model:N", legend=None).scale(domain=names, range=[colour(name) for name in names]),
        alt.Opacity("Shade:Q", scale=None),
        tooltip=["Model", "Sentence", "Picked", "Score", "Text"],
    )
    totals = (
        base.transform_filter(alt.datum["Models that picked it"] > 0)
        .transform_aggregate(groupby=["Sentence", "Models that picked it"])
        .transform_calculate(Model=repr(_VOTES))
        .mark_text(color="currentColor", fontWeight="bold", fontSize=13)
        .encode(text="Models that picked it:Q")
    )
    least_width = _LABEL_WIDTH + _LEAST_CELL_WIDTH * len(shown)  # a narrower screen scrolls
    st.html(f"<style>.st-key-agreement > * {{ min-width: {least_width}px; }}</style>")
    st.container(key="agreement").altair_chart((grid + totals).properties(height=alt.Step(30)))
    download_row(table.drop(columns="Shade"), "agreement", chart=True)


def _shade(strip: Strip, index: int) -> float:
    share = max(0, strip.scores[index] - strip.palest) / (strip.deepest - strip.palest or 1)
    return 1 if index in strip.picks else round(0.04 + 0.3 * share, 2)


def _opening(line: str) -> str:
    return line if len(line) <= _LONGEST_TOOLTIP else line[:_LONGEST_TOOLTIP] + "…"
