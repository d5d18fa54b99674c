"""Split a corpus into chunks, and define the job that any process can run on a chunk."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

from threadpoolctl import threadpool_limits

from sumlens.parallel.launcher import local_rank
from summarizers import InputError, load
from summarizers.corpora.corpus import Article
from summarizers.devices import uses_gpu
from summarizers.registry import BASELINES

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")

_MOST_ARTICLES, _MOST_CHARACTERS = 32, 200_000
_ENVIRONMENT = {
    "TOKENIZERS_PARALLELISM": "false",
    # torch would keep a CPU kernel for each of 1,024 shapes of batch, which takes over 100 MB and saves no time.
    "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "16",
    "LRU_CACHE_CAPACITY": "16",
}


def chunks(articles: Iterable[Article]) -> Iterator[list[Article]]:
    """Split articles into chunks that depend only on the corpus, since batching can change a score's last bits.

    The first chunks are small, so that a short corpus is shared out too, and a slow model shows progress at once.
    """
    chunk: list[Article] = []
    room, characters = 1, 0
    for article in articles:
        chunk.append(article)
        characters += len(article.text)
        if len(chunk) == room or characters >= _MOST_CHARACTERS:
            yield chunk
            chunk, room, characters = [], min(2 * room, _MOST_ARTICLES), 0
    if chunk:
        yield chunk


class Job(Generic[Chunk, Result]):
    """A function to run on chunks, with its models. Pickling omits the models: each process loads its own."""

    def __init__(
        self,
        work: Callable[[Any, Chunk], Result],
        names: Sequence[str],
        device: str,
        load: Callable[[str], Any] | None = None,
    ) -> None:
        """`work` is given `load(device)`, or by default the named models. `names` also decides if torch is needed."""
        self._work, self._names, self._device, self._load = work, names, device, load

    def __reduce__(self) -> tuple[Any, ...]:
        return Job, (self._work, self._names, self._device, self._load)

    @cached_property
    def device(self) -> str:
        networks = [name for name in self._names if name not in BASELINES and not name.startswith("py:")]
        if (self._device == "auto" and not networks) or not uses_gpu(self._device):
            return "cpu"
        import torch

        return f"cuda:{local_rank() % torch.cuda.device_count()}"

    @cached_property
    def models(self) -> Any:
        """Load the models on one thread: processes use cores better, and sums then don't depend on the core count."""
        os.environ.update(_ENVIRONMENT)
        models = self._load(self.device) if self._load else [load(name, self.device) for name in self._names]
        threadpool_limits(1)
        if torch := sys.modules.get("torch"):
            torch.set_num_threads(1)
        return models

    def __call__(self, chunk: Chunk) -> Result:
        return self._work(self.models, chunk)

    def attempt(self, chunk: Chunk, who: str) -> Result | Exception:
        """Run the job, returning any error in a picklable form so that the main process can report it."""
        try:
            return self(chunk)
        except InputError as error:
            return InputError(str(error))
        except Exception as error:
            return ChildProcessError(f"{who} failed with {type(error).__name__}: {error}")


def result_or_raise(outcome: Result | Exception) -> Result:
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
