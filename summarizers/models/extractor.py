"""Zhong et al. (2019), Searching for Effective Neural Extractive Summarization: What Works and What's Next.

A CNN sentence encoder, either document encoder and either decoder.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from summarizers.errors import InputError
from summarizers.models.base import Selection
from summarizers.models.decoders import Pointer, SeqLab
from summarizers.models.encoders import WIDTHS, SentenceCNN, Transformer
from summarizers.models.layers import BiLSTM, length_mask, pad_rows, to_device
from summarizers.models.length import Length
from summarizers.models.network import Network
from summarizers.models.stopping import StoppingPointer
from summarizers.text.document import Sentence
from summarizers.text.tokens import Tokens
from summarizers.text.vocabulary import PAD, Vocabulary

DECODERS: dict[str, type[SeqLab | Pointer]] = {"seqlab": SeqLab, "pointer": Pointer}
_CNN_SENTENCES = 128  # sentences per chunk in CPU inference, so that a long text stays in the processor's cache
_LARGEST_WEIGHT = 1000  # the limit on alpha and beta; the paper's largest value is sqrt(512)


@dataclass(frozen=True)
class ExtractorConfig:
    encoder: str = "lstm"
    decoder: str = "seqlab"
    embedding_size: int = 64
    filters: int = 48  # of each width
    size: int = 128
    layers: int = 1
    dropout: float = 0.1
    most_picks: int = 0  # above 0, the pointer learns to stop, and picks at most this many when given no length
    # Not in the paper. A narrow LSTM can't remember which words it has used, so this gives the stopping pointer each
    # candidate's length and how much of it the summary has already said.
    sees_repeats: bool = False
    # The rest is for the Transformer.
    heads: int = 4
    feed_forward: int = 256
    alpha: float = 1.0
    beta: float = 1.0
    positions: int = 60  # training cuts articles short, so later sentences share the last position it saw
    window: int = 256  # attention is quadratic, so a longer text is encoded in pieces of at most this many sentences


class Articles(NamedTuple):
    windows: Tensor  # the vocabulary rows of each token and the next ones in its sentence
    starts: Tensor  # (sentence,): its first token
    mask: Tensor  # (article, sentence)


def token_windows(lengths: Sequence[int], widest: int = max(WIDTHS)) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return each token's window of indices and each sentence's start. The index past the last token is padding."""
    ends = np.cumsum(lengths)
    places = np.arange(ends[-1])[:, None] + np.arange(widest)
    return np.where(places < ends.repeat(lengths)[:, None], places, ends[-1]), ends - lengths


def batch_articles(articles: Sequence[Tokens], vocabulary: Vocabulary, widest: int = max(WIDTHS)) -> Articles:
    sentences = list(chain.from_iterable(articles))
    rows = np.array([*vocabulary.encode(chain.from_iterable(sentences)), PAD])
    windows, starts = token_windows([len(sentence) for sentence in sentences], widest)
    mask = length_mask([len(article) for article in articles])
    return Articles(torch.from_numpy(rows[windows]), torch.from_numpy(starts), mask)


def encode_sentences(articles: Articles, embedding: nn.Embedding, cnn: SentenceCNN) -> Tensor:
    """Encode each sentence on its own, as (sentence, size)."""
    if cnn.training or len(articles.starts) <= _CNN_SENTENCES or not articles.windows.is_cpu:
        return cnn(embedding(articles.windows), articles.starts)
    starts = articles.starts.split(_CNN_SENTENCES)
    windows = articles.windows.tensor_split([int(some[0]) for some in starts[1:]])
    return torch.cat([cnn(embedding(w), s - s[0]) for w, s in zip(windows, starts, strict=True)])


class Extractor(Network):
    kind = "extractor"
    config_type = ExtractorConfig
    config: ExtractorConfig

    def __init__(self, config: ExtractorConfig, vocabulary: Vocabulary) -> None:
        super().__init__(config, vocabulary)
        self.cnn = SentenceCNN(config.embedding_size, config.filters)
        self.dropout = nn.Dropout(config.dropout)
        self.encoder: nn.Module
        if config.encoder == "transformer":
            self.options = ("alpha", "beta")
            sizes = {key: getattr(config, key) for key in ("layers", "heads", "feed_forward", "dropout", "positions")}
            self.encoder = Transformer(self.cnn.size, config.size, **sizes)
        else:
            self.encoder = BiLSTM(self.cnn.size, config.size, config.layers)
        self.chooses_length = config.most_picks > 0
        self.decoder = (
            StoppingPointer(config.size, config.most_picks, config.sees_repeats)
            if self.chooses_length
            else DECODERS[config.decoder](config.size)
        )

    def batch(self, articles: Sequence[Tokens]) -> Articles:
        return batch_articles(articles, self.vocabulary)

    def sentences(self, articles: Articles) -> Tensor:
        return encode_sentences(articles, self.embedding, self.cnn)

    def forward(self, articles: Articles, **weights: float) -> Tensor:
        """Encode each sentence in its context, as (article, sentence, size)."""
        sentences = pad_rows(self.dropout(self.sentences(articles)), articles.mask)
        settings = {key: getattr(self.config, key) for key in ("alpha", "beta", "window")} if self.options else {}
        return self.dropout(self.encoder(sentences, articles.mask, **settings | weights))

    def label(self, articles: Articles) -> Tensor:
        """SeqLab's (article, sentence) logits."""
        return self.decoder(self(articles))

    def select(self, sentences: Sequence[Sentence], length: Length, **options: Any) -> Selection:
        for name, value in options.items():
            if not isinstance(value, Real) or not math.fabs(value) <= _LARGEST_WEIGHT:
                raise InputError(f"{name} must be a number within {_LARGEST_WEIGHT} of zero, not {value!r}.")
        selection = self.decoder.select(self._encode([sentences], **options), sentences, length)
        if self._needs_windows(sentences):
            notice = f"Long text: the Transformer read it in windows of up to {self.config.window} sentences."
            return replace(selection, notices=[notice])
        return selection

    def select_many(self, articles: Sequence[Sequence[Sentence]], lengths: Sequence[Length]) -> list[Selection]:
        if any(map(self._needs_windows, articles)):  # window boundaries would depend on the batch's longest article
            return super().select_many(articles, lengths)
        encoded = self._encode(articles)
        return [
            self.decoder.select(encoded[row, None, : len(article)], article, length)
            for row, (article, length) in enumerate(zip(articles, lengths, strict=True))
        ]

    def _encode(self, articles: Sequence[Sequence[Sentence]], **weights: float) -> Tensor:
        batch = self.batch([[sentence.tokens for sentence in article] for article in articles])
        return self(to_device(batch, self.device), **weights)

    def _needs_windows(self, sentences: Sequence[Sentence]) -> bool:
        return isinstance(self.encoder, Transformer) and len(sentences) > self.config.window
