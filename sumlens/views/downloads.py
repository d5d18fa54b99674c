"""The downloads under a table or a chart."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import pandas as pd
import streamlit as st

from sumlens import exports
from summarizers.evaluation.results import Column

_CHART_STYLE = """
button { font: inherit; font-size: 0.875rem; color: inherit; background: none; border: none; cursor: pointer;
         min-height: 2.5rem; padding: 0; margin-right: 1rem; white-space: nowrap; }
button:hover { color: var(--st-primary-color); }
"""
_CHART_BUTTONS = '<button value="svg">Chart as SVG</button><button value="png">Chart as PNG</button>'


def as_csv(table: pd.DataFrame) -> bytes:
    """Encode the table as CSV with a byte-order mark, without which Excel misreads UTF-8."""
    return exports.csv_text(table, line_end="\r\n").encode("utf-8-sig")


def csv_button(table: pd.DataFrame, name: str, label: str = "Download CSV") -> None:
    """`name` is the file's stem, and must be unique on the page."""
    st.download_button(
        label, lambda: as_csv(table), f"{name}.csv", "text/csv", key=f"csv-{name}", on_click="ignore",
        type="tertiary", icon=":material/download:",
    )  # fmt: skip


def download_row(
    table: pd.DataFrame, name: str, columns: Mapping[str, Column] | None = None, *, chart: bool = False
) -> None:
    """Draw the download buttons. The CSV has the whole table; Markdown and LaTeX have only `columns`, if given.

    With `chart`, the charts between the previous download row and this one can be saved too, as one picture.
    """

    def lines() -> exports.Lines:
        rows = table.astype(object).where(table.notna(), None).to_dict("records")
        return exports.lines_of(rows, columns or _infer_columns(table))

    with st.container(horizontal=True, vertical_alignment="center", key=f"downloads-{name}"):
        csv_button(table, name)
        for label, suffix, write in (("Markdown", "md", exports.markdown), ("LaTeX", "tex", exports.latex)):
            st.download_button(
                label, lambda write=write: write(lines()) + "\n", f"{name}.{suffix}", "text/plain",  # type: ignore[misc]
                key=f"{suffix}-{name}", on_click="ignore", type="tertiary",
            )  # fmt: skip
        if chart:
            buttons = st.components.v2.component("save-chart", html=_CHART_BUTTONS, css=_CHART_STYLE, js=_script())
            buttons(key=f"save-{name}".replace("__", "_"), data={"name": name}, width="content")


def _infer_columns(table: pd.DataFrame) -> dict[str, Column]:
    """Infer a Column for each key except KEY_low and KEY_high, which are printed in KEY's cell."""
    ends = {f"{key}_{end}" for key in table for end in ("low", "high")}
    return {
        key: Column(key, (3 if table[key].abs().max() <= 1 else 2) if table[key].dtype.kind == "f" else None)
        for key in table
        if key not in ends
    }


@cache
def _script() -> str:
    return Path(__file__).with_name("save_chart.js").read_text(encoding="utf-8")
