"""REP-n (Zhong et al. 2019, equation 1): distinct n-grams over all n-grams, so higher means less repetition."""

from collections.abc import Sequence
from typing import ClassVar

from summarizers.corpora.corpus import Article
from summarizers.evaluation.metrics.base import Metric
from summarizers.evaluation.results import Column
from summarizers.text.document import Document, summary_tokens
from summarizers.text.tokens import words

SENTENCES = 6  # the summary length in the paper's Figures 1a and 1c
ORDERS = (1, 2, 3)
REP_KEYS = ("repetition_1", "repetition_2", "repetition")  # the score's key for each of ORDERS


class Repetition(Metric):
    name = "repetition"
    description = "REP-n is the share of a summary's n-grams that are distinct, so higher means less repetition."
    columns: ClassVar = {REP_KEYS[n - 1]: Column(f"REP-{n}", 3) for n in reversed(ORDERS)}

    @property
    def signature(self) -> str:
        return "repetition:distinct"

    def score(self, article: Article, document: Document, summaries: Sequence[str]) -> list[list[float]]:
        return [repetition(summary)[::-1] for summary in summaries]


def repetition(summary: str) -> list[float]:
    """Return REP-1, -2 and -3 over lower-cased words. No n-gram spans two sentences. Without n-grams, REP is 1."""
    sentences = list(map(words, summary_tokens(summary)))
    grams = ([tuple(one[i : i + n]) for one in sentences for i in range(len(one) - n + 1)] for n in ORDERS)
    return [len(set(found)) / len(found) if found else 1.0 for found in grams]
