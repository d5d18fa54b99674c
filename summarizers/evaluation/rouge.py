"""Stemmed ROUGE from rouge-score, on original text."""

from collections.abc import Sequence
from statistics import fmean

from rouge_score import tokenize

from summarizers.text.document import summary_lines
from summarizers.text.tokens import stem

METRIC_NAMES = {"rouge1": "ROUGE-1", "rouge2": "ROUGE-2", "rougeLsum": "ROUGE-Lsum"}
METRICS = tuple(METRIC_NAMES)


class _CachedStemming:
    """rouge-score's own tokenizer, but remembering stems, which halves its time."""

    stem = staticmethod(stem)

    def tokenize(self, text: str) -> list[str]:
        return list(tokenize.tokenize(text, self))


def rouge(
    summary: str,
    references: Sequence[str],
    metrics: Sequence[str] = METRICS,
    *,
    byte_limit: int | None = None,
    mean: bool = False,
) -> list[float]:
    """Each metric's F1 against its best reference, from 0 to 100. A text without line breaks is split into sentences.

    With a byte limit it is recall, with both sides cut to that length, as in DUC. `mean` averages over the references.
    """
    from rouge_score import rouge_scorer  # it imports NLTK, a second that batch and a page's first paint don't need

    scorer = rouge_scorer.RougeScorer(list(metrics), tokenizer=_CachedStemming())
    lines = _lined(summary, byte_limit)
    scores = [scorer.score(_lined(reference, byte_limit), lines) for reference in references]
    values = [[one[metric].recall if byte_limit else one[metric].fmeasure for one in scores] for metric in metrics]
    return [100 * (fmean(each) if mean else max(each)) for each in values]


def _lined(text: str, byte_limit: int | None) -> str:
    lines = "\n".join(summary_lines(text))
    return lines.encode(errors="replace")[:byte_limit].decode(errors="ignore") if byte_limit else lines
