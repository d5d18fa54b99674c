"""From the network's forecast to a summary of the length asked for."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from summarizers.models.base import Selection
from summarizers.models.length import Length, Trigrams
from summarizers.models.passages import Focus
from summarizers.models.wordcover.antecedents import Antecedents
from summarizers.models.wordcover.bags import Bags
from summarizers.models.wordcover.features import Floats, Ints, Reading
from summarizers.models.wordcover.own_length import Budget, own_budget
from summarizers.models.wordcover.readability import COMMON, Costs
from summarizers.models.wordcover.search import Coverage, Found, Start, beam_search
from summarizers.summary import COMMONPLACE, SentenceSet, Step, Word
from summarizers.text.document import Sentence

OPTIONS = ("readable",)  # the keywords of `select` that a caller may give
BIGRAM_SHARE = 0.2  # a set's score is this much expected ROUGE-2, and the rest expected ROUGE-1
# A pick gains MAIN_POINT times its chance of stating the main point. When no length is given, _BASELINE is subtracted
# from that chance, so that summaries don't grow. Under a word limit it would favour long sentences.
MAIN_POINT, _BASELINE = 0.15, 0.05
WORDS_A_SENTENCE = 22  # the least target words per sentence asked for; a one-line reference would favour thin ones
OWN_SUMMARY = 0.02  # the gain for a sentence of the document's own abstract
# With a query, a sentence's share of the answer is proportional to relevance ** _MATCH_POWER, and _MATCH_WEIGHT times
# that share replaces its main-point chance. Above a share of _GOOD_MATCH, a sentence that ends in a full stop pays
# no cost for its own flaws, such as being short. Above _CLEAR_MATCH, it is always picked if it fits.
_MATCH_POWER, _MATCH_WEIGHT, _GOOD_MATCH, _CLEAR_MATCH = 8, 0.4, 0.15, 0.6
_QUERY_WORD_CHANCE = 0.6  # the chance that an answer uses a word just because the query has it
# An answer fills this share of a word limit; relevant words are few, so the shortest set would otherwise win.
_ANSWER_FILL = 0.92
# The shortlist has 12 candidates plus 3 per expected pick, and the 5 likeliest main points join it.
_SPARE_CANDIDATES, _CANDIDATES_PER_PICK, _MAIN_POINTS = 12, 3, 5
_WIDEST_BEAM, _BEAM_BUDGET = 16, 200  # the beam narrows for long summaries: its width x their sentences is bounded
_SETS_KEPT = 5
_ROUND = 50  # the most sentences picked in one round of a long summary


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
    answers: NDArray[np.float64] | None = None  # each sentence's share of the answer to a query


def select(
    forecast: Forecast, sentences: Sequence[Sentence], length: Length, readable: bool = True, focus: Focus | None = None
) -> Selection:
    if focus:
        forecast = _focused(forecast, focus)
    sizes = np.array([sentence.length for sentence in sentences])
    budget = Budget(length, forecast.length, length.words or np.inf)
    if readable and length.is_free:
        key_sentence = (forecast.sentences if forecast.main_points is None else forecast.main_points).argmax()
        budget = own_budget(int(sizes.sum()), forecast.length, int(sizes[key_sentence]))
    elif readable and length.sentences:
        budget = budget._replace(aim=max(budget.aim, WORDS_A_SENTENCE * min(length.sentences, len(sizes))))
    elif focus and length.words:
        budget = Budget.to_fill(length, length.words, forecast.length, _ANSWER_FILL)
    if sizes.min() > budget.most_words:
        budget = Budget(Length(sentences=1), max(forecast.length, WORDS_A_SENTENCE * readable))
    best = _Search(forecast, sentences, sizes, readable, length.block_trigrams).best_sets(budget)
    steps = list(map(Step, best[0].picks, best[0].trail))
    sets = [SentenceSet(tuple(sorted(found.picks)), found.score) for found in best]
    stems, stem = list(forecast.reading.stems), forecast.reading.stem
    words = partial(_words, sentences, stems, stem, forecast.stems[stem, 0], forecast.rarity)
    chances = None if focus else forecast.main_points
    main_point = None if chances is None else max(sets[0].indices, key=chances.item)
    return Selection(forecast.sentences, steps, words=words, sets=sets, main_point=main_point)


def _focused(forecast: Forecast, focus: Focus) -> Forecast:
    """Adjust the forecast for a query: an answer repeats the query's words and uses those of relevant sentences."""
    reading = forecast.reading
    weights = np.sqrt(focus.relevance)[reading.sentence]
    stems, bigrams = forecast.stems.copy(), forecast.bigrams.copy()
    for chances, grams in ((stems.T, reading.stem), (bigrams, reading.bigram)):
        nearness = np.zeros(chances.shape[-1])
        np.maximum.at(nearness, grams, weights)
        chances *= nearness
    asked = [reading.stems[stem] for stem in focus.stems if stem in reading.stems]
    stems[asked, 0] = 1 - (1 - stems[asked, 0]) * (1 - _QUERY_WORD_CHANCE)
    shares = (focus.relevance + 1e-9) ** _MATCH_POWER
    shares /= shares.sum()
    return replace(
        forecast, stems=stems, bigrams=bigrams, sentences=forecast.sentences * focus.relevance, own_summary=(),
        main_points=_MATCH_WEIGHT * shares, answers=shares,
    )  # fmt: skip


class _Search:
    """Searches for the best sets. Long summaries take rounds, each with its own shortlist, to keep the time linear."""

    def __init__(
        self, forecast: Forecast, sentences: Sequence[Sentence], sizes: Ints, readable: bool, block_trigrams: bool
    ) -> None:
        reading = forecast.reading
        self._forecast, self._sentences, self._sizes, self._blocks = forecast, sentences, sizes, block_trigrams
        self._need = cache(Antecedents(sentences, reading, forecast.rarity).need) if readable else None
        self._ranked = (-forecast.sentences).argsort(kind="stable")
        self._lengths = np.bincount(reading.sentence)
        # Stems and bigrams are in one table. A bigram can hit only once.
        stems = len(forecast.stems)
        self._grams = np.stack([reading.stem, stems + reading.bigram])  # (2, word)
        self._chances = np.zeros((stems + len(forecast.bigrams), forecast.stems.shape[1]))
        self._chances[:stems] = (1 - BIGRAM_SHARE) * forecast.stems
        self._chances[stems:, 0] = BIGRAM_SHARE * forecast.bigrams
        self._earlier = Found((), (), 0.0)  # the picks of the rounds so far
        self._taken, self._barred = np.zeros((2, len(sentences)), dtype=bool)

    def best_sets(self, budget: Budget) -> list[Found]:
        """Return the best sets, best first. Their picks are indices into the article's sentences."""
        best: list[Found] = []
        while len(ranked := self._ranked[(~self._barred & (self._sizes <= budget.most_words))[self._ranked]]):
            count, words = budget.length.sentences, budget.length.words
            expected = count or 1 + int(self._sizes[ranked].cumsum().searchsorted(words or budget.aim))
            if budget.length.is_free or min(expected, len(ranked)) <= _ROUND:
                return self._round(ranked, expected, budget)
            done = len(self._earlier.picks)
            best = self._round(ranked, _ROUND, budget._replace(length=Length(_ROUND)), width=1)
            self._keep(best[0], new := list(best[0].picks[done:]))
            if words and not (words := words - int(self._sizes[new].sum())):
                break
            budget = budget._replace(length=Length(count and count - len(new), words), most_words=words or np.inf)
        return best

    def _round(self, ranked: Ints, expected: int, budget: Budget, width: int | None = None) -> list[Found]:
        candidates = np.sort(ranked[: _SPARE_CANDIDATES + _CANDIDATES_PER_PICK * expected])
        candidates, costs = self._candidates_and_costs(candidates, budget)
        inside, owners = _words_of(self._forecast.reading, candidates)
        required = None
        if (answers := self._forecast.answers) is not None:
            fits = self._sizes[candidates] <= budget.most_words
            required = np.flatnonzero((answers[candidates] > _CLEAR_MATCH) & fits)
        beams = beam_search(
            Coverage(Bags(np.tile(owners, 2), self._grams[:, inside].ravel()), self._chances),
            self._lengths[candidates],
            budget.aim,
            width=width or max(1, min(_WIDEST_BEAM, _BEAM_BUDGET // expected)),
            costs=costs,
            sizes=self._sizes[candidates],
            limit=budget.most_words,
            clashes=_trigram_clashes([self._sentences[index] for index in candidates]) if self._blocks else None,
            start=self._start(budget.aim) if self._earlier.picks else None,
            required=required,
        )
        finalists = _finalists(
            islice(beams, budget.most_sentences), budget.length, self._sizes[candidates], budget.fill
        )
        picks, trail, _ = self._earlier
        return [
            Found((*picks, *map(candidates.item, found.picks)), trail + found.trail, found.hits)
            for found in sorted(finalists, key=lambda found: -found.score)[:_SETS_KEPT]
        ]

    def _keep(self, found: Found, new: list[int]) -> None:
        self._earlier = found
        self._taken[new] = self._barred[new] = True
        for index in new if self._blocks else ():
            self._barred[self._trigrams.sharing_with(index)] = True

    @cached_property
    def _trigrams(self) -> Trigrams:
        return Trigrams(self._sentences)

    def _start(self, aim: float) -> Start:
        grams = self._grams[:, self._taken[self._forecast.reading.sentence]]
        hits, words = self._earlier.hits, grams.shape[1]
        uses = np.bincount(grams.ravel(), minlength=len(self._chances))
        return Start(uses, hits, words, 2 * hits / (words + aim) - self._earlier.score)

    def _candidates_and_costs(self, shortlist: Ints, budget: Budget) -> tuple[Ints, Costs]:
        """Return the candidates and their costs. The shortlist gains the likeliest main points and any antecedents."""
        if self._need is None:
            return shortlist, Costs.none(len(shortlist))
        forecast, gains = self._forecast, np.zeros(len(self._sentences))
        if forecast.main_points is not None:
            gains = MAIN_POINT * (forecast.main_points - _BASELINE * budget.length.is_free)
            shortlist = np.union1d(shortlist, (-gains).argsort(kind="stable")[:_MAIN_POINTS])
        if forecast.own_summary:
            gains[list(forecast.own_summary)] += OWN_SUMMARY
            shortlist = np.union1d(shortlist, forecast.own_summary)
        sources = [source for found in map(self._need, shortlist.tolist()) if found for source in found.sources]
        candidates = np.union1d(shortlist, np.array(sources, np.intp))
        candidates = candidates[~self._barred[candidates]]

        inside, owners = _words_of(forecast.reading, candidates)
        content = np.where(forecast.rarity > COMMONPLACE, COMMON + 1 + forecast.reading.stem, COMMON)[inside]
        by_index = {index: self._sentences[index] for index in candidates.tolist()}
        needs = list(map(self._need, by_index))
        if self._earlier.picks:
            needs = [None if need and self._taken[list(need.sources)].any() else need for need in needs]
        costs = Costs.of(by_index, needs, gains[candidates], Bags(owners, content))
        if forecast.answers is not None:
            states = [sentence.line.endswith(".") for sentence in by_index.values()]
            good = (forecast.answers[candidates] > _GOOD_MATCH) & np.array(states)
            costs = costs._replace(alone=np.where(good, -gains[candidates], costs.alone))
        costs = costs._replace(alone=costs.alone + budget.pick_cost)
        return candidates, costs._replace(opening=0 * costs.opening) if self._earlier.picks else costs


def _words_of(reading: Reading, candidates: Ints) -> tuple[NDArray[np.bool_], Ints]:
    """Return a mask of the article's words that are in a candidate, and the candidate of each such word."""
    places = np.full(reading.sentence[-1] + 1, -1)
    places[candidates] = np.arange(len(candidates))
    owners = places[reading.sentence]
    return owners >= 0, owners[owners >= 0]


def _finalists(beams: Iterator[list[Found]], length: Length, sizes: Ints, fill: float) -> list[Found]:
    """Return the sets that have the length asked for. Under a word limit, they must use at least `fill` of it."""
    if length.sentences:
        return deque(islice(beams, min(length.sentences, len(sizes))), maxlen=1)[0]
    finalists: list[Found] = []
    if length.words:
        enough = sizes.sum() if sizes.sum() <= length.words else fill * length.words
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


def _trigram_clashes(candidates: Sequence[Sentence]) -> NDArray[np.bool_]:
    trigrams, clashes = Trigrams(candidates), np.zeros((len(candidates), len(candidates)), dtype=bool)
    for index, row in enumerate(clashes):
        row[trigrams.sharing_with(index)] = True
    return clashes


def _words(sentences: Sequence[Sentence], stems: list[str], stem: Ints, chance: Floats, rarity: Floats) -> list[Word]:
    """Build a Word for each of the article's words. The arrays have a row for each word."""
    places = ((index, *span) for index, sentence in enumerate(sentences) for span in sentence.word_spans())
    facts = zip(map(stems.__getitem__, stem.tolist()), chance.tolist(), rarity.tolist(), strict=True)
    return [Word(*place, *fact) for place, fact in zip(places, facts, strict=True)]
