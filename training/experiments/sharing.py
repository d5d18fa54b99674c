"""Work that several processes can share, through locks in the cache."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

Task = TypeVar("Task")


def share(tasks: Mapping[Path, Task], do: Callable[[Task], None]) -> None:
    """Do each task while holding its lock file: first those that no other process has, then the rest as they free up.

    So `do` must be quick on a task that is already done.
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
