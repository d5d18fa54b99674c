"""From a file's name and bytes to its rows."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import PurePath
from typing import IO, cast

from summarizers.corpora.columns import Columns
from summarizers.corpora.formats.delimited import delimited_rows
from summarizers.corpora.formats.json_rows import json_rows
from summarizers.corpora.formats.rows import Row, text_lines
from summarizers.errors import InputError

_GZIP = b"\x1f\x8b"
_JSON = re.compile(r'\A\s*[{\[]|^\{"', re.MULTILINE)
_JSON_OBJECT = re.compile(r'^[\s\[]*\{\s*"', re.MULTILINE)
_UNREAD = {".xls", ".xlsb", ".ods", ".numbers", ".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst", ".pdf", ".docx"}
_WORKBOOKS, _PARQUET = {".xlsx", ".xlsm"}, {".parquet", ".pq"}


def file_rows(file: io.BufferedReader, name: str, columns: Columns) -> Iterator[Row]:
    """Yield a file's rows. An unknown suffix is read as JSON Lines, and a .txt file as JSON Lines or a table."""
    suffix = _suffix(name)
    try:
        stream = _unzipped(file)
        if suffix in _UNREAD:
            raise InputError(f"{name}: a corpus must be CSV, TSV, JSON, JSON Lines, Parquet or xlsx, not {suffix}.")
        if suffix in _WORKBOOKS:
            from summarizers.corpora.formats.workbook import workbook_rows  # slow to import, as is pyarrow

            yield from workbook_rows(stream, name, columns)
        elif suffix in _PARQUET or suffix == ".arrow":
            from summarizers.corpora.formats.columnar import columnar_rows

            yield from columnar_rows(stream, name, columns, parquet=suffix in _PARQUET)
        else:
            lines = text_lines(stream, name)
            head = list(islice(lines, 5))
            is_table = suffix in (".csv", ".tsv", ".tab") or (suffix == ".txt" and not _JSON.search("".join(head)))
            yield from (delimited_rows if is_table else json_rows)(chain(head, lines), name, columns)
    except (OSError, EOFError, zlib.error) as error:
        raise _unreadable(name, error) from None


def bare_lines(file: io.BufferedReader, name: str) -> list[str] | None:
    """Return the lines of a plain-text file, or None if it holds JSON or its suffix is that of another format."""
    if _suffix(name) in {".csv", ".tsv", ".tab", ".json", ".jsonl", ".arrow"} | _UNREAD | _WORKBOOKS | _PARQUET:
        return None
    try:
        lines = text_lines(_unzipped(file), name)
        head = list(islice(lines, 5))
        return None if _JSON_OBJECT.search("".join(head)) else [line.strip() for line in chain(head, lines)]
    except (OSError, EOFError, zlib.error) as error:
        raise _unreadable(name, error) from None


def unzipped_upload(content: bytes, name: str, most_bytes: int) -> bytes:
    """Return the content with any gzip removed. Raise if it is over `most_bytes` before or after unpacking."""
    if len(content) > most_bytes:
        raise _too_large(name, most_bytes)
    try:
        content = _unzipped(opened(content)).read(most_bytes + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise _unreadable(name, error) from None
    if content.startswith(_GZIP) or _suffix(name) == ".arrow":  # neither tells its size before it is unpacked
        raise InputError(f"{name} is gzipped twice, or is an Arrow file; upload it as JSON Lines or Parquet.")
    if max(len(content), _unpacked_size(content, _suffix(name))) > most_bytes:
        raise _too_large(name, most_bytes)
    return content


def limited_rows(content: bytes, name: str, columns: Columns, most_bytes: int) -> Iterator[Row]:
    """Yield an upload's rows. Raise if it is over `most_bytes` as sent, unzipped, or with repeated texts expanded."""
    size = 0
    for row in file_rows(opened(unzipped_upload(content, name, most_bytes)), name, columns):
        texts = (text for value in row.values for text in (value if isinstance(value, list) else [value]))
        if (size := size + sum(len(text) for text in texts if isinstance(text, str))) > most_bytes:
            raise _too_large(name, most_bytes)
        yield row


def _too_large(name: str, most_bytes: int) -> InputError:
    return InputError(f"{name} is past the limit of {most_bytes // 2**20} MB, which also holds once unzipped.")


def _suffix(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


def opened(content: bytes) -> io.BufferedReader:
    return io.BufferedReader(cast(io.RawIOBase, io.BytesIO(content)))


def _unzipped(file: io.BufferedReader) -> IO[bytes]:
    """Gunzip by content, not by name: browsers unzip a download but keep .gz, and NEWSROOM's tools zip without it."""
    return cast(IO[bytes], gzip.open(file)) if file.peek(2).startswith(_GZIP) else file


def _unpacked_size(content: bytes, suffix: str) -> int:
    if suffix in _WORKBOOKS:
        from summarizers.corpora.formats import workbook

        return workbook.unpacked_size(io.BytesIO(content))
    if suffix in _PARQUET:
        from summarizers.corpora.formats import columnar

        return columnar.unpacked_size(io.BytesIO(content))
    return 0


def _unreadable(name: str, error: Exception) -> InputError:
    return InputError(f"Cannot read {name}: {getattr(error, 'strerror', None) or error}.")
