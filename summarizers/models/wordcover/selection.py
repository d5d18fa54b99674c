"""From the network's forecast to a summary of the length asked for."""

import heapq
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from summarizers.models.base import Selection
from summarizers.models.length import NEARLY_FULL, Length
from summarizers.models.trigrams import Trigrams
from summarizers.models.wordcover.features import Ints, Reading
from summarizers.models.wordcover.readability import Costs
from summarizers.models.wordcover.search import Coverage, Found, beam_search
from summarizers.summary import COMMONPLACE, SentenceSet, Step, Word
from summarizers.text.document import Sentence
from summarizers.text.tokens import word_spans

BIGRAM_SHARE = 0.2  # a set's score is this much expected ROUGE-2, and the rest expected ROUGE-1
# Where the network expects a one-line abstract, as it does for text in the BBC's style, the sets that match that length
# are scraps. So a summary of its own length then aims at a short paragraph.
_ONE_LINE, _SHORT_PARAGRAPH = 30, 40  # words
_SPARE_CANDIDATES, _CANDIDATES_A_PICK = 12, 3
_WIDEST_BEAM, _BEAM_BUDGET = 16, 200  # the beam narrows for long summaries: its width x their sentences is bounded
_SETS_KEPT = 5


@dataclass(frozen=True)
class Forecast:
    reading: Reading
    rarity: NDArray[np.floating]  # of each word
    stems: NDArray[np.float64]  # (stem, j): P(the reference has it more than j times)
    bigrams: NDArray[np.float64]
    sentences: NDArray[np.float64]  # P(in the oracle)
    length: float  # of the reference, in words


def select(forecast: Forecast, sentences: Sequence[Sentence], length: Length, readable: bool = True) -> Selection:
    sizes = np.array([sentence.length for sentence in sentences])
    ranked = (-forecast.sentences).argsort(kind="stable")
    if length.words:
        ranked = ranked[sizes[ranked] <= length.words]
        if not len(ranked):
            return select(forecast, sentences, Length(sentences=1), readable)
    aim = _SHORT_PARAGRAPH if length.is_free and forecast.length < _ONE_LINE else forecast.length
    expected = length.sentences or 1 + int(sizes[ranked].cumsum().searchsorted(length.words or aim))
    candidates = np.sort(ranked[: _SPARE_CANDIDATES + _CANDIDATES_A_PICK * expected])

    lengths = np.bincount(forecast.reading.sentence)
    spans = [
        slice(end - count, end) for end, count in zip(lengths.cumsum()[candidates], lengths[candidates], strict=True)
    ]
    costs = Costs.of(sentences, candidates.tolist(), _content(forecast, spans)) if readable else Costs.none(len(spans))
    beams = beam_search(
        _coverage(forecast, spans),
        lengths[candidates],
        aim,
        width=max(1, min(_WIDEST_BEAM, _BEAM_BUDGET // expected)),
        costs=costs,
        sizes=sizes[candidates],
        limit=length.words or np.inf,
        clashes=_clashes([sentences[index] for index in candidates]) if length.block_trigrams else None,
    )
    best = heapq.nlargest(_SETS_KEPT, _finalists(beams, length, sizes[candidates]), key=lambda found: found.score)
    steps = [Step(int(candidates[pick]), score) for pick, score in zip(best[0].picks, best[0].trail, strict=True)]
    sets = [SentenceSet(tuple(candidates[sorted(found.picks)].tolist()), found.score) for found in best]
    return Selection(forecast.sentences, steps, words=_words(forecast, sentences), sets=sets)


def _finalists(beams: Iterator[list[Found]], length: Length, sizes: Ints) -> list[Found]:
    """The sets that have the length asked for."""
    if length.sentences:
        return deque(islice(beams, min(length.sentences, len(sizes))), maxlen=1)[0]
    finalists: list[Found] = []
    if length.words:
        enough = sizes.sum() if sizes.sum() <= length.words else NEARLY_FULL * length.words
        for beam in beams:
            finalists += [found for found in beam if sizes[list(found.picks)].sum() >= enough]
        return finalists or beam
    for beam in beams:
        done = any(found.score >= beam[0].score for found in finalists)
        finalists += beam
        if done:
            break
    return finalists


def _clashes(candidates: Sequence[Sentence]) -> NDArray[np.bool_]:
    trigrams, clashes = Trigrams(candidates), np.zeros((len(candidates), len(candidates)), dtype=bool)
    for index, row in enumerate(clashes):
        row[trigrams.sharing_with(index)] = True
    return clashes


def _coverage(forecast: Forecast, spans: Sequence[slice]) -> Coverage:
    """Stems and bigrams in one table. A bigram can hit only once."""
    bigrams = np.pad(forecast.bigrams[:, None], ((0, 0), (0, forecast.stems.shape[1] - 1)))
    chances = np.concatenate([(1 - BIGRAM_SHARE) * forecast.stems, BIGRAM_SHARE * bigrams])
    grams = np.stack([forecast.reading.stem, forecast.reading.bigram + len(forecast.stems)], 1)
    return Coverage([grams[span].ravel() for span in spans], chances)


def _content(forecast: Forecast, spans: Sequence[slice]) -> sparse.csr_array:
    found = [np.unique(forecast.reading.stem[span][forecast.rarity[span] > COMMONPLACE]) for span in spans]
    starts = np.cumsum([0, *map(len, found)])
    return sparse.csr_array((np.ones(starts[-1]), np.concatenate(found), starts), (len(spans), len(forecast.stems)))


def _words(forecast: Forecast, sentences: Sequence[Sentence]) -> list[Word]:
    reading, stems = forecast.reading, list(forecast.reading.stems)
    places = (
        (index, sentence.start + start, sentence.start + end)
        for index, sentence in enumerate(sentences)
        for start, end in word_spans(sentence.text)
    )
    facts = zip(reading.stem.tolist(), forecast.stems[reading.stem, 0].tolist(), forecast.rarity.tolist(), strict=True)
    return [
        Word(*place, stems[stem], chance, rarity) for place, (stem, chance, rarity) in zip(places, facts, strict=True)
    ]
