"""CSV and TSV."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from summarizers.corpora.columns import Columns
from summarizers.corpora.formats.rows import Row
from summarizers.corpora.formats.table import table_rows
from summarizers.errors import InputError

_SEPARATORS = ",;\t|"
_HEAD = 50  # lines from which to tell the separator
_SPACE_AFTER_QUOTE = re.compile(r'" +$')


def delimited_rows(lines: Iterator[str], name: str, columns: Columns) -> Iterator[Row]:
    csv.field_size_limit(2**31 - 1)  # the default is 131,072 characters
    head = list(islice(lines, _HEAD))
    separator = max(_SEPARATORS, key=lambda separator: _separator_score(head, separator, columns))
    named = 0  # the number of header cells, up to the last non-empty one
    for row in table_rows(_records(chain(head, lines), name, separator), columns):
        named = named or max((index + 1 for index, column in enumerate(row.header) if column), default=0)
        spills = len(row.values) > len(row.header) and any(map(str.strip, row.values[named:]))
        if row.header and not row.fault and (spills or len(row.values) < named):
            fault = f"the header has {named} cells and this row has {len(row.values)}"
            yield replace(row, fault=f"{fault}; a text with {separator!r} or a line break needs quotes")
        else:
            yield row


def _separator_score(head: list[str], separator: str, columns: Columns) -> tuple[int, int]:
    """Score a separator: the most known columns on any line, then the most records with one width above 1."""
    split = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    known = max((len(columns.roles(cells)) for line in head for cells in split([line])), default=0)
    widths = Counter(map(len, split(head)))
    return known, max((count for width, count in widths.items() if width > 1), default=0)


def _records(lines: Iterable[str], name: str, separator: str) -> Iterator[Row]:
    """Yield each record as a Row, numbered as a spreadsheet would number it."""
    source = iter(lines)
    taken: list[str] = []
    returned: deque[str] = deque()

    def feed() -> Iterator[str]:
        while line := returned.popleft() if returned else next(source, ""):
            taken.append(line)
            yield _SPACE_AFTER_QUOTE.sub('"', line) if line.endswith((" ", " \n")) else line

    number = line_number = 1
    while True:
        where = f"{name}, row {number}"
        try:
            cells = next(csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True), None)
            if cells is None:
                return
            yield Row(where, values=cells)
        except csv.Error:
            if separator == "\t":  # most programs write TSV without quoting, so a text may open with a quotation
                returned.extendleft(reversed(taken[1:]))
                del taken[1:]
                yield Row(where, values=taken[0].rstrip("\n").split("\t"))
            elif len(taken) == 1 and taken[0].count('"') % 2 == 0:
                yield Row(where, fault='a quote inside a quoted cell must be written as ""')
            else:  # there is no telling where the next row starts
                fault = 'a quoted cell is not closed, or has a " that is not doubled'
                raise InputError(f"{where} (line {line_number} of the file): {fault}.") from None
        if line_number > 1 or not taken[0].startswith("sep="):  # Excel hides a first line of "sep=", so it is no row
            number += 1
        line_number += len(taken)
        taken.clear()
