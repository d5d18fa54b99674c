"""An unfinished run, in a file. Rank 0 alone writes and reads it, so a run can go on with any number of ranks."""

import io
import logging
from dataclasses import dataclass, field
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch

from summarizers.errors import InputError
from summarizers.files import staged
from training import ranks

log = logging.getLogger(__name__)


@dataclass
class Progress:
    step: int = 0
    articles: int = 0
    seconds: float = 0.0  # in training steps, without validation
    history: list[dict[str, float]] = field(default_factory=list)
    best_weights: dict[str, torch.Tensor] = field(default_factory=dict)

    @property
    def best(self) -> dict[str, float]:
        return max(self.history, key=lambda scores: scores["rouge1"] + scores["rouge2"])


def save(path: Path, parts: dict[str, Any], progress: Progress) -> None:
    if ranks.rank() == 0:
        content = io.BytesIO()  # On a full disk, torch's own writing gives an error with no cause.
        torch.save({"progress": vars(progress), **{name: part.state_dict() for name, part in parts.items()}}, content)
        with staged(path) as draft:
            draft.write_bytes(content.getbuffer())


def resume(path: Path, parts: dict[str, Any]) -> Progress:
    """Load each part from the file, if there is one."""
    if (state := ranks.on_first(lambda: _read(path))) is None:
        return Progress()
    try:
        for name, part in parts.items():
            part.load_state_dict(state[name])
    except RuntimeError:
        raise _unreadable(path) from None
    log.info("Resuming from step %d.", state["progress"]["step"])
    return Progress(**state["progress"])


def _read(path: Path) -> dict[str, Any] | None:
    try:
        return torch.load(path, map_location="cpu", weights_only=True) if path.exists() else None
    except (RuntimeError, OSError, EOFError, UnpicklingError):
        raise _unreadable(path) from None


def _unreadable(path: Path) -> InputError:
    return InputError(f"Cannot resume from {path}; delete it to start the run again.")
