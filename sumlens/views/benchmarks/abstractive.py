"""An abstractive model beside wordcover and Lead, with a column for each system and a row for each measure."""

from html import escape

import streamlit as st

from sumlens.views.measured import tables
from summarizers.evaluation.results import Column, Row
from summarizers.registry import DEFAULT_MODEL


def show() -> None:
    results = tables.shipped("abstractive")
    scores, time = results.tables["against"], results.tables["time"]
    rows = [row | timed for row, timed in zip(scores.rows, time.rows, strict=True)]
    columns = {
        key: column
        for key, column in (scores.columns | time.columns).items()
        if not column.signed and key not in ("corpus", "sentences", "model", "articles")
    }
    tables.say_if_outdated(results)
    st.caption(
        f"The first {rows[0]['articles']:,} {rows[0]['corpus']} test articles, with each system at its own length. "
        f"Under a figure is its paired difference from {DEFAULT_MODEL}, with the 95% interval of that. "
        "Blue is clearly higher and orange clearly lower, which for copying is neither better nor worse."
    )
    head = "".join(f"<th>{tables.model_label(row['model'])}</th>" for row in rows)
    body = "".join(
        f"<tr><th>{escape(column.label)}</th>{''.join(_cell(row, key, column) for row in rows)}</tr>"
        for key, column in columns.items()
    )
    st.html(
        f'<div class="sl-scroll"><table class="sl-table sl-grid"><thead><tr><th></th>{head}</tr></thead>'
        f"<tbody>{body}</tbody></table></div>"
    )
    st.caption(f"{scores.method} {time.method}")
    tables.download(rows, "abstractive", {"model": Column("Model")} | columns)
    tables.provenance(results)


def _cell(row: Row, key: str, column: Column) -> str:
    form, gain = f".{column.digits or 0}f", f"{key}_gain"
    if gain not in row or row["model"] == DEFAULT_MODEL:
        return f"<td>{row[key]:,{form}}</td>"
    kind = {1: "sl-above", 0: "", -1: "sl-below"}[tables.direction(row, gain)]
    difference = tables.with_interval(row, gain, f"+z{form}")
    return f'<td class="{kind}" style="--shade: 0.3">{row[key]:{form}}<small>{difference}</small></td>'
