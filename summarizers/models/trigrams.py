"""Trigram blocking (Paulus et al. 2018): a sentence that repeats three words in a row of the summary is passed over."""

from collections import defaultdict
from collections.abc import Sequence

from summarizers.text.document import Sentence
from summarizers.text.tokens import words


class Trigrams:
    def __init__(self, sentences: Sequence[Sentence]) -> None:
        lines = [words(sentence.tokens) for sentence in sentences]
        self._own = [set(zip(line, line[1:], line[2:], strict=False)) for line in lines]
        self._holders: defaultdict[tuple[str, str, str], list[int]] = defaultdict(list)
        for index, trigrams in enumerate(self._own):
            for trigram in trigrams:
                self._holders[trigram].append(index)

    def sharing_with(self, index: int) -> list[int]:
        """The other sentences that have one of this one's trigrams."""
        return list({other for trigram in self._own[index] for other in self._holders[trigram]} - {index})
