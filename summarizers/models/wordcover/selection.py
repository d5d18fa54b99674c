"""From the network's forecast to a summary of the length asked for."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from summarizers.models.base import Selection
from summarizers.models.length import NEARLY_FULL, Length
from summarizers.models.trigrams import Trigrams
from summarizers.models.wordcover.bags import Bags
from summarizers.models.wordcover.features import Floats, Ints, Reading
from summarizers.models.wordcover.readability import COMMON, Costs
from summarizers.models.wordcover.search import Coverage, Found, beam_search
from summarizers.summary import COMMONPLACE, SentenceSet, Step, Word
from summarizers.text.document import Sentence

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
    is_candidate = np.zeros(len(sentences), dtype=bool)
    is_candidate[candidates] = True
    inside = is_candidate[forecast.reading.sentence]  # the candidates' words
    owners = np.arange(len(candidates)).repeat(lengths[candidates])
    content = np.where(forecast.rarity > COMMONPLACE, COMMON + 1 + forecast.reading.stem, COMMON)[inside]
    costs = Costs.of(sentences, candidates, Bags(owners, content)) if readable else Costs.none(len(candidates))
    beams = beam_search(
        _coverage(forecast, inside, owners),
        lengths[candidates],
        aim,
        width=max(1, min(_WIDEST_BEAM, _BEAM_BUDGET // expected)),
        costs=costs,
        sizes=sizes[candidates],
        limit=length.words or np.inf,
        clashes=_clashes([sentences[index] for index in candidates]) if length.block_trigrams else None,
    )
    best = sorted(_finalists(beams, length, sizes[candidates]), key=lambda found: -found.trail[-1])[:_SETS_KEPT]
    steps = [Step(int(candidates[pick]), score) for pick, score in zip(best[0].picks, best[0].trail, strict=True)]
    sets = [SentenceSet(tuple(map(candidates.item, sorted(found.picks))), found.score) for found in best]
    stems, stem = list(forecast.reading.stems), forecast.reading.stem
    words = partial(_words, sentences, stems, stem, forecast.stems[stem, 0], forecast.rarity)
    return Selection(forecast.sentences, steps, words=words, sets=sets)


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
    best = -np.inf
    for beam in beams:
        finalists += beam
        if beam[0].score <= best:
            break
        best = beam[0].score
    return finalists


def _clashes(candidates: Sequence[Sentence]) -> NDArray[np.bool_]:
    trigrams, clashes = Trigrams(candidates), np.zeros((len(candidates), len(candidates)), dtype=bool)
    for index, row in enumerate(clashes):
        row[trigrams.sharing_with(index)] = True
    return clashes


def _coverage(forecast: Forecast, inside: NDArray[np.bool_], owners: Ints) -> Coverage:
    """Stems and bigrams in one table. A bigram can hit only once."""
    stems, reading = len(forecast.stems), forecast.reading
    chances = np.zeros((stems + len(forecast.bigrams), forecast.stems.shape[1]))
    chances[:stems], chances[stems:, 0] = (1 - BIGRAM_SHARE) * forecast.stems, BIGRAM_SHARE * forecast.bigrams
    grams = np.concatenate([reading.stem[inside], stems + reading.bigram[inside]])
    return Coverage(Bags(np.concatenate([owners, owners]), grams), chances)


def _words(sentences: Sequence[Sentence], stems: list[str], stem: Ints, chance: Floats, rarity: Floats) -> list[Word]:
    """The arrays have a row for each word."""
    places = ((index, *span) for index, sentence in enumerate(sentences) for span in sentence.word_spans())
    facts = zip(map(stems.__getitem__, stem.tolist()), chance.tolist(), rarity.tolist(), strict=True)
    return [Word(*place, *fact) for place, fact in zip(places, facts, strict=True)]
