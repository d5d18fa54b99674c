"""Do a job on every chunk of a corpus, in whatever processes this run has."""

from collections.abc import Generator, Iterator

from sumlens.parallel import launcher, workers
from sumlens.parallel.job import Chunk, Job, Result


def shared(
    job: Job[Chunk, Result], chunks: Iterator[Chunk], count: int | None
) -> Generator[tuple[Chunk, Result], None, None]:
    """Each chunk with its result, in order. `count` is the most workers; closing the generator ends them."""
    if launcher.launched():
        from sumlens.parallel import ranks  # it imports torch

        yield from ranks.share(job, chunks)
    else:
        yield from workers.share(job, chunks, count if job.device == "cpu" else 1)
