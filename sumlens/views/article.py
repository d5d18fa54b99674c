"""Show the article with its picked sentences highlighted, shaded by score."""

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
_LONG, _BLOCKS_AT_ONCE = 100, 20  # past _LONG sentences, the browser lays out only the groups of blocks in view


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
        + f" The question's words are boxed, in {counted(len(summary.matches), 'place')}."
        * bool(summary.matches)
    )
    st.html(as_html(summary, by_word))


def as_html(summary: Summary, by_word: bool = False) -> str:
    sentences, drawn = summary.document.sentences, _sentences(summary, by_word)
    blocks = [list(block) for _, block in groupby(range(len(sentences)), lambda index: sentences[index].block)]

    def shared_reason(block: list[int]) -> str | None:
        reasons = {summary.skipped.get(index) for index in block}
        return reasons.pop() if len(reasons) == 1 else None

    parts = []
    for source, own in groupby(blocks, lambda block: sentences[block[0]].source):
        if len(summary.document.sources) > 1:
            parts.append(f'<p class="sl-source">{escape(source or "")}</p>')
        for reason, group in groupby(own, shared_reason):
            paragraphs = [_paragraph(summary, block, drawn) for block in group]
            if reason and reason != HEADING and len(paragraphs) > _MOST_SKIPPED_BLOCKS:
                label = f"Skipped: {escape(reason)} ({counted(len(paragraphs), 'line')})"
                paragraphs = [f"<details><summary>{label}</summary>{''.join(paragraphs)}</details>"]
            parts += paragraphs
    if len(sentences) > _LONG:
        stretches = ("".join(parts[start : start + _BLOCKS_AT_ONCE]) for start in range(0, len(parts), _BLOCKS_AT_ONCE))
        parts = [f'<div class="sl-stretch">{stretch}</div>' for stretch in stretches]
        parts.append('<a class="sl-jump sl-back" href="#sl-main">Back to the summary</a>')
    return f'<div class="sl-article" style="--model: {colour(summary.model)}">{"".join(parts)}</div>'


def _paragraph(summary: Summary, block: list[int], drawn: list[str]) -> str:
    """Return a paragraph's HTML. Consecutive sentences skipped for the same reason share one label."""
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
    for word in summary.words if by_word else ():
        words[word.sentence].append(word)
    matches = dict(summary.matches)

    drawn = []
    for index, (sentence, score) in enumerate(zip(document.sentences, summary.scores, strict=True)):
        title = f"Sentence {index + 1}, score {score:.3f}"
        body = _with_words(sentence, words[index], matches)
        if index in summary.skipped:
            body = body.lstrip("# ") if MARKDOWN_HEADING.match(sentence.plain) else body
        elif not by_word:
            body = _shaded(body, (score - low) / (high - low) if high > low else 1.0, title)
        if index in picks:
            attributes = f'id="sl-pick-{index + 1}" {pick_attributes(summary, index)} title="{title}"'
            body = f'<span class="sl-pick" {attributes}>{body}</span>'
        drawn.append(body + " " * document.text[sentence.end : sentence.end + 1].isspace())
    return drawn


def _with_words(sentence: Sentence, words: list[Word], matches: dict[int, int]) -> str:
    """Return a sentence's HTML, with `words` shaded and query matches marked. `matches` maps start to end offsets."""
    chances = {word.start: word.chance for word in words}
    spans = {word.start: word.end for word in words}
    if matches:
        spans |= {start: matches[start] for start in range(sentence.start, sentence.end) if start in matches}
    parts, done = [], 0
    for start in sorted(spans):
        first, end = start - sentence.start, spans[start] - sentence.start
        word = escape(sentence.plain[first:end])
        if start in chances:
            word = _shaded(word, chances[start], f"{chances[start]:.0%}")
        parts += [escape(sentence.plain[done:first]), f"<mark>{word}</mark>" if start in matches else word]
        done = end
    return "".join(parts) + escape(sentence.plain[done:])


def _shaded(html: str, shade: float, title: str) -> str:
    return f'<span class="sl-shaded" style="--shade: {shade:.2f}" title="{title}">{html}</span>'
