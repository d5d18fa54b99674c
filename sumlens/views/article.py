"""The article, with picks in place and shading by score."""

from collections import defaultdict
from html import escape
from itertools import groupby

import streamlit as st

from sumlens.views.style import colour, counted, score_range
from sumlens.views.summaries import pick_attributes
from summarizers import Summary
from summarizers.summary import Word
from summarizers.text.document import Sentence
from summarizers.text.layout import MARKDOWN_HEADING
from summarizers.text.reasons import HEADING

_MOST_SHADED_WORDS = 20_000  # a browser slows down with an element for each word
_MOST_SKIPPED_BLOCKS = 4  # in a row; a longer run, such as a reference list, is folded away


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
    sentences, drawn = summary.document.sentences, _sentences(summary, by_word)
    blocks = [list(block) for _, block in groupby(range(len(sentences)), lambda index: sentences[index].block)]

    def shared_reason(block: list[int]) -> str | None:
        reasons = {summary.skipped.get(index) for index in block}
        return reasons.pop() if len(reasons) == 1 else None

    parts = []
    for reason, group in groupby(blocks, shared_reason):
        run = list(group)
        paragraphs = "".join(_paragraph(summary, block, drawn) for block in run)
        if reason and reason != HEADING and len(run) > _MOST_SKIPPED_BLOCKS:
            label = f"Skipped: {escape(reason)} ({counted(len(run), 'line')})"
            paragraphs = f"<details><summary>{label}</summary>{paragraphs}</details>"
        parts.append(paragraphs)
    return f'<div class="sl-article" style="--model: {colour(summary.model)}">{"".join(parts)}</div>'


def _paragraph(summary: Summary, block: list[int], drawn: list[str]) -> str:
    """Sentences in a row that were skipped for one reason give it once."""
    parts = []
    for reason, group in groupby(block, summary.skipped.get):
        body = "".join(drawn[index] for index in group)
        parts.append(f'<span class="sl-skipped" data-reason="{escape(reason)}">{body}</span> ' if reason else body)
    heading = MARKDOWN_HEADING.match(summary.document.sentences[block[0]].plain)
    return f"""<p{' class="sl-heading"' if heading else ""}>{"".join(parts)}</p>"""


def _sentences(summary: Summary, by_word: bool) -> list[str]:
    """The HTML of each sentence, with any space that follows it."""
    document, picks = summary.document, set(summary.indices)
    low, high = score_range(summary)
    words: defaultdict[int, list[Word]] = defaultdict(list)
    for word in summary.words:
        words[word.sentence].append(word)

    drawn = []
    for index, (sentence, score) in enumerate(zip(document.sentences, summary.scores, strict=True)):
        title = f"Sentence {index + 1}, score {score:.3f}"
        if index in summary.skipped:
            body = escape(sentence.plain.lstrip("# ") if MARKDOWN_HEADING.match(sentence.plain) else sentence.plain)
        elif by_word:
            body = _by_word(sentence, words[index])
        else:
            body = _shaded(sentence.plain, (score - low) / (high - low) if high > low else 1.0, title)
        if index in picks:
            body = f'<span class="sl-pick" {pick_attributes(summary, index)} title="{title}">{body}</span>'
        drawn.append(body + " " * document.text[sentence.end : sentence.end + 1].isspace())
    return drawn


def _by_word(sentence: Sentence, words: list[Word]) -> str:
    parts, done = [], 0
    for word in words:
        start, end = word.start - sentence.start, word.end - sentence.start
        parts += [
            escape(sentence.plain[done:start]),
            _shaded(sentence.plain[start:end], word.chance, f"{word.chance:.0%}"),
        ]
        done = end
    return "".join(parts) + escape(sentence.plain[done:])


def _shaded(text: str, shade: float, title: str) -> str:
    return f'<span class="sl-shaded" style="--shade: {shade:.2f}" title="{title}">{escape(text)}</span>'
