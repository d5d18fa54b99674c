"""The training and validation articles of one or more corpora."""

import logging
import os
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from summarizers.corpora.corpus import Article, Columns, read_corpus, split_files, unusable_report
from summarizers.corpora.sources import has_splits
from summarizers.errors import InputError
from training.data.examples import Example
from training.data.shards import Shard

log = logging.getLogger(__name__)

_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.1, 1000


@dataclass(frozen=True)
class Corpus:
    name: str
    train: list[Path]
    valid: list[Path]  # without any, the first rows of the training data are held out
    columns: Columns | None = field(default=None, repr=False)  # not in the repr; each Shard's hash covers them

    @classmethod
    def at(cls, path: Path, columns: Columns | None = None) -> "Corpus":
        """Find the corpus in a file, in a folder, or under a name on the Hugging Face hub."""
        name = os.path.basename(os.path.abspath(path))
        if path.is_file():
            return cls(name, [path], [], columns)
        if not has_splits(path):
            raise InputError(f"No such file or folder: {path}.")
        if not (train := split_files(path, "train")):
            raise InputError(f"{path} has no train* file.")
        return cls(name, train, split_files(path, "valid"), columns)


Rows = tuple[Shard, NDArray[np.int32]]


class ValidationArticles:
    """The validation articles, which are read from their files again on each pass."""

    def __init__(self) -> None:
        self._parts: list[tuple[list[Path], Columns | None, int]] = []

    def add(self, files: list[Path], columns: Columns | None, count: int) -> None:
        self._parts.append((files, columns, count))

    def __len__(self) -> int:
        return sum(count for _, _, count in self._parts)

    def __iter__(self) -> Iterator[Article]:
        return chain.from_iterable(_read(*part, unusable=[]) for part in self._parts)


class TrainingData:
    """The training examples, read from disk on demand. Memory holds three numbers per article, and no text."""

    def __init__(self, corpora: Sequence[Corpus], train_limit: int | None, valid_limit: int | None) -> None:
        """The limits count articles in each corpus."""
        self._parts: list[Rows] = []
        mix = []
        self.validation = ValidationArticles()
        self.description: list[dict[str, object]] = []
        for corpus in corpora:
            parts = _training_rows(corpus, train_limit)
            unusable = [row for shard, _ in parts for row in shard.unusable]
            files, most = corpus.valid, valid_limit
            if not files:
                held_out = min(max(1, int(_count(parts) * _HELD_OUT_SHARE)), _MOST_HELD_OUT)
                files, most = corpus.train[:1], min(held_out, valid_limit or held_out)
                held_out = sum(1 for _ in _read(files, corpus.columns, held_out, unusable=[]))
                parts[:1] = [(shard, rows[rows >= held_out]) for shard, rows in parts[:1] if rows[-1] >= held_out]
            valid = _read(files, corpus.columns, most, unusable if corpus.valid else [])
            domains = Counter(article.domain for article in valid)
            if unusable:
                log.warning("%s", unusable_report(unusable))
            if not parts:
                raise InputError(f"{corpus.name} is too small: it needs an article to train on and one to validate on.")
            self._parts += parts
            mix += _domain_weights(parts, domains)
            self.validation.add(files, corpus.columns, domains.total())
            hashes = list(dict.fromkeys(shard.hash[:16] for shard, _ in parts))
            self.description.append(
                {"corpus": corpus.name, "train": _count(parts), "valid": domains.total(), "sha256": hashes}
            )
        self._mix = np.concatenate(mix)
        self._starts = list(accumulate((len(rows) for _, rows in self._parts), initial=0))
        self.sizes = np.concatenate([shard.sizes[rows] for shard, rows in self._parts], dtype=np.int32)  # in sentences

    @property
    def identity(self) -> list[tuple[str, int, int]]:
        """Which rows of which files are trained on."""
        return [(shard.hash, int(rows[0]), int(rows[-1])) for shard, rows in self._parts]

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, index: int) -> Example:
        part = bisect_right(self._starts, index) - 1
        shard, rows = self._parts[part]
        return shard[rows[index - self._starts[part]]]

    def __iter__(self) -> Iterator[Example]:
        return (shard[row] for shard, rows in self._parts for row in rows)

    def epoch(self, random: np.random.Generator, reweight: float) -> NDArray[np.intp]:
        """Draw len(self) shuffled indices. At reweight 0 each comes once; at 1 domains are mixed as in validation."""
        weights = self._mix**reweight
        order = random.permutation(len(self))
        marks = (np.arange(len(self)) + random.random()) * weights.mean()  # systematic sampling: few repeats
        drawn = np.searchsorted(np.cumsum(weights[order], out=weights), marks)
        del weights, marks  # on a large corpus, these arrays are most of the memory growth
        return random.permutation(order.take(drawn, mode="clip"))


def _read(files: list[Path], columns: Columns | None, most: int | None, unusable: list[str]) -> Iterator[Article]:
    return islice(chain.from_iterable(read_corpus(path, columns=columns, unusable=unusable) for path in files), most)


def _count(parts: list[Rows]) -> int:
    return sum(len(rows) for _, rows in parts)


def _training_rows(corpus: Corpus, limit: int | None) -> list[Rows]:
    parts: list[Rows] = []
    for path in corpus.train:
        if (left := limit and limit - _count(parts)) == 0:  # files past the limit are never prepared
            break
        shard = Shard(path, corpus.columns, limit)
        if len(rows := shard.usable()[:left]):
            parts.append((shard, rows.astype(np.int32)))
    return parts


def _domain_weights(parts: list[Rows], want: Counter[str | None]) -> list[NDArray[np.float64]]:
    """Each training article's weight: its domain's share of the validation data over its share of training."""
    have: Counter[str | None] = Counter()
    for shard, rows in parts:
        have.update(dict(zip(shard.domain_names, np.bincount(shard.domains[rows]).tolist(), strict=False)))
    valid, train = want.total(), have.total()
    weights = {domain: want[domain] / valid * train / have[domain] for domain in want & have}
    return [
        np.array([weights.get(name, 1.0) for name in shard.domain_names])[shard.domains[rows]] for shard, rows in parts
    ]
