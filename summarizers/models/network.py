"""The base class of the trained networks, and the Summarizer that wraps one."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any, ClassVar

import torch
from threadpoolctl import ThreadpoolController
from torch import nn

from summarizers.errors import InputError
from summarizers.models.base import Selection, Summarizer
from summarizers.models.length import Length
from summarizers.models.salience import Channel
from summarizers.text.document import Sentence
from summarizers.text.vocabulary import PAD, Vocabulary

_CPU_TOKENS, _GPU_TOKENS = 6_000, 100_000  # tokens per forward pass; more would overflow a CPU's cache
_MAX_SMALL_SIZE = 256


def working_device(name: str) -> torch.device:
    try:
        torch.zeros(1, device=name).item()
    except (RuntimeError, AssertionError, ImportError):  # which one depends on the kind of device
        raise InputError(f"Cannot use the device {name!r}: torch finds no such device here. Try cpu.") from None
    return torch.device(name)


class Network(nn.Module, ABC):
    kind: ClassVar[str]  # its name in a checkpoint
    config_type: ClassVar[type]  # a frozen dataclass, with a size and an embedding_size
    options: tuple[str, ...] = ()
    chooses_length = False
    weighs_query = False

    def __init__(self, config: Any, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.config = config
        self.vocabulary = vocabulary
        self.embedding = nn.Embedding(len(vocabulary), config.embedding_size, padding_idx=PAD)

    @property
    def device(self) -> torch.device:
        return self.embedding.weight.device

    @property
    def is_small(self) -> bool:
        """Whether an article is too little work to share between threads."""
        return self.config.size <= _MAX_SMALL_SIZE

    def download_notice(self) -> str | None:
        return None

    @abstractmethod
    def select(self, sentences: Sequence[Sentence], length: Length, **options: Any) -> Selection: ...

    def select_many(self, articles: Sequence[Sequence[Sentence]], lengths: Sequence[Length]) -> list[Selection]:
        """Select from several articles, which must fit in one forward pass together."""
        return list(map(self.select, articles, lengths))


class TrainedSummarizer(Summarizer):
    def __init__(self, name: str, network: Network) -> None:
        self.name = name
        self.options = network.options
        self.chooses_length = network.chooses_length
        self.weighs_query = network.weighs_query
        self._network = network.eval()
        self._channel = network if isinstance(network, Channel) else None

    def download_notice(self) -> str | None:
        return self._network.download_notice()

    def _select(self, sentences: Sequence[Sentence], length: Length, **options: Any) -> Selection:
        with torch.inference_mode(), self._threads([sentences]):
            return self._network.select(sentences, length, **options)

    def _select_many(self, articles: Sequence[Sequence[Sentence]], lengths: Sequence[Length]) -> list[Selection]:
        found: dict[int, Selection] = {}
        for batch in batches(articles, _CPU_TOKENS if self._network.device.type == "cpu" else _GPU_TOKENS):
            some = [articles[index] for index in batch]
            with torch.inference_mode(), self._threads(some):
                found.update(zip(batch, self._network.select_many(some, [lengths[i] for i in batch]), strict=True))
        return [found[index] for index in range(len(articles))]

    def _threads(self, articles: Sequence[Sequence[Sentence]]) -> AbstractContextManager[object]:
        return one_thread() if self._network.is_small and sum(map(_tokens, articles)) <= _CPU_TOKENS else nullcontext()


def _tokens(article: Sequence[Sentence]) -> int:
    return sum(len(sentence.tokens) for sentence in article)


def batches(articles: Sequence[Sequence[Sentence]], most_tokens: int) -> Iterator[list[int]]:
    """Yield batches of indices of similar-length articles, to save padding. An oversized article goes alone."""
    batch: list[int] = []
    tokens = 0
    for index in sorted(range(len(articles)), key=lambda index: len(articles[index])):
        size = _tokens(articles[index])
        if batch and max(tokens + size, (len(batch) + 1) * len(articles[index])) > most_tokens:
            yield batch
            batch, tokens = [], 0
        batch.append(index)
        tokens += size
    if batch:
        yield batch


def one_thread() -> AbstractContextManager[object]:
    """Limit the calling thread to one OpenMP thread. torch.set_num_threads would affect the whole process.

    More threads gain nothing on a small input, and on a busy machine each step would wait for the slowest.
    """
    torch.get_num_threads()  # a thread's first call sets torch's own count, which would undo the limit
    return _openmp().limit(limits=1)


@cache
def _openmp() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="openmp")
