"""Show a model an article's sentences in another order, to see whether it goes by their words or by their places."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from summarizers.models.base import Summarizer
from summarizers.text.document import Document


class Probe(NamedTuple):
    """Numbered as in the original document."""

    picks: list[int]
    scores: dict[int, float]


def probe(model: Summarizer, document: Document, order: Sequence[int], sentences: int, **options: Any) -> Probe:
    """The model reads just these sentences, in this order. They are not joined and split again."""
    moved = replace(document, sentences=tuple(document.sentences[index] for index in order))
    summary = model.summarize(moved, sentences, skip_boilerplate=False, **options)
    return Probe(sorted(order[index] for index in summary.indices), dict(zip(order, summary.scores, strict=True)))
