"""wordcover's objective: learn from every word and bigram whether the reference uses it."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from summarizers.models.wordcover.features import Reading
from summarizers.models.wordcover.network import REPEATS, WordCover
from summarizers.models.wordcover.words import Words
from summarizers.text.tokens import stems
from training.data.dataset import TrainingData
from training.data.examples import Example
from training.objectives.base import Objective
from training.settings import WordCoverSettings

# The weights of the bigram, oracle-sentence and log-length losses. The stem loss has weight 1.
_BIGRAM_WEIGHT, _SENTENCE_WEIGHT, _LENGTH_WEIGHT = 0.5, 2.0, 10.0
# The losses are sums over words, so one court judgment would outweigh ten news stories. Past this many words, an
# article's weight falls with the square root of its length.
_FULL_WEIGHT_WORDS = 1000


class Targets(NamedTuple):
    stems: Tensor  # how often the reference has each stem
    bigrams: Tensor
    sentences: Tensor
    log_length: Tensor
    stem_weights: Tensor
    bigram_weights: Tensor  # 0 for a bigram that starts at a sentence's last word


class WordChances(Objective):
    network: WordCover
    settings_type = WordCoverSettings

    def prepare(self, data: TrainingData) -> None:
        vocabulary = self.network.vocabulary
        articles = np.ones(len(vocabulary))
        for example in data:
            articles[vocabulary.encode(set(chain.from_iterable(example.sentences)))] += 1
        rarity = 1 - np.log(articles) / np.log(len(data) + 1)
        rarity[vocabulary.encode(["<unk>"])] = 1
        self.network.rarity.copy_(torch.from_numpy(rarity))

    def collate(self, examples: Sequence[Example], random: np.random.Generator) -> tuple[Words, Targets]:
        readings = [self.network.read(example.sentences[: self.settings.max_sentences]) for example in examples]
        columns = zip(*map(_targets, readings, examples), strict=True)
        return Words.of(readings), Targets._make(torch.from_numpy(np.concatenate(c)).float() for c in columns)

    def forward(self, words: Words, targets: Targets) -> Tensor:
        logits = self.network(words)
        entropy = nn.functional.binary_cross_entropy_with_logits
        at_least = targets.stems[:, None] > torch.arange(REPEATS, device=targets.stems.device)
        loss = (
            entropy(logits.stems, at_least.float(), targets.stem_weights[:, None], reduction="sum")
            + _BIGRAM_WEIGHT * entropy(logits.bigrams, targets.bigrams, targets.bigram_weights, reduction="sum")
            + _SENTENCE_WEIGHT * entropy(logits.sentences, targets.sentences, reduction="sum")
            + _LENGTH_WEIGHT * (logits.log_length - targets.log_length).square().sum()
        )
        return loss / len(targets.log_length)


def _targets(reading: Reading, example: Example) -> tuple[np.ndarray, ...]:
    reference = stems(chain.from_iterable(example.reference))
    numbers = np.array([reading.stems.get(stem, -1) for stem in reference], np.intp)
    known, count = numbers >= 0, reading.sentence[-1] + 1
    pairs = known[:-1] & known[1:]
    weight = min(1.0, (_FULL_WEIGHT_WORDS / len(reading.stem)) ** 0.5)
    return (
        np.bincount(numbers[known], minlength=len(reading.stems)),
        reading.bigrams_among(numbers[:-1][pairs], numbers[1:][pairs]),
        np.bincount(np.array(example.oracle, np.intp), minlength=count)[:count],
        np.log([len(reference)]),
        np.full(len(reading.stems), weight),
        weight * reading.real_bigrams,
    )
