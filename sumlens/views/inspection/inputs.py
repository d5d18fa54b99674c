"""The inputs of the Attention and Decoders pages: the article, or else a sample, and the models of each design."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import streamlit as st

from sumlens.views import controls, results
from sumlens.views.results import Request
from summarizers import InputError
from summarizers.cards import read_card
from summarizers.models.length import Length
from summarizers.registry import checkpoint_folder


def article() -> tuple[Request | None, str]:
    """Draw the article inputs. Return the request (None if the text was refused) and the reference summary, if any."""
    st.html(Path(__file__).with_name("style.css"))
    box = st.expander("Paste or upload an article, or change the length", icon=":material/edit:")
    left, right = box.columns([3, 2], gap="large")
    with left:
        controls.article_input(height=140)
    chosen = controls.article_or_sample()
    with right:
        request = controls.request(chosen.text)
    if request is None:
        controls.explain_no_request()
    elif request.ratio:  # The replays explain which sentences fit in a number of words.
        request = replace(request, words=Length(ratio=request.ratio).of(request.text).words, ratio=None)
    return request, chosen.reference.strip()


def models(design: str) -> list[str]:
    """Return the models whose card names this decoder or kind. Asking the models themselves would download encoders."""
    names = []
    for name, source in results.sources().items():
        with suppress(InputError, KeyError, AttributeError):  # a baseline has no card; Summarize reports a damaged one
            card = read_card(checkpoint_folder(source))
            if card["config"].get("decoder", card["kind"]) == design:
                names.append(name)
    return names
