"""Measure the shipped DeepChannel models' attention to reference summaries, as in Shi et al.'s Figures 3 and 4."""

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

import numpy as np

from summarizers.evaluation import tables
from summarizers.evaluation.oracle import Oracle
from summarizers.evaluation.results import Column, Table
from summarizers.models.base import Summarizer
from summarizers.models.salience import Salience, summary_sentences
from summarizers.registry import load
from summarizers.text.document import Document, Sentence, summary_lines
from training.experiments.lab import Lab

RAW_NEWS = "cnndm-raw/valid.jsonl.gz"
_ARTICLES = 500
_MODELS = ("deepchannel", "deepchannel-nopenalty")


class Weighed(NamedTuple):
    own: Salience  # of the article's reference
    other: Salience  # of the next article's reference
    sources: list[int]  # for each reference sentence, the row in `own` of the sentence that matches it best


def auc(values: np.ndarray, sources: list[int]) -> float:
    """The chance that a source has a higher value than another sentence. A tie counts half."""
    is_source = np.isin(np.arange(len(values)), sources)
    return (np.sign(values[is_source, None] - values[~is_source]).mean() + 1) / 2


_MEASURES: dict[str, Callable[[Weighed], float]] = {
    "AUC with which Covered ranks sources above other sentences": lambda w: auc(w.own.covered, w.sources),
    "The same for P(d | S)": lambda w: auc(w.own.chances, w.sources),
    "Articles with a source among the three least covered": lambda w: bool({*w.own.least_covered(3)} & {*w.sources}),
    "Sources that attend most to their own highlight": lambda w: np.mean(
        [w.own.attention[row].argmax() == column for column, row in enumerate(w.sources)]
    ),
    "Covered, for a source": lambda w: w.own.covered[w.sources].mean(),
    "Covered, for any other sentence": lambda w: np.delete(w.own.covered, w.sources).mean(),
    "Covered, given another article's highlights": lambda w: w.other.covered.mean(),
    "The penalty (equation 5)": lambda w: w.own.penalty,
    "Sharpness": lambda w: w.own.sharpness,
    "Sharpness if attention were even": lambda w: 1 / len(w.own.summary),
    "The least attended column, over an even share": lambda w: w.own.shares.min() * len(w.own.summary),
}


def attention(lab: Lab) -> dict[str, Table]:
    every = ((row["article"], sentences(row["summary"])) for row in lab.json_lines(lab.data / RAW_NEWS))
    pairs = list(islice(((Document.from_text(text), own) for text, own in every if len(own) > 1), _ARTICLES))
    models, found = [load(name, lab.trials.device) for name in _MODELS], []
    for name in _MODELS:
        lab.note_checkpoint(name)
    for (document, own), (_, other) in zip(pairs, pairs[1:] + pairs[:1], strict=True):
        both = [weigh(model, document, own, other) for model in models]
        if all(len(set(each.sources)) < len(each.own.indices) for each in both):  # Otherwise there is no AUC.
            found.append([[measure(each) for each in both] for measure in _MEASURES.values()])
    rows = [
        {"measure": name, "with": round(ours.mean(), 4), "without": round(twins.mean(), 4)}
        | tables.estimates(["difference"], (ours - twins)[:, None])
        for name, (ours, twins) in zip(_MEASURES, np.array(found, float).transpose(1, 2, 0), strict=True)
    ]
    columns = {"measure": Column("Measure"), "with": Column(_MODELS[0], 3), "without": Column(_MODELS[1], 3)}
    method = (
        f"Means over {len(found)} articles, each against its highlights. A highlight's source is the sentence with the "
        "highest ROUGE-1 F1 against it. The intervals are paired, and cover the choice of articles only."
    )
    return {"attention": Table("The heatmaps", method, columns | {"difference": Column("Difference", 3, True)}, rows)}


def sentences(reference: str) -> list[Sentence]:
    return summary_sentences([each for line in summary_lines(reference) for each in Document.from_text(line).sentences])


def weigh(model: Summarizer, document: Document, own: list[Sentence], other: list[Sentence]) -> Weighed:
    found = model.salience(document, own)
    oracle = Oracle([document.sentences[index].tokens for index in found.indices], [each.tokens for each in own])
    return Weighed(found, model.salience(document, other), oracle.matches())
