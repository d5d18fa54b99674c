"""Divide a summary's length among a text's parts (its sections or documents), skipping repeated sentences.

The model ranks each part's sentences separately. Picks are then apportioned like seats under a divisor method: the next
pick goes to the part with the most merit (its weight) per sentence that it already has.
"""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from summarizers.models.length import NEARLY_FULL, Length, Trigrams
from summarizers.models.passages import Focus
from summarizers.summary import Selection, Step, Summary, Word
from summarizers.text.document import Section, Sentence
from summarizers.text.query import content_stems
from summarizers.text.tokens import tokenize

Select = Callable[[Sequence[int], Length], Selection]  # runs the model on the sentences at those indices

_OWN_SHARE, _MAX_DEFAULT = 1.25, 100  # when no length is given: sentences per part, and the cap on that total
_RELEVANCE_POWER = 6  # high, so that a large part that barely matches a query doesn't win picks by size
_SPARE_RANKED = 2  # sentences that a part ranks beyond its share, in case some are repeats or don't fit
_MAX_TOO_LONG = 3  # a part gets no more turns after this many sentences in a row that don't fit
_REPEAT_OVERLAP = 0.6  # two sentences are repeats if they share this much of the shorter one's content words
_FEWEST_WORDS = 5  # repeats must also share _REPEAT_OVERLAP times this many words, so short ones don't match by chance
_MAX_COMPARED = 50  # picks compared per word, which keeps the time linear for a very long summary
_NEGATION = re.compile(r"\b(?:not|no|never|cannot|neither)\b|n['’]t\b", re.IGNORECASE)
_UP = content_stems(tokenize("increased rose rise raised grew grow gained climbed higher improved won upheld"))
_DOWN = content_stems(tokenize("decreased reduced fell fall dropped declined lower cut worsened lost overturned"))


class _Part(NamedTuple):
    indices: list[int]  # of its sentences
    merit: float
    opening: list[Step]  # its main point, if it has one, which is tried before the model's ranking


def select_in_parts(
    sentences: Sequence[Sentence], keys: Sequence[Hashable], length: Length, select: Select, focus: Focus | None
) -> Selection:
    """Select across parts, which are runs of sentences with one key.

    Scores come from summarizing each document whole, at its default length.
    """
    documents = _runs([sentence.source for sentence in sentences])
    wholes = [select(indices, Length()) for indices in documents]
    scores = np.concatenate([whole.scores for whole in wholes])
    sizes = np.array([sentence.length for sentence in sentences])
    # A document's merit is its default summary's length, spread over its sentences half by score and half by size.
    merits, main_points = np.zeros(len(sentences)), []
    for indices, whole in zip(documents, wholes, strict=True):
        shares = (values / values.sum() for values in (whole.scores + 1e-9, sizes[indices]))
        merits[indices] = len(whole.steps) * sum(shares)
        main_points += [] if whole.main_point is None else [indices[whole.main_point]]
    if focus:
        merits = focus.relevance**_RELEVANCE_POWER + 1e-9
    openings = {index: Step(index, float(scores[index])) for index in main_points}
    parts = [
        _Part(indices, merits[indices].sum(), [openings[index] for index in indices if index in openings])
        for indices in _runs(keys)
    ]
    if length.is_free:
        own = sorted(len(whole.steps) for whole in wholes)
        count = own[-1] + math.ceil(sum(own[:-1]) / 2)  # the documents are taken to overlap by half
        if not focus:
            count = max(count, min(math.ceil(_OWN_SHARE * len(parts)), _MAX_DEFAULT))
        length = replace(length, sentences=count)

    def rank(indices: list[int], count: int) -> list[Step]:
        if len(indices) == 1:
            return [Step(indices[0], float(scores[indices[0]]))]
        return [Step(indices[step.index], step.score) for step in select(indices, Length(count)).steps]

    steps = _apportion(sentences, parts, length, rank, every_part=not focus)
    main_point = wholes[0].main_point if len(wholes) == 1 else None
    return Selection(
        scores,
        steps,
        list(dict.fromkeys(notice for whole in wholes for notice in whole.notices)),
        partial(_all_words, documents, wholes),
        main_point=main_point if any(step.index == main_point for step in steps) else None,
    )


def outline(summary: Summary, read: Sequence[int]) -> Summary:
    """Add the sections that have a pick, and their parents. A notice counts those that were read but got no pick."""
    document, picks, readable = summary.document, set(summary.indices), set(read)
    preamble = [Section(document.title or "", 1, range(document.preamble))] if len(document.sources) == 1 else []
    shown: list[Section] = []
    left_out = 0
    for section in reversed([*preamble, *document.sections]):
        own = [index for index in section.indices if index in picks]
        if own or (shown and section.heading and section.level < shown[-1].level):
            shown.append(replace(section, indices=own))
        left_out += not own and not readable.isdisjoint(section.indices)
    notices = [f"Sections that got no sentence at this length: {left_out}."] * bool(left_out)
    return replace(summary, sections=shown[::-1], notices=summary.notices + notices)


def _runs(keys: Sequence[Hashable]) -> list[list[int]]:
    return [list(run) for _, run in groupby(range(len(keys)), keys.__getitem__)]


def _all_words(documents: Sequence[list[int]], wholes: Sequence[Selection]) -> list[Word]:
    pairs = zip(documents, wholes, strict=True)
    return [Word(indices[word.sentence], *word[1:]) for indices, whole in pairs for word in whole.words()]


def _apportion(
    sentences: Sequence[Sentence],
    parts: Sequence[_Part],
    length: Length,
    rank: Callable[[list[int], int], list[Step]],
    every_part: bool,
) -> list[Step]:
    """Apportion the picks among the parts. `length` must give a number of sentences or words.

    `rank(indices, count)` returns the model's best `count` of those sentences. With `every_part`, each part has a turn
    before any has a second.
    """
    wanted = length.sentences or (length.words or 0) * len(sentences) / sum(one.length for one in sentences)
    total = sum(part.merit for part in parts)
    offers = [_best_first(part, math.ceil(min(wanted, len(sentences)) * part.merit / total), rank) for part in parts]
    head_start = 0.0 if every_part else 0.5  # Adams's method, or Sainte-Laguë's
    turns = [(head_start / part.merit, -part.merit, number, 0) for number, part in enumerate(parts)]
    heapq.heapify(turns)
    picks, shortest = _Picks(sentences, length), None
    while turns and not picks.is_full:
        _, priority, number, taken = heapq.heappop(turns)
        for _, step in zip(range(_MAX_TOO_LONG), filter(picks.is_new, offers[number]), strict=False):
            if picks.has_room_for(step):
                picks.add(step)
                heapq.heappush(turns, ((taken + 1 + head_start) / -priority, priority, number, taken + 1))
                break
            shortest = min(shortest or step, step, key=lambda one: sentences[one.index].length)
            if picks.is_nearly_full:
                return picks.steps
    return picks.steps or ([shortest] if shortest else [])


def _best_first(part: _Part, expected: int, rank: Callable[[list[int], int], list[Step]]) -> Iterator[Step]:
    """Yield all the part's sentences, best first. The model ranks more only when those that it gave run out."""
    yield from part.opening
    count = expected + _SPARE_RANKED
    seen = {step.index for step in part.opening}
    while len(seen) < len(part.indices):
        for step in rank(part.indices, count):
            if step.index not in seen:
                seen.add(step.index)
                yield step
        count *= 2


def _statement(sentence: Sentence) -> set[str]:
    """Return the sentence's content words, with "not" if it has a negation."""
    return content_stems(sentence.tokens) | ({"not"} if _NEGATION.search(sentence.text) else set())


def _is_repeat(one: set[str], other: set[str]) -> bool:
    """Like words still state different facts if their figures differ, or if one sentence contradicts the other."""
    first, second = one - other, other - one
    have_own_figures = any(map(str.isdigit, first)) and any(map(str.isdigit, second))
    contradict = "not" in first | second or any(a & _UP and b & _DOWN for a, b in ((first, second), (second, first)))
    return len(one & other) >= _REPEAT_OVERLAP * min(len(one), len(other)) and not (have_own_figures or contradict)


class _Picks:
    """The summary so far, with its content words."""

    def __init__(self, sentences: Sequence[Sentence], length: Length) -> None:
        self.steps: list[Step] = []
        self._sentences, self._length, self._words = sentences, length, 0
        self._trigrams = Trigrams(sentences) if length.block_trigrams else None
        self._blocked: set[int] = set()
        self._holders: defaultdict[str, list[int]] = defaultdict(list)
        self._stems: dict[int, set[str]] = {}

    @property
    def is_full(self) -> bool:
        return len(self.steps) == self._length.sentences or self._words == self._length.words

    @property
    def is_nearly_full(self) -> bool:
        return self._words >= (1 + NEARLY_FULL) / 2 * (self._length.words or math.inf)

    def has_room_for(self, step: Step) -> bool:
        return self._words + self._sentences[step.index].length <= (self._length.words or math.inf)

    def is_new(self, step: Step) -> bool:
        own = _statement(self._sentences[step.index])
        shared = Counter(chain.from_iterable(self._holders[word][:_MAX_COMPARED] for word in own))
        alike = (self._stems[pick] for pick, count in shared.items() if count >= _REPEAT_OVERLAP * _FEWEST_WORDS)
        return step.index not in self._blocked and not any(_is_repeat(own, other) for other in alike)

    def add(self, step: Step) -> None:
        own = _statement(self._sentences[step.index])
        for word in own:
            self._holders[word].append(step.index)
        self._stems[step.index] = own
        self._blocked.update(self._trigrams.sharing_with(step.index) if self._trigrams else ())
        self._words += self._sentences[step.index].length
        self.steps.append(step)
