"""What all models share: checking the request, passing over boilerplate and repeats, and building the Summary."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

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
    words: list[Word] = field(default_factory=list)
    sets: list[SentenceSet] = field(default_factory=list)
    stop_chances: list[float] = field(default_factory=list)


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
        document, skipped, notices = _read(text, skip_boilerplate)
        kept = [index for index in range(len(document.sentences)) if index not in skipped]
        readable = [document.sentences[index] for index in kept]
        selection = self._select(readable, length, **options)
        picked = [readable[step.index] for step in selection.steps]
        notices += selection.notices + length.notices(picked, len(readable), len(skipped))
        scores = np.zeros(len(document.sentences))
        scores[kept] = selection.scores
        steps = [_renumber(step, kept) for step in selection.steps]
        sets = [replace(found, indices=tuple(kept[index] for index in found.indices)) for found in selection.sets]
        scored = [word._replace(sentence=kept[word.sentence]) for word in selection.words]
        return Summary(
            self.name, document, scores.tolist(), steps, skipped, notices, scored, sets, selection.stop_chances
        )

    def salience(
        self, text: str | Document, summary: str | Sequence[Sentence], *, skip_boilerplate: bool = True
    ) -> Salience:
        """How well any summary, in anyone's words, accounts for the text. For the models with has_salience."""
        if self._channel is None:
            raise InputError(f"{self.name} can't weigh a given summary; deepchannel can.")
        sentences = summary_sentences(summary)
        document, skipped, _ = _read(text, skip_boilerplate)
        kept = [index for index in range(len(document.sentences)) if index not in skipped]
        found = self._channel.weigh([document.sentences[index] for index in kept], sentences)
        return replace(found, indices=[kept[index] for index in found.indices])

    @abstractmethod
    def _select(self, sentences: Sequence[Sentence], length: Length, **options: Any) -> Selection:
        """Choose among one or more distinct sentences, each of which has a word."""


def _read(text: str | Document, skip_boilerplate: bool) -> tuple[Document, dict[int, str], list[str]]:
    """The document, the sentences to pass over, which are never all of them, and notices."""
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
    return document, skipped, notices


def _renumber(step: Step, kept: list[int]) -> Step:
    candidates, glimpse = ({kept[i]: value for i, value in found.items()} for found in (step.candidates, step.glimpse))
    return Step(kept[step.index], step.score, candidates, glimpse)
