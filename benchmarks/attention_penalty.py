"""What DeepChannel's heatmap shows, with and without the penalty, on reference summaries as in Figures 3 and 4.

Usage: python benchmarks/attention_penalty.py CORPUS [MODEL TWIN]

The source of a reference's sentence is the article's sentence with the highest ROUGE-1 F1 against it.
"""

import sys
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

import summarizers
from summarizers.corpora.corpus import read_corpus
from summarizers.evaluation.bootstrap import interval
from summarizers.evaluation.oracle import Oracle
from summarizers.models.base import Summarizer
from summarizers.models.salience import Salience, summary_sentences
from summarizers.text.document import Document, Sentence, summary_lines

ARTICLES = 500
NAMES = ("deepchannel", "deepchannel-nopenalty")
UNATTENDED = 0.1  # of an even share


class Weighed(NamedTuple):
    own: Salience  # of the article's reference
    other: Salience  # of the next article's
    sources: list[int]  # a row for each column of `own`


def auc(values: np.ndarray, sources: list[int]) -> float:
    """The chance that a source has a higher value than another sentence. A tie counts half."""
    is_source = np.isin(np.arange(len(values)), sources)
    return (np.sign(values[is_source, None] - values[~is_source]).mean() + 1) / 2


MEASURES: dict[str, Callable[[Weighed], float]] = {
    "AUC of covered for the sources": lambda w: auc(w.own.covered, w.sources),
    "AUC of P(d | S) for the sources": lambda w: auc(w.own.chances, w.sources),
    "A source is among the three least covered": lambda w: bool(set(w.own.least_covered(3)) & set(w.sources)),
    "A source attends most to its own column": lambda w: np.mean(
        [w.own.attention[row].argmax() == column for column, row in enumerate(w.sources)]
    ),
    "A source's covered": lambda w: w.own.covered[w.sources].mean(),
    "Another sentence's covered": lambda w: np.delete(w.own.covered, w.sources).mean(),
    "Covered by another article's reference": lambda w: w.other.covered.mean(),
    "Penalty": lambda w: w.own.penalty,
    "Sharpness": lambda w: w.own.sharpness,
    "Sharpness if attention were even": lambda w: 1 / len(w.own.summary),
    "Least attended column, over an even share": lambda w: w.own.shares.min() * len(w.own.summary),
    "Summaries with an unattended column": lambda w: w.own.shares.min() * len(w.own.summary) < UNATTENDED,
    "Own reference is the more salient": lambda w: w.own.score > w.other.score,
}


def sentences(reference: str) -> list[Sentence]:
    return summary_sentences([each for line in summary_lines(reference) for each in Document.from_text(line).sentences])


def weigh(model: Summarizer, document: Document, own: list[Sentence], other: list[Sentence]) -> Weighed:
    found = model.salience(document, own)
    oracle = Oracle([document.sentences[index].tokens for index in found.indices], [each.tokens for each in own])
    return Weighed(found, model.salience(document, other), oracle.matches())


def main(corpus: Path, names: tuple[str, ...]) -> None:
    every = ((article.text, sentences(article.references[0])) for article in read_corpus(corpus))
    pairs = list(islice(((Document.from_text(text), own) for text, own in every if len(own) > 1), ARTICLES))
    models = [summarizers.load(name) for name in names]
    rows = []
    for (document, own), (_, other) in zip(pairs, pairs[1:] + pairs[:1], strict=True):
        both = [weigh(model, document, own, other) for model in models]
        if all(len(set(each.sources)) < len(each.own.indices) for each in both):  # otherwise there is no AUC
            rows.append([[measure(each) for measure in MEASURES.values()] for each in both])
    first, second = np.array(rows, float).swapaxes(0, 1)
    print(f"{len(rows)} articles. {names[0]}, {names[1]}, and the first less the second with its 95% interval:")
    for name, a, b, (low, high) in zip(MEASURES, first.mean(0), second.mean(0), interval(first - second), strict=True):
        print(f"{name:42} {a:7.3f} {b:7.3f} {a - b:+7.3f} ({low:+.3f} to {high:+.3f})")


if __name__ == "__main__":
    main(Path(sys.argv[1]), tuple(sys.argv[2:]) or NAMES)
