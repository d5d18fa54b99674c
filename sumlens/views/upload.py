"""Read the article from uploaded files or from links."""

import os
from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from sumlens.hosting import NO_LINKS_VARIABLE
from sumlens.views import documents, session
from sumlens.views.workspace import Article, Workspace
from summarizers import InputError
from summarizers.text.document import MAX_CHARACTERS
from summarizers.text.files import SUFFIXES, Extracted, read_article
from summarizers.text.names import LONGEST_NAME, is_address, without_login

_MOST_LINKS = 5


def article_upload() -> None:
    # Accept any extension, so that a refusal comes from read_article, with a reason that the page can show.
    st.file_uploader(f"Or upload files ({', '.join(SUFFIXES)})", accept_multiple_files=True, key=_key())


def read_new() -> None:
    """Read any new uploads. Call it before the article is drawn: as a callback, an interrupted run would lose it."""
    work = session.current()
    if files := st.session_state.get(_key()):
        _open(work, [(file.name, partial(read_article, file, file.name)) for file in files])
        work.uploads += 1


def _key() -> str:
    """Return the uploader's key, which changes after each upload to clear it. The article keeps the file's name."""
    return f"upload-{session.current().uploads}"


def links_are_on() -> bool:
    return not os.environ.get(NO_LINKS_VARIABLE)


def addresses(text: str) -> list[str]:
    """Return the text's URLs if it consists only of URLs, and otherwise an empty list."""
    found = text.split() if len(text) <= _MOST_LINKS * LONGEST_NAME else []
    found = [f"https://{one}" if one.lower().startswith("www.") else one for one in found]
    return list(dict.fromkeys(found)) if all(map(is_address, found)) else []


def offer_fetch(links: Sequence[str]) -> None:
    """Show a Fetch button for the links. Nothing is fetched until it is clicked."""
    if not links_are_on():
        st.info("That is a link, and this server doesn't fetch links. Paste the page's text, or upload its file.")
        return
    if len(links) > _MOST_LINKS:
        st.error(f"There are {len(links)} links; the limit is {_MOST_LINKS}.")
        return
    st.info("That is a link. Fetch it, and its text takes its place in the box.")
    if st.button("Fetch", type="primary", key="fetch", icon=":material/link:"):
        from summarizers.text.links import fetch  # its HTTP client is slow to import

        with st.spinner("Fetching…"):
            _open(session.current(), [(link, partial(fetch, link, public_only=True)) for link in links])
        st.rerun()


def _open(work: Workspace, readers: Sequence[tuple[str, Callable[[], Extracted]]]) -> None:
    """Open the sources as the article, with a notice for each unreadable one. If all fail, keep the old article."""
    named: list[tuple[str, str]] = []
    notices: list[str] = []
    errors: list[str] = []
    for name, read in readers:
        try:
            found = read()
        except InputError as error:
            errors.append(str(error))
            continue
        named.append((without_login(name), found.text))
        notices += [one if name in one or len(readers) == 1 else f"{name}: {one}" for one in found.notices]
        if len(documents.as_one_text(named)) > MAX_CHARACTERS:
            work.refusal = f"Together they are past the limit of {MAX_CHARACTERS:,} characters."
            return
    if named:
        notices += [f"Left out: {error}" for error in errors]
        names = ", ".join(name for name, _ in named)
        work.open(Article(documents.as_one_text(named), file=names, notices=tuple(notices)))
    else:
        work.refusal = " ".join(errors)
