"""A summary as the user reads it."""

from html import escape

import streamlit as st

from sumlens.views.results import Result
from sumlens.views.style import colour, counted, literal
from summarizers import Summary

_COPY_SCRIPT = """
export default function ({ data, parentElement }) {
  const button = parentElement.querySelector("button");
  button.textContent = "Copy";
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(data.text);
      button.textContent = "Copied";
    } catch {
      button.textContent = "The browser refused; try again, or select the text";
    }
    setTimeout(() => (button.textContent = "Copy"), 2500);
  };
}
"""
_COPY_STYLE = """
button { font: inherit; font-size: 0.875rem; color: inherit; background: none; cursor: pointer; min-height: 2.5rem;
         padding: 0 0.75rem; border: 1px solid var(--st-border-color); border-radius: var(--st-button-radius); }
button:hover { background: #8882; }
"""


def sentence_list(summary: Summary) -> str:
    """HTML: the picks, each with its number in the article."""
    picks = zip(summary.indices, summary.lines, strict=True)
    items = (f"<li {pick_attributes(summary, index)}><span>{escape(line)}</span></li>" for index, line in picks)
    return f'<ul class="sl-summary">{"".join(items)}</ul>'


def pick_attributes(summary: Summary, index: int) -> str:
    """style.css shows these as labels, which selecting and copying the text leaves out."""
    return f'data-number="{index + 1}"' + " data-main-point" * (index == summary.main_point)


def full(result: Result) -> None:
    summary = result.summary
    st.html(f'<div class="sl-main" style="--model: {colour(result.summary.model)}">{sentence_list(summary)}</div>')
    st.caption(
        f"{len(summary.indices)} of {counted(len(summary.document.sentences), 'sentence')} · "
        f"{len(summary.text.split()):,} of {counted(len(summary.document.text.split()), 'word')} · "
        f"{1000 * result.seconds:,.0f} ms"
    )
    for notice in summary.notices:
        st.info(literal(notice))
    copy_button = st.components.v2.component(
        "copy", html='<button aria-live="polite"></button>', css=_COPY_STYLE, js=_COPY_SCRIPT
    )
    with st.container(horizontal=True):
        copy_button(key="copy", data={"text": summary.text}, width="content")
        st.download_button(
            "Download", summary.text + "\n", "summary.txt", "text/plain", key="download", on_click="ignore"
        )
