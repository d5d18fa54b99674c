"""Load models and run them, with bounded caches that all browser tabs share."""

import os
import time
from dataclasses import dataclass, replace
from pathlib import Path

import streamlit as st

import summarizers
from sumlens.hosting import CHECKPOINTS_VARIABLE
from sumlens.views import documents, encoder_download
from sumlens.views.style import literal
from summarizers import InputError, Summary
from summarizers.models.base import Summarizer
from summarizers.registry import checkpoints_in
from summarizers.text.document import Document

_WARM_UP = "The first call warms the model up. Nobody reads its result."
_LONG_TEXT = 50_000  # characters; such results take megabytes each, so fewer are kept


@dataclass(frozen=True)
class Request:
    text: str
    sentences: int | None
    words: int | None
    skip_boilerplate: bool
    block_trigrams: bool = False
    ratio: float | None = None
    query: str | None = None
    by_section: bool = False
    keeps_apart: bool = False  # whether to treat the text's named documents as separate, not as one text


@dataclass(frozen=True)
class Result:
    summary: Summary
    seconds: float  # the model's time, without splitting the text


def sources() -> dict[str, str | Path]:
    """Map each name on offer to what to load. The oracle is left out, since it needs a reference."""
    found: dict[str, str | Path] = {name: name for name in summarizers.available() if name != "oracle"}
    if folder := os.environ.get(CHECKPOINTS_VARIABLE):
        found |= {f"{name} (yours)": path for name, path in checkpoints_in(Path(folder)).items()}
    return found


def model(name: str) -> Summarizer:
    """Load and warm up a model, with a notice during any download. Raise InputError if it can't be loaded."""
    with st.spinner(literal(f"Loading {name}…")):
        loaded = _load(name)
        if notice := loaded.download_notice():
            encoder_download.wait(notice, lambda: loaded.summarize(_WARM_UP))
        _warm_up(name)
    return loaded


def summarize(name: str, request: Request, reference: str | None = None) -> Result | None:
    """Return the cached summary, or show the error and return None if the model or the text can't be used."""
    try:
        model(name)
        return (_long if len(request.text) > _LONG_TEXT else _short)(name, request, reference)
    except InputError as error:
        st.error(literal(f"{name}: {error}"))
        return None


@st.cache_resource(max_entries=64, ttl="1h", show_spinner="Summarizing…")
def _short(name: str, request: Request, reference: str | None) -> Result:
    return _summarize(name, request, reference)


@st.cache_resource(max_entries=16, ttl="1h", show_spinner="Summarizing a long text…")
def _long(name: str, request: Request, reference: str | None) -> Result:
    return _summarize(name, request, reference)


def _summarize(name: str, request: Request, reference: str | None) -> Result:
    options = {} if reference is None else {"reference": reference}
    text = document(request)
    started = time.perf_counter()
    summary = _load(name).summarize(
        text, request.sentences, request.words, ratio=request.ratio, query=request.query, by_section=request.by_section,
        skip_boilerplate=request.skip_boilerplate, block_trigrams=request.block_trigrams, **options,
    )  # fmt: skip
    return Result(replace(summary, model=name), time.perf_counter() - started)


def document(request: Request) -> Document:
    return _split(request.text, request.keeps_apart)


@st.cache_resource(max_entries=8, ttl="1h", show_spinner=False)
def _split(text: str, keeps_apart: bool) -> Document:
    """Split the text into sentences, once for all the models on a page and for every question."""
    if keeps_apart:
        return documents.split(text)
    return Document.from_text("\n\n".join(own for _, own in documents.named_texts(text)))


@st.cache_resource(max_entries=32, show_spinner=False)
def _load(name: str) -> Summarizer:
    return summarizers.load(sources().get(name, name))


@st.cache_resource(max_entries=32, show_spinner=False)
def _warm_up(name: str) -> None:
    """Run the model once, so that its slow first call is not counted in the time shown."""
    if "reference" not in _load(name).options:
        _load(name).summarize(_WARM_UP)
