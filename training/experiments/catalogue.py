"""The experiments by name."""

import shlex
from collections.abc import Callable, Sequence
from typing import NamedTuple

from summarizers.errors import InputError
from summarizers.evaluation.results import Results, Table
from summarizers.text.document import TEXT_VERSION
from training.experiments import (
    abstractive,
    attention,
    behaviour,
    channel,
    domains,
    main,
    queries,
    ratings,
    readers,
    seeds,
    selection,
    zhong,
)
from training.experiments.lab import Lab
from training.experiments.trials import as_typed

# What an experiment can need besides cnndm/test*, and whether a lab has it.
TRAIN, DOMAINS, DOMAINS_TRAIN = "cnndm/train*", "domains/NAME/test*", "domains/NAME/train*"
PRETRAIN, GLOVE = "domains/NAME/train* or --set pretrain=CORPUS", "one file glove/*.txt or --set glove=FILE"
GENRES = "genres/NAME/test* or headlines/NAME/test*"
RATINGS = "ratings/NAME/test.jsonl"
_HAS: dict[str, Callable[[Lab], object]] = {
    TRAIN: lambda lab: lab.news.can_train,
    DOMAINS: lambda lab: lab.domains,
    DOMAINS_TRAIN: lambda lab: any(corpus.can_train for corpus in lab.domains),
    PRETRAIN: lambda lab: lab.trials.overrides.get("pretrain") or _HAS[DOMAINS_TRAIN](lab),
    GLOVE: lambda lab: lab.glove,
    GENRES: behaviour.other_corpora,
    readers.ANNOTATED: lambda lab: (lab.data / readers.ANNOTATED).is_file(),
    queries.FILES: lambda lab: any(lab.data.glob(queries.FILES)),
    attention.RAW_NEWS: lambda lab: (lab.data / attention.RAW_NEWS).is_file(),
    RATINGS: lambda lab: any(lab.data.glob(ratings.FILES)),
}


class Experiment(NamedTuple):
    title: str
    measure: Callable[[Lab], dict[str, Table]]
    needs: tuple[str, ...] = ()
    every_model: bool = False  # it has rows for each shipped model, which can be measured separately
    in_all: bool = True  # whether `all` includes it; if not, it runs only when named

    @property
    def trains(self) -> bool:
        """Whether the experiment trains models. If not, it measures the shipped checkpoints."""
        return TRAIN in self.needs


EXPERIMENTS = {
    "main": Experiment("Every model on every corpus", main.main, every_model=True),
    "readers": Experiment("What a reader gets", readers.readers, (readers.ANNOTATED,), every_model=True),
    "position-bias": Experiment("Positional bias", behaviour.position_bias, every_model=True),
    "position-genres": Experiment("Positional bias in more kinds of text", behaviour.position_genres, (GENRES,)),
    "repetition": Experiment("Repetition at six sentences", behaviour.repetition, every_model=True),
    "sentence-length": Experiment("Sentence length at six sentences", behaviour.sentence_length, every_model=True),
    "ablation": Experiment("Each way of choosing wordcover's sentences", selection.ablation),
    "queries": Experiment("Answers to queries", queries.queries, (queries.FILES,)),
    "attention": Experiment("DeepChannel's heatmaps", attention.attention, (attention.RAW_NEWS,)),
    "metrics": Experiment("Each metric against people's ratings", ratings.metrics, (RATINGS,)),
    # It downloads a model of 1.6 GB, which nobody should get unasked.
    "abstractive": Experiment("An abstractive model beside ours", abstractive.abstractive, in_all=False),
    "seeds": Experiment("The spread over three seeds", seeds.seeds, (TRAIN,)),
    "domains": Experiment("Four architectures in each domain", domains.domains, (TRAIN, DOMAINS_TRAIN)),
    "shuffle": Experiment("Training on shuffled articles", zhong.shuffle, (TRAIN,)),
    "disentangle": Experiment("Content against position", zhong.disentangle, (TRAIN,)),
    "knowledge": Experiment("Word vectors, BERT and transfer", zhong.knowledge, (TRAIN, GLOVE, PRETRAIN)),
    "bert-context": Experiment("BERT with and without context", zhong.bert_context, (TRAIN,)),
    "reinforcement": Experiment("Reinforcement learning", zhong.reinforcement, (TRAIN,)),
    "out-of-domain": Experiment("Trained on news, tested elsewhere", channel.out_of_domain, (TRAIN, DOMAINS)),
    "data-efficiency": Experiment("Training on fewer articles", channel.data_efficiency, (TRAIN,)),
    "penalty": Experiment("DeepChannel's attention penalty", channel.penalty, (TRAIN,)),
}


def chosen(names: Sequence[str]) -> list[str]:
    if unknown := [name for name in names if name not in (*EXPERIMENTS, "all")]:
        raise InputError(f"Unknown experiment {unknown[0]!r}: choose from {', '.join(EXPERIMENTS)}, or all.")
    if "all" in names:
        return [name for name, experiment in EXPERIMENTS.items() if experiment.in_all or name in names]
    return list(dict.fromkeys(names))


def lacking(name: str, lab: Lab) -> str | None:
    """Why the experiment can't run on the lab's data, if it can't."""
    missing = [need for need in EXPERIMENTS[name].needs if not _HAS[need](lab)]
    return f"{name} needs {', and '.join(missing)}, which {lab.data} lacks." if missing else None


def run_experiment(name: str, lab: Lab) -> Results:
    lab.used, lab.checkpoints, lab.trials.recipes = {}, {}, {}
    experiment = EXPERIMENTS[name]
    tables = experiment.measure(lab)
    # Only the folder's name: the file may be published, and a path says nothing on another machine.
    words = ["sumlens", "experiment", name, "--data", lab.data.name or ".", "--preset", lab.preset]
    words += [word for change in as_typed(lab.trials.overrides) if experiment.trains for word in ("--set", change)]
    data = list(lab.used.values())
    command, recipes = shlex.join(words), lab.trials.recipes
    return Results(name, experiment.title, command, lab.preset, TEXT_VERSION, data, lab.checkpoints, tables, recipes)
