"""Excel's .xlsx."""

import warnings
import zlib
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

import openpyxl
from openpyxl.utils.escape import unescape

from summarizers.corpora.columns import Columns
from summarizers.corpora.formats.rows import Row
from summarizers.corpora.formats.table import table_rows
from summarizers.errors import InputError

_FULL_CELL = 32_767  # characters; Excel silently truncates a longer text
_DAMAGE = (BadZipFile, EOFError, LookupError, RuntimeError, SyntaxError, TypeError, ValueError, zlib.error)


def unpacked_size(stream: IO[bytes]) -> int:
    """Return the uncompressed size that the archive declares. zipfile never reads more than that."""
    try:
        with ZipFile(stream) as archive:
            return sum(member.file_size for member in archive.infolist())
    except BadZipFile:
        return 0  # reading it will say what is wrong


def workbook_rows(stream: IO[bytes], name: str, columns: Columns) -> Iterator[Row]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which we don't read
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        with closing(book):
            for row in _corpus_sheet(book, name, columns):
                cells = zip(row.header, row.values, strict=False)
                cut = [key for key, value in cells if len(str(value)) == _FULL_CELL and columns.reads(key)]
                yield replace(row, fault=f'"{cut[0]}" was cut at Excel\'s {_FULL_CELL:,} characters') if cut else row
    except InputError:
        raise
    except _DAMAGE:
        raise InputError(f"{name} is damaged, locked with a password, or not an .xlsx workbook.") from None


def _corpus_sheet(book: Any, name: str, columns: Columns) -> Iterator[Row]:
    """Return the rows of the one visible sheet with articles, or else of the widest, so an error lists its columns."""
    sheets = {}
    for sheet in book.worksheets:
        rows = table_rows(_cells(sheet, name), columns)
        if sheet.sheet_state == "visible" and (first := next(rows, None)):
            sheets[sheet.title] = first, rows
    titles = [title for title, (first, _) in sheets.items() if "article" in columns.roles(first.header)]
    if len(titles) > 1:
        raise InputError(f"{name} has articles on several sheets ({', '.join(titles)}); save one as a file of its own.")
    if not sheets:
        return iter(())
    first, rows = sheets[titles[0]] if titles else max(sheets.values(), key=lambda sheet: len(sheet[0].values))
    return chain([first], rows)


def _cells(sheet: Any, name: str) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs declare too few rows, or Excel's maximum of a million
    for number, values in enumerate(sheet.iter_rows(values_only=True), start=1):
        cells = [unescape(value) if isinstance(value, str) else value for value in values]  # escapes such as _x000D_
        yield Row(f"{name}, row {number}", values=cells)
