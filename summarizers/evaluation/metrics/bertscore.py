"""BERTScore (Zhang et al. 2020), as the bert-score package computes it without idf weights or rescaling."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from summarizers.corpora.corpus import Article
from summarizers.evaluation.metrics.base import Metric
from summarizers.evaluation.results import Column
from summarizers.hub import Pretrained, load_pretrained
from summarizers.text.document import Document

# The layer that bert-score uses for each model. For any other model, we use the last layer.
_LAYERS = {"distilbert-base-uncased": 5, "bert-base-uncased": 9, "roberta-base": 10, "roberta-large": 17}
Vectors = tuple[NDArray[np.float32], NDArray[np.bool_]]  # unit vectors (token, hidden); mask of non-special tokens


class BertScore(Metric):
    name = "bertscore"
    description = (
        "BERTScore matches each word of a summary with the closest in meaning in one that a person wrote, and the "
        "other way round, from 0 to 100. Even unrelated texts score high, so read only the differences."
    )
    columns: ClassVar = {
        "bertscore": Column("BERTScore", 2),
        "bertscore_precision": Column("BERTScore precision", 2),
        "bertscore_recall": Column("BERTScore recall", 2),
    }
    needs_reference = downloads = True
    default_model = "distilbert/distilbert-base-uncased"

    @property
    def _layer(self) -> int | None:
        return _LAYERS.get(self.model.rpartition("/")[2])

    @property
    def signature(self) -> str:
        references = "mean" if self.settings.mean_of_references else "best"
        return f"bertscore:{self.model},layer-{self._layer or 'last'},no-idf,{references}-reference"

    def load(self) -> Pretrained:
        return load_pretrained(self.model, "AutoModel", self.device, self._layer)

    def score(self, article: Article, document: Document, summaries: Sequence[str]) -> list[list[float]]:
        vectors = self._vectors([*article.references, *summaries])
        references, written = vectors[: len(article.references)], vectors[len(article.references) :]
        scores = np.array([[_match(summary, reference) for reference in references] for summary in written])
        return (100 * (scores.mean(1) if self.settings.mean_of_references else scores.max(1))).tolist()

    def _vectors(self, texts: Sequence[str]) -> list[Vectors]:
        pretrained, found = self.load(), {}
        # RoBERTa's tokens include the preceding space, and bert-score adds one before the first word too.
        spaced = ["".join(f" {word}" for word in text.split()) for text in texts]
        for places, batch in pretrained.batches(spaced):
            states = pretrained.model(**batch).last_hidden_state.cpu().numpy()
            for place, rows, encoding in zip(places, states, batch.encodings, strict=True):
                real = np.array(encoding.attention_mask, dtype=bool)
                own = ~np.array(encoding.special_tokens_mask, dtype=bool)
                found[place] = rows[real] / np.linalg.norm(rows[real], axis=1, keepdims=True), own[real]
        return [found[place] for place in range(len(texts))]


def _match(summary: Vectors, reference: Vectors) -> list[float]:
    """Return F1, precision and recall. Special tokens can be matched, but are left out of the means."""
    if not (summary[1].any() and reference[1].any()):
        return [0.0, 0.0, 0.0]
    similarity = summary[0] @ reference[0].T
    precision, recall = float(similarity.max(1)[summary[1]].mean()), float(similarity.max(0)[reference[1]].mean())
    return [2 * precision * recall / (precision + recall), precision, recall]
