"""Expected ROUGE of a set of sentences, and a beam search for the set with the highest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from summarizers.models.wordcover.readability import Costs

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]


class Coverage:
    """The expected number of the reference's n-grams that a set of candidate sentences has.

    The j-th use of an n-gram is a hit if the reference has it at least j times, so the expectation is a plain sum of
    those chances over all uses.
    """

    def __init__(self, sentences: Sequence[Ints], chances: Floats) -> None:
        """`sentences` lists each candidate's n-grams; chances[g, j] is P(the reference has g more than j times)."""
        grams, local = np.unique(np.concatenate(sentences), return_inverse=True)
        owners = np.arange(len(sentences)).repeat([len(sentence) for sentence in sentences])
        self.counts = sparse.csr_array((np.ones(len(local), dtype=np.intp), (owners, local)))
        self._depth = chances.shape[1]
        self._totals = np.pad(chances[grams].cumsum(1), ((0, 0), (1, 0)))  # (gram, uses): the hits of that many uses

    def gains(self, used: Ints) -> Floats:
        """(set, candidate): what each candidate adds to each set, given the (set, gram) uses so far."""
        grams = self.counts.indices
        before = used[:, grams]
        totals = [self._totals[grams, np.minimum(uses, self._depth)] for uses in (before, before + self.counts.data)]
        return np.add.reduceat(totals[1] - totals[0], self.counts.indptr[:-1], axis=1)

    def add(self, used: Ints, candidates: Sequence[int]) -> Ints:
        """The uses once each set has taken its candidate."""
        used = used.copy()
        for row, candidate in zip(used, candidates, strict=True):
            own = slice(*self.counts.indptr[candidate : candidate + 2])
            row[self.counts.indices[own]] += self.counts.data[own]
        return used


@dataclass(frozen=True)
class Found:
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
    used = np.zeros((1, coverage.counts.shape[1]), dtype=np.intp)
    member = np.zeros((1, len(lengths)), dtype=bool)
    while True:
        hits = np.array([found.hits for found in beam])[:, None] + coverage.gains(used)
        scores = 2 * hits / ((member @ lengths)[:, None] + lengths + reference_length) - costs.with_each(member)
        scores[member | ((member @ sizes)[:, None] + sizes > limit)] = -np.inf
        if clashes is not None:
            scores[member @ clashes] = -np.inf
        grown: dict[frozenset[int], tuple[int, int]] = {}
        for flat in (-scores).argsort(axis=None, kind="stable").tolist():
            parent, candidate = divmod(flat, len(lengths))
            if len(grown) == width or scores[parent, candidate] == -np.inf:
                break
            grown.setdefault(frozenset((*beam[parent].picks, candidate)), (parent, candidate))
        if not grown:
            return
        parents, added = map(list, zip(*grown.values(), strict=True))
        beam = [
            Found((*beam[p].picks, c), (*beam[p].trail, float(scores[p, c])), float(hits[p, c]))
            for p, c in grown.values()
        ]
        used, member = coverage.add(used[parents], added), member[parents]
        member[np.arange(len(beam)), added] = True
        yield beam
