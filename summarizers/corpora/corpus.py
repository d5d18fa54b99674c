"""Read corpora, from disk or from an upload."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from summarizers.corpora.articles import Article, NoSummaries, articles
from summarizers.corpora.columns import ColumnError, Columns
from summarizers.corpora.formats.files import limited_rows
from summarizers.corpora.sources import corpus_files, source_rows, split_files
from summarizers.errors import InputError
from summarizers.text.files import MAX_UPLOAD_BYTES

__all__ = [
    "MAX_UPLOAD_ROWS",
    "Article",
    "ColumnError",
    "Columns",
    "NoSummaries",
    "Upload",
    "corpus_files",
    "read_corpus",
    "read_upload",
    "split_files",
    "unusable_report",
]

MAX_UPLOAD_ROWS = 100_000


@dataclass(frozen=True)
class Upload:
    articles: list[Article]
    unusable: list[str]  # each names its line and cause


def read_corpus(
    path: Path, *, need_references: bool = True, columns: Columns | None = None, unusable: list[str] | None = None
) -> Iterator[Article]:
    """Yield a corpus's articles. An article without an id gets its row's number, counted from 1.

    Rows that can't be used are added to `unusable` as they are met. If that is None, the first one raises.
    """
    columns = columns or Columns()
    rows = (row for file in corpus_files(path) for row in source_rows(file, columns, need_references))
    return articles(rows, str(path), columns, need_references, unusable)


def read_upload(content: bytes, name: str, columns: Columns | None = None, *, need_references: bool = True) -> Upload:
    """Read one uploaded file in memory. The suffix of `name` gives the format."""
    columns, unusable = columns or Columns(), list[str]()
    rows = list(islice(limited_rows(content, name, columns, MAX_UPLOAD_BYTES), MAX_UPLOAD_ROWS + 1))
    if len(rows) > MAX_UPLOAD_ROWS:
        raise InputError(f"{name} is past the limit of {MAX_UPLOAD_ROWS:,} rows.")
    return Upload(list(articles(rows, name, columns, need_references, unusable)), unusable)


def unusable_report(unusable: list[str], noun: str = "row") -> str:
    count = len(unusable)
    return "\n  ".join([f"Left out {count:,} {noun}{'' if count == 1 else 's'} that could not be used:", *unusable])
