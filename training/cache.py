"""A corpus file, split, tokenized and labelled once, then read from memory-mapped arrays."""

import hashlib
import json
import os
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from summarizers.evaluation.corpus import Article, Columns, read_corpus
from summarizers.evaluation.oracle import Oracle
from summarizers.evaluation.sources import source_files
from summarizers.files import staged
from summarizers.text.document import TEXT_VERSION, Document, summary_tokens

_LAYOUT_VERSION = 1  # raise it when the arrays or the labels change


def cache_folder(kind: str, *key: object) -> Path:
    """Where something derived from `key` is kept: under $SUMLENS_CACHE, or else the user's cache folder."""
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "sumlens")
    digest = hashlib.sha256(repr((TEXT_VERSION, _LAYOUT_VERSION, key)).encode()).hexdigest()[:20]
    return Path(os.environ.get("SUMLENS_CACHE") or default, kind, digest)


def file_hash(path: Path) -> str:
    """Of a file's bytes; or, for a folder of stories and the like, of the files that its rows come from."""
    if (files := source_files(path)) == [path]:
        return _bytes_hash(path)
    return _text_hash([(file.name, _bytes_hash(file)) for file in files])


def _bytes_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _text_hash(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()


@dataclass(frozen=True)
class Example:
    sentences: list[list[str]]  # tokens, without boilerplate or repeats, as a model reads them
    reference: list[list[str]]
    oracle: list[int]  # in the order picked
    matches: list[int]  # for each reference sentence, the article's closest


class Shard:
    """One corpus file. Each article's sentences are stored in a row, followed by its reference's."""

    def __init__(self, path: Path, columns: Columns | None = None, limit: int | None = None) -> None:
        """Given a limit, only that many articles are prepared, unless the whole file already has been."""
        self.hash = file_hash(path) if columns in (None, Columns()) else _text_hash((file_hash(path), columns))
        whole, part = cache_folder("corpora", self.hash), cache_folder("corpora", self.hash, limit)
        folder = whole if whole.exists() else part
        if not folder.exists():
            unusable: list[str] = []
            corpus = read_corpus(path, columns=columns, unusable=unusable)
            with tqdm(corpus, desc=f"Preparing {path.name}", unit=" articles", disable=None) as progress:
                articles = iter(progress)
                arrays, index = _preprocess(articles, limit, unusable)
                folder = part if next(articles, None) else whole
            _save(folder, arrays, index)
        index = json.loads((folder / "index.json").read_text())
        self.unusable: list[str] = index.get("unusable", [])  # rows of the file, each with its line and cause
        self.domains: list[str | None] = index["domains"]
        self._lexicon = np.array(index["lexicon"], dtype=object)
        self._tokens, self._offsets, self._labels, bounds = (
            np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))
            for name in ("tokens", "offsets", "labels", "articles")
        )
        self._articles = bounds.reshape(-1, 3)  # first sentence, first of the reference, end

    def usable(self) -> list[int]:
        """The rows that have words in both the article and the reference."""
        return [int(row) for row in np.flatnonzero((np.diff(self._articles) > 0).all(1))]

    def size(self, row: int) -> int:
        return int(self._articles[row, 1] - self._articles[row, 0])

    def __getitem__(self, row: int) -> Example:
        first, middle, end = self._articles[row]
        offsets = self._offsets[first : end + 1]
        tokens = self._lexicon[self._tokens[offsets[0] : offsets[-1]]].tolist()
        sentences = [tokens[a:b] for a, b in pairwise((offsets - offsets[0]).tolist())]
        ranks = self._labels[first:middle]
        oracle = np.argsort(ranks)[np.count_nonzero(ranks < 0) :]
        size = middle - first
        return Example(sentences[:size], sentences[size:], oracle.tolist(), self._labels[middle:end].tolist())


def _preprocess(
    corpus: Iterator[Article], limit: int | None, unusable: list[str]
) -> tuple[dict[str, "array[int]"], dict[str, Any]]:
    lexicon: dict[str, int] = {}
    domains = []
    tokens, offsets, articles = array("i"), array("q", [0]), array("q")
    labels = array("i")  # an article sentence's rank in the oracle, or -1; a reference sentence's match
    usable = 0
    for article in corpus:
        document = Document.from_text(article.text)
        skipped = document.skipped()
        sentences = [sentence.tokens for index, sentence in enumerate(document.sentences) if index not in skipped]
        reference = summary_tokens(article.references[0])
        if not sentences or not reference:
            unusable.append(
                f"{article.where}: the {'summary' if sentences else 'article'} has no sentence to train on."
            )
            sentences = reference = []
        articles.extend([len(labels), len(labels) + len(sentences), len(labels) + len(sentences) + len(reference)])
        domains.append(article.domain)
        if sentences:
            oracle = Oracle(sentences, reference)
            ranks = {index: rank for rank, index in enumerate(oracle.picks())}
            labels.extend([ranks.get(index, -1) for index in range(len(sentences))] + oracle.matches())
        for sentence in sentences + reference:
            tokens.extend([lexicon.setdefault(token, len(lexicon)) for token in sentence])
            offsets.append(len(tokens))
        if (usable := usable + bool(sentences)) == limit:
            break
    arrays = {"tokens": tokens, "offsets": offsets, "labels": labels, "articles": articles}
    return arrays, {"lexicon": list(lexicon), "domains": domains, "unusable": unusable}


def _save(folder: Path, arrays: dict[str, "array[int]"], index: dict[str, Any]) -> None:
    with staged(folder) as draft:
        draft.mkdir()
        for name, values in arrays.items():
            np.save(draft / f"{name}.npy", np.asarray(values))
        (draft / "index.json").write_text(json.dumps(index))
