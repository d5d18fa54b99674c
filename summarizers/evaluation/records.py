"""What a summary of an article amounts to in numbers. Every table of a corpus is made from these; they hold no text."""

from functools import cache, partial
from typing import NamedTuple

from summarizers.evaluation.corpus import Article
from summarizers.evaluation.length import pick_lengths
from summarizers.evaluation.position import pick_places
from summarizers.evaluation.repetition import repetition
from summarizers.evaluation.rouge import rouge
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


class Recorder:
    """One article, split once for all models. Models that pick the same sentences share one ROUGE computation."""

    def __init__(self, article: Article) -> None:
        self.article = article
        self.document = Document.from_text(article.text)
        self._rouge = cache(partial(rouge, references=article.references))
        self._made: dict[tuple[Summarizer, int | None, bool], Record] = {}

    def record(self, model: Summarizer, protocol: Protocol) -> Record:
        key = model, protocol.counts.of(self.article), protocol.skip_boilerplate
        if key not in self._made:
            summary = protocol.summarize(model, self.article, self.document)
            picks = [step.index for step in summary.steps]
            self._made[key] = Record(
                self._rouge(summary.text), pick_lengths(summary), picks, *pick_places(summary), repetition(summary)
            )
        return self._made[key]

    def record_text(self, summary: str) -> Record:
        """For a summary that was written, not picked: it has only scores and lengths."""
        return Record(self._rouge(summary), [len(words(tokens)) for tokens in summary_tokens(summary)], [], [], 0, [])
