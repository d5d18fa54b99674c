"""A file in place of a paste."""

from collections.abc import Callable

import streamlit as st
from starlette.formparsers import MultiPartParser

from sumlens.views.style import literal
from summarizers import InputError
from summarizers.text.files import MAX_UPLOAD_BYTES, SUFFIXES, read_article

MultiPartParser.spool_max_size = 2 * MAX_UPLOAD_BYTES  # Streamlit's server would put an upload of over 1 MB on disk


def article_upload(use: Callable[[str], None]) -> None:
    """Passes the text of each newly uploaded file to `use`, before the page is drawn."""
    key = f"upload-{st.session_state.get('uploads', 0)}"
    file = st.file_uploader(
        "Or upload a file", SUFFIXES, key=key, on_change=_read, args=(key, use), label_visibility="collapsed"
    )
    if file:
        for show, message in st.session_state["upload_messages"]:
            show(literal(message))


def clear() -> None:
    """Once the file is no longer the article. Only a new key empties an uploader."""
    st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1


def _read(key: str, use: Callable[[str], None]) -> None:
    if file := st.session_state[key]:
        try:
            text, notices = read_article(file, file.name)
        except InputError as error:
            st.session_state["upload_messages"] = [(st.error, str(error))]
        else:
            st.session_state["upload_messages"] = [(st.warning, notice) for notice in notices]
            use(text)
