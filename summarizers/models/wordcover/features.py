"""An article as arrays with a row for each word. Punctuation marks get no row; they are features of adjacent words."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from summarizers.text.tokens import MARKS, Tokens, stems, words
from summarizers.text.vocabulary import UNKNOWN, Vocabulary

Ints = NDArray[np.intp]
Floats = NDArray[np.floating]

_NEIGHBOURS = len(MARKS) + 2  # what can stand beside a word: another word, the sentence's edge, or a mark
FEATURES = 35 + 2 * _NEIGHBOURS
_WORD, _EDGE = 0, 1
_FIRST_MARK = UNKNOWN + 1  # a vocabulary lists the marks right after its two special rows
_BRACKETS = np.array([[_FIRST_MARK + MARKS.index(mark)] for mark in '"()'])


@dataclass(frozen=True)
class Reading:
    stems: dict[str, int]
    rows: Ints  # each word's row in the vocabulary
    sentence: Ints
    stem: Ints
    bigram: Ints  # the bigram that each word starts; a sentence's last word is paired with an end symbol
    bigram_keys: Ints  # (bigram,), sorted: see _extend
    features: NDArray[np.float32]  # (word, FEATURES)

    @property
    def real_bigrams(self) -> NDArray[np.bool_]:
        return self.bigram_keys % (len(self.stems) + 1) < len(self.stems)

    def bigrams_among(self, first: Ints, second: Ints) -> NDArray[np.bool_]:
        """For each bigram, whether it is one of these pairs of stems."""
        return np.isin(self.bigram_keys, first * (len(self.stems) + 1) + second, kind="sort")


def read(article: Tokens, vocabulary: Vocabulary, rarity: Floats) -> Reading:
    """Compute the word features. `rarity` is each vocabulary row's idf, from 0 to 1. Each sentence must have a word."""
    tokens = list(chain.from_iterable(article))
    kinds = {token: kind for kind, token in enumerate(dict.fromkeys(tokens))}  # so that each is looked up once
    kind = np.fromiter(map(kinds.__getitem__, tokens), np.intp, len(tokens))
    kind_rows = np.array(vocabulary.encode(kinds))
    kind_is_word = (kind_rows < _FIRST_MARK) | (kind_rows >= _FIRST_MARK + len(MARKS))
    all_rows, is_word = kind_rows[kind], kind_is_word[kind]
    all_sentences = np.arange(len(article)).repeat([len(sentence) for sentence in article])
    rows, sentence, word = all_rows[is_word], all_sentences[is_word], (kind_is_word.cumsum() - 1)[kind[is_word]]
    neighbours, enclosed = _marks(all_rows, is_word, all_sentences)

    numbers: dict[str, int] = {}
    unigram = np.array([numbers.setdefault(text, len(numbers)) for text in stems(kinds)])[word]
    goes_on = sentence[1:] == sentence[:-1]
    bigram_keys, bigram = np.unique(_extend(unigram, unigram, goes_on, len(numbers)), return_inverse=True)
    _, trigram = np.unique(_extend(unigram, bigram, goes_on, len(bigram_keys)), return_inverse=True)

    word_rarity = rarity[rows]
    columns = [
        *enclosed,
        rows == UNKNOWN,
        ~np.fromiter(map(str.isalpha, words(kinds)), bool)[word],
        word_rarity,
        *_repetition(np.array([unigram, len(numbers) + bigram, len(numbers) + len(bigram_keys) + trigram]), sentence),
        *_centrality(unigram, sentence, word_rarity),
        *_position(sentence),
    ]
    features = np.zeros((FEATURES, len(rows)), np.float32)
    for feature, column in zip(features, columns, strict=False):
        feature[:] = column
    for side, beside in enumerate(neighbours):  # one-hot
        features[len(columns) + side * _NEIGHBOURS + beside, np.arange(len(rows))] = 1
    return Reading(numbers, rows, sentence, unigram, bigram, bigram_keys, features.T)


def _extend(head: Ints, tail: Ints, goes_on: NDArray[np.bool_], end: int) -> Ints:
    """Return a key for each word's (n+1)-gram: its stem followed by the next word's n-gram."""
    return head * (end + 1) + np.concatenate([np.where(goes_on, tail[1:], end), [end]])


def _marks(rows: Ints, is_word: NDArray[np.bool_], sentence: Ints) -> tuple[Ints, list[NDArray[np.bool_]]]:
    """Return what stands before and after each word, and whether it is inside quotes and inside brackets."""
    kinds, goes_on = np.where(is_word, _WORD, rows), sentence[1:] == sentence[:-1]
    beside = np.full((2, len(rows)), _EDGE)
    np.copyto(beside[0, 1:], kinds[:-1], where=goes_on)
    np.copyto(beside[1, :-1], kinds[1:], where=goes_on)
    places = is_word.nonzero()[0]
    openings = (beside[0] == _EDGE).nonzero()[0][sentence[places]]
    found = rows == _BRACKETS
    before = found.cumsum(1) - found
    quotes, opened, closed = before.take(places, 1) - before.take(openings, 1)
    return beside.take(places, 1), [quotes % 2 == 1, opened > closed]


def _repetition(grams: Ints, sentence: Ints) -> Iterator[NDArray[np.generic]]:
    """Return features of each n-gram's count and first and last sentence. The rows of `grams` must share no ids."""
    flat, places = grams.ravel(), np.concatenate([sentence] * len(grams))
    counts = np.bincount(flat)
    first, last = np.full(len(counts), sentence[-1]), np.zeros(len(counts), np.intp)
    np.minimum.at(first, flat, places)
    np.maximum.at(last, flat, places)
    counts, first, last = counts.take(grams), first.take(grams), last.take(grams)
    columns = np.log(counts), counts > 1, first == sentence, np.log1p(first) / 2, (last - first) / (sentence[-1] + 1)
    return chain.from_iterable(zip(*columns, strict=True))


def _centrality(unigram: Ints, sentence: Ints, rarity: Floats) -> list[Floats]:
    """Each word's tf-idf, and its sentence's cosine to the rest of the article and to the opening."""
    weight = (rarity + 0.01) * np.log(np.bincount(unigram))[unigram]
    opening = rarity * (np.bincount(unigram, sentence < 3) > 0)[unigram]
    norms = np.sqrt(np.bincount(sentence, rarity**2)) + 0.1
    to_article, to_opening = (np.bincount(sentence, rarity * vector) / norms for vector in (weight, opening))
    centred = to_article - to_article.sum() / len(norms)
    standard = centred / (math.sqrt(centred @ centred / len(norms)) + 1e-3)  # comparable between short and long texts
    return [weight, weight / (weight.max() + 1e-3), standard.clip(-4, 4)[sentence], to_opening[sentence]]


def _position(sentence: Ints) -> list[Floats | float]:
    lengths, words_before = np.bincount(sentence), np.arange(len(sentence))
    place = words_before - (lengths.cumsum() - lengths)[sentence]
    return [
        1 / (1 + sentence),
        np.log1p(sentence) / 2,
        sentence / len(lengths),
        1 / (len(lengths) - sentence),
        np.log1p(words_before / 20) / 2,
        np.log1p(place) / 2,
        place / lengths[sentence],
        (np.log(lengths) - 3)[sentence],
        math.log(len(sentence)) - 6.4,
        math.log(len(lengths)) - 3.3,
        (math.log(len(sentence) / len(lengths)) - 3) * 2,
    ]
