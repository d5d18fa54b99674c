"""What the charts share."""

from collections.abc import Mapping, Sequence

import altair as alt
import numpy as np
from scipy.optimize import isotonic_regression

from sumlens.views.style import colour

GREY = "#808495"  # legible on light and on dark


def by_model(models: Sequence[str], *, legend: bool = False) -> alt.Color:
    key = alt.Legend(title=None, orient="right", labelLimit=220, symbolOpacity=1) if legend else None
    return alt.Color("model:N", legend=key).scale(domain=list(models), range=[colour(model) for model in models])


def named_rows(field: str, names: Sequence[str]) -> alt.Y:
    axis = alt.Axis(labelLimit=300, labelFontSize=13, labelFlush=False, grid=True, gridColor=GREY, gridOpacity=0.18)
    return alt.Y(f"{field}:N", title=None, axis=axis).scale(domain=list(names))


def tooltips(titles: Mapping[str, str]) -> list[alt.Tooltip]:
    """From titles by field."""
    return [alt.Tooltip(field, title=title) for field, title in titles.items()]


def spread(places: Sequence[float], gap: float) -> list[float]:
    """Places for labels: as near to these as they can be, in the same order, and at least `gap` apart."""
    order = np.argsort(places, kind="stable")
    steps = gap * np.arange(len(places))
    moved = isotonic_regression(np.array(places)[order] - steps).x + steps
    return moved[np.argsort(order)].tolist()
