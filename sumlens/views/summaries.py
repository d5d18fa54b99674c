"""A summary as the user reads it."""

from collections.abc import Iterator, Sequence
from html import escape

import streamlit as st

from sumlens.views.results import Result
from sumlens.views.style import colour, counted, literal
from summarizers import Summary
from summarizers.models.base import NO_MATCH
from summarizers.text.document import Section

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
    clearTimeout(button.timer); // An earlier copy's timer would wipe this message at once.
    button.timer = setTimeout(() => (button.textContent = "Copy"), 2500);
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


def linked_list(summary: Summary) -> str:
    """HTML: the picks under any headings, each with a link to its place in the article, and any source."""
    sentences, several = summary.document.sentences, len(summary.document.sources) > 1

    def items(indices: Sequence[int]) -> Iterator[str]:
        for index in indices:
            link = f'href="#sl-pick-{index + 1}" data-number="{index + 1}" aria-label="Go to sentence {index + 1}"'
            source = f"<cite>{escape(sentences[index].source or '')}</cite>" * several
            line = f"<span>{escape(sentences[index].summary_line)}{source}</span>"
            yield f'<li {pick_attributes(summary, index)}><a class="sl-jump" {link}></a>{line}</li>'

    parts = []
    for section in summary.sections or [Section("", 1, summary.indices)]:
        heading = f'<p role="heading" aria-level="{min(section.level + 3, 6)}">{escape(section.heading)}</p>'
        picks = f'<ul class="sl-summary">{"".join(items(section.indices))}</ul>'
        body = heading * bool(section.heading) + picks * bool(section.indices)
        parts.append(f'<section style="--depth: {min(max(section.level - 2, 0), 3)}">{body}</section>')
    return "".join(parts)


def pick_attributes(summary: Summary, index: int) -> str:
    """Return a pick's HTML attributes. style.css shows them as labels, which are left out when the text is copied."""
    return f'data-number="{index + 1}"' + " data-main-point" * (index == summary.main_point)


def full(result: Result) -> None:
    summary = result.summary
    if NO_MATCH in summary.notices:  # shown first, or the summary could be mistaken for an answer
        st.warning(NO_MATCH)
    st.html(f'<div class="sl-main" id="sl-main" style="--model: {colour(summary.model)}">{linked_list(summary)}</div>')
    st.caption(
        f"{len(summary.indices)} of {counted(len(summary.document.sentences), 'sentence')} · "
        f"{len(summary.text.split()):,} of {counted(len(summary.document.text.split()), 'word')} · "
        f"{1000 * result.seconds:,.0f} ms"
    )
    for notice in summary.notices:
        if notice != NO_MATCH:
            st.info(literal(notice))
    copy_button = st.components.v2.component(
        "copy", html='<button aria-live="polite"></button>', css=_COPY_STYLE, js=_COPY_SCRIPT
    )
    with st.container(horizontal=True):
        copy_button(key="copy", data={"text": summary.as_text()}, width="content")
        st.download_button(
            "Download", summary.as_text() + "\n", "summary.txt", "text/plain", key="download", on_click="ignore"
        )
