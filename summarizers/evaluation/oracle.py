"""The greedy oracle (Nallapati et al. 2017): the sentences that best match a known reference."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from summarizers.text.tokens import stems

LONGEST_ORACLE = 5  # sentences, unless the reference has more
LONGEST_REFERENCE = 10_000  # characters; the oracle's and ROUGE-Lsum's cost is this length times the article's


class _Overlap:
    """How often each sentence has each of the reference's n-grams."""

    def __init__(self, sentences: Sequence[Sequence[Hashable]], reference: Sequence[Hashable]) -> None:
        wanted = Counter(reference)
        column = {gram: index for index, gram in enumerate(wanted)}
        self.wanted = np.array(list(wanted.values()))
        self.lengths = np.array([len(sentence) for sentence in sentences])
        cells = [row * len(column) + column[g] for row, grams in enumerate(sentences) for g in grams if g in column]
        shape = (len(sentences), len(column))
        self.counts = np.bincount(np.array(cells, dtype=int), minlength=shape[0] * shape[1]).reshape(shape)

    def f1_with(self, picks: Sequence[int]) -> NDArray[np.float64]:
        hits = np.minimum(self.counts[list(picks)].sum(0) + self.counts, self.wanted).sum(1)
        return np.asarray(2 * hits / np.maximum(self.lengths[list(picks)].sum() + self.lengths + self.wanted.sum(), 1))


class Oracle:
    def __init__(self, sentences: Sequence[Sequence[str]], reference: Sequence[Sequence[str]]) -> None:
        """The article and the reference are each a list of tokenized sentences."""
        self._sentences = [stems(sentence) for sentence in sentences]
        self._reference = [stems(sentence) for sentence in reference]
        whole = [word for sentence in self._reference for word in sentence]
        bigrams = [list(pairwise(sentence)) for sentence in self._sentences]
        self.overlaps = _Overlap(self._sentences, whole), _Overlap(bigrams, list(pairwise(whole)))

    def scores_with(self, picks: Sequence[int]) -> NDArray[np.float64]:
        """For each sentence, the mean of ROUGE-1 and ROUGE-2 F1 once it is added to the picks."""
        return np.mean([overlap.f1_with(picks) for overlap in self.overlaps], 0)

    def picks(self) -> list[int]:
        """Add sentences greedily while the score rises, and return them in the order chosen. There is at least one."""
        picks: list[int] = []
        best = -1.0
        while len(picks) < max(LONGEST_ORACLE, len(self._reference)):
            scores = self.scores_with(picks)
            scores[picks] = -1
            if scores.max() <= best:
                break
            best = scores.max()
            picks.append(int(scores.argmax()))
        return picks

    def precisions(self) -> NDArray[np.float64]:
        """Return each sentence's ROUGE-1 precision against each reference sentence: (sentence, reference sentence)."""
        unigrams = self.overlaps[0]
        wanted = _Overlap(self._reference, [word for sentence in self._reference for word in sentence]).counts
        return np.minimum(unigrams.counts[:, None], wanted).sum(-1) / np.maximum(unigrams.lengths[:, None], 1)

    def matches(self) -> list[int]:
        """For each reference sentence, the article's sentence with the highest ROUGE-1 F1 against it."""
        return [int(_Overlap(self._sentences, target).f1_with([]).argmax()) for target in self._reference]
