"""Read corpora and prediction files: JSON Lines, plain or gzipped."""

import gzip
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from summarizers.errors import InputError
from summarizers.text.document import MAX_CHARACTERS


@dataclass(frozen=True)
class Article:
    id: str | int
    text: str
    references: tuple[str, ...]
    domain: str | None
    where: str  # file and line, for error messages


def split_files(folder: Path, split: str) -> list[Path]:
    """A folder's train*, valid* or test* files."""
    return sorted(path for path in folder.iterdir() if path.is_file() and path.name.lower().startswith(split))


def corpus_files(path: Path) -> list[Path]:
    """A file, or a folder's test files."""
    files = split_files(path, "test") if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path} has no test* file; name the file to use.")
    return files


def read_corpus(path: Path, *, need_references: bool = True) -> Iterator[Article]:
    """An article without an id gets its number, from 1."""
    number = 0
    for file in corpus_files(path):
        for where, row in _rows(file):
            number += 1
            text = _text(row, "article", where)
            if len(text) > MAX_CHARACTERS:
                raise InputError(f"{where}: the article has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")
            references = _references(row, where) if need_references else ()
            domain = row.get("domain")
            yield Article(_id(row, number, where), text, references, None if domain is None else str(domain), where)
    if not number:
        raise InputError(f"{path} has no articles.")


def read_predictions(path: Path) -> dict[str, str]:
    """Summaries by article id."""
    summaries: dict[str, str] = {}
    for number, (where, row) in enumerate(_rows(path), start=1):
        key = str(_id(row, number, where))
        if not isinstance(row.get("summary"), str):
            raise InputError(f'{where}: no "summary" text.')
        if key in summaries:
            raise InputError(f"{where}: a second summary for id {key!r}.")
        summaries[key] = row["summary"]
    return summaries


def _rows(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each row, with keys in lower case, and its place for error messages."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as lines:
            for number, line in enumerate(lines, start=1):
                where = f"{path}, line {number}"
                try:
                    text = line.decode("utf-8-sig")
                    if not text.strip():
                        continue
                    row = json.loads(text)
                except UnicodeDecodeError:
                    raise InputError(f"{where}: not UTF-8 text.") from None
                except json.JSONDecodeError as error:
                    raise InputError(f"{where}: not JSON ({error.msg}); expected one object a line.") from None
                if not isinstance(row, dict):
                    raise InputError(f"{where}: expected one JSON object a line, found a {type(row).__name__}.")
                yield where, {key.strip().lower(): value for key, value in row.items()}
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None


def _text(row: dict[str, Any], key: str, where: str) -> str:
    if key not in row:
        raise InputError(f'{where}: no "{key}" field; it has {list(row)}.')
    value = row[key]
    if not _has_words(value):
        raise InputError(f'{where}: "{key}" is not text, or has no words.')
    return str(value)


def _has_words(value: object) -> bool:
    return isinstance(value, str) and any(map(str.isalnum, value))


def _id(row: dict[str, Any], default: int, where: str) -> str | int:
    value = row.get("id", default)
    if not isinstance(value, str | int):
        raise InputError(f'{where}: "id" must be text or a whole number.')
    return value


def _references(row: dict[str, Any], where: str) -> tuple[str, ...]:
    references = row.get("references")
    if not references:
        return (_text(row, "summary", where),)
    if not isinstance(references, list) or not all(map(_has_words, references)):
        raise InputError(f'{where}: "references" must be a list of texts.')
    return tuple(references)
