"""Models that need no training."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from summarizers.errors import InputError
from summarizers.evaluation.oracle import LONGEST_REFERENCE, Oracle
from summarizers.models.base import Selection, Summarizer
from summarizers.models.length import Length, Picker, highest
from summarizers.text.document import Sentence, summary_tokens
from summarizers.text.tokens import stems


class Lead(Summarizer):
    """The first sentences."""

    name = "lead"

    def _select(self, sentences: Sequence[Sentence], length: Length, **options: Any) -> Selection:
        scores = 1 / np.arange(1, len(sentences) + 1)
        if not (limit := length.words):
            return Selection(scores, highest(scores, sentences, length))
        steps = highest(scores, sentences, replace(length, sentences=limit, words=None))
        totals = accumulate(sentences[step.index].length for step in steps)
        # Stop at the first sentence that doesn't fit, so that the lead stays contiguous.
        return Selection(scores, steps[: max(1, sum(total <= limit for total in totals))])


class LexRank(Summarizer):
    """Continuous LexRank (Erkan and Radev 2004): PageRank over the tf-idf cosines between sentences."""

    name = "lexrank"

    def _select(self, sentences: Sequence[Sentence], length: Length, **options: Any) -> Selection:
        rank = lexrank([stems(sentence.tokens) for sentence in sentences])
        scores = rank / rank.max()
        return Selection(scores, highest(scores, sentences, length))


def lexrank(sentences: Sequence[Sequence[str]], damping: float = 0.85) -> NDArray[np.float64]:
    """Return PageRank's stationary distribution over the sentences. Each sentence counts as a document for idf."""
    numbers: dict[str, int] = {}
    uses = np.array([numbers.setdefault(word, len(numbers)) for line in sentences for word in line])
    owners = np.arange(len(sentences)).repeat([len(line) for line in sentences])
    cells, counts = np.unique(owners * len(numbers) + uses, return_counts=True)
    rows, columns = np.divmod(cells, len(numbers))  # of a sparse matrix, with a row for each sentence
    weights = counts * np.log((1 + len(sentences)) / np.bincount(columns))[columns]
    unit = weights / np.sqrt(np.bincount(rows, weights**2))[rows]

    def times_cosines(vector: NDArray[np.float64]) -> NDArray[np.float64]:
        """Multiply by the cosine matrix without forming it, so that long texts take linear time."""
        return np.asarray(np.bincount(rows, unit * np.bincount(columns, unit * vector[rows])[columns]), np.float64)

    degree = times_cosines(np.ones(len(sentences)))
    rank = np.full(len(sentences), 1 / len(sentences))
    for _ in range(100):
        rank, previous = (1 - damping) / len(sentences) + damping * times_cosines(rank / degree), rank
        if np.abs(rank - previous).sum() < 1e-8:
            break
    return rank


class GreedyOracle(Summarizer):
    """Picks the sentences that best match a reference. It is a ceiling for the other models, not a summarizer."""

    name = "oracle"
    options = ("reference",)
    chooses_length = True

    def _select(self, sentences: Sequence[Sentence], length: Length, **options: Any) -> Selection:
        text = options.get("reference") or ""
        if len(text) > LONGEST_REFERENCE:
            raise InputError(f"The reference is past the oracle's limit of {LONGEST_REFERENCE:,} characters.")
        if not (reference := summary_tokens(text)):
            raise InputError("The oracle needs a reference summary.")
        oracle = Oracle([sentence.tokens for sentence in sentences], reference)
        picker = Picker(sentences, replace(length, sentences=len(oracle.picks())) if length.is_free else length)
        while picker.wants_more:
            picker.take(oracle.scores_with(picker.picks))
        return Selection(oracle.scores_with([]), picker.steps)
