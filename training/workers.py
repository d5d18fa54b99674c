"""Do work ahead of its use, in other processes."""

import gc
import multiprocessing
import os
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from torch.utils.data import DataLoader, Dataset

from summarizers.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_WORKERS = 8  # unless more are asked for


def worker_count(spare_cores: int) -> int:
    """$SUMLENS_WORKERS overrides it."""
    asked = os.environ.get("SUMLENS_WORKERS")
    if asked and not asked.isdecimal():
        raise InputError(f"SUMLENS_WORKERS must be a whole number, not {asked!r}.")
    if "fork" not in multiprocessing.get_all_start_methods():
        return 0
    return int(asked) if asked else max(0, min(spare_cores, _MOST_WORKERS))


class _Calls(Dataset[Any]):
    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._function = function

    def __getitem__(self, index: Any) -> Any:
        return self._function(index)


def mapped(
    function: Callable[[Item], Result], items: Iterable[Item], workers: int, pin: bool = False
) -> Iterator[Result]:
    """As `map`, two items ahead for each worker. They are forked, so they share this process's maps, but not its GPU.

    Unlike a process pool, a DataLoader notices a killed worker, and its workers notice a killed parent.
    """
    if workers:
        gc.collect()  # a worker that freed inherited CUDA tensors would crash
    yield from DataLoader(
        _Calls(function),
        batch_size=None,
        sampler=items,
        num_workers=workers,
        collate_fn=lambda result: result,
        pin_memory=pin,
        multiprocessing_context="fork" if workers else None,
    )
