"""How well each metric agrees with people's ratings of other systems' summaries. Nothing is fitted to them."""

import gzip
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata
from tqdm import tqdm

from summarizers.corpora.corpus import Article, read_corpus
from summarizers.errors import InputError
from summarizers.evaluation import tables
from summarizers.evaluation.metrics import METRICS
from summarizers.evaluation.metrics.base import Metric
from summarizers.evaluation.metrics.rouge import Rouge
from summarizers.evaluation.results import Column, Row, Table
from summarizers.evaluation.settings import EvalSettings
from summarizers.registry import DEFAULT_MODEL
from training.cache import file_hash
from training.experiments.lab import Lab
from training.experiments.slow import remembered_scores

FILES = "ratings/*/test.jsonl*"
_QUICK = 5  # articles
_MAIN_SET = "summeval"  # Pretrained metrics take minutes a set, so only the paper preset runs them on other sets.
_TITLES = {"summeval": "SummEval", "realsumm": "REALSumm"}
_ASPECTS = {"relevance": "relevance", "litepyramid_recall": "recall", "consistency": "consistency"}  # these come first
_NONE, _FIRST, _BEST, _MEAN = "none", "the first", "all: the best", "all: the mean"
Floats = NDArray[np.float64]


class _Rated(NamedTuple):
    article: Article  # its outputs are the summaries that were rated
    ratings: dict[str, Floats]  # by aspect, one for each output


class _Measure(NamedTuple):
    metric: Metric
    references: str
    labels: Mapping[str, str]  # by key, for the metric's columns that get a row


def metrics(lab: Lab) -> dict[str, Table]:
    lab.note_checkpoint(DEFAULT_MODEL)
    columns: dict[str, Column] = {}
    found: dict[tuple[str, str, str], dict[str, Floats]] = {}  # by key, label and references; then by column
    for path in sorted(lab.data.glob(FILES), key=lambda path: path.parent.name != _MAIN_SET):
        rated, corpus = _read(path)[: _QUICK if lab.preset == "quick" else None], path.parent.name
        lab.note(path.parent, [file_hash(path)[:16]], len(rated))
        aspects = {aspect: f"{corpus}_{aspect}" for aspect in sorted(rated[0].ratings, key=_rank)}
        for aspect, column in aspects.items():
            columns[column] = Column(f"{_TITLES.get(corpus, corpus)} {_ASPECTS.get(aspect, aspect)}", 2)
        for row, scores in _scores(lab, rated, corpus).items():
            for aspect, column in aspects.items():
                pairs = zip(scores, (one.ratings[aspect] for one in rated), strict=True)
                found.setdefault(row, {})[column] = np.array([spearman(a, b) for a, b in pairs if np.ptp(b)])

    def table(title: str, method: str, base: Mapping[str, Floats] | None) -> Table:
        rows = [
            {"key": key, "measure": label, "references": references} | _estimates(own, base)
            for (key, label, references), own in found.items()
            if own is not base
        ]
        named = {"measure": Column("Measure"), "references": Column("References")}
        return Table(
            title, method, named | {key: replace(one, signed=bool(base)) for key, one in columns.items()}, rows
        )

    models = ", and ".join(f"{kind.name} runs {kind.default_model}" for kind in METRICS.values() if kind.downloads)
    method = (
        "Spearman's correlation between a measure and people's ratings over the systems' summaries of one article, "
        "averaged over the articles. An article whose summaries were all rated alike is left out, and a measure that "
        f"scores them all alike gets 0. Nothing was fitted to these ratings. Here {models}."
    )
    if lab.preset != "paper":
        method += f" Those were measured on {_TITLES[_MAIN_SET]} alone."
    paired = "The same correlations less those of ROUGE-1 against the first reference, article by article."
    return {
        "correlations": table("Agreement with people's ratings", method, None),
        "differences": table("Agreement, against ROUGE-1's", paired, found["rouge1", "ROUGE-1", _FIRST]),
    }


def _rank(aspect: str) -> int:
    return [*_ASPECTS, aspect].index(aspect)


def _estimates(correlations: Mapping[str, Floats], base: Mapping[str, Floats] | None) -> Row:
    row: Row = {}
    for column, values in correlations.items():
        if len(values):
            row |= tables.estimates([column], (values - base[column] if base else values)[:, None])
    return row


def spearman(scores: Floats, ratings: Floats) -> float:
    scores = scores.round(6)  # so that floating-point noise doesn't break ties
    return float(np.corrcoef(rankdata(scores), rankdata(ratings))[0, 1]) if np.ptp(scores) else 0.0


def _scores(lab: Lab, rated: Sequence[_Rated], corpus: str) -> dict[tuple[str, str, str], list[Floats]]:
    """For each row of the table, each article's scores of its outputs."""
    found = {}
    for metric, references, labels in _measures(lab, max(len(one.article.references) for one in rated) > 1):
        if metric.downloads and corpus != _MAIN_SET and lab.preset != "paper":
            continue
        kept = None if references in (_BEST, _MEAN) else 1
        articles = [replace(one.article, references=one.article.references[:kept]) for one in rated]
        progress = tqdm(articles, f"{corpus}: {metric.name}", unit=" articles", disable=None, leave=False)
        scores = list(map(partial(remembered_scores, metric), progress))
        for key, label in labels.items():
            found[key, label, references] = [np.array([one[key] for one in own]) for own in scores]
    words = [np.array([len(text.split()) for text in one.article.outputs.values()], dtype=float) for one in rated]
    return found | {("words", "Length in words", _NONE): words}


def _measures(lab: Lab, several_references: bool) -> list[_Measure]:
    def whole(metric: Metric, references: str) -> _Measure:
        return _Measure(metric, references, {key: column.label for key, column in metric.columns.items()})

    first, *others = (
        whole(kind(device=lab.trials.device), _FIRST if kind.needs_reference else _NONE) for kind in METRICS.values()
    )
    recall = _Measure(Rouge(EvalSettings(byte_limit=10**6)), _FIRST, {"rouge1": "ROUGE-1 recall"})  # nothing is cut
    against_all = [whole(Rouge(), _BEST), whole(Rouge(EvalSettings(mean_of_references=True)), _MEAN)]
    return [first, recall, *against_all * several_references, *others]


def _read(path: Path) -> list[_Rated]:
    """Read a corpus whose rows also have `systems`, each with its name as `system`, its `output` and its `ratings`."""
    articles = list(read_corpus(path))
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
            rows = [json.loads(line)["systems"] for line in file if line.strip()]
        return [
            _Rated(
                replace(article, outputs={str(place): one["output"] for place, one in enumerate(systems)}),
                {key: np.array([one["ratings"][key] for one in systems], dtype=float) for key in rows[0][0]["ratings"]},
            )
            for article, systems in zip(articles, rows, strict=True)
        ]
    except (KeyError, IndexError, TypeError, ValueError):
        raise InputError(f'{path}: each line needs "systems", each with an "output" and the same "ratings".') from None
