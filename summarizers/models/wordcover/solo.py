"""WordCover.forward again, for one article on a CPU. Change the two together; a test compares them.

For a news article most of torch's time goes to calling modules and setting operations up, so this makes as few calls
as it can, on weights that are laid out beforehand.
"""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from summarizers.models.layers import BiLSTM
from summarizers.models.wordcover.features import Ints, Reading
from summarizers.models.wordcover.words import Groups, windows

_PART = 2000  # words; a longer text is worked on in parts, which stay in the processor's cache
_GATES = [3, 0, 1, 2]  # of torch's: output, input, forget, and the cell's candidate
_GATE_SCALES = 0.5, 0.5, 0.5, 1.0  # sigmoid(x) is (1 + tanh(x / 2)) / 2, so one tanh serves all four gates


def _linear(module: nn.Linear) -> Callable[[Tensor], Tensor]:
    return partial(torch.addmm, module.bias, mat2=module.weight.T.contiguous())


def _norm(module: nn.LayerNorm) -> Callable[[Tensor], Tensor]:
    return partial(torch.layer_norm, normalized_shape=module.normalized_shape, weight=module.weight, bias=module.bias)


class _BothWays:
    """Steps the two directions of a one-layer BiLSTM at once."""

    def __init__(self, lstm: BiLSTM) -> None:
        pairs = zip(lstm.forwards.parameters(), lstm.backwards.parameters(), strict=True)
        scales = torch.tensor(_GATE_SCALES)[:, None, None, None]
        from_rows, from_state, *biases = (  # (gate, direction, unit, input)
            scales * torch.stack([each.view(4, len(each) // 4, -1)[_GATES] for each in pair], 1) for pair in pairs
        )
        self._from_rows = from_rows.flatten(0, 2).T.contiguous()
        self._bias = torch.add(*biases).flatten()
        self._from_state = torch.cat([torch.block_diag(*gate) for gate in from_state]).T.contiguous().numpy()

    def __call__(self, rows: Tensor) -> Tensor:
        steps, size = rows.shape[0], len(self._from_state)
        inputs = torch.addmm(self._bias, rows, self._from_rows).numpy().reshape(steps, 4, 2, -1)
        inputs[:, :, 1] = inputs[::-1, :, 1]
        states = np.empty((steps, size), np.float32)
        state = np.zeros(size, np.float32)
        values = np.zeros(5 * size, np.float32)  # the four gates' tanhs, and then the cell
        tanhs, new_and_cell, cell = values[: 4 * size], values[3 * size :], values[4 * size :]
        gate_tanhs, (gates, half) = values[: 3 * size], np.full((2, 3 * size), 0.5, np.float32)
        (show, admitted, kept), admit_and_keep = gates.reshape(3, size), gates[size:]
        for step_input, output in zip(inputs.reshape(steps, -1), states, strict=True):  # all in place
            state.dot(self._from_state, tanhs)
            tanhs += step_input
            np.tanh(tanhs, tanhs)
            np.multiply(gate_tanhs, half, gates)
            gates += half
            admit_and_keep *= new_and_cell
            np.add(admitted, kept, cell)
            state = np.tanh(cell, output)
            state *= show
        states[:, size // 2 :] = states[::-1, size // 2 :]
        return torch.from_numpy(states)


class _Layer:
    def __init__(self, layer: Any) -> None:
        self.norm, self.convolve = _norm(layer.norm), _linear(layer.convolve)
        self.stem_norm, self.from_stem = _norm(layer.from_stem[0]), _linear(layer.from_stem[1])
        self.sentence_norm, self.lstm = _norm(layer.sentence_norm), _BothWays(layer.lstm)
        self.from_sentence = _linear(layer.from_sentence)


class _Part:
    """A run of whole sentences."""

    def __init__(self, reading: Reading, hidden: Tensor, span: slice) -> None:
        self.span, self.hidden = span, hidden[span]
        self.stem, self.sentence = torch.from_numpy(reading.stem[span]), torch.from_numpy(reading.sentence[span])
        places = windows(reading.sentence[span])
        outside = places == len(places)
        places[outside] = 0
        self.beside, self.edges = torch.from_numpy(places.ravel()), torch.from_numpy(np.flatnonzero(outside))
        self.last = outside[:, 2]  # of its sentence


def _spans(sentence: Ints) -> list[slice]:
    starts = dict.fromkeys(sentence.searchsorted(sentence[::_PART]).tolist())
    return [slice(*ends) for ends in pairwise([*starts, len(sentence)])]


class Solo:
    def __init__(self, network: Any, typical_log_length: float) -> None:
        """Of a trained WordCover, whose weights must not change after this."""
        self._embedding, self._from_embedding = network.embedding.weight, network.from_embedding.weight.T.contiguous()
        self._from_features, self._norm = _linear(network.from_features), _norm(network.norm)
        self._layers = [_Layer(layer) for layer in network.layers]
        self._stem_hidden, self._from_article = _linear(network.stem_hidden), _linear(network.from_article)
        self._bigram_halves, self._bigram_head = _linear(network.bigram_halves), _linear(network.bigram_head)
        self._stem_head, self._sentence_head = _linear(network.stem_head), _linear(network.sentence_head)
        self._length_head, self._typical_log_length = _linear(network.length_head), typical_log_length

    def __call__(self, reading: Reading) -> list[np.ndarray]:
        """The fields of Logits."""
        stems, sentences = Groups.of(reading.stem), Groups.of(reading.sentence)
        vectors = self._embedding.index_select(0, torch.from_numpy(reading.rows))
        hidden = self._from_features(torch.from_numpy(reading.features)).addmm_(vectors, self._from_embedding)
        parts = [_Part(reading, hidden, span) for span in _spans(reading.sentence)]
        for layer in self._layers:
            for part in parts:
                near = layer.norm(part.hidden).index_select(0, part.beside).index_fill_(0, part.edges, 0)
                part.hidden.add_(layer.convolve(near.view(-1, 3 * hidden.shape[1])).relu_())
            heard = layer.from_stem(layer.stem_norm(stems.mean(hidden))).relu_()
            for part in parts:
                part.hidden.add_(heard.index_select(0, part.stem))
            read = layer.lstm(layer.sentence_norm(sentences.pool(hidden)))
            heard = layer.from_sentence(read)
            for part in parts:
                part.hidden.add_(heard.index_select(0, part.sentence))
        hidden, article = self._norm(hidden), torch.from_numpy(read.numpy().mean(0, keepdims=True))

        stem_hidden = self._stem_hidden(stems.pool(hidden)).add_(self._from_article(article)).relu_()
        uses = np.concatenate([self._bigram_uses(hidden[part.span], part.last) for part in parts])
        return [
            self._stem_head(stem_hidden).numpy(),
            np.log(np.bincount(reading.bigram, np.exp(uses.clip(-30, 30)))),
            self._sentence_head(read).numpy().ravel(),
            self._length_head(article).numpy().ravel() + self._typical_log_length,
        ]

    def _bigram_uses(self, hidden: Tensor, last: NDArray[np.bool_]) -> np.ndarray:
        halves = self._bigram_halves(hidden).numpy().reshape(len(last), 2, -1)
        pairs = np.concatenate([halves[1:, 1], halves[:1, 1]])
        pairs[last] = 0
        pairs += halves[:, 0]
        return self._bigram_head(torch.from_numpy(pairs).relu_()).numpy().ravel()
