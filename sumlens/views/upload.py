"""A file in place of a paste."""

import streamlit as st

from sumlens.views import session
from sumlens.views.workspace import Article
from summarizers import InputError
from summarizers.text.files import SUFFIXES, read_article


def article_upload() -> None:
    # It takes any ending, so that read_article gives the reason for a refusal, and the page knows of it.
    st.file_uploader(f"Or upload a file ({', '.join(SUFFIXES)})", key=_key())


def read_new() -> None:
    """Call before the article is drawn. It is no callback, since a run that is interrupted loses its callbacks."""
    work = session.current()
    if not (file := st.session_state.get(_key())):
        return
    try:
        text, notices = read_article(file, file.name)
    except InputError as error:
        work.refusal = str(error)
    else:
        work.open(Article(text, file=file.name, notices=tuple(notices)))
    work.uploads += 1


def _key() -> str:
    """The file's name stays with its article, so the uploader is emptied, which only a new key does."""
    return f"upload-{session.current().uploads}"
