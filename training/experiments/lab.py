"""What an experiment works with: the corpora, the models and their records. It notes what the experiment used."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from summarizers import registry
from summarizers.checkpoint import read_card
from summarizers.evaluation.counts import SentenceCounts
from summarizers.evaluation.records import Recorder
from summarizers.evaluation.scoring import Protocol
from summarizers.evaluation.tables import Run
from summarizers.models.pretrained import storing_means
from training.cache import cache_folder
from training.experiments import corpora, store
from training.experiments.corpora import HeldOut
from training.experiments.store import Job

Jobs = Mapping[str, Job]  # by model


def checkpoint_hash(folder: Path) -> str:
    """Of the weights, the vocabulary and the config."""
    card = read_card(folder)
    return hashlib.sha256(json.dumps([card["sha256"], card["config"]], sort_keys=True).encode()).hexdigest()[:16]


class Lab:
    def __init__(self, data: Path, preset: str) -> None:
        self.data, self.preset = data, preset
        self.news, self.domains = corpora.news(data), corpora.domains(data)
        self.models = {name: registry.load(name) for name in registry.available()}
        self.folders = {name: registry.SHIPPED / name for name in self.models if name not in registry.BASELINES}
        self.checkpoints = {name: checkpoint_hash(folder) for name, folder in self.folders.items()}
        self.used: dict[str, dict[str, Any]] = {}  # the data read, by its place in the folder

    def jobs(self, counts: SentenceCounts) -> Jobs:
        """Every model, at these lengths."""
        return {
            name: Job(
                (self.checkpoints.get(name, name), str(counts)),
                partial(Recorder.record, model=model, protocol=Protocol(counts)),
            )
            for name, model in self.models.items()
        }

    def run(self, corpus: HeldOut, lengths: Mapping[str, Jobs], limit: int | None = None) -> dict[str, Run]:
        """A run for each length, in one pass over the corpus's first articles."""
        articles = corpus.articles[: store.CHUNK if self.preset == "quick" else limit]
        self.note(corpus.folder, corpus.hashes, len(articles))
        with storing_means(cache_folder("encodings")):
            found = iter(store.records(corpus, len(articles), [job for js in lengths.values() for job in js.values()]))
        return {
            length: Run(corpus.title, length, articles, {name: next(found) for name in jobs})
            for length, jobs in lengths.items()
        }

    def run_plainly(self, corpus: HeldOut) -> Run:
        """Every model, at the corpus's number of sentences."""
        length = str(corpus.sentences)
        return self.run(corpus, {length: self.jobs(SentenceCounts(corpus.sentences))})[length]

    def note(self, path: Path, hashes: Sequence[str], articles: int) -> None:
        name = path.relative_to(self.data).as_posix()
        self.used[name] = {"corpus": name, "sha256": list(hashes), "articles": articles}


def news_parts(run: Run) -> list[Run]:
    """CNN and Daily Mail apart."""
    parts = (run.of_domain(domain, title) for domain, title in corpora.NEWS_PARTS.items())
    return [part for part in parts if part.articles]
