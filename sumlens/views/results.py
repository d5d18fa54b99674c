"""Load models and run them, with bounded caches that all browser tabs share."""

import os
import time
from dataclasses import dataclass, replace
from pathlib import Path

import streamlit as st

import summarizers
from sumlens.commands.app import CHECKPOINTS_VARIABLE
from sumlens.views.style import literal
from summarizers import InputError, Summary
from summarizers.models.base import Summarizer
from summarizers.registry import checkpoints_in

_LONG_TEXT = 50_000  # characters; such results take megabytes each, so fewer are kept


@dataclass(frozen=True)
class Request:
    text: str
    sentences: int | None
    words: int | None
    skip_boilerplate: bool


@dataclass(frozen=True)
class Result:
    summary: Summary
    seconds: float


def sources() -> dict[str, str | Path]:
    """What to load for each name on offer. The oracle is not one, since it needs a reference."""
    found: dict[str, str | Path] = {name: name for name in summarizers.available() if name != "oracle"}
    if folder := os.environ.get(CHECKPOINTS_VARIABLE):
        found |= {f"{name} (yours)": path for name, path in checkpoints_in(Path(folder)).items()}
    return found


def summarize(name: str, request: Request, reference: str | None = None) -> Result | None:
    """None, once the reason is shown, if the model or the text can't be used."""
    try:
        return (_long if len(request.text) > _LONG_TEXT else _short)(name, request, reference)
    except InputError as error:
        st.error(literal(str(error)))
        return None


@st.cache_resource(max_entries=64, ttl="1h", show_spinner="Summarizing…")
def _short(name: str, request: Request, reference: str | None) -> Result:
    return _summarize(name, request, reference)


@st.cache_resource(max_entries=8, ttl="1h", show_spinner="Summarizing a long text…")
def _long(name: str, request: Request, reference: str | None) -> Result:
    return _summarize(name, request, reference)


def _summarize(name: str, request: Request, reference: str | None) -> Result:
    model = _load(name)
    options = {} if reference is None else {"reference": reference}
    started = time.perf_counter()
    summary = model.summarize(
        request.text, request.sentences, request.words, skip_boilerplate=request.skip_boilerplate, **options
    )
    return Result(replace(summary, model=name), time.perf_counter() - started)


@st.cache_resource(max_entries=32, show_spinner=False)
def _load(name: str) -> Summarizer:
    model = summarizers.load(sources().get(name, name))
    if "reference" not in model.options:  # a first call is slow for reasons that shouldn't count in its time
        model.summarize("The first call warms the model up. Nobody reads its result.")
    return model
