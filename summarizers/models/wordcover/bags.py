"""Sparse item counts per candidate sentence. At this size, scipy.sparse would spend its time checking arguments."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from summarizers.models.wordcover.features import Ints


class Bags:
    """Each entry holds the count of one item in one candidate. No candidate may be empty."""

    def __init__(self, owners: Ints, items: Ints) -> None:
        """`items` lists every occurrence of an item, and `owners` the candidate that it occurs in."""
        present = np.bincount(items) > 0
        self.items = present.nonzero()[0]  # one for each column
        keys, self.counts = np.unique(owners * len(self.items) + (present.cumsum() - 1)[items], return_counts=True)
        owners, self.columns = np.divmod(keys, len(self.items))
        self._sizes = np.bincount(owners)
        self._starts = self._sizes.cumsum() - self._sizes

    def rows(self, candidates: Ints) -> Ints:
        """Return the dense (candidate, column) counts of these candidates."""
        sizes = self._sizes[candidates]
        entries = (self._starts[candidates] - sizes.cumsum() + sizes).repeat(sizes) + np.arange(sizes.sum())
        dense = np.zeros((len(candidates), len(self.items)), np.intp)
        dense[np.arange(len(candidates)).repeat(sizes), self.columns[entries]] = self.counts[entries]
        return dense

    def sum(self, values: NDArray[Any]) -> NDArray[Any]:
        """Sum each candidate's entries, from (..., entry) to (..., candidate)."""
        return np.add.reduceat(values, self._starts, axis=-1)
