"""A model's picks, a step at a time: the step control, the summary so far, and bars for every sentence."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from html import escape

import altair as alt
import pandas as pd
import streamlit as st

from sumlens.views.inspection import layouts
from sumlens.views.style import colour, counted
from sumlens.views.summaries import sentence_list
from summarizers import Summary

STOP = -1  # used in place of a sentence index for the stop action, in models that have one
_LABELS = 0.46  # the labels' share of the chart's width
_NUMBER = 95  # pixels after a full bar, for its number and note
_NARROW = 800  # pixels; under this, each sentence has a line of its own, with its numbers and bars below


@dataclass(frozen=True)
class Panel:
    """A column of bars."""

    title: str
    model: str
    values: Mapping[int, float]  # by sentence
    form: str  # the format spec of its numbers
    top: float  # the value of a full bar; the same at every step, so that steps compare
    pick: int | None = None
    notes: Mapping[int, str] = field(default_factory=dict)  # shown after a number, or in place of one


def recorded(summary: Summary) -> int:
    """Return how many steps recorded their candidates, and show a caption if some did not."""
    count = sum(bool(step.candidates) for step in summary.steps)
    if count < len(summary.steps):
        st.caption(f"The replay has the first {count} of {len(summary.steps):,} steps.")
    return count


def step_control(count: int, key: str) -> int:
    """Draw the step selector, and return the chosen step, counted from 0."""
    return st.segmented_control(
        "Step", range(count), default=0, required=True, format_func=lambda step: f"Step {step + 1}", key=key,
        label_visibility="collapsed", wrap=True,
    )  # fmt: skip


def notes(summary: Summary, step: int, indices: Iterable[int], limit: int | None) -> dict[int, str]:
    """Label the picks so far, and the sentences that this step could not take. `limit` is in words."""
    candidates = summary.steps[step].candidates if step < len(summary.steps) else {}
    passed_over = {index: "passed over" for index in indices if candidates and index not in candidates}
    picks = {done.index: f"pick {number}" for number, done in enumerate(summary.steps[: step + 1], 1)}
    return passed_over | dict.fromkeys(_too_long(summary, step, limit), "too long") | picks


def misfit(summary: Summary, step: int, scores: Mapping[int, float], limit: int | None) -> str:
    """Return a sentence saying that the word limit ruled out a higher-scoring candidate, or "" if it did not."""
    better = [index for index in _too_long(summary, step, limit) if scores.get(index, 0) > summary.steps[step].score]
    if not (limit and better):
        return ""
    best, left = max(better, key=scores.__getitem__), limit - _words(summary, step)
    return (
        f" It rates sentence {best + 1} higher, but that has {counted(summary.document.sentences[best].length, 'word')}"
        f" and doesn't fit in the {left:,} left."
    )


def _too_long(summary: Summary, step: int, limit: int | None) -> list[int]:
    """Return the unpicked sentences that exceed the word limit at this step, or none if the pick itself exceeds it."""
    if not limit or step >= len(summary.steps) or _words(summary, step + 1) > limit:
        return []
    left, taken = limit - _words(summary, step), {done.index for done in summary.steps[:step]}
    return [index for index, one in enumerate(summary.document.sentences) if one.length > left and index not in taken]


def _words(summary: Summary, steps: int) -> int:
    return sum(summary.document.sentences[done.index].length for done in summary.steps[:steps])


def so_far(summaries: Sequence[Summary], step: int) -> None:
    cards = "".join(
        f'<section class="sl-card" style="--model: {colour(summary.model)}">'
        f'<div class="sl-name">{escape(summary.model)}</div><p class="sl-note">The summary after step {step + 1}</p>'
        f"{sentence_list(replace(summary, steps=summary.steps[: step + 1]))}</section>"
        for summary in summaries
    )
    st.html(f'<div class="sl-cards" style="--least: 40%">{cards}</div>')


def bars(summary: Summary, indices: Sequence[int], panels: Sequence[Panel], key: str) -> None:
    picks = {panel.pick for panel in panels} | set(summary.indices[: layouts.MOST_LABELLED // 2])
    ranked = sorted(indices, key=lambda index: (index not in picks, -panels[0].values.get(index, 0)))
    shown = layouts.choose(
        indices, key, {"The picks and their closest rivals": sorted(ranked[: layouts.MOST_LABELLED])}
    )
    labels = {index: (str(index + 1), summary.document.sentences[index].line) for index in shown}
    if STOP in panels[0].values:
        labels[STOP] = ("■", "Stop: end the summary here")
    width = layouts.width()
    sentences = pd.DataFrame(
        {"Sentence": number, "Text": layouts.clipped(text)} | {panel.title: _number(panel, index) for panel in panels}
        for index, (number, text) in labels.items()
    )
    titles = [panel.title for panel in panels]
    layouts.draw(_bars_layout, titles, width < _NARROW, sentences=sentences, cells=_cells(labels, panels, width))


def _number(panel: Panel, index: int) -> str:
    number = format(panel.values[index], panel.form) if index in panel.values else ""
    return " · ".join(filter(None, [number, panel.notes.get(index)]))


def _starts(panels: int, narrow: bool) -> list[float]:
    """Return each panel's left edge on one shared x scale from 0 to 1. Only a single view resizes with the page."""
    first = 0 if narrow else _LABELS
    return [first + place * (1 - first) / panels for place in range(panels)]


def _cells(labels: Mapping[int, tuple[str, str]], panels: Sequence[Panel], width: int) -> pd.DataFrame:
    narrow = width < _NARROW
    starts = _starts(len(panels), narrow)
    full = 1 - starts[-1] - (10 if narrow else _NUMBER) / width
    cells = []
    for panel, start in zip(panels, starts, strict=True):
        low = min([0, *panel.values.values()])
        unit = full / (panel.top - low or 1)
        for index, (number, _) in labels.items():
            value, zero = panel.values.get(index, 0), start - low * unit
            cells.append(
                {
                    "Sentence": number,
                    "zero": zero,
                    "end": zero + value * unit,
                    "after": start if narrow else zero + max(value, 0) * unit,
                    "number": _number(panel, index),
                    "colour": colour(panel.model),
                    "strength": 1 if index == panel.pick else 0.45,
                    "band": 0.16 if panel is panels[0] and index == panel.pick else 0,
                }
            )
    return pd.DataFrame(cells)


def _bars_layout(titles: Sequence[str], narrow: bool) -> layouts.Layers:
    def x(column: str) -> alt.X:
        return alt.X(f"{column}:Q", axis=None, scale=alt.Scale(domain=[0, 1], nice=False))

    y = alt.Y("Sentence:N", axis=None, sort=None)
    # Vega reads an apostrophe in a field's name as the start of a quotation.
    tooltip = [alt.Tooltip(name.replace("'", r"\'") + ":N", title=name) for name in ("Sentence", "Text", *titles)]
    each_row, each_cell = (alt.Chart(alt.NamedData(name)).encode(y) for name in ("sentences", "cells"))
    label_y, number_y, bar_y, bar_height = (-14, 3, 16, 8) if narrow else (0, 0, 0, 15)
    limit = alt.ExprRef(f"width * {1 if narrow else _LABELS} - 50")
    heading = alt.Chart(alt.NamedData("sentences")).transform_sample(1).mark_text(y=-14, fontWeight="bold")
    starts = zip(_starts(len(titles), narrow), titles, strict=True)
    return alt.layer(
        each_cell.mark_rect(color="#888888", cornerRadius=4).encode(alt.Opacity("band:Q", scale=None)),
        each_row.mark_text(x=30, dy=label_y, align="right", fontWeight="bold").encode(text="Sentence:N"),
        each_row.mark_text(x=40, dy=label_y, limit=limit).encode(text="Text:N"),
        each_cell.mark_bar(height=bar_height, yOffset=bar_y, cornerRadius=2).encode(
            x("zero"), alt.X2("end:Q"), alt.Color("colour:N", scale=None), alt.Opacity("strength:Q", scale=None)
        ),
        each_cell.mark_text(dx=5, dy=number_y, fontSize=12).encode(x("after"), text="number:N"),
        *(heading.encode(x=alt.datum(start), text=alt.value(title)) for start, title in starts),
        each_row.mark_rect(opacity=0).encode(tooltip=tooltip),
        height=alt.Step(50 if narrow else 24),
        config=alt.Config(text=alt.MarkConfig(color="currentColor", fontSize=13, align="left")),
    )
