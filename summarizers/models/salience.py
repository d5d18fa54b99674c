"""How well any summary accounts for an article, for the models that can say (Shi et al. 2019)."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from summarizers.errors import InputError
from summarizers.text.document import Document, Sentence
from summarizers.text.tokens import words

MOST_SENTENCES, MOST_CHARACTERS = 100, 50_000  # limits on a summary; the work is its length times the article's
# Much of P(d | S) is a baseline that the sentence gets from any summary. These model-written summaries measure it.
# There are five, on different subjects, so that the median ignores one that happens to suit the article.
UNRELATED = (
    "A retired teacher has won a regional chess tournament at the age of 81. She learned the game from her grandson. "
    "The final lasted more than four hours.",
    "Astronomers have found a faint ring of dust around a nearby star. The ring may hide two young planets. "
    "A larger telescope will look again next year.",
    "An opera house has cancelled its winter season after the lead tenor lost his voice. Ticket holders will get a "
    "refund. The orchestra plans to tour instead.",
    "A museum has put a collection of medieval tapestries on display. They were found rolled up in an attic. "
    "Cleaning the wool took eleven months.",
    "A zoo is celebrating the birth of twin red pandas. Keepers say that both cubs are feeding well. "
    "Visitors can vote on their names.",
)


@dataclass(frozen=True)
class Salience:
    indices: list[int]  # the article's sentences that were weighed, one for each row below
    summary: list[str]  # the summary's sentences, one for each column
    attention: NDArray[np.floating] = field(repr=False)  # (article, summary); each row sums to 1
    chances: NDArray[np.floating] = field(repr=False)  # P(d | S)
    # How far P(d | S) rises over what unrelated summaries give, from 0 to 1. A sentence of the summary itself has 1.
    covered: NDArray[np.floating] = field(repr=False)
    total: float  # log P(D | S), equation 3
    score: float  # the salience on the 0-1 scale of Summary.steps
    penalty: float  # equation 5

    @property
    def sharpness(self) -> float:
        """The mean of each row's largest weight: from 1 / columns, for uniform attention, to 1."""
        return float(self.attention.max(1).mean())

    @property
    def shares(self) -> NDArray[np.floating]:
        """The share of all attention that each summary sentence receives."""
        return self.attention.mean(0)

    def least_covered(self, count: int) -> list[int]:
        """Return up to `count` rows, least covered first, leaving out sentences that the summary has word for word."""
        ranked = np.lexsort((self.chances, self.covered))  # P(d | S) breaks the ties at 0
        return [row for row in ranked[:count].tolist() if self.covered[row] < 1]


@runtime_checkable
class Channel(Protocol):
    """A network that can score a summary from any source."""

    def weigh(self, article: Sequence[Sentence], summary: Sequence[Sentence]) -> Salience: ...


@cache
def unrelated_summaries() -> list[Sequence[Sentence]]:
    return [Document.from_text(text).sentences for text in UNRELATED]


def summary_sentences(summary: str | Sequence[Sentence]) -> list[Sentence]:
    """Return the summary's sentences that have a word. A string is split in the same way as an article."""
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
