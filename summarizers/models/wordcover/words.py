"""Articles as one batch of tensors. Every index is worked out here, so the network never waits for a GPU's answer."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from summarizers.models.layers import group_max
from summarizers.models.wordcover.features import Ints, Reading


class Groups(NamedTuple):
    """A partition of rows: of words into sentences, say.

    The quickest mean and maximum have slow gradients, so training takes others.
    """

    owners: Tensor  # (row,): its group
    members: Tensor  # the rows, one group's after another's
    starts: Tensor  # (group,): in members
    sizes: Tensor  # (group, 1)

    @classmethod
    def of(cls, owners: Ints) -> "Groups":
        sizes = np.bincount(owners)
        arrays = owners, owners.argsort(kind="stable"), sizes.cumsum() - sizes, sizes.astype(np.float32)[:, None]
        return cls._make(map(torch.from_numpy, arrays))

    def mean(self, rows: Tensor) -> Tensor:
        if rows.requires_grad:
            return rows.new_zeros(self.sizes.shape[0], rows.shape[1]).index_add_(0, self.owners, rows).div_(self.sizes)
        return torch.embedding_bag(rows, self.members, self.starts)[0].div_(self.sizes)

    def max(self, rows: Tensor) -> Tensor:
        if rows.requires_grad:
            return group_max(rows, self.members, self.starts)
        lowest = rows.new_full((self.sizes.shape[0], rows.shape[1]), -torch.inf)
        return lowest.scatter_reduce_(0, self.owners[:, None].expand_as(rows), rows, "amax")

    def pool(self, rows: Tensor) -> Tensor:
        return torch.cat([self.mean(rows), self.max(rows)], -1)

    def spread(self, groups: Tensor) -> Tensor:
        """Each row's own group's vector, in a new float32 tensor."""
        return groups.float().index_select(0, self.owners)


class Words(NamedTuple):
    """Readings laid end to end, with sentences, stems and bigrams numbered across the batch."""

    rows: Tensor
    features: Tensor
    beside: Tensor  # (3 x word,): see windows
    goes_on: Tensor  # (word, 1): 0 for a sentence's last word, else 1
    bigram: Tensor  # (word,)
    real_bigrams: Tensor  # (bigram,): 0 for those that a sentence's last word opens, else 1
    sentences: Groups  # of words
    stems: Groups  # of words
    articles: Groups  # of sentences
    stem_article: Tensor
    mask: Tensor  # (article, sentence)
    grid: Tensor  # (article, sentence): the sentence in each cell, and 0 in the padding
    cells: Tensor  # (sentence,): its place in the flattened grid

    @classmethod
    def of(cls, readings: Sequence[Reading]) -> "Words":
        sentence_counts = np.array([reading.sentence[-1] + 1 for reading in readings])
        stem_counts = [len(reading.stems) for reading in readings]
        sentence = _renumbered([reading.sentence for reading in readings], sentence_counts.tolist())
        stem = _renumbered([reading.stem for reading in readings], stem_counts)
        bigram = _renumbered([reading.bigram for reading in readings], [len(each.bigram_keys) for each in readings])
        beside = windows(sentence)
        mask = np.arange(sentence_counts.max()) < sentence_counts[:, None]
        tensor, numbers = torch.from_numpy, np.arange(len(readings))
        return cls(
            rows=tensor(np.concatenate([reading.rows for reading in readings])),
            features=tensor(np.concatenate([reading.features for reading in readings])),
            beside=tensor(beside.ravel()),
            goes_on=tensor((beside[:, 2:] < len(sentence)).astype(np.float32)),
            bigram=tensor(bigram),
            real_bigrams=tensor(np.concatenate([reading.real_bigrams for reading in readings], dtype=np.float32)),
            sentences=Groups.of(sentence),
            stems=Groups.of(stem),
            articles=Groups.of(numbers.repeat(sentence_counts)),
            stem_article=tensor(numbers.repeat(stem_counts)),
            mask=tensor(mask),
            grid=tensor((mask.cumsum().reshape(mask.shape) - 1) * mask),
            cells=tensor(mask.ravel().nonzero()[0]),
        )


def windows(sentence: Ints) -> Ints:
    """(word, 3): the word before, itself and the next. Past a sentence's edge is one past the last word."""
    count = len(sentence)
    beside = (np.arange(-1, 2)[:, None] + np.arange(count)).T
    ends = (sentence[1:] != sentence[:-1]).nonzero()[0]
    beside[ends, 2] = beside[ends + 1, 0] = beside[0, 0] = count
    return beside


def _renumbered(groups: list[Ints], counts: list[int]) -> Ints:
    offsets = accumulate(counts, initial=0)
    return np.concatenate([group + offset for group, offset in zip(groups, offsets, strict=False)])
