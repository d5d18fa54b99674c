"""From the network's forecast to a summary of the length asked for."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from summarizers.models.base import Selection
from summarizers.models.length import NEARLY_FULL, Length
from summarizers.models.trigrams import Trigrams
from summarizers.models.wordcover.antecedents import Antecedents
from summarizers.models.wordcover.bags import Bags
from summarizers.models.wordcover.features import Floats, Ints, Reading
from summarizers.models.wordcover.own_length import Budget, own_budget
from summarizers.models.wordcover.readability import COMMON, Costs
from summarizers.models.wordcover.search import Coverage, Found, beam_search
from summarizers.summary import COMMONPLACE, SentenceSet, Step, Word
from summarizers.text.document import Sentence

BIGRAM_SHARE = 0.2  # a set's score is this much expected ROUGE-2, and the rest expected ROUGE-1
# A pick gains MAIN_POINT times its chance of stating the main point, less _PAR. Without _PAR, summaries would grow.
MAIN_POINT, _PAR = 0.15, 0.05
OWN_SUMMARY = 0.02  # the gain for a sentence of the document's own abstract
_SPARE_CANDIDATES, _CANDIDATES_A_PICK, _MAIN_POINTS = 12, 3, 5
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
    main_points: NDArray[np.float64] | None = None  # P(it states the main point), from a network with that head
    own_summary: tuple[int, ...] = ()  # the sentences of an abstract or the like


def select(forecast: Forecast, sentences: Sequence[Sentence], length: Length, readable: bool = True) -> Selection:
    sizes = np.array([sentence.length for sentence in sentences])
    budget = Budget(length, forecast.length, length.words or np.inf)
    if readable and length.is_free:
        key_sentence = (forecast.sentences if forecast.main_points is None else forecast.main_points).argmax()
        budget = own_budget(int(sizes.sum()), forecast.length, int(sizes[key_sentence]))
    ranked = (-forecast.sentences).argsort(kind="stable")
    ranked = ranked[sizes[ranked] <= budget.most_words]
    if not len(ranked):
        return select(forecast, sentences, Length(sentences=1), readable)
    expected = length.sentences or 1 + int(sizes[ranked].cumsum().searchsorted(budget.length.words or budget.aim))
    candidates = np.sort(ranked[: _SPARE_CANDIDATES + _CANDIDATES_A_PICK * expected])
    costs = Costs.none(len(candidates))
    if readable:
        candidates, costs = _for_the_reader(forecast, sentences, candidates)

    beams = beam_search(
        _coverage(forecast, candidates),
        np.bincount(forecast.reading.sentence)[candidates],
        budget.aim,
        width=max(1, min(_WIDEST_BEAM, _BEAM_BUDGET // expected)),
        costs=costs,
        sizes=sizes[candidates],
        limit=budget.most_words,
        clashes=_clashes([sentences[index] for index in candidates]) if length.block_trigrams else None,
    )
    finalists = _finalists(islice(beams, budget.most_sentences), budget.length, sizes[candidates])
    best = sorted(finalists, key=lambda found: -found.score)[:_SETS_KEPT]
    steps = [Step(int(candidates[pick]), score) for pick, score in zip(best[0].picks, best[0].trail, strict=True)]
    sets = [SentenceSet(tuple(map(candidates.item, sorted(found.picks))), found.score) for found in best]
    stems, stem = list(forecast.reading.stems), forecast.reading.stem
    words = partial(_words, sentences, stems, stem, forecast.stems[stem, 0], forecast.rarity)
    main_point = None if forecast.main_points is None else max(sets[0].indices, key=forecast.main_points.item)
    return Selection(forecast.sentences, steps, words=words, sets=sets, main_point=main_point)


def _for_the_reader(forecast: Forecast, sentences: Sequence[Sentence], shortlist: Ints) -> tuple[Ints, Costs]:
    """The candidates and their costs. The likeliest main points join the shortlist, and so does what it needs."""
    gains = np.zeros(len(sentences))
    if forecast.main_points is not None:
        gains = MAIN_POINT * (forecast.main_points - _PAR)
        shortlist = np.union1d(shortlist, (-gains).argsort(kind="stable")[:_MAIN_POINTS])
    if forecast.own_summary:
        gains[list(forecast.own_summary)] += OWN_SUMMARY
        shortlist = np.union1d(shortlist, forecast.own_summary)
    need = cache(Antecedents(sentences, forecast.reading, forecast.rarity).need)
    sources = [source for found in map(need, shortlist.tolist()) if found for source in found.sources]
    candidates = np.union1d(shortlist, np.array(sources, np.intp))

    inside, owners = _words_of(forecast.reading, candidates)
    content = np.where(forecast.rarity > COMMONPLACE, COMMON + 1 + forecast.reading.stem, COMMON)[inside]
    by_index = {index: sentences[index] for index in candidates.tolist()}
    return candidates, Costs.of(by_index, list(map(need, by_index)), gains[candidates], Bags(owners, content))


def _words_of(reading: Reading, candidates: Ints) -> tuple[NDArray[np.bool_], Ints]:
    """Which of the article's words are the candidates', and for each of those, its candidate."""
    places = np.full(reading.sentence[-1] + 1, -1)
    places[candidates] = np.arange(len(candidates))
    owners = places[reading.sentence]
    return owners >= 0, owners[owners >= 0]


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


def _coverage(forecast: Forecast, candidates: Ints) -> Coverage:
    """Stems and bigrams in one table. A bigram can hit only once."""
    stems, reading = len(forecast.stems), forecast.reading
    inside, owners = _words_of(reading, candidates)
    chances = np.zeros((stems + len(forecast.bigrams), forecast.stems.shape[1]))
    chances[:stems], chances[stems:, 0] = (1 - BIGRAM_SHARE) * forecast.stems, BIGRAM_SHARE * forecast.bigrams
    grams = np.concatenate([reading.stem[inside], stems + reading.bigram[inside]])
    return Coverage(Bags(np.concatenate([owners, owners]), grams), chances)


def _words(sentences: Sequence[Sentence], stems: list[str], stem: Ints, chance: Floats, rarity: Floats) -> list[Word]:
    """The arrays have a row for each word."""
    places = ((index, *span) for index, sentence in enumerate(sentences) for span in sentence.word_spans())
    facts = zip(map(stems.__getitem__, stem.tolist()), chance.tolist(), rarity.tolist(), strict=True)
    return [Word(*place, *fact) for place, fact in zip(places, facts, strict=True)]
