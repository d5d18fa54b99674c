"""Tables as CSV, Markdown and LaTeX. In each, a cell's text stays text, and is never a formula, a link or a command."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from summarizers.evaluation.results import Column, Row

if TYPE_CHECKING:
    import pandas as pd

Lines = Sequence[Sequence[str]]  # the header, and then the rows

_FORMULA_STARTS = ("=", "+", "-", "@")
_MARKDOWN = re.compile(r"[\\`*_<>|&~$]|(?<=\])[(\[]|\[(?=[\[^])")  # brackets alone are text, as in an interval
_LATEX = {mark: f"\\{mark}" for mark in "&%$#_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}",
}  # fmt: skip
_FIGURE = re.compile(r"[-+\d.,\[\] ]*")


def csv_text(table: "pd.DataFrame", line_end: str = "\n") -> str:
    return table.map(_escape_formula).rename(columns=_escape_formula).to_csv(index=False, lineterminator=line_end)


def _escape_formula(cell: object) -> object:
    """Prefix an apostrophe to text that a spreadsheet would otherwise run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell


def lines_of(rows: Iterable[Row], columns: Mapping[str, Column]) -> list[list[str]]:
    """Format the header and the rows as display strings, each figure with its interval."""
    header = [column.label for column in columns.values()]
    return [header, *([_cell(row, key, column) for key, column in columns.items()] for row in rows)]


def _cell(row: Row, key: str, column: Column) -> str:
    def shown(value: Any) -> str:
        is_figure = column.digits is not None and not isinstance(value, str)
        return f"{value:{'+' * column.signed}.{column.digits}f}" if is_figure else " ".join(str(value).split())

    if row.get(key) is None:
        return ""
    if row.get(f"{key}_low") is None:
        return shown(row[key])
    return f"{shown(row[key])} [{shown(row[f'{key}_low'])}, {shown(row[f'{key}_high'])}]"


def aligned(lines: Lines) -> str:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def markdown(lines: Lines) -> str:
    header, *rows = (f"| {' | '.join(map(markdown_text, line))} |" for line in lines)
    rule = "|" + "".join("---:|" if figures else "---|" for figures in _holds_figures(lines))
    return "\n".join([header, rule, *rows])


def markdown_text(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", text)


def latex(lines: Lines) -> str:
    """Format a tabular environment that needs no LaTeX package."""
    sides = "".join("r" if figures else "l" for figures in _holds_figures(lines))
    header, *rows = (" & ".join(map(_latex_text, line)) + r" \\" for line in lines)
    return "\n".join(
        [rf"\begin{{tabular}}{{{sides}}}", r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}"]
    )


def _latex_text(text: str) -> str:
    if _FIGURE.fullmatch(text):
        text = text.replace("-", "$-$")
    else:
        text = "".join(_LATEX.get(character, character) for character in text)
    return "{}" + text if text.startswith(("[", "*")) else text  # or the preceding \\ would read it as an option


def _holds_figures(lines: Lines) -> list[bool]:
    return [all(map(_FIGURE.fullmatch, column[1:])) for column in zip(*lines, strict=True)]
