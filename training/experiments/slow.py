"""Work that takes a pretrained model seconds an article. Each piece is kept as it comes, so that a run resumes."""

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

_AT_ONCE = 20  # articles


def remembered(folder: Path, inputs: object, compute: Callable[[], Any]) -> Any:
    """What `compute` gives for these inputs, as JSON has it."""
    path = folder / f"{text_hash(inputs)[:32]}.json"
    if cached_json(path) is None:
        cache_json(path, compute())
    return cached_json(path)


def timed_outputs(system: System, articles: Sequence[Article]) -> list[tuple[Output, float]]:
    """Each summary's text, and the CPU seconds on one thread from the article's text to it. A batch's are shared."""
    with _one_thread():
        started = time.process_time()
        outputs = system.summarize(articles, [Document.from_text(article.text) for article in articles])
        seconds = (time.process_time() - started) / len(articles)
    return [(output._replace(picked=None), seconds) for output in outputs]


def remembered_outputs(
    name: str, load: Callable[[], System], articles: Sequence[Article]
) -> list[tuple[Output, float]]:
    """The same, for a system that never changes. It is loaded only if there is something left to write."""

    def write(some: Sequence[Article]) -> object:
        return timed_outputs(load(), some)

    found = []
    for start in tqdm(range(0, len(articles), _AT_ONCE), desc=name, unit=" batches", disable=None, leave=False):
        some = articles[start : start + _AT_ONCE]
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
    """CPU time would count other threads' waiting."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with threadpool_limits(1):
            yield
    finally:
        torch.set_num_threads(threads)
