"""A trained BiLSTM for one short article on a CPU, where torch takes longer to set its LSTM up than to run it."""

import numpy as np
import torch
from torch import Tensor, nn

from summarizers.models.layers import BiLSTM

_LONGEST = 64  # rows; past this, torch's quicker steps make up for its start
_GATE_SCALES = 0.5, 0.5, 1.0, 0.5  # sigmoid(x) is (1 + tanh(x / 2)) / 2, so one tanh serves all four gates


class ShortBiLSTM(nn.Module):
    """Steps both directions of a one-layer BiLSTM at once. Other input goes to the BiLSTM itself."""

    def __init__(self, lstm: BiLSTM) -> None:
        super().__init__()
        self.lstm = lstm
        (forwards,), (backwards,) = lstm.forwards, lstm.backwards
        pairs = zip(forwards.parameters(), backwards.parameters(), strict=True)
        scales = torch.tensor(_GATE_SCALES)[:, None, None, None]
        from_rows, from_state, *biases = (  # (gate, direction, unit, input)
            scales * torch.stack([each.view(4, len(each) // 4, -1) for each in pair], 1) for pair in pairs
        )
        self._from_rows = from_rows.flatten(0, 2).T.contiguous()
        self._bias = torch.add(*biases).flatten()
        self._from_state = torch.cat([torch.block_diag(*gate) for gate in from_state]).T.contiguous().numpy()

    def forward(self, rows: Tensor, mask: Tensor) -> Tensor:
        """An article that is alone has no padding."""
        articles, steps = mask.shape
        if articles > 1 or steps > _LONGEST:
            return self.lstm(rows, mask)
        size = len(self._from_state)
        inputs = torch.addmm(self._bias, rows[0], self._from_rows).numpy().reshape(steps, 4, 2, -1)
        inputs[:, :, 1] = inputs[::-1, :, 1]
        states = np.empty((steps, size), np.float32)
        state, cell = np.zeros((2, size), np.float32)
        tanhs, sigmoids, half = np.full((3, 4 * size), 0.5, np.float32)
        (admit, keep, _, show), new = sigmoids.reshape(4, size), tanhs[2 * size : 3 * size]
        for step_input, output in zip(inputs.reshape(steps, -1), states, strict=True):  # all in place
            state.dot(self._from_state, tanhs)
            tanhs += step_input
            np.tanh(tanhs, tanhs)
            np.multiply(tanhs, half, sigmoids)
            sigmoids += half
            admit *= new
            cell *= keep
            cell += admit
            state = np.tanh(cell, output)
            state *= show
        states[:, size // 2 :] = states[::-1, size // 2 :]
        return torch.from_numpy(states[None])
