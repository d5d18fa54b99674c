"""Read corpora, from disk or from an upload, and prediction files."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from summarizers.errors import InputError
from summarizers.evaluation.articles import Article, articles, prediction
from summarizers.evaluation.columns import ColumnError, Columns
from summarizers.evaluation.formats.files import file_rows, limited_rows
from summarizers.evaluation.formats.rows import Row
from summarizers.text.files import MAX_UPLOAD_BYTES

__all__ = [
    "MAX_UPLOAD_ROWS",
    "Article",
    "ColumnError",
    "Columns",
    "Upload",
    "corpus_files",
    "read_corpus",
    "read_predictions",
    "read_upload",
    "split_files",
]

MAX_UPLOAD_ROWS = 100_000


@dataclass(frozen=True)
class Upload:
    articles: list[Article]
    unusable: list[str]  # each names its line and cause


def split_files(folder: Path, split: str) -> list[Path]:
    """A folder's train*, valid* or test* files."""
    return sorted(path for path in folder.iterdir() if path.is_file() and path.name.lower().startswith(split))


def corpus_files(path: Path) -> list[Path]:
    """A file, or a folder's test files."""
    files = split_files(path, "test") if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path} has no test* file; name the file to use.")
    return files


def read_corpus(
    path: Path, *, need_references: bool = True, columns: Columns | None = None, unusable: list[str] | None = None
) -> Iterator[Article]:
    """Rows that can't be used are added to `unusable` as they are met; without that list, the first is an error.

    An article without an id gets its row's number, from 1.
    """
    columns = columns or Columns()
    rows = (row for file in corpus_files(path) for row in _rows(file, columns))
    return articles(rows, str(path), columns, need_references, unusable)


def read_upload(content: bytes, name: str, columns: Columns | None = None, *, need_references: bool = True) -> Upload:
    """One file, read in memory. Its name gives the format."""
    columns, unusable = columns or Columns(), list[str]()
    rows = limited_rows(content, name, columns, MAX_UPLOAD_BYTES)
    found = list(articles(islice(rows, MAX_UPLOAD_ROWS), name, columns, need_references, unusable))
    if next(rows, None):
        raise InputError(f"{name} is past the limit of {MAX_UPLOAD_ROWS:,} rows.")
    return Upload(found, unusable)


def read_predictions(path: Path) -> dict[str, str]:
    """Summaries by article id."""
    summaries: dict[str, str] = {}
    for number, row in enumerate(_rows(path, Columns(article="summary")), start=1):
        key, summary = prediction(row, number)
        if key in summaries:
            raise InputError(f"{row.where}: a second summary for id {key!r}.")
        summaries[key] = summary
    return summaries


def _rows(path: Path, columns: Columns) -> Iterator[Row]:
    try:
        with path.open("rb") as file:
            yield from file_rows(file, str(path), columns)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
