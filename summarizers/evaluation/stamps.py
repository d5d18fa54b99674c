"""The stamps on a results file, which tell whether it is of today's checkpoints. Reading them needs no torch."""

import hashlib
import json
from pathlib import Path

from summarizers import registry
from summarizers.cards import VOCABULARY, WEIGHTS, read_card
from summarizers.evaluation.results import Results


def checkpoint_hash(folder: Path) -> str:
    """Of the weights, the vocabulary and the config."""
    card = read_card(folder)
    hashes = {file: card["sha256"][file] for file in (WEIGHTS, VOCABULARY)}
    return hashlib.sha256(json.dumps([hashes, card["config"]], sort_keys=True).encode()).hexdigest()[:16]


def replaced_checkpoints(results: Results) -> list[str]:
    """The models whose shipped checkpoint is no longer the one that was measured."""
    shipped = {name: checkpoint_hash(folder) for name, folder in registry.checkpoints_in(registry.SHIPPED).items()}
    return [name for name, measured in results.checkpoints.items() if shipped.get(name) != measured]
