"""Tables as CSV downloads."""

import pandas as pd
import streamlit as st

_FORMULA_STARTS = ("=", "+", "-", "@")


def as_csv(table: pd.DataFrame) -> bytes:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    return table.map(_inert).rename(columns=_inert).to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")


def _inert(cell: object) -> object:
    """A spreadsheet would run such text as a formula; an apostrophe before it keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell


def csv_button(table: pd.DataFrame, name: str, label: str = "Download CSV") -> None:
    """`name` is the file's stem, and must be unique on the page."""
    st.download_button(
        label, lambda: as_csv(table), f"{name}.csv", "text/csv", key=f"csv-{name}", on_click="ignore",
        type="tertiary", icon=":material/download:",
    )  # fmt: skip
