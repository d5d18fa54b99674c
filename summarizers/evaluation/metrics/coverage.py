"""The ROUGE-1 that wordcover expects a summary to get, from the article alone.

The j-th use of a stem is a hit if the reference has it at least j times, and wordcover forecasts the chance of that.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from summarizers.cards import GRAPH
from summarizers.corpora.corpus import Article
from summarizers.errors import InputError
from summarizers.evaluation.metrics.base import Metric
from summarizers.evaluation.results import Column, checkpoint_hash
from summarizers.registry import checkpoint_folder, load
from summarizers.text.document import Document
from summarizers.text.tokens import stems, tokenize

if TYPE_CHECKING:
    from summarizers.models.wordcover.exported import ExportedWordCover


class Coverage(Metric):
    name = "coverage"
    description = (
        "Coverage is the ROUGE-1 that wordcover expects a summary to get against a person's, from 0 to 100. It needs "
        "no reference."
    )
    caveat = "Coverage favours wordcover, which picks its sentences to maximize it."
    columns: ClassVar = {"coverage": Column("Coverage", 2), "coverage_recall": Column("Coverage recall", 2)}
    default_model = "wordcover"

    @cached_property
    def signature(self) -> str:
        return f"coverage:{checkpoint_hash(self._folder)[:8]}"

    @cached_property
    def _folder(self) -> Path:
        return checkpoint_folder(self.model)

    def load(self) -> "ExportedWordCover":
        return _wordcover(self._folder)

    def score(self, article: Article, document: Document, summaries: Sequence[str]) -> list[list[float]]:
        skipped = document.skipped()
        if len(skipped) == len(document.sentences):
            skipped = document.skipped(skip_boilerplate=False)
        if not (sentences := [one for index, one in enumerate(document.sentences) if index not in skipped]):
            return [[0.0, 0.0] for _ in summaries]
        forecast = self.load().forecast(sentences)
        rows, scores = forecast.reading.stems, []
        for summary in summaries:
            uses = Counter(stems(tokenize(summary)))
            hits = float(sum(forecast.stems[rows[stem], :count].sum() for stem, count in uses.items() if stem in rows))
            scores.append([200 * hits / (uses.total() + forecast.length), min(100.0, 100 * hits / forecast.length)])
        return scores


@lru_cache(maxsize=2)
def _wordcover(folder: Path) -> "ExportedWordCover":
    from summarizers.models.wordcover.exported import ExportedWordCover

    model = load(folder)
    if not isinstance(model, ExportedWordCover):
        raise InputError(f"coverage needs a wordcover checkpoint with its {GRAPH}, and {folder.name} is not one.")
    return model
