"""Small pieces that several networks use."""

from collections.abc import Sequence
from typing import Any, ClassVar, TypeVar

import torch
from torch import Tensor, nn

NEVER = -1e4  # a logit; finite, so that a step with nothing left to pick gives no NaN
Batch = TypeVar("Batch", bound=tuple[Any, ...])


def to_device(batch: Batch, device: torch.device) -> Batch:
    """Move a NamedTuple from the CPU to the device. It may hold tensors, such tuples and plain values."""
    if device.type == "cpu":
        return batch

    def moved(part: Any) -> Any:
        if isinstance(part, Tensor):
            return part.to(device)
        return type(part)(*map(moved, part)) if isinstance(part, tuple) else part

    return type(batch)(*map(moved, batch))


def length_mask(lengths: Sequence[int]) -> Tensor:
    return torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]


def pad_rows(rows: Tensor, mask: Tensor) -> Tensor:
    """Turn concatenated (row, size) into (article, row, size), with zeros where the mask is false."""
    places = (mask.flatten().cumsum(0) - 1).view_as(mask)
    return nn.functional.embedding(places, rows) * mask[..., None]


def unpad_rows(padded: Tensor, mask: Tensor, count: int) -> Tensor:
    """Undo pad_rows, given its number of rows. padded[mask] would force a GPU sync to count them."""
    cells = torch.searchsorted(mask.flatten().cumsum(0), torch.arange(count, device=mask.device), right=True)
    return padded.flatten(0, 1).index_select(0, cells)


def masked_mean(rows: Tensor, mask: Tensor) -> Tensor:
    """Average (group, row, size) to (group, size), over the rows where the mask is true."""
    return (rows * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


def group_max(rows: Tensor, members: Tensor, starts: Tensor) -> Tensor:
    """The maximum over each group of rows. Group g is members[starts[g]:starts[g + 1]]."""
    return nn.functional.embedding_bag(members, rows.float(), starts, mode="max")


class BiLSTM(nn.Module):
    """A bidirectional LSTM over padded batches. Reversing each row by hand is much faster on a CPU than packing."""

    rnn: ClassVar[type[nn.LSTM | nn.GRU]] = nn.LSTM

    def __init__(self, input_size: int, size: int, layers: int = 1) -> None:
        """`size` is that of the output, half of it from each direction."""
        super().__init__()
        inputs = [input_size] + [size] * (layers - 1)
        self.forwards = nn.ModuleList(self.rnn(width, size // 2, batch_first=True) for width in inputs)
        self.backwards = nn.ModuleList(self.rnn(width, size - size // 2, batch_first=True) for width in inputs)

    def forward(self, rows: Tensor, mask: Tensor) -> Tensor:
        cells = torch.arange(mask.numel(), device=mask.device).view_as(mask)
        mirror = torch.where(mask, 2 * cells[:, :1] + mask.sum(1, keepdim=True) - 1 - cells, cells)
        for forwards, backwards in zip(self.forwards, self.backwards, strict=True):
            behind = _reorder(backwards(_reorder(rows, mirror))[0], mirror)
            rows = torch.cat([forwards(rows)[0], behind], -1)
        return rows  # (article, row, size)


class BiGRU(BiLSTM):
    rnn = nn.GRU


def _reorder(rows: Tensor, cells: Tensor) -> Tensor:
    return rows.flatten(0, 1).index_select(0, cells.flatten()).view(rows.shape)
