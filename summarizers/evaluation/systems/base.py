"""A system gives a summary's text, and its picks if it has them."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from summarizers.corpora.corpus import Article
from summarizers.evaluation.settings import EvalSettings
from summarizers.models.base import Summarizer
from summarizers.summary import Summary
from summarizers.text.document import Document


class Output(NamedTuple):
    text: str
    picked: Summary | None = None  # from a system that picks the article's sentences
    words_read: int | None = None  # from a system that had to cut the article


class System(ABC):
    name: str
    needs_reference = False

    @abstractmethod
    def summarize(self, articles: Sequence[Article], documents: Sequence[Document]) -> list[Output]:
        """An output for each article. The documents are the same articles, split into sentences."""

    def key(self, article: Article) -> Hashable:
        """Systems with the same key for an article give the same summary of it."""
        return self


class Extractive(System):
    """One of sumlens's own models."""

    def __init__(self, model: Summarizer, settings: EvalSettings) -> None:
        self.name, self.needs_reference = model.name, "reference" in model.options
        self.model, self.settings = model, settings

    def summarize(self, articles: Sequence[Article], documents: Sequence[Document]) -> list[Output]:
        return [Output(one.text, one) for one in self.settings.summarize_many(self.model, articles, documents)]

    def key(self, article: Article) -> Hashable:
        asked = self.settings
        length = asked.counts.of(article), asked.words, asked.ratio
        return self.model, length, asked.query, asked.skip_boilerplate, asked.block_trigrams


class Saved(System):
    """Summaries that were written elsewhere, and came with the articles."""

    def __init__(self, name: str) -> None:
        self.name = name

    def summarize(self, articles: Sequence[Article], documents: Sequence[Document]) -> list[Output]:
        return [Output(article.outputs[self.name]) for article in articles]
