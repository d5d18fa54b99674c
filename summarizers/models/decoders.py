"""The decoders of Zhong et al. (2019), section 3.2.3."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from summarizers.models.base import Selection
from summarizers.models.layers import NEVER
from summarizers.models.length import Length, Picker, highest
from summarizers.text.document import Sentence


class SeqLab(nn.Module):
    """Labels each sentence on its own."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.label = nn.Linear(size, 1)

    def forward(self, encoded: Tensor) -> Tensor:
        return self.label(encoded).squeeze(-1)  # (article, sentence) logits

    def select(self, encoded: Tensor, sentences: Sequence[Sentence], length: Length) -> Selection:
        scores = self(encoded)[0].cpu().double().sigmoid().numpy()
        return Selection(scores, highest(scores, sentences, length))


class AdditiveAttention(nn.Module):
    """v . tanh(W1 sentence + W2 query) (Vinyals et al. 2015)."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.key = nn.Linear(size, size, bias=False)
        self.query = nn.Linear(size, size)
        self.value = nn.Linear(size, 1, bias=False)

    def forward(self, queries: Tensor, keys: Tensor) -> Tensor:
        hidden = keys[:, None] + self.query(queries)[:, :, None]  # (article, step, sentence, size)
        return self.value(hidden.tanh()).squeeze(-1)


class Pointer(nn.Module):
    """An LSTM that reads its last pick, glimpses the article and points at the next."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(size, size, batch_first=True)
        self.glimpse = AdditiveAttention(size)
        self.point = AdditiveAttention(size)

    def forward(self, encoded: Tensor, mask: Tensor, picks: Tensor) -> Tensor:
        """Teacher forcing: (article, step, sentence) logits for each step, given the picks before it."""
        inputs = torch.cat([self.first_input(encoded, mask), encoded.take_along_dim(picks[:, :-1, None], 1)], 1)
        logits, _, _ = self.attend(self.lstm(inputs)[0], self.keys(encoded), mask)
        picked = picks[..., None] == torch.arange(mask.shape[1], device=mask.device)
        unavailable = (picked.cumsum(1) > picked) | ~mask[:, None]
        return logits.masked_fill(unavailable, NEVER)

    def select(self, encoded: Tensor, sentences: Sequence[Sentence], length: Length) -> Selection:
        """A sentence's score is the highest probability that any step gave it."""
        return self._select(encoded, Picker(sentences, length), lambda _, logits: (logits, 0.0))

    def _select(
        self, encoded: Tensor, picker: Picker, decide: Callable[[Tensor, Tensor], tuple[Tensor, float]]
    ) -> Selection:
        """Decode greedily. `decide` maps the state and logits to the logits to pick by and the stop probability."""
        keys = self.keys(encoded)
        mask = encoded.new_ones(encoded.shape[:2], dtype=torch.bool)
        scores = np.zeros(encoded.shape[1])
        previous, memory = self.first_input(encoded, mask), None
        while picker.wants_more:
            query, memory = self.lstm(previous, memory)
            logits, glimpse, state = (values[0, 0] for values in self.attend(query, keys, mask))
            logits, stop = decide(state, logits)
            if stop > 0.5:
                break
            chances = logits.cpu().double().masked_fill(torch.from_numpy(~picker.unpicked), -torch.inf).softmax(0)
            going_on = (1 - stop) * chances.numpy()
            if picks := picker.take(going_on, glimpse=glimpse.cpu().double().numpy()):
                scores = np.maximum(scores, going_on)
                previous = encoded[:, picks[-1], None]
        return Selection(scores, picker.steps)

    @staticmethod
    def first_input(encoded: Tensor, mask: Tensor) -> Tensor:
        return encoded.masked_fill(~mask[..., None], -torch.inf).amax(1, keepdim=True)

    def keys(self, encoded: Tensor) -> tuple[Tensor, Tensor]:
        return self.glimpse.key(encoded), self.point.key(encoded)

    def attend(self, queries: Tensor, keys: tuple[Tensor, Tensor], mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return the sentence logits, the glimpse weights, and the query joined to the glimpse, at every step."""
        weights = self.glimpse(queries, keys[0]).masked_fill(~mask[:, None], -torch.inf).softmax(-1)
        seen = weights @ keys[0]
        return self.point(seen, keys[1]), weights, torch.cat([queries, seen], -1)
