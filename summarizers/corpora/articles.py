"""Turn a corpus's rows into articles, and give the reason for each row that can't be used."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from summarizers.corpora.columns import REFERENCES, TITLE, URL, ColumnError, Columns, matching, plain
from summarizers.corpora.formats.rows import Row
from summarizers.errors import InputError
from summarizers.text.document import MAX_CHARACTERS

# If this many rows lack a needed column before any row is usable, the whole file is taken to lack it.
_MAX_MISSING_ROWS = 100
# What spreadsheets, pandas, R and databases write in place of a value.
_PLACEHOLDER = re.compile(r"#(N/A|NAME\?|REF!|VALUE!|DIV/0!|NULL!|NUM!)|<?NA>?|N/A|n/a|NaN|nan|NULL|null|None|\\N")
_HOST = re.compile(r"(?:https?://web\.archive\.org/web/\w+/)?(?:https?://)?([\w-]+(?:\.[\w-]+)+)")
_PUBLISHER = re.compile(r"[^.]+\.(?:(?:ac|co|com|gov|net|org)\.[a-z]{2}|[^.]+)$")


@dataclass(frozen=True)
class Article:
    id: str | int
    text: str
    references: tuple[str, ...]
    domain: str | None
    where: str  # file and line, for error messages
    title: str | None = None  # only training reads it; a model that is scored sees the article alone
    row: int = 0  # its number in the corpus, from 1, counting the rows that can't be used
    outputs: Mapping[str, str] = field(default_factory=dict, hash=False)  # saved summaries, by system


class _Unusable(InputError):
    """One row can't be used. The other rows may still be read."""


class _Missing(_Unusable, ColumnError):
    pass


class NoSummaries(_Missing):
    """No summary column was named, and none has a usual name."""


def articles(
    rows: Iterable[Row], name: str, columns: Columns, need_references: bool, unusable: list[str] | None
) -> Iterator[Article]:
    """Yield the rows' articles. Bad rows are reported in `unusable`; if that is None, the first one raises."""
    first: _Unusable | None = None
    missing: list[_Missing] = []
    spellings: dict[str, str] = {}  # "News", "NEWS" and "news." are one domain, spelled as it was first seen
    number, any_usable = 0, False
    for number, row in enumerate(rows, start=1):
        try:
            article = _article(row, number, columns, need_references)
        except _Unusable as fault:
            if unusable is None:
                raise
            unusable.append(str(fault))
            first = first or fault
            if isinstance(fault, _Missing) and not any_usable:
                missing.append(fault)
                if len(missing) == _MAX_MISSING_ROWS:
                    break
        else:
            any_usable = True
            if article.domain:
                key = unicodedata.normalize("NFKC", plain(article.domain)).rstrip(".")
                article = replace(article, domain=spellings.setdefault(key, article.domain))
            yield article
    if any_usable:
        return
    if 2 * len(missing) >= number > 0 or len(missing) == _MAX_MISSING_ROWS:
        raise missing[0]
    raise InputError(f"{name} has no usable row, of {number:,}. {first}" if first else f"{name} has no articles.")


def prediction(row: Row, number: int) -> tuple[str, str]:
    """Return the id and the summary in a row of saved summaries. The summary may be empty."""
    if row.fault:
        raise InputError(f"{row.where}: {row.fault}.")
    summary = _value(row, _column(row, Columns(summary="summary"), "summary"))
    if not isinstance(summary, str):
        raise InputError(f'{row.where}: no "summary" text.')
    return str(_id(row, number, Columns())), _nfc(summary)


def _article(row: Row, number: int, columns: Columns, need_references: bool) -> Article:
    where, row = row.where, _with_id(row, columns)
    if row.fault:
        raise _Unusable(f"{row.where}: {row.fault}.")
    column = _column(row, columns, "article", needed=True)
    references = _references(row, columns) if need_references else ()
    text, title = _text(row, column), _title(row, columns)
    outputs = {name: _output(row, name) for name in columns.outputs}
    domain = _domain(row, columns, column)
    return Article(_id(row, number, columns), text, references, domain, where, title, number, outputs)


def _output(row: Row, name: str) -> str:
    """Return a system's summary from the column `name`. An empty one is kept, and counts against the system."""
    if not (found := matching(row.header, (plain(name),))):
        raise _Missing(f'{row.where}: no "{name}" column.', row.header)
    value = _value(row, found[0])
    if isinstance(value, list | dict):
        raise _Unusable(f'{row.where}: "{name}" is not text.')
    text = "" if value is None else str(value)
    return "" if _PLACEHOLDER.fullmatch(text.strip()) else _nfc(text)


def _with_id(row: Row, columns: Columns) -> Row:
    """Add the row's id to `where`. In a malformed row, the id is trusted only if it is in the first column."""
    column = next(iter(matching(row.header, columns.names("id"))), None)
    value = None if row.fault and column else _value(row, column)
    label = " ".join(str(value).split()) if isinstance(value, str | int | float) else ""
    return replace(row, where=f'{row.where}, id "{label[:60]}"') if label else row


def _column(row: Row, columns: Columns, role: str, *, needed: bool = False) -> int | None:
    if row.values and not row.header:
        raise InputError(
            f'{row.where}: there is no header; name the columns in a row above, as "article" and "summary".'
        )
    names = columns.names(role)
    found = matching(row.header, names)
    if len(found) > 1 and row.native and role in names:
        found = matching(row.header, (role,))[-1:] or found
    if len(found) > 1:
        choices = " and ".join(f'"{row.header[index]}"' for index in found)
        same = len({plain(row.header[index]) for index in found}) == 1
        remedy = "rename one" if same else f"name the {role} column"
        raise ColumnError(f"{row.where}: {choices} could each be the {role}; {remedy}.", row.header)
    if not found and (needed or getattr(columns, role)):
        wanted = " or ".join(f'"{name}"' for name in names or [role])
        has = ", ".join(f'"{name[:40]}"' for name in row.header[:20] if name) or "none"
        kind = NoSummaries if role == "summary" and not columns.summary else _Missing
        raise kind(f"{row.where}: no {wanted} column; it has {has}. Name the {role} column.", row.header)
    return found[0] if found else None


def _value(row: Row, column: int | None) -> Any:
    value = row.values[column] if column is not None and column < len(row.values) else None
    return None if isinstance(value, float) and math.isnan(value) else value


def _text(row: Row, column: int | None) -> str:
    value = _value(row, column)
    if fault := _fault(value):
        raise _Unusable(f'{row.where}: "{row.header[column or 0]}" {fault}.')
    return _nfc(value)


def _nfc(text: str) -> str:
    """Normalize to NFC. ROUGE treats a word with a combining accent as different from its composed form."""
    return unicodedata.normalize("NFC", text)


def _fault(value: Any) -> str | None:
    if value is None or value == "":
        return "is empty"
    if not isinstance(value, str):
        return "is a list, not text" if isinstance(value, list) else "is not text"
    if len(value) > MAX_CHARACTERS:
        return f"has {len(value):,} characters; the limit is {MAX_CHARACTERS:,}"
    if _PLACEHOLDER.fullmatch(value.strip()):
        return f"is {value.strip()}, not a text"
    return None if any(map(str.isalnum, value)) else "has no words"


def _references(row: Row, columns: Columns) -> tuple[str, ...]:
    """Return the row's reference summaries.

    A list in the "references" column is used in place of "summary". Next to an abstract it is more likely a
    bibliography, so it is ignored there.
    """
    column = _column(row, columns, "summary")
    listed = _value(row, next(iter(matching(row.header, (REFERENCES,))), None))
    name = None if column is None else plain(row.header[column])
    stands_in = name in (None, "summary") and not columns.summary
    if listed and (name == REFERENCES or stands_in) and (row.native or isinstance(listed, list)):
        if not isinstance(listed, list) or any(map(_fault, listed)):
            raise _Unusable(f'{row.where}: "{REFERENCES}" must be a list of texts.')
        return tuple(map(_nfc, listed))
    return (_text(row, _column(row, columns, "summary", needed=True)),)


def _id(row: Row, default: int, columns: Columns) -> str | int:
    value = _value(row, _column(row, columns, "id"))
    if isinstance(value, list | dict):
        raise _Unusable(f"{row.where}: the id must be text or a number.")
    if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
        return int(value)
    if row.native and isinstance(value, str):
        return value
    return default if value is None else str(value).strip() or default


def _title(row: Row, columns: Columns) -> str | None:
    """Return the row's title, or None if it has none or the title column was chosen as the summary."""
    value = _value(row, next(iter(matching(row.header, (TITLE,))), None))
    return value if isinstance(value, str) and TITLE not in columns.names("summary") else None


def _domain(row: Row, columns: Columns, article_column: int | None) -> str | None:
    column = _column(row, columns, "domain")
    if column is None and plain(row.header[article_column or 0]) == "text":  # NEWSROOM's layout: "text" and "url"
        column = next(iter(matching(row.header, (URL,))), None)
    value = _value(row, column)
    if column is None or value is None:
        return None
    return _publisher(str(value)) if plain(row.header[column]) == URL else str(value).strip() or None


def _publisher(url: str) -> str | None:
    """Return a URL's publisher: wsj.com for http://blogs.wsj.com/a, and bbc.co.uk for news.bbc.co.uk."""
    host = _HOST.match(url.strip().lower()[:300])
    name = _PUBLISHER.search(host[1]) if host else None
    return name[0] if name else None
