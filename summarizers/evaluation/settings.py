"""The settings under which every model summarizes a corpus and is scored."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from summarizers.corpora.corpus import Article
from summarizers.errors import InputError
from summarizers.models.base import Summarizer
from summarizers.summary import Summary
from summarizers.text.document import TEXT_VERSION, Document


@dataclass(frozen=True)
class SentenceCounts:
    default: int | None = None  # if None and by_domain is empty, each model chooses its length
    by_domain: dict[str, int] = field(default_factory=dict)

    @classmethod
    def parse(cls, text: str | None) -> "SentenceCounts":
        """Parse "3", "cnn=2,dailymail=3" or "3,cnn=2"."""
        if text is None:
            return cls()
        counts = {}
        for part in text.split(","):
            domain, _, number = (piece.strip() for piece in part.rpartition("="))
            if not number.isdecimal() or int(number) < 1:
                raise InputError(f"A sentence count is a number of at least 1, or DOMAIN=NUMBER; not {part!r}.")
            counts[domain.casefold()] = int(number)
        return cls(counts.pop("", None), counts)

    def of(self, article: Article) -> int | None:
        count = self.by_domain.get((article.domain or "").casefold(), self.default)
        if count is None and self.by_domain:
            raise InputError(f"{article.where}: no sentence count for the domain {article.domain!r}; add one to -n.")
        return count

    def __str__(self) -> str:
        parts = [f"{domain}={count}" for domain, count in sorted(self.by_domain.items())]
        return ",".join([str(self.default), *parts] if self.default else parts) or "own"


@dataclass(frozen=True)
class EvalSettings:
    counts: SentenceCounts = field(default_factory=SentenceCounts)
    skip_boilerplate: bool = True
    block_trigrams: bool = False
    byte_limit: int | None = None  # ROUGE is recall on that many bytes, in place of F1
    mean_of_references: bool = False  # average over the references, instead of taking the best
    words: int | None = None  # `words` or `ratio` sets the length instead of `counts`
    ratio: float | None = None
    query: str | None = None

    def summarize_many(
        self, model: Summarizer, articles: Sequence[Article], documents: Sequence[Document]
    ) -> list[Summary]:
        """Summarize the articles. The reference is passed only to a model that asks for it: the oracle."""
        counts = list(map(self.counts.of, articles))
        options: dict[str, Any] = {"skip_boilerplate": self.skip_boilerplate, "block_trigrams": self.block_trigrams}
        options |= self._requests
        if "reference" not in model.options:
            return model.summarize_many(documents, counts, **options)
        summaries = []
        for one, document, count in zip(articles, documents, counts, strict=True):
            try:
                summaries.append(model.summarize(document, count, **options, reference=one.references[0]))
            except InputError as error:
                raise InputError(f"{one.where}: {error}") from None
        return summaries

    @property
    def signature(self) -> str:
        """The part of a signature that says how models summarized."""
        return (
            f"sentences:{self.counts}|boilerplate:{'skipped' if self.skip_boilerplate else 'kept'}"
            f"{'|trigrams:blocked' if self.block_trigrams else ''}|text:{TEXT_VERSION}"
        ) + "".join(f"|{name}:{value}" for name, value in self._requests.items())

    @property
    def _requests(self) -> dict[str, Any]:
        requests = {"words": self.words, "ratio": self.ratio, "query": self.query}
        return {name: value for name, value in requests.items() if value is not None}
