"""The decoders of Zhong et al. (2019), section 3.2.3."""

from collections.abc import Sequence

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
        first = encoded.masked_fill(~mask[..., None], -torch.inf).amax(1, keepdim=True)
        queries, _ = self.lstm(torch.cat([first, encoded.take_along_dim(picks[:, :-1, None], 1)], 1))
        logits, _ = self._attend(queries, self.glimpse.key(encoded), self.point.key(encoded), mask)
        picked = nn.functional.one_hot(picks, mask.shape[1])
        unavailable = (picked.cumsum(1) > picked) | ~mask[:, None]
        return logits.masked_fill(unavailable, NEVER)

    def select(self, encoded: Tensor, sentences: Sequence[Sentence], length: Length) -> Selection:
        """A sentence's score is the highest probability that any step gave it."""
        keys = self.glimpse.key(encoded), self.point.key(encoded)
        mask = encoded.new_ones(encoded.shape[:2], dtype=torch.bool)
        picker = Picker(sentences, length)
        scores = np.zeros(len(sentences))
        previous, state = encoded.amax(1, keepdim=True), None
        while picker.wants_more:
            query, state = self.lstm(previous, state)
            logits, glimpse = (values[0, 0].cpu().double() for values in self._attend(query, *keys, mask))
            chances = logits.masked_fill(torch.from_numpy(~picker.unpicked), -torch.inf).softmax(0).numpy()
            if (pick := picker.take(chances, glimpse=glimpse.numpy())) is not None:
                scores = np.maximum(scores, chances)
                previous = encoded[:, pick, None]
        return Selection(scores, picker.steps)

    def _attend(self, queries: Tensor, glimpse_keys: Tensor, point_keys: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        weights = self.glimpse(queries, glimpse_keys).masked_fill(~mask[:, None], -torch.inf).softmax(-1)
        return self.point(weights @ glimpse_keys, point_keys), weights
