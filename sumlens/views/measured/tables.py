"""Results files and their tables, as frames and on the page."""

from collections.abc import Collection, Iterable, Mapping
from html import escape
from pathlib import Path

import pandas as pd
import streamlit as st

from sumlens.views.downloads import download_row
from sumlens.views.style import colour, literal
from summarizers import InputError
from summarizers.evaluation.results import Column, Results, Row, Table, read_results, replaced_checkpoints
from summarizers.text.document import TEXT_VERSION

FEWEST_TO_JUDGE = 20  # articles; with fewer, a bootstrap interval is too narrow to trust
_LETTER, _WIDEST = 7, 400  # pixels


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


def say_if_outdated(*measured: Results, models: Collection[str] | None = None) -> None:
    """Show a caption if the figures come from older checkpoints or text rules. `models` limits which are checked."""
    replaced = dict.fromkeys(name for results in measured for name in replaced_checkpoints(results))
    versions = sorted({str(results.text_version) for results in measured} - {str(TEXT_VERSION)})
    causes = []
    if names := [name for name in replaced if models is None or name in models]:
        causes.append(f"with an older checkpoint of {listed(names)} than the one shipped")
    if versions:
        causes.append(f"under version {listed(versions)} of the rules that split text, which are now at {TEXT_VERSION}")
    if causes:
        which = "Figures" if len(measured) == 1 else "Some or all figures"
        st.caption(f":material/history: {which} here were measured {', and '.join(causes)}.")


def direction(row: Row, key: str) -> int:
    """1 or -1 for a difference whose interval lies to one side of zero; otherwise 0."""
    return 0 if row["articles"] < FEWEST_TO_JUDGE else (row[f"{key}_low"] > 0) - (row[f"{key}_high"] < 0)


def with_interval(row: Row, key: str, form: str = ".2f") -> str:
    return f"{row[key]:{form}} {interval(row, key, form)}"


def interval(row: Row, key: str, form: str = ".2f") -> str:
    return f"[{row[f'{key}_low']:{form}}, {row[f'{key}_high']:{form}}]"


def distinct(rows: Iterable[Row], key: str) -> list[str]:
    return list(dict.fromkeys(row[key] for row in rows))


def listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def model_label(model: str) -> str:
    """HTML: the name after a dot of the model's colour."""
    return f'<span class="sl-dot" style="--model: {colour(model)}"></span>{escape(model)}'


def download(
    rows: Iterable[Row], name: str, columns: Mapping[str, Column] | None = None, *, chart: bool = False
) -> None:
    """Draw download buttons for the rows. A list becomes a column for each item, and empty columns are dropped."""

    def flat(row: Row) -> Row:
        lists = {key: value for key, value in row.items() if isinstance(value, list)}
        items = {f"{key}_{n}": item for key, value in lists.items() for n, item in enumerate(value, start=1)}
        return {key: value for key, value in row.items() if key not in lists} | items

    table = pd.DataFrame(map(flat, rows)).dropna(axis=1, how="all")
    download_row(table, name, {key: column for key, column in (columns or {}).items() if key in table}, chart=chart)


def show(table: Table, name: str, chart: bool = False) -> None:
    """Draw any results table, formatted as its columns specify. With `chart`, the one above can be saved too."""
    cells: dict[str, list[object]] = {}
    config: dict[str, object] = {}
    for key, column in table.columns.items():
        cells[key] = [row.get(key) for row in table.rows]
        config[key] = _column_config(column, cells[key])
        ends = [None if row.get(f"{key}_low") is None else interval(row, key, _form(column)) for row in table.rows]
        if any(ends):
            cells[f"{key}_interval"] = list(ends)
            config[f"{key}_interval"] = "95% interval"
    height = "content" if len(table.rows) <= 25 else "auto"
    frame = pd.DataFrame(cells).dropna(axis=1, how="all")
    st.dataframe(frame, hide_index=True, column_config=config, height=height, placeholder="–")  # type: ignore[call-overload]
    download(table.rows, name, table.columns, chart=chart)


def _form(column: Column) -> str:
    return f"{'+' * column.signed}.{column.digits or 0}f"


def _column_config(column: Column, values: list[object]) -> object:
    if any(isinstance(value, list) for value in values):
        return st.column_config.BarChartColumn(column.label, y_min=0, width="medium", color="#808495")
    if any(isinstance(value, str) for value in values):
        longest = max(len(str(text)) for text in [column.label, *values])  # the default width would clip the longest
        return st.column_config.TextColumn(column.label, width=min(_LETTER * longest + 20, _WIDEST))
    return st.column_config.NumberColumn(column.label, format="%,d" if column.digits is None else f"%{_form(column)}")
