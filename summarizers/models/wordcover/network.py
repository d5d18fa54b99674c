"""The network that gives each stem and bigram of an article its chance of being in a person's summary."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from summarizers.models.base import Selection
from summarizers.models.layers import NEVER, BiLSTM
from summarizers.models.length import Length
from summarizers.models.network import Network
from summarizers.models.wordcover import features
from summarizers.models.wordcover.features import Floats, Reading
from summarizers.models.wordcover.forecasting import DESCRIPTION, Forecaster
from summarizers.models.wordcover.indices import Arrays
from summarizers.models.wordcover.main_point import FEATURES
from summarizers.models.wordcover.selection import OPTIONS, Forecast, select
from summarizers.models.wordcover.words import Words
from summarizers.text.document import Sentence
from summarizers.text.tokens import Tokens
from summarizers.text.vocabulary import UNKNOWN, Vocabulary

REPEATS = 5  # a stem's head gives P(the reference has it at least j times) for j up to this
_TYPICAL_LOG_LENGTH = 3.9  # about 50 words
_INITIAL_BIAS = -2.5  # a negative logit, since most labels are 0


@dataclass(frozen=True)
class WordCoverConfig:
    embedding_size: int = 64
    size: int = 96
    layers: int = 2
    dropout: float = 0.1
    word_dropout: float = 0.05
    main_point_size: int = 0  # the width of the main-point head; 0 for a network without one


class Logits(NamedTuple):
    stems: Tensor  # (stem, REPEATS)
    bigrams: Tensor
    sentences: Tensor  # of being in the oracle
    log_length: Tensor  # (article,): of the reference, in words


class Layer(nn.Module):
    """Updates each word from its neighbours, from the other uses of its stem, and from its sentence in context."""

    def __init__(self, size: int, dropout: float) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(size)
        self.convolve = nn.Linear(3 * size, size)
        self.from_stem = nn.Sequential(nn.LayerNorm(size), nn.Linear(size, size), nn.ReLU(inplace=True))
        self.sentence_norm = nn.LayerNorm(2 * size)
        self.lstm = BiLSTM(2 * size, size)
        self.from_sentence = nn.Linear(size, size)
        self.dropout = nn.Dropout(dropout)

    def forward(self, hidden: Tensor, words: Words) -> tuple[Tensor, Tensor]:
        """Return (word, size) and (sentence, size). Sums are in place, since allocation is much of the cost."""
        edge = hidden.new_zeros(1, hidden.shape[1])  # padding for the neighbours beyond a sentence's ends
        normed = torch.cat([self.norm(hidden), edge])
        hidden = hidden + self.convolve(normed.index_select(0, words.beside).view(hidden.shape[0], -1)).relu_()
        hidden = words.stems.spread(self.from_stem(words.stems.mean(hidden))).add_(hidden)
        pooled = self.dropout(self.sentence_norm(words.sentences.pool(hidden)))
        padded = self.lstm(nn.functional.embedding(words.grid, pooled), words.mask)
        sentences = self.dropout(padded.flatten(0, 1).index_select(0, words.cells))
        return words.sentences.spread(self.from_sentence(sentences)).add_(hidden), sentences


class WordCover(Network):
    kind = "wordcover"
    chooses_length = weighs_query = True
    config_type = WordCoverConfig
    config: WordCoverConfig
    options = OPTIONS
    rarity: Tensor

    def __init__(self, config: WordCoverConfig, vocabulary: Vocabulary) -> None:
        super().__init__(config, vocabulary)
        size = config.size
        self.register_buffer("rarity", torch.ones(len(vocabulary)))
        self.from_embedding = nn.Linear(config.embedding_size, size, bias=False)
        self.from_features = nn.Linear(features.FEATURES, size)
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
            self.stem_head.bias.copy_(_INITIAL_BIAS - 1.5 * torch.arange(REPEATS))
            self.bigram_head.bias.fill_(_INITIAL_BIAS - 1)
            self.sentence_head.bias.fill_(_INITIAL_BIAS)
        self.main_point_head = None
        if config.main_point_size:
            self.main_point_head = MainPointHead(config.embedding_size, config.main_point_size, config.dropout)

    def read(self, article: Tokens) -> Reading:
        return features.read(article, self.vocabulary, self.rarity.cpu().numpy())

    def vectors(self, words: Words) -> Tensor:
        rows = words.rows
        if self.training:
            rows = rows.masked_fill(torch.rand(len(rows), device=rows.device) < self.config.word_dropout, UNKNOWN)
        return self.embedding(rows)

    def forward(self, words: Words) -> Logits:
        hidden = self.from_embedding(self.vectors(words)).add_(self.from_features(words.features)).float()
        for layer in self.layers:
            hidden, sentences = layer(hidden, words)
        hidden = self.norm(hidden)
        article = words.articles.mean(sentences.float())

        stems = self.stem_hidden(words.stems.pool(hidden))
        stems = stems.add_(self.from_article(article).index_select(0, words.stem_article)).relu_()
        first, second = self.bigram_halves(hidden).chunk(2, -1)
        pairs = first.addcmul(second.roll(-1, 0), words.goes_on).relu_()
        odds = self.bigram_head(pairs).squeeze(-1).float().clamp(-30, 30).exp()  # odds are summed over a bigram's uses
        return Logits(
            self.stem_head(stems).float(),
            torch.zeros_like(words.real_bigrams).index_add_(0, words.bigram, odds).log(),
            self.sentence_head(sentences).squeeze(-1).float(),
            self.length_head(article).squeeze(-1).float() + _TYPICAL_LOG_LENGTH,
        )

    def outputs(self, inputs: Mapping[str, Tensor]) -> list[Tensor]:
        """Return the fields of Logits, then the main-point head's logits if it has one. ONNX export traces this."""
        words = Words.named(inputs)
        if self.main_point_head is None:
            return list(self(words))
        return [*self(words), self.main_point_head(self.vectors(words), words, inputs[DESCRIPTION])]

    def forecasts(self, articles: Sequence[Sequence[Sentence]]) -> list[Forecast]:
        def run(inputs: Arrays) -> list[Floats]:
            tensors = {name: torch.from_numpy(array).to(self.device) for name, array in inputs.items()}
            return [each.cpu().numpy() for each in self.outputs(tensors)]

        return Forecaster(self.vocabulary, self.rarity.cpu().numpy(), self.main_point_head is not None, run)(articles)

    def forecast(self, article: Sequence[Sentence]) -> Forecast:
        return self.forecasts([article])[0]

    def select(self, sentences: Sequence[Sentence], length: Length, **options: Any) -> Selection:
        return select(self.forecast(sentences), sentences, length, **options)

    def select_many(self, articles: Sequence[Sequence[Sentence]], lengths: Sequence[Length]) -> list[Selection]:
        return list(map(select, self.forecasts(articles), articles, lengths))


class MainPointHead(nn.Module):
    """Scores each sentence from its pooled words, its `describe` features, its neighbours and the article's mean."""

    def __init__(self, embedding_size: int, size: int, dropout: float) -> None:
        super().__init__()
        self.from_embedding = nn.Linear(embedding_size, size, bias=False)
        self.from_features = nn.Linear(features.FEATURES, size)
        self.convolve = nn.Linear(3 * size, size)
        self.from_words = nn.Linear(2 * size, size, bias=False)
        self.from_description = nn.Linear(FEATURES, size)
        self.in_context = nn.Linear(4 * size, size)
        self.score = nn.Linear(size, 1, bias=False)
        self.prior = nn.Linear(FEATURES, 1, bias=False)
        self.dropout = nn.Dropout(dropout)
        for last in (self.score, self.prior):  # until the head is trained, every sentence is as likely as the next
            nn.init.zeros_(last.weight)

    def forward(self, vectors: Tensor, words: Words, description: Tensor) -> Tensor:
        """Return (article, sentence) logits, from each word's vector and each sentence's row of `describe`."""
        hidden = self.from_embedding(self.dropout(vectors)) + self.from_features(words.features)
        windows = nn.functional.pad(hidden, (0, 0, 0, 1)).index_select(0, words.beside).view(hidden.shape[0], -1)
        pooled = self.dropout(words.sentences.pool(self.convolve(windows).relu().float()))
        sentences = (self.from_words(pooled) + self.from_description(description)).relu().float()  # (sentence, size)
        padded = nn.functional.pad(nn.functional.embedding(words.grid, sentences) * words.mask[..., None], (0, 0, 1, 1))
        article = words.articles.mean(sentences)[:, None].expand(-1, words.mask.shape[1], -1)
        context = torch.cat([padded[:, :-2], padded[:, 1:-1], padded[:, 2:], article], -1)
        logits = self.score(self.in_context(context).relu()) + self.prior(description)[words.grid]
        return logits.squeeze(-1).float().masked_fill(~words.mask, NEVER)
