"""The app's pages, and the set-up that each begins with."""

from collections.abc import Callable, Mapping
from pathlib import Path

import streamlit as st

from sumlens.views import session

_PAGES = ("summarize", "compare", "attention", "decoders", "position", "benchmarks", "corpus")
_ROUTED = "routed"


def route() -> None:
    """Run the page that the address names."""
    st.session_state[_ROUTED] = True
    st.set_page_config(page_title="sumlens", page_icon="🔎", layout="wide")
    pages = [st.Page(f"pages/{name}.py", title=name.capitalize()) for name in _PAGES]
    # A default page has no route of its own name, so the default only forwards.
    home = st.Page(lambda: st.switch_page(pages[0]), title="sumlens", default=True, visibility="hidden")
    page = st.navigation([home, *pages], position="top")
    st.html(Path(__file__).with_name("style.css"))
    st.components.v2.component("tap", js=Path(__file__).with_name("taps.js").read_text(encoding="utf-8"))(key="tap")
    session.connect()
    page.run()


def begin_page(title: str, purpose: str) -> None:
    # A cold server sends a link straight to the script in pages/, without app.py, until st.navigation has run once.
    if _ROUTED not in st.session_state:
        route()
        st.stop()
    st.header(title, anchor=False)
    st.caption(purpose)


def tabs(views: Mapping[str, Callable[[], None]], key: str) -> None:
    """Draw the tabs, and run only the open tab's view."""
    for tab, show in zip(st.tabs(list(views), on_change="rerun", key=key), views.values(), strict=True):
        if tab.open:
            with tab:
                show()
