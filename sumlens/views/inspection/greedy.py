"""A replay of DeepChannel's greedy extraction, Algorithm 1 of Shi et al."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from sumlens.views.downloads import download_row
from sumlens.views.inspection import replay
from sumlens.views.inspection.replay import Panel
from sumlens.views.style import literal
from summarizers import Summary

_SALIENCE, _GAIN = "Salience with it added", "Gain in salience"


@st.fragment
def show(summary: Summary, weighed: Sequence[int], limit: int | None) -> None:
    """Replay the greedy steps. `limit` is the most words that the summary may have."""
    st.subheader("How it built its summary", anchor=False)
    st.caption(
        f"At each step {literal(summary.model)} tries every sentence that is left, and keeps the one that gives the "
        "summary the most salience: roughly, the average of the Covered bars. A gain can be negative, when a "
        "sentence draws attention away from better ones."
    )
    for notice in summary.notices:
        if notice not in summary.document.notices:  # those are already shown at the top of the page
            st.info(literal(notice))
    steps = summary.steps[: replay.recorded(summary)]
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        number = replay.step_control(len(steps), "greedy-step")
        step, gains = steps[number], [_gains(summary, each) for each in range(len(steps))]
        st.markdown(_describe_step(summary, number, limit), width="content")

    indices = sorted({*weighed, *summary.indices})
    notes = replay.notes(summary, number, indices, limit)
    top = max(max(each.candidates.values()) for each in steps)
    panels = [Panel(_SALIENCE, summary.model, step.candidates, ".3f", top, step.index, notes)]
    if gains[number]:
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
    download_row(table, "greedy-steps", chart=True)


def _describe_step(summary: Summary, number: int, limit: int | None) -> str:
    step, before = summary.steps[number], summary.steps[number - 1].score if number else 0
    story = f"It adds **sentence {step.index + 1}**, "
    if step.score:
        story += f"which takes salience {f'from {before:.3f} ' if before else ''}to {step.score:.3f}."
    else:  # it is too short to be scored, or not on the shortlist
        story += "unscored, as it can take none of those that it scored."
    return story + replay.misfit(summary, number, step.candidates, limit)


def _gains(summary: Summary, step: int) -> dict[int, float]:
    """Return each candidate's gain in salience, or nothing if the summary so far has no salience, as at step 0."""
    if not (step and summary.steps[step - 1].score):
        return {}
    return {index: score - summary.steps[step - 1].score for index, score in summary.steps[step].candidates.items()}
