"""The network that gives each stem and bigram of an article its chance of being in a person's summary."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from summarizers.models.base import Selection
from summarizers.models.layers import BiLSTM, group_max, pad_rows, to_device
from summarizers.models.length import Length
from summarizers.models.network import Network, Tokens
from summarizers.models.wordcover import features
from summarizers.models.wordcover.features import Reading, Words
from summarizers.models.wordcover.selection import Forecast, select
from summarizers.text.document import Sentence
from summarizers.text.vocabulary import UNKNOWN, Vocabulary

REPEATS = 5  # a stem's head gives P(the reference has it at least j times) for j up to this
_TYPICAL_LOG_LENGTH = 3.9  # about 50 words
_RARELY = -2.5  # a logit to start the heads from


@dataclass(frozen=True)
class WordCoverConfig:
    embedding_size: int = 64
    size: int = 96
    layers: int = 2
    dropout: float = 0.1
    word_dropout: float = 0.05


class Logits(NamedTuple):
    stems: Tensor  # (stem, REPEATS)
    bigrams: Tensor
    sentences: Tensor  # of being in the oracle
    log_length: Tensor  # (article,): of the reference, in words


def _mean(rows: Tensor, groups: Tensor, sizes: Tensor) -> Tensor:
    return rows.new_zeros(len(sizes), rows.shape[1]).index_add_(0, groups, rows) / sizes[:, None]


def _max(rows: Tensor, groups: Tensor, sizes: Tensor) -> Tensor:
    return group_max(rows, groups.argsort(stable=True), sizes.cumsum(0) - sizes)


class Layer(nn.Module):
    """Each word hears from its neighbours, from the other uses of its stem, and from its sentence in context."""

    def __init__(self, size: int, dropout: float) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(size)
        self.convolve = nn.Linear(3 * size, size)
        self.from_stem = nn.Sequential(nn.LayerNorm(size), nn.Linear(size, size), nn.ReLU())
        self.sentence_norm = nn.LayerNorm(2 * size)
        self.lstm = BiLSTM(2 * size, size)
        self.from_sentence = nn.Linear(size, size)
        self.dropout = nn.Dropout(dropout)

    def forward(self, hidden: Tensor, words: Words, beside: Tensor) -> tuple[Tensor, Tensor]:
        """Returns (word, size) and (article, sentence, size)."""
        normed = nn.functional.pad(self.norm(hidden), (0, 0, 0, 1))  # the extra row lies past every sentence's edge
        hidden = hidden + self.convolve(normed.index_select(0, beside).view(len(hidden), -1)).relu()
        hidden = hidden + self.from_stem(_mean(hidden, words.stem, words.stem_sizes)).index_select(0, words.stem)
        pooled = torch.cat([pool(hidden, words.sentence, words.sentence_sizes) for pool in (_mean, _max)], -1)
        sentences = self.dropout(self.lstm(pad_rows(self.dropout(self.sentence_norm(pooled)), words.mask), words.mask))
        return hidden + self.from_sentence(sentences[words.mask]).index_select(0, words.sentence), sentences


class WordCover(Network):
    kind = "wordcover"
    chooses_length = True
    config_type = WordCoverConfig
    config: WordCoverConfig
    options = ("readable",)
    rarity: Tensor

    def __init__(self, config: WordCoverConfig, vocabulary: Vocabulary) -> None:
        super().__init__(config, vocabulary)
        size = config.size
        self.register_buffer("rarity", torch.ones(len(vocabulary)))
        self.from_embedding = nn.Linear(config.embedding_size, size, bias=False)
        self.from_features = nn.Linear(features.FEATURES + 2 * features.NEIGHBOURS, size)
        self.layers = nn.ModuleList(Layer(size, config.dropout) for _ in range(config.layers))
        self.norm = nn.LayerNorm(size)
        self.stem_hidden = nn.Linear(2 * size, size)
        self.stem_head = nn.Linear(size, REPEATS)
        self.bigram_halves = nn.Linear(size, size // 2 * 2)
        self.bigram_head = nn.Linear(size // 2, 1)
        self.sentence_head = nn.Linear(size, 1)
        self.from_article = nn.Linear(size, size)
        self.length_head = nn.Linear(size, 1)
        with torch.no_grad():
            self.from_embedding.weight.mul_(0.5)
            self.stem_head.bias.copy_(_RARELY - 1.5 * torch.arange(REPEATS))
            self.bigram_head.bias.fill_(_RARELY - 1)
            self.sentence_head.bias.fill_(_RARELY)

    def read(self, article: Tokens) -> Reading:
        return features.read(article, self.vocabulary, self.rarity.cpu().numpy())

    def forward(self, words: Words) -> Logits:
        rows = words.rows
        if self.training:
            rows = rows.masked_fill(torch.rand(len(rows), device=rows.device) < self.config.word_dropout, UNKNOWN)
        neighbours = nn.functional.one_hot(words.neighbours, features.NEIGHBOURS).flatten(1)
        described = torch.cat([words.features, neighbours], -1)
        hidden = (self.from_embedding(self.embedding(rows)) + self.from_features(described)).float()

        places = torch.arange(len(rows), device=rows.device)[:, None] + torch.arange(-1, 2, device=rows.device)
        in_sentence = nn.functional.pad(words.sentence, (1, 1), value=-1)[places + 1] == words.sentence[:, None]
        beside = places.masked_fill(~in_sentence, len(rows))  # (word, 3)
        for layer in self.layers:
            hidden, sentences = layer(hidden, words, beside.flatten())
        hidden = self.norm(hidden)
        article = (sentences * words.mask[..., None]).sum(1) / words.mask.sum(1, keepdim=True)

        stems = torch.cat([pool(hidden, words.stem, words.stem_sizes) for pool in (_mean, _max)], -1)
        stems = self.stem_hidden(stems) + self.from_article(article).index_select(0, words.stem_article)
        first, second = self.bigram_halves(hidden).chunk(2, -1)
        pairs = (first + nn.functional.pad(second, (0, 0, 0, 1)).index_select(0, beside[:, 2])).relu()
        uses = self.bigram_head(pairs).float().clamp(-30, 30).exp()  # a bigram's odds add up over its uses
        return Logits(
            self.stem_head(stems.relu()).float(),
            (_mean(uses, words.bigram, words.bigram_sizes).squeeze(-1) * words.bigram_sizes).log(),
            self.sentence_head(sentences[words.mask]).squeeze(-1).float(),
            self.length_head(article).squeeze(-1).float() + _TYPICAL_LOG_LENGTH,
        )

    def forecast(self, article: Tokens) -> Forecast:
        reading = self.read(article)
        logits = Logits(*(values.cpu().double() for values in self(to_device(features.batch([reading]), self.device))))
        return Forecast(
            reading,
            self.rarity.cpu().numpy()[reading.rows],
            logits.stems.sigmoid().cummin(1).values.numpy(),
            logits.bigrams.sigmoid().numpy() * reading.real_bigrams,
            logits.sentences.sigmoid().numpy(),
            logits.log_length.exp().item(),
        )

    def select(self, sentences: Sequence[Sentence], length: Length, **options: Any) -> Selection:
        return select(self.forecast([sentence.tokens for sentence in sentences]), sentences, length, **options)
