"""A summary's target length, and greedy selection up to that length."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real

import numpy as np
from numpy.typing import NDArray

from summarizers.errors import InputError
from summarizers.summary import Step
from summarizers.text.document import Sentence
from summarizers.text.tokens import words

DEFAULT_SENTENCES = 3
NEARLY_FULL = 0.75  # past this share of a word limit, a summary isn't padded with whatever short sentence fits
# Scoring and recording every candidate at every step of a very long summary would take quadratic time and memory.
RECORDED_STEPS = 50
_EXTRA_PICKS_SHARE = 1 / 8  # after those steps, each scoring also adds this share of the number of picks so far


class Trigrams:
    """Trigram blocking (Paulus et al. 2018) passes over a sentence that repeats three words in a row of the summary."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        lines = [words(sentence.tokens) for sentence in sentences]
        self._own = [set(zip(line, line[1:], line[2:], strict=False)) for line in lines]
        self._holders: defaultdict[tuple[str, str, str], list[int]] = defaultdict(list)
        for index, trigrams in enumerate(self._own):
            for trigram in trigrams:
                self._holders[trigram].append(index)

    def sharing_with(self, index: int) -> list[int]:
        """Return the other sentences that share a trigram with this one."""
        return list({other for trigram in self._own[index] for other in self._holders[trigram]} - {index})


@dataclass(frozen=True)
class Length:
    sentences: int | None = None
    words: int | None = None
    block_trigrams: bool = False  # no two picks may share three words in a row
    ratio: float | None = None  # a share of the text's words; `of` converts it to words before a model sees it

    def __post_init__(self) -> None:
        lengths = {"in sentences": self.sentences, "in words": self.words, "as a ratio": self.ratio}
        if len(given := [unit for unit, value in lengths.items() if value is not None]) > 1:
            raise InputError(f"Give a length {given[0]} or {given[1]}, not both.")
        if self.ratio is not None and not (isinstance(self.ratio, Real) and 0 < float(self.ratio) <= 1):
            raise InputError(f"The ratio must be above 0 and at most 1, such as 0.1 for a tenth; not {self.ratio!r}.")
        for unit, value in (("sentences", self.sentences), ("words", self.words)):
            if value is not None and (not isinstance(value, Integral) or value < 1):
                raise InputError(f"The number of {unit} must be a whole number of at least 1, not {value!r}.")

    @property
    def is_free(self) -> bool:
        return self.sentences is None and self.words is None

    def of(self, text: str) -> "Length":
        """Return this length with its ratio, if any, converted to a number of the text's words."""
        if self.ratio is None:
            return self
        return replace(self, words=max(1, int(round(self.ratio * len(text.split()), 6))), ratio=None)

    def notices(self, picked: Sequence[Sentence], read: int, skipped: int) -> list[str]:
        """Return a notice that says why the picks miss this length, if they do."""
        if self.sentences and len(picked) < min(self.sentences, read):
            cause = "trigram blocking" if self.block_trigrams else "passing over repeats"
            return [f"Asked for {self.sentences} sentences; {cause} left {len(picked)}."]
        if self.sentences and len(picked) < self.sentences:
            besides = f", besides {skipped} skipped" if skipped else ""
            return [f"Asked for {self.sentences} sentences; the text has {len(picked)}{besides}."]
        if self.words and (used := sum(sentence.length for sentence in picked)) > self.words:
            return [f"The summary has {used} words, not {self.words} or fewer, because sentences are kept whole."]
        return []


class Picker:
    """The picks so far, for a model that takes the best sentence at each step."""

    def __init__(self, sentences: Sequence[Sentence], length: Length) -> None:
        self.steps: list[Step] = []
        self.unpicked = np.ones(len(sentences), dtype=bool)  # false once a sentence is picked or blocked
        self._trigrams = Trigrams(sentences) if length.block_trigrams else None
        self._sizes = np.array([sentence.length for sentence in sentences])
        self._word_limit = length.words
        self._words = 0
        self._most = len(sentences) if length.words else min(length.sentences or DEFAULT_SENTENCES, len(sentences))

    @property
    def picks(self) -> list[int]:
        return [step.index for step in self.steps]

    @property
    def wants_more(self) -> bool:
        return len(self.steps) < self._most and bool(self.unpicked.any())

    def take(
        self, scores: NDArray[np.floating], *, record: bool = True, glimpse: NDArray[np.floating] | None = None
    ) -> list[int]:
        """Take the best remaining sentence that fits, or else end the summary. A score of -inf means unscored.

        Returns the new picks. After RECORDED_STEPS steps, one call can take several of the best sentences.
        """
        first = len(self.steps)
        best = self._best(scores, self.unpicked)
        if self._word_limit and self._words + self._sizes[best] > self._word_limit:
            fitting = self.unpicked & (self._words + self._sizes <= self._word_limit)
            if self.steps and (not fitting.any() or self._words >= NEARLY_FULL * self._word_limit):
                self._most = len(self.steps)
                return []
            best = self._best(scores, fitting) if fitting.any() else best
        if first >= RECORDED_STEPS:
            record, glimpse = False, None
        rivals = np.flatnonzero(self.unpicked & np.isfinite(scores)).tolist() if record else []
        candidates = dict(zip(rivals, scores[rivals].tolist(), strict=True))
        attention = {} if glimpse is None else dict(enumerate(glimpse.tolist()))
        self._add(Step(best, max(float(scores[best]), 0.0), candidates, attention))
        if first >= RECORDED_STEPS:
            self._take_several(scores, min(int(_EXTRA_PICKS_SHARE * first), self._most - len(self.steps)))
        return [step.index for step in self.steps[first:]]

    def _take_several(self, scores: NDArray[np.floating], count: int) -> None:
        left = np.flatnonzero(self.unpicked & np.isfinite(scores))
        for index in left[(-scores[left]).argsort(kind="stable")[:count]].tolist():
            if self._word_limit and self._words + self._sizes[index] > self._word_limit:
                return
            if self.unpicked[index]:  # a pick of this run may have blocked it
                self._add(Step(index, max(float(scores[index]), 0.0)))

    def _add(self, step: Step) -> None:
        self.steps.append(step)
        self.unpicked[step.index] = False
        if self._trigrams:
            self.unpicked[self._trigrams.sharing_with(step.index)] = False
        self._words += self._sizes[step.index]

    @staticmethod
    def _best(scores: NDArray[np.floating], among: NDArray[np.bool_]) -> int:
        indices = np.flatnonzero(among)
        return int(indices[scores[indices].argmax()])


def highest(scores: NDArray[np.floating], sentences: Sequence[Sentence], length: Length) -> list[Step]:
    """Pick the highest-scoring sentences, for a model whose scores don't depend on its earlier picks."""
    picker = Picker(sentences, length)
    while picker.wants_more:
        picker.take(scores, record=False)
    return picker.steps
