"""Where picks lie in an article, PosBias (Zhong et al. 2019, equation 2), and probes that reorder the sentences."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from summarizers.evaluation.bootstrap import resampled_means
from summarizers.models.base import Summarizer
from summarizers.summary import Summary
from summarizers.text.document import Document

BINS = 30
EVEN = math.log(BINS)  # the highest PosBias


def pick_places(summary: Summary) -> tuple[list[int], int]:
    """Each pick's place among the sentences that were read, in the order picked; and how many were read."""
    read = [index for index in range(len(summary.scores)) if index not in summary.skipped]
    place = {index: rank for rank, index in enumerate(read)}
    return [place[step.index] for step in summary.steps], len(read)


def shares(places: Sequence[int], sentences: int) -> NDArray[np.floating]:
    """Return the share of the picks in each of BINS equal parts of the article. The shares sum to 1."""
    edges = np.linspace(0, sentences, BINS + 1)
    return np.diff(np.clip(edges - np.array(places)[:, None], 0, 1)).mean(0)


def first_fifth(parts: Sequence[float]) -> float:
    """Sum the shares of the article's first fifth. Unlike PosBias, this is not biased by the number of articles."""
    return sum(parts[: BINS // 5])


def pos_bias(first_shares: NDArray[np.floating]) -> tuple[float, float, float]:
    """Return PosBias and the ends of its 95% interval, given the shares of each first pick as (article, part).

    A resample has fewer distinct articles and so a lower entropy. The interval is moved up by that mean shortfall.
    """
    value = _entropy(first_shares.mean(0))
    resampled = _entropy(resampled_means(first_shares))
    low, high = np.clip(np.percentile(resampled, [2.5, 97.5]) + value - resampled.mean(), 0, EVEN)
    return float(value), float(low), float(high)


def _entropy(parts: NDArray[np.floating]) -> NDArray[np.floating]:
    """Return the entropy over the last axis, in nats."""
    return (parts * np.log(1 / np.where(parts > 0, parts, 1))).sum(-1)


class Probe(NamedTuple):
    """A model's picks and scores, by each sentence's index in the original document."""

    picks: list[int]
    scores: dict[int, float]


def probe(model: Summarizer, document: Document, order: Sequence[int], sentences: int, **options: Any) -> Probe:
    """Run the model on just the sentences in `order`, in that order, without joining and splitting them again."""
    moved = replace(document, sentences=tuple(document.sentences[index] for index in order))
    summary = model.summarize(moved, sentences, skip_boilerplate=False, **options)
    return Probe(sorted(order[index] for index in summary.indices), dict(zip(order, summary.scores, strict=True)))
