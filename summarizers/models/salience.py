"""How well any summary accounts for an article, for the models that can say (Shi et al. 2019)."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from summarizers.errors import InputError
from summarizers.text.document import Document, Sentence
from summarizers.text.tokens import words

MOST_SENTENCES, MOST_CHARACTERS = 100, 50_000  # of a summary; the work is its length times the article's


@dataclass(frozen=True)
class Salience:
    indices: list[int]  # the article's sentences that were weighed, one for each row below
    summary: list[str]  # its sentences, one for each column
    attention: NDArray[np.floating] = field(repr=False)  # (article, summary); each row sums to 1
    chances: NDArray[np.floating] = field(repr=False)  # P(d | S)
    total: float  # log P(D | S), equation 3
    score: float  # the same on the 0-1 scale of Summary.steps
    penalty: float  # equation 5

    @property
    def sharpness(self) -> float:
        """The mean of each row's largest weight: from 1 / columns, for a blur, to 1."""
        return float(self.attention.max(1).mean())

    @property
    def shares(self) -> NDArray[np.floating]:
        """Of all attention, what each summary sentence receives."""
        return self.attention.mean(0)


@runtime_checkable
class Channel(Protocol):
    """A network that can weigh a summary which it did not make."""

    def weigh(self, article: Sequence[Sentence], summary: Sequence[Sentence]) -> Salience: ...


def summary_sentences(summary: str | Sequence[Sentence]) -> list[Sentence]:
    """Those that have a word. Text is split as an article is."""
    if isinstance(summary, str):
        if len(summary) > MOST_CHARACTERS:
            raise InputError(f"The summary has {len(summary):,} characters; the limit is {MOST_CHARACTERS:,}.")
        summary = Document.from_text(summary).sentences
    sentences = [sentence for sentence in summary if words(sentence.tokens)]
    if not sentences:
        raise InputError("The summary has no words.")
    if len(sentences) > MOST_SENTENCES:
        raise InputError(f"The summary has {len(sentences):,} sentences; the limit is {MOST_SENTENCES}.")
    return sentences
