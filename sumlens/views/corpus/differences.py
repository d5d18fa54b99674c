"""The articles on which two models differ most, and the way from one of them to Compare."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from sumlens.views import session, workspace
from sumlens.views.downloads import csv_button
from sumlens.views.measured import cards, scores
from summarizers.evaluation.corpus import Article
from summarizers.evaluation.rouge import METRIC_NAMES, METRICS
from summarizers.evaluation.tables import OWN, Run
from summarizers.text.document import Document

_OPENING = 160  # characters


def show(run: Run, controls: DeltaGenerator) -> None:
    names = list(run.records)
    with controls:
        first = st.selectbox("This model", names, key="corpus-first", width=230)
        second = st.selectbox("Against", [name for name in names if name != first], key="corpus-second", width=230)
        metric = scores.metric_picker()
    table = ranked(run, first, second, metric)
    st.caption(
        f"Articles by the gap in {METRIC_NAMES[metric]}, widest first. Choose one at the left of its row to read both "
        "summaries."
    )
    formats = {first: "%.1f", second: "%.1f", "Difference": "%+.1f"}
    chosen = st.dataframe(
        table, hide_index=True, height=250 if len(table) > 6 else "content", on_select="rerun",
        selection_mode="single-row-required", key=f"corpus-rows-{hash((id(run), first, second, metric))}",
        column_config={name: st.column_config.NumberColumn(format=form) for name, form in formats.items()},
    )  # fmt: skip
    index = table.index[next(iter(chosen.selection.rows), 0)]
    article = run.articles[index]
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Open in Compare", type="primary"):
            _open_in_compare(article, [first, second], run.sentences)
        csv_button(table, "differences")
    document, shown = Document.from_text(article.text), []
    for name in (first, second):
        note = f"{METRIC_NAMES[metric]} {table[name][index]:.1f} on article {article.id}"
        shown.append(cards.card(name, note, name, document, run.records[name][index].picks))
    st.html(cards.side_by_side(*shown, cards.reference(article.references[0])))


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


def _open_in_compare(article: Article, names: list[str], sentences: str) -> None:
    """With the settings used here, so that it shows the same picks. Compare adds the oracle itself."""
    length = {"unit": "Auto"} if sentences == OWN else {"unit": "Sentences", "sentences": int(sentences)}
    models = [name for name in names if name != "oracle"]
    opened = workspace.Article(article.text, article.references[0])
    session.current().open(opened, models=models, skip=True, block=False, **length)
    st.switch_page("pages/compare.py")
