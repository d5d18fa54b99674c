"""Expected ROUGE of a set of sentences, and a beam search for the set with the highest."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from summarizers.models.wordcover.bags import Bags
from summarizers.models.wordcover.features import Ints
from summarizers.models.wordcover.readability import Costs

Floats = NDArray[np.float64]


class Coverage:
    """The expected number of the reference's n-grams that a set of candidate sentences has.

    The j-th use of an n-gram is a hit if the reference has it at least j times, so the expectation is a plain sum of
    those chances over all uses.
    """

    def __init__(self, grams: Bags, chances: Floats) -> None:
        """chances[g, j] is P(the reference has g more than j times)."""
        self.grams, self._depth = grams, chances.shape[1]
        totals = np.zeros((len(grams.items), self._depth + 1))  # (gram, uses): the hits of that many uses
        chances[grams.items].cumsum(1, out=totals[:, 1:])
        before, columns = np.arange(self._depth + 1), grams.columns[:, None]
        after = np.minimum(before + grams.counts[:, None], self._depth)
        self._gains = totals.take(columns * len(before) + after) - totals.take(grams.columns, 0)  # (entry, uses before)
        self._rows = np.arange(0, self._gains.size, len(before))

    def gains(self, used: Ints) -> Floats:
        """(set, candidate): what each candidate adds to each set, given the (set, gram) uses so far."""
        before = np.minimum(used, self._depth).take(self.grams.columns, 1)
        return self.grams.sum(self._gains.take(before + self._rows))


class Found(NamedTuple):
    picks: tuple[int, ...]  # candidates, in the order added
    trail: tuple[float, ...]  # the score after each
    hits: float

    @property
    def score(self) -> float:
        return self.trail[-1]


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
) -> Iterator[list[Found]]:
    """The best sets of one sentence, then of two and so on, best first, whose `sizes` add up to no more than `limit`.

    A set scores its expected F1, 2 x hits / (its length + the reference's), less its costs. Candidates i and j
    are never in one set if clashes[i, j].
    """
    beam = [Found((), (), 0.0)]
    used = np.zeros((1, len(coverage.grams.items)), dtype=np.intp)
    member = np.zeros((1, len(lengths)), dtype=bool)
    against = np.zeros((1, len(lengths)))
    while True:
        hits = np.array([found.hits for found in beam])[:, None] + coverage.gains(used)
        scores = 2 * hits / ((member @ lengths + reference_length)[:, None] + lengths)
        scores -= costs.with_each(member, against)
        scores[member | ((member @ sizes)[:, None] + sizes > limit)] = -np.inf
        if clashes is not None:
            scores[member @ clashes] = -np.inf
        grown: dict[frozenset[int], tuple[int, int]] = {}
        # A set scores alike in any order. Rounding lets the order from the best parent win, and not float noise.
        ranked = (-scores.round(10)).argsort(axis=None, kind="stable")
        for flat in ranked[: np.count_nonzero(scores > -np.inf)].tolist():
            parent, candidate = divmod(flat, len(lengths))
            grown.setdefault(frozenset((*beam[parent].picks, candidate)), (parent, candidate))
            if len(grown) == width:
                break
        if not grown:
            return
        beam = [
            Found((*beam[p].picks, c), (*beam[p].trail, scores.item(p, c)), hits.item(p, c)) for p, c in grown.values()
        ]
        yield beam
        parents, added = np.array(list(grown.values())).T
        used, against = used[parents] + coverage.grams.rows(added), against[parents] + costs.together(added)
        member = member[parents]
        member[np.arange(len(beam)), added] = True
