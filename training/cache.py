"""The cache of data derived from corpora, and the hashes that key it."""

import hashlib
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from summarizers.corpora.sources import source_files
from summarizers.text.document import TEXT_VERSION

_LAYOUT_VERSION = 2  # raise it when the labels change
Task = TypeVar("Task")


def cache_folder(kind: str, *key: object) -> Path:
    """Return the cache path for `key`, under $SUMLENS_CACHE or else the user's cache folder."""
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "sumlens")
    digest = hashlib.sha256(repr((TEXT_VERSION, _LAYOUT_VERSION, key)).encode()).hexdigest()[:20]
    return Path(os.environ.get("SUMLENS_CACHE") or default, kind, digest)


def file_hash(path: Path) -> str:
    """Hash a file's bytes or, for a corpus in a folder, the files that its rows come from."""
    if (files := source_files(path)) == [path]:
        return _bytes_hash(path)
    return text_hash([(file.name, _bytes_hash(file)) for file in files])


def _bytes_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def text_hash(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()


def fill_under_locks(tasks: Mapping[Path, Task], do: Callable[[Task], None]) -> None:
    """Do each task while holding its lock file: first those that no other process has, then the rest as they free up.

    Two runs can then use one cache without repeating each other's work. `do` must be quick on a task that is done.
    """
    waiting = dict(tasks)
    for timeout in (0, -1):
        for path, task in list(waiting.items()):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                with FileLock(path, timeout):
                    do(task)
            except Timeout:
                continue
            del waiting[path]
