"""A paper's claim as a difference between models, and the verdict on it."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from summarizers.evaluation.bootstrap import resampled_means
from summarizers.evaluation.records import Record
from summarizers.evaluation.results import Column, Row, Table
from summarizers.evaluation.tables import ARTICLES, Run, with_interval

HOLDS, REVERSED, NOISE, NOT_TESTED = "holds", "reversed", "within noise", "not tested"
AT_CONTROLS = "Its model does not beat both random picks and the untrained network."
AT_LEAD = "Every model compared is level with Lead: the test was too small to tell."

Values = Mapping[str, Sequence[float]]  # by model, one for each article of a corpus


class Measure(NamedTuple):
    name: str
    of: Callable[[Record], float]

    def values(self, run: Run) -> Values:
        return {model: list(map(self.of, records)) for model, records in run.records.items()}


ROUGE1 = Measure("ROUGE-1", lambda record: record.scores["rouge1"])
REP3 = Measure("REP-3, in percent", lambda record: 100 * record.scores["repetition"])


@dataclass(frozen=True)
class Claim:
    """A claim that the mean score of the `above` models exceeds that of the `below` models."""

    key: str  # the key of the paper's own difference in published.toml
    text: str
    above: Sequence[str]
    below: Sequence[str]
    scale: float = 1.0  # 2 for a difference of two differences

    @property
    def weights(self) -> dict[str, float]:
        above, below = Counter(self.above), Counter(self.below)
        return {m: self.scale * (above[m] / len(self.above) - below[m] / len(self.below)) for m in above | below}


def judge(
    claim: Claim, measure: str, corpora: Sequence[Values], spread: float, shares: Sequence[float] | None = None
) -> Row:
    """Return the claim's row and verdict. Corpora weigh equally unless `shares` is given. `spread` is seed noise."""
    even = [1 / len(corpora)] * len(corpora)
    difference = _difference(claim.weights, corpora, shares or even)
    # A difference of differences has more seed noise, so its bar is higher. Averaging models never lowers the bar.
    bar = spread * max(1, math.hypot(*claim.weights.values()) / math.sqrt(2))
    found = verdict(*difference, bar)
    at_lead = (
        measure.startswith(ROUGE1.name)
        and "lead" in corpora[0].keys() - claim.weights
        and all(
            verdict(*_difference({model: 1, "lead": -1}, corpora, even), spread) == NOISE for model in claim.weights
        )
    )
    return (
        {"claim": claim.key, "text": claim.text, "measure": measure}
        | {"articles": sum(len(values[claim.above[0]]) for values in corpora)}
        | with_interval("difference", *difference)
        | {"spread": round(bar, 4), "verdict": found, "note": AT_LEAD if found == NOISE and at_lead else ""}
    )


def beats(model: str, controls: Iterable[str], values: Values) -> bool:
    """Whether the model's paired 95% interval against each control lies above zero."""
    return all(_difference({model: 1, control: -1}, [values], [1])[1] > 0 for control in controls)


def not_tested(claim: Claim, measure: str, corpora: Sequence[Values]) -> Row:
    """Return a claim's row with the verdict "not tested", for a model that has learned too little to judge."""
    return judge(claim, measure, corpora, 0) | {"spread": None, "verdict": NOT_TESTED, "note": AT_CONTROLS}


def by_rouge(claims: Iterable[Claim], runs: Sequence[Run], spread: float) -> list[Row]:
    corpora = list(map(ROUGE1.values, runs))
    return [judge(claim, ROUGE1.name, corpora, spread) for claim in claims]


def verdict(difference: float, low: float, high: float, spread: float) -> str:
    if low > 0 and difference > spread:
        return HOLDS
    return REVERSED if high < 0 and -difference > spread else NOISE


def _difference(
    weights: Mapping[str, float], corpora: Sequence[Values], shares: Sequence[float]
) -> tuple[float, float, float]:
    """Return the weighted difference and its paired 95% interval. Articles are resampled within each corpus."""
    parts = [
        share * np.sum([weight * np.array(values[model]) for model, weight in weights.items()], 0)
        for values, share in zip(corpora, shares, strict=True)
    ]
    low, high = np.percentile(np.sum([resampled_means(part) for part in parts], 0), [2.5, 97.5])
    return float(sum(part.mean() for part in parts)), float(low), float(high)


def table(rows: list[Row]) -> Table:
    columns = {"text": Column("Claim"), "measure": Column("Measure")} | ARTICLES
    columns |= {"difference": Column("Difference", 2, True), "spread": Column("Seed spread", 2)}
    method = (
        "A positive difference is in the claim's favour. It holds, or is reversed, only if its paired 95% interval "
        "misses zero and it is larger than the seed spread, which is the widest range of one model over three seeds."
    )
    if any(row["verdict"] == NOT_TESTED for row in rows):
        method += (
            " It is not tested if its model's ROUGE-1 on news is not clearly above that of random picks, and that of "
            "the best of eight untrained networks."
        )
    return Table("The paper's claims", method, columns | {"verdict": Column("Verdict"), "note": Column("Note")}, rows)
