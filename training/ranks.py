"""How the processes of one run agree. In a run of one process, each function does the plain thing."""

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
    """The sum over all ranks, made on the tensor's device without waiting for it. It passes no gradient."""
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
    """This rank's result, once all have one. If any meets bad input or a bad file, all raise its error."""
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
    """On Gloo, for GPUs too: NCCL would give up on a wait after ten minutes, and sees a dead rank only then."""
    return dist.new_group(backend="gloo", timeout=_TIMEOUT)


@contextmanager
def _translate_rank_errors() -> Iterator[None]:
    try:
        yield
    except RuntimeError:
        raise ChildProcessError("Another rank has failed, or its machine can't be reached.") from None
