"""How well each metric agrees with people's ratings."""

from collections.abc import Sequence

import altair as alt
import pandas as pd
import streamlit as st

from sumlens.views.measured import tables
from sumlens.views.measured.axes import GREY, Layers, draw_wide, estimate, interval_rows
from sumlens.views.style import colour, literal
from summarizers.evaluation.results import Row
from summarizers.registry import DEFAULT_MODEL

_NEEDS, _NO_REFERENCE, _REFERENCE = "Needs", "No reference", "A reference"


def show() -> None:
    results = tables.shipped("metrics")
    table, differences = results.tables["correlations"], results.tables["differences"]
    ratings = {column.label: key for key, column in table.columns.items() if column.digits}
    label = st.selectbox("People's rating", list(ratings), key="rating", width=260, persist_state="session")
    key = ratings[label]
    tables.say_if_outdated(results)
    st.markdown(literal(finding(differences.rows, key)))
    draw_wide(_chart(sorted((row for row in table.rows if key in row), key=lambda row: -row[key]), key))
    st.caption(f"{table.method} Lines and brackets are 95% intervals.")
    tables.download(table.rows, "agreement-with-people", table.columns, chart=True)
    st.subheader(differences.title, anchor=False)
    st.caption(differences.method)
    tables.show(differences, "agreement-against-rouge")
    tables.provenance(results)


def finding(differences: Sequence[Row], key: str) -> str:
    better = sorted((row for row in differences if row.get(f"{key}_low", 0) > 0), key=lambda row: -row[key])
    if not better:
        return "No measure agrees with this rating clearly better than ROUGE-1 against one reference does."
    return f"Clearly closer to this rating than ROUGE-1 against one reference: {tables.listed(map(_name, better))}."


def _name(row: Row) -> str:
    several = row["references"].startswith("all: ")
    return f"{row['measure']} ({row['references'].removeprefix('all: the ')} of all)" if several else row["measure"]


def _chart(rows: Sequence[Row], key: str) -> Layers:
    title = "Correlation with people"
    data = pd.DataFrame(
        {"Measure": _name(row), _NEEDS: _NO_REFERENCE if row["references"] == "none" else _REFERENCE}
        | estimate(row, key, title, "+.2f")
        for row in rows
    )
    colours = alt.Color(f"{_NEEDS}:N", legend=alt.Legend(title=None, orient="top", symbolOpacity=1)).scale(
        domain=[_NO_REFERENCE, _REFERENCE], range=[colour(DEFAULT_MODEL), GREY]
    )
    return interval_rows(data, title, colours, _NEEDS, zero=True)
