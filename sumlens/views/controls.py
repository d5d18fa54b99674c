"""The inputs. Their values last for the session, so the article follows the user from page to page."""

import streamlit as st

from sumlens.samples import samples
from sumlens.views.results import Request, sources
from sumlens.views.style import literal
from summarizers import InputError
from summarizers.registry import BASELINES, DEFAULT_MODEL, available, describe
from summarizers.text.document import check_size


def article_input(height: int) -> str:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Samples, all fictional:", width="content")
        st.pills(
            "Samples", list(samples()), key="sample", on_change=_use_sample, label_visibility="collapsed",
            persist_state="session",
        )  # fmt: skip
    return st.text_area(
        "Article", key="article", height=height, placeholder="Paste an article here", on_change=_leave_sample,
        persist_state="session",
    )  # fmt: skip


def _use_sample() -> None:
    if sample := samples().get(st.session_state["sample"]):
        st.session_state.update(article=sample.article, reference=sample.reference)


def _leave_sample() -> None:
    """A sample's reference doesn't describe the user's own article."""
    st.session_state["sample"] = None
    if any(st.session_state.get("reference") == sample.reference for sample in samples().values()):
        st.session_state["reference"] = ""


def reference_input() -> str:
    return st.text_area(
        "Reference summary (optional)", key="reference", height=110, persist_state="session",
        placeholder="Add a summary of your own to see ROUGE scores and the oracle",
    ).strip()  # fmt: skip


def model_picker() -> str:
    names = list(sources())
    name = st.selectbox("Model", names, names.index(DEFAULT_MODEL), key="model", persist_state="session")
    st.caption(f"{describe(name)}.")
    return name


def models_picker() -> list[str]:
    trained = [name for name in available() if name not in BASELINES]
    return st.multiselect("Models", list(sources()), trained, key="models", persist_state="session")


def request(text: str) -> Request | None:
    """The length and the boilerplate switch. None while there is no text to summarize."""
    sentences = words = None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        unit = st.segmented_control(
            "Length", ["Auto", "Sentences", "Words"], default="Auto", required=True, key="unit",
            help="On Auto, wordcover and the oracle choose their own length; the others take three sentences.",
            persist_state="session",
        )  # fmt: skip
        if unit == "Sentences":
            sentences = st.number_input("Sentences", 1, value=3, key="sentences", width=150, persist_state="session")
        if unit == "Words":
            words = st.number_input(
                "Words, at most", 1, value=60, step=10, key="words", width=150, persist_state="session"
            )
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        skip = st.toggle(
            "Skip boilerplate", value=True, key="skip", persist_state="session",
            help="Headings, bylines, dates, photo credits, menus, adverts and calls to subscribe are never picked.",
        )  # fmt: skip
        st.button("Summarize", type="primary")  # the click takes the focus from the text box, which sends its text
    try:
        check_size(text)
    except InputError as error:
        st.error(literal(str(error)))
        return None
    return Request(text, sentences, words, skip) if text.strip() else None
