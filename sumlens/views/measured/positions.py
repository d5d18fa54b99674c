"""Where a model's picks lie against the oracle's, in a panel for each corpus or for each model."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from html import escape
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st

from sumlens.views.measured import tables
from sumlens.views.measured.axes import GREY
from sumlens.views.measured.tables import distinct, with_interval
from sumlens.views.style import colour
from summarizers.evaluation.position import BINS, EVEN, first_fifth
from summarizers.evaluation.results import Row

POS_BIAS = f"PosBias runs from 0 to {EVEN:.2f}, and higher means more evenly spread."
_PICKS = {"All picks": "shares", "First pick": "first_shares"}
_HEADROOM = 1.3  # above the oracle's tallest bar


def panels(rows: Sequence[Row], unit: str, key: str, caveats: Mapping[str, Sequence[str]]) -> None:
    """Draw the position histograms. `unit` is the page's word for a corpus. Each corpus needs an oracle row.

    Other models may be missing from some corpora.
    """
    found = {(row["corpus"], row["model"]): row for row in rows}
    corpora, models = distinct(rows, "corpus"), [model for model in distinct(rows, "model") if model != "oracle"]
    with st.container(horizontal=True, gap="medium"):
        each = "Model"
        if len(corpora) > 1:
            each = st.segmented_control(
                "A panel for each", [unit, each], default=unit, required=True, key=f"{key}-by", persist_state="session"
            )
        if each == unit:
            model = st.selectbox("Model", models, key=f"{key}-model", width=260, persist_state="session")
        else:
            corpus = st.selectbox(unit, corpora, key=f"{key}-corpus", width=260, persist_state="session")
        picks = st.segmented_control(
            "Count", list(_PICKS), default="All picks", required=True, key=f"{key}-picks", persist_state="session"
        )

    field = _PICKS[picks]
    if each == unit:
        corpora.sort(key=lambda corpus: -first_fifth(found[corpus, "oracle"][field]))
        shown = [(corpus, found[corpus, "oracle"], found.get((corpus, model))) for corpus in corpora]
    else:
        shown = [(model, found[corpus, "oracle"], own) for model in models if (own := found.get((corpus, model)))]
    usual = np.quantile([max(oracle[field]) for _, oracle, _ in shown], 0.75)
    line = (model, colour(model)) if each == unit else ("each model", "currentColor")
    st.html(
        f'<div class="sl-key"><span><i style="--model: {GREY}70; height: 0.9em"></i>the oracle: the sentences that '
        f'best match a person’s summary</span><span><i style="--model: {line[1]}; height: 3px"></i>'
        f"{escape(line[0])}</span></div>"
    )
    with st.container(horizontal=True, gap="medium"):
        for title, oracle, own in shown:
            with st.container(width=274, gap=None):
                described = own if own and each != unit else oracle
                st.html(_heading(title, described, field, caveats.get(oracle["corpus"], [])))
                top = round(_HEADROOM * max(usual, *oracle[field]), 2)
                st.vega_lite_chart(_parts(oracle, own, field), _panel(top, colour(own["model"]) if own else None))
    whose = "the oracle's" if each == unit else "that model's"
    st.caption(
        f"Each article is cut into {BINS} equal parts, and a sentence is shared among the parts that it spans. Panels "
        "share a scale unless their bars are too tall for it, and a line is cut off at the top; hover or tap for its "
        f"value. The figures over a panel are {whose}. {POS_BIAS} "
        "It is the entropy of the pick taken first, with its 95% interval."
    )
    tables.download(rows, "positions", chart=True)


def _heading(title: str, row: Row, field: str, caveats: Sequence[str]) -> str:
    marked = f" * {', '.join(caveats)}" if caveats else ""
    return (
        f'<div class="sl-panel"><b>{escape(title)}</b>{marked}<small>First fifth {first_fifth(row[field]):.0%} · '
        f"PosBias {with_interval(row, 'pos_bias')}</small></div>"
    )


def _parts(oracle: Row, own: Row | None, field: str) -> pd.DataFrame:
    parts = {"Corpus": oracle["corpus"], "Part": range(1, BINS + 1), "Oracle share": oracle[field]}
    return pd.DataFrame(parts | ({"Model": own["model"], "Model share": own[field]} if own else {}))


@lru_cache(maxsize=64)  # Altair takes far longer to build a chart's spec than Streamlit to fill it with data
def _panel(top: float, line_colour: str | None) -> dict[str, Any]:
    """Return one panel's Vega-Lite spec. Without a line colour, it has only the oracle's bars."""
    places = f"datum.value == 0 ? 'start' : datum.value == {BINS} ? 'end' : 'middle'"
    x_axis = alt.Axis(values=[0, BINS / 2, BINS], labelExpr=places, labelFlush=True, grid=False)
    x = alt.X("start:Q", title=None, axis=x_axis).scale(domain=[0, BINS])
    y = alt.Y("Oracle share:Q", title=None).scale(domain=[0, top], nice=False).axis(format=".0%", tickCount=3)
    tooltip = [
        alt.Tooltip("Corpus:N", title="In"),
        alt.Tooltip("Part:Q", title=f"Part, of {BINS}"),
        alt.Tooltip("Oracle share:Q", format=".1%"),
    ]
    base = alt.Chart().transform_calculate(start="datum.Part - 1", middle="datum.Part - 0.5")
    layers = [base.mark_rect(color=GREY, opacity=0.45, x2Offset=-1).encode(x, y, x2="Part:Q", y2=alt.datum(0))]
    if line_colour:
        line = base.mark_line(color=line_colour, strokeWidth=2.2, clip=True)
        layers.append(line.encode(x="middle:Q", y="Model share:Q"))
        tooltip += [alt.Tooltip("Model:N"), alt.Tooltip("Model share:Q", format=".1%")]
    layers.append(base.mark_rect(opacity=0).encode(x, x2="Part:Q", tooltip=tooltip))
    spec = alt.layer(*layers, data=alt.NamedData("parts")).properties(height=165).to_dict()
    return {part: spec[part] for part in ("layer", "height")}
