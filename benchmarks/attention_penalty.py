"""What DeepChannel's attention is like with and without the penalty, on reference summaries as in Figures 3 and 4.

Usage: python benchmarks/attention_penalty.py CORPUS
"""

import sys
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import numpy as np

import summarizers
from summarizers.evaluation.bootstrap import interval
from summarizers.evaluation.corpus import read_corpus
from summarizers.models.salience import Salience
from summarizers.text.document import Document, Sentence, summary_lines

ARTICLES = 500
NAMES = ("deepchannel", "deepchannel-nopenalty")
UNATTENDED = 0.1  # of an even share

# Each is given the salience of an article's own reference, and of the next article's.
MEASURES: dict[str, Callable[[Salience, Salience], float]] = {
    "Penalty": lambda own, _: own.penalty,
    "Sharpness": lambda own, _: own.sharpness,
    "Sharpness if attention were even": lambda own, _: 1 / len(own.summary),
    "Share of the least attended column": lambda own, _: own.shares.min(),
    "Summaries with an unattended column": lambda own, _: own.shares.min() * len(own.summary) < UNATTENDED,
    "Mean P(d | S), own reference": lambda own, _: own.chances.mean(),
    "Mean P(d | S), another article's": lambda _, other: other.chances.mean(),
    "Own reference is the more salient": lambda own, other: own.score > other.score,
}


def sentences(reference: str) -> list[Sentence]:
    return [sentence for line in summary_lines(reference) for sentence in Document.from_text(line).sentences]


def main(corpus: Path) -> None:
    every = ((article.text, sentences(article.references[0])) for article in read_corpus(corpus))
    pairs = list(islice(((Document.from_text(text), own) for text, own in every if len(own) > 1), ARTICLES))
    models = [summarizers.load(name) for name in NAMES]
    found = np.zeros((len(models), len(pairs), len(MEASURES)))
    for row, ((document, own), (_, other)) in enumerate(zip(pairs, pairs[1:] + pairs[:1], strict=True)):
        for model, values in zip(models, found, strict=True):
            both = model.salience(document, own), model.salience(document, other)
            values[row] = [measure(*both) for measure in MEASURES.values()]
    print(f"{len(pairs)} articles. {NAMES[0]}, {NAMES[1]}, and the first less the second with its 95% interval:")
    for name, (a, b), (low, high) in zip(MEASURES, found.mean(1).T, interval(found[0] - found[1]), strict=True):
        print(f"{name:38} {a:7.3f} {b:7.3f} {a - b:+7.3f} ({low:+.3f} to {high:+.3f})")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
