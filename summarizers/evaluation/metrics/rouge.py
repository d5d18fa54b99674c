"""Stemmed ROUGE from rouge-score, on original text."""

from collections.abc import Sequence
from importlib.metadata import version
from statistics import fmean
from typing import ClassVar

from rouge_score import tokenize

from summarizers.corpora.corpus import Article
from summarizers.evaluation.metrics.base import Metric
from summarizers.evaluation.results import Column
from summarizers.text.document import Document, summary_lines
from summarizers.text.tokens import stem

ROUGE_NAMES = {"rouge1": "ROUGE-1", "rouge2": "ROUGE-2", "rougeLsum": "ROUGE-Lsum"}
ROUGE_KEYS = tuple(ROUGE_NAMES)


class Rouge(Metric):
    name = "rouge"
    description = (
        "ROUGE counts what a summary shares with one that a person wrote, from 0 to 100: single words (1), "
        "pairs of words (2), or longest sequences of words (Lsum)."
    )
    columns: ClassVar = {key: Column(name, 2) for key, name in ROUGE_NAMES.items()}
    main_columns = 3
    needs_reference = True

    @property
    def signature(self) -> str:
        limit = self.settings.byte_limit
        return (
            f"rouge-score:{version('rouge-score')}|stem:yes{f'|recall:{limit}-bytes' if limit else ''}"
            f"|references:{'mean' if self.settings.mean_of_references else 'best'}"
        )

    def score(self, article: Article, document: Document, summaries: Sequence[str]) -> list[list[float]]:
        limit, mean = self.settings.byte_limit, self.settings.mean_of_references
        return [rouge(summary, article.references, byte_limit=limit, mean=mean) for summary in summaries]


class _CachedStemming:
    """rouge-score's tokenizer with cached stems, which halves its time."""

    stem = staticmethod(stem)

    def tokenize(self, text: str) -> list[str]:
        return list(tokenize.tokenize(text, self))


def rouge(
    summary: str,
    references: Sequence[str],
    metrics: Sequence[str] = ROUGE_KEYS,
    *,
    byte_limit: int | None = None,
    mean: bool = False,
) -> list[float]:
    """Each metric's F1 against its best reference, from 0 to 100. A text without line breaks is split into sentences.

    With a byte limit it is recall, with both sides cut to that length, as in DUC. `mean` averages over the references.
    """
    from rouge_score import rouge_scorer  # deferred: it imports NLTK, which would delay batch and pages by a second

    scorer = rouge_scorer.RougeScorer(list(metrics), tokenizer=_CachedStemming())
    lines = _as_lines(summary, byte_limit)
    scores = [scorer.score(_as_lines(reference, byte_limit), lines) for reference in references]
    values = [[one[metric].recall if byte_limit else one[metric].fmeasure for one in scores] for metric in metrics]
    return [100 * (fmean(each) if mean else max(each)) for each in values]


def _as_lines(text: str, byte_limit: int | None) -> str:
    lines = "\n".join(summary_lines(text))
    return lines.encode(errors="replace")[:byte_limit].decode(errors="ignore") if byte_limit else lines
