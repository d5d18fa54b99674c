"""Cache records in chunks, so that a run can resume, a new model reruns no other, and processes can share the work."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from summarizers.corpora.corpus import Article
from summarizers.evaluation.records import Batch, Record
from summarizers.files import cache_json, cached_json
from training.cache import cache_folder, fill_under_locks
from training.experiments.corpora import HeldOut

CHUNK = 50  # articles
_RECORD_VERSION = 4  # raise it when a record's fields change, or the code that picks or scores sentences


@dataclass(frozen=True)
class Job:
    key: tuple[str, ...]  # everything that determines its records, except the corpus and the text-processing code
    records: Callable[[Batch], list[Record]]


def records(corpus: HeldOut, count: int, jobs: Sequence[Job]) -> list[list[Record]]:
    """For each job, its records of the corpus's first `count` articles."""
    chunks = [range(start, min(start + CHUNK, count)) for start in range(0, count, CHUNK)]
    folders = {cache_folder("records", _RECORD_VERSION, corpus.hashes, job.key): job for job in jobs}
    locks = cache_folder("locks", corpus.hashes)
    waiting = [chunk for chunk in chunks if not all(cached_json(_file(folder, chunk)) for folder in folders)]

    def fill(chunk: range) -> None:
        missing = {path: job for at, job in folders.items() if not cached_json(path := _file(at, chunk))}
        _compute(corpus.articles[chunk.start : chunk.stop], missing)
        bar.update(len(chunk))

    with tqdm(total=sum(map(len, waiting)), desc=corpus.title, unit=" articles", disable=None, leave=False) as bar:
        fill_under_locks({locks / str(chunk.start): chunk for chunk in waiting}, fill)

    found = {
        job.key: [Record(*fields) for chunk in chunks for fields in cached_json(_file(folder, chunk))]
        for folder, job in folders.items()
    }
    return [found[job.key] for job in jobs]


def _file(folder: Path, chunk: range) -> Path:
    return folder / f"{chunk.start}-{chunk.stop}.json"


def _compute(articles: Sequence[Article], jobs: dict[Path, Job]) -> None:
    batch = Batch(articles if jobs else [])
    for path, job in jobs.items():
        cache_json(path, [record._replace(text="") for record in job.records(batch)])
