"""The training and validation articles of one or more corpora."""

import logging
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from summarizers.errors import InputError
from summarizers.evaluation.corpus import Article, Columns, read_corpus, split_files, unusable_report
from summarizers.evaluation.sources import has_splits
from training.cache import Example, Shard

log = logging.getLogger(__name__)

_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.1, 1000


@dataclass(frozen=True)
class Corpus:
    name: str
    train: list[Path]
    valid: list[Path]  # without any, the first rows of the training data are held out
    columns: Columns | None = field(default=None, repr=False)  # a run's key has them through each Shard's hash

    @classmethod
    def at(cls, path: Path, columns: Columns | None = None) -> "Corpus":
        """A file, a folder, or a name on the Hugging Face hub."""
        name = os.path.basename(os.path.abspath(path))
        if path.is_file():
            return cls(name, [path], [], columns)
        if not has_splits(path):
            raise InputError(f"No such file or folder: {path}.")
        if not (train := split_files(path, "train")):
            raise InputError(f"{path} has no train* file.")
        return cls(name, train, split_files(path, "valid"), columns)


class TrainingData:
    def __init__(self, corpora: Sequence[Corpus], train_limit: int | None, valid_limit: int | None) -> None:
        """The limits count articles in each corpus."""
        self._rows: list[tuple[Shard, int]] = []
        self._mix: list[float] = []
        self.validation: list[Article] = []
        self.description: list[dict[str, object]] = []
        for corpus in corpora:
            rows = _training_rows(corpus, train_limit)
            unusable = [row for shard in dict.fromkeys(shard for shard, _ in rows) for row in shard.unusable]
            if corpus.valid:
                files = (read_corpus(path, columns=corpus.columns, unusable=unusable) for path in corpus.valid)
                valid = list(islice(chain.from_iterable(files), valid_limit))
            else:
                held_out = min(max(1, int(len(rows) * _HELD_OUT_SHARE)), _MOST_HELD_OUT)
                valid = list(islice(read_corpus(corpus.train[0], columns=corpus.columns, unusable=[]), held_out))
                rows = [(shard, row) for shard, row in rows if shard is not rows[0][0] or row >= len(valid)]
                valid = valid[:valid_limit]
            if unusable:
                log.warning("%s", unusable_report(unusable))
            if not rows:
                raise InputError(f"{corpus.name} is too small: it needs an article to train on and one to validate on.")
            self._rows += rows
            self._mix += _toward([shard.domains[row] for shard, row in rows], [article.domain for article in valid])
            self.validation += valid
            hashes = list(dict.fromkeys(shard.hash[:16] for shard, _ in rows))
            self.description.append({"corpus": corpus.name, "train": len(rows), "valid": len(valid), "sha256": hashes})

    @property
    def identity(self) -> list[tuple[str, int, int]]:
        """Which rows of which files are trained on."""
        runs = [(shard.hash, [row for _, row in rows]) for shard, rows in groupby(self._rows, key=lambda row: row[0])]
        return [(digest, rows[0], rows[-1]) for digest, rows in runs]

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: int) -> Example:
        shard, row = self._rows[index]
        return shard[row]

    def size(self, index: int) -> int:
        """In sentences."""
        shard, row = self._rows[index]
        return shard.size(row)

    def __iter__(self) -> Iterator[Example]:
        return (shard[row] for shard, row in self._rows)

    def epoch(self, random: np.random.Generator, reweight: float) -> NDArray[np.intp]:
        """len(self) shuffled indices. At reweight 0 each comes once; at 1 domains are mixed as in validation."""
        weights = np.array(self._mix) ** reweight
        order = random.permutation(len(self))
        marks = (np.arange(len(self)) + random.random()) * weights.mean()  # systematic sampling: few repeats
        drawn = np.searchsorted(weights[order].cumsum(), marks).clip(max=len(self) - 1)
        return random.permutation(order[drawn])


def _training_rows(corpus: Corpus, limit: int | None) -> list[tuple[Shard, int]]:
    shards = (Shard(path, corpus.columns, limit) for path in corpus.train)  # files past the limit are never prepared
    return list(islice(((shard, row) for shard in shards for row in shard.usable()), limit))


def _toward(train: Sequence[str | None], valid: Sequence[str | None]) -> list[float]:
    """Each training article's weight: its domain's share of the validation data over its share of training."""
    have, want = Counter(train), Counter(valid)
    return [want[domain] / len(valid) * len(train) / have[domain] if domain in want else 1.0 for domain in train]
