"""Systems and metrics for the pages. Each is loaded once for all tabs, with a notice while it downloads."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import streamlit as st

from sumlens.hosting import SYSTEMS_VARIABLE
from sumlens.views import encoder_download
from sumlens.views.encoder_download import StillDownloading
from sumlens.views.style import literal
from summarizers import InputError, hub
from summarizers.evaluation.metrics import METRICS, columns_of
from summarizers.evaluation.metrics.base import Metric
from summarizers.evaluation.settings import EvalSettings
from summarizers.evaluation.systems import load_system
from summarizers.evaluation.systems.base import System

COLUMNS = columns_of(METRICS.values())
Loaded = TypeVar("Loaded")


def offered_systems() -> list[str]:
    """The hf: systems that were named when the app was started. A visitor can't add one."""
    return os.environ.get(SYSTEMS_VARIABLE, "").splitlines()


def system(name: str) -> System | None:
    """Load an offered system. If loading fails, show the reason and return None."""
    if name not in offered_systems():
        return None
    return _try_load(name, name.removeprefix("hf:"), partial(load_system, name, EvalSettings()))


def metrics(names: Sequence[str]) -> list[Metric]:
    """Load the named metrics. Any that can't be loaded is left out, and the reason is shown."""
    asked = (METRICS[name]() for name in names)
    return [
        metric
        for metric in asked
        if _try_load(metric.name, metric.model if metric.downloads else "", lambda: [metric.load()])  # noqa: B023
    ]


def _try_load(name: str, model: str, load: Callable[[], Loaded]) -> Loaded | None:
    """Return `load()`, or show the error and return None. `model` is the hub model that it needs, if any."""
    try:
        if notice := model and hub.download_notice(model):
            encoder_download.wait(notice, load, model)
        with st.spinner(literal(f"Loading {name}…")):
            return load()
    except InputError as error:
        (st.info if isinstance(error, StillDownloading) else st.error)(literal(f"{name}: {error}"))
        return None


def metrics_picker(key: str, default: Sequence[str], has_references: bool) -> list[str]:
    names = [name for name, kind in METRICS.items() if has_references or not kind.needs_reference]
    downloads = " and ".join(name for name, kind in METRICS.items() if kind.downloads)
    chosen = st.multiselect(
        "Score by", names, [name for name in default if name in names], key=f"{key}-{has_references}", wrap=True,
        persist_state="session", help=f"{downloads} download a model of under 300 MB on first use, and are slower.",
    )  # fmt: skip
    return [name for name in names if name in chosen]


def explained(metrics: Sequence[Metric | type[Metric]]) -> str:
    return " ".join(filter(None, (text for metric in metrics for text in (metric.description, metric.caveat))))
