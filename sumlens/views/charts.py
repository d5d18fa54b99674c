"""Altair charts."""

from collections import Counter
from collections.abc import Sequence

import altair as alt
import pandas as pd
import streamlit as st

from sumlens.views.results import Result
from sumlens.views.style import colour, score_range

MOST_COLUMNS = 80
_LONGEST_TOOLTIP = 400  # characters
_LABEL_WIDTH, _LEAST_CELL_WIDTH = 120, 10  # pixels
_VOTES = "Picked by"


def show_agreement(results: Sequence[Result]) -> None:
    """A cell for each sentence and model, over a row that counts the models that picked the sentence."""
    sentences = results[0].summary.document.sentences
    votes = Counter(index for result in results for index in result.summary.indices)
    shown = range(len(sentences)) if len(sentences) <= MOST_COLUMNS else sorted(dict(votes.most_common(MOST_COLUMNS)))
    cells = []
    for result in results:
        summary, picks = result.summary, set(result.summary.indices)
        low, high = score_range(summary)
        spread = high - low or 1
        status = {index: f"skipped: {why}" for index, why in summary.skipped.items()} | dict.fromkeys(picks, "yes")
        cells += [
            {
                "Model": result.summary.model,
                "Sentence": index + 1,
                "Text": _opening(sentences[index].line),
                "Score": round(summary.scores[index], 3),
                "Picked": status.get(index, "no"),
                "Models that picked it": votes[index],
                "Shade": 1 if index in picks else round(0.04 + 0.3 * max(0, summary.scores[index] - low) / spread, 2),
            }
            for index in shown
        ]
    names = [result.summary.model for result in results]
    x = alt.X("Sentence:O", axis=alt.Axis(labelAngle=0, labelOverlap=True, orient="top"))
    y = alt.Y(
        "Model:N",
        title=None,
        scale=alt.Scale(domain=[*names, _VOTES], paddingInner=0.12),
        axis=alt.Axis(labelLimit=220),
    )
    base = alt.Chart(pd.DataFrame(cells)).encode(x.scale(paddingInner=0.08), y)
    grid = base.mark_rect(cornerRadius=3).encode(
        alt.Color("Model:N", legend=None).scale(domain=names, range=[colour(name) for name in names]),
        alt.Opacity("Shade:Q", scale=None),
        tooltip=["Model", "Sentence", "Picked", "Score", "Text"],
    )
    totals = (
        base.transform_filter(alt.datum["Models that picked it"] > 0)
        .transform_aggregate(groupby=["Sentence", "Models that picked it"])
        .transform_calculate(Model=repr(_VOTES))
        .mark_text(color="currentColor", fontWeight="bold", fontSize=14)
        .encode(text="Models that picked it:Q")
    )
    least_width = _LABEL_WIDTH + _LEAST_CELL_WIDTH * len(shown)  # a narrower screen scrolls
    st.html(f"<style>.st-key-agreement > * {{ min-width: {least_width}px; }}</style>")
    st.container(key="agreement").altair_chart((grid + totals).properties(height=alt.Step(30)))


def _opening(line: str) -> str:
    return line if len(line) <= _LONGEST_TOOLTIP else line[:_LONGEST_TOOLTIP] + "…"
