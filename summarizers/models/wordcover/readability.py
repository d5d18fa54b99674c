"""What ROUGE doesn't see: costs, in points of expected ROUGE, for sets that read badly.

They are costs and not bans, so any length can still be met.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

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


class Costs(NamedTuple):
    """Over candidate sentences in document order."""

    alone: NDArray[np.float64]
    opening: NDArray[np.float64]  # for being the summary's first
    together: Callable[[Ints], NDArray[np.float64]]  # (pick, candidate): for having both

    @classmethod
    def none(cls, candidates: int) -> "Costs":
        return cls(np.zeros(candidates), np.zeros(candidates), lambda picks: np.zeros((len(picks), candidates)))

    @classmethod
    def of(cls, sentences: Sequence[Sentence], candidates: Ints, content: Bags) -> "Costs":
        """`content` has each candidate's uncommon stems, and the item COMMON for the rest."""
        leans = np.array([index > 0 and _leans_back(sentences[index]) for index in candidates.tolist()])
        support = np.where(leans, candidates - 1, -1)  # the sentence that each needs before it
        uncommon = content.items != COMMON
        sizes = content.sum(uncommon[content.columns])

        def together(picks: Ints) -> NDArray[np.float64]:
            shared = content.sum(np.logical_and(content.rows(picks), uncommon).take(content.columns, 1))
            alike = shared >= _SHARED * np.maximum(np.minimum(sizes[picks, None], sizes), 4)
            supported = (support == candidates[picks, None]) | (support[picks, None] == candidates)
            return np.asarray(NEAR_DUPLICATE * alike - STRANDED * supported)

        flaws = np.array([_flaws(sentences[index]) for index in candidates.tolist()])
        return cls(flaws + STRANDED * leans, BAD_OPENING * leans, together)


def _leans_back(sentence: Sentence) -> bool:
    """Whether it opens on a pronoun or a connective that needs the sentence before."""
    return bool(_LEANS_BACK.match(" ".join(words(sentence.tokens[:8]))))


def _flaws(sentence: Sentence) -> float:
    text = sentence.text
    fragment = len(words(sentence.tokens)) < _SHORTEST or not is_finished(text) or text.endswith(":")
    caption = bool(_CAPTION.search(text) or _OPENS_CAPTION.match(text))
    half_quote = sum(map(text.count, '"“”')) % 2
    return FRAGMENT * fragment + CAPTION * caption + HALF_QUOTE * half_quote
