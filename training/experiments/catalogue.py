"""The experiments by name."""

import shlex
from collections.abc import Callable, Sequence
from typing import NamedTuple

from summarizers.errors import InputError
from summarizers.evaluation.results import Results, Table
from summarizers.text.document import TEXT_VERSION
from training.experiments import behaviour, main
from training.experiments.lab import Lab


class Experiment(NamedTuple):
    title: str
    measure: Callable[[Lab], dict[str, Table]]


EXPERIMENTS = {
    "main": Experiment("Every model on every corpus", main.main),
    "position-bias": Experiment("Positional bias", behaviour.position_bias),
    "repetition": Experiment("Repetition at six sentences", behaviour.repetition),
    "sentence-length": Experiment("Sentence length at six sentences", behaviour.sentence_length),
}


def chosen(names: Sequence[str]) -> list[str]:
    if unknown := [name for name in names if name not in (*EXPERIMENTS, "all")]:
        raise InputError(f"Unknown experiment {unknown[0]!r}: choose from {', '.join(EXPERIMENTS)}, or all.")
    return list(EXPERIMENTS if "all" in names else dict.fromkeys(names))


def run_experiment(name: str, lab: Lab) -> Results:
    lab.used.clear()
    title, measure = EXPERIMENTS[name]
    tables = measure(lab)
    # Only the folder's name: the file may be published, and a path says nothing on another machine.
    command = shlex.join(["sumlens", "experiment", name, "--data", lab.data.name or ".", "--preset", lab.preset])
    return Results(name, title, command, lab.preset, TEXT_VERSION, list(lab.used.values()), lab.checkpoints, tables)
