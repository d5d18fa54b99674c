"""What an experiment works with: the corpora, the models and their records. It notes what the experiment used."""

import gzip
import json
from collections.abc import Collection, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from summarizers import registry
from summarizers.evaluation.metrics.repetition import Repetition
from summarizers.evaluation.metrics.rouge import Rouge
from summarizers.evaluation.results import checkpoint_hash
from summarizers.evaluation.settings import EvalSettings, SentenceCounts
from summarizers.evaluation.systems.base import Extractive, System
from summarizers.evaluation.tables import Run
from summarizers.models.base import Summarizer
from summarizers.models.pretrained import storing_means
from training.cache import cache_folder, file_hash
from training.experiments import corpora, store
from training.experiments.corpora import HeldOut
from training.experiments.store import Job
from training.experiments.trials import Trials

Jobs = Mapping[str, Job]  # by model


def job(model: Summarizer, identity: str, settings: EvalSettings, scorer: Rouge | None = None) -> Job:
    """Return the job that scores a model. `identity` is a checkpoint's hash, or a baseline's name."""
    return system_job(Extractive(model, settings), identity, settings, scorer)


def system_job(system: System, identity: str, settings: EvalSettings, scorer: Rouge | None = None) -> Job:
    metrics = scorer or Rouge(settings), Repetition(settings)
    key = identity, settings.signature, *(metric.signature for metric in metrics)
    return Job(key, lambda batch: batch.records([system], metrics)[0])


class Lab:
    def __init__(self, data: Path, preset: str, device: str = "auto", overrides: Sequence[str] = ()) -> None:
        self.data, self.preset = data, preset
        self.news, self.domains = corpora.news(data), corpora.domains(data)
        self.trials = Trials(preset, device, overrides)
        self.glove = self.trials.overrides.get("glove") or corpora.glove_file(data)
        self.used: dict[str, dict[str, Any]] = {}  # the data read, by its place in the folder
        self.checkpoints: dict[str, str] = {}  # the hash of each shipped checkpoint that was measured
        self.only: Collection[str] | None = None  # the shipped models to measure, if not all
        self._load = cache(partial(registry.load, device=self.trials.device))

    @property
    def models(self) -> dict[str, Summarizer]:
        """The shipped models and the baselines."""
        wanted = registry.available() if self.only is None else [*self.only, *registry.BASELINES]
        return {name: self._load(name) for name in registry.available() if name in wanted}

    def jobs(self, counts: SentenceCounts) -> Jobs:
        """Return a job for each of `self.models` at these sentence counts, and record the checkpoints' hashes."""
        hashes = {name: checkpoint_hash(registry.SHIPPED / name) for name in self.models.keys() - registry.BASELINES}
        self.checkpoints |= {name: hashes[name] for name in self.models if name in hashes}
        return {name: job(model, hashes.get(name, name), EvalSettings(counts)) for name, model in self.models.items()}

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

    def run_all_models(self, corpus: HeldOut) -> Run:
        """Run every model on the corpus, at the corpus's number of sentences."""
        length = str(corpus.sentences)
        return self.run(corpus, {length: self.jobs(SentenceCounts(corpus.sentences))})[length]

    def json_lines(self, path: Path) -> list[dict[str, Any]]:
        """Read a JSON Lines file that has more fields than a corpus, and record it as data used."""
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
            rows = [json.loads(line) for line in file if line.strip()]
        rows = rows[: store.CHUNK if self.preset == "quick" else None]
        self.note(path, [file_hash(path)[:16]], len(rows))
        return rows

    def note_checkpoint(self, name: str) -> None:
        self.checkpoints[name] = checkpoint_hash(registry.SHIPPED / name)

    def note(self, path: Path, hashes: Sequence[str], articles: int) -> None:
        name = path.relative_to(self.data).as_posix() if path.is_relative_to(self.data) else path.name
        most = max(articles, self.used.get(name, {}).get("articles", 0))
        self.used[name] = {"corpus": name, "sha256": list(hashes), "articles": most}


def news_parts(run: Run) -> list[Run]:
    """Split a CNN/DailyMail run into a run for CNN and one for Daily Mail."""
    parts = (run.of_domain(domain, title) for domain, title in corpora.NEWS_PARTS.items())
    return [part for part in parts if part.articles]
