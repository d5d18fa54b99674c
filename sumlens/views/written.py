"""The Compare page's summaries that are not extracts: those that the user pastes, and those of abstractive models."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

import streamlit as st

from sumlens.views import evaluation, session, tracing
from sumlens.views.inspection import attention
from sumlens.views.style import colour, counted, literal
from sumlens.views.tracing import Trace
from summarizers.corpora.corpus import Article
from summarizers.evaluation.records import Batch, Record
from summarizers.evaluation.systems.base import Output, System
from summarizers.evaluation.tracing import Tracer
from summarizers.text.document import Document

_LONGEST, _MOST_PASTED = 10_000, 6  # characters in the box, and summaries
_SEPARATOR = re.compile(r"^[ \t]*-{3,}[ \t]*$", re.MULTILINE)


@dataclass(frozen=True)
class Written:
    name: str
    record: Record
    seconds: float | None  # none for one that was pasted
    trace: Trace


def pasted_input() -> list[str]:
    text = st.text_area(
        "Another summary (optional)", session.shown("written"), key="written", height=110,
        placeholder="Paste one by your own system or an LLM. A line of --- parts several.",
    )  # fmt: skip
    summaries = [part.strip() for part in _SEPARATOR.split(text) if part.strip()]
    if len(text) > _LONGEST:
        st.error(f"The pasted summaries have {len(text):,} characters; the limit is {_LONGEST:,}.")
    elif len(summaries) > _MOST_PASTED:
        st.error(f"There are {len(summaries)} pasted summaries; the limit is {_MOST_PASTED}.")
    else:
        return summaries
    return []


def systems_picker() -> list[str]:
    if not (offered := evaluation.offered_systems()):
        return []
    return st.multiselect(
        "Abstractive models", offered, offered, key="systems", wrap=True, persist_state="session",
        help="They write at their own length, and can take many seconds on a CPU.",
    )  # fmt: skip


def collect(document: Document, systems: Sequence[str], pasted: Sequence[str]) -> list[Written]:
    made: dict[str, tuple[Record, float | None]] = {}
    for name in systems:
        if system := evaluation.system(name):
            with st.spinner(literal(f"{name} is writing…")):
                made[name] = _write(name, document.text, system, document)
    for number, text in enumerate(pasted, start=1):
        made[f"pasted {number}" if len(pasted) > 1 else "pasted"] = Record.of(Output(text)), None
    if not made:
        return []
    tracer = Tracer(document)
    return [Written(name, record, seconds, Trace(tracer, record.text)) for name, (record, seconds) in made.items()]


@st.cache_resource(max_entries=32, ttl="1h", show_spinner=False)
def _write(name: str, text: str, _system: System, _document: Document) -> tuple[Record, float]:
    started = time.perf_counter()
    (record,) = Batch([Article(1, text, (), None, "")], [_document]).summarize(_system)
    return record, time.perf_counter() - started


def card(one: Written, place: int) -> str:
    facts = counted(one.record.words, "word") + ("" if one.seconds is None else f" · {1000 * one.seconds:,.0f} ms")
    cut = one.record.words_read
    notice = f'<p class="sl-note">It could read only the first {cut:,} words of the article.</p>' if cut else ""
    return (
        f'<section class="sl-card" style="--model: {colour(one.name)}"><div class="sl-name">{escape(one.name)}</div>'
        f'<p class="sl-note">{facts}</p>{one.trace.summary_html(_anchor(place))}{notice}</section>'
    )


def _anchor(place: int) -> str:
    return f"source-{place}"


def show_traces(document: Document, written: Sequence[Written]) -> None:
    st.subheader("Traced to the article", anchor=False)
    st.html(tracing.KEY)
    check = st.toggle(
        "Flag sentences that the article doesn't support", True, key="check-support", persist_state="session",
        help="A language model reads each sentence beside its sources. It is downloaded on first use (280 MB).",
    )  # fmt: skip
    chances: dict[str, float] = {}
    for metric in evaluation.metrics(["support"] * check):
        chances = tracing.support(metric, document, [one.trace for one in written])
    for place, one in enumerate(written):
        note = _verdict(one.trace, chances) if chances else ""
        st.html(
            f'<div class="sl-trace" style="--model: {colour(one.name)}"><section class="sl-card">'
            f'<div class="sl-name">{escape(one.name)}</div><p class="sl-note">{note}</p>'
            f"{one.trace.summary_html(_anchor(place), chances)}</section>"
            '<section class="sl-card"><div class="sl-name">Its sources in the article</div><p class="sl-note"></p>'
            f"{one.trace.sources_html(_anchor(place))}</section></div>"
        )
        if st.button(literal(f"Weigh {one.name} in Attention"), key=f"weigh-{place}", icon=":material/arrow_forward:"):
            attention.open_with(one.record.text)


def _verdict(trace: Trace, chances: dict[str, float]) -> str:
    flagged, total = sum(tracing.is_flagged(line, chances) for line in trace.lines), len(trace.lines)
    if not flagged:
        return "No sentence is flagged. The model misses some errors, so this is no proof."
    return f"{flagged} of {counted(total, 'sentence')} flagged. The model also flags some that are true."
