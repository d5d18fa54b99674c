"""Trace an abstractive summary to the article: what it copies, what is new, and what lacks support."""

from collections.abc import Mapping, Sequence
from html import escape
from itertools import groupby
from typing import NamedTuple

import streamlit as st

from summarizers.evaluation.metrics.base import Metric
from summarizers.evaluation.metrics.support import SOURCES, SUPPORTED, Support
from summarizers.evaluation.tracing import Tracer
from summarizers.text.document import Document
from summarizers.text.tokens import tokenize, word_spans, words

_SHORTEST_COPY = 3  # words; a shorter run is as likely to be chance
_LONGEST_TOOLTIP = 400  # characters
_NEW = "new"
KEY = (
    '<p class="sl-note sl-trace-key"><span class="sl-copied">Copied</span>: three or more words in a row from the '
    'article. <mark class="sl-new">New</mark>: a word that the article lacks in any form. The numbers are the '
    "article's sentences that have most of a sentence's words.</p>"
)


class Line(NamedTuple):
    """A sentence of the summary."""

    text: str
    marks: list[int | str | None]  # for each word: the index of the sentence it was copied from, _NEW, or None
    sources: list[int]  # the article's sentences that have its words, best first


class Trace:
    def __init__(self, tracer: Tracer, summary: str) -> None:
        self._sentences = tracer.document.sentences
        self.copied: dict[int, set[int]] = {}  # by the article's sentence, the places of its words that were copied
        self.lines = [self._line(tracer, text) for text in tracer.statements(summary)]

    def _line(self, tracer: Tracer, text: str) -> Line:
        own = words(tokenize(text))
        marks: list[int | str | None] = [_NEW if tracer.is_new(word) else None for word in own]
        for fragment in tracer.fragments(own):
            for offset in range(fragment.length if fragment.length >= min(_SHORTEST_COPY, len(own)) else 0):
                sentence, place = tracer.place(fragment.source + offset)
                marks[fragment.start + offset] = sentence
                self.copied.setdefault(sentence, set()).add(place)
        return Line(text, marks, tracer.sources(own, SOURCES))

    @property
    def main_sources(self) -> set[int]:
        return {line.sources[0] for line in self.lines if line.sources}

    def summary_html(self, anchor: str = "", support: Mapping[str, float] | None = None) -> str:
        """Return the marked-up summary. With an anchor, copied words link to the list from `sources_html(anchor)`."""

        def wrap(mark: int | str, text: str) -> str:
            if isinstance(mark, str):
                return f'<mark class="sl-new">{text}</mark>'
            source = self._sentences[mark].line
            title = escape(f"Sentence {mark + 1}: {source[:_LONGEST_TOOLTIP]}{'…' * (len(source) > _LONGEST_TOOLTIP)}")
            link = f' href="#{anchor}-{mark + 1}"' if anchor else ""
            return f'<a class="sl-copied"{link} title="{title}">{text}</a>'

        items = ""
        for line in self.lines:
            marked = "".join(text if mark is None else wrap(mark, text) for mark, text in _runs(line.text, line.marks))
            if support and is_flagged(line, support):
                marked += f' <span class="sl-unsupported">Not supported ({support[line.text]:.0%})</span>'
            number = line.sources[0] + 1 if line.sources else "–"
            items += f'<li data-number="{number}"><span>{marked}</span></li>'
        return f'<ul class="sl-summary">{items}</ul>' if items else '<p class="sl-note">The summary is empty.</p>'

    def sources_html(self, anchor: str) -> str:
        items = ""
        for index in sorted({*self.copied, *(source for line in self.lines for source in line.sources)}):
            sentence, copied = self._sentences[index], self.copied.get(index, set())
            spans = [(start - sentence.start, end - sentence.start) for start, end in sentence.word_spans()]
            runs = _runs(sentence.plain, [index if place in copied else None for place in range(len(spans))], spans)
            marked = "".join(text if mark is None else f'<span class="sl-copied">{text}</span>' for mark, text in runs)
            items += f'<li id="{anchor}-{index + 1}" data-number="{index + 1}"><span>{marked}</span></li>'
        return f'<ul class="sl-summary">{items}</ul>' if items else '<p class="sl-note">It has none of its words.</p>'


def is_flagged(line: Line, chances: Mapping[str, float]) -> bool:
    return bool(line.marks) and chances[line.text] < SUPPORTED


def support(metric: Metric, document: Document, traces: Sequence[Trace]) -> dict[str, float]:
    """Return the probability that the article entails each sentence, or nothing unless the metric is Support."""
    lines = tuple(line.text for trace in traces for line in trace.lines)
    return _chances(metric, document, document.text, lines) if isinstance(metric, Support) else {}


@st.cache_resource(max_entries=32, ttl="1h", show_spinner="Checking each sentence against the article…")
def _chances(_metric: Support, _document: Document, article: str, lines: tuple[str, ...]) -> dict[str, float]:
    return _metric.chances(_document, lines)


def _runs(
    text: str, marks: Sequence[int | str | None], spans: Sequence[tuple[int, int]] = ()
) -> list[tuple[int | str | None, str]]:
    """Split the text into escaped (mark, text) pieces. Consecutive words with the same mark form one piece."""
    pieces: list[tuple[int | str | None, str]] = []
    done = 0
    for mark, run in groupby(zip(marks, spans or word_spans(text), strict=True), key=lambda word: word[0]):
        if mark is not None:
            own = [span for _, span in run]
            pieces += [(None, escape(text[done : own[0][0]])), (mark, escape(text[own[0][0] : own[-1][1]]))]
            done = own[-1][1]
    return [*pieces, (None, escape(text[done:]))]
