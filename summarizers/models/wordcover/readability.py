"""What ROUGE doesn't see: costs, in points of expected ROUGE, for sets that read badly.

They are costs and not bans, so any length can still be met.
"""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from summarizers.models.wordcover.bags import Bags
from summarizers.models.wordcover.features import Ints
from summarizers.text.document import Sentence
from summarizers.text.layout import is_finished
from summarizers.text.tokens import words

FRAGMENT, CAPTION, HALF_QUOTE, STRANDED, BAD_OPENING, NEAR_DUPLICATE = 0.02, 0.01, 0.012, 0.003, 0.03, 0.02
COMMON = 0
_SHORTEST = 6  # words
_SHARED = 0.7  # of the shorter sentence's uncommon stems, for two to be near-duplicates

_LEANS_BACK = re.compile(
    r"""(?:he|she|they|his|her|their|its|but|and|or|so|yet|also|however|then|instead|still|meanwhile|moreover
    |furthermore|therefore|thus|nevertheless|besides|such|those|these|that|another|in\ addition|as\ a\ result
    |it(?!\ (?:is|was|s|has\ been)\ (?:\w+\ ){1,2}(?:that|to)\b)
    |this(?!\ (?:paper|study|work|article|report|week|month|year)\b))\b""",
    re.VERBOSE,
)
_CAPTION = re.compile(
    r"[(,] ?(?i:(?:pictured|seen here)\b|(?<!,)(?<!, )(?:left|right|above|below|centre|center|inset) ?[),])"
)
_OPENS_CAPTION = re.compile(r"pictured\b", re.IGNORECASE)


class Costs:
    """Over candidate sentences in document order. These are all zero."""

    def __init__(self, candidates: int) -> None:
        self._alone = np.zeros(candidates)
        self._opening = np.zeros(candidates)  # for being the summary's first

    def together(self, picks: Ints) -> NDArray[np.float64]:
        """(pick, candidate): the cost of having both."""
        return np.zeros((len(picks), len(self._alone)))

    def with_each(self, member: NDArray[np.bool_], against: NDArray[np.float64]) -> NDArray[np.float64]:
        """(set, candidate): the cost of each set once it has taken each candidate.

        `against` is the sum of `together` over each set's members.
        """
        so_far = (member * (self._alone + against / 2)).sum(1, keepdims=True)
        first = np.where(member.any(1), member.argmax(1), len(self._alone))
        return so_far + self._alone + against + self._opening[np.minimum(first[:, None], np.arange(len(self._alone)))]


class ReadingCosts(Costs):
    def __init__(self, sentences: Sequence[Sentence], candidates: Sequence[int], content: Bags) -> None:
        """`content` has each candidate's uncommon stems, and the item COMMON for the rest."""
        leans = np.array([index > 0 and _leans_back(sentences[index]) for index in candidates])
        self._alone = np.array([_flaws(sentences[index]) for index in candidates]) + STRANDED * leans
        self._opening = BAD_OPENING * leans
        self._content, self._uncommon = content, (content.items != COMMON).astype(np.intp)
        self._sizes = content.sum(self._uncommon[content.columns])
        self._indices = np.array(candidates)
        self._support = np.where(leans, self._indices - 1, -1)  # the sentence that each needs before it

    def together(self, picks: Ints) -> NDArray[np.float64]:
        has = np.minimum(self._content.rows(picks), self._uncommon)
        shared = self._content.sum(has.take(self._content.columns, 1))
        alike = shared >= _SHARED * np.maximum(np.minimum(self._sizes[picks, None], self._sizes), 4)
        alike[np.arange(len(picks)), picks] = False
        supported = (self._support == self._indices[picks, None]) | (self._support[picks, None] == self._indices)
        return np.asarray(NEAR_DUPLICATE * alike - STRANDED * supported)


def _leans_back(sentence: Sentence) -> bool:
    """Whether it opens on a pronoun or a connective that needs the sentence before."""
    return bool(_LEANS_BACK.match(" ".join(words(sentence.tokens[:8]))))


def _flaws(sentence: Sentence) -> float:
    text = sentence.text
    fragment = len(words(sentence.tokens)) < _SHORTEST or not is_finished(text) or text.endswith(":")
    caption = bool(_CAPTION.search(text) or _OPENS_CAPTION.match(text))
    half_quote = sum(map(text.count, '"“”')) % 2
    return FRAGMENT * fragment + CAPTION * caption + HALF_QUOTE * half_quote
