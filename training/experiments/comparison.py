"""Train an experiment's models, score them beside Lead on the same articles, and tabulate the results."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from summarizers import registry
from summarizers.cards import read_card
from summarizers.evaluation import tables
from summarizers.evaluation.metrics.rouge import Rouge
from summarizers.evaluation.results import Column, Row, Table, checkpoint_hash
from summarizers.evaluation.settings import EvalSettings, SentenceCounts
from summarizers.evaluation.tables import OWN, TWO_OR_THREE, Run
from summarizers.models.base import Summarizer
from training.experiments.corpora import HeldOut
from training.experiments.designs import TEST_ARTICLES
from training.experiments.lab import Lab, job
from training.experiments.trials import Trial, as_typed

Lengths = Mapping[str, EvalSettings]  # by the name that tables give each
Models = Mapping[str, tuple[Summarizer, str]]  # each with the identity under which its records are cached


def at(sentences: int) -> Lengths:
    return {str(sentences): EvalSettings(SentenceCounts(sentences))}


def zhong_lengths(lab: Lab) -> Lengths:
    """Two sentences for CNN and three for Daily Mail; or three for all, if the corpus doesn't say which is which."""
    counts = SentenceCounts(3, {"cnn": 2})
    return {TWO_OR_THREE: EvalSettings(counts)} if 2 in map(counts.of, lab.news.articles) else at(3)


class Comparison:
    def __init__(self, lab: Lab, trials: Mapping[str, Trial], controls: Models | None = None) -> None:
        """Train the trials that are not yet cached. The keys of `trials` are their labels in tables."""
        self._lab, self._trials, self._controls = lab, trials, dict(controls or {})
        self.folders = dict(zip(trials, lab.trials.trained(trials.values()), strict=True))
        self.cards = {label: read_card(folder) for label, folder in self.folders.items()}

    def runs(
        self,
        corpus: HeldOut,
        lengths: Lengths,
        baselines: Sequence[str] = ("lead",),
        most: int | None = None,
        scorer: Rouge | None = None,
    ) -> list[Run]:
        """Score the models on the corpus, and return a run for each length. `scorer` replaces the usual ROUGE."""
        lab = self._lab
        models = {name: (registry.load(name), name) for name in baselines} | self._controls
        for label, folder in self.folders.items():
            models[label] = registry.load(folder, lab.trials.device), checkpoint_hash(folder)
        jobs = {
            length: {label: job(*model, self._settings(label, settings), scorer) for label, model in models.items()}
            for length, settings in lengths.items()
        }
        limit = TEST_ARTICLES[lab.preset]
        return list(lab.run(corpus, jobs, limit and min(limit, most or limit)).values())

    def run(self, corpus: HeldOut, length: Lengths, baselines: Sequence[str] = ("lead",)) -> Run:
        return self.runs(corpus, length, baselines)[0]

    @staticmethod
    def _settings(label: str, settings: EvalSettings) -> EvalSettings:
        return replace(settings, counts=SentenceCounts()) if label.endswith("-rl") else settings

    def scores(self, runs: Sequence[Run]) -> Table:
        table = tables.scores(runs)
        rows = [
            row
            | {"sentences": OWN if row["model"].endswith("-rl") else row["sentences"]}
            | {"base": self._trials[row["model"]].model if row["model"] in self._trials else row["model"]}
            | {"training": self._articles(row["model"])}
            for row in table.rows
        ]
        return replace(table, columns=table.columns | {"training": Column("Training articles")}, rows=rows)

    def _articles(self, label: str) -> int:
        return sum(corpus["train"] for corpus in self.cards[label]["data"]) if label in self.cards else 0

    def training(self) -> Table:
        """Tabulate how each model was trained, and record its training data for the results file."""
        rows: list[Row] = []
        for label, trial in self._trials.items():
            card, corpus = self.cards[label], trial.corpus.name
            self._lab.note(trial.corpus / "train", card["data"][0]["sha256"], self._articles(label))
            for other in card.get("pretraining", {}).get("data", []):
                self._lab.note(Path(f"pre-training on {other['corpus']}"), other["sha256"], other["train"])
            preset = ["--preset", trial.preset] if trial.preset else []
            rows.append(
                {"corpus": corpus, "model": label, "training": self._articles(label), "parameters": card["parameters"]}
                | {"validation": card["validation"]["rouge1"], "hardware": card["hardware"]}
                | {"checkpoint": checkpoint_hash(self.folders[label])}
                | {"settings": shlex.join([*preset, *as_typed(self._lab.trials.changes(trial))])}
            )
        columns = {"corpus": Column("Trained on")} | tables.MODEL | {"training": Column("Training articles")}
        columns |= {"parameters": Column("Parameters"), "validation": Column("Validation ROUGE-1", 2)}
        columns |= {"settings": Column("Changes to the preset"), "hardware": Column("Hardware")}
        method = "Each change is a --set of sumlens train. An -rl model starts from the one without -rl."
        return Table("How each model was trained", method, columns, rows)


def joined(parts: Sequence[Table]) -> Table:
    return replace(parts[0], rows=[row for part in parts for row in part.rows])
