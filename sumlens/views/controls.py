"""The inputs. Each shows a part of the user's work, which follows the user from page to page."""

import re

import streamlit as st

from sumlens.samples import samples
from sumlens.views import session, upload
from sumlens.views.results import Request, sources
from sumlens.views.style import literal
from sumlens.views.workspace import Article
from summarizers import InputError
from summarizers.evaluation.oracle import LONGEST_REFERENCE
from summarizers.registry import DEFAULT_MODEL, describe
from summarizers.text.document import check_size

_OPENING_SAMPLE = "News"


def article_input(height: int) -> str:
    upload.read_new()
    with st.container(gap="xxsmall"):
        st.caption("Samples, all fictional")
        with st.container(horizontal=True, gap="xxsmall", key="samples"):
            for genre in samples():
                st.button(genre, key=f"sample-{genre}", on_click=_open_sample, args=(genre,))
            st.space("stretch")
            # It is always there, since a button that came with a paste would move the inputs from under the pointer.
            st.button(
                "Undo", key="undo", type="tertiary", icon=":material/undo:", disabled=not session.current().earlier,
                on_click=lambda: session.current().undo(), help="Bring back the article and reference last replaced.",
            )  # fmt: skip
    text = st.text_area(
        "Article", session.shown("article"), key="article", height=height, placeholder="Paste an article here"
    )
    upload.article_upload()
    with st.container(gap="xsmall"):
        _about_article()
    return text


def _open_sample(genre: str) -> None:
    session.current().open(Article.sample(genre))


def _about_article() -> None:
    work = session.current()
    if work.refusal:
        st.error(literal(work.refusal))
    if work.article.file:
        st.caption(f":material/description: The text in the box is from {literal(work.article.file)}")
    for notice in work.article.notices:
        st.warning(literal(notice))


def article_or_sample() -> Article:
    """For pages that must open with something to look at. It says so where it gives the sample."""
    article = session.current().article
    if article.text.strip():
        return article
    st.caption(f":material/info: You have no article yet, so this page shows the fictional {_OPENING_SAMPLE} sample.")
    return Article.sample(_OPENING_SAMPLE)


def reference_input() -> str:
    reference = st.text_area(
        "Reference summary (optional)", session.shown("reference"), key="reference", height=110,
        placeholder="Add a summary of your own to see ROUGE scores and the oracle",
    ).strip()  # fmt: skip
    if len(reference) > LONGEST_REFERENCE:
        st.error(f"The reference has {len(reference):,} characters; the limit is {LONGEST_REFERENCE:,}.")
        return ""
    return reference


def model_picker() -> str:
    names, settings = list(sources()), session.current().settings
    if settings["model"] not in names:  # the browser kept it from a server with other checkpoints
        settings["model"] = DEFAULT_MODEL
    name = st.selectbox("Model", names, names.index(session.shown("model")), key="model")
    st.caption(f"{describe(name)}.")
    return name


def models_picker() -> list[str]:
    names, settings = list(sources()), session.current().settings
    settings["models"] = [name for name in settings["models"] if name in names]
    return st.multiselect("Models", names, session.shown("models"), key="models", wrap=True)


def request(text: str) -> Request | None:
    """The length, the switches and the button. None while there is no text to summarize."""
    sentences = words = None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        unit = st.segmented_control(
            "Length", ["Auto", "Sentences", "Words"], default=session.shown("unit"), required=True, key="unit",
            help="On Auto, wordcover, the -rl models and the oracle choose their length; others take three sentences.",
        )  # fmt: skip
        if unit == "Sentences":
            sentences = st.number_input("Sentences", 1, value=session.shown("sentences"), key="sentences", width=150)
        if unit == "Words":
            words = st.number_input("Words, at most", 1, value=session.shown("words"), step=10, key="words", width=150)
    with st.container(horizontal=True):
        skip = st.toggle(
            "Skip boilerplate", session.shown("skip"), key="skip",
            help="What is not the text's own prose is never picked: headings, bylines, menus, adverts, captions, "
            "tables, code, formulas, footnotes, reference lists, and a mail's headers and signature, among others.",
        )  # fmt: skip
        block = st.toggle(
            "Block repeated trigrams", session.shown("block"), key="block",
            help="A sentence is passed over if it shares three words in a row with one that is already picked.",
        )  # fmt: skip
    # The click takes the focus from the text box, which sends its text.
    st.button("Summarize", type="primary", key="summarize", on_click=_go_on)
    if session.current().refusal or not text.strip():  # the old text's summary would pass for the refused file's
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


def _go_on() -> None:
    session.current().refusal = ""


def explain_no_request() -> None:
    """What to show in place of a result when `request` gave None."""
    work = session.current()
    if not work.article.text.strip():
        st.info("Paste or upload an article, or choose a sample, and the result appears here.")
    elif work.refusal:
        st.info("The file was not read. The box still has your earlier text: press Summarize to go on with it.")
    else:
        st.info("This text can't be used; the message under the Summarize button says why.")
