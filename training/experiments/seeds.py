"""Measure how far a score moves when only the seed changes. A claim's difference must exceed this spread."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from summarizers.evaluation.results import Column, Row, Table
from summarizers.evaluation.tables import MODEL
from training.experiments.claims import ROUGE1, Values
from training.experiments.comparison import Comparison, Lengths, at, joined, zhong_lengths
from training.experiments.designs import ARCHITECTURES, on_news, with_paper_loss
from training.experiments.lab import Lab
from training.experiments.trials import Trial

SEEDS = 3
_PAPER_LOSS_MODELS = ("lstm-seqlab", "lstm-pointer", "deepchannel")


def labels(model: str) -> list[str]:
    return [f"{model}, run {count + 1}" for count in range(SEEDS)]


def reruns(lab: Lab, models: Iterable[str], design: Callable[..., Trial]) -> Comparison:
    """Train each model with SEEDS seeds. The first seed's run is the one that the other experiments use."""
    first = lab.trials.overrides.get("seed", 0)
    trials = {label: design(lab, m, seed=first + count) for m in models for count, label in enumerate(labels(m))}
    return Comparison(lab, trials)


def widest(models: Iterable[str], corpora: Sequence[Values]) -> float:
    """Return the largest range, over its seeds, of any one model's mean score. Corpora are weighted equally."""
    means = [[np.mean([np.mean(values[label]) for values in corpora]) for label in labels(model)] for model in models]
    return float(np.ptp(means, axis=1).max())


def spread(lab: Lab) -> float:
    """Return the seed spread of the four architectures' ROUGE-1 on CNN/DailyMail."""
    return widest(ARCHITECTURES, [ROUGE1.values(reruns(lab, ARCHITECTURES, on_news).run(lab.news, zhong_lengths(lab)))])


def plain_spread(lab: Lab, models: Sequence[str], length: Lengths) -> float:
    """Return the seed spread of ROUGE-1 for models trained with only their paper's loss."""
    return widest(models, [ROUGE1.values(reruns(lab, models, with_paper_loss).run(lab.news, length))])


def seeds(lab: Lab) -> dict[str, Table]:
    rows: list[Row] = []
    scores, training = [], []
    for loss, models, design, length in (
        ("the preset's", ARCHITECTURES, on_news, zhong_lengths(lab)),
        ("the paper's", _PAPER_LOSS_MODELS, with_paper_loss, at(3)),
    ):
        comparison = reruns(lab, models, design)
        run = comparison.run(lab.news, length)
        values = ROUGE1.values(run)
        rows += [
            {"model": model, "loss": loss, "sentences": run.sentences, "spread": round(widest([model], [values]), 4)}
            | {"gain": round(float(np.mean([values[label] for label in labels(model)]) - np.mean(values["lead"])), 4)}
            for model in models
        ]
        scores.append(comparison.scores([run]))
        training.append(comparison.training())
    method = f"The highest ROUGE-1 less the lowest, over {SEEDS} runs that differ in their seed alone."
    columns = MODEL | {"loss": Column("Loss"), "sentences": Column("Sentences asked")}
    columns |= {"spread": Column("Seed spread", 2), "gain": Column("Mean ROUGE-1 over Lead", 2, True)}
    return {
        "spread": Table("The seed spread", method, columns, rows),
        "scores": joined(scores),
        "training": joined(training),
    }
