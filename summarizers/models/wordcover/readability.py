"""What ROUGE doesn't see: costs, in points of expected ROUGE, for sets that read badly.

They are costs and not bans, so any length can still be met.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from summarizers.text.document import Sentence
from summarizers.text.layout import is_finished
from summarizers.text.tokens import words

FRAGMENT, CAPTION, HALF_QUOTE, STRANDED, BAD_OPENING, NEAR_DUPLICATE = 0.02, 0.01, 0.012, 0.003, 0.03, 0.02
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
    r"[(,] ?(?:pictured|seen here)\b|\( ?(?:left|right|above|below|centre|center|inset) ?[),]|^pictured\b", re.I
)


@dataclass(frozen=True)
class Costs:
    """Over candidate sentences in document order."""

    alone: NDArray[np.float64]
    opening: NDArray[np.float64]  # for being the summary's first
    together: sparse.csr_array  # symmetric

    @classmethod
    def none(cls, candidates: int) -> "Costs":
        return cls(np.zeros(candidates), np.zeros(candidates), sparse.csr_array((candidates, candidates)))

    @classmethod
    def of(cls, sentences: Sequence[Sentence], candidates: Sequence[int], content: sparse.csr_array) -> "Costs":
        """`content` is (candidate, stem): 1 where the sentence has that uncommon stem."""
        chosen = [sentences[index] for index in candidates]
        leans = np.array([index > 0 and _leans_back(sentences[index]) for index in candidates])
        shared, sizes = (content @ content.T).tocoo(), content.sum(1)
        alike = (shared.row < shared.col) & (
            shared.data >= _SHARED * np.minimum(sizes[shared.row], sizes[shared.col]).clip(min=4)
        )
        supported = np.flatnonzero(leans[1:] & (np.diff(candidates) == 1))  # by the sentence before, if that is picked
        rows, columns = np.append(shared.row[alike], supported), np.append(shared.col[alike], supported + 1)
        values = np.repeat([NEAR_DUPLICATE, -STRANDED], [alike.sum(), len(supported)])
        together = sparse.csr_array((values, (rows, columns)), shape=shared.shape)
        return cls(
            np.array([_flaws(one) for one in chosen]) + STRANDED * leans, BAD_OPENING * leans, together + together.T
        )

    def with_each(self, member: NDArray[np.bool_]) -> NDArray[np.float64]:
        """(set, candidate): the cost of each set once it has taken each candidate."""
        against = (self.together @ member.T).T
        so_far = (member * (self.alone + against / 2)).sum(1, keepdims=True)
        first = np.where(member.any(1), member.argmax(1), len(self.alone))
        return so_far + self.alone + against + self.opening[np.minimum(first[:, None], np.arange(len(self.alone)))]


def _leans_back(sentence: Sentence) -> bool:
    """Whether it opens on a pronoun or a connective that needs the sentence before."""
    return bool(_LEANS_BACK.match(" ".join(words(sentence.tokens[:8]))))


def _flaws(sentence: Sentence) -> float:
    text = sentence.text
    fragment = len(words(sentence.tokens)) < _SHORTEST or not is_finished(text) or text.endswith(":")
    half_quote = sum(map(text.count, '"“”')) % 2
    return FRAGMENT * fragment + CAPTION * bool(_CAPTION.search(text)) + HALF_QUOTE * half_quote
