"""A corpus file, split, tokenized and labelled once, then read through a memory map."""

import json
import logging
import shutil
import struct
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from tqdm import tqdm

from summarizers.corpora.corpus import Article, Columns, read_corpus
from summarizers.files import staged
from summarizers.models.wordcover.main_point import Layout
from training.cache import cache_folder, file_hash, text_hash
from training.data.examples import Example, Labelled, labelled

log = logging.getLogger(__name__)
_ROW = struct.Struct("=4q")  # the first byte of an article's line, its end, its number of sentences and its domain


class Shard:
    """One corpus file: a line of JSON for each article, and a table of the lines. Neither is held in memory."""

    def __init__(self, path: Path, columns: Columns | None = None, limit: int | None = None) -> None:
        """Given a limit, only that many articles are prepared, unless the whole file already has been."""
        self.hash = file_hash(path) if columns in (None, Columns()) else text_hash((file_hash(path), columns))
        whole, part = (cache_folder("corpora", self.hash, "lines", most) for most in (None, limit))
        whole.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(whole.with_suffix(".lock")):  # of the processes that share this cache, one does the work
            for folder in (whole, part):
                if folder.exists() and not _is_intact(folder):
                    log.warning("The prepared copy of %s was damaged, so it is made again.", path.name)
                    shutil.rmtree(folder)
            if not (whole.exists() or part.exists()):
                _preprocess(path, columns, limit, whole, part)
        folder = whole if whole.exists() else part
        index = json.loads((folder / "index.json").read_text())
        self.unusable: list[str] = index["unusable"]  # the line and cause of each unusable row
        self.domain_names: list[str | None] = index["domains"]
        self._lines = np.asarray(np.memmap(folder / "examples.jsonl", np.uint8, "r"))
        self._rows = np.asarray(np.memmap(folder / "rows.bin", np.int64, "r")).reshape(-1, 4)
        self.sizes, self.domains = self._rows[:, 2], self._rows[:, 3]  # sentence counts; indices into domain_names

    def usable(self) -> NDArray[np.intp]:
        """The rows that have words in both the article and the reference."""
        return np.flatnonzero(self.sizes)

    def __getitem__(self, row: int) -> Example:
        start, end = self._rows[row, :2]
        sentences, reference, oracle, matches, layout = json.loads(self._lines[start:end].tobytes())
        tokens = list(map(str.split, sentences)), list(map(str.split, reference))
        return Example(*tokens, oracle, matches, layout and Layout(*layout))


def _is_intact(folder: Path) -> bool:
    """Whether the index can be read, and the table's last row ends where the lines do."""
    try:
        json.loads((folder / "index.json").read_bytes())
        last_end = np.memmap(folder / "rows.bin", np.int64, "r").reshape(-1, 4)[-1, 1]
        return bool(last_end == (folder / "examples.jsonl").stat().st_size)
    except (FileNotFoundError, ValueError):
        return False


def _preprocess(path: Path, columns: Columns | None, limit: int | None, whole: Path, part: Path) -> None:
    unusable: list[str] = []
    corpus = read_corpus(path, columns=columns, unusable=unusable)
    rest: list[Article] = []

    def articles() -> Iterator[Labelled]:
        yield from labelled(corpus, limit, unusable)
        rest.extend(islice(corpus, 1))

    _write(part, tqdm(articles(), desc=f"Preparing {path.name}", unit=" articles", disable=None), unusable)
    if not rest:
        part.rename(whole)


def _write(folder: Path, articles: Iterable[Labelled], unusable: list[str]) -> None:
    domains: dict[str | None, int] = {}
    with staged(folder) as draft:
        draft.mkdir()
        with (draft / "examples.jsonl").open("wb") as lines, (draft / "rows.bin").open("wb") as rows:
            end = 0
            for example, domain in articles:
                texts = (list(map(" ".join, tokens)) for tokens in (example.sentences, example.reference))
                line = json.dumps([*texts, example.oracle, example.matches, example.layout])
                start, end = end, end + lines.write(f"{line}\n".encode())
                rows.write(_ROW.pack(start, end, len(example.sentences), domains.setdefault(domain, len(domains))))
        (draft / "index.json").write_text(json.dumps({"domains": list(domains), "unusable": unusable}))
