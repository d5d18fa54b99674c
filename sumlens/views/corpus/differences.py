"""The articles on which two models differ most, and the way from one of them to Compare."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from sumlens.views import session, workspace
from sumlens.views.downloads import csv_button
from sumlens.views.measured import cards, scores
from summarizers.evaluation.corpus import Article
from summarizers.evaluation.rouge import METRIC_NAMES, METRICS, rouge
from summarizers.evaluation.tables import OWN, Run
from summarizers.text.document import Document

_OPENING = 160  # characters
_KEPT_ROW = "corpus-kept-row"


def show(run: Run, controls: DeltaGenerator) -> None:
    names = list(run.records)
    with controls:
        first = st.selectbox("This model", names, key="corpus-first", width=230, persist_state="session")
        others = [name for name in names if name != first]
        second = st.selectbox("Against", others, key="corpus-second", width=230, persist_state="session")
        metric = scores.metric_picker()
    table = ranked(run, first, second, metric)
    st.caption(
        f"Articles by the gap in {METRIC_NAMES[metric]}, widest first. Choose one at the left of its row to read both "
        "summaries."
    )
    formats = {first: "%.1f", second: "%.1f", "Difference": "%+.1f"}
    key = f"corpus-rows-{hash((id(run), first, second, metric))}"
    kept = st.session_state.get(_KEPT_ROW, {})  # a table forgets its selection while the user is on another page
    chosen = st.dataframe(
        table, hide_index=True, height=250 if len(table) > 6 else "content", on_select="rerun", key=key,
        selection_mode="single-row-required", selection_default={"selection": {"rows": [kept.get(key, 0)]}},
        column_config={name: st.column_config.NumberColumn(format=form) for name, form in formats.items()},
    )  # fmt: skip
    row = next(iter(chosen.selection.rows), 0)
    st.session_state[_KEPT_ROW] = {key: row}
    _read(run, table.index[row], [first, second], metric)
    csv_button(table, "differences")


def _read(run: Run, index: int, names: list[str], metric: str) -> None:
    """Each model's summary of one article, and the references that gave them their scores."""
    article = run.articles[index]
    document, count = Document.from_text(article.text), len(article.references)
    shown, matched = [], []
    for name in names:
        record = run.records[name][index]
        summary = "\n".join(document.sentences[pick].line for pick in sorted(record.picks))
        matched.append(max(range(count), key=lambda place: rouge(summary, [article.references[place]], [metric])))
        note = f"{METRIC_NAMES[metric]} {record.rouge[METRICS.index(metric)]:.1f} on article {article.id}"
        note += f", against reference {matched[-1] + 1}" if count > 1 else ""
        shown.append(cards.card(name, note, name, document, record.picks))
    for place in sorted(set(matched)):
        title = f"Reference {place + 1} of {count}" if count > 1 else "Reference"
        shown.append(cards.reference(title, article.references[place]))
    if st.button("Open in Compare", type="primary"):
        _open_in_compare(article, article.references[matched[0]], names, run.sentences)
    if count > 1:
        st.caption(
            f"This article has {count} references, and a score is against the one that suits the summary best. Compare "
            f"takes one, and gets reference {matched[0] + 1}; its other scores, and its oracle's picks, can differ."
        )
    st.html(cards.side_by_side(*shown))


def ranked(run: Run, first: str, second: str, metric: str) -> pd.DataFrame:
    """Indexed by the article's place in the run."""
    column = METRICS.index(metric)
    table = pd.DataFrame(
        {"Article": str(article.id), "Domain": article.domain}
        | {first: one.rouge[column], second: other.rouge[column], "Difference": one.rouge[column] - other.rouge[column]}
        | {"Shared picks": len({*one.picks} & {*other.picks}), "Opening": " ".join(article.text[:_OPENING].split())}
        for article, one, other in zip(run.articles, run.records[first], run.records[second], strict=True)
    )
    return table.dropna(axis=1, how="all").sort_values("Difference", key=abs, ascending=False, kind="stable")


def _open_in_compare(article: Article, reference: str, names: list[str], sentences: str) -> None:
    """With the settings used here, so that it shows the same picks. Compare adds the oracle itself."""
    length = {"unit": "Auto"} if sentences == OWN else {"unit": "Sentences", "sentences": int(sentences)}
    models = [name for name in names if name != "oracle"]
    opened = workspace.Article(article.text, reference)
    session.current().open(opened, models=models, skip=True, block=False, **length)
    st.switch_page("pages/compare.py")
