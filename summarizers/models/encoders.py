"""The sentence and document encoders of Zhong et al. (2019), sections 3.2.1 and 3.2.2."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from summarizers.models.layers import group_max

WIDTHS = (3, 4, 5)


class SentenceCNN(nn.Module):
    """Convolution, ReLU and the maximum over time (Kim 2014), over the sentences of a batch laid end to end."""

    def __init__(self, embedding_size: int, filters: int, widths: Sequence[int] = WIDTHS) -> None:
        super().__init__()
        self.size = filters * len(widths)
        self.inputs = [width * embedding_size for width in widths]
        self.filters = nn.ModuleList(nn.Linear(size, filters) for size in self.inputs)

    def forward(self, windows: Tensor, starts: Tensor) -> Tensor:
        """`windows` is (token, widest, embedding): each token and those after it, with zeros past its sentence."""
        flat = windows.flatten(1)
        tokens = torch.arange(len(flat), device=flat.device)
        responses = (bank(flat[:, :size]) for bank, size in zip(self.filters, self.inputs, strict=True))
        maxima = [group_max(response, tokens, starts) for response in responses]
        return torch.cat(maxima, -1).relu()  # (sentence, size)


def sinusoids(positions: Tensor, size: int) -> Tensor:
    """Vaswani et al. (2017), section 3.5."""
    angles = positions[:, None] / 10_000 ** (torch.arange(0, size, 2, device=positions.device) / size)
    return torch.stack([angles.sin(), angles.cos()], -1).flatten(1)[:, :size]


class Transformer(nn.Module):
    """Self-attention over alpha x sentence + beta x position."""

    def __init__(
        self, input_size: int, size: int, *, layers: int, heads: int, feed_forward: int, dropout: float, positions: int
    ) -> None:
        super().__init__()
        self.positions = positions
        self.project = nn.Linear(input_size, size)
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(size, heads, feed_forward, dropout, batch_first=True, norm_first=True)
            for _ in range(layers)
        )
        self.norm = nn.LayerNorm(size)

    def inputs(self, sentences: Tensor, alpha: float, beta: float) -> Tensor:
        content = self.project(sentences)  # (article, sentence, size)
        positions = torch.arange(content.shape[1], device=content.device).clamp(max=self.positions - 1)
        return alpha * content + beta * sinusoids(positions, content.shape[2])

    def forward(self, sentences: Tensor, mask: Tensor, alpha: float, beta: float, window: int) -> Tensor:
        pieces = -(-mask.shape[1] // window)
        encoded = []
        for hidden, real in zip(
            self.inputs(sentences, alpha, beta).tensor_split(pieces, 1), mask.tensor_split(pieces, 1), strict=True
        ):
            padding = ~real & real.any(1, keepdim=True)  # attention over a fully masked row would give NaN
            for layer in self.layers:
                hidden = layer(hidden, src_key_padding_mask=padding)
            encoded.append(hidden)
        return self.norm(torch.cat(encoded, 1))
