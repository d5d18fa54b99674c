"""A vocabulary and its first word vectors: word2vec trained on the corpus, or a GloVe file."""

import gzip
import logging
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from summarizers.errors import InputError
from summarizers.extras import needing
from summarizers.files import cache_array, cached_array
from summarizers.text.vocabulary import PAD, Vocabulary, fold_digits
from training.cache import cache_folder
from training.data.dataset import TrainingData

log = logging.getLogger(__name__)
_MOST_TOKENS = 300_000  # distinct tokens counted at a time; the shipped checkpoints' corpora have about 200,000


def count_vocabulary(data: TrainingData, size: int) -> Vocabulary:
    """Build a vocabulary of the commonest tokens. Counts are exact unless rare ones are dropped to bound memory."""
    counts: Counter[str] = Counter()
    most = max(_MOST_TOKENS, 4 * size)
    for example in data:
        counts.update(chain.from_iterable(example.sentences))
        if len(counts) > most:
            counts = Counter(dict(counts.most_common(most // 2)))
    folded: Counter[str] = Counter()
    for token, count in counts.items():
        folded[fold_digits(token)] += count
    return Vocabulary.commonest(folded, size)


class _Texts:
    """Yields each article as vocabulary tokens, afresh for every pass that gensim makes."""

    def __init__(self, data: TrainingData, vocabulary: Vocabulary) -> None:
        self._data, self._vocabulary = data, vocabulary

    def __iter__(self) -> Iterator[list[str]]:
        tokens = self._vocabulary.tokens
        for example in self._data:
            yield [tokens[row] for row in self._vocabulary.encode(chain.from_iterable(example.sentences))]


def word2vec(data: TrainingData, vocabulary: Vocabulary, size: int, epochs: int) -> NDArray[np.float32]:
    """Train skip-gram vectors. One worker and a fixed seed make them repeatable, so runs on this data share them."""
    path = cache_folder("word2vec", data.identity, len(vocabulary), size, epochs).with_suffix(".npy")
    if (table := cached_array(path)) is None:
        with needing("Training word2vec"):
            from gensim.models import Word2Vec  # a second to import, and not needed once the vectors are cached

        log.info("Training word2vec on %s articles.", f"{len(data):,}")
        model = Word2Vec(
            _Texts(data, vocabulary), vector_size=size, sg=1, min_count=1, sample=1e-4, epochs=epochs, workers=1, seed=0
        )
        found = {row: model.wv[token] for row, token in enumerate(vocabulary.tokens) if token in model.wv}
        table = _table(found, len(vocabulary))
        cache_array(path, table)
    return table


def glove(path: Path, vocabulary: Vocabulary, widest: int | None = None, rescale: bool = True) -> NDArray[np.float32]:
    """Read vectors in GloVe's text format, plain or gzipped. They keep the file's size, up to `widest`."""
    rows = {token: row for row, token in enumerate(vocabulary.tokens)}
    found: dict[int, NDArray[np.float32]] = {}
    size = 0
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, start=1):
                fields = line.split()
                if not fields or (number == 1 and len(fields) == 2):  # word2vec's header: count and size
                    continue
                size = size or len(fields) - 1
                word = " ".join(fields[: len(fields) - size])  # a few of GloVe 840B's words hold spaces
                row = rows.get(fold_digits(word.lower()))
                try:
                    if not size or len(fields) < size + (not line[0].isspace()):
                        raise ValueError
                    if row is not None and row not in found:
                        found[row] = np.array(fields[-size:], dtype=np.float32)
                except ValueError:
                    raise InputError(f"{path}, line {number}: expected a word and {size or 'its'} numbers.") from None
    except (OSError, EOFError, zlib.error, UnicodeDecodeError) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None
    if not found:
        raise InputError(f"{path} has a vector for none of the corpus's words.")
    log.info("%s has vectors for %s of %s words.", path.name, f"{len(found):,}", f"{len(vocabulary):,}")
    return _table(found, len(vocabulary), widest, rescale)


def _table(
    found: dict[int, NDArray[np.float32]], rows: int, widest: int | None = None, rescale: bool = True
) -> NDArray[np.float32]:
    """Build the embedding table. Rows without a vector start small and random.

    Rescaling gives the vectors mean 0 and deviation 1, so that one learning rate suits every source.
    """
    known = np.stack(list(found.values()))
    if rescale:
        known -= known.mean(0)
    if widest and widest < known.shape[1]:
        _, components = np.linalg.eigh(known.T @ known)  # the columns, in order of rising variance
        known = known @ components[:, -widest:]
    table = np.random.default_rng(0).normal(0, 0.1, (rows, known.shape[1])).astype(np.float32)
    table[list(found)] = known / max(known.std(), 1e-6) if rescale else known
    table[PAD] = 0
    return table
