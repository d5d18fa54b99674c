"""The ROUGE by which a run chooses its checkpoint."""

from collections.abc import Sequence

import numpy as np

from summarizers.evaluation.corpus import Article
from summarizers.evaluation.rouge import rouge
from summarizers.models.network import Network, TrainedSummarizer
from summarizers.text.document import Document

_METRICS = ("rouge1", "rouge2")  # ROUGE-Lsum would take longer than the model does


class Validation:
    def __init__(self, articles: Sequence[Article], sentences: int | None) -> None:
        self._sentences = sentences
        self._articles = [(Document.from_text(article.text), article.references) for article in articles]

    def __call__(self, network: Network) -> dict[str, float]:
        """Mean scores over all the validation articles."""
        model = TrainedSummarizer("validation", network)
        scores = [
            rouge(model.summarize(document, self._sentences).text, references, _METRICS)
            for document, references in self._articles
        ]
        return dict(zip(_METRICS, np.mean(scores, 0).round(3).tolist(), strict=True))
