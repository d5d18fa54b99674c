"""Figures 3 and 4 of Shi et al., with how well each row is covered: side by side, or stacked on a narrow screen."""

import html
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from sumlens.views.inspection import layouts
from sumlens.views.style import colour
from summarizers.models.salience import Salience
from summarizers.text.document import Document

MOST_ROWS, MOST_COLUMNS = 300, 20
_LABELS = 0.42  # the labels' share of the figure's width
# The rest are in pixels.
_ROW, _OVERVIEW, _TOP, _BOTTOM = 25, 700, 54, 44
_TITLE, _BARS, _NUMBER, _GAP = 290, 75, 36, 12  # the least width of each
_CHARACTER, _TICK = 6.3, 24  # the width of a label's average letter, with some to spare, and of a column's name
_SHADES = [(0, "rgba(106, 120, 220, 0.04)"), (1, "rgba(106, 120, 220, 0.85)")]  # translucent, to suit either theme


def show(document: Document, found: Mapping[str, Salience], shown: Sequence[int]) -> None:
    """Draw each model's heatmap. `shown` indexes the sentences to draw, which every model must have scored."""
    width = layouts.width()
    needed = max(_TITLE, _columns(found) * _NUMBER + _BARS + _GAP)
    groups = [found] if len(found) * needed <= (1 - _LABELS) * width else [{name: found[name]} for name in found]
    with st.container(key="heatmap"):
        for place, group in enumerate(groups):
            figure = _figure(document, group, shown, width)
            st.plotly_chart(figure, key=f"heatmap-{place}", config={"displayModeBar": False})


def _columns(found: Mapping[str, Salience]) -> int:
    return min(len(next(iter(found.values())).summary), MOST_COLUMNS)


def _figure(document: Document, found: Mapping[str, Salience], shown: Sequence[int], width: int) -> go.Figure:
    labelled, columns = len(shown) <= layouts.MOST_LABELLED, _columns(found)
    lines = [document.sentences[index].line for index in shown]
    wrap = min(70, int(width / 2 / _CHARACTER))  # a tooltip opens to one side of its cell
    whole = [_tooltip(f"Sentence {index + 1}", line, wrap) for index, line in zip(shown, lines, strict=True)]
    every = 1 if labelled else -(-len(shown) * _ROW // _OVERVIEW)
    letters = int(_LABELS * width / _CHARACTER) - 4
    labels = [
        f"<b>{index + 1}</b>  {_escape(layouts.clipped(line, letters))}" if row % every == every // 2 else ""
        for row, (index, line) in enumerate(zip(shown, lines, strict=True))
    ]
    traces = [_bars(np.ones(len(shown)), labels, whole, "rgba(0,0,0,0)", textposition="inside")]
    axes: list[dict[str, Any]] = [{"domain": (0, _LABELS - 0.005), "range": (0, 1), "visible": False}]
    titles = [_heading("The article", 0, size=12, rise=2)]
    panel, gap, bars = (1 - _LABELS) / len(found), _GAP / width, max(_BARS / width, 0.08)
    cell = (panel - bars - gap) * width / columns
    for place, (name, salience) in enumerate(found.items()):
        start = _LABELS + place * panel
        end, these = start + panel - gap / 2, np.searchsorted(salience.indices, shown)
        titles.append(_title(name, salience, start if panel * width >= _TITLE else 0))
        if columns > 1:
            cells = _cells(salience, these, whole, wrap)
            numbers = "%{z:.0%}" if labelled and cell >= _NUMBER else None
            traces.append(cells.update(xaxis=f"x{len(axes) + 1}", texttemplate=numbers, ygap=2 * labelled))
            named = list(range(1, columns + 1, int(np.ceil(_TICK / cell))))
            ticks = {"tickvals": named, "ticktext": [f"S{number}" for number in named]}
            axes.append({"domain": (start, end - bars - gap / 2), **ticks})
            start = end - bars
        covered = salience.covered[these]
        values = [f"{value:.2f}" if labelled else "" for value in covered]
        tips = [
            f"<b>Covered {value:.2f}</b>, P(d | S) {chance:.2f}<br>{text}"
            for value, chance, text in zip(covered, salience.chances[these], whole, strict=True)
        ]
        traces.append(_bars(covered, values, tips, colour(name), textposition="outside", xaxis=f"x{len(axes) + 1}"))
        top = 1 / (1 - _NUMBER / ((end - start) * width))  # a full bar leaves room for its number
        axes.append({"domain": (start, end), "range": (0, top), "tickvals": [0.4 * top], "ticktext": ["Covered"]})
    shared = {
        "side": "top",
        "fixedrange": True,
        "showgrid": False,
        "zeroline": False,
        "anchor": "y",
        "tickangle": 0,
        "ticks": "",
    }
    return go.Figure(
        traces,
        {f"xaxis{number}": shared | axis for number, axis in enumerate(axes, 1)}
        | {
            "yaxis": {"range": (len(shown) - 0.5, -0.5), "visible": False, "fixedrange": True},
            "coloraxis": {"colorscale": _SHADES, "cmin": 0, "cmax": 1, "colorbar": _legend()},
            "annotations": titles,
            "height": (_ROW * len(shown) if labelled else _OVERVIEW) + _TOP + _BOTTOM,
            "margin": {"l": 0, "r": 0, "t": _TOP, "b": _BOTTOM, "pad": 2},
            "bargap": 0.35 if labelled else 0,
            "showlegend": False,
            "hoverlabel": {"align": "left"},
        },
    )


def _cells(salience: Salience, these: np.ndarray, whole: Sequence[str], wrap: int) -> go.Heatmap:
    weights = salience.attention[these, :MOST_COLUMNS]
    tips = [_tooltip(f"S{number}", line, wrap) for number, line in enumerate(salience.summary[:MOST_COLUMNS], 1)]
    return go.Heatmap(
        z=weights.tolist(),
        x0=1,
        text=[[f"{text}<br>{tip}" for tip in tips] for text in whole],
        hovertemplate="<b>Attention %{z:.0%}</b><br>%{text}<extra></extra>",
        textfont={"size": 12},
        coloraxis="coloraxis",
        xgap=2,
    )


def _bars(values: np.ndarray, labels: list[str], tips: list[str], shade: str, **settings: str) -> go.Bar:
    return go.Bar(
        x=values.tolist(), orientation="h", marker={"color": shade, "line": {"width": 0}}, text=labels,
        textfont={"size": 13}, textangle=0, insidetextanchor="start", constraintext="none", hovertext=tips,
        hoverinfo="text", **settings,
    )  # fmt: skip


def _title(name: str, salience: Salience, start: float) -> dict[str, Any]:
    text = f'<span style="color: {colour(name)}">■</span> <b>{_escape(layouts.clipped(name, 30))}</b>'
    if len(salience.summary) > 1:
        text += f" · penalty {salience.penalty:.2f}"
    return _heading(text, start, size=15, rise=26)


def _heading(text: str, x: float, size: int, rise: int) -> dict[str, Any]:
    place = {"xref": "paper", "yref": "paper", "x": x, "y": 1, "xanchor": "left", "yanchor": "bottom", "yshift": rise}
    return {"text": text, "font": {"size": size}, "showarrow": False, **place}


def _legend() -> dict[str, Any]:
    place = {"orientation": "h", "x": _LABELS, "xanchor": "left", "xpad": 0, "y": 0, "yanchor": "top", "ypad": 8}
    return {
        "outlinewidth": 0,
        "lenmode": "pixels",
        "len": 160,
        "thickness": 8,
        "tickvals": [0, 0.5, 1],
        "tickformat": ".0%",
        **place,
    }


def _tooltip(name: str, line: str, wrap: int) -> str:
    wrapped = textwrap.wrap(layouts.clipped(line), wrap, break_on_hyphens=False)
    return f"<b>{name}:</b> " + " <br>".join(map(_escape, wrapped))


def _escape(text: str) -> str:
    """Escape text for Plotly, which interprets some HTML, and math between dollar signs."""
    return html.escape(text, quote=False).replace("$", "&#36;")
