"""Articles as one batch of arrays. Every index is computed here, so the network never forces a GPU sync."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from summarizers.models.wordcover.features import Ints, Reading

Arrays = dict[str, NDArray[Any]]


def lay_out(readings: Sequence[Reading]) -> Arrays:
    """Return the fields of Words by name. The fields of a Groups have dotted names, such as stems.owners."""
    sentence_counts = np.array([reading.sentence[-1] + 1 for reading in readings])
    stem_counts = [len(reading.stems) for reading in readings]
    sentence = _renumbered([reading.sentence for reading in readings], sentence_counts.tolist())
    stem = _renumbered([reading.stem for reading in readings], stem_counts)
    bigram = _renumbered([reading.bigram for reading in readings], [len(each.bigram_keys) for each in readings])
    beside = _windows(sentence)
    mask = np.arange(sentence_counts.max()) < sentence_counts[:, None]
    numbers = np.arange(len(readings))
    return {
        "rows": np.concatenate([reading.rows for reading in readings]),
        "features": np.concatenate([reading.features for reading in readings]),
        "beside": beside.ravel(),
        "goes_on": (beside[:, 2:] < len(sentence)).astype(np.float32),
        "bigram": bigram,
        "real_bigrams": np.concatenate([reading.real_bigrams for reading in readings], dtype=np.float32),
        **_groups("sentences", sentence),
        **_groups("stems", stem),
        **_groups("articles", numbers.repeat(sentence_counts)),
        "stem_article": numbers.repeat(stem_counts),
        "mask": mask,
        "grid": (mask.cumsum().reshape(mask.shape) - 1) * mask,
        "cells": mask.ravel().nonzero()[0],
    }


def _groups(name: str, owners: Ints) -> Arrays:
    sizes = np.bincount(owners)
    return {
        f"{name}.owners": owners,
        f"{name}.members": owners.argsort(kind="stable"),
        f"{name}.starts": sizes.cumsum() - sizes,
        f"{name}.sizes": sizes.astype(np.float32)[:, None],
    }


def _windows(sentence: Ints) -> Ints:
    """Return (word, 3) indices of the previous, same and next word. Past a sentence's edge, it is the word count."""
    count = len(sentence)
    beside = (np.arange(-1, 2)[:, None] + np.arange(count)).T
    ends = (sentence[1:] != sentence[:-1]).nonzero()[0]
    beside[ends, 2] = beside[ends + 1, 0] = beside[0, 0] = count
    return beside


def _renumbered(groups: list[Ints], counts: list[int]) -> Ints:
    offsets = accumulate(counts, initial=0)
    return np.concatenate([group + offset for group, offset in zip(groups, offsets, strict=False)])
