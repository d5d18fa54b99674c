"""The article that the probes work on, and running a model on it."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from sumlens.views import controls, results, upload
from sumlens.views.style import counted, literal
from summarizers import InputError
from summarizers.evaluation.position import Probe, probe
from summarizers.text.document import Document
from summarizers.text.names import is_only_a_name

MOST_SENTENCES = 80
_PICKS, _LONGEST_TOOLTIP = 3, 600


@dataclass(frozen=True)
class Subject:
    document: Document
    order: tuple[int, ...]  # the indices of the sentences that models read, in the article's order

    @property
    def picks(self) -> int:
        """The number of sentences to pick. It is less than the article has, so that models have a choice."""
        return min(_PICKS, len(self.order) - 1)

    def text(self, index: int) -> str:
        line = self.document.sentences[index].line
        return line if len(line) <= _LONGEST_TOOLTIP else f"{line[:_LONGEST_TOOLTIP]}…"

    def probe(self, name: str, order: Sequence[int] | None = None, **options: float) -> Probe:
        return _probe(name, self.document.text, self.document, tuple(order or self.order), self.picks, options)


@st.cache_data(max_entries=256, ttl="1h", show_spinner=False)
def _probe(
    name: str, text: str, _document: Document, order: tuple[int, ...], picks: int, options: dict[str, float]
) -> Probe:
    """Cache a probe. `text` stands for the document in the cache's key."""
    return probe(results.model(name), _document, order, picks, **options)


def inputs() -> tuple[Subject | None, list[str]]:
    """Draw the inputs. Return the article (None, with a notice, if it can't be probed) and the models that loaded."""
    left, right = st.columns([3, 2], gap="large", vertical_alignment="bottom")
    with left:
        controls.article_input(height=120)
    with right:
        offered = list(results.sources())
        names = st.multiselect(
            "Models", offered, [name for name in offered if "-bert" not in name], key="probed", wrap=True,
            persist_state="session",
        )  # fmt: skip
        st.button("Probe", type="primary")  # clicking takes the focus from the text box, which submits its text
    return _subject(controls.article_or_sample().text), [name for name in names if _loads(name)]


def _subject(text: str) -> Subject | None:
    if upload.addresses(text) or is_only_a_name(text):
        controls.explain_no_request()
        return None
    if not (lead := results.summarize("lead", results.Request(text, 1, None, True))):
        return None
    document = lead.summary.document
    read = [index for index in range(len(document.sentences)) if index not in lead.summary.skipped]
    for notice in lead.summary.notices:
        st.info(literal(notice))
    if len(read) == 1:
        st.info(
            "This text has only one sentence to pick, so every model takes it, and there is no order to change. "
            "Paste a longer article, or choose a sample."
        )
        return None
    if len(read) > MOST_SENTENCES:
        st.caption(f"This text has {counted(len(read), 'sentence')}; the probes use the first {MOST_SENTENCES}.")
    return Subject(document, tuple(read[:MOST_SENTENCES]))


def _loads(name: str) -> bool:
    try:
        results.model(name)
    except InputError as error:
        st.error(literal(f"{name}: {error}"))
        return False
    return True
