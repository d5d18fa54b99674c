"""Share chunks among a launcher's processes. Rank 0 reads the corpus, scatters it, and does all the output.

Only text and scores are sent, so the backend is Gloo on GPUs too, and several ranks can share a card.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from itertools import islice
from typing import Any

import torch.distributed as dist

from sumlens.parallel.job import Chunk, Job, Result, result_or_raise

_TIMEOUT = timedelta(days=1)  # rank 0 may be downloading a corpus; a rank that dies is noticed at once


def together(command: Callable[[], int]) -> int:
    """Rank 0 runs the command while the others serve it. Returns this rank's exit status."""
    dist.init_process_group("gloo", timeout=_TIMEOUT)
    try:
        if dist.get_rank():
            return _serve()
        if (status := command()) == 0:
            with suppress(RuntimeError):  # the work is done, even if a rank has gone since
                _scatter([None] * dist.get_world_size())
        return status
    finally:
        dist.destroy_process_group()  # after a failure, this ends the other ranks, wherever they are waiting


def share(job: Job[Chunk, Result], chunks: Iterator[Chunk]) -> Iterator[tuple[Chunk, Result]]:
    """Scatter the chunks over the ranks, and yield each with its result, in order."""
    size = dist.get_world_size()
    while hand := list(islice(chunks, size)):
        outcomes: list[Any] = [None] * size
        try:
            _scatter([(job, chunk) for chunk in hand] + [(job, None)] * (size - len(hand)))
            dist.gather_object(job.attempt(hand[0], "Rank 0"), outcomes)
        except RuntimeError:
            raise ChildProcessError("Another rank was killed, or its machine can't be reached.") from None
        yield from zip(hand, map(result_or_raise, outcomes), strict=False)


def _serve() -> int:
    job = None
    try:
        while order := _scatter(None):
            job, chunk = job or order[0], order[1]  # keep the first job, whose models are already loaded
            dist.gather_object(None if chunk is None else job.attempt(chunk, f"Rank {dist.get_rank()}"))
    except RuntimeError:  # rank 0 has ended, and has said why
        return 1
    return 0


def _scatter(orders: Sequence[Any] | None) -> Any:
    own: list[Any] = [None]
    dist.scatter_object_list(own, list(orders) if orders else None, src=0)
    return own[0]
