"""The page's width in the browser, for the charts that are laid out differently on a narrow screen."""

import streamlit as st

_GAUGE, _WIDTH = "gauge", "screen-width"
_LAPTOP = 1200  # pixels, until the browser has said
_WIDTH_SCRIPT = """
export default function ({ data, parentElement, setStateValue }) {
  const observer = new ResizeObserver(([{ contentRect }]) => {
    const width = 25 * Math.floor(contentRect.width / 25); // A small change is not worth drawing again.
    if (width && width !== data.width) setStateValue("width", width);
  });
  observer.observe(parentElement.host);
  return () => observer.disconnect();
}
"""


def watch_width() -> None:
    """Runs the page again when its width changes. Call it before any chart that asks for the width."""
    st.session_state[_WIDTH] = st.session_state.get(_GAUGE, {}).get("width") or width()
    st.components.v2.component(_GAUGE, js=_WIDTH_SCRIPT)(key=_GAUGE, data={"width": width()})


def width() -> int:
    """The page's, in pixels."""
    return st.session_state.get(_WIDTH, _LAPTOP)
