"""JSON Lines, read a line at a time, and JSON, read whole."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from summarizers.corpora.columns import Columns
from summarizers.corpora.formats.rows import Row
from summarizers.errors import InputError

_BETWEEN = re.compile(r"[\s,]*")


def json_rows(lines: Iterator[str], name: str, columns: Columns) -> Iterator[Row]:
    """Yield the rows of JSON or JSON Lines. The content decides which, since both are saved under either suffix."""
    filled = ((number, line) for number, line in enumerate(lines, start=1) if line.strip())
    if (first := next(filled, None)) is None:
        return
    number, line = first
    if line.lstrip().startswith("[") or line.rstrip().endswith(("{", "[")):
        yield from _document("\n" * (number - 1) + line + "".join(lines), name, columns)
    elif second := next(filled, None):
        yield from (_line(f"{name}, line {number}", line) for number, line in chain([first, second], filled))
    else:
        yield from _unwrapped(_line(f"{name}, line {number}", line), name, columns)


def _line(where: str, line: str) -> Row:
    try:
        return _row(where, json.loads(line), native=True)
    except (ValueError, RecursionError) as error:
        return Row(where, fault=f"not JSON ({getattr(error, 'msg', error)}); expected one object a line")


def _row(where: str, value: Any, *, native: bool = False) -> Row:
    if isinstance(value, dict):
        return Row.of(where, value, native=native)
    return Row(where, fault=f"expected a JSON object, found {'null' if value is None else 'a ' + type(value).__name__}")


def _document(text: str, name: str, columns: Columns) -> Iterator[Row]:
    """Yield an array's items, or a series of multi-line objects. Each is decoded alone to get its line number."""
    text = text.rstrip()
    start, end = 0, len(text)
    if is_array := text.lstrip().startswith("["):
        if not text.endswith("]"):
            raise InputError(f"{name} opens a JSON array but does not end with ]; it may be cut short.")
        start, end = text.index("[") + 1, end - 1
    decoder, item, line, counted = json.JSONDecoder(), 0, 1, 0
    while (start := gap.end() if (gap := _BETWEEN.match(text, start)) else start) < end:
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, start = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            where = f"{name}, line {getattr(error, 'lineno', line)}"
            raise InputError(f"{where}: not JSON ({getattr(error, 'msg', error)}).") from None
        item += 1
        row = _row(f"{name}, line {line} (item {item})", value)
        yield from _unwrapped(row, name, columns) if item == 1 and start == end and not is_array else [row]


def _unwrapped(only: Row, name: str, columns: Columns) -> Iterator[Row]:
    """Yield the rows of a file with one JSON object: an article, a {"data": [...]} wrapper, or pandas' columns."""
    fields = dict(zip(only.header, only.values, strict=True))
    lists = {
        key: value
        for key, value in fields.items()
        if isinstance(value, list) and any(isinstance(item, dict) and columns.roles(list(item)) for item in value)
    }
    is_article = "article" in columns.roles(only.header)
    if is_article and all(isinstance(value, dict) for value in only.values):
        for label in dict.fromkeys(chain.from_iterable(only.values)):
            yield Row.of(f"{name}, row {label}", {key: column.get(label) for key, column in fields.items()})
    elif is_article or not lists:
        yield only
    elif len(lists) > 1:
        raise InputError(f"{name} has several lists of rows ({', '.join(lists)}); save each in a file of its own.")
    else:
        (items,) = lists.values()
        yield from (_row(f"{name}, item {number}", item) for number, item in enumerate(items, start=1))
