"""Where in an article a written summary's words come from. Letter case and punctuation play no part."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from summarizers.text.document import Document, summary_lines
from summarizers.text.layout import LIST_MARKER
from summarizers.text.tokens import stem, stems, tokenize, words

_UNSEEN = "\0"


class Fragment(NamedTuple):
    """A run of words that the summary shares with the article."""

    start: int  # among the summary's words
    source: int  # among the article's words
    length: int


class Tracer:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.sentence_words = [words(sentence.tokens) for sentence in document.sentences]
        self._starts = list(accumulate(map(len, self.sentence_words), initial=0))
        self.words = list(chain.from_iterable(self.sentence_words))
        # With a character for each distinct word, str.find does the search, and in linear time.
        self._codes = {word: chr(number) for number, word in enumerate(dict.fromkeys(self.words), start=1)}
        self._encoded = self._encode(self.words)

    def _encode(self, run: Sequence[str]) -> str:
        return "".join(self._codes.get(word, _UNSEEN) for word in run)

    def is_whole_sentence(self, line: str) -> bool:
        """Whether the line is one of the article's sentences, with or without its speaker."""
        return tuple(words(tokenize(line))) in self._whole

    @cached_property
    def _whole(self) -> set[tuple[str, ...]]:
        spoken = (words(tokenize(one.summary_line)) for one in self.document.sentences if one.speaker)
        return set(map(tuple, chain(self.sentence_words, spoken)))

    def statements(self, summary: str) -> list[str]:
        """Split a summary into sentences. A written one may be wrapped, numbered, or under a label such as Summary:."""
        lines = summary_lines(summary)
        if all(map(self.is_whole_sentence, lines)):
            return lines
        lines = [one.line for one in Document.from_text(summary).sentences if not one.line.rstrip("*_").endswith(":")]
        return [line[marker.end() :].lstrip() if (marker := LIST_MARKER.match(line)) else line for line in lines]

    def place(self, word: int) -> tuple[int, int]:
        """The sentence that one of the article's words is in, and its place there."""
        sentence = bisect_right(self._starts, word) - 1
        return sentence, word - self._starts[sentence]

    def has(self, run: Sequence[str]) -> bool:
        return self._encode(run) in self._encoded

    def is_new(self, word: str) -> bool:
        """Whether the article lacks the word in any form."""
        return stem(word) not in self._uses

    def fragments(self, summary: Sequence[str]) -> Iterator[Fragment]:
        """Yield the extractive fragments: greedily, the longest shared run each time (Grusky et al. 2018, 4.1)."""
        spelled, start = self._encode(summary), 0
        while start < len(spelled):
            source = length = 0
            while start + length < len(spelled):
                if (found := self._encoded.find(spelled[start : start + length + 1], source)) < 0:
                    break
                source, length = found, length + 1
            if length:
                yield Fragment(start, source, length)
            start += length or 1

    def sources(self, sentence: Sequence[str], most: int) -> list[int]:
        """The article's sentences that together have most of these words, best first. Rare words count for more."""
        count = len(self.sentence_words)
        wanted = {one: self._uses[one] for one in sorted(set(stems(sentence))) if one in self._uses}
        found: list[int] = []
        while wanted and len(found) < most:
            gains = np.zeros(count)
            for uses in wanted.values():
                gains[uses] += math.log(1 + count / len(uses))
            found.append(int(gains.argmax()))
            wanted = {one: uses for one, uses in wanted.items() if found[-1] not in uses}
        return found

    @cached_property
    def _uses(self) -> dict[str, list[int]]:
        """The sentences that have each stem."""
        uses = defaultdict(list)
        for index, sentence in enumerate(self.sentence_words):
            for one in set(stems(sentence)):
                uses[one].append(index)
        return dict(uses)
