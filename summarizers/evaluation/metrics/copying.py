"""How much a summary copies: the coverage, density and compression of Grusky et al. 2018, and new bigrams."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import ClassVar

from summarizers.corpora.corpus import Article
from summarizers.evaluation.metrics.base import Metric
from summarizers.evaluation.results import Column
from summarizers.evaluation.tracing import Tracer
from summarizers.text.document import Document, summary_tokens
from summarizers.text.tokens import words


class Copying(Metric):
    name = "copying"
    description = (
        "Copied words is the share of a summary's words that the article has. Density is the mean length of the copied "
        "run that a word is in, compression the article's length over the summary's, and new bigrams the share of "
        "its word pairs that the article lacks. They describe a summary: higher is neither better nor worse."
    )
    columns: ClassVar = {
        "copying": Column("Copied words (%)", 1),
        "copying_density": Column("Density", 1),
        "copying_compression": Column("Compression", 1),
        "copying_new_bigrams": Column("New bigrams (%)", 1),
    }

    @property
    def signature(self) -> str:
        return "copying:uncased-words"

    def score(self, article: Article, document: Document, summaries: Sequence[str]) -> list[list[float]]:
        tracer = Tracer(document)
        return [_copying(tracer, list(map(words, summary_tokens(summary)))) for summary in summaries]


def _copying(tracer: Tracer, sentences: list[list[str]]) -> list[float]:
    if not (summary := list(chain.from_iterable(sentences))):
        return [0.0] * len(Copying.columns)
    lengths = [fragment.length for fragment in tracer.fragments(summary)]
    bigrams = [bigram for sentence in sentences for bigram in pairwise(sentence)]
    return [
        100 * sum(lengths) / len(summary),
        sum(length**2 for length in lengths) / len(summary),
        len(tracer.words) / len(summary),
        100 * sum(not tracer.has(bigram) for bigram in bigrams) / max(len(bigrams), 1),
    ]
