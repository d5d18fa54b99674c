"""A metric scores any summaries of an article, whoever wrote them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from summarizers.corpora.corpus import Article
from summarizers.evaluation.results import Column
from summarizers.evaluation.settings import EvalSettings
from summarizers.text.document import Document


class Metric(ABC):
    """It never changes, so threads can share it. A subclass imports torch only when it loads its model."""

    name: ClassVar[str]
    description: ClassVar[str]
    caveat = ""  # what a table of its scores must say
    columns: ClassVar[dict[str, Column]]  # by key: first the metric's own name, and then its parts
    main_columns = 1  # how many of them a narrow table shows
    needs_reference = False
    default_model = ""  # of a metric that runs a network
    downloads = False  # whether that comes from the Hugging Face hub

    def __init__(self, settings: EvalSettings | None = None, model: str = "", device: str = "cpu") -> None:
        self.settings, self.model, self.device = settings or EvalSettings(), model or self.default_model, device

    @property
    @abstractmethod
    def signature(self) -> str:
        """All that decides its scores, but for the texts and the rules that split them."""

    def load(self) -> object:
        """Its model, if it has one, which is downloaded on first use and then kept in memory."""
        return None

    @abstractmethod
    def score(self, article: Article, document: Document, summaries: Sequence[str]) -> list[list[float]]:
        """(summary, column). A summary may be empty."""
