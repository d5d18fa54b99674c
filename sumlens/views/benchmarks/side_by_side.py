"""Tables with our figures beside the published ones. A column that no row has a figure for is left out."""

from collections.abc import Mapping, Sequence
from html import escape

import streamlit as st

from sumlens.views.measured.tables import interval
from summarizers.evaluation.metrics.rouge import ROUGE_NAMES
from summarizers.evaluation.results import Row

OURS, THEIRS = "Measured here", "Published"
_CLASSES = {"": "", OURS: "sl-ours", THEIRS: "sl-theirs"}
Cells = dict[tuple[str, str], str]  # HTML, by side and column


def rouge_cells(row: Row) -> Cells:
    ours = {(OURS, name): f"{row[key]:.2f}<small>{interval(row, key)}</small>" for key, name in ROUGE_NAMES.items()}
    theirs = {(THEIRS, name.removesuffix("sum")): row[f"published_{key}"] for key, name in ROUGE_NAMES.items()}
    return ours | {column: "" if value is None else f"{value:.2f}" for column, value in theirs.items()}


def table(groups: Mapping[str, Sequence[tuple[str, Cells]]]) -> None:
    """Draw a table. `groups` maps a heading, which may be empty, to rows given as (name in HTML, cells)."""
    every = [cells for rows in groups.values() for _, cells in rows]
    columns = [
        column for side in _CLASSES for column in every[0] if column[0] == side and any(row[column] for row in every)
    ]
    sides = "".join(
        f'<th class="{kind}" colspan="{count}">{side}</th>'
        for side, kind in _CLASSES.items()
        if (count := sum(column[0] == side for column in columns))
    )
    names = "".join(f'<th class="{_CLASSES[side]}">{name}</th>' for side, name in columns)
    body = ""
    for heading, rows in groups.items():
        if heading:
            body += f'<tr><th class="sl-source" colspan="{len(columns) + 1}">{escape(heading)}</th></tr>'
        for name, cells in rows:
            line = "".join(f'<td class="{_CLASSES[column[0]]}">{cells[column] or "–"}</td>' for column in columns)
            body += f"<tr><th>{name}</th>{line}</tr>"
    st.html(
        f'<div class="sl-scroll"><table class="sl-table sl-beside"><thead><tr><th></th>{sides}</tr>'
        f"<tr><th></th>{names}</tr></thead><tbody>{body}</tbody></table></div>"
    )
