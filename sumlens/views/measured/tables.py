"""Results files and their tables, as frames and on the page."""

from collections.abc import Iterable
from html import escape
from pathlib import Path

import pandas as pd
import streamlit as st

from sumlens.views.downloads import csv_button
from sumlens.views.style import colour, literal
from summarizers import InputError
from summarizers.evaluation.results import Column, Results, Row, Table, read_results

FEWEST_TO_JUDGE = 20  # articles; with fewer, a bootstrap interval is too narrow to trust
_ENDS = ("", "_low", "_high")


def add_style() -> None:
    st.html(Path(__file__).with_name("style.css"))


def shipped(name: str) -> Results:
    try:
        return read_results(name)
    except InputError as error:
        st.error(literal(str(error)))
        st.stop()


def provenance(results: Results) -> None:
    quick = " This was a quick run on the first articles of each corpus." if results.preset == "quick" else ""
    st.caption(f"Measured by `{results.command}`.{quick}")


def direction(row: Row, key: str) -> int:
    """1 or -1 for a difference whose interval lies to one side of zero; otherwise 0."""
    return 0 if row["articles"] < FEWEST_TO_JUDGE else (row[f"{key}_low"] > 0) - (row[f"{key}_high"] < 0)


def with_interval(row: Row, key: str, form: str = ".2f") -> str:
    value, low, high = (format(row[key + end], form) for end in _ENDS)
    return f"{value} [{low}, {high}]"


def distinct(rows: Iterable[Row], key: str) -> list[str]:
    return list(dict.fromkeys(row[key] for row in rows))


def listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def model_label(model: str) -> str:
    """HTML: the name after a dot of the model's colour."""
    return f'<span class="sl-dot" style="--model: {colour(model)}"></span>{escape(model)}'


def download(rows: Iterable[Row], name: str) -> None:
    """A list in a cell becomes a column for each item."""

    def flat(row: Row) -> Row:
        lists = {key: value for key, value in row.items() if isinstance(value, list)}
        items = {f"{key}_{n}": item for key, value in lists.items() for n, item in enumerate(value, start=1)}
        return {key: value for key, value in row.items() if key not in lists} | items

    csv_button(pd.DataFrame(map(flat, rows)), name)


def show(table: Table, name: str) -> None:
    """Any table, by its own description."""
    cells: dict[str, list[object]] = {}
    config: dict[str, object] = {}
    for key, column in table.columns.items():
        cells[key] = [row.get(key) for row in table.rows]
        config[key] = _column_config(column, cells[key])
        if all(f"{key}_low" in row for row in table.rows):
            cells[f"{key}_interval"] = [with_interval(row, key, _form(column)).partition(" ")[2] for row in table.rows]
            config[f"{key}_interval"] = "95% interval"
    height = "content" if len(table.rows) <= 15 else "auto"
    st.dataframe(pd.DataFrame(cells), hide_index=True, column_config=config, height=height)  # type: ignore[call-overload]
    download(table.rows, name)


def _form(column: Column) -> str:
    return f"{'+' * column.signed}.{column.digits or 0}f"


def _column_config(column: Column, values: list[object]) -> object:
    if any(isinstance(value, list) for value in values):
        return st.column_config.BarChartColumn(column.label, y_min=0, width="medium", color="#808495")
    if any(isinstance(value, str) for value in values):
        return column.label
    return st.column_config.NumberColumn(column.label, format="%,d" if column.digits is None else f"%{_form(column)}")
