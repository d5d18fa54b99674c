"""The ROUGE that a summary would have with any one of its sentences swapped for any other, for a whole batch."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from summarizers.evaluation.oracle import Oracle
from summarizers.models.layers import NEVER


class Overlaps(NamedTuple):
    """Each sentence's overlap with its reference's unigrams and bigrams, padded with zeros."""

    counts: Tensor  # (article, sentence, order, gram)
    wanted: Tensor  # (article, order, gram)
    lengths: Tensor  # (article, sentence, order)

    @classmethod
    def of(cls, oracles: Sequence[Oracle]) -> "Overlaps":
        sentences, grams = np.max([order.counts.shape for oracle in oracles for order in oracle.overlaps], 0)
        counts = np.zeros((len(oracles), sentences, 2, grams), np.float32)
        wanted, lengths = np.zeros_like(counts[:, 0]), np.zeros_like(counts[..., 0])
        for row, oracle in enumerate(oracles):
            for order, overlap in enumerate(oracle.overlaps):
                height, width = overlap.counts.shape
                counts[row, :height, order, :width] = overlap.counts
                wanted[row, order, :width], lengths[row, :height, order] = overlap.wanted, overlap.lengths
        return cls(*map(torch.from_numpy, (counts, wanted, lengths)))

    def rouge1_so_far(self, articles: Tensor, picks: Tensor) -> Tensor:
        """Return the (row, pick) ROUGE-1 F1 after each pick. `articles` has the article index of each row."""
        counts, lengths = (values[articles[:, None], picks, 0].cumsum(1) for values in (self.counts, self.lengths))
        wanted = self.wanted[articles, None, 0]
        return 2 * counts.minimum(wanted).sum(-1) / (lengths + wanted.sum(-1)).clamp(min=1)

    def swap_gains(self, picks: Tensor) -> Tensor:
        """(article, pick, sentence): the change in the oracle's score if the sentence replaces the pick.

        It is 0 for a sentence that is already picked.
        """

        def swapped(values: Tensor) -> Tensor:
            own = values[torch.arange(len(picks), device=picks.device)[:, None], picks]
            return (own.sum(1, keepdim=True) - own)[:, :, None] + values[:, None]

        wanted = self.wanted[:, None, None]
        hits = swapped(self.counts).minimum(wanted).sum(-1)
        scores = (2 * hits / (swapped(self.lengths) + wanted.sum(-1)).clamp(min=1)).mean(-1)
        gains = scores - scores.take_along_dim(picks[..., None], 2)
        return gains.scatter(2, picks[:, None].expand(-1, picks.shape[1], -1), 0.0)


def expected_gain(logits: Tensor, gains: Tensor) -> Tensor:
    """The mean gain for an article if each pick were drawn anew from its (article, pick, sentence) logits."""
    return (logits.softmax(-1) * gains).sum() / len(gains)


def ranking_loss(logits: Tensor, gains: Tensor, temperature: float) -> Tensor:
    """Cross-entropy of those logits against a softmax of the gains, which teaches the order of all candidates."""
    target = (gains / temperature).masked_fill(logits <= NEVER, NEVER).softmax(-1)
    return -(target * logits.log_softmax(-1) * (logits > NEVER)).sum() / len(gains)
