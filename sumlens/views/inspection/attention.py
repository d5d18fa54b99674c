"""Which summary sentence each sentence of the article attends to, and how well it is covered."""

from collections.abc import Mapping, Sequence
from html import escape

import numpy as np
import pandas as pd
import streamlit as st

from sumlens.views import results
from sumlens.views.downloads import download_row
from sumlens.views.inspection import heatmap, layouts
from sumlens.views.inspection.weighing import weigh
from sumlens.views.results import Request
from sumlens.views.style import colour, counted, literal
from summarizers import Summary
from summarizers.models.salience import Salience
from summarizers.text.document import Document, Sentence

_MODEL, _REFERENCE, _TYPED = "A model's summary", "The reference", "Type your own"
_LEAST_COVERED = 3
_BARELY_COVERED = 0.1


def model_pair(names: list[str]) -> list[str]:
    """Return the two models to compare. The user chooses them only if there are more than the shipped two."""
    if len(names) <= 2:
        return names
    with st.container(horizontal=True):
        left = st.selectbox("Model", names, 0, key="channel", width=300, persist_state="session")
        right = st.selectbox("Beside it", names, 1, key="other-channel", width=300, persist_state="session")
    return list(dict.fromkeys([left, right]))


def nothing_to_share(own: Summary, weighed: int) -> str:
    """Return the message for a text in which only one sentence, at index `weighed`, can be scored."""
    why = "This text has only one sentence, so it is its own summary"
    if len(own.document.sentences) > 1:
        why = (
            f"Of this text's {len(own.document.sentences):,} sentences, only sentence {weighed + 1} can be weighed, "
            "because DeepChannel passes over those that are boilerplate, repeated or very short"
        )
    return f"{why}. There is no attention to share. Paste a longer article, or choose a sample."


def show(names: Sequence[str], request: Request, own: Summary, reference: str) -> None:
    """Show the heatmaps and coverage for a summary that the user chooses. `own` is the first model's summary."""
    st.subheader("Where each sentence looks", anchor=False)
    for notice in own.document.notices:
        st.info(literal(notice))
    left, right = st.columns([42, 58], gap=None)
    with left, st.container(key="summary-source"):
        summary = _choose_summary(request, own, reference)
    if summary == "":
        right.info("Type a summary of the article, and its heatmap appears here.")
    if not summary:
        return
    found: dict[str, Salience] = {}
    for name in names:
        if (salience := weigh(name, request, own.document, summary)) is None:
            break
        found[name] = salience
    if not found:
        return
    first = found[names[0]]
    right.html(_columns(first.summary))
    indices = sorted(set.intersection(*(set(salience.indices) for salience in found.values())))
    st.caption(
        "Each row is a sentence of the article, and shares 100% of its attention among the summary's sentences. "
        "**Covered** is how much likelier this summary makes the sentence than unrelated summaries do, and 1 if the "
        "summary has it word for word: a short bar is something that the summary leaves out, or says in other words. "
        f"Hover or tap to read sentences.{_limits(own.document, first, len(indices))}"
    )
    if len(first.summary) == 1:
        st.info(
            "This summary has one sentence, so all attention goes to it and there is no heatmap to draw. "
            "The bars still show what it covers."
        )
    overview = {f"All {len(indices)}": indices} if len(indices) <= heatmap.MOST_ROWS else {}
    shown = layouts.choose(indices, "heatmap-rows", overview)
    heatmap.show(own.document, found, shown)
    _findings(own.document, found)
    download_row(_table(own.document, found), "attention", chart=True)


def open_with(summary: str) -> None:
    """Switch to the Attention page, with this summary filled in."""
    st.session_state.update({"weighed": _TYPED, "typed": summary})
    st.switch_page("pages/attention.py")


def _choose_summary(request: Request, own: Summary, reference: str) -> str | list[Sentence] | None:
    source = st.segmented_control(
        "Summary to weigh", [_MODEL, *[_REFERENCE] * bool(reference), _TYPED], default=_MODEL, required=True,
        key="weighed", label_visibility="collapsed", persist_state="session",
    )  # fmt: skip
    if source == _REFERENCE:
        st.caption("The reference summary of the sample, or the one that you gave on Compare.")
        return reference
    if source == _TYPED:
        typed = st.text_area(
            "Your summary", key="typed", placeholder="Two or more sentences, in any words", persist_state="session"
        )
        st.button("Weigh it")  # clicking takes the focus from the text box, which submits its text
        return typed.strip()
    names = list(results.sources())
    name = st.selectbox("Summary by", names, names.index(own.model), key="weighed-model", persist_state="session")
    result = results.summarize(name, request)
    return [own.document.sentences[index] for index in result.summary.indices] if result else None


def _columns(lines: Sequence[str]) -> str:
    items = "".join(f'<li data-number="S{n}"><span>{escape(line)}</span></li>' for n, line in enumerate(lines, 1))
    return f'<ul class="sl-summary sl-columns">{items}</ul>'


def _limits(document: Document, salience: Salience, weighed: int) -> str:
    guide = ""
    if left_out := len(document.sentences) - weighed:
        guide += f" It passed over {counted(left_out, 'sentence')} as boilerplate, repeated or very short."
    if weighed > heatmap.MOST_ROWS:
        guide += (
            f" Past {heatmap.MOST_ROWS} sentences the heatmap draws {layouts.MOST_LABELLED} at a time; "
            "the figures and the CSV count them all."
        )
    elif weighed > layouts.MOST_LABELLED:
        guide += " Choose a part of the article to see every label and number."
    if len(salience.summary) > heatmap.MOST_COLUMNS:
        guide += f" Only the first {heatmap.MOST_COLUMNS} columns are drawn; the CSV has all {len(salience.summary)}."
    return guide


def _findings(document: Document, found: Mapping[str, Salience]) -> None:
    (name, first), *others = found.items()
    cards = "".join(_card(*each) for each in found.items())
    st.html(f'<div class="sl-findings">{_least_covered(document, name, first)}{cards}</div>')
    if len(first.summary) == 1:
        return
    note = (
        "The **penalty** is 0 when every row looks at just one column and the columns share the rows evenly; it grows "
        "with the article's length. Training with it makes each row sharper, and the columns' shares more even."
    )
    for _, other in others:
        if other.indices == first.indices:
            same = np.sum(first.attention.argmax(1) == other.attention.argmax(1))
            note += (
                f" Here the least attended column gets {first.shares.min():.0%} from the first model and "
                f"{other.shares.min():.0%} from the second, and they favour the same column in {same:,} of "
                f"{len(first.indices):,} rows."
            )
    if others:
        note += " Each model has its own level of salience, so compare that within one model."
    st.caption(note)


def _least_covered(document: Document, name: str, salience: Salience) -> str:
    items = ""
    for row in salience.least_covered(_LEAST_COVERED):
        index, covered = salience.indices[row], salience.covered[row]
        text = escape(layouts.clipped(document.sentences[index].line))
        items += f'<li data-number="{index + 1}">{text} <small>{covered:.2f}</small></li>'
    note = f"According to {escape(name)}"
    if not items:
        note = "None: the summary has every sentence word for word."
    elif salience.covered.max() < _BARELY_COVERED:
        note += ", which finds that the summary covers hardly any of this article"
    return (
        f'<section class="sl-card" style="--model: {colour(name)}"><div class="sl-name">Least covered</div>'
        f'<p class="sl-note">{note}</p><ul class="sl-summary">{items}</ul></section>'
    )


def _card(name: str, salience: Salience) -> str:
    facts = {"Salience, 0 to 1": f"{salience.score:.3f}"}
    if len(salience.summary) > 1:
        facts |= {
            "Penalty": f"{salience.penalty:.2f}",
            "Sharpness: a row's top weight": f"{salience.sharpness:.0%}",
            f"Least attended column (S{salience.shares.argmin() + 1})": f"{salience.shares.min():.0%}",
        }
    items = "".join(f"<dt>{escape(label)}</dt><dd>{value}</dd>" for label, value in facts.items())
    return (
        f'<section class="sl-card" style="--model: {colour(name)}"><div class="sl-name">{escape(name)}</div>'
        f'<dl class="sl-facts">{items}</dl></section>'
    )


def _table(document: Document, found: Mapping[str, Salience]) -> pd.DataFrame:
    return pd.concat(
        pd.DataFrame(
            {
                "Model": name,
                "Sentence": np.add(salience.indices, 1),
                "Text": [document.sentences[index].line for index in salience.indices],
                "Covered": salience.covered,
                "P(d | S)": salience.chances,
            }
            | {f"S{n + 1}: {line}": salience.attention[:, n] for n, line in enumerate(salience.summary)}
        )
        for name, salience in found.items()
    )
