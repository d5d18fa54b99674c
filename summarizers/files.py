"""Write files and folders so that a kill never leaves one half written."""

import io
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

_SCRATCH = ".staged"
_LOCK, _DRAFT, _REPLACED = "lock", "draft", "replaced"


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a temporary path for a file or folder, which replaces the target if the block ends without an error."""
    target = Path(os.path.realpath(target))
    target.parent.mkdir(parents=True, exist_ok=True)
    _remove_stale_drafts(target)
    with (
        _errors_name_target(target),
        TemporaryDirectory(_SCRATCH, f".{target.name}.", target.parent, ignore_cleanup_errors=True) as scratch,
        FileLock(Path(scratch, _LOCK)),  # the OS releases the lock when this process dies, even if it is killed
    ):
        draft = Path(scratch, _DRAFT)
        yield draft
        if draft.is_dir() and target.is_dir():  # a folder cannot be renamed over one that has files
            shutil.move(target, Path(scratch, _REPLACED))
        draft.replace(target)


def cache_array(path: Path, array: NDArray[Any]) -> None:
    content = io.BytesIO()  # On a full disk, NumPy's own writing gives an error with no cause.
    np.save(content, array)
    with staged(path) as draft:
        draft.write_bytes(content.getbuffer())


def cached_array(path: Path) -> NDArray[Any] | None:
    """Load the array. Return None if the file is missing or truncated, so that the caller rebuilds it."""
    try:
        return np.load(path)
    except (FileNotFoundError, ValueError, EOFError):
        return None


def cache_json(path: Path, value: object) -> None:
    with staged(path) as draft:
        draft.write_text(json.dumps(value, separators=(",", ":")))


def cached_json(path: Path) -> Any:
    """Load the value. Return None if the file is missing or truncated, so that the caller rebuilds it."""
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return None


@contextmanager
def _errors_name_target(target: Path) -> Iterator[None]:
    """Make an OSError name the target. A full disk's error has no path, and a draft's means nothing to the user."""
    try:
        yield
    except OSError as error:
        if error.errno and (error.filename is None or _SCRATCH in str(error.filename)):
            error.filename, error.filename2 = str(target), None
        raise


def _remove_stale_drafts(target: Path) -> None:
    """Remove the drafts left by killed writers. If one had just moved the target folder aside, restore it."""
    for name in os.listdir(target.parent):
        if name.endswith(_SCRATCH) and name.removesuffix(_SCRATCH).rpartition(".")[0] == f".{target.name}":
            scratch = target.parent / name
            with suppress(OSError):  # its writer is alive and holds the lock, or has just finished
                contents = set(os.listdir(scratch))
                if not {_DRAFT, _REPLACED} >= contents - {_LOCK} > set():  # not ours, or not yet locked
                    continue
                with FileLock(scratch / _LOCK, blocking=False):
                    if _REPLACED in contents and not target.exists():
                        (scratch / _REPLACED).rename(target)
                shutil.rmtree(scratch)
