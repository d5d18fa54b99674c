"""A metric scores any summaries of an article, whoever wrote them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from summarizers.corpora.corpus import Article
from summarizers.evaluation.results import Column
from summarizers.evaluation.settings import EvalSettings
from summarizers.text.document import Document


class Metric(ABC):
    """A metric is immutable, so threads can share it. A subclass imports torch only when it loads its model."""

    name: ClassVar[str]
    description: ClassVar[str]
    caveat = ""  # a warning to print with any table of its scores
    columns: ClassVar[dict[str, Column]]  # by key: the main score first, and then its components
    main_columns = 1  # how many columns a narrow table shows
    needs_reference = False
    default_model = ""  # set only by a metric that runs a network
    downloads = False  # whether the model comes from the Hugging Face hub

    def __init__(self, settings: EvalSettings | None = None, model: str = "", device: str = "cpu") -> None:
        self.settings, self.model, self.device = settings or EvalSettings(), model or self.default_model, device

    @property
    @abstractmethod
    def signature(self) -> str:
        """A string of every setting that affects the scores, except the rules that split text."""

    def load(self) -> object:
        """Return the metric's model, if it has one. It is downloaded on first use and then kept in memory."""
        return None

    @abstractmethod
    def score(self, article: Article, document: Document, summaries: Sequence[str]) -> list[list[float]]:
        """Return the scores as (summary, column). A summary may be empty."""
