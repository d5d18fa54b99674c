"""A model's picks, a step at a time: the step control, the summary so far, and bars for every sentence."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from html import escape

import altair as alt
import pandas as pd
import streamlit as st

from sumlens.views.inspection import layouts, rows
from sumlens.views.style import colour
from sumlens.views.summaries import sentence_list
from summarizers import Summary

STOP = -1  # stands for a sentence's index, in the row of a model that can choose to stop
_LABELS = 0.46  # of the chart's width
_BAR = 0.6  # of a panel's width; the rest is for the number


@dataclass(frozen=True)
class Panel:
    """A column of bars."""

    title: str
    model: str
    values: Mapping[int, float]  # by sentence
    form: str  # of its numbers
    top: float  # the value of a full bar; the same at every step, so that steps compare
    pick: int | None = None
    notes: Mapping[int, str] = field(default_factory=dict)  # shown after a number, or in place of one


def recorded(summary: Summary) -> int:
    """How many steps have kept their candidates."""
    count = sum(bool(step.candidates) for step in summary.steps)
    if count < len(summary.steps):
        st.caption(f"The replay has the first {count} of {len(summary.steps):,} steps.")
    return count


def step_control(count: int, key: str) -> int:
    """The chosen step, from 0."""
    return st.segmented_control(
        "Step", range(count), default=0, required=True, format_func=lambda step: f"Step {step + 1}", key=key,
        label_visibility="collapsed", wrap=True,
    )  # fmt: skip


def notes(summary: Summary, step: int, indices: Iterable[int]) -> dict[int, str]:
    """For the picks up to this step's, and for the sentences that blocking or a shortlist kept out of it."""
    candidates = summary.steps[step].candidates if step < len(summary.steps) else {}
    passed_over = {index: "passed over" for index in indices if candidates and index not in candidates}
    return passed_over | {done.index: f"pick {number}" for number, done in enumerate(summary.steps[: step + 1], 1)}


def so_far(summaries: Sequence[Summary], step: int) -> None:
    cards = "".join(
        f'<section class="sl-card" style="--model: {colour(summary.model)}">'
        f'<div class="sl-name">{escape(summary.model)}</div><p class="sl-note">The summary after step {step + 1}</p>'
        f"{sentence_list(replace(summary, steps=summary.steps[: step + 1]))}</section>"
        for summary in summaries
    )
    st.html(f'<div class="sl-cards" style="--least: 40%">{cards}</div>')


def bars(summary: Summary, indices: Sequence[int], panels: Sequence[Panel], key: str) -> None:
    picks = {panel.pick for panel in panels} | set(summary.indices[: rows.MOST_LABELLED // 2])
    ranked = sorted(indices, key=lambda index: (index not in picks, -panels[0].values.get(index, 0)))
    shown = rows.choose(indices, key, {"The picks and their closest rivals": sorted(ranked[: rows.MOST_LABELLED])})
    labels = {index: (str(index + 1), summary.document.sentences[index].line) for index in shown}
    if STOP in panels[0].values:
        labels[STOP] = ("■", "Stop: end the summary here")
    layouts.draw(_bars_layout, [panel.title for panel in panels], **_tables(labels, panels))


def _tables(labels: Mapping[int, tuple[str, str]], panels: Sequence[Panel]) -> dict[str, pd.DataFrame]:
    """The panels share one x scale, from 0 to 1, because only a single view follows the page's width."""
    width = (1 - _LABELS) / len(panels)
    starts = [_LABELS + place * width for place in range(len(panels))]
    cells = []
    for panel, start in zip(panels, starts, strict=True):
        low = min([0, *panel.values.values()])
        unit = _BAR * width / (panel.top - low or 1)
        for row, index in enumerate(labels):
            value, zero = panel.values.get(index), start - low * unit
            number = "" if value is None else format(value, panel.form)
            cells.append(
                {
                    "row": row,
                    "zero": zero,
                    "end": zero + (value or 0) * unit,
                    "after": zero + max(value or 0, 0) * unit,
                    "number": " · ".join(filter(None, [number, panel.notes.get(index)])),
                    "colour": colour(panel.model),
                    "strength": 1 if index == panel.pick else 0.45,
                }
            )
    sentences = pd.DataFrame(
        {"row": row, "Sentence": number, "Text": rows.clipped(text), "band": 0.16 if index == panels[0].pick else 0}
        | {f"panel{place}": cells[place * len(labels) + row]["number"] for place in range(len(panels))}
        for row, (index, (number, text)) in enumerate(labels.items())
    )
    titles = pd.DataFrame({"start": starts, "title": [panel.title for panel in panels]})
    return {"sentences": sentences, "cells": pd.DataFrame(cells), "titles": titles}


def _bars_layout(titles: Sequence[str]) -> layouts.Layers:
    def x(column: str) -> alt.X:
        return alt.X(f"{column}:Q", axis=None, scale=alt.Scale(domain=[0, 1], nice=False))

    y = alt.Y("row:O", axis=None)
    tooltip = [alt.Tooltip("Sentence:N"), alt.Tooltip("Text:N")]
    tooltip += [alt.Tooltip(f"panel{place}:N", title=title) for place, title in enumerate(titles)]
    each_row, each_cell = (alt.Chart(alt.NamedData(name)).encode(y) for name in ("sentences", "cells"))
    text = alt.MarkConfig(color="currentColor", fontSize=13, align="left")
    return alt.layer(
        each_row.mark_rect(color="#888888", cornerRadius=4).encode(alt.Opacity("band:Q", scale=None)),
        each_row.mark_text(x=30, align="right", fontWeight="bold").encode(text="Sentence:N"),
        each_row.mark_text(x=40, limit=alt.ExprRef(f"width * {_LABELS} - 60")).encode(text="Text:N"),
        each_cell.mark_bar(height=15, cornerRadius=2).encode(
            x("zero"), alt.X2("end:Q"), alt.Color("colour:N", scale=None), alt.Opacity("strength:Q", scale=None)
        ),
        each_cell.mark_text(dx=5, fontSize=12).encode(x("after"), text="number:N"),
        alt.Chart(alt.NamedData("titles"))
        .mark_text(y=-14, fontWeight="bold", limit=alt.ExprRef(f"width * {(1 - _LABELS) / len(titles)} - 8"))
        .encode(x("start"), text="title:N"),
        each_row.mark_rect(opacity=0).encode(tooltip=tooltip),
        height=alt.Step(24),
        config=alt.Config(text=text),
    )
