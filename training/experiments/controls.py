"""What DeepChannel must beat before a claim about it counts as tested: random picks, and itself before training."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from summarizers import checkpoint, registry
from summarizers.evaluation.results import checkpoint_hash
from summarizers.models.base import Selection, Summarizer
from summarizers.models.length import Length, highest
from summarizers.models.network import Network
from summarizers.text.document import Sentence
from training.cache import cache_folder
from training.data.dataset import TrainingData
from training.experiments.lab import Lab
from training.experiments.trials import Trial
from training.validation import validate

RANDOM, UNTRAINED = "random", "deepchannel, untrained"
SEEDS = 8  # an untrained network's score swings by several points with its seed


class RandomPicks(Summarizer):
    """Pick sentences at random, seeded by the text, so that an article always gets the same picks."""

    name = RANDOM

    def _select(self, sentences: Sequence[Sentence], length: Length, **options: Any) -> Selection:
        seed = zlib.crc32(ascii([sentence.tokens for sentence in sentences]).encode())
        scores = np.random.default_rng(seed).random(len(sentences))
        return Selection(scores, highest(scores, sentences, length))


def controls(lab: Lab, trial: Trial) -> dict[str, tuple[Summarizer, str]]:
    """Each control's model, and the identity under which its records are cached."""
    folder = _best_untrained(lab, trial)
    untrained = registry.load(folder, lab.trials.device), checkpoint_hash(folder)
    return {RANDOM: (RandomPicks(), RANDOM), UNTRAINED: untrained}


def _best_untrained(lab: Lab, trial: Trial) -> Path:
    """Save the untrained network that validates best of SEEDS seeds, with the trial's frozen word vectors."""
    plan, (trained,) = lab.trials.plan(trial), lab.trials.trained([trial])
    folder = cache_folder("untrained", checkpoint_hash(trained), SEEDS)
    if folder.exists():
        return folder
    original, settings = checkpoint.load_network(trained), plan.settings
    articles = list(TrainingData(plan.corpora, settings.train_limit, settings.valid_limit).validation)

    def untrained(seed: int) -> Network:
        torch.manual_seed(seed)
        network = type(original)(original.config, original.vocabulary)
        network.embedding.load_state_dict(original.embedding.state_dict())
        return network.to(lab.trials.device)

    best = max(range(SEEDS), key=lambda seed: validate(untrained(seed), articles, settings.valid_sentences)["rouge1"])
    checkpoint.save(folder, UNTRAINED, untrained(best), {"seed": best})
    return folder
