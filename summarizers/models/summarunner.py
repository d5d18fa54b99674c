"""Nallapati et al. (2017), SummaRuNNer: A Recurrent Neural Network Based Sequence Model for Extractive Summarization.

BiGRUs read the words and then the sentences. Each sentence in turn is judged by its content, its salience to the
document, its novelty against the summary so far, and its position.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from summarizers.models.labeller import Labeller
from summarizers.models.layers import BiGRU, length_mask, masked_mean, pad_rows
from summarizers.text.tokens import Tokens
from summarizers.text.vocabulary import PAD, Vocabulary

_AT_ONCE = 256  # sentences of about one length, which the word BiGRU reads together to save work on padding


@dataclass(frozen=True)
class SummaRuNNerConfig:
    embedding_size: int = 64
    size: int = 64  # of each BiGRU's output, half of it from each direction
    dropout: float = 0.1
    longest: int = 50  # tokens of a sentence that are read
    positions: int = 60  # training cuts articles short, so later sentences share the last position it saw
    segments: int = 10  # equal parts of the article, for the relative position
    position_size: int = 16


class Articles(NamedTuple):
    rows: Tensor  # (sentence, token), shortest first
    places: Tensor  # the row of each sentence, listed in the original order
    mask: Tensor  # (article, sentence)
    widths: Sequence[int]  # the longest sentence in each chunk of _AT_ONCE rows; a tensor would force a GPU sync


class SummaRuNNer(Labeller):
    kind = "summarunner"
    config_type = SummaRuNNerConfig
    config: SummaRuNNerConfig

    def __init__(self, config: SummaRuNNerConfig, vocabulary: Vocabulary) -> None:
        super().__init__(config, vocabulary)
        size = config.size
        self.dropout = nn.Dropout(config.dropout)
        self.word_gru, self.sentence_gru = BiGRU(config.embedding_size, size), BiGRU(size, size)
        self.to_sentence, self.to_document = nn.Linear(size, size), nn.Linear(size, size)
        self.content = nn.Linear(size, 1)
        self.salience, self.novelty = nn.Linear(size, size, bias=False), nn.Linear(size, size, bias=False)
        self.absolute = nn.Embedding(config.positions, config.position_size)
        self.relative = nn.Embedding(config.segments, config.position_size)
        self.position = nn.Linear(2 * config.position_size, 1, bias=False)
        for layer in (self.novelty, self.position):  # random weights would swamp the other terms at first
            nn.init.zeros_(layer.weight)

    def batch(self, articles: Sequence[Tokens]) -> Articles:
        sentences = [sentence[: self.config.longest] for sentence in chain.from_iterable(articles)]
        lengths = np.array([len(sentence) for sentence in sentences])
        order = lengths.argsort(kind="stable")
        rows = np.full((len(sentences), lengths.max()), PAD)
        real = np.arange(lengths.max()) < lengths[order, None]
        rows[real] = self.vocabulary.encode(token for index in order for token in sentences[index])
        widths = np.maximum.reduceat(lengths[order], np.arange(0, len(order), _AT_ONCE)).tolist()
        mask = length_mask([len(article) for article in articles])
        return Articles(torch.from_numpy(rows), torch.from_numpy(order.argsort()), mask, widths)

    def encode(self, articles: Articles) -> tuple[Tensor, Tensor]:
        """The sentences as (article, sentence, size), and the documents as (article, size)."""
        runs = (rows[:, :width] for rows, width in zip(articles.rows.split(_AT_ONCE), articles.widths, strict=True))
        means = [masked_mean(self.word_gru(self.embedding(rows), rows != PAD), rows != PAD) for rows in runs]
        sentences = pad_rows(self.dropout(torch.cat(means)[articles.places]), articles.mask)
        states = self.dropout(self.sentence_gru(sentences, articles.mask))
        return self.to_sentence(states).tanh(), self.to_document(masked_mean(states, articles.mask)).tanh()

    def label(self, articles: Articles) -> Tensor:
        sentences, document = self.encode(articles)
        salience = (sentences * self.salience(document)[:, None]).sum(-1)
        alone = (self.content(sentences).squeeze(-1) + salience + self._position(articles.mask)).float()
        # The summary so far is the sum of the earlier sentences, each weighed by its probability.
        summary, logits = torch.zeros_like(document), []
        for sentence, key, logit in zip(
            *(x.unbind(1) for x in (sentences, self.novelty(sentences), alone)), strict=True
        ):
            logits.append(logit - (key * summary.tanh()).sum(-1))
            summary = summary + logits[-1].sigmoid()[:, None] * sentence
        return torch.stack(logits, 1)

    def _position(self, mask: Tensor) -> Tensor:
        places = torch.arange(mask.shape[1], device=mask.device).expand_as(mask)
        segments = (places * self.config.segments // mask.sum(1, keepdim=True)).clamp(max=self.config.segments - 1)
        both = self.absolute(places.clamp(max=self.config.positions - 1)), self.relative(segments)
        return self.position(torch.cat(both, -1)).squeeze(-1)
