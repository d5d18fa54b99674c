"""The input widgets. Each shows a part of the Workspace, which persists from page to page."""

import re
from dataclasses import replace

import streamlit as st

from sumlens.samples import samples
from sumlens.views import documents, results, session, upload
from sumlens.views.results import Request, sources
from sumlens.views.style import literal
from sumlens.views.workspace import Article
from summarizers import InputError
from summarizers.evaluation.oracle import LONGEST_REFERENCE
from summarizers.registry import DEFAULT_MODEL, describe
from summarizers.text.document import check_size
from summarizers.text.names import is_only_a_name
from summarizers.text.query import LONGEST_QUERY

_OPENING_SAMPLE = "News"


def article_input(height: int) -> str:
    upload.read_new()
    with st.container(gap="xxsmall"):
        st.caption("Samples, all fictional")
        with st.container(horizontal=True, gap="xxsmall", key="samples"):
            for genre in samples():
                st.button(genre, key=f"sample-{genre}", on_click=_open_sample, args=(genre,))
            st.space("stretch")
            # Undo is always drawn: if it appeared only after a paste, it would shift the inputs under the mouse.
            st.button(
                "Undo", key="undo", type="tertiary", icon=":material/undo:", disabled=not session.current().earlier,
                on_click=lambda: session.current().undo(), help="Bring back the article and reference last replaced.",
            )  # fmt: skip
    hint = "Paste an article here, or a link to one" if upload.links_are_on() else "Paste an article here"
    text = st.text_area("Article", session.shown("article"), key="article", height=height, placeholder=hint)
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
    """Return the user's article or, if there is none, a sample with a caption that says so."""
    article = session.current().article
    if (count := len(documents.named_texts(article.text))) > 1:
        st.caption(f":material/info: This page reads your {count} documents as one text. Summarize keeps them apart.")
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
    if settings["model"] not in names:  # the browser stored it when the server had other checkpoints
        settings["model"] = DEFAULT_MODEL
    name = st.selectbox("Model", names, names.index(session.shown("model")), key="model")
    st.caption(f"{describe(name)}.")
    return name


def models_picker() -> list[str]:
    names, settings = list(sources()), session.current().settings
    settings["models"] = [name for name in settings["models"] if name in names]
    return st.multiselect("Models", names, session.shown("models"), key="models", wrap=True)


def request(text: str) -> Request | None:
    """Draw the length controls, switches and Summarize button. Return None if there is no usable text."""
    sentences = words = ratio = None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        unit = st.segmented_control(
            "Length", ["Auto", "Sentences", "Words", "%"], default=session.shown("unit"), required=True, key="unit",
            help="On Auto, wordcover, the -rl models and the oracle choose their length; others take three sentences.",
        )  # fmt: skip
        if unit == "Sentences":
            sentences = st.number_input("Sentences", 1, value=session.shown("sentences"), key="sentences", width=150)
        if unit == "Words":
            words = st.number_input("Words, at most", 1, value=session.shown("words"), step=10, key="words", width=150)
        if unit == "%":
            ratio = (
                st.number_input("% of the words", 1, 100, session.shown("percent"), 5, key="percent", width=150) / 100
            )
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
    # Clicking takes the focus from the text box, which makes it submit its text.
    st.button("Summarize", type="primary", key="summarize", on_click=_clear_refusal)
    if session.current().refusal or not text.strip():  # an old summary could be mistaken for the refused file's
        return None
    if upload.addresses(text) or is_only_a_name(text):
        return None
    try:
        check_size(text)
    except InputError as error:
        st.error(literal(str(error)))
        return None
    if not re.search(r"[^\W_]", text):  # report it once here, not once for each model
        st.error("The text has no words.")
        return None
    return Request(text, sentences, words, skip, block, ratio)


def question(request: Request) -> Request:
    query = st.text_input(
        "Question", session.shown("query"), LONGEST_QUERY, key="query", placeholder="Ask a question (optional)",
        label_visibility="collapsed", icon=":material/search:",
    )  # fmt: skip
    return replace(request, query=query.strip() or None)


def outline_switch(request: Request) -> Request:
    """Draw the outline toggle if the text has sections, and return the request with its value."""
    if len(results.document(request).sections) < 2:
        return request
    by_section = st.toggle(
        "Outline by section", session.shown("outline"), key="outline",
        help="Each heading gets its own sentences. The sections share the length, and nothing is said twice.",
    )  # fmt: skip
    return replace(request, by_section=by_section)


def _clear_refusal() -> None:
    session.current().refusal = ""


def explain_no_request() -> None:
    """Say why there is no result, after `request` has returned None."""
    work = session.current()
    if not work.article.text.strip():
        st.info("Paste or upload an article, or choose a sample, and the result appears here.")
    elif links := upload.addresses(work.article.text):
        upload.offer_fetch(links)
    elif is_only_a_name(work.article.text):
        st.info("That is only a file's name, and the app opens no paths. Upload the file itself.")
    elif work.refusal:
        st.info("The file was not read. The box still has your earlier text: press Summarize to go on with it.")
    else:
        st.info("This text can't be used; the message under the Summarize button says why.")
