"""Find the header of a CSV file or a spreadsheet, somewhere near the top, and attach it to the rows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import multimode
from typing import Any

from summarizers.corpora.columns import Columns
from summarizers.corpora.formats.rows import Row

_TOP = 30  # rows in which to look for the header
_LONGEST_NAME = 8  # words; a longer cell is a text, and not the name of a column


def table_rows(lines: Iterable[Row], columns: Columns) -> Iterator[Row]:
    """Find the header and attach it to each row. Empty rows, and titles above the header, are skipped."""
    filled = (row for row in lines if row.fault or _width(row.values))
    top = list(islice(filled, _TOP))
    if not top:
        return
    position = _header_position([_texts(row.values) for row in top], columns)
    header = _texts(top[position].values)
    if not columns.roles(header) and any(len(cell.split()) > _LONGEST_NAME for cell in header):
        yield from chain(top, filled)  # there is no header
        return
    for row in top[:position]:
        if _width(row.values) >= max(_width(header), 2):  # too wide for a title: a data row that sorting moved up
            yield Row(row.where, header, row.values, "it is above the header")
    for row in chain(top[position + 1 :], filled):
        yield Row(row.where, header, row.values, "it repeats the header" if _texts(row.values) == header else row.fault)


def _header_position(top: Sequence[tuple[str, ...]], columns: Columns) -> int:
    """Return the index of the row with the most known column names, or else the first of at least the usual width."""
    widths = list(map(_padded_width, top))
    usual = max(multimode(widths))

    def rank(position: int) -> tuple[int, bool]:
        known = len(columns.roles(top[position]))
        if known == 1 and max(widths[:position], default=0) >= max(widths[position], 2):
            known = 0  # under a row as wide, a lone "text" or "article" is data, as in a column of types
        return known, widths[position] >= usual

    return max(range(len(top)), key=rank)


def _padded_width(cells: tuple[str, ...]) -> int:
    """Return a row's width including leading empty cells, since pandas and R leave their index column unnamed."""
    filled = [index for index, cell in enumerate(cells) if cell]
    return filled[0] + len(filled) if len(filled) > 1 else len(filled)


def _texts(values: Iterable[Any]) -> tuple[str, ...]:
    return tuple("" if value is None else str(value).strip() for value in values)


def _width(values: Iterable[Any]) -> int:
    return sum(map(bool, _texts(values)))
