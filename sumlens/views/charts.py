"""Altair charts."""

from collections import Counter
from collections.abc import Sequence

import altair as alt
import pandas as pd

from sumlens.views.results import Result
from sumlens.views.style import colour, score_range

MOST_COLUMNS = 80
_LONGEST_TOOLTIP = 400  # characters
_VOTES = "Picked by"


def agreement(results: Sequence[Result]) -> alt.LayerChart | alt.FacetChart:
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
                "strength": 1 if index in picks else 0.04 + 0.3 * max(0, summary.scores[index] - low) / spread,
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
    grid = (
        alt.Chart(pd.DataFrame(cells))
        .mark_rect(cornerRadius=3)
        .encode(
            x.scale(paddingInner=0.08),
            y,
            alt.Color("Model:N", legend=None).scale(domain=names, range=[colour(name) for name in names]),
            alt.Opacity("strength:Q", scale=None),
            tooltip=["Model", "Sentence", "Picked", "Score", "Text"],
        )
    )
    counts = pd.DataFrame(
        {"Model": _VOTES, "Sentence": index + 1, "Models": votes[index]} for index in shown if votes[index]
    )
    totals = alt.Chart(counts).mark_text(color="#808495", fontWeight="bold", fontSize=14).encode(x, y, text="Models:Q")
    return (grid + totals).properties(height=alt.Step(30))


def _opening(line: str) -> str:
    return line if len(line) <= _LONGEST_TOOLTIP else line[:_LONGEST_TOOLTIP] + "…"
