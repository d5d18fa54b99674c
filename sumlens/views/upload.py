"""A file in place of a paste."""

import streamlit as st

from sumlens.views import session
from sumlens.views.workspace import Article
from summarizers import InputError
from summarizers.text.files import SUFFIXES, read_article


def article_upload() -> None:
    # It takes any ending, so that read_article gives the reason for a refusal, and the page knows of it.
    key = f"upload-{st.session_state.get('uploads', 0)}"
    st.file_uploader(f"Or upload a file ({', '.join(SUFFIXES)})", key=key, on_change=_read, args=(key,))


def _read(key: str) -> None:
    if not (file := st.session_state[key]):
        return
    with session.locked() as work:
        # The file's name stays with its article, so the uploader is emptied, which only a new key does.
        st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
        try:
            text, notices = read_article(file, file.name)
        except InputError as error:
            work.refusal = str(error)
        else:
            work.open(Article(text, file=file.name, notices=tuple(notices)))
