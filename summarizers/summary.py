"""What every model returns."""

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
    """One pick. Keys and indices count the document's sentences. Steps past the 50th keep only their pick."""

    index: int
    score: float
    candidates: Mapping[int, float] = field(default_factory=dict)  # for models that score afresh at each step
    glimpse: Mapping[int, float] = field(default_factory=dict)  # the pointer's attention before it points


class Word(NamedTuple):
    sentence: int
    start: int  # in the document's text
    end: int
    stem: str
    chance: float  # that a person's summary uses it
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
        """With indices into all `count` sentences, of which the model was given these."""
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
    """A field that takes a list, or a function that it calls for the list when the field is first read."""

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
    # From models that score words. Listing them takes a third as long as summarizing, and few callers look.
    words: _OnDemand = field(default=_OnDemand(), repr=False)
    sets: list[SentenceSet] = field(default_factory=list)  # from models that score sets: the winner, then runners-up
    stop_chances: list[float] = field(default_factory=list)  # from a pointer that stops: before each pick, and after
    main_point: int | None = None  # from models that look for it: the pick that is likeliest to state it
    sections: list[Section] = field(default_factory=list)  # of an outline, each with its picks as its indices
    matches: list[tuple[int, int]] = field(default_factory=list, repr=False)  # a query's words, in the document's text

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
        """One sentence a line."""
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
        """The likeliest uncommon words, each stem once: those that the summary has, and those that it lacks."""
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
