"""Narayan et al. (2018), Ranking Sentences for Extractive Summarization with Reinforcement Learning.

A CNN encodes each sentence. An LSTM reads them from last to first, so that the opening is what it remembers best.
A second LSTM starts from that memory, reads them in order and labels each.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from summarizers.models.encoders import SentenceCNN
from summarizers.models.extractor import Articles, batch_articles, encode_sentences
from summarizers.models.labeller import Labeller
from summarizers.models.layers import pad_rows
from summarizers.text.tokens import Tokens
from summarizers.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class RefreshConfig:
    embedding_size: int = 64
    widest: int = 7  # the CNN has filters of every width from 1 to this
    filters: int = 16  # of each width
    size: int = 96
    dropout: float = 0.1


class Refresh(Labeller):
    kind = "refresh"
    config_type = RefreshConfig
    config: RefreshConfig

    def __init__(self, config: RefreshConfig, vocabulary: Vocabulary) -> None:
        super().__init__(config, vocabulary)
        self.cnn = SentenceCNN(config.embedding_size, config.filters, range(1, config.widest + 1))
        self.dropout = nn.Dropout(config.dropout)
        self.encoder = nn.LSTMCell(self.cnn.size, config.size)
        self.extractor = nn.LSTM(self.cnn.size, config.size, batch_first=True)
        self.output = nn.Linear(config.size, 1)

    def batch(self, articles: Sequence[Tokens]) -> Articles:
        return batch_articles(articles, self.vocabulary, self.config.widest)

    def label(self, articles: Articles) -> Tensor:
        sentences = pad_rows(self.dropout(encode_sentences(articles, self.embedding, self.cnn)), articles.mask)
        states, _ = self.extractor(sentences, self._read_in_reverse(sentences, articles.mask))
        return self.output(self.dropout(states)).squeeze(-1)

    def _read_in_reverse(self, sentences: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Return the encoder's last state and cell. Both stay 0 while it reads an article's padding."""
        state = cell = torch.zeros(len(mask), self.config.size, device=mask.device)
        for sentence, real in zip(sentences.unbind(1)[::-1], mask[..., None].unbind(1)[::-1], strict=True):
            state, cell = (each.float() * real for each in self.encoder(sentence, (state, cell)))
        return state[None], cell[None]
