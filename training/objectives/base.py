"""What a network learns from. An objective turns examples into tensors, and those into a loss."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from summarizers.models.network import Network
from training.data.dataset import TrainingData
from training.data.examples import Example
from training.settings import Settings

PADDING = -1


class Objective(nn.Module, ABC):
    settings_type: ClassVar[type[Settings]] = Settings

    def __init__(self, network: Network, settings: Settings) -> None:
        super().__init__()
        self.network = network
        self.settings = settings
        self.counts = True  # false in a step whose batch is too small to give this rank an article of its own
        for module in network.modules():
            if isinstance(module, nn.RNNBase):
                module.forward = partial(_in_float32, module)

    def prepare(self, data: TrainingData) -> None:
        """Give the network whatever it takes from the corpus before the first step."""

    def draw(self, example: Example, random: np.random.Generator) -> Any:
        """Make the random choices for one example. `collate` must use `random` only through this method."""

    @abstractmethod
    def collate(self, examples: Sequence[Example], random: np.random.Generator) -> tuple[Any, ...]:
        """Return the arguments of `forward`, which returns the articles' mean loss and must not force a GPU sync."""


def _in_float32(rnn: nn.RNNBase, inputs: Tensor, *state: Any) -> Any:
    """Autocast can give cuDNN's RNNs float16 where bf16 was asked for, and unscaled gradients underflow in that."""
    with torch.autocast("cuda" if inputs.is_cuda else "cpu", enabled=False):
        return type(rnn).forward(rnn, inputs.float(), *state)


def shuffled(example: Example, most: int, random: np.random.Generator) -> Example:
    """Shuffle the example's first `most` sentences, so that truncation drops the same ones as without a shuffle."""
    count = len(example.sentences)
    order = [*random.permutation(min(most, count)).tolist(), *range(most, count)]
    oracle, matches = (np.argsort(order)[indices].tolist() for indices in (example.oracle, example.matches))
    return Example([example.sentences[index] for index in order], example.reference, oracle, matches)


def padded(rows: Sequence[Sequence[int]]) -> Tensor:
    """Stack rows of indices into one tensor, at least one column wide, padded with PADDING."""
    width = max(1, *map(len, rows))
    return torch.tensor([[*row, *[PADDING] * (width - len(row))] for row in rows])
