"""Figures 1a and 1c of Zhong et al. over the corpus, with this article drawn on top."""

from collections.abc import Sequence
from dataclasses import replace

import altair as alt
import pandas as pd
import streamlit as st

from sumlens.views import results
from sumlens.views.downloads import download_row
from sumlens.views.inspection import layouts
from sumlens.views.measured import tables
from sumlens.views.results import Request
from sumlens.views.style import colour, literal
from summarizers import Summary
from summarizers.evaluation.metrics.repetition import ORDERS, SENTENCES, repetition
from summarizers.evaluation.records import pick_lengths
from summarizers.evaluation.results import Results

_ARTICLE = "This article"
_COLUMNS = ["Model", "Over", "Articles", "At", "Value", "Low", "High"]
_SHAPES = ("circle", "square", "triangle-up", "diamond", "triangle-down", "cross")
_HEIGHT = 360


def show(pointer: str, seqlab: str, request: Request | None) -> None:
    """Chart the picks' lengths and repetition. Without a request, only the corpus means are drawn."""
    st.subheader("Their habits over many articles", anchor=False)
    measured = tables.shipped("sentence-length"), tables.shipped("repetition")
    lengths, repetitions = _corpus_lengths(measured[0]), _corpus_repetitions(measured[1])
    corpus = f"{repetitions.Articles.max():,} {repetitions.Over.iloc[0]} test articles"
    st.caption(
        f"Here each model picks {SENTENCES} sentences, without trigram blocking. Solid marks are means over {corpus}, "
        "with 95% intervals that can be too narrow to see. Hollow marks are this article, which can stray far."
    )
    others = [name for name in results.sources() if name not in (pointer, seqlab)]
    added = st.multiselect(
        "More models", others, key="curves", placeholder="Add more models", label_visibility="collapsed", width=520
    )
    names = [pointer, seqlab, *added]
    if unmeasured := [name for name in names if name not in set(repetitions.Model)]:
        st.caption(f"Not measured over the corpus: {literal(', '.join(unmeasured))}.")
    tables.say_if_outdated(*measured, models=names)
    summaries = _summaries(names, request) if request else []
    own_lengths = [(one.model, k, words) for one in summaries for k, words in enumerate(pick_lengths(one), 1)]
    own_reps = [
        (one.model, f"REP-{n}", rep) for one in summaries for n, rep in zip(ORDERS, repetition(one.text), strict=True)
    ]

    left, right = st.container(key="habits").columns(2, gap="large")
    with left:
        st.markdown("**How long is each pick?**")
        table = _joined(lengths, own_lengths, names).rename(columns={"At": "Pick", "Value": "Words"})
        layouts.draw(_length_layout, names, table=table)
        st.caption(length_finding(lengths, pointer, seqlab))
        download_row(table, "sentence-length", chart=True)
    with right:
        st.markdown("**How much do the picks repeat each other?**")
        table = _joined(repetitions, own_reps, names).rename(columns={"At": "Measure"})
        layouts.draw(_repetition_layout, names, table=table)
        st.caption(repetition_finding(repetitions, pointer, seqlab))
        download_row(table, "repetition", chart=True)


def _summaries(names: Sequence[str], request: Request) -> list[Summary]:
    as_measured = replace(request, sentences=SENTENCES, words=None, block_trigrams=False)
    found = (results.summarize(name, as_measured) for name in names)
    summaries = [result.summary for result in found if result]
    if summaries and (picks := len(summaries[0].steps)) < SENTENCES:
        st.caption(f"This article has only {picks} sentences to pick, so every model takes them all and repeats alike.")
    return summaries


def _corpus_lengths(measured: Results) -> pd.DataFrame:
    rows = measured.tables["lengths"].rows
    keys = ("model", "corpus", "articles", "pick", "words", "words_low", "words_high")
    return pd.DataFrame([[row[key] for key in keys] for row in rows], columns=_COLUMNS)


def _corpus_repetitions(measured: Results) -> pd.DataFrame:
    cells = [
        [
            row["model"],
            row["corpus"],
            row["articles"],
            f"REP-{n}",
            *(row[f"rep{n}{end}"] for end in ("", "_low", "_high")),
        ]
        for row in measured.tables["repetition"].rows
        for n in ORDERS
    ]
    return pd.DataFrame(cells, columns=_COLUMNS)


def _joined(corpus: pd.DataFrame, own: Sequence[tuple[str, object, float]], names: Sequence[str]) -> pd.DataFrame:
    article = [{"Model": model, "Over": _ARTICLE, "Articles": 1, "At": at, "Value": value} for model, at, value in own]
    return pd.DataFrame([*corpus[corpus.Model.isin(names)].to_dict("records"), *article], columns=_COLUMNS)


def length_finding(corpus: pd.DataFrame, pointer: str, seqlab: str) -> str:
    finding = "In the paper, the pointer's picks shorten sharply after the first, and SeqLab's stay about level."
    for name in (pointer, seqlab):
        if len(words := corpus[corpus.Model == name].sort_values("At").Value):
            first, last = words.iloc[0], words.iloc[-1]
            finding += f" Our {literal(name)} goes from {first:.1f} words to {last:.1f} ({last / first - 1:+.0%})."
    return finding


def repetition_finding(corpus: pd.DataFrame, pointer: str, seqlab: str) -> str:
    finding = (
        "REP-n is the share of a summary's n-word runs that are distinct, so **higher means less repetition**. "
        "In the paper the pointer always repeats less than SeqLab."
    )
    ours, theirs = (corpus[corpus.Model == name].set_index("At") for name in (pointer, seqlab))
    if ours.empty or theirs.empty:
        return finding
    less, more = ours.Low > theirs.High, ours.High < theirs.Low
    verdicts = {"repeats less by": less, "repeats more by": more, "shows no clear difference on": ~less & ~more}
    found = [f"{verdict} {', '.join(ours.index[holds])}" for verdict, holds in verdicts.items() if holds.any()]
    return f"{finding} Against {literal(seqlab)}, our {literal(pointer)} {'; it '.join(found)}."


def _by_model(names: Sequence[str]) -> alt.Chart:
    legend = alt.Legend(title=None, orient="top", columns=2, labelLimit=200, symbolOpacity=1)
    colours = alt.Color("Model:N", legend=legend).scale(domain=names, range=[*map(colour, names)])
    return alt.Chart(alt.NamedData("table")).encode(colours)


def _points(base: alt.Chart, names: Sequence[str], field: str, form: str) -> list[alt.Chart]:
    """Return the point layers, with a shape for each model so that colour is not all that tells them apart."""
    shape = alt.Shape("Model:N").scale(domain=names, range=_SHAPES)
    tooltip = [alt.Tooltip("Model:N"), alt.Tooltip("Over:N"), alt.Tooltip(f"{field}:Q", format=form)]
    ends = [alt.Tooltip(f"{end}:Q", title=f"95% interval, {end.lower()}", format=form) for end in ("Low", "High")]
    corpus, article = (
        base.transform_filter(alt.datum.Over != _ARTICLE),
        base.transform_filter(alt.datum.Over == _ARTICLE),
    )
    return [
        corpus.mark_point(filled=True, size=80, opacity=1).encode(shape, tooltip=tooltip + ends),
        article.mark_point(size=80, strokeWidth=1.5, opacity=1).encode(shape, tooltip=tooltip),
    ]


def _length_layout(names: Sequence[str]) -> layouts.Layers:
    base = _by_model(names).encode(
        alt.X("Pick:O", title="Pick, in the order taken").scale(paddingInner=0.75).axis(labelAngle=0),
        alt.XOffset("Model:N").scale(domain=names),  # or equal lengths would hide each other
    )
    means = base.encode(alt.Y("Words:Q", title="Words", scale=alt.Scale(zero=False)))
    return alt.layer(
        base.transform_filter(alt.datum.Over != _ARTICLE).mark_area(opacity=0.25).encode(y="Low:Q", y2="High:Q"),
        means.transform_filter(alt.datum.Over != _ARTICLE).mark_line(strokeWidth=2.5),
        means.transform_filter(alt.datum.Over == _ARTICLE).mark_line(strokeWidth=1.2, strokeDash=[4, 4]),
        *_points(means, names, "Words", ".1f"),
        height=_HEIGHT,
    )


def _repetition_layout(names: Sequence[str]) -> layouts.Layers:
    rows = alt.Y("Measure:N", title=None, scale=alt.Scale(paddingInner=0.45), axis=alt.Axis(grid=False))
    base = _by_model(names).encode(rows, alt.YOffset("Model:N").scale(domain=names))
    x = alt.X("Value:Q", title="Distinct share: further right repeats less").scale(zero=False).axis(tickCount=4)
    return alt.layer(
        base.transform_filter(alt.datum.Over != _ARTICLE).mark_rule(strokeWidth=2.5).encode(x="Low:Q", x2="High:Q"),
        *_points(base.encode(x), names, "Value", ".3f"),
        height=_HEIGHT,
    )
