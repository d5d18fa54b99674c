"""A replay of DeepChannel's greedy extraction, Algorithm 1 of Shi et al."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from sumlens.views.downloads import csv_button
from sumlens.views.inspection import replay
from sumlens.views.inspection.replay import Panel
from sumlens.views.style import literal
from summarizers import Summary

_SALIENCE, _GAIN = "Salience with this sentence added", "Gain over the summary so far"


@st.fragment
def show(summary: Summary, weighed: Sequence[int]) -> None:
    st.subheader("How it built its summary", anchor=False)
    st.caption(
        f"At each step {literal(summary.model)} tries every sentence that is left, and keeps the one that gives the "
        "summary the most salience: roughly, the average of the Covered bars. A gain can be negative, when a "
        "sentence draws attention away from better ones."
    )
    for notice in summary.notices:
        if notice not in summary.document.notices:  # which head the page
            st.info(literal(notice))
    steps = summary.steps[: replay.recorded(summary)]
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        number = replay.step_control(len(steps), "greedy-step")
        step, gains = steps[number], [_gains(summary, each) for each in range(len(steps))]
        change = f"from {steps[number - 1].score:.3f} to" if number else "to"
        st.markdown(
            f"It adds **sentence {step.index + 1}**, which takes salience {change} {step.score:.3f}.", width="content"
        )

    indices = sorted({*weighed, *summary.indices})
    notes = replay.notes(summary, number, indices)
    top = max(max(each.candidates.values()) for each in steps)
    panels = [Panel(_SALIENCE, summary.model, step.candidates, ".3f", top, step.index, notes)]
    if number:
        top = max(0, *(gain for each in gains for gain in each.values()))
        panels.append(Panel(_GAIN, summary.model, gains[number], "+.3f", top, step.index))
    replay.bars(summary, indices, panels, "greedy-rows")
    replay.so_far([summary], number)
    shown = set(indices)
    table = pd.DataFrame(
        {
            "Step": place + 1,
            "Sentence": index + 1,
            "Text": summary.document.sentences[index].line,
            "Salience": salience,
            "Gain": gains[place].get(index),
            "Picked": index == each.index,
        }
        for place, each in enumerate(steps)
        for index, salience in sorted(each.candidates.items())
        if index in shown
    )
    csv_button(table, "greedy-steps")


def _gains(summary: Summary, step: int) -> dict[int, float]:
    """The first step has none, since an empty summary has no salience."""
    if not step:
        return {}
    return {index: score - summary.steps[step - 1].score for index, score in summary.steps[step].candidates.items()}
