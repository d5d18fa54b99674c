"""A replay of the pointer's steps, beside SeqLab's fixed scores."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from sumlens.views import results
from sumlens.views.downloads import download_row
from sumlens.views.inspection import inputs, replay
from sumlens.views.inspection.replay import STOP, Panel
from sumlens.views.results import Request
from sumlens.views.style import counted, literal
from summarizers import Summary
from summarizers.summary import Step

_CHANCE, _GLIMPSE, _SCORE = "Pointer's chance", "Pointer's glimpse", "SeqLab's score"


def model_pair() -> tuple[str, str]:
    with st.container(horizontal=True):
        chosen = [
            st.selectbox(label, inputs.models(label.lower()), key=label.lower(), width=260, persist_state="session")
            for label in ("Pointer", "SeqLab")
        ]
    st.caption(
        "Go through the steps. The pointer's bars move: it reads its last pick, looks over the article (its glimpse), "
        "then gives each sentence that is left a chance. SeqLab's bars stay put: it scores each sentence once and "
        "takes the highest. Hover or tap to read whole sentences."
    )
    return chosen[0], chosen[1]


@st.fragment
def show(pointer: Summary, seqlab: Summary, request: Request) -> None:
    """Replay both decoders. Each follows the request as on the Summarize page, so one may end before the other."""
    for notice in dict.fromkeys(pointer.notices + seqlab.notices):
        st.info(literal(notice))
    steps = pointer.steps[: replay.recorded(pointer)]
    count = len(steps)
    if count == len(pointer.steps):
        steps += [_stop(pointer, request)] if count < len(pointer.stop_chances) else []
        count = max(len(steps), len(seqlab.steps))
    for number, (step, chance) in enumerate(zip(steps, pointer.stop_chances, strict=False)):
        steps[number] = replace(step, candidates={**step.candidates, STOP: chance})
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        number = replay.step_control(count, "pointer-step")
        stories = _pointer_text(pointer, number, request.words), _seqlab_text(seqlab, pointer, number, request.words)
        st.markdown(" ".join(stories), width="content")

    scores = _scores(seqlab)
    top_chance = max(chance for step in steps for chance in step.candidates.values())
    top_glimpse = max(weight for step in steps for weight in step.glimpse.values())
    taken, rivals = (replay.notes(summary, number, scores, request.words) for summary in (pointer, seqlab))
    pick, chances, glimpse = None, {}, {}
    if number < len(steps):
        pick, chances, glimpse = steps[number].index, dict(steps[number].candidates), dict(steps[number].glimpse)
    panels = [
        Panel(_CHANCE, pointer.model, chances, ".0%", top_chance, pick, taken),
        Panel(_GLIMPSE, pointer.model, glimpse, ".0%", top_glimpse),
        Panel(_SCORE, seqlab.model, scores, ".2f", max(scores.values()), _pick(seqlab, number), rivals),
    ]
    replay.bars(pointer, list(scores), panels, "pointer-rows")
    replay.so_far([pointer, seqlab], number)
    download_row(_table(steps, seqlab, count), "decoder-steps", chart=True)


def _stop(pointer: Summary, request: Request) -> Step:
    """Build the step at which the pointer stops.

    Its sentence probabilities come from a summary one sentence longer, since the stop option doesn't change their
    ratios.
    """
    picks, chance = len(pointer.steps), pointer.stop_chances[-1]
    longer = results.summarize(pointer.model, replace(request, sentences=picks + 1))
    if not longer or len(longer.summary.steps) == picks:
        return Step(STOP, chance)
    step = longer.summary.steps[picks]
    return Step(STOP, chance, {index: (1 - chance) * share for index, share in step.candidates.items()}, step.glimpse)


def _pointer_text(pointer: Summary, number: int, limit: int | None) -> str:
    if number < len(pointer.steps):
        step = pointer.steps[number]
        story = f"The pointer picks **sentence {step.index + 1}**, with a chance of {step.score:.0%}."
        return story + replay.misfit(pointer, number, step.candidates, limit)
    if number >= len(pointer.stop_chances):
        return f"The pointer has finished, with {counted(len(pointer.steps), 'sentence')}."
    if (chance := pointer.stop_chances[number]) == 1:
        return "The pointer **stops**, as it can take no more."
    return f"The pointer **stops**, with a chance of {chance:.0%}; the sentences share the rest."


def _seqlab_text(seqlab: Summary, pointer: Summary, number: int, limit: int | None) -> str:
    if (pick := _pick(seqlab, number)) is None:
        return f"SeqLab has finished, with {counted(len(seqlab.steps), 'sentence')}."
    story = f"SeqLab takes **sentence {pick + 1}**{' too' if pick == _pick(pointer, number) else ''}."
    return story + replay.misfit(seqlab, number, _scores(seqlab), limit)


def _pick(summary: Summary, number: int) -> int | None:
    return summary.steps[number].index if number < len(summary.steps) else None


def _scores(seqlab: Summary) -> dict[int, float]:
    return {index: score for index, score in enumerate(seqlab.scores) if index not in seqlab.skipped}


def _table(steps: list[Step], seqlab: Summary, count: int) -> pd.DataFrame:
    scores = _scores(seqlab)
    read = pd.DataFrame(
        {"Text": {index: seqlab.document.sentences[index].line for index in scores}, _SCORE: scores}
    ).assign(Sentence=lambda table: table.index + 1)
    tables = []
    for number in range(count):
        table = read.assign(Step=number + 1)
        if number < len(steps):
            step = steps[number]
            table[_CHANCE], table[_GLIMPSE] = pd.Series(step.candidates), pd.Series(step.glimpse, dtype=float)
            table["Pointer's pick"] = table.index == step.index
            if STOP in step.candidates:
                table["Chance of stopping"] = step.candidates[STOP]
        table["SeqLab's pick"] = table.index == _pick(seqlab, number)
        tables.append(table)
    whole = pd.concat(tables)
    return whole[["Step", "Sentence", *whole.columns.drop(["Step", "Sentence"])]]
