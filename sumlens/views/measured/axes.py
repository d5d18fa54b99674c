"""Shared parts of the charts. Data columns have readable names, since users see them under "Show data"."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st
from scipy.optimize import isotonic_regression

from sumlens.views.measured.tables import with_interval
from sumlens.views.style import colour
from summarizers.evaluation.results import Row

GREY = "#808495"  # legible on light and on dark
INK = "currentColor"  # the page's text colour
INTERVAL, LOW, HIGH = "With its 95% interval", "Interval from", "Interval to"
Layers = alt.LayerChart | alt.FacetChart


def estimate(row: Row, key: str, title: str, form: str = ".2f") -> Row:
    """A chart's columns for a figure and its interval."""
    return {title: row[key], LOW: row[f"{key}_low"], HIGH: row[f"{key}_high"], INTERVAL: with_interval(row, key, form)}


def interval_rows(data: pd.DataFrame, title: str, colours: alt.Color, more: str, *, zero: bool) -> Layers:
    """Chart an `estimate` for each name in the first column. `more` is an extra column for the tooltip."""
    names, low, high = data.iloc[:, 0], data[LOW].min(), data[HIGH].max()
    room = high - low or 1
    x = alt.X(f"{LOW}:Q", title=title).scale(domain=[low - room / 30, high + room / 30], nice=False, zero=False)
    base = alt.Chart().encode(named_rows(names.name, names), tooltip=tooltips(names.name, INTERVAL, more))
    two_lines = base.transform_calculate(lines=f"split(replace(datum['{INTERVAL}'], ' ', '|'), '|')")
    layers = [
        base.mark_rule(strokeWidth=3).encode(x.axis(tickCount=4), colours, x2=f"{HIGH}:Q"),
        base.mark_circle(size=110, opacity=1).encode(colours, x=f"{title}:Q"),
        two_lines.mark_text(x="width", dx=88, dy=-6, align="right", color=INK, fontSize=12).encode(text="lines:N"),
    ]
    if zero:
        layers.append(alt.Chart().mark_rule(color=GREY, strokeDash=[4, 3]).encode(x=alt.datum(0)))
    return alt.layer(*layers, data=data).properties(height=alt.Step(36))


def draw_wide(chart: Layers) -> None:
    """Draw a chart whose labels need room. On a narrow screen it scrolls sideways."""
    st.container(key="wide-chart").altair_chart(chart)


def by_model(models: Sequence[str], *, legend: bool = False) -> alt.Color:
    key = alt.Legend(title=None, orient="bottom", columns=2, labelLimit=220, symbolOpacity=1) if legend else None
    return alt.Color("Model:N", legend=key).scale(domain=list(models), range=[colour(model) for model in models])


def named_rows(field: str, names: Sequence[str]) -> alt.Y:
    axis = alt.Axis(labelLimit=300, labelFontSize=13, labelFlush=False, grid=True, gridColor=GREY, gridOpacity=0.18)
    return alt.Y(f"{field}:N", title=None, axis=axis).scale(domain=list(names))


def tooltips(*columns: str) -> list[alt.Tooltip]:
    return [alt.Tooltip(f"{column}:N") for column in columns]


def spread(places: Sequence[float], gap: float) -> list[float]:
    """Return label positions as near to `places` as possible, in the same order and at least `gap` apart."""
    order = np.argsort(places, kind="stable")
    steps = gap * np.arange(len(places))
    moved = isotonic_regression(np.array(places)[order] - steps).x + steps
    return moved[np.argsort(order)].tolist()
