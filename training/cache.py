"""A corpus file, split, tokenized and labelled once, then read from memory-mapped arrays."""

import hashlib
import json
import os
from array import array
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from tqdm import tqdm

from summarizers.evaluation.corpus import read_corpus
from summarizers.evaluation.oracle import Oracle
from summarizers.files import staged
from summarizers.text.document import TEXT_VERSION, Document, summary_tokens

_LAYOUT_VERSION = 1  # raise it when the arrays or the labels change


def cache_folder(kind: str, *key: object) -> Path:
    """Where something derived from `key` is kept: under $SUMLENS_CACHE, or else the user's cache folder."""
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "sumlens")
    digest = hashlib.sha256(repr((TEXT_VERSION, _LAYOUT_VERSION, key)).encode()).hexdigest()[:20]
    return Path(os.environ.get("SUMLENS_CACHE") or default, kind, digest)


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class Example:
    sentences: list[list[str]]  # tokens, without boilerplate or repeats, as a model reads them
    reference: list[list[str]]
    oracle: list[int]  # in the order picked
    matches: list[int]  # for each reference sentence, the article's closest


class Shard:
    """One corpus file. Each article's sentences are stored in a row, followed by its reference's."""

    def __init__(self, path: Path) -> None:
        self.hash = file_hash(path)
        folder = cache_folder("corpora", self.hash)
        if not folder.exists():
            with staged(folder) as draft:
                _preprocess(path, draft)
        index = json.loads((folder / "index.json").read_text())
        self.domains: list[str | None] = index["domains"]
        self._lexicon = np.array(index["lexicon"], dtype=object)
        self._tokens, self._offsets, self._labels, articles = (
            np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))
            for name in ("tokens", "offsets", "labels", "articles")
        )
        self._articles = articles.reshape(-1, 3)  # first sentence, first of the reference, end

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


def _preprocess(path: Path, folder: Path) -> None:
    lexicon: dict[str, int] = {}
    domains = []
    tokens, offsets, articles = array("i"), array("q", [0]), array("q")
    labels = array("i")  # an article sentence's rank in the oracle, or -1; a reference sentence's match
    for article in tqdm(read_corpus(path), desc=f"Preparing {path.name}", unit=" articles", disable=None):
        document = Document.from_text(article.text)
        skipped = document.skipped()
        sentences = [sentence.tokens for index, sentence in enumerate(document.sentences) if index not in skipped]
        reference = summary_tokens(article.references[0])
        if not sentences or not reference:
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
    folder.mkdir()
    for name, values in {"tokens": tokens, "offsets": offsets, "labels": labels, "articles": articles}.items():
        np.save(folder / f"{name}.npy", np.asarray(values))
    (folder / "index.json").write_text(json.dumps({"lexicon": list(lexicon), "domains": domains}))
