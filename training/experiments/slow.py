"""Cache work that takes a pretrained model seconds an article, piece by piece, so that a run can resume."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import torch
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from summarizers.corpora.corpus import Article
from summarizers.evaluation.metrics.base import Metric
from summarizers.evaluation.records import Batch
from summarizers.evaluation.systems.base import Output, Saved, System
from summarizers.files import cache_json, cached_json
from summarizers.text.document import Document
from training.cache import cache_folder, text_hash

_BATCH_SIZE = 20  # articles


def remembered(folder: Path, inputs: object, compute: Callable[[], Any]) -> Any:
    """Return the result of `compute`, cached as JSON under a hash of `inputs`."""
    path = folder / f"{text_hash(inputs)[:32]}.json"
    if cached_json(path) is None:
        cache_json(path, compute())
    return cached_json(path)


def timed_outputs(system: System, articles: Sequence[Article]) -> list[tuple[Output, float]]:
    """Return each output with its CPU seconds on one thread, from raw text. The batch's time is split evenly."""
    with _one_thread():
        started = time.process_time()
        outputs = system.summarize(articles, [Document.from_text(article.text) for article in articles])
        seconds = (time.process_time() - started) / len(articles)
    return [(output._replace(picked=None), seconds) for output in outputs]


def remembered_outputs(
    name: str, load: Callable[[], System], articles: Sequence[Article]
) -> list[tuple[Output, float]]:
    """Return cached `timed_outputs` for a system that never changes. It is loaded only if some are missing."""

    def write(some: Sequence[Article]) -> object:
        return timed_outputs(load(), some)

    found = []
    for start in tqdm(range(0, len(articles), _BATCH_SIZE), desc=name, unit=" batches", disable=None, leave=False):
        some = articles[start : start + _BATCH_SIZE]
        found += remembered(cache_folder("outputs", name), [one.text for one in some], partial(write, some))
    return [(Output(*fields), seconds) for fields, seconds in found]


def remembered_scores(metric: Metric, article: Article) -> list[dict[str, float]]:
    """The scores of each of the article's saved outputs."""

    def score() -> object:
        return [own[0].scores for own in Batch([article]).records(list(map(Saved, article.outputs)), [metric])]

    inputs = article.text, article.references, list(article.outputs.values())
    return remembered(cache_folder("scores", metric.signature), inputs, score)


@contextmanager
def _one_thread() -> Iterator[None]:
    """Limit the work to one thread, since CPU time would also count other threads' waiting."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with threadpool_limits(1):
            yield
    finally:
        torch.set_num_threads(threads)
