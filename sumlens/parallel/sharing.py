"""Do a job on every chunk of a corpus, in a launcher's ranks or on this machine's cores."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing
from functools import partial

from sumlens.parallel import launcher
from sumlens.parallel.job import Chunk, Job, Result, result_or_raise
from training.pool import MOST_WORKERS, pool_map

_ALONE_SECONDS = 0.3  # A run this short starts no worker.


def shared(
    job: Job[Chunk, Result], chunks: Iterator[Chunk], workers: int | None
) -> Generator[tuple[Chunk, Result], None, None]:
    """Yield each chunk with its result, in order. Closing the generator ends the workers."""
    if launcher.launched():
        from sumlens.parallel import ranks  # It imports torch.

        yield from ranks.share(job, chunks)
        return
    count = (workers or 0) if job.device == "cpu" else 1
    until = time.monotonic() + _ALONE_SECONDS
    for chunk in chunks:  # This process does the first chunks, so that any download happens once.
        yield chunk, job(chunk)
        if time.monotonic() >= until and (count := count or _cores()) > 1:
            with closing(pool_map(partial(job.attempt, who="A worker"), chunks, count)) as outcomes:
                yield from ((done, result_or_raise(outcome)) for done, outcome in outcomes)


def _cores() -> int:
    from joblib import cpu_count  # It knows a container's quota, but is slow to import.

    return min(cpu_count(), MOST_WORKERS)
