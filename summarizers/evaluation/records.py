"""The pipeline behind every evaluation: systems summarize a batch, metrics score it, and each summary gets a record."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from summarizers.corpora.corpus import Article
from summarizers.evaluation.metrics.base import Metric
from summarizers.evaluation.position import pick_places
from summarizers.evaluation.systems.base import Output, System
from summarizers.summary import Summary
from summarizers.text.document import Document, summary_tokens
from summarizers.text.tokens import words


class Record(NamedTuple):
    """One system's summary of one article. Every table is made from these."""

    scores: dict[str, float]  # by the metrics' keys
    lengths: list[int]  # of each sentence, in the order picked
    picks: list[int]  # sentence indices in the document, in the order picked; empty unless extractive
    places: list[int]  # the picks' indices among the sentences that were not skipped
    sentences: int  # how many sentences were not skipped
    words: int  # of the summary as it is shown
    text: str = ""
    words_read: int | None = None  # set only if the system had to truncate the article

    @classmethod
    def of(cls, output: Output) -> "Record":
        """Make a record of the output, with no scores yet."""
        text, picked, size = output.text, output.picked, len(output.text.split())
        if picked is None:
            lengths = [len(words(tokens)) for tokens in summary_tokens(text)]
            return cls({}, lengths, [], [], 0, size, text, output.words_read)
        return cls({}, pick_lengths(picked), [step.index for step in picked.steps], *pick_places(picked), size, text)


class Batch:
    """Articles, each split once for all systems and metrics. No summary is made twice, and none is scored twice."""

    def __init__(self, articles: Sequence[Article], documents: Sequence[Document] = ()) -> None:
        self.articles = articles
        self.documents = documents or [Document.from_text(article.text) for article in articles]
        self._made: dict[tuple[int, Hashable], Record] = {}
        self._scores: dict[tuple[int, str, str], dict[str, float]] = {}

    def records(self, systems: Sequence[System], metrics: Sequence[Metric]) -> list[list[Record]]:
        """Summarize and score the batch. The records are indexed [system][article]."""
        return self.scored([self.summarize(system) for system in systems], metrics)

    def summarize(self, system: System) -> list[Record]:
        keys = [(index, system.key(article)) for index, article in enumerate(self.articles)]
        if new := [key for key in keys if key not in self._made]:
            outputs = system.summarize([self.articles[i] for i, _ in new], [self.documents[i] for i, _ in new])
            self._made.update(zip(new, map(Record.of, outputs), strict=True))
        return [self._made[key] for key in keys]

    def scored(self, records: Sequence[Sequence[Record]], metrics: Sequence[Metric]) -> list[list[Record]]:
        """Add missing scores to records indexed [system][article]. Each article's summaries are scored together."""
        found = [list(own) for own in records]
        for metric in metrics:
            signature = metric.signature
            for index, (article, document) in enumerate(zip(self.articles, self.documents, strict=True)):
                waiting = [own for own in found if not metric.columns.keys() <= own[index].scores.keys()]
                texts = dict.fromkeys(own[index].text for own in waiting)
                if new := [text for text in texts if (index, signature, text) not in self._scores]:
                    for text, values in zip(new, metric.score(article, document, new), strict=True):
                        self._scores[index, signature, text] = dict(zip(metric.columns, values, strict=True))
                for own in waiting:
                    scores = own[index].scores | self._scores[index, signature, own[index].text]
                    own[index] = own[index]._replace(scores=scores)
        return found


def pick_lengths(summary: Summary) -> list[int]:
    """Return each pick's word count, in the order picked. It counts as ROUGE does, so tokenized and raw text agree."""
    return [len(words(summary.document.sentences[step.index].tokens)) for step in summary.steps]
