"""The article, with picks in place and shading by score."""

from collections import defaultdict
from html import escape
from itertools import pairwise

import streamlit as st

from sumlens.views.style import colour, score_range
from summarizers import Summary
from summarizers.summary import Word
from summarizers.text.document import Sentence

_MOST_SHADED_WORDS = 20_000  # a browser slows down with an element for each word


def show(summary: Summary) -> None:
    st.subheader("In the article", anchor=False)
    by_word = False
    if 0 < len(summary.words) <= _MOST_SHADED_WORDS:
        unit = st.segmented_control(
            "Shade by", ["Sentence", "Word"], default="Sentence", required=True, key="shade", persist_state="session"
        )
        by_word = unit == "Word"
    shading = (
        "A word's shade is its chance of being in a person's summary"
        if by_word
        else "A stronger shade is a higher score"
    )
    st.caption(
        f"Picks are bold and underlined. {shading}; hover or tap to read it. "
        "Grey text was skipped, for the reason given."
    )
    st.html(as_html(summary, by_word))


def as_html(summary: Summary, by_word: bool = False) -> str:
    document, picks = summary.document, set(summary.indices)
    low, high = score_range(summary)
    words: defaultdict[int, list[Word]] = defaultdict(list)
    for word in summary.words:
        words[word.sentence].append(word)
    gaps = [document.text[before.end : after.start] for before, after in pairwise(document.sentences)]

    parts = []
    for index, (sentence, score, gap) in enumerate(zip(document.sentences, summary.scores, [*gaps, ""], strict=True)):
        if reason := summary.skipped.get(index):
            parts.append(f'<span class="sl-skipped" data-reason="{escape(reason)}">{escape(sentence.text)}</span>')
        else:
            shade = (score - low) / (high - low) if high > low else 1.0
            title = f"Sentence {index + 1}, score {score:.3f}"
            body = _by_word(sentence, words[index]) if by_word else _shaded(sentence.text, shade, title)
            pick = f'<span class="sl-pick" data-number="{index + 1}" title="{title}">{body}</span>'
            parts.append(pick if index in picks else body)
        parts.append("</p><p>" if index + 1 in document.block_starts else " " * bool(gap))
    return f'<div class="sl-article" style="--model: {colour(summary.model)}"><p>{"".join(parts)}</p></div>'


def _by_word(sentence: Sentence, words: list[Word]) -> str:
    parts, done = [], 0
    for word in words:
        start, end = word.start - sentence.start, word.end - sentence.start
        parts += [
            escape(sentence.text[done:start]),
            _shaded(sentence.text[start:end], word.chance, f"{word.chance:.0%}"),
        ]
        done = end
    return "".join(parts) + escape(sentence.text[done:])


def _shaded(text: str, shade: float, title: str) -> str:
    return f'<span class="sl-shaded" style="--shade: {shade:.2f}" title="{title}">{escape(text)}</span>'
