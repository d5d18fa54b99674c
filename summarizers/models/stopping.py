"""The pointer that reinforcement learning trains: it has one more candidate, which ends the summary."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from summarizers.models.base import Selection
from summarizers.models.decoders import Pointer
from summarizers.models.layers import NEVER
from summarizers.models.length import Length, Picker
from summarizers.text.document import Sentence
from summarizers.text.tokens import Tokens, stems

_HIDDEN = 32
_NUDGE_SCALE = 4.0  # a trained pointer's logits lie far apart, and a new layer's small weights would move them slowly


class Repeats:
    """Measures how much of each sentence another sentence repeats."""

    def __init__(self, article: Tokens) -> None:
        lines = [stems(sentence) for sentence in article]
        self._grams: list[tuple[set[Any], set[Any]]] = [(set(line), set(pairwise(line))) for line in lines]
        self._counts = np.array([(len(words), len(pairs)) for words, pairs in self._grams]).clip(min=1)

    def of(self, picks: Sequence[int]) -> Tensor:
        """(pick, sentence, 2): the share of the sentence's stems, and of its bigrams, that the pick has."""
        shared = [
            [(len(words & said), len(pairs & said_pairs)) for words, pairs in self._grams]
            for said, said_pairs in (self._grams[pick] for pick in picks)
        ]
        return torch.from_numpy(np.array(shared) / self._counts).float()


class SoFar(NamedTuple):
    """The state of a batch of partial summaries, one per row."""

    sizes: Tensor  # (row, sentence), in tokens
    picks: Tensor  # (row,): the number of picks
    used: Tensor  # (row,): the number of tokens in the picks
    fresh: Tensor  # (row, sentence, 2): about the share of its stems and bigrams that no pick has

    @classmethod
    def start(cls, sizes: Tensor) -> "SoFar":
        return cls(sizes, sizes.new_zeros(len(sizes)), sizes.new_zeros(len(sizes)), sizes.new_ones(*sizes.shape, 2))

    def after(self, pick: Tensor, repeats: Tensor | float) -> "SoFar":
        """Return the state after adding `pick`, which is (row, 1)."""
        return SoFar(
            self.sizes, self.picks + 1, self.used + self.sizes.gather(1, pick)[:, 0], self.fresh * (1 - repeats)
        )

    def features(self) -> Tensor:
        """Return (row, sentence, 5) features, near 0 for a news summary and capped, as training summaries are short."""
        counts = torch.broadcast_tensors(
            self.picks[:, None] - 2, (self.used[:, None] - 55) / 20, (self.sizes - 25) / 10
        )
        return torch.cat([torch.stack(counts, -1).clamp(max=4), 5 * (1 - self.fresh)], -1)


class StoppingPointer(Pointer):
    """A pointer that can stop, after Chen and Bansal (2018).

    Stopping has its own probability and the sentences share the rest, so adding it to a trained pointer leaves the odds
    between sentences unchanged. It is given the summary's length so far, which sentence vectors encode poorly.
    """

    def __init__(self, size: int, most_picks: int, sees_repeats: bool) -> None:
        super().__init__(size)
        self.most_picks = most_picks
        self.stop_state = nn.Linear(2 * size, _HIDDEN)
        self.stop_progress = nn.Linear(5, _HIDDEN, bias=False)
        self.stop = nn.Linear(_HIDDEN, 1)
        self.nudge = None
        if sees_repeats:
            self.nudge = nn.Sequential(nn.Linear(6, _HIDDEN), nn.Tanh(), nn.Linear(_HIDDEN, 1, bias=False))
            nn.init.zeros_(self.nudge.get_parameter("2.weight"))

    def decide(self, state: Tensor, logits: Tensor, available: Tensor, so_far: SoFar) -> tuple[Tensor, Tensor]:
        """Return the (row, sentence) log probabilities of the next pick, and the (row,) probability of stopping."""
        features, logits = so_far.features(), logits.float().masked_fill(~available, NEVER).log_softmax(-1)
        if self.nudge:
            own = torch.cat([features, logits.detach().clamp(min=-12)[..., None] / 3 + 1], -1)
            logits = (logits + _NUDGE_SCALE * self.nudge(own).squeeze(-1)).log_softmax(-1)
        coming = (logits.detach().exp()[..., None] * features).sum(1)
        stop = self.stop((self.stop_state(state) + self.stop_progress(coming)).tanh()).squeeze(-1).float().sigmoid()
        return logits, torch.where(available.any(1), stop * (so_far.picks > 0), 1.0)

    def select(self, encoded: Tensor, sentences: Sequence[Sentence], length: Length) -> Selection:
        """When no length is given, stop once the stop probability is above 0.5."""
        picker = Picker(sentences, replace(length, sentences=self.most_picks) if length.is_free else length)
        repeats = Repeats([sentence.tokens for sentence in sentences]) if self.nudge else None
        so_far = SoFar.start(encoded.new_tensor([[len(sentence.tokens) for sentence in sentences]]))
        stops: list[float] = []

        def decide(state: Tensor, logits: Tensor) -> tuple[Tensor, float]:
            nonlocal so_far
            if picker.steps:
                last = [picker.steps[-1].index]
                said = repeats.of(last).to(state.device) if repeats else 0.0
                so_far = so_far.after(torch.tensor([last], device=state.device), said)
            available = torch.from_numpy(picker.unpicked).to(state.device)
            logits, stop = self.decide(state[None], logits[None], available[None], so_far)
            stops.append(stop.item() if length.is_free else 0.0)
            return logits[0], stops[-1]

        selection = self._select(encoded, picker, decide)
        chances = [*stops, 1.0][: len(picker.steps) + 1]  # stopping is certain when no further pick is allowed
        return replace(selection, stop_chances=chances) if length.is_free else selection
