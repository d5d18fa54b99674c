"""Score a summary's salience, through a bounded cache."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from sumlens.views import results
from sumlens.views.results import Request
from sumlens.views.style import literal
from summarizers import InputError
from summarizers.models.salience import Salience, summary_sentences
from summarizers.text.document import Document, Sentence


def weigh(name: str, request: Request, document: Document, summary: str | Sequence[Sentence]) -> Salience | None:
    """Return the summary's salience, or show the error and return None. `document` is the request's text, split."""
    try:
        sentences = summary_sentences(summary)
        weighing = partial(results.model(name).salience, document, sentences, skip_boilerplate=request.skip_boilerplate)
        return _cached(name, request, [sentence.text for sentence in sentences], weighing)
    except InputError as error:
        st.error(literal(str(error)))
        return None


@st.cache_resource(max_entries=16, ttl="1h", show_spinner="Weighing the summary…")
def _cached(name: str, request: Request, summary: list[str], _weighing: Callable[[], Salience]) -> Salience:
    """The arguments without an underscore are the cache's key."""
    return _weighing()
