"""Stemmed ROUGE F1 from rouge-score, on original text."""

from collections.abc import Sequence

from rouge_score import rouge_scorer, tokenize

from summarizers.text.document import summary_lines
from summarizers.text.tokens import stem

METRIC_NAMES = {"rouge1": "ROUGE-1", "rouge2": "ROUGE-2", "rougeLsum": "ROUGE-Lsum"}
METRICS = tuple(METRIC_NAMES)


class _CachedStemming:
    """rouge-score's own tokenizer, but remembering stems, which halves its time."""

    stem = staticmethod(stem)

    def tokenize(self, text: str) -> list[str]:
        return list(tokenize.tokenize(text, self))


def rouge(summary: str, references: Sequence[str], metrics: Sequence[str] = METRICS) -> list[float]:
    """Each metric against its best reference, from 0 to 100. A text without line breaks is split into sentences."""
    scorer = rouge_scorer.RougeScorer(list(metrics), tokenizer=_CachedStemming())
    scores = scorer.score_multi([_lined(reference) for reference in references], _lined(summary))
    return [100 * scores[metric].fmeasure for metric in metrics]


def _lined(text: str) -> str:
    return "\n".join(summary_lines(text))
