"""The ROUGE by which a run chooses its checkpoint."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from summarizers.corpora.corpus import Article
from summarizers.evaluation.metrics.rouge import rouge
from summarizers.models.network import Network, TrainedSummarizer
from training import ranks

_METRICS = ("rouge1", "rouge2")  # ROUGE-Lsum would take longer than the model does
_BATCH = 32


def validate(network: Network, articles: Iterable[Article], sentences: int | None) -> dict[str, float]:
    """Return the mean ROUGE over all the articles. The ranks split the batches between them."""
    model, stream = TrainedSummarizer("validation", network), iter(articles)
    batches = iter(lambda: list(islice(stream, _BATCH)), [])

    def score() -> tuple[NDArray[np.float64], int]:
        sums, count = np.zeros(len(_METRICS)), 0
        for batch in islice(batches, ranks.rank(), None, ranks.world_size()):
            summaries = model.summarize_many([article.text for article in batch], sentences)
            for summary, article in zip(summaries, batch, strict=True):
                sums += rouge(summary.text, article.references, _METRICS)
            count += len(batch)
        return sums, count

    sums, counts = zip(*ranks.gathered(ranks.on_each(score)), strict=True)
    return dict(zip(_METRICS, (np.sum(sums, 0) / sum(counts)).round(3).tolist(), strict=True))
