"""What all models share: checking the request, passing over boilerplate and repeats, and building the Summary."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from summarizers.errors import InputError
from summarizers.models.length import Length
from summarizers.models.salience import Channel, Salience, summary_sentences
from summarizers.summary import SentenceSet, Step, Summary, Word
from summarizers.text.document import Document, Sentence


@dataclass(frozen=True)
class Selection:
    """A model's answer, with indices into the sentences that it was given."""

    scores: NDArray[np.floating]
    steps: list[Step]
    notices: list[str] = field(default_factory=list)
    words: Callable[[], list[Word]] = list
    sets: list[SentenceSet] = field(default_factory=list)
    stop_chances: list[float] = field(default_factory=list)
    main_point: int | None = None


class _Article(NamedTuple):
    document: Document
    skipped: dict[int, str]  # never all of its sentences
    notices: list[str]
    kept: list[int]  # the rest, which the model reads
    sentences: list[Sentence]


class Summarizer(ABC):
    """A loaded model. It never changes, so threads can share it."""

    name: str
    options: tuple[str, ...] = ()  # the keywords that summarize takes for this model alone
    chooses_length = False  # whether, given no length, it picks its own in place of three sentences
    _channel: Channel | None = None

    @property
    def has_salience(self) -> bool:
        return self._channel is not None

    def download_notice(self) -> str | None:
        """What to tell the user before a first call that will download something."""
        return None

    def summarize(
        self,
        text: str | Document,
        sentences: int | None = None,
        words: int | None = None,
        *,
        skip_boilerplate: bool = True,
        block_trigrams: bool = False,
        **options: Any,
    ) -> Summary:
        """Pick that many sentences, or as many as fit in that many words; with neither, the model's own length."""
        length = Length(sentences, words, block_trigrams)
        if unknown := sorted(set(options) - set(self.options)):
            raise InputError(f"{self.name} has no option {unknown[0]!r}; it has: {', '.join(self.options) or 'none'}.")
        article = _read(text, skip_boilerplate)
        return self._summary(article, length, self._select(article.sentences, length, **options))

    def summarize_many(
        self,
        texts: Sequence[str | Document],
        sentences: int | Sequence[int | None] | None = None,
        *,
        skip_boilerplate: bool = True,
        block_trigrams: bool = False,
    ) -> list[Summary]:
        """What summarize gives for each text, but faster. `sentences` is one length for all, or one for each."""
        if isinstance(texts, str | Document):
            raise InputError("summarize_many takes a list of texts; for one text, use summarize.")
        counts = sentences if isinstance(sentences, Sequence) else [sentences] * len(texts)
        if len(counts) != len(texts):
            raise InputError(f"There are {len(texts)} texts but {len(counts)} lengths; give one, or one for each.")
        lengths = [Length(count, None, block_trigrams) for count in counts]
        articles = [_read(text, skip_boilerplate) for text in texts]
        selections = self._select_many([article.sentences for article in articles], lengths)
        return [self._summary(*each) for each in zip(articles, lengths, selections, strict=True)]

    def salience(
        self, text: str | Document, summary: str | Sequence[Sentence], *, skip_boilerplate: bool = True
    ) -> Salience:
        """How well any summary, in anyone's words, accounts for the text. For the models with has_salience."""
        if self._channel is None:
            raise InputError(f"{self.name} can't weigh a given summary; deepchannel can.")
        sentences = summary_sentences(summary)
        article = _read(text, skip_boilerplate)
        found = self._channel.weigh(article.sentences, sentences)
        return replace(found, indices=[article.kept[index] for index in found.indices])

    @abstractmethod
    def _select(self, sentences: Sequence[Sentence], length: Length, **options: Any) -> Selection:
        """Choose among one or more distinct sentences, each of which has a word."""

    def _select_many(self, articles: Sequence[Sequence[Sentence]], lengths: Sequence[Length]) -> list[Selection]:
        return list(map(self._select, articles, lengths))

    def _summary(self, article: _Article, length: Length, selection: Selection) -> Summary:
        document, skipped, kept = article.document, article.skipped, article.kept
        picked = [article.sentences[step.index] for step in selection.steps]
        notices = article.notices + selection.notices + length.notices(picked, len(kept), len(skipped))
        scores = np.zeros(len(document.sentences))
        scores[kept] = selection.scores
        steps = [_renumber(step, kept) for step in selection.steps]
        sets = [SentenceSet(tuple(kept[index] for index in found.indices), found.score) for found in selection.sets]
        scored = partial(_renumber_words, selection.words, kept)
        main_point = None if selection.main_point is None else kept[selection.main_point]
        return Summary(
            self.name, document, scores.tolist(), steps, skipped, notices, scored, sets, selection.stop_chances,
            main_point,
        )  # fmt: skip


def _read(text: str | Document, skip_boilerplate: bool) -> _Article:
    document = text if isinstance(text, Document) else Document.from_text(text)
    if not document.sentences:
        raise InputError("The text is empty.")
    notices = list(document.notices)
    skipped = document.skipped(skip_boilerplate)
    if len(skipped) == len(document.sentences):
        skipped = document.skipped(skip_boilerplate=False)
        notices.append("The whole text looks like headings, menus or other boilerplate, so none was skipped.")
    if len(skipped) == len(document.sentences):
        raise InputError("The text has no words.")
    kept = [index for index in range(len(document.sentences)) if index not in skipped]
    return _Article(document, skipped, notices, kept, [document.sentences[index] for index in kept])


def _renumber_words(words: Callable[[], list[Word]], kept: list[int]) -> list[Word]:
    return [Word(kept[word.sentence], *word[1:]) for word in words()]


def _renumber(step: Step, kept: list[int]) -> Step:
    candidates, glimpse = ({kept[i]: value for i, value in found.items()} for found in (step.candidates, step.glimpse))
    return Step(kept[step.index], step.score, candidates, glimpse)
