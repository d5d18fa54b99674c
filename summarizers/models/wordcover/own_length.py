"""How long a summary should be when no length is asked for.

The network predicts the length of a reference, but references follow their corpus's habits: one line for a long essay,
sixty words for an encyclopedia's article. A reader wants more of a long text, and less of a short one.
"""

from typing import NamedTuple

import numpy as np

from summarizers.models.length import NEARLY_FULL, Length

# Each pair of lists maps a text's word count to a summary's, with linear interpolation between the points.
_MIN_TARGET = [800, 2000], [40, 80]  # the least target length
_LONG = [2000, 3500, 10_000], [120, 210, 290]  # the word limit for a long text
_SHORT_TEXT_WORDS, _SHORT_TEXT_SENTENCES = 200, 2  # a text of up to 200 words gets at most two sentences
_LARGEST_SHARE = 0.4  # of the text's words


class Budget(NamedTuple):
    length: Length  # in words for a long text, and otherwise free
    aim: float  # the reference length that sets are scored against
    most_words: float = np.inf
    most_sentences: int | None = None
    fill: float = NEARLY_FULL  # the least share of a limit in words that a set must use
    pick_cost: float = 0.0

    @classmethod
    def to_fill(cls, length: Length, words: int, predicted: float, fill: float = NEARLY_FULL) -> "Budget":
        """Aim at the whole of a word limit. Each pick costs one expected hit, or scraps would fill the spare words."""
        return cls(length, max(predicted, words), words, fill=fill, pick_cost=1 / words)


def own_budget(text_words: int, predicted: float, key_sentence_words: int) -> Budget:
    """Choose the default length. It always has room for the key sentence: the likeliest to state the main point."""
    if text_words > _LONG[0][0]:
        words = int(np.interp(text_words, *_LONG))
        return Budget.to_fill(Length(words=words), words, predicted)
    most = max(_LARGEST_SHARE * text_words, key_sentence_words)
    aim = max(predicted, float(np.interp(text_words, *_MIN_TARGET)))
    return Budget(Length(), aim, most, _SHORT_TEXT_SENTENCES if text_words <= _SHORT_TEXT_WORDS else None)
