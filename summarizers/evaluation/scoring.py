"""Score systems on a corpus, each beside Lead on the same articles."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from summarizers.errors import InputError
from summarizers.evaluation import bootstrap
from summarizers.evaluation.corpus import Article, read_predictions
from summarizers.evaluation.counts import SentenceCounts
from summarizers.evaluation.rouge import METRICS, rouge
from summarizers.models.base import Summarizer
from summarizers.models.baselines import Lead
from summarizers.summary import Summary
from summarizers.text.document import TEXT_VERSION, Document


class Scored(NamedTuple):
    """One article's summaries: each system's, and last Lead's."""

    scores: list[list[float]]  # (system, metric)
    words: list[int]
    domain: str


@dataclass(frozen=True)
class Protocol:
    """The settings under which every model summarizes a corpus and is scored."""

    counts: SentenceCounts
    skip_boilerplate: bool = True
    block_trigrams: bool = False
    byte_limit: int | None = None  # score recall on that many bytes, in place of F1
    mean_of_references: bool = False  # in place of the best

    def summarize(self, model: Summarizer, article: Article, document: Document | None = None) -> Summary:
        """Only a model that asks for the reference, the oracle, is shown it."""
        options: dict[str, Any] = {"reference": article.references[0]} if "reference" in model.options else {}
        count = self.counts.of(article)
        options |= {"skip_boilerplate": self.skip_boilerplate, "block_trigrams": self.block_trigrams}
        return model.summarize(document or article.text, count, **options)

    def summarize_many(
        self, model: Summarizer, articles: Sequence[Article], documents: Sequence[Document]
    ) -> list[Summary]:
        if "reference" in model.options:
            return [self.summarize(model, *each) for each in zip(articles, documents, strict=True)]
        counts = list(map(self.counts.of, articles))
        return model.summarize_many(
            documents, counts, skip_boilerplate=self.skip_boilerplate, block_trigrams=self.block_trigrams
        )

    def beside_lead(self, summaries: Sequence[str], article: Article, document: Document) -> Scored:
        lead = replace(self, block_trigrams=False).summarize(Lead(), article, document)  # the usual baseline
        texts = [*summaries, lead.text]
        scores = {text: self.score(text, article) for text in set(texts)}
        return Scored([scores[text] for text in texts], [len(text.split()) for text in texts], article.domain or "")

    def score(self, summary: str, article: Article) -> list[float]:
        return rouge(summary, article.references, byte_limit=self.byte_limit, mean=self.mean_of_references)

    @property
    def signature(self) -> str:
        return (
            f"rouge-score:{version('rouge-score')}|stem:yes"
            f"{f'|recall:{self.byte_limit}-bytes' if self.byte_limit else ''}"
            f"|references:{'mean' if self.mean_of_references else 'best'}|sentences:{self.counts}"
            f"|boilerplate:{'skipped' if self.skip_boilerplate else 'kept'}"
            f"{'|trigrams:blocked' if self.block_trigrams else ''}|text:{TEXT_VERSION}"
            f"|bootstrap:{bootstrap.RESAMPLES}|seed:{bootstrap.SEED}"
        )


@dataclass(frozen=True)
class System:
    name: str
    summarize: Callable[[Article, Document], str]

    @classmethod
    def from_model(cls, model: Summarizer, protocol: Protocol) -> "System":
        return cls(model.name, lambda article, document: protocol.summarize(model, article, document).text)

    @classmethod
    def from_file(cls, path: Path, articles: Sequence[Article]) -> "System":
        name, summaries = saved_summaries(path, articles)
        return cls(name, lambda article, _: summaries[str(article.id)])


def saved_summaries(path: Path, articles: Sequence[Article]) -> tuple[str, dict[str, str]]:
    """The name of a predictions file's system, and its summaries by id, with one for each of the articles."""
    summaries = read_predictions(path)
    seen = set()
    for article in articles:
        if str(article.id) not in summaries:
            raise InputError(f"{path} has no summary for id {article.id!r} ({article.where}).")
        if str(article.id) in seen:
            raise InputError(f"{article.where}: a second article with id {article.id!r}.")
        seen.add(str(article.id))
    return path.name.removesuffix(".gz").removesuffix(".jsonl"), summaries


def evaluate(systems: Sequence[System], articles: Iterable[Article], protocol: Protocol) -> list[dict[str, Any]]:
    """A row for each system, with scores from 0 to 100."""
    scored = []
    for article in articles:
        document = Document.from_text(article.text)
        summaries = [system.summarize(article, document) for system in systems]
        scored.append(protocol.beside_lead(summaries, article, document))
    return report([system.name for system in systems], scored, protocol)


def report(names: Sequence[str], scored: Sequence[Scored], protocol: Protocol) -> list[dict[str, Any]]:
    """The rows that evaluate returns, from articles that are already scored."""
    scores, words, domains = zip(*scored, strict=True)
    table, labels = np.array(scores), np.array(domains)  # (article, system, metric), (article,)
    rows = []
    for column, name in enumerate(names):
        own = table[:, column]
        by_domain = {domain: own[labels == domain] for domain in sorted(set(domains) - {""})}
        rows.append(
            {
                "model": name,
                "articles": len(own),
                **_estimate(own),
                "versus_lead": _estimate(own - table[:, -1]),
                "words": round(float(np.mean(words, 0)[column]), 1),
                "domains": {domain: {"articles": len(part), **_means(part)} for domain, part in by_domain.items()},
                "signature": protocol.signature,
            }
        )
    return rows


def _means(scores: NDArray[np.floating]) -> dict[str, Any]:
    return dict(zip(METRICS, scores.mean(0).round(4).tolist(), strict=True))


def _estimate(scores: NDArray[np.floating]) -> dict[str, Any]:
    intervals = dict(zip(METRICS, bootstrap.interval(scores).round(4).tolist(), strict=True))
    return _means(scores) | {"intervals": intervals}
