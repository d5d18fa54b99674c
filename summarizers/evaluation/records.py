"""What a summary of an article amounts to in numbers. Every table of a corpus is made from these; they hold no text."""

from typing import NamedTuple

from summarizers.evaluation.corpus import Article
from summarizers.evaluation.length import pick_lengths
from summarizers.evaluation.position import pick_places
from summarizers.evaluation.repetition import repetition
from summarizers.evaluation.scoring import Protocol
from summarizers.models.base import Summarizer
from summarizers.text.document import Document, summary_tokens
from summarizers.text.tokens import words


class Record(NamedTuple):
    rouge: list[float]
    lengths: list[int]  # of each sentence, in the order picked
    picks: list[int]  # the document's sentences, in that order
    places: list[int]  # the same, counted among the sentences that were read
    sentences: int  # that were read
    repetition: list[float]
    words: int  # of the summary as it is shown, which is how `sumlens evaluate` counts them


class Recorder:
    """One article, split once for all models. Models that pick the same sentences share one ROUGE computation."""

    def __init__(self, article: Article) -> None:
        self.article = article
        self.document = Document.from_text(article.text)
        self._scores: dict[object, list[float]] = {}
        self._summaries: dict[object, tuple[str, Record]] = {}  # with their records, but for the scores

    def record(self, model: Summarizer, protocol: Protocol) -> Record:
        key = model, protocol.counts.of(self.article), protocol.skip_boilerplate, protocol.block_trigrams
        if key not in self._summaries:
            summary = protocol.summarize(model, self.article, self.document)
            picks = [step.index for step in summary.steps]
            size = len(summary.text.split())
            unscored = Record([], pick_lengths(summary), picks, *pick_places(summary), repetition(summary), size)
            self._summaries[key] = summary.text, unscored
        text, unscored = self._summaries[key]
        return unscored._replace(rouge=self._score(text, protocol))

    def record_text(self, summary: str, protocol: Protocol) -> Record:
        """For a summary that was written, not picked: it has only scores and lengths."""
        lengths = [len(words(tokens)) for tokens in summary_tokens(summary)]
        return Record(self._score(summary, protocol), lengths, [], [], 0, [], len(summary.split()))

    def _score(self, summary: str, protocol: Protocol) -> list[float]:
        if (key := (summary, protocol.byte_limit, protocol.mean_of_references)) not in self._scores:
            self._scores[key] = protocol.score(summary, self.article)
        return self._scores[key]
