"""Find the passages relevant to a query. A model then reads only those."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from summarizers.models.length import DEFAULT_SENTENCES, Length
from summarizers.models.wordcover import cues
from summarizers.text.document import Sentence
from summarizers.text.query import Query
from summarizers.text.tokens import stem

Floats = NDArray[np.float64]

_K1, _B = 1.2, 0.75  # BM25's usual constants
# Relevance mixes the BM25 of the sentence itself, of its neighbours, and of a wide stretch around it.
_OWN, _NEAR, _WIDE = 0.3, 0.3, 0.4
_NEAR_RADIUS, _WIDE_SHARE, _WIDEST_RADIUS = 4, 0.06, 60  # in sentences, except the share of the text
_OTHER_SPEAKERS = 0.5  # scales other speakers' relevance when the query names a speaker
# These query words also match cue phrases: "what did the court hold?" should find "I would dismiss the appeal".
_CUE_QUERY_WORDS = {
    cues.DECISION: ("hold", "decide", "decision", "ruling", "verdict", "outcome", "conclude"),
    cues.CONCLUSION: ("conclude", "conclusion"),
}
_CUE_WEIGHT = 3  # a cue phrase counts as this many occurrences of a query term


class Reach(NamedTuple):
    """Limits on the passages kept beyond the best sentences that would fill the summary."""

    least_relevance: float
    summaries: float  # the most words that the passages may have, as a multiple of the summary's


NARROW = Reach(0.7, 2)  # for a model that knows nothing of the query, and so may take any sentence that it is given
BROAD = Reach(0.01, 20)  # for a model that weighs the query itself


class Focus(NamedTuple):
    """The information about a query that is passed to a model with `weighs_query`."""

    relevance: Floats  # of each sentence; the text's best has 1
    stems: frozenset[str]

    def of(self, indices: Sequence[int]) -> "Focus":
        return Focus(self.relevance[list(indices)], self.stems)


def relevance(counts: Floats, sizes: NDArray[np.intp]) -> Floats:
    """Score each sentence from 0 to 1. `counts` is (term, sentence), and every term must occur."""
    wide = int(np.clip(_WIDE_SHARE * len(sizes), _NEAR_RADIUS, _WIDEST_RADIUS))
    scales = [(_OWN, 0), (_NEAR, min(_NEAR_RADIUS, wide // 2)), (_WIDE, wide)]
    mixed = sum(weight * _bm25(counts, sizes, radius) for weight, radius in scales)
    return np.asarray(mixed / np.max(mixed))


def _bm25(counts: Floats, sizes: NDArray[np.intp], radius: int) -> Floats:
    """Score the window around each sentence, counting farther words less. Scores are scaled so that the best is 1."""
    kernel = np.bartlett(2 * radius + 3)[1:-1]

    def windows(values: NDArray[np.number]) -> Floats:
        return np.asarray(np.convolve(values, kernel)[radius : radius + len(sizes)], np.float64)

    lengths = windows(sizes)
    saturation = _K1 * (1 - _B + _B * lengths / lengths.mean())
    scores = np.zeros(len(sizes))
    for found in map(windows, counts):
        holders = np.minimum(found, 1).sum()
        scores += np.log1p((len(sizes) - holders + 0.5) / (holders + 0.5)) * found / (found + saturation)
    return np.asarray(scores / scores.max())


def _cue_matches(sentences: Sequence[Sentence], query: Query) -> list[NDArray[np.bool_]]:
    """Return a mask over the sentences for each kind of cue phrase that the query asks for."""
    kinds = [kind for kind, words in _CUE_QUERY_WORDS.items() if any(stem(word) in query.terms for word in words)]
    return list(cues.phrases([sentence.tokens for sentence in sentences]).T[kinds]) if kinds else []


def passages(
    sentences: Sequence[Sentence], query: Query, counts: Floats, length: Length, reach: Reach
) -> tuple[list[int], Focus]:
    """Return the passages' sentence indices in order, with their relevance. `counts` must not be all zeros."""
    sizes = np.array([sentence.length for sentence in sentences])
    counts = np.vstack([counts, *_cue_matches(sentences, query) * _CUE_WEIGHT])
    scores = relevance(counts[counts.any(1)], sizes)
    if any(named := query.spoken_by_named(sentences)):
        scores *= np.where(named, 1, _OTHER_SPEAKERS)
        scores /= scores.max()
    distances = np.abs(np.arange(len(sizes)) - scores.argmax())
    ranked = np.lexsort((distances, -scores))
    totals = sizes[ranked].cumsum()
    needed = int(totals.searchsorted(length.words, "right")) if length.words else length.sentences or DEFAULT_SENTENCES
    wanted = length.words or totals[:needed][-1]
    within = min(totals.searchsorted(reach.summaries * wanted, "right"), (scores >= reach.least_relevance).sum())
    indices = sorted(ranked[: max(1, needed, within)].tolist())
    return indices, Focus(scores, frozenset(query.terms)).of(indices)
