"""A batch of articles as tensors, and the ways to pool their rows."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from summarizers.models.layers import group_max
from summarizers.models.wordcover.features import Reading
from summarizers.models.wordcover.indices import lay_out


class Groups(NamedTuple):
    """A partition of rows: of words into sentences, say."""

    owners: Tensor  # (row,): its group
    members: Tensor  # the row indices, sorted by group
    starts: Tensor  # (group,): where it starts in members
    sizes: Tensor  # (group, 1)

    def mean(self, rows: Tensor) -> Tensor:
        return rows.new_zeros(self.sizes.shape[0], rows.shape[1]).index_add_(0, self.owners, rows).div_(self.sizes)

    def max(self, rows: Tensor) -> Tensor:
        if rows.requires_grad:  # Scattering is quicker and can be exported, but its gradient is slow.
            return group_max(rows, self.members, self.starts)
        lowest = rows.new_full((self.sizes.shape[0], rows.shape[1]), -torch.inf)
        return lowest.scatter_reduce_(0, self.owners[:, None].expand_as(rows), rows, "amax")

    def pool(self, rows: Tensor) -> Tensor:
        return torch.cat([self.mean(rows), self.max(rows)], -1)

    def spread(self, groups: Tensor) -> Tensor:
        """Copy each group's vector to its rows, in a new float32 tensor."""
        return groups.float().index_select(0, self.owners)


class Words(NamedTuple):
    """Readings laid end to end, with sentences, stems and bigrams numbered across the batch."""

    rows: Tensor
    features: Tensor
    beside: Tensor  # (3 x word,): the word before, itself and the next
    goes_on: Tensor  # (word, 1): 0 for a sentence's last word, else 1
    bigram: Tensor  # (word,)
    real_bigrams: Tensor  # (bigram,): 0 for one that starts at a sentence's last word, else 1
    sentences: Groups  # of words
    stems: Groups  # of words
    articles: Groups  # of sentences
    stem_article: Tensor
    mask: Tensor  # (article, sentence)
    grid: Tensor  # (article, sentence): the sentence in each cell, and 0 in the padding
    cells: Tensor  # (sentence,): its place in the flattened grid

    @classmethod
    def of(cls, readings: Sequence[Reading]) -> "Words":
        return cls.named({name: torch.from_numpy(array) for name, array in lay_out(readings).items()})

    @classmethod
    def named(cls, tensors: Mapping[str, Tensor]) -> "Words":
        """Build a batch from tensors with the names that lay_out gives."""

        def field(name: str) -> Tensor | Groups:
            return tensors[name] if name in tensors else Groups._make(tensors[f"{name}.{n}"] for n in Groups._fields)

        return cls._make(map(field, cls._fields))
