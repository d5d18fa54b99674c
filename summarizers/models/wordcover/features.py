"""An article as arrays with a row for each word. Marks are not rows; they describe the words beside them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from summarizers.models.layers import length_mask
from summarizers.models.network import Tokens
from summarizers.text.tokens import MARKS, stem, words
from summarizers.text.vocabulary import UNKNOWN, Vocabulary

Ints = NDArray[np.intp]
Floats = NDArray[np.floating]

FEATURES = 35
NEIGHBOURS = len(MARKS) + 2  # what can stand beside a word: another word, the sentence's edge, or a mark
_WORD, _EDGE = 0, 1
_FIRST_MARK = UNKNOWN + 1  # a vocabulary lists the marks right after its two special rows


@dataclass(frozen=True)
class Reading:
    stems: dict[str, int]
    rows: Ints  # in the vocabulary
    neighbours: Ints  # (word, 2): before and after
    sentence: Ints
    stem: Ints
    bigram: Ints  # the one that the word opens; a sentence's last word opens one with an end symbol
    bigram_keys: Ints  # (bigram,), sorted: see bigram_key
    features: NDArray[np.float32]  # (word, FEATURES)

    @property
    def real_bigrams(self) -> NDArray[np.bool_]:
        return self.bigram_keys % (len(self.stems) + 1) < len(self.stems)

    def bigram_key(self, first: str, second: str) -> int:
        """-1 if the article lacks either stem."""
        known = first in self.stems and second in self.stems
        return self.stems[first] * (len(self.stems) + 1) + self.stems[second] if known else -1


def read(article: Tokens, vocabulary: Vocabulary, rarity: Floats) -> Reading:
    """`rarity` is the idf of each vocabulary row, from 0 to 1. Every sentence must have a word."""
    tokens = list(chain.from_iterable(article))
    all_rows = np.array(vocabulary.encode(tokens))
    is_word = (all_rows < _FIRST_MARK) | (all_rows >= _FIRST_MARK + len(MARKS))
    all_sentences = np.arange(len(article)).repeat([len(sentence) for sentence in article])
    rows, sentence = all_rows[is_word], all_sentences[is_word]
    neighbours, enclosed = _marks(all_rows, is_word, all_sentences)

    texts = words(tokens)
    stems: dict[str, int] = {}
    unigram = np.array([stems.setdefault(text, len(stems)) for text in map(stem, texts)])
    goes_on = np.append(sentence[1:] == sentence[:-1], False)
    bigram_keys, bigram = np.unique(_extend(unigram, unigram, goes_on, len(stems)), return_inverse=True)
    _, trigram = np.unique(_extend(unigram, bigram, goes_on, len(bigram_keys)), return_inverse=True)

    columns = [
        *enclosed,
        rows == UNKNOWN,
        ~np.fromiter(map(str.isalpha, texts), bool, len(texts)),
        rarity[rows],
        *chain.from_iterable(_repetition(gram, sentence) for gram in (unigram, bigram, trigram)),
        *_centrality(unigram, sentence, rarity[rows]),
        *_position(sentence),
    ]
    features = np.array(columns, dtype=np.float32).T
    return Reading(stems, rows, neighbours, sentence, unigram, bigram, bigram_keys, features)


def _extend(head: Ints, tail: Ints, goes_on: NDArray[np.bool_], end: int) -> Ints:
    """A key for each word's stem followed by the next word's n-gram."""
    return head * (end + 1) + np.where(goes_on, np.roll(tail, -1), end)


def _marks(rows: Ints, is_word: NDArray[np.bool_], sentence: Ints) -> tuple[Ints, list[NDArray[np.bool_]]]:
    """What stands on either side of each word; and whether it is inside quotes, and inside brackets."""
    kinds = np.where(is_word, _WORD, rows)
    opens = np.diff(sentence, prepend=-1) > 0
    beside = np.where(opens, _EDGE, np.roll(kinds, 1)), np.where(np.roll(opens, -1), _EDGE, np.roll(kinds, -1))

    def so_far(mark: str) -> Ints:
        found = rows == _FIRST_MARK + MARKS.index(mark)
        total = found.cumsum()
        return np.asarray((total - (total - found)[opens][sentence])[is_word])

    return np.stack(beside, 1)[is_word], [so_far('"') % 2 == 1, so_far("(") > so_far(")")]


def _repetition(gram: Ints, sentence: Ints) -> list[NDArray[np.generic]]:
    """How often each word's n-gram comes, and where first and last."""
    _, first, counts = np.unique(gram, return_index=True, return_counts=True)
    last = np.zeros(len(counts), dtype=np.intp)
    np.maximum.at(last, gram, sentence)
    first_sentence = sentence[first][gram]
    return [
        np.log(counts[gram]),
        counts[gram] > 1,
        first_sentence == sentence,
        np.log1p(first_sentence) / 2,
        (last[gram] - first_sentence) / (sentence[-1] + 1),
    ]


def _centrality(unigram: Ints, sentence: Ints, rarity: Floats) -> list[Floats]:
    """Each word's tf-idf, and its sentence's cosine to the rest of the article and to the opening."""
    weight = (rarity + 0.01) * np.log1p(np.bincount(unigram) - 1)[unigram]
    opening = rarity * np.bincount(unigram, sentence < 3)[unigram].clip(max=1)
    norms = np.sqrt(np.bincount(sentence, rarity**2)) + 0.1
    to_article, to_opening = (np.bincount(sentence, rarity * vector) / norms for vector in (weight, opening))
    standard = (to_article - to_article.mean()) / (to_article.std() + 1e-3)  # comparable between short and long texts
    return [weight, weight / (weight.max() + 1e-3), standard[sentence].clip(-4, 4), to_opening[sentence]]


def _position(sentence: Ints) -> list[Floats]:
    lengths = np.bincount(sentence)
    place = np.arange(len(sentence)) - (lengths.cumsum() - lengths)[sentence]
    whole = np.ones(len(sentence))
    return [
        1 / (1 + sentence),
        np.log1p(sentence) / 2,
        sentence / len(lengths),
        1 / (len(lengths) - sentence),
        np.log1p(np.arange(len(sentence)) / 20) / 2,
        np.log1p(place) / 2,
        place / lengths[sentence],
        np.log(lengths[sentence]) - 3,
        whole * (np.log(len(sentence)) - 6.4),
        whole * (np.log(len(lengths)) - 3.3),
        whole * (np.log(lengths.mean()) - 3) * 2,
    ]


class Words(NamedTuple):
    """Readings laid end to end, with sentences, stems and bigrams numbered across the batch."""

    rows: Tensor
    neighbours: Tensor
    features: Tensor
    sentence: Tensor
    stem: Tensor
    bigram: Tensor
    sentence_sizes: Tensor  # how many words each has
    stem_sizes: Tensor
    bigram_sizes: Tensor
    stem_article: Tensor
    mask: Tensor  # (article, sentence)


def batch(readings: Sequence[Reading]) -> Words:
    plain = [np.concatenate([getattr(r, name) for r in readings]) for name in ("rows", "neighbours", "features")]
    groups = [_renumbered([getattr(r, name) for r in readings]) for name in ("sentence", "stem", "bigram")]
    stem_article = np.arange(len(readings)).repeat([len(reading.stems) for reading in readings])
    arrays = [np.ascontiguousarray(array) for array in (*plain, *groups, *map(np.bincount, groups), stem_article)]
    mask = length_mask([int(reading.sentence[-1]) + 1 for reading in readings])
    return Words._make([*map(torch.from_numpy, arrays), mask])


def _renumbered(groups: list[Ints]) -> Ints:
    offsets = np.cumsum([0] + [group.max() + 1 for group in groups[:-1]])
    return np.concatenate([group + offset for group, offset in zip(groups, offsets, strict=True)])
