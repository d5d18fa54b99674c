"""Communication between the processes (ranks) of one run. Every function also works with a single process."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cache
from typing import Any, TypeVar

import torch.distributed as dist
from torch import Tensor

from summarizers.errors import InputError

Result = TypeVar("Result")

_TIMEOUT = timedelta(days=7)  # one rank may spend hours on a corpus; a rank that dies is noticed at once


def rank() -> int:
    return dist.get_rank() if dist.is_available() and dist.is_initialized() else 0


def world_size() -> int:
    return dist.get_world_size() if dist.is_available() and dist.is_initialized() else 1


def total(tensor: Tensor) -> Tensor:
    """Sum the tensor over all ranks, on its device and without a GPU sync. No gradient flows through it."""
    tensor = tensor.detach().clone()
    if world_size() > 1:
        dist.all_reduce(tensor)
    return tensor


def gathered(value: Result) -> list[Result]:
    """Every rank's value."""
    if world_size() == 1:
        return [value]
    values: list[Any] = [None] * world_size()
    with _translate_rank_errors():
        dist.all_gather_object(values, value, _long_timeout_group())
    return values


def on_each(work: Callable[[], Result]) -> Result:
    """Run `work` on every rank and wait for all. If one raises an InputError or OSError, all raise it."""
    if world_size() > 1:
        _long_timeout_group()  # made before the work, since making it has the usual short timeout
    try:
        result = work()
    except (InputError, OSError) as error:
        gathered(error if isinstance(error, OSError) else InputError(str(error)))  # a subclass may not unpickle
        raise
    errors: list[Exception | None] = gathered(None)
    if theirs := next(filter(None, errors), None):
        raise theirs
    return result


def on_first(work: Callable[[], Result]) -> Result:
    """Rank 0 alone does the work, and all get its result or its error."""
    found: list[Any] = [on_each(lambda: None if rank() else work())]
    if world_size() > 1:
        with _translate_rank_errors():
            dist.broadcast_object_list(found, 0, _long_timeout_group())
    return found[0]


@cache
def _long_timeout_group() -> Any:
    """Use Gloo even on GPUs: NCCL gives up on a wait after ten minutes, and only then notices a dead rank."""
    return dist.new_group(backend="gloo", timeout=_TIMEOUT)


@contextmanager
def _translate_rank_errors() -> Iterator[None]:
    try:
        yield
    except RuntimeError:
        raise ChildProcessError("Another rank has failed, or its machine can't be reached.") from None
