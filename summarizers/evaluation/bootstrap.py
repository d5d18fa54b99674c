"""Uncertainty from resampling articles."""

import numpy as np
from numpy.typing import NDArray

RESAMPLES, SEED = 1000, 0


def resampled_means(scores: NDArray[np.floating]) -> NDArray[np.floating]:
    """Each column's mean in each resample of the rows, as (resample, column)."""
    random = np.random.default_rng(SEED)
    count = len(scores)
    return np.array(
        [np.bincount(random.integers(count, size=count), minlength=count) @ scores / count for _ in range(RESAMPLES)]
    )


def interval(scores: NDArray[np.floating]) -> NDArray[np.floating]:
    """Return the 95% percentile interval of each column's mean, as (column, 2). For a paired one, pass differences."""
    return np.percentile(resampled_means(scores), [2.5, 97.5], axis=0).T
