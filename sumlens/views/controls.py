"""The inputs. Their values last for the session, so the article follows the user from page to page."""

import re

import streamlit as st

from sumlens.samples import samples
from sumlens.views import upload
from sumlens.views.results import Request, sources
from sumlens.views.style import literal
from summarizers import InputError
from summarizers.registry import DEFAULT_MODEL, describe
from summarizers.text.document import check_size

# The papers' four architectures, DeepChannel and ours. Their variants are on offer too.
_COMPARED = ("wordcover", "lstm-seqlab", "lstm-pointer", "transformer-seqlab", "transformer-pointer", "deepchannel")
_LONGEST_REFERENCE = 10_000  # characters; the oracle and ROUGE-Lsum take its length times the article's


def article_input(height: int) -> str:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Samples, all fictional:", width="content")
        st.pills(
            "Samples", list(samples()), key="sample", on_change=_use_sample, label_visibility="collapsed",
            persist_state="session",
        )  # fmt: skip
    text = st.text_area(
        "Article", key="article", height=height, placeholder="Paste an article here, or upload a file",
        on_change=_leave_sample, persist_state="session",
    )  # fmt: skip
    upload.article_upload(_use_file)
    return text


def _use_file(text: str) -> None:
    st.session_state["article"] = text
    _leave_sample()


def _use_sample() -> None:
    if sample := samples().get(st.session_state["sample"]):
        st.session_state.update(article=sample.article, reference=sample.reference)
        upload.clear()


def _leave_sample() -> None:
    """A sample's reference doesn't describe the user's own article."""
    st.session_state["sample"] = None
    if any(st.session_state.get("reference") == sample.reference for sample in samples().values()):
        st.session_state["reference"] = ""


def reference_input() -> str:
    reference = st.text_area(
        "Reference summary (optional)", key="reference", height=110, persist_state="session",
        placeholder="Add a summary of your own to see ROUGE scores and the oracle",
    ).strip()  # fmt: skip
    if len(reference) > _LONGEST_REFERENCE:
        st.error(f"The reference has {len(reference):,} characters; the limit is {_LONGEST_REFERENCE:,}.")
        return ""
    return reference


def model_picker() -> str:
    names = list(sources())
    name = st.selectbox("Model", names, names.index(DEFAULT_MODEL), key="model", persist_state="session")
    st.caption(f"{describe(name)}.")
    return name


def models_picker() -> list[str]:
    return st.multiselect("Models", list(sources()), _COMPARED, key="models", persist_state="session")


def request(text: str) -> Request | None:
    """The length and the switches. None while there is no text to summarize."""
    sentences = words = None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        unit = st.segmented_control(
            "Length", ["Auto", "Sentences", "Words"], default="Auto", required=True, key="unit",
            help="On Auto, wordcover, the -rl models and the oracle choose their length; others take three sentences.",
            persist_state="session",
        )  # fmt: skip
        if unit == "Sentences":
            sentences = st.number_input("Sentences", 1, value=3, key="sentences", width=150, persist_state="session")
        if unit == "Words":
            words = st.number_input(
                "Words, at most", 1, value=60, step=10, key="words", width=150, persist_state="session"
            )
        st.space("stretch")
        st.button("Summarize", type="primary")  # the click takes the focus from the text box, which sends its text
    with st.container(horizontal=True):
        skip = st.toggle(
            "Skip boilerplate", value=True, key="skip", persist_state="session",
            help="Headings, bylines, dates, photo credits, menus, adverts and calls to subscribe are never picked.",
        )  # fmt: skip
        block = st.toggle(
            "Block repeated trigrams", key="block", persist_state="session",
            help="A sentence is passed over if it shares three words in a row with one that is already picked.",
        )  # fmt: skip
    if not text.strip():
        return None
    try:
        check_size(text)
    except InputError as error:
        st.error(literal(str(error)))
        return None
    if not re.search(r"[^\W_]", text):  # said once here, and not by each model
        st.error("The text has no words.")
        return None
    return Request(text, sentences, words, skip, block)
