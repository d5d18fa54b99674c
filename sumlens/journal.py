"""Store a long job's finished lines beside its output, so that the job can resume after being killed."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from summarizers.errors import InputError

_LOCK, _LINES = "lock", "lines"


class Journal:
    """Each line is stored with a hash of itself and its inputs, so a partial or outdated line is never reused."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._reusing = True
        self.reused = 0

    def keep(self, inputs: object) -> bool:
        """Keep the earlier run's next line if it, and every line before it, came from the same inputs."""
        if self._reusing:
            start = self._file.tell()
            stored = self._file.readline()
            self._reusing = stored == _entry(inputs, stored.partition(b" ")[2])
            if self._reusing:
                self.reused += 1
            else:
                self._file.seek(start)
        return self._reusing

    def add(self, made: Iterable[tuple[object, str]]) -> None:
        """Append new lines, given as (inputs, line), after those that were kept."""
        self._file.truncate()
        self._file.writelines(_entry(inputs, line.encode() + b"\n") for inputs, line in made)
        self._file.flush()

    def write_to(self, path: Path) -> None:
        self._file.truncate()  # the earlier run may have had more lines
        self._file.seek(0)
        with path.open("wb") as file:
            file.writelines(entry.partition(b" ")[2] for entry in self._file)


def _entry(inputs: object, line: bytes) -> bytes:
    return hashlib.sha256(ascii(inputs).encode() + line).hexdigest().encode() + b" " + line


@contextmanager
def journal(target: Path) -> Iterator[Journal]:
    """Open the target's journal, in the hidden folder .NAME.unfinished. It is deleted if the block succeeds."""
    target = Path(os.path.realpath(target))
    folder = target.with_name(f".{target.name}.unfinished")
    folder.mkdir(parents=True, exist_ok=True)
    if not set(os.listdir(folder)) <= {_LOCK, _LINES, ".DS_Store"}:
        raise InputError(f"{folder} holds files that are not ours; move it, or choose another name for {target.name}.")
    lock, lines = FileLock(folder / _LOCK, blocking=False), folder / _LINES
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"Another run is writing {target}; wait for it, or choose another name.") from None
    try:
        lines.touch()
        with lines.open("r+b") as file:
            yield Journal(file)
        lines.unlink()
    finally:
        if lines.exists() and not lines.stat().st_size:
            lines.unlink()
        lock.release()
        if not lines.exists():
            with suppress(OSError):
                (folder / _LOCK).unlink(missing_ok=True)
                folder.rmdir()
