"""What a network learns from. An objective turns examples into tensors, and those into a loss."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from summarizers.models.network import Network
from training.cache import Example
from training.data import TrainingData
from training.settings import Settings

PADDING = -1


class Objective(nn.Module, ABC):
    settings_type: ClassVar[type[Settings]] = Settings

    def __init__(self, network: Network, settings: Settings) -> None:
        super().__init__()
        self.network = network
        self.settings = settings

    def prepare(self, data: TrainingData) -> None:
        """Give the network whatever it takes from the corpus before the first step."""

    @abstractmethod
    def collate(self, examples: Sequence[Example], random: np.random.Generator) -> tuple[Any, ...]:
        """The arguments of forward, which returns the loss."""


def shuffled(example: Example, most: int, random: np.random.Generator) -> Example:
    """With its first `most` sentences in a random order. So the same ones are cut off as without a shuffle."""
    count = len(example.sentences)
    order = [*random.permutation(min(most, count)).tolist(), *range(most, count)]
    oracle, matches = (np.argsort(order)[indices].tolist() for indices in (example.oracle, example.matches))
    return Example([example.sentences[index] for index in order], example.reference, oracle, matches)


def padded(rows: Sequence[Sequence[int]]) -> Tensor:
    """Rows of indices as one tensor, at least one wide, filled out with PADDING."""
    width = max(1, *map(len, rows))
    return torch.tensor([[*row, *[PADDING] * (width - len(row))] for row in rows])
