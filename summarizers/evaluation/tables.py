"""Tables from records, for the experiments and for a user's own corpus."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, product

import numpy as np
from numpy.typing import ArrayLike, NDArray

from summarizers.corpora.corpus import Article
from summarizers.evaluation import bootstrap, position
from summarizers.evaluation.metrics import columns_of
from summarizers.evaluation.metrics.base import Metric
from summarizers.evaluation.metrics.repetition import ORDERS, REP_KEYS
from summarizers.evaluation.metrics.rouge import ROUGE_KEYS, Rouge
from summarizers.evaluation.records import Record
from summarizers.evaluation.results import Column, Row, Table

# Lengths other than a plain number: Zhong et al.'s two for CNN and three for Daily Mail, and each model's choice.
TWO_OR_THREE, OWN = "2 or 3", "own"
MODEL, ARTICLES = {"model": Column("Model")}, {"articles": Column("Articles")}
_CORPUS, _COUNT = {"corpus": Column("Corpus")}, {"sentences": Column("Sentences asked")}


@dataclass(frozen=True)
class Run:
    """Several models' records for the same articles, at one summary length."""

    corpus: str
    sentences: str  # the length asked for, as tables show it
    articles: Sequence[Article]
    records: Mapping[str, Sequence[Record]]  # by model, one for each article

    def where(self, keep: Sequence[bool], corpus: str) -> "Run":
        records = {model: list(compress(found, keep)) for model, found in self.records.items()}
        return Run(corpus, self.sentences, list(compress(self.articles, keep)), records)

    def of_domain(self, domain: str | None, corpus: str) -> "Run":
        return self.where([article.domain == domain for article in self.articles], corpus)

    def picked(self) -> dict[str, Sequence[Record]]:
        """Return the records of the extractive systems only."""
        return {model: records for model, records in self.records.items() if records[0].picks}


def estimates(keys: Iterable[str], table: ArrayLike) -> Row:
    """Return the mean and 95% interval of each column of an (article, key) table."""
    return _several_estimates(list(keys), [table])[0]


def _several_estimates(keys: Sequence[str], parts: Sequence[ArrayLike]) -> list[Row]:
    """Compute `estimates` for several tables over the same articles, with one shared resampling."""
    table = np.hstack(parts, dtype=float)
    rows: list[Row] = [{} for _ in parts]
    for (row, key), mean, ends in zip(product(rows, keys), table.mean(0), bootstrap.interval(table), strict=True):
        row |= with_interval(key, mean, *ends)
    return rows


def with_interval(key: str, value: float, low: float, high: float) -> Row:
    return {key + end: round(float(number), 4) for end, number in (("", value), ("_low", low), ("_high", high))}


def _mean(counts: Iterable[int]) -> float:
    return round(float(np.mean(list(counts))), 2)


def scores(
    runs: Iterable[Run], metrics: Sequence[Metric | type[Metric]] = (Rouge,), against: str = "lead", label: str = "Lead"
) -> Table:
    """Tabulate the scores and their paired differences from the system `against`.

    Each run needs that system. The columns call it `label`.
    """
    plain = columns_of(metrics)
    gains = {f"{key}_gain": Column(f"{one.label} over {label}", one.digits, True) for key, one in plain.items()}
    rows = []
    for run in runs:
        own = {model: values(records, plain) for model, records in run.records.items()}
        found = _several_estimates([*plain, *gains], [np.hstack([each, each - own[against]]) for each in own.values()])
        for (model, records), estimated in zip(run.records.items(), found, strict=True):
            rows.append(
                {"corpus": run.corpus, "sentences": run.sentences, "model": model, "articles": len(records)}
                | estimated
                | {"picks": _mean(len(one.lengths) for one in records)}
                | {"words": _mean(one.words for one in records)}
            )
    sizes = {"picks": Column("Sentences", 1), "words": Column("Words", 0)}
    title, method = "ROUGE", "Stemmed ROUGE F1, from 0 to 100."
    if plain != Rouge.columns:
        title = f"Scores, against {label}"
        method = " ".join(filter(None, (text for metric in metrics for text in (metric.description, metric.caveat))))
    method += f" The difference from {label} is paired: it is taken article by article."
    return Table(title, method, _CORPUS | _COUNT | MODEL | ARTICLES | plain | gains | sizes, rows)


def values(records: Iterable[Record], keys: Collection[str]) -> NDArray[np.float64]:
    """Return the scores as a (record, key) array."""
    return np.array([[record.scores[key] for key in keys] for record in records])


def difference(records: Sequence[Record], others: Sequence[Record]) -> Row:
    """The paired difference in each ROUGE."""
    return estimates(ROUGE_KEYS, values(records, ROUGE_KEYS) - values(others, ROUGE_KEYS))


def corpora(runs: Iterable[Run]) -> Table:
    """Tabulate each corpus's size and PosBias. Each run needs the oracle."""
    rows = [
        {
            "corpus": run.corpus,
            "articles": len(run.articles),
            "article_sentences": _mean(record.sentences for record in run.records["oracle"]),
            "summary_words": _mean(len(article.references[0].split()) for article in run.articles),
            "sentences": run.sentences,
            **_pos_bias(run.records["oracle"]),
        }
        for run in runs
    ]
    sizes = {"article_sentences": Column("Sentences an article", 1), "summary_words": Column("Words a reference", 0)}
    method = (
        "PosBias is the entropy of where the oracle's first pick lies, over 30 parts of the article. "
        f"Higher means more evenly spread, up to {position.EVEN:.2f}. "
        "Few articles make it read low, and short ones high."
    )
    return Table("The corpora", method, _CORPUS | ARTICLES | sizes | _COUNT | {"pos_bias": Column("PosBias", 2)}, rows)


def positions(runs: Iterable[Run]) -> Table:
    def spread(records: Sequence[Record], picks: int | None) -> list[float]:
        return np.mean([position.shares(one.places[:picks], one.sentences) for one in records], 0).round(4).tolist()

    rows = [
        {"corpus": run.corpus, "model": model, "articles": len(records)}
        | _pos_bias(records)
        | {"shares": spread(records, None), "first_shares": spread(records, 1)}
        for run in runs
        for model, records in run.picked().items()
    ]
    found = {"pos_bias": Column("PosBias", 2), "shares": Column("All picks"), "first_shares": Column("First pick")}
    method = (
        "The share of picks in each of 30 equal parts of the article. A sentence is shared among the parts that it "
        "spans. PosBias is the entropy of the first pick taken; higher means more evenly spread."
    )
    return Table("Where picks lie", method, _CORPUS | MODEL | ARTICLES | found, rows)


def _pos_bias(records: Sequence[Record]) -> Row:
    first = np.array([position.shares(record.places[:1], record.sentences) for record in records])
    return with_interval("pos_bias", *position.pos_bias(first))


def repetitions(runs: Iterable[Run]) -> Table:
    found = {f"rep{n}": Column(f"REP-{n}", 3) for n in ORDERS}
    rows = [
        {"corpus": run.corpus, "sentences": run.sentences, "model": model, "articles": len(records)}
        | estimates(found, values(records, REP_KEYS))
        for run in runs
        for model, records in run.picked().items()
    ]
    method = "REP-n is the share of a summary's n-grams that are distinct, so higher means less repetition."
    return Table("Repetition", method, _CORPUS | _COUNT | MODEL | ARTICLES | found, rows)


def lengths(runs: Iterable[Run]) -> Table:
    rows = []
    for run in runs:
        for model, records in run.picked().items():
            for pick in range(max(len(record.lengths) for record in records)):
                found = [[record.lengths[pick]] for record in records if pick < len(record.lengths)]
                where = {"corpus": run.corpus, "model": model, "pick": pick + 1, "articles": len(found)}
                rows.append(where | estimates(["words"], found))
    method = "The mean number of words in a model's first pick, its second, and so on, in the order that it takes them."
    columns = _CORPUS | MODEL | {"pick": Column("Pick")} | ARTICLES | {"words": Column("Words", 1)}
    return Table("The length of each pick", method, columns, rows)
