"""A replay of the pointer's steps, beside SeqLab's fixed scores."""

import pandas as pd
import streamlit as st

from sumlens.views.downloads import csv_button
from sumlens.views.inspection import inputs, replay
from sumlens.views.inspection.replay import STOP, Panel
from sumlens.views.style import literal
from summarizers import Summary

_CHANCE, _GLIMPSE, _SCORE = "Pointer's chance", "Pointer's glimpse", "SeqLab's score"


def model_pair() -> tuple[str, str]:
    *columns, guide = st.columns([23, 23, 54], vertical_alignment="center")
    chosen = [
        column.selectbox(label, inputs.models(label.lower()), key=label.lower(), persist_state="session")
        for column, label in zip(columns, ("Pointer", "SeqLab"), strict=True)
    ]
    guide.caption(
        "Go through the steps. The pointer's bars move: it reads its last pick, looks over the article (its glimpse), "
        "then gives each sentence that is left a chance. SeqLab's bars stay put: it scores each sentence once and "
        "takes the highest. Hover to read whole sentences."
    )
    return chosen[0], chosen[1]


@st.fragment
def show(pointer: Summary, seqlab: Summary) -> None:
    """SeqLab was asked for as many picks as the pointer made; trigram blocking can leave it fewer."""
    for notice in dict.fromkeys(pointer.notices + seqlab.notices):
        st.info(literal(notice))
    picks = replay.recorded(pointer)
    stopped = picks == len(pointer.steps) < len(pointer.stop_chances)
    chances = [_chances(pointer, number) for number in range(picks + stopped)]
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        number = replay.step_control(len(chances), "pointer-step")
        st.markdown(_story(pointer, seqlab, number), width="content")

    step = pointer.steps[number] if number < picks else None
    pick, glimpse = (step.index, step.glimpse) if step else (STOP, {})
    rival = _pick(seqlab, number)
    scores = {index: score for index, score in enumerate(seqlab.scores) if index not in seqlab.skipped}
    top_chance = max(max(each.values()) for each in chances)
    top_glimpse = max(max(step.glimpse.values()) for step in pointer.steps[:picks])
    taken, rivals = (replay.notes(summary, number, scores) for summary in (pointer, seqlab))
    panels = [
        Panel(_CHANCE, pointer.model, chances[number], ".0%", top_chance, pick, taken),
        Panel(_GLIMPSE, pointer.model, glimpse, ".0%", top_glimpse),
        Panel(_SCORE, seqlab.model, scores, ".2f", max(scores.values()), rival, rivals),
    ]
    replay.bars(pointer, list(scores), panels, "pointer-rows")
    replay.so_far([pointer, seqlab], number)
    csv_button(_table(pointer, seqlab, chances, scores), "decoder-steps")


def _story(pointer: Summary, seqlab: Summary, number: int) -> str:
    if number == len(pointer.steps):
        chance = pointer.stop_chances[number]
        why = (
            "as it can take no more" if chance == 1 else f"with a chance of {chance:.0%}; the sentences share the rest"
        )
        return f"The pointer **stops**, {why}."
    step, rival = pointer.steps[number], _pick(seqlab, number)
    story = f"The pointer picks **sentence {step.index + 1}**, with a chance of {step.score:.0%}. SeqLab "
    if rival is None:
        return story + "has no sentence left."
    return story + ("takes it too." if rival == step.index else f"takes **sentence {rival + 1}**.")


def _pick(summary: Summary, number: int) -> int | None:
    return summary.steps[number].index if number < len(summary.steps) else None


def _chances(pointer: Summary, number: int) -> dict[int, float]:
    candidates = pointer.steps[number].candidates if number < len(pointer.steps) else {}
    return {**candidates, STOP: pointer.stop_chances[number]} if pointer.stop_chances else dict(candidates)


def _table(
    pointer: Summary, seqlab: Summary, chances: list[dict[int, float]], scores: dict[int, float]
) -> pd.DataFrame:
    read = pd.DataFrame(
        {"Text": {index: pointer.document.sentences[index].line for index in scores}, _SCORE: scores}
    ).assign(Sentence=lambda table: table.index + 1)
    steps = []
    for number, found in enumerate(chances):
        table = read.assign(Step=number + 1, **{_CHANCE: pd.Series(found)})
        if number < len(pointer.steps):
            table[_GLIMPSE] = pd.Series(pointer.steps[number].glimpse)
            table["Pointer's pick"] = table.index == pointer.steps[number].index
            table["SeqLab's pick"] = table.index == _pick(seqlab, number)
        if STOP in found:
            table["Chance of stopping"] = found[STOP]
        steps.append(table)
    whole = pd.concat(steps)
    return whole[["Step", "Sentence", *whole.columns.drop(["Step", "Sentence"])]]
