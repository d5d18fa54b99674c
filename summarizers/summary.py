"""The Summary that every model returns, and its parts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from summarizers.text.document import Document, Section

_KEY_WORDS = 24
COMMONPLACE = 0.12  # the rarity of a word that is in over a quarter of the training articles


@dataclass(frozen=True)
class Step:
    """One pick. `index` and the keys are sentence indices in the document. Steps past the 50th keep only the pick."""

    index: int
    score: float
    candidates: Mapping[int, float] = field(default_factory=dict)  # for models that score afresh at each step
    glimpse: Mapping[int, float] = field(default_factory=dict)  # the pointer's attention before it points


class Word(NamedTuple):
    sentence: int
    start: int  # in the document's text
    end: int
    stem: str
    chance: float  # the probability that a human-written summary uses the word
    rarity: float  # from 0, for a word in every training article, to 1


@dataclass(frozen=True)
class SentenceSet:
    indices: tuple[int, ...]
    score: float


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

    def renumbered(self, given: Sequence[int], count: int) -> "Selection":
        """Map the indices back to all `count` sentences. `given` lists the ones that the model was given."""
        scores = np.zeros(count)
        scores[list(given)] = self.scores
        return replace(
            self,
            scores=scores,
            steps=[_renumber(step, given) for step in self.steps],
            words=partial(_renumber_words, self.words, given),
            sets=[SentenceSet(tuple(given[index] for index in found.indices), found.score) for found in self.sets],
            main_point=None if self.main_point is None else given[self.main_point],
        )


def _renumber_words(words: Callable[[], list[Word]], given: Sequence[int]) -> list[Word]:
    return [Word(given[word.sentence], *word[1:]) for word in words()]


def _renumber(step: Step, given: Sequence[int]) -> Step:
    candidates, glimpse = ({given[i]: value for i, value in found.items()} for found in (step.candidates, step.glimpse))
    return Step(given[step.index], step.score, candidates, glimpse)


class _OnDemand:
    """A lazy dataclass field. It takes a list, or a function that is called for the list on the first read."""

    def __get__(self, summary: "Summary | None", owner: type) -> list[Word]:
        if summary is None:
            return []
        if callable(found := vars(summary)["words"]):
            found = vars(summary)["words"] = found()
        return found

    def __set__(self, summary: "Summary", words: list[Word] | Callable[[], list[Word]]) -> None:
        vars(summary)["words"] = [] if isinstance(words, _OnDemand) else words  # the default is the field itself


@dataclass(frozen=True)
class Summary:
    model: str
    document: Document = field(repr=False)
    scores: list[float]  # one for each sentence, from 0 to 1; 0 for those skipped
    steps: list[Step] = field(repr=False)  # in the order taken
    skipped: Mapping[int, str]  # sentences that the model did not read, each with its reason
    notices: list[str]
    # Set by models that score words. It is lazy: listing them takes a third as long as summarizing, and is rare.
    words: _OnDemand = field(default=_OnDemand(), repr=False)
    sets: list[SentenceSet] = field(default_factory=list)  # from models that score sets: the winner, then runners-up
    # Set by a pointer that can stop: its probability of stopping before each pick, and after the last.
    stop_chances: list[float] = field(default_factory=list)
    main_point: int | None = None  # the pick likeliest to state the main point, if the model predicts one
    sections: list[Section] = field(default_factory=list)  # for an outline; a section's indices are its picks
    # The character spans of a query's words in the document's text.
    matches: list[tuple[int, int]] = field(default_factory=list, repr=False)

    @property
    def indices(self) -> list[int]:
        """The picks in document order."""
        return sorted(step.index for step in self.steps)

    @property
    def lines(self) -> list[str]:
        """The picks in document order, each after its speaker's name if it has one, and without citation marks."""
        return [self.document.sentences[index].summary_line for index in self.indices]

    @property
    def text(self) -> str:
        """The summary, with one sentence on each line."""
        return "\n".join(self.lines)

    def as_text(self) -> str:
        """What `sumlens summarize` prints: `text`, with an outline's headings and several documents' sources."""
        lines = dict(zip(self.indices, self.lines, strict=True))
        if len(self.document.sources) > 1:
            lines = {index: f"{line} [{self.document.sentences[index].source}]" for index, line in lines.items()}
        paragraphs = (
            [f"{'#' * section.level} {section.heading}"] * bool(section.heading) + [lines[i] for i in section.indices]
            for section in self.sections
        )
        return "\n\n".join(map("\n".join, paragraphs)) or "\n".join(lines.values())

    def key_words(self) -> tuple[list[Word], list[Word]]:
        """Return the likeliest uncommon words, one per stem, as two lists: in the summary, and missing from it."""
        picks = set(self.indices)
        covered = {word.stem for word in self.words if word.sentence in picks}
        first_uses = {word.stem: word for word in reversed(self.words) if word.rarity > COMMONPLACE}
        best = sorted(first_uses.values(), key=lambda word: (-word.chance, word.start))[:_KEY_WORDS]
        return [word for word in best if word.stem in covered], [word for word in best if word.stem not in covered]

    def as_dict(self) -> dict[str, Any]:
        """What `sumlens summarize --json` prints."""
        sentences = [
            {"text": one.text, "start": one.start, "end": one.end, "score": score, "skipped": self.skipped.get(index)}
            | {"source": one.source}
            for index, (one, score) in enumerate(zip(self.document.sentences, self.scores, strict=True))
        ]
        return {
            "model": self.model,
            "summary": self.text,
            "indices": self.indices,
            "main_point": self.main_point,
            "title": self.document.title,
            "sections": [asdict(section) for section in self.sections],
            "matches": list(map(list, self.matches)),
            "sentences": sentences,
            "notices": self.notices,
        }
