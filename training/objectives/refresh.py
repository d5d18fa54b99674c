"""Refresh's objective: REINFORCE on an extract that is drawn from the article's best, and not from the model."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from summarizers.evaluation.oracle import Oracle
from summarizers.models.extractor import Articles
from summarizers.models.refresh import Refresh
from training.data.examples import Example
from training.objectives.base import Objective, padded
from training.settings import RefreshSettings


class BestExtracts(Objective):
    settings_type = RefreshSettings
    settings: RefreshSettings
    network: Refresh

    def draw(self, example: Example, random: np.random.Generator) -> tuple[list[int], float]:
        """Sample one of the best extracts, and return it with its reward."""
        oracle = Oracle(example.sentences[: self.settings.max_sentences], example.reference)
        extracts = best_extracts(oracle, self.settings)
        return extracts[random.integers(len(extracts))]

    def collate(self, examples: Sequence[Example], random: np.random.Generator) -> tuple[Articles, Tensor, Tensor]:
        most, longest = self.settings.max_sentences, self.settings.max_words
        articles = [[tokens[:longest] for tokens in each.sentences[:most]] for each in examples]
        extracts, rewards = zip(*(self.draw(each, random) for each in examples), strict=True)
        return self.network.batch(articles), padded(extracts), torch.tensor(rewards)

    def forward(self, articles: Articles, extracts: Tensor, rewards: Tensor) -> Tensor:
        """The reward times the extract's negative log-likelihood, in which every sentence's label counts."""
        logits = self.network.label(articles).float()
        labels = (extracts[..., None] == torch.arange(logits.shape[1], device=logits.device)).any(1)
        weights = rewards[:, None] * articles.mask
        entropy = nn.functional.binary_cross_entropy_with_logits
        return entropy(logits, labels.float(), weights, reduction="sum") / len(logits)


def best_extracts(oracle: Oracle, settings: RefreshSettings) -> list[tuple[list[int], float]]:
    """Return the best extracts in order, each with its mean ROUGE-1 and ROUGE-2 F1.

    The paper's reward also has ROUGE-L, which is slow.
    """
    pool = (-oracle.scores_with([])).argsort(kind="stable")[: settings.best_sentences]
    members = _subsets(len(pool), settings.longest_extract)  # (extract, sentence of the pool)
    rewards = np.zeros(len(members))
    for overlap in oracle.overlaps:
        hits = np.minimum(members @ overlap.counts[pool], overlap.wanted).sum(1)
        rewards += hits / np.maximum(members @ overlap.lengths[pool] + overlap.wanted.sum(), 1)  # half of the F1
    best = (-rewards).argsort(kind="stable")[: settings.best_extracts]
    return [(pool[members[row] > 0].tolist(), float(rewards[row])) for row in best]


@cache
def _subsets(count: int, largest: int) -> NDArray[np.float64]:
    """A row of zeros and ones for each subset of that many things, from one member up to `largest`."""
    subsets = (subset for size in range(1, min(largest, count) + 1) for subset in combinations(range(count), size))
    return np.array([np.bincount(subset, minlength=count) for subset in subsets], float)
