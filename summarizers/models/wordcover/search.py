"""Expected ROUGE of a set of sentences, and a beam search for the set with the highest."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from summarizers.models.wordcover.bags import Bags
from summarizers.models.wordcover.features import Ints
from summarizers.models.wordcover.readability import Costs

Floats = NDArray[np.float64]
_FEW_CANDIDATES = 64


class Coverage:
    """The expected number of the reference's n-grams that a set of candidate sentences has.

    The j-th use of an n-gram is a hit if the reference has it at least j times, so the expectation is a plain sum of
    those chances over all uses.
    """

    def __init__(self, grams: Bags, chances: Floats) -> None:
        """chances[g, j] is P(the reference has g more than j times)."""
        self.grams, self._depth = grams, chances.shape[1]
        totals = np.zeros((self._depth + 1, len(grams.items)))  # (uses, gram): the hits of that many uses
        for uses, column in enumerate(chances.take(grams.items, 0).T):
            np.add(totals[uses], column, totals[uses + 1])
        before = np.arange(self._depth + 1)[:, None]
        after = np.minimum(before + grams.counts, self._depth) * len(grams.items) + grams.columns
        self._gains = totals.take(after) - totals.take(grams.columns, 1)  # (uses before, entry)
        self._entries = np.arange(len(grams.columns))

    def gains(self, used: Ints) -> Floats:
        """Return the (set, candidate) expected hits that a candidate adds, given each set's (set, gram) uses so far."""
        places = (np.minimum(used, self._depth) * len(self._entries)).take(self.grams.columns, 1)
        places += self._entries
        return self.grams.sum(self._gains.take(places))


class Found(NamedTuple):
    picks: tuple[int, ...]  # candidates, in the order added
    trail: tuple[float, ...]  # the score after each
    hits: float

    @property
    def score(self) -> float:
        return self.trail[-1]


class Start(NamedTuple):
    """The totals from a long summary's earlier rounds, from which every set starts."""

    uses: Ints  # of each n-gram
    hits: float
    words: int
    cost: float


def beam_search(
    coverage: Coverage,
    lengths: Ints,
    reference_length: float,
    *,
    width: int,
    costs: Costs,
    sizes: Ints,
    limit: float = np.inf,
    clashes: NDArray[np.bool_] | None = None,
    start: Start | None = None,
    required: Ints | None = None,
) -> Iterator[list[Found]]:
    """Yield the best sets of one sentence, then of two and so on, best first, whose `sizes` sum to at most `limit`.

    A set scores its expected F1, 2 x hits / (its length + the reference's), less its costs. Candidates i and j
    are never in one set if clashes[i, j]. If `required` has a candidate, every set starts from it.
    """
    count, candidates = len(lengths), np.arange(len(lengths))
    grams, together = (_precomputed(rows, count) for rows in (coverage.grams.rows, costs.together))
    beam, members = [Found((), (), 0.0)], [0]  # each set's candidates, as the bits of a number
    start = start or Start(np.zeros(coverage.grams.items[-1] + 1, np.intp), 0.0, 0, 0.0)
    used = start.uses[None, coverage.grams.items]
    # The arrays below are (set, candidate): each holds the value for the set with that candidate added.
    hits, words, size = start.hits + coverage.gains(used), lengths[None] + start.words + reference_length, sizes[None]
    first, added_cost, cost = candidates[None], costs.alone[None], (start.cost + costs.alone + costs.unmet)[None]
    barred, taken = np.zeros((2, 1, count), dtype=bool)
    while True:
        scores = 2 * hits / words - cost - costs.opening.take(first)
        barred |= size > limit
        scores[barred] = -np.inf
        # A set scores the same in any order. Rounding breaks that tie by the best parent, and not by float noise.
        ranked = np.rint(-1e10 * scores).argsort(axis=None, kind="stable")[: barred.size - np.count_nonzero(barred)]
        if required is not None and len(required) and not beam[0].picks:
            ranked = required
        grown: dict[int, int] = {}
        for flat in ranked[: width * width].tolist():  # a set appears at most once per parent, so this is enough
            grown.setdefault(members[flat // count] | 1 << flat % count, flat)
            if len(grown) == width:
                break
        if not grown:
            return
        members, best = list(grown), np.array(list(grown.values()))
        parents, added = np.divmod(best, count)
        beam = [
            Found((*beam[parent].picks, pick), (*beam[parent].trail, score), own_hits)
            for parent, pick, score, own_hits in zip(
                parents.tolist(), added.tolist(), scores.take(best).tolist(), hits.take(best).tolist(), strict=True
            )
        ]
        yield beam

        best = best[:, None]
        used, added_cost = used.take(parents, 0) + grams(added), added_cost.take(parents, 0) + together(added)
        taken = taken.take(parents, 0) | (added[:, None] == candidates)
        hits, cost = hits.take(best) + coverage.gains(used), cost.take(best) + added_cost + costs.of_needs(taken)
        words, size = words.take(best) + lengths, size.take(best) + sizes
        first = np.minimum(first.take(best), candidates)
        barred = barred.take(parents, 0) | taken
        if clashes is not None:
            barred |= clashes[added]


def _precomputed(rows: Callable[[Ints], NDArray[Any]], count: int) -> Callable[[Ints], NDArray[Any]]:
    """Precompute all rows if there are few candidates. For many, that would take quadratic memory."""
    return partial(rows(np.arange(count)).take, axis=0) if count <= _FEW_CANDIDATES else rows
